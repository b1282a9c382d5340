// Inputs that more than one benchmark takes.
#pragma once

#include <string>
#include <vector>

#include "replay/rules/library.h"
#include "replay/run/runner.h"

namespace reprise::bench {

inline const Budget kNoLimit{.most_ticks = kLastTick};

const Library& builtin_library();
Runner new_game(const char* game);

// An honest request to verify, as bytes.
struct Played {
  std::string save;
  std::string log;
  std::string claim;
  int64_t now = 0;
};

// Ten seconds of the idle game from here, with one command in them.
Played play_ten_seconds(Runner runner);

// After the bot has played the idle game for three months.
const Played& late_idle_play();

struct Pairing {
  uint32_t seed = 0;
  Fighter caller;
  Fighter called;
};

// The fighters of ../shared/cases/ring.jsonl, or none if it is absent. Each pair comes with many
// seeds, so that no branch is learnt.
std::vector<Pairing> mixed_pairings();

}  // namespace reprise::bench
