#include "tests/population/idle_visits.h"

#include "replay/run/clock.h"
#include "reprise/testing.h"
#include "tests/population/exploit.h"

namespace reprise::population {
namespace {

using test::must;

// The keys of the skills that need no supplies.
constexpr std::string_view kGathering = "1234";
constexpr char kMining = '1';

}  // namespace

IdleVisits::IdleVisits(Server& server, const Role& role, int64_t now)
    : role_(role),
      whims_(role.whims("visits")),
      now_(now),
      device_(server, role, now),
      is_efficient_(whims_.percent(role.is("heavy") ? 70 : 30)),
      favourite_(kGathering[whims_.pick(kGathering.size())]) {}

void IdleVisits::arrive(int64_t time, bool is_connected) {
  committed_at_ = now_ = std::max(time, now_ + kMinute);
  is_connected_ = is_connected;
  speed_ = 100;
  if (is_connected) {
    const bool at_desk = role_.is("two-devices") && !device_.has_slices() && whims_.one_in(2);
    device_.open(now_, at_desk ? "laptop" : "phone", std::exchange(lost_, 0));
    return;
  }
  // As the client library does, it plays the absence itself, as far as the cap.
  lost_ += must(past_cap(device_.runner(), now_ - lost_));
  pass(0);
  device_.mark();
}

void IdleVisits::leave() {
  pass(whims_.skewed(2 * kSecond, kMinute));
  device_.mark();
  if (is_connected_) {
    commit();
  } else {
    device_.end_slice(now_);
  }
}

void IdleVisits::pass(int64_t ms) {
  now_ += ms;
  ahead_ += ms * (speed_ - 100) / 100;
  Runner& runner = device_.runner();
  must(runner.run_to(last_tick_by(runner, now_ - lost_ + ahead_)));
}

void IdleVisits::think() {
  pass(whims_.skewed(600, whims_.one_in(6) ? 40 * kSecond : 6 * kSecond));
  if (now_ - committed_at_ > kMinute) commit();
}

void IdleVisits::commit() {
  if (!is_connected_) return;
  device_.commit(now_ + whims_.skewed(30, 900));
  committed_at_ = now_;
  ahead_ = 0;
}

void IdleVisits::give_from_menu(const std::optional<std::string>& command) {
  if (command && command->find(kHiddenPrefix) == std::string::npos) device_.give(*command);
}

std::optional<std::string> IdleVisits::best_training(char key) {
  return must(device_.runner().live().press("", {&key, 1}));
}

void IdleVisits::do_chores() {
  for (int64_t chores = whims_.heavy_tailed(2, 30); chores > 0; --chores) {
    think();
    give_from_menu(must(device_.runner().ask_bot(whims_.draw64(), 0)).command);
  }
  commit();
}

// The careless mostly leave whatever their chores began.
void IdleVisits::choose_work() {
  if (!is_efficient_ && !whims_.one_in(3)) return;
  if (whims_.one_in(is_efficient_ ? 12 : 2))
    favourite_ = kGathering[whims_.pick(kGathering.size())];
  think();
  give_from_menu(best_training(favourite_));
}

void IdleVisits::use_exploit() {
  think();
  device_.give(command_from(device_.runner(), kDigHiddenOre));
  pass(whims_.between(2 * kSecond, 5 * kSecond));
  if (const std::optional<std::string> best = best_training(kMining)) device_.give(*best);
}

void IdleVisits::click_once() {
  // A full bank bars the work.
  if (!device_.give(command_from(device_.runner(), R"({"start": {"activity": "pine-stand"}})")))
    device_.give(command_from(device_.runner(), R"({"stop": {}})"));
  if (now_ - committed_at_ > kMinute) commit();
}

void IdleVisits::click(int64_t length, int64_t period, int64_t deviation) {
  think();

  for (const int64_t end = now_ + length; now_ < end; pass(whims_.about(period, deviation)))
    click_once();
}

// Each click may come a tick late.
void IdleVisits::run_macro() {
  const int64_t tick = ticks_to_millis(device_.runner().info(), Tick{1});
  const int64_t period = whims_.between(10, 50) * tick;
  const int64_t jitter = whims_.one_in(4) ? 0 : 1;
  int64_t due = now_;
  for (int64_t clicks = whims_.between(100, 400); clicks > 0; --clicks) {
    pass((due += period) + (whims_.between(0, jitter) * tick) - now_);
    click_once();
  }
}

void IdleVisits::stay(int64_t length, int64_t gap) {
  for (const int64_t end = now_ + length; now_ < end;) {
    pass(gap);
    device_.mark();
    commit();
  }
}

}  // namespace reprise::population
