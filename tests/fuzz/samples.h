// The sound things that inputs are made from. They come from the golden replays.
#pragma once

#include <string>
#include <vector>

#include "replay/rules/library.h"
#include "sim/kernel/game/game_table.h"

namespace reprise::fuzz {

struct Sample {
  const GameTable* table = nullptr;
  PackRef pack;
  std::string replay;
  std::vector<Save> saves;  // From the start of the replay to its end.
};

Library library_of_games();
const Library& library();

// Rooms need them.
void supply_ciphers();

// One for each game.
const std::vector<Sample>& samples();
const Sample& sample_of(std::string_view game);

// By its path from the top of the repository.
std::string source_file(const std::string& path);

}  // namespace reprise::fuzz
