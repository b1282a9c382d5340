// What a change of content or rules would do to recorded play.
#pragma once

#include <optional>
#include <vector>

#include "replay/file/playback.h"

namespace reprise {

struct ScoreChange {
  std::string name;
  int64_t before = 0;
  int64_t after = 0;
};
REPRISE_FIELDS(ScoreChange, "A score under the old content and the new.", (1, name), (2, before),
               (3, after));

struct Impact {
  bool changed = false;
  std::optional<Divergence> departure = {};
  uint64_t illegal_count = 0;
  std::vector<Refusal> illegal = {};
  bool finished_before = false;
  bool finished_after = false;
  std::vector<ScoreChange> scores = {};
  uint32_t old_rules_version = 0;
  uint32_t rules_version = 0;
};
REPRISE_FIELDS(Impact, "One recorded run, played again under other content or rules.", (1, changed),
               (2, departure, "Where the states first differ. Left is before, and right is after."),
               (3, illegal_count, "Commands that the rules now refuse. Play goes on without them."),
               (4, illegal, "The first 200."), (5, finished_before), (6, finished_after),
               (7, scores), (8, old_rules_version, "Of the rules that it began under."),
               (9, rules_version));

// A run that began fresh begins fresh again; any other has its first save upgraded. `old` stands at
// `start`.
Result<Runner> start_under(const PackRef& next, const Save& start, Runner old);

// By name. A score that one side lacks is 0 there.
std::vector<ScoreChange> pair_scores(const std::vector<Score>& before,
                                     const std::vector<Score>& after);

// Under newer rules a run is compared with the recorded one as `migrate` would move that at each
// tick.
Result<Impact> impact(const Replay& replay, const PackRef& next);

}  // namespace reprise
