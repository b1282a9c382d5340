#include "tests/population/thumbs.h"

#include "replay/run/clock.h"
#include "reprise/testing.h"
#include "sim/games/platformer/state.h"

namespace reprise::population {
namespace {

using platformer::Buttons;
using test::must;
using Button = bool Buttons::*;

constexpr std::array<Button, 6> kActions = {&Buttons::jump, &Buttons::light, &Buttons::jump,
                                            &Buttons::dash, &Buttons::light, &Buttons::heavy};

std::string holding(const Buttons& buttons) { return encode(platformer::Command(buttons)); }

Buttons held_by(std::string_view command) {
  return std::get<Buttons>(must(decode<platformer::Command>(command)));
}

Buttons toggled(Buttons buttons, Button button) {
  buttons.*button = !(buttons.*button);
  return buttons;
}

// Being given in braces, its members are drawn in order under any compiler.
struct Press {
  Button button;
  int64_t down = 0;
  int64_t period = 0;  // Until the next.
};

// Play is a run of phrases, each of a few seconds in one manner.
class Thumbs {
 public:
  Thumbs(const PackRef& pack, const Role& role)
      : role_(role),
        whims_(role.whims("thumbs")),
        runner_(must(Runner::start(pack, 0, "", {}, budget_))),
        slowness_(role.is("frantic") ? whims_.between(65, 100) : whims_.between(100, 220)),
        mash_period_(role.is("frantic") ? whims_.between(110, 160) : whims_.between(150, 230)),
        skill_(whims_.between(10, 90)) {}

  Performance perform() && {
    const int64_t length = role_.is("quitter") ? whims_.between(5 * kSecond, 40 * kSecond)
                                               : whims_.heavy_tailed(kMinute, 30 * kMinute);
    if (role_.original != nullptr) {
      copy(population::perform(runner_.pack(), *role_.original));
      if (whims_.one_in(2)) play_until(time_ + length);
    } else {
      open();
      play_until(whims_.between(0, length));
      if (role_.cheat == Cheat::kFastInput) hold_turbo();
      if (role_.cheat == Cheat::kEvenInput) run_macro();
      play_until(length);
    }
    return {std::move(commands_), runner_.tick() + Tick{1}};
  }

 private:
  void wait(int64_t ms) {
    time_ += std::max<int64_t>(ms, 0);
    must(runner_.run_to(last_tick_by(runner_, time_)));
  }

  void hold(const Buttons& buttons) {
    if (buttons != held_) send(buttons);
  }

  void send(const Buttons& buttons) {
    held_ = buttons;
    commands_.push_back({runner_.tick(), {holding(buttons)}});
    must(runner_.apply(commands_.back().command.data));
  }

  void press(const Press& press) {
    const auto [button, down, period] = press;
    hold(toggled(held_, button));
    wait(down);
    hold(toggled(held_, button));
    wait(period - down);
  }

  void steer() {
    const uint32_t way = whims_.pick(10);
    hold({.left = way < 2, .right = way >= 4});
  }

  Button any_action() { return kActions[whims_.pick(kActions.size())]; }

  // The level begins the same for all, and so do most players: they run right, and jump as the
  // ground asks. Some have the key down before the first tick.
  void open() {
    wait(whims_.one_in(3) ? 0 : whims_.skewed(200, 2500));
    if (whims_.one_in(4)) return;
    hold({.right = true});
    for (const int64_t run : {900, 600, 750, 500, 800}) {
      wait(whims_.about(run, 50));
      press({&Buttons::jump, whims_.about(300, 40)});
    }
  }

  void play_until(int64_t end) {
    while (time_ < end) {
      const int64_t phrase_end = std::min(end, time_ + whims_.between(2 * kSecond, 8 * kSecond));
      if (whims_.percent(role_.is("frantic") ? 50 : 6)) {
        mash();
      } else if (whims_.percent(role_.is("rhythmic") ? 40 : 2)) {
        tap_in_time();
      } else if (whims_.percent(role_.is("frantic") ? 3 : 15)) {
        hold({});
        wait(whims_.skewed(400, 5 * kSecond));
      } else if (whims_.percent(skill_)) {
        while (time_ < phrase_end) follow_bot();
      } else {
        while (time_ < phrase_end) wander();
      }
    }
  }

  void follow_bot() {
    const BotChoice move = must(runner_.ask_bot(whims_.draw64(), 0));
    if (move.command) hold(held_by(*move.command));
    const int64_t meant = ticks_to_millis(runner_.info(), move.wait) * slowness_ / 100;
    const int64_t quickest = whims_.between(35, 90);
    wait(std::max(whims_.about(meant, 20 + (meant / 6)), quickest));
  }

  void wander() {
    if (whims_.one_in(2)) steer();
    wait(whims_.skewed(60, 700) * slowness_ / 100);
    if (!whims_.one_in(3)) press({any_action(), whims_.skewed(60, 400)});
    wait(whims_.skewed(30, 300));
  }

  // As fast as they can, until the thumb tires.
  void mash() {
    steer();
    const Button button = any_action();
    int64_t period = mash_period_;
    for (const int64_t end = time_ + whims_.skewed(800, 6 * kSecond); time_ < end; ++period)
      press({button, whims_.about(period / 2, 10), whims_.about(period, period / 8)});
  }

  // People keep a beat to about a twentieth, and their tempo wanders.
  void tap_in_time() {
    steer();
    const Button button = any_action();
    const int64_t unsteadiness = whims_.between(35, 70);  // In thousandths.
    int64_t period = whims_.between(250, 650);
    for (const int64_t end = time_ + whims_.skewed(4 * kSecond, 30 * kSecond); time_ < end;) {
      press({button, whims_.about(95, 14), whims_.about(period, period * unsteadiness / 1000)});
      period = std::max<int64_t>(whims_.about(period, 3), 200);
    }
  }

  void hold_turbo() {
    const int64_t period = whims_.between(48, 70);
    for (int64_t fights = whims_.between(2, 4); fights > 0; --fights) {
      steer();
      for (const int64_t end = time_ + whims_.between(6 * kSecond, 15 * kSecond); time_ < end;)
        press({&Buttons::light, whims_.about(period / 2, 4), whims_.about(period, period / 8)});
      play_until(time_ + whims_.between(3 * kSecond, 10 * kSecond));
    }
  }

  // It loops over one to three presses, and each change may come a tick late.
  void run_macro() {
    steer();
    std::vector<std::pair<Button, Tick>> loop;
    for (int64_t presses = whims_.between(1, 3); presses > 0; --presses) {
      const Button button = any_action();
      loop.emplace_back(button, Tick{whims_.between(8, 25)});
      loop.emplace_back(button, Tick{whims_.between(4, 12)});
    }
    const int64_t jitter = whims_.one_in(4) ? 0 : 1;
    Tick due = runner_.tick();
    for (const int64_t end = time_ + whims_.between(40 * kSecond, 2 * kMinute); time_ < end;) {
      for (const auto& [button, gap] : loop)
        hold_at((due += gap) + Tick{whims_.between(0, jitter)}, toggled(held_, button));
    }
  }

  void hold_at(Tick tick, const Buttons& buttons) {
    must(runner_.run_to(tick));
    time_ = time_of(runner_);
    send(buttons);
  }

  // One command in ten is changed, shifted, dropped, or followed by another.
  void copy(const Performance& original) {
    for (const auto& [tick, command] : original.commands) {
      const Buttons buttons = held_by(command.data);
      switch (whims_.pick(40)) {
        case 0: hold_at(tick, toggled(buttons, any_action())); break;
        case 1: {
          const int64_t shift = whims_.between(1, 4);
          hold_at(tick + Tick{whims_.one_in(2) ? shift : -shift}, buttons);
          break;
        }
        case 2: break;
        case 3:
          hold_at(tick, buttons);
          wait(whims_.between(20, 60));
          hold(toggled(buttons, any_action()));
          break;
        default: hold_at(tick, buttons);
      }
    }
  }

  const Role& role_;
  Whims whims_;
  Budget budget_;
  Runner runner_;
  int64_t slowness_;  // In percent of the bot's waits.
  int64_t mash_period_;
  int64_t skill_;  // The percentage of ordinary play that is as purposeful as the bot's.
  int64_t time_ = 0;
  Buttons held_;
  std::vector<LoggedCommand> commands_;
};

}  // namespace

Performance perform(const PackRef& pack, const Role& role) { return Thumbs(pack, role).perform(); }

}  // namespace reprise::population
