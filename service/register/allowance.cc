#include "service/register/allowance.h"

#include <algorithm>

namespace reprise {
namespace {

constexpr int64_t kAtOnce = 10'000;
// A game with no clock has no stamps by which to spread out a long log.
constexpr int64_t kAtOnceWithNoClock = 131'072;
constexpr int64_t kPerSecond = 100;
constexpr int64_t kBytesPerCommand = 128;

}  // namespace

Allowance::Allowance(const Runner& runner, const HeadContext& context, int64_t now)
    : info_(&runner.info()),
      epoch_(runner.envelope().epoch.millis()),
      time_(info_->clock == Clock::kNone ? context.judged_at : time_of(runner)),
      spent_(context.spent) {
  if (info_->clock == Clock::kNone) earn_until(now);
}

void Allowance::earn_until(int64_t time) {
  if (time <= time_) return;
  spent_ = std::max<int64_t>(spent_ - saturating_mul(time - time_, 1000), 0);
  time_ = time;
}

Status Allowance::spend(std::span<const LoggedCommand> commands, size_t index, Tick last) {
  const int64_t at_once = info_->clock == Clock::kNone ? kAtOnceWithNoClock : kAtOnce;
  const int64_t per_second = std::max(kPerSecond, int64_t{2} * info_->ticks_per_second);
  const int64_t price = 1'000'000 / per_second;
  for (const auto& [tick, command] : commands) {
    if (info_->clock != Clock::kNone)
      earn_until(epoch_ + ticks_to_millis(*info_, std::clamp(tick, Tick{0}, last)));
    spent_ += price * (1 + (std::ssize(command.data) / kBytesPerCommand));
    if (spent_ > price * at_once) {
      return fail_with(ErrorCode::kTooLarge, "command ", index, ": a player may give ", at_once,
                       " commands at once and ", per_second, " a second, counting ",
                       kBytesPerCommand, " bytes as one more");
    }
    ++index;
  }
  return {};
}

int64_t Allowance::spent_at(const Runner& runner) const {
  Allowance later = *this;
  if (info_->clock != Clock::kNone) later.earn_until(time_of(runner));
  return later.spent_;
}

}  // namespace reprise
