// Bouts worked out by hand from the rules, in the form of the outside cases. Each ends within the
// three outputs that are published for its seed, which as shares of 2^32 are:
//
//   seed 0            0.29239  0.05345  0.26303
//   seed 42           0.85719  0.98958  0.21901
//   seed 4294967295   0.68806  0.13316  0.33595
#pragma once

#include <string_view>

namespace reprise::test {

inline constexpr std::string_view kWorkedBouts =
    // The threshold is 7 / 14, or 5,000, and the roll 2,924. The damage is 1 + 0.05345 * 40, or 3,
    // cut to the 2 that are left. The called was due on that tick too, and does not swing.
    R"({"seed": 0, )"
    R"("caller": {"attack": 5, "strength": 78, "defence": 5, "swingTicks": 30, "maxHp": 10}, )"
    R"("called": {"attack": 5, "strength": 5, "defence": 5, "swingTicks": 30, "maxHp": 2}, )"
    R"("winner": "caller", "onPoints": false, "ticks": 30, "callerHp": 10, "calledHp": 0, )"
    R"("blows": [[30, 0, 2]]})"
    "\n"

    // Both thresholds are 5,000, and the rolls 8,572 and 9,896. Equal shares go to the called.
    R"({"seed": 42, )"
    R"("caller": {"attack": 5, "strength": 5, "defence": 5, "swingTicks": 5000, "maxHp": 20}, )"
    R"("called": {"attack": 5, "strength": 5, "defence": 5, "swingTicks": 4000, "maxHp": 10}, )"
    R"("winner": "called", "onPoints": true, "ticks": 6000, "callerHp": 20, "calledHp": 10, )"
    R"("blows": [[4000, 1, 0], [5000, 0, 0]]})"
    "\n"

    // The caller's threshold is 6,881 / 10,000, which the roll of 6,881 just meets. The damage is
    // 1 + 0.13316 * 30, or 4. The called's is 3 / 10, and the roll 3,360. All of 3 hitpoints are a
    // larger share than 96 of 100.
    R"({"seed": 4294967295, )"
    R"("caller": {"attack": 6879, "strength": 58, "defence": 5, "swingTicks": 6000, "maxHp": 3}, )"
    R"("called": {"attack": 1, "strength": 10, "defence": 3117, "swingTicks": 6000, "maxHp": 100},)"
    R"("winner": "caller", "onPoints": true, "ticks": 6000, "callerHp": 3, "calledHp": 96, )"
    R"("blows": [[6000, 0, 4], [6000, 1, 0]]})"
    "\n"

    // With a threshold of 6,880 the same roll misses, and takes one output. So the called rolls
    // 1,332, and then 1 + 0.33595 * 6, or 3. A fall on the last tick is a knockout.
    R"({"seed": 4294967295, )"
    R"("caller": {"attack": 6878, "strength": 58, "defence": 5, "swingTicks": 6000, "maxHp": 3}, )"
    R"("called": {"attack": 1, "strength": 10, "defence": 3118, "swingTicks": 6000, "maxHp": 100},)"
    R"("winner": "called", "onPoints": false, "ticks": 6000, "callerHp": 0, "calledHp": 100, )"
    R"("blows": [[6000, 0, 0], [6000, 1, 3]]})"
    "\n";

}  // namespace reprise::test
