// When a performance of the platformer is played, and how it reaches the server.
#include "reprise/testing.h"
#include "tests/population/lives.h"
#include "tests/population/thumbs.h"

namespace reprise::population {
namespace {

using test::must;

// Play goes on in beats of a tenth of a second.
constexpr Tick kBeat{6};
constexpr int64_t kBeatMs = 100;
constexpr Tick kMinuteOfPlay{3600};

class PlatformerLife {
 public:
  PlatformerLife(Server& server, const Role& role)
      : role_(role),
        whims_(role.whims("life")),
        now_(role.first_day + whims_.between(0, kDay)),
        device_(server, role, now_),
        performance_(perform(device_.runner().pack(), role)),
        commit_gap_(whims_.one_in(2) ? 5 * kSecond : whims_.between(5 * kSecond, 10 * kSecond)),
        jitter_(role.is("bad-network") || role.is("train") ? whims_.between(700, 2000)
                                                           : whims_.skewed(30, 500)),
        pause_gap_(role.is("pausing") ? whims_.between(8 * kSecond, 25 * kSecond)
                                      : whims_.between(40 * kSecond, 5 * kMinute)),
        lag_gap_(role.is("lagging") ? whims_.between(2 * kSecond, 10 * kSecond) : 2 * kMinute),
        commits_in_menus_(whims_.one_in(2)),
        keeps_slices_(whims_.one_in(2)) {
    if (role.cheat != Cheat::kSlowMotion) return;
    // Half of them slow only a stretch, of a minute or more.
    const int64_t all = performance_.end.count;
    const int64_t length =
        whims_.one_in(2) ? all : std::min(all, std::max(all / 2, kMinuteOfPlay.count));
    slow_from_ = Tick{whims_.between(0, all - length)};
    slow_to_ = slow_from_ + Tick{length};
  }

  void live() {
    for (int64_t sittings = whims_.heavy_tailed(1, 4); sittings > 0; --sittings) {
      const Tick tick = device_.runner().tick();
      sit(tick + Tick{(performance_.end - tick).count / sittings});
      now_ += whims_.skewed(10 * kMinute, 20 * kHour);
    }
  }

 private:
  void sit(Tick end) {
    device_.open(now_);
    now_ += whims_.skewed(300, 6 * kSecond);
    next_commit_ = now_ + commit_gap_;
    while (device_.runner().tick() < end) {
      const Tick tick = device_.runner().tick();
      play_to(std::min(tick + kBeat, end));
      now_ += tick >= slow_from_ && tick < slow_to_ ? kBeatMs * 5 / 4 : kBeatMs;
      // The game does not make up the time of dropped frames.
      if (happens(lag_gap_)) now_ += whims_.skewed(50, 800);
      if (role_.is("train") && now_ > offline_until_ && happens(30 * kSecond))
        offline_until_ = now_ + whims_.skewed(15 * kSecond, 30 * kMinute);
      if (happens(pause_gap_))
        pause(whims_.skewed(700, whims_.one_in(8) ? 2 * kMinute : 15 * kSecond));
      if (now_ >= next_commit_) sync();
    }
    now_ = std::max(now_, offline_until_) + delay();
    device_.commit(now_);
  }

  // Whether what comes once in `gap`, on average, comes on this beat.
  bool happens(int64_t gap) { return whims_.between(0, gap) < kBeatMs; }

  void play_to(Tick end) {
    const std::vector<LoggedCommand>& commands = performance_.commands;
    for (; next_ < commands.size() && commands[next_].tick < end; ++next_) {
      must(device_.runner().run_to(commands[next_].tick));
      device_.give(commands[next_].command.data);
    }
    must(device_.runner().run_to(end));
  }

  void pause(int64_t ms) {
    const int64_t end = now_ + ms;
    while (commits_in_menus_ && next_commit_ < end) {
      now_ = std::max(now_, next_commit_);
      sync();
    }
    now_ = end;
  }

  int64_t delay() { return 20 + whims_.skewed(jitter_ / 10, jitter_); }

  void sync() {
    next_commit_ = now_ + commit_gap_;
    if (now_ < offline_until_) {
      if (keeps_slices_ || !device_.has_slices()) device_.end_slice(now_);
      return;
    }
    // Either the request or its reply is held up, until a retry gets through. Play goes on.
    const bool stalls = whims_.percent(role_.is("bad-network") ? 12 : 1);
    const int64_t stall = stalls ? whims_.skewed(kSecond, 30 * kSecond) : 0;
    const int64_t arrival = now_ + delay();
    device_.commit(whims_.one_in(2) ? arrival + stall : arrival);
    next_commit_ = std::max(next_commit_, arrival + stall);
  }

  const Role& role_;
  Whims whims_;
  int64_t now_;
  Device device_;
  Performance performance_;
  int64_t commit_gap_;
  int64_t jitter_;
  int64_t pause_gap_;
  int64_t lag_gap_;
  bool commits_in_menus_;
  bool keeps_slices_;  // With no connection it makes each commit as usual, and sends them later.
  Tick slow_from_;
  Tick slow_to_;
  size_t next_ = 0;  // Of the commands.
  int64_t next_commit_ = 0;
  int64_t offline_until_ = 0;
};

}  // namespace

void live_platformer(Server& server, const Role& role) { PlatformerLife(server, role).live(); }

}  // namespace reprise::population
