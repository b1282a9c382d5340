// The rules of the wheel, and the order in which its rounds are told.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "reprise/v1/dealings.pb.h"
#include "sim/kernel/base/result.h"

namespace reprise::dealings {

inline constexpr int64_t kRoundMs = 30'000;
inline constexpr int64_t kBettingMs = 24'000;
inline constexpr int kPockets = 38;  // The last is the double zero.

struct Spot {
  static Result<Spot> named(std::string_view name);

  // What one chip brings back, itself included.
  [[nodiscard]] int64_t returns(int pocket) const;

  uint64_t pockets = 0;  // A bit for each that wins.
};

// Its pockets and its spots.
void put_layout(v1::GetLayoutResponse& layout);

int draw_pocket(const std::function<uint64_t()>& draw);
std::string draw_nonce(const std::function<uint64_t()>& draw);
std::string commitment_to(int64_t round, int pocket, std::string_view nonce);

// How long the table will stay as it is.
int64_t quiet_ms(const v1::GetTableResponse& table);

// Turns looks at the table into a stream that does not depend on when they were taken.
class RoundSequence {
 public:
  // 0 is the round in play at the first look.
  explicit RoundSequence(int64_t first_round) : round_(first_round) {}

  // The next thing to tell, if the table has any.
  std::optional<v1::Round> next(const v1::GetTableResponse& table);

 private:
  int64_t round_;
  bool opened_ = false;  // Whether its opening has been told.
};

}  // namespace reprise::dealings
