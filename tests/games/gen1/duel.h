// Two level 100 Mews have 340 HP and 235 in every other stat, so a plain hit at the top roll does
// 42 * power / 50 + 2. The second is made slower.
#pragma once

#include "tests/games/gen1/harness.h"

namespace reprise::gen1 {

inline constexpr uint32_t kLow = 0;
inline constexpr uint32_t kHigh = 0xFFFFFFFF;
inline constexpr int kFull = 340;

// It hits, is not critical and has the top roll. Then come the other draws.
inline Script blow(const Script& then = {}) {
  Script script{kLow, kHigh, kHigh};
  script.insert(script.end(), then.begin(), then.end());
  return script;
}

// Move 0 is Splash, or whatever the Pokemon is left with.
struct Duel {
  const Dex* dex = &pack().dex;
  Battle battle;
  Side& own = battle.sides[0];
  Side& foe = battle.sides[1];

  explicit Duel(std::vector<std::string> mine, std::vector<std::string> theirs = {},
                const std::string& foe_species = "Mew", Mode mode = Mode::kLink) {
    mine.emplace_back("Splash");
    theirs.emplace_back("Splash");
    battle.mode = mode;
    own.team.push_back(trained("Mew", 100, mine));
    foe.team.push_back(trained(foe_species, 100, theirs));
    foe.team[0].stats[Stat::kSpeed] = 200;
    own.team.push_back(own.team[0]);
    foe.team.push_back(foe.team[0]);
    scripted({}, [&](Rolls& rolls) { Engine(*dex, battle, rolls).begin(); });
  }

  [[nodiscard]] Choice move(size_t side, size_t slot) const {
    if (slot == 0 && options(battle, side).moves != 1)
      slot = battle.sides[side].battler.moves.size();
    return {Action::kMove, static_cast<uint8_t>(slot)};
  }
  void play(Choice first, Choice second, const Script& script) {
    must(check_choice(*dex, battle, 0, first));
    must(check_choice(*dex, battle, 1, second));
    scripted(script, [&](Rolls& rolls) { Engine(*dex, battle, rolls).play_turn(first, second); });
    must(check_battle(*dex, battle));
  }
  void turn(size_t mine, size_t theirs, const Script& script) {
    play(move(0, mine), move(1, theirs), script);
  }
  [[nodiscard]] int dealt() const { return foe.monster().max_hp() - foe.monster().hp; }
  [[nodiscard]] int taken() const { return kFull - own.monster().hp; }
  [[nodiscard]] int pp() const { return own.monster().moves[0].pp; }
};

}  // namespace reprise::gen1
