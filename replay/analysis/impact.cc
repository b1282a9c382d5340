#include "replay/analysis/impact.h"

#include <algorithm>

#include "replay/analysis/check.h"
#include "replay/analysis/inspect.h"

namespace reprise {
namespace {

Result<Runner> start_under(const PackRef& next, const Save& start, Runner old) {
  if (next->rules.info().name == start.game && is_fresh(old.pack(), start)) {
    return Runner::start(next, start.seed,
                         with_renames(*next->table().setup.type, next->catalog, start.setup.data),
                         start.epoch, old.budget());
  }
  REPRISE_TRY(old.upgrade(next));
  return old;
}

std::vector<ScoreChange> pair_scores(const std::vector<Score>& before,
                                     const std::vector<Score>& after) {
  std::vector<ScoreChange> scores;
  scores.reserve(before.size());
  for (const Score& score : before) scores.push_back({score.name, score.value});
  for (const Score& score : after) {
    const auto known = std::ranges::find(scores, score.name, &ScoreChange::name);
    (known != scores.end() ? *known : scores.emplace_back(ScoreChange{score.name})).after =
        score.value;
  }
  return scores;
}

}  // namespace

Result<Impact> impact(const Replay& replay, const PackRef& next) {
  const ReplayFile& file = replay.file;
  REPRISE_TRY(file.require_whole());
  REPRISE_LET(Playback before, Playback::begin(replay));
  REPRISE_LET(Runner runner, at(start_under(next, file.header().start, before.runner()),
                                "its first save cannot move to the new content"));
  REPRISE_LET(Playback after, Playback::transplant(replay, std::move(runner)));

  Impact found;
  REPRISE_LET(const std::optional<Tick> tick, first_departure(before, after, file.last_tick()));
  if (tick) {
    Divergence& departure = found.departure.emplace(Divergence{*tick, *tick, *tick});
    const Type& type = *next->table().state.type;
    REPRISE_LET(departure.fields,
                diff_bytes(type, with_renames(type, next->catalog, before.runner().state_bytes()),
                           after.runner().state_bytes()));
    REPRISE_TRY(add_context(replay, departure));
  }
  REPRISE_TRY(before.play_to(file.last_tick()));
  REPRISE_TRY(after.play_to(file.last_tick()));
  if (before.fault()) {
    return fail_with(ErrorCode::kRefused, "it diverges under its own content by tick ",
                     before.fault()->tick.count, "; `reprise check` says how");
  }
  found.illegal_count = after.refusal_count();
  found.illegal = after.refusals();
  found.finished_before = before.runner().finished();
  found.finished_after = after.runner().finished();
  found.scores = pair_scores(before.runner().scores(), after.runner().scores());
  found.changed = tick || found.illegal_count > 0 ||
                  std::ranges::any_of(found.scores, [](const ScoreChange& score) {
                    return score.before != score.after;
                  });
  return found;
}

}  // namespace reprise
