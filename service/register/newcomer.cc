#include "service/register/newcomer.h"

#include "replay/run/import.h"

namespace reprise {

Result<Newcomer> Newcomer::of(const StartingPack& start, const std::string& id,
                              const Runner& runner, int64_t now) {
  REPRISE_LET(Save head, runner.snapshot());
  REPRISE_LET(std::vector<Score> scores, scores_for_boards(runner));
  return Newcomer{{.id = id,
                   .game = std::string(runner.info().name),
                   .joined = now,
                   .head = std::move(head),
                   .context = start.context,
                   .active_at = now},
                  std::move(scores)};
}

Result<Newcomer> Newcomer::imported(const Register& reg, const StartingPack& start,
                                    const std::string& id, std::string_view file, int64_t now) {
  const PackRef& pack = start.pack;
  REPRISE_LET(ImportedSave imported, import_file(pack, file, reg.sim.seed_for(pack->rules)));
  const Budget budget;
  REPRISE_LET(Runner runner, Runner::open(pack, imported.save, budget));
  // A save from the future would be ahead of the clock on every commit until then.
  if (const int64_t ahead = time_of(runner) - now; ahead > 0) {
    runner.move_epoch(Timestamp::from_millis(runner.envelope().epoch.millis() - ahead));
    if (time_of(runner) > now) return fail("it claims more ticks than there has been time for");
    imported.notes.emplace_back("its clock was in the future, and was set to now");
  }
  REPRISE_LET(Newcomer newcomer, of(start, id, runner, now));
  newcomer.player.import_digest = digest({file});
  if (runner.info().clock == Clock::kAlwaysOn) newcomer.player.active_at = time_of(runner);
  newcomer.notes = std::move(imported.notes);
  return newcomer;
}

Result<bool> Newcomer::admit(Register& reg, Sql& sql, const StartingPack& start,
                             HistoryEntry entry) const {
  entry.arrived = reg.sim.clock();
  REPRISE_LET(const bool added, add_player(sql, player, entry, scores));
  if (!added) return false;
  if (!start.is_pinned) REPRISE_TRY(pin_rules(sql, player.game, player.head.rules_version));
  if (Hooks* hooks = reg.hooks_for(player.game)) {
    const NewHead head{.player = player.id,
                       .pack = *start.pack,
                       .state = player.head.state->data,
                       .now = entry.time,
                       .away_ms = entry.time - player.active_at};
    REPRISE_TRY(hooks->joined(sql, head));
    REPRISE_TRY(note_rest(sql, *hooks, head));
  }
  ++reg.logged;
  return true;
}

}  // namespace reprise
