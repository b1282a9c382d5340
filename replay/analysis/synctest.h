// Testing that a game is the pure function it claims to be.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replay/run/findings.h"
#include "replay/run/runner.h"

namespace reprise {

enum class Trial : uint8_t {
  kUnspecified,
  kRepeat,
  kReload,
  kRollback,
  kAdvance,
  kListen,
  kDeadline
};
REPRISE_ENUM(Trial,
             "What a straight run is compared with: the same again, a save and reload on every "
             "tick, running ahead and rolling back, the fast path, a run with a listener, or a "
             "room's own deadlines.",
             kUnspecified, kRepeat, kReload, kRollback, kAdvance, kListen, kDeadline);

struct Desync {
  Trial trial = Trial::kUnspecified;
  uint64_t seed = 0;
  Tick tick;
  std::vector<Difference> fields = {};
  uint64_t commands = 0;
  Bytes replay = {};
};
REPRISE_FIELDS(Desync, "A failed trial, shrunk to as few commands as still fail it.", (1, trial),
               (2, seed), (3, tick),
               (4, fields, "Left is the straight run, and right is the trial."),
               (5, commands, "How many are left."),
               (6, replay, "The straight run up to `tick`, at the `fields` level."));

// Has the bot play a new game for `ticks`, and puts that play through every trial. A game with
// rooms is also played in one, to which its players bring `brought`, as in `play_room_bots`.
// How many commands the bots gave is added to `given`.
Result<std::optional<Desync>> synctest(const PackRef& pack, std::string_view setup, uint64_t seed,
                                       Tick ticks, std::span<const std::string> brought = {},
                                       int64_t* given = nullptr);

Tick usual_synctest_ticks(const Rules& rules);

// What a failure of this trial usually means.
std::string_view likely_cause(Trial trial);

}  // namespace reprise
