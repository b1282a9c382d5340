// How a game's server side keeps its own tables in step with that game's saves.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "service/register/players.h"

namespace reprise {

// A notable event, and the number of the server command that caused it, or 0.
struct PlayedEvent {
  std::string event;  // Its bytes.
  int64_t command = 0;
};

// A save that is becoming a player's head.
struct NewHead {
  const std::string& player;
  const Pack& pack;
  std::string_view state;  // Its canonical bytes.
  uint64_t counter = 0;
  int64_t now = 0;
  bool is_move = false;  // To another pack, in the player's absence.
  int64_t away_ms = 0;   // Since an imported save was last played.
};

// They are told only of their own game's players, and keep rows about no others. Each that tells of
// a change runs once, inside the write that it tells of, with the player's row locked. An error
// undoes that write. Several may run at once.
class Hooks {
 public:
  virtual ~Hooks() = default;

  // A player was created or imported, or was there before the game's tables were.
  virtual Status joined(Sql& sql, const NewHead& head) = 0;
  // A commit, a catch-up or a move. The events are those of the verified log and of the server
  // commands; those of time away go to the recap alone. Broadcasts and mail are among those
  // delivered, and mail has no command.
  virtual Status played(Sql& sql, const NewHead& head, std::span<const PlayedEvent> events,
                        std::span<const Queued> delivered) = 0;
  // Most commits have no need of `played`, and are far cheaper without it. So after `joined` and
  // `played`, the hooks say whether their tables have nothing left to do for the player. That rest
  // lasts until some write takes the player's lock.
  virtual Result<bool> is_at_rest(Sql& /*sql*/, const NewHead& /*head*/) { return false; }
  // Whether `played` would do nothing for a player at rest, whose last state under the same pack
  // was `before`. It is asked outside any write, of a commit that delivered nothing.
  [[nodiscard]] virtual bool can_pass_over(const NewHead& /*head*/, std::string_view /*before*/,
                                           std::span<const PlayedEvent> /*events*/) const {
    return false;
  }
  // A command whose rules are not known is about to be given to `runner`. It may be reworded, if it
  // would now do other than it was sent to do. It is asked outside any write.
  virtual Status keep_meaning(const Runner& /*runner*/, SentCommand& /*sent*/) const { return {}; }
  // The head has the state that the save at `target` had.
  virtual Status restored(Sql& sql, const NewHead& head, uint64_t target) = 0;
  // A player is about to be deleted. Their row is not yet locked, since others' may have to come
  // first.
  virtual Status deleting(Sql& sql, const std::string& player) = 0;

  // All that is wrong in its own tables.
  virtual Result<std::vector<std::string>> audit(Sql& sql) = 0;
};

// Asks whether the player is at rest, and notes the answer in their row.
Result<bool> note_rest(Sql& sql, Hooks& hooks, const NewHead& head);

// For a game that has tables in the store and no server side in this build. They refuse every
// write, which would put those tables out of step.
std::unique_ptr<Hooks> refusing_hooks(const std::string& game);

}  // namespace reprise
