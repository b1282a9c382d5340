// What can be fuzzed: every parser that this project wrote.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tests/fuzz/input.h"

namespace reprise::fuzz {

using Seeds = std::vector<std::string>;

// The input that makes these choices, and then has this text.
std::string seed(std::initializer_list<size_t> choices, std::string_view text);

struct Target {
  std::string_view name;
  void (*run)(Input& in);
  // Sound inputs to begin from. One whose input is a series of choices needs none.
  Seeds (*seeds)() = nullptr;
};

std::span<const Target> targets();

// The targets that have files of their own, each before its seeds.
void call_the_c_interface(Input& in);
void run_a_sync(Input& in);
void answer_as_a_script(Input& in);
Seeds script_replies();
void compare_script_states(Input& in);
Seeds script_states();
void read_a_table(Input& in);
Seeds tables();
void read_an_argument(Input& in);
Seeds arguments();

}  // namespace reprise::fuzz
