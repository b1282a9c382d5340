// Playing a room's steps again, for its replay and for the audit.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/register/register.h"

namespace reprise {

struct AuditedRoom {
  std::string id;
  std::string fault = {};  // Empty if all agrees.
  bool is_judged = true;   // Not if its rules are missing, or fail.
  // Of a room at fault, if its head can be read.
  std::string game = {};
  Tick tick = {};
  std::optional<int64_t> time = {};
  std::vector<std::string> players = {};  // All who have had a seat.
};

// Holds each of up to `most` rooms, whose ids come after `last`, against its steps and the record
// of mail. Fails only if the store does. The store may be in use.
Result<std::vector<AuditedRoom>> audit_rooms(Register& reg, const std::string& last, int64_t most);

}  // namespace reprise
