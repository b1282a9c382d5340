#include "replay/analysis/impact.h"

#include <algorithm>

#include "replay/analysis/check.h"
#include "replay/analysis/inspect.h"
#include "replay/file/recorder.h"
#include "replay/rules/forms.h"
#include "replay/rules/seasons.h"

namespace reprise {

Result<Runner> start_under(const PackRef& next, const Save& start, Runner old) {
  REPRISE_LET(const bool fresh, is_fresh(old.pack(), start));
  if (fresh && next->rules.info().name == start.game) {
    REPRISE_TRY(check_succession(old.rules(), next->rules));
    REPRISE_LET(std::string setup, carry_setup(old.rules(), next->rules, start.setup.data));
    setup = with_renames(next->rules.setup_type(), next->catalog, setup);
    const std::optional<RoomTerms>& room = start.room;
    return room ? Runner::start_room(next, room->key.data, room->salt.data, setup, start.epoch,
                                     old.budget())
                : Runner::start(next, start.seed, setup, start.epoch, old.budget());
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

Result<Impact> impact(const Replay& replay, const PackRef& next) {
  const ReplayFile& file = replay.file;
  REPRISE_TRY(file.require_whole());
  REPRISE_LET(Playback before, Playback::begin(replay));
  Impact found{.old_rules_version = file.header().start.rules_version,
               .rules_version = next->rules.info().rules_version};
  REPRISE_LET(Runner runner,
              at(start_under(next, file.header().start, before.runner()),
                 "its first save cannot move to the new ",
                 found.rules_version == found.old_rules_version ? "content" : "rules"));
  REPRISE_LET(Playback after, Playback::transplant(replay, std::move(runner)));

  REPRISE_LET(const std::optional<Tick> tick, first_departure(before, after, file.last_tick()));
  if (tick) {
    REPRISE_LET(found.departure, departure_between(before.runner(), after.runner()));
  }
  if (found.departure) REPRISE_TRY(add_context(replay, *found.departure));
  REPRISE_TRY(before.play_to(file.last_tick()));
  REPRISE_TRY(after.play_to(file.last_tick()));
  if (before.fault()) {
    return fail_with(ErrorCode::kRefused, "it diverges under its own content by tick ",
                     before.fault()->tick.count, "; `reprise check` says how");
  }
  found.illegal_count = after.refusal_count();
  found.illegal = after.refusals();
  REPRISE_LET(const End old_end, ending_of(before.runner()));
  REPRISE_LET(const End new_end, ending_of(after.runner()));
  found.finished_before = old_end.finished;
  found.finished_after = new_end.finished;
  found.scores = pair_scores(old_end.scores, new_end.scores);
  found.changed = tick || found.illegal_count > 0 ||
                  std::ranges::any_of(found.scores, [](const ScoreChange& score) {
                    return score.before != score.after;
                  });
  return found;
}

}  // namespace reprise
