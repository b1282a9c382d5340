// Sending a log that cannot be played here, because its rules are gone or fail.
#include <algorithm>

#include "client/sync/sync.h"
#include "replay/run/verify.h"

namespace reprise::sync {

// A record that is newer than the build is kept for one that can play it, and a script may yet be
// loaded.
bool Sync::has_outlived_rules() const {
  const Save& head = *record_.head;
  // Part of the log has gone up unplayed, and has brought a head of the next season.
  if (played_under().rules_version != head.rules_version) return true;
  if (!record_.bundle_hash.empty() || library_.rules(head.game, head.rules_version)) return false;
  const Result<const Rules*> newest = library_.rules(head.game);
  return newest && (*newest)->info().rules_version > head.rules_version;
}

void Sync::pass_over_record() {
  if (record_.log.commands.empty() && record_.log.marks.empty() && !record_.sent)
    return give_up_head();
  leave_log_unplayed();
}

void Sync::leave_log_unplayed() {
  note_play();
  // With no hash to claim, the register still plays the log, and the state that it makes stands.
  if (!record_.claim) record_.claim.emplace(*record_.head).tick = record_.tick;
  missing_rules_.reset();
  is_opening_ = true;
  is_unplayed_ = true;
  begin_absence();
}

Status Sync::do_without_rules(std::string_view why) {
  const RulesRequest wanted = *std::exchange(missing_rules_, std::nullopt);
  // A catch-up's head is the present one, and there is no getting past that.
  if (record_.head && !(held_ && held_->task == REPRISE_TASK_CATCH_UP)) {
    leave_log_unplayed();
    return take_held();
  }
  stop(SyncStop::kOutdated, cat("this needs version ", wanted.rules_version, " of the rules of ",
                                printable(wanted.game), ": ", why));
  return {};
}

void Sync::compose_unplayed_commit() {
  CommandLog slice = record_.log;
  slice.commands.resize(count_that_fit(slice.commands));
  CommitRequest request = commit_of(slice);
  request.partial = slice.commands.size() < record_.log.commands.size();
  Save claim = *record_.claim;
  if (request.partial) {
    // Nothing here knows the state at the end of a slice, and an empty hash says so.
    claim.tick = slice.commands.back().tick;
    claim.state.reset();
    claim.state_hash.emplace();
  }
  request.claim = {{encode(claim)}};
  record_.sent = SentCommit{{encode(request)}, static_cast<uint32_t>(slice.commands.size())};
  begin_call(REPRISE_TASK_COMMIT_SAVE, record_.sent->request.data);
}

void Sync::take_unplayed_commit(const CommitReply& reply, const Save& head) {
  if (reply.outcome != kCommitted && reply.outcome != kUpdateRequired) {
    give_notice();
    hand_back_from(0, "the save that it was played from has moved on");
    return give_up_head();
  }
  tell_refusals(reply.handed_back);
  tell_landed(reply.server_commands, reply.head, head);
  CommandLog& log = record_.log;
  const size_t count = std::min<size_t>(record_.sent->command_count, log.commands.size());
  const bool has_quiet_play =
      reply.verdict == static_cast<uint32_t>(Verdict::kAccepted) && head.tick < record_.claim->tick;
  if (count == log.commands.size() && !has_quiet_play) return give_up_head();
  // More was played after that commit had been made. The claim still says under which rules.
  log.commands.erase(log.commands.begin(), log.commands.begin() + static_cast<ptrdiff_t>(count));
  log.marks.erase(log.marks.begin(), std::ranges::upper_bound(log.marks, head.tick));
  log.first_index = head.commands_applied;
  record_.head = head;
  record_.bundle_hash = reply.head.bundle_hash;
  record_.sent.reset();
}

}  // namespace reprise::sync
