// A hero made to order, as a save of the program that the idle game first ran on.
#pragma once

#include <map>
#include <string>

#include "sim/kernel/base/text.h"

namespace reprise::test {

// Level 99, which does not lose to level 1.
inline constexpr int64_t kChampionXp = 13'034'431;

struct OldSave {
  int64_t xp = 0;  // In combat and hitpoints.
  std::string worn = R"("weapon": "copper-sword")";
  int64_t coins = 0;
  std::map<std::string, int64_t> bank = {};
  bool open = true;
  std::string stats = {};
  std::string more = {};  // Further members of `sim`, each after a comma.

  [[nodiscard]] std::string text(int64_t now) const {
    std::string stacks;
    for (const auto& [item, qty] : bank)
      stacks += cat(stacks.empty() ? "" : ", ", R"({"item": ")", item, R"(", "qty": )", qty, '}');
    return cat(R"({"version": 15, "wallMs": )", now,
               R"(, "sim": {"tick": 0, "rng": [1, 2, 3, 4], "player": {"name": "Hero"}, )",
               R"("tutorial": {"dismissed": true}, "action": {}, "bankSlotsBought": 0, )",
               R"("skills": {"combat": {"xp": )", xp, R"(}, "hitpoints": {"xp": )", xp,
               R"(}}, "coins": )", coins, R"(, "bank": [)", stacks, R"(], "equipment": {)", worn,
               R"(}, "combat": {"hp": 10, "eatAt": 0.5, "favour": 0, "bouts": {"open": )",
               open ? "true" : "false", R"(}}, "stats": {)", stats, '}', more, "}}");
  }
};

}  // namespace reprise::test
