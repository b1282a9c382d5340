#include "cli/audit/investigate/profiles.h"

#include <map>

#include "cli/audit/investigate/investigation.h"

namespace reprise::cli {
namespace {

signs::FailedClaim failed_claim_from(const v1::FailedClaim& claim, const std::string& file) {
  const signs::Bookmark place{file, claim.counter(), {}, millis_from(claim.time()).value_or(0)};
  signs::FailedClaim failed{.passage = {place, place}, .error = claim.error()};
  for (const v1::Mismatch& field : claim.mismatches())
    failed.mismatches.push_back({field.path(), field.claimed(), field.simulated()});
  if (claim.has_illegal_command()) {
    const v1::Refusal& refusal = claim.illegal_command();
    failed.refusal = {refusal.index(), Tick{refusal.tick()}, refusal.command(), refusal.reason()};
  }
  return failed;
}

std::vector<signs::Entry> entries_of(const HistoryPage& page) {
  std::vector<signs::Entry> entries;
  for (const v1::HistoryEntry& entry : page.entries) {
    entries.push_back(
        {{page.file, entry.counter(), Tick{entry.tick()}, millis_from(entry.time()).value_or(0)},
         entry.change() == v1::HISTORY_CHANGE_COMMITTED,
         entry.change() == v1::HISTORY_CHANGE_RESTORED,
         entry.verdict() == v1::VERDICT_AHEAD_OF_CLOCK,
         millis_from(entry.unconnected()).value_or(0),
         entry.state_hash(),
         page.is_dated,
         page.is_upload});
  }
  return entries;
}

}  // namespace

signs::Failures failure_of(const v1::FailedClaim& claim) {
  return classify(failed_claim_from(claim, ""));
}

ProfiledPlayer profile_player(const App& app, Histories& histories, const std::string& player,
                              const signs::Dates& dates,
                              const signs::Profiler::KeepSheet& keep_sheet) {
  ProfiledPlayer found;
  std::map<std::string, signs::Profiler> profilers;
  found.fault = histories.skim(player, [&](const HistoryPage& page) -> Status {
    REPRISE_LET(const ReplayFile file, ReplayFile::open(page.replay));
    if (file.header().start.room) {
      ++found.rooms;
      return {};
    }
    signs::Profiler& profiler =
        profilers.try_emplace(file.header().start.game, player, dates, keep_sheet).first->second;
    for (const v1::FailedClaim& claim : page.failed_claims)
      profiler.expect(failed_claim_from(claim, page.file));
    // What a register holds was allowed once.
    const Budget budget = page.file.empty() ? Budget{.most_ticks = kLastTick} : app.budget();
    return profiler.read({file, app.library(), budget}, entries_of(page));
  });
  for (auto& [game, profiler] : profilers) {
    signs::Profile profile = std::move(profiler).finish();
    // It has no game if no page could be played.
    if (!profile.who.game.empty()) found.profiles.push_back(std::move(profile));
  }
  return found;
}

}  // namespace reprise::cli
