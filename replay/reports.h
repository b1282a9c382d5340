// What the client library reports.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/check.h"
#include "replay/compare.h"

namespace reprise {

struct GameOutline {
  std::string name;
  std::string summary;
  uint32_t rules_version = 0;
  uint32_t ticks_per_second = 0;
  std::string keys;
  std::vector<std::string> content_hashes;
};
REPRISE_FIELDS(GameOutline, "A game that a client can run.", (1, name), (2, summary),
               (3, rules_version), (4, ticks_per_second, "0 in a game with no clock."),
               (5, keys, "One line on its key bindings."),
               (6, content_hashes, "Its packs. New games use the last."));

struct GameList {
  std::vector<GameOutline> games;
};
REPRISE_FIELDS(GameList, "The games of a client library.", (1, games));

struct Moments {
  std::vector<Moment> moments;
};
REPRISE_FIELDS(Moments, "Moments in order.", (1, moments));

struct Rebased {
  std::vector<Refusal> refusals;
};
REPRISE_FIELDS(Rebased, "What came of going on from the server's save.",
               (1, refusals, "The commands given meanwhile that are now refused."));

struct ReplayOutline {
  std::string game;
  Tick first_tick;
  Tick last_tick;
  Detail detail = Detail::kUnspecified;
  std::string build;
  std::string platform;
  std::string damage;
};
REPRISE_FIELDS(ReplayOutline, "What a replay says of itself.", (1, game), (2, first_tick),
               (3, last_tick), (4, detail), (5, build), (6, platform),
               (7, damage, "Where and how it is damaged. Empty if it is whole."));

struct ReplayCheck {
  std::optional<Divergence> divergence;
  std::string state_hash;
  bool finished = false;
  std::vector<Score> scores;
  Origin origin = Origin::kUnspecified;
  std::vector<std::string> doubts;
};
REPRISE_FIELDS(ReplayCheck, "What came of running a replay again.",
               (1, divergence, "Set if a hash did not hold, and then the next three are not."),
               (2, state_hash, "Of the last state, as this build made it."), (3, finished),
               (4, scores), (5, origin),
               (6, doubts,
                "Why it could not stand on a leaderboard. Seals are not examined, so a sealed "
                "start is unproven here."));

struct ReplayDiff {
  Cause cause = Cause::kUnspecified;
  std::vector<Difference> header;
  std::optional<Moment> left_command;
  std::optional<Moment> right_command;
  std::optional<Divergence> divergence;
};
REPRISE_FIELDS(ReplayDiff, "Where two replays part.", (1, cause),
               (2, header, "How their first saves' envelopes differ."),
               (3, left_command, "Where the commands first differ. One side may have none."),
               (4, right_command), (5, divergence, "Of the states, if they ever differ."));

}  // namespace reprise
