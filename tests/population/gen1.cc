// A journey in Gen 1: the bot's choices, with a person's slips and pace.
#include "reprise/testing.h"
#include "tests/population/lives.h"

namespace reprise::population {
namespace {

using test::must;

// How far the chances that a command meets fall above their odds, in thousandths of one. There is
// none if the command is refused or meets no chance.
std::optional<int64_t> luck_of(Runner trial, std::string_view command) {
  std::optional<int64_t> luck;
  trial.listen({.hear_chance = [&](Tick /*tick*/, const Chance& chance) {
    luck = luck.value_or(0) + (chance.lucky ? 1000 : 0) - (int64_t{1000} * chance.ways / chance.of);
  }});
  return must(trial.offer(command)) ? std::nullopt : luck;
}

class Gen1Life {
 public:
  Gen1Life(Server& server, const Role& role)
      : role_(role),
        whims_(role.whims("life")),
        now_(role.first_day + whims_.between(0, kDay)),
        device_(server, role, now_),
        quickest_(role.is("brisk") ? whims_.between(400, 900) : whims_.between(1200, 3000)) {
    for (int move = 1; move <= 4; ++move)
      attacks_.push_back(command_from(device_.runner(), cat(R"({"attack":{"move":)", move, "}}")));
  }

  void live() {
    // Nobody builds a tool to read the dice for the sake of a few battles.
    const bool is_long = role_.cheat == Cheat::kForesight || whims_.one_in(10);
    for (int64_t left = whims_.heavy_tailed(is_long ? 1000 : 120, 5000); left > 0;) {
      device_.open(now_);
      for (int64_t commits = whims_.between(4, 25); commits > 0 && left > 0; --commits) {
        for (int64_t turns = whims_.between(5, 24); turns > 0; --turns)
          left = take_turn() ? left - 1 : 0;
        device_.commit(now_ + whims_.skewed(30, 600));
      }
      now_ += whims_.skewed(kHour, 2 * kDay);
    }
  }

 private:
  // Returns false once the journey is over.
  bool take_turn() {
    Runner& runner = device_.runner();
    const std::optional<std::string> meant = must(runner.ask_bot(whims_.draw64(), 0)).command;
    if (!meant) return false;
    now_ += whims_.skewed(quickest_, quickest_ * (whims_.one_in(40) ? 100 : 6));
    const bool looks_ahead = role_.cheat == Cheat::kForesight && whims_.one_in(3);
    const bool slips = !looks_ahead && whims_.percent(role_.is("erratic") ? 30 : 5);
    if (!slips || !device_.give(attacks_[whims_.pick(attacks_.size())]))
      device_.give(looks_ahead ? luckiest(*meant) : *meant);
    must(runner.run_to(runner.tick() + Tick{1}));
    return true;
  }

  // Of what they meant to do, and their attacks.
  std::string luckiest(std::string best) {
    std::optional<int64_t> most = luck_of(device_.runner(), best);
    if (!most) return best;
    for (const std::string& attack : attacks_) {
      const std::optional<int64_t> luck = luck_of(device_.runner(), attack);
      if (luck <= most) continue;
      most = luck;
      best = attack;
    }
    return best;
  }

  const Role& role_;
  Whims whims_;
  int64_t now_;
  Device device_;
  int64_t quickest_;  // Of their turns.
  std::vector<std::string> attacks_;
};

}  // namespace

void live_gen1(Server& server, const Role& role) { Gen1Life(server, role).live(); }

}  // namespace reprise::population
