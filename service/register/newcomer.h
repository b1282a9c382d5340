// A player who is about to be added to the register.
#pragma once

#include "service/register/register.h"

namespace reprise {

struct Newcomer {
  static Result<Newcomer> of(const StartingPack& start, const std::string& id, const Runner& runner,
                             int64_t now);
  // From a save of the program that the game first ran on.
  static Result<Newcomer> imported(const Register& reg, const StartingPack& start,
                                   const std::string& id, std::string_view file, int64_t now);

  // Returns false, and does nothing, if the id is taken.
  Result<bool> admit(Register& reg, Sql& sql, const StartingPack& start, HistoryEntry entry) const;

  Player player;
  std::vector<Score> scores;
  std::vector<std::string> notes = {};  // Whatever an import dropped or changed.
};

}  // namespace reprise
