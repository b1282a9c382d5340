// A journey in Gen 1: the bot's choices, with a person's slips and pace.
#include "reprise/testing.h"
#include "tests/population/foresight.h"
#include "tests/population/lives.h"

namespace reprise::population {
namespace {

using test::must;

constexpr int kAttacks = 4;
constexpr int kParty = 3;  // That the bot keeps.

class Gen1Life {
 public:
  Gen1Life(Server& server, const Role& role)
      : role_(role),
        whims_(role.whims("life")),
        now_(role.first_day + whims_.between(0, kDay)),
        device_(server, role, now_),
        quickest_(role.is("brisk") ? whims_.between(400, 900) : whims_.between(1200, 3000)) {
    for (int i = 1; i <= kAttacks; ++i)
      choices_.push_back(command_from(device_.runner(), cat(R"({"attack":{"move":)", i, "}}")));
    for (int i = 1; i <= kParty; ++i)
      choices_.push_back(command_from(device_.runner(), cat(R"({"send":{"member":)", i, "}}")));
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
    const std::optional<std::string> meant =
        must(device_.runner().ask_bot(whims_.draw64(), 0)).command;
    if (!meant) return false;
    if (role_.cheat == Cheat::kForesight && look_ahead(*meant)) return true;
    const bool slips = whims_.percent(role_.is("erratic") ? 30 : 5);
    if (!slips || !give(choices_[whims_.pick(kAttacks)])) give(*meant);
    return true;
  }

  bool give(const std::string& command) {
    if (!device_.give(command)) return false;
    must(device_.runner().run_to(device_.runner().tick() + Tick{1}));
    now_ += whims_.skewed(quickest_, quickest_ * (whims_.one_in(40) ? 100 : 6));
    return true;
  }

  // Plays a plan in place of what was meant, as long as no more than one chance in three is
  // foreseen. Every chance that the plan meets counts, lucky or not. Returns whether it did.
  bool look_ahead(const std::string& meant) {
    Runner trial = device_.runner();
    Plan plan;
    if (!try_turn(trial, meant, plan) || 2 * foreseen_ >= unforeseen_ || whims_.one_in(3)) {
      unforeseen_ += plan.chances;
      return false;
    }
    plan = best_plan(device_.runner(), choices_, std::move(plan));
    for (const std::string& command : plan.commands) give(command);
    foreseen_ += plan.chances;
    return true;
  }

  const Role& role_;
  Whims whims_;
  int64_t now_;
  Device device_;
  int64_t quickest_;                  // Of their turns.
  std::vector<std::string> choices_;  // In a battle, with the attacks first.
  int64_t foreseen_ = 0;              // Chances.
  int64_t unforeseen_ = 0;
};

}  // namespace

void live_gen1(Server& server, const Role& role) { Gen1Life(server, role).live(); }

}  // namespace reprise::population
