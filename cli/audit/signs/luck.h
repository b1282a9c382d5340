// A test for luck past belief, which is valid for any strategy that cannot see the dice.
#pragma once

#include <optional>
#include <string>

#include "cli/audit/signs/sign.h"

namespace reprise::signs {

class LuckTest {
 public:
  // Chances in the order in which they were rolled.
  void add(const Chance& chance, const Bookmark& where);
  // Nothing unless the luck has, at some point, been past belief.
  [[nodiscard]] std::optional<Sign> sign() const;
};

}  // namespace reprise::signs
