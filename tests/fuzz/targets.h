// What can be fuzzed: every parser that this project wrote.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tests/fuzz/input.h"

namespace reprise::fuzz {

struct Target {
  std::string_view name;
  void (*run)(Input& in);
  // Sound inputs to begin from. One whose input is a series of choices needs none.
  std::vector<std::string> (*seeds)() = nullptr;
};

std::span<const Target> targets();

void call_the_c_interface(Input& in);

}  // namespace reprise::fuzz
