// How something that is built on the register keeps its own tables in step with the saves.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "replay/run/runner.h"
#include "service/register/players.h"

namespace reprise {

// A notable event, and the number of the server command that caused it, or 0.
struct PlayedEvent {
  Object event;
  int64_t command = 0;
};

// A save that is becoming a player's head.
struct NewHead {
  const std::string& player;
  const Runner& runner;
  uint64_t counter = 0;
  int64_t now = 0;
};

// Each but `audit` runs once, inside the write that it tells of, with the player's row locked. An
// error undoes that write.
class Hooks {
 public:
  virtual ~Hooks() = default;

  // The rest are told only of this game's saves.
  [[nodiscard]] virtual std::string_view game() const = 0;

  // A player was created or imported.
  virtual Status joined(Sql& sql, const NewHead& head) = 0;
  // A commit or a catch-up. The events are those of the verified log and of the server commands;
  // those of time away go to the recap alone.
  virtual Status played(Sql& sql, const NewHead& head, std::span<const PlayedEvent> events,
                        std::span<const Queued> delivered) = 0;
  // The head has the state that the save at `target` had.
  virtual Status restored(Sql& sql, const NewHead& head, uint64_t target) = 0;
  // A player of any game is about to be deleted. Their row is not yet locked, since others' may
  // have to come first.
  virtual Status deleting(Sql& sql, const std::string& player) = 0;

  // All that is wrong in its own tables.
  virtual Result<std::vector<std::string>> audit(Sql& sql) = 0;
};

}  // namespace reprise
