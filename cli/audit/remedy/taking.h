// How one row of the table stands with the register.
#pragma once

#include <optional>

#include "cli/audit/remedy/take_back_table.h"

namespace reprise::cli {

struct Taking {
  enum class Stage : uint8_t { kUnsent, kWaiting, kCancelled, kTaken, kUndone };

  Stage stage = Stage::kUnsent;
  int64_t number = 0;  // Of the server command, once it is sent.
  Json command;        // As it was sent, or else as the table has it.
  // The notable events that it raised. Until it lands, those that it would raise now.
  Json events = Json::array();
  std::vector<std::string> doubts;  // That an edit or the register's record raises, while unsent.

  // Of the player's head.
  std::string game;
  int64_t time = 0;
  uint64_t seed = 0;
  std::vector<Score> scores;
};

// It changes nothing. It fails for a row that is not safe to send. Several threads may call at
// once.
Result<Taking> examine_taking(App& app, const TakeBackRow& row);

}  // namespace reprise::cli
