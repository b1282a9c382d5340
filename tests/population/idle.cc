// The days of a player of the idle game: when they look in, and what for.
#include "tests/population/idle_visits.h"
#include "tests/population/lives.h"

namespace reprise::population {
namespace {

// The days of a player's life on which something out of their ordinary goes on.
struct Spell {
  int64_t first = 0;
  int64_t days = 0;

  [[nodiscard]] bool has(int64_t day) const { return day >= first && day < first + days; }
  [[nodiscard]] int64_t end() const { return first + days; }
};

class IdleLife {
 public:
  IdleLife(Server& server, const Role& role)
      : role_(role),
        whims_(role.whims("life")),
        // Any hour of UTC is morning somewhere.
        first_morning_(role.first_day + whims_.between(0, kDay)),
        visits_(server, role, first_morning_),
        is_keen_(role.is("heavy") || role.is("all-nighter") || whims_.one_in(12)),
        sleep_(is_keen_ ? whims_.between(5 * kHour, 8 * kHour)
                        : whims_.between(7 * kHour, 9 * kHour)),
        spends_(whims_.one_in(8)),
        clock_speed_(whims_.between(130, 250)),
        habit_{whims_.between(1, 2), role.is("days-away") ? whims_.between(2, 5) : 1},
        cheating_{whims_.between(1, 3), whims_.between(3, 4)} {
    // These would interrupt it.
    if (role.is("days-away") || role.is("flight") || role.is("open-tab"))
      cheating_.first = habit_.end() + 1;
  }

  void live() {
    int64_t days = std::max(whims_.heavy_tailed(2, 14), habit_.end() + 1);
    if (role_.cheat != kHonest) days = std::max(days, cheating_.end() + whims_.between(0, 1));
    for (day_ = 0; day_ < days; ++day_) {
      const uint64_t counter = visits_.device().counter();
      const int64_t morning = first_morning_ + (day_ * kDay);
      for (const int64_t time : plan_day(day_ == 0 ? morning : whims_.about(morning, 40 * kMinute)))
        if (time > visits_.now() || day_ == 0) visit(time);
      end_day(counter);
    }
    if (visits_.device().has_slices()) visits_.arrive(first_morning_ + (days * kDay), true);
  }

 private:
  [[nodiscard]] bool cheats_by(Cheat cheat) const {
    return role_.cheat == cheat && cheating_.has(day_);
  }
  [[nodiscard]] bool is_day_of(std::string_view habit) const {
    return role_.is(habit) && habit_.has(day_);
  }

  // The times of the visits from one morning to the next.
  std::vector<int64_t> plan_day(int64_t morning) {
    const int64_t night = morning + kDay - whims_.about(sleep_, 30 * kMinute);
    std::vector<int64_t> times;
    const auto add = [&](int64_t count, int64_t from, int64_t to) {
      for (; count > 0; --count) times.push_back(whims_.between(from, to));
    };
    const auto keep_on = [&](int64_t from, int64_t to) {
      for (; from < to; from += whims_.skewed(12 * kMinute, 80 * kMinute)) times.push_back(from);
    };
    if (cheats_by(Cheat::kNoSleep)) {
      if (day_ == cheating_.first)
        keep_on(morning, morning + (cheating_.days * kDay) + (2 * kHour));
      return times;
    }
    if (day_ == 0 || is_keen_ || whims_.one_in(2)) times.push_back(morning);
    if (is_keen_) times.push_back(night);
    add(is_keen_ ? whims_.between(5, 18) : whims_.between(role_.cheat == kHonest ? 0 : 1, 3),
        morning, night);
    if (role_.is("night-waker")) add(whims_.between(1, 3), night, morning + kDay);
    if (is_day_of("all-nighter")) keep_on(night - (4 * kHour), morning + kDay);
    std::ranges::sort(times);
    return times;
  }

  void visit(int64_t time) {
    const bool is_connected = !is_day_of("days-away");
    visits_.arrive(time, is_connected);
    if (cheats_by(Cheat::kOftenCut)) visits_.set_clock_speed(clock_speed_);
    if (role_.is("wrong-clock") && whims_.one_in(8))
      visits_.set_clock_ahead(whims_.skewed(20 * kSecond, kHour));
    if (spends_ && is_connected && whims_.one_in(6)) purchase();
    visits_.do_chores();
    if (whims_.percent(role_.is("clicker") ? 50 : 3)) {
      const int64_t period = whims_.between(140, 280);
      visits_.click(whims_.skewed(kSecond, 20 * kSecond), period, period / 6);
    }
    if (cheats_by(Cheat::kFastInput) && takes_chance()) {
      const int64_t period = whims_.between(55, 80);
      visits_.click(whims_.between(20 * kSecond, kMinute), period, period / 6);
    }
    if (cheats_by(Cheat::kEvenInput) && takes_chance()) visits_.run_macro();
    if (cheats_by(Cheat::kFastScore)) {
      visits_.use_exploit();
    } else {
      visits_.choose_work();
    }
    visits_.leave();
  }

  // A tool is used at the first chance, and then now and again.
  bool takes_chance() { return !std::exchange(has_cheated_, true) || whims_.one_in(5); }

  void purchase() {
    const int64_t coins = whims_.heavy_tailed(1, 100) * 25'000;
    visits_.device().purchase(visits_.now(), whims_.one_in(4)
                                                 ? R"({"grant": {"wares": ["lamp"]}})"
                                                 : cat(R"({"grant": {"coins": )", coins, "}}"));
  }

  void leave_open(bool is_connected, int64_t length, int64_t gap = 5 * kMinute) {
    visits_.arrive(visits_.now(), is_connected);
    visits_.choose_work();
    visits_.stay(length, gap);
    visits_.leave();
  }

  void fly() {
    visits_.arrive(visits_.now(), false);
    for (const int64_t landing = visits_.now() + whims_.between(2 * kHour, 14 * kHour);
         visits_.now() < landing; visits_.stay(whims_.skewed(15 * kMinute, 4 * kHour)))
      visits_.do_chores();
    visits_.leave();
  }

  void end_day(uint64_t mornings_counter) {
    if (cheats_by(Cheat::kUnconnected) && day_ == cheating_.first) {
      // Half forge the marks of an open game, and half only enough to stay within the cap.
      leave_open(false, whims_.between(2 * kDay, 5 * kDay),
                 whims_.one_in(2) ? 5 * kMinute : whims_.between(kHour, 3 * kHour));
    } else if (is_day_of("open-tab")) {
      leave_open(true, whims_.between(6 * kHour, 14 * kHour));
    } else if (is_day_of("flight")) {
      fly();
    } else if (whims_.one_in(200) && !visits_.device().has_slices() && day_ > 0) {
      visits_.device().restore(visits_.now() + (30 * kSecond), mornings_counter);
      visits_.arrive(visits_.now(), true);
    }
  }

  const Role& role_;
  Whims whims_;
  int64_t first_morning_;
  IdleVisits visits_;
  bool is_keen_;
  int64_t sleep_;
  bool spends_;
  int64_t clock_speed_;  // In percent, if they speed it up.
  Spell habit_;
  Spell cheating_;
  int64_t day_ = 0;
  bool has_cheated_ = false;
};

}  // namespace

void live_idle(Server& server, const Role& role) { IdleLife(server, role).live(); }

}  // namespace reprise::population
