// Players by the rules and the pack that they are on, read without their saves.
#pragma once

#include <string>
#include <vector>

#include "reprise/v1/register.pb.h"
#include "service/store/sql.h"
#include "sim/kernel/math/integer.h"

namespace reprise {

// An empty or zero part passes everyone.
struct PlayerFilter {
  std::string game = {};
  uint32_t rules_version = 0;
  std::string content_hash = {};
  int64_t active_by = kMaxInt64;  // Those who were active later do not pass.
  // Nor do those who are on this very pack.
  uint32_t except_rules = 0;
  std::string except_hash = {};

  static Result<PlayerFilter> of(const v1::PlayerFilter& given, int64_t now);
};

// Up to `most` whose ids come after `last`, in that order.
Result<std::vector<v1::ListedPlayer>> read_roster(Sql& sql, const PlayerFilter& filter,
                                                  const std::string& last, int64_t most);

Result<int64_t> count_roster(Sql& sql, const PlayerFilter& filter);

}  // namespace reprise
