// The calls that read replays.
#include <cctype>

#include "replay/analysis/compare.h"
#include "replay/analysis/trust.h"
#include "service/simulator/convert.h"
#include "service/simulator/simulator.h"

namespace reprise::rpc {
namespace {

void put_summary(const ReplayFile& file, const Rules& rules, v1::CheckReplayResponse& reply) {
  const Save& start = file.header().start;
  reply.set_game(start.game);
  reply.set_rules_version(start.rules_version);
  reply.set_content_hash(start.content_hash);
  reply.set_seed(start.seed);
  if (start.room) reply.set_commitment(start.room->commitment);
  reply.set_first_tick(file.first_tick().count);
  reply.set_last_tick(file.last_tick().count);
  reply.set_repaired(file.end()->repaired);
  // A setup that does not read makes the save fail to open, which says why.
  static_cast<void>(PayloadWriter(v1::PAYLOAD_FORM_JSON, {})
                        .write(rules.setup_type(), start.setup.data, *reply.mutable_setup()));
}

void put_checked(const Checked& checked, v1::CheckReplayResponse& reply) {
  if (checked.divergence) put(*checked.divergence, *reply.mutable_divergence());
  reply.set_state_hash(checked.state_hash);
  reply.set_finished(checked.finished);
  put(checked.scores, *reply.mutable_scores());
  reply.set_content_source(static_cast<v1::ContentSource>(checked.content_source));
  reply.set_origin(static_cast<v1::Origin>(checked.origin));
  reply.set_command_count(checked.command_count);
  reply.set_server_command_count(checked.server_command_count);
  put(checked.server_commands, *reply.mutable_server_commands());
}

Result<std::optional<std::string>> commitment_in(const v1::CheckReplayRequest& request) {
  if (!request.has_commitment()) return std::nullopt;
  std::string hex(trim(request.commitment()));
  for (char& digit : hex)
    digit = static_cast<char>(std::tolower(static_cast<unsigned char>(digit)));
  if (hex.size() != 64 || hex.find_first_not_of("0123456789abcdef") != std::string::npos)
    return fail("expected 64 hex digits, and found ", quote(request.commitment()));
  return hex;
}

Result<Comparison> compare(const Simulator& sim, const v1::DiffReplaysRequest& request,
                           const Budget& budget) {
  if (request.has_left_save() && request.has_right_save()) {
    REPRISE_LET(const Save left, at(save_from(sim.library, request.left_save()), "left"));
    REPRISE_LET(const Save right, at(save_from(sim.library, request.right_save()), "right"));
    return compare_saves(sim.library, left, right);
  }
  if (!request.has_left_replay() || !request.has_right_replay())
    return fail("give two replays or two saves");
  REPRISE_LET(const ReplayFile left, at(ReplayFile::open(request.left_replay()), "left"));
  REPRISE_LET(const ReplayFile right, at(ReplayFile::open(request.right_replay()), "right"));
  return compare_replays({left, sim.library, budget}, {right, sim.library, budget});
}

}  // namespace

Status check_replay(const Simulator& sim, const v1::CheckReplayRequest& request,
                    v1::CheckReplayResponse& reply, const Call& call) {
  const Budget budget = sim.budget(call, request.plain());
  REPRISE_LET(
      const ReplayFile file,
      ReplayFile::open(call.replay != nullptr ? *call.replay : ByteSource(request.replay())));
  REPRISE_TRY(file.require_whole());
  const Replay replay{file, sim.library, budget};
  REPRISE_LET(const Rules* rules, replay.rules());
  put_summary(file, *rules, reply);

  REPRISE_LET(const int64_t now, sim.now_of(request));
  REPRISE_LET(const auto commitment, at(commitment_in(request), "commitment"));
  REPRISE_LET(
      const JudgedReplay judged,
      judge_replay(replay, {sim.keys.check(*rules, file), request.untrusted(), now, commitment}));
  put_checked(judged.checked, reply);
  reply.mutable_doubts()->Assign(judged.doubts.begin(), judged.doubts.end());
  reply.mutable_untrusted_doubts()->Assign(judged.untrusted_doubts.begin(),
                                           judged.untrusted_doubts.end());
  reply.set_verdict(reply.doubts().empty() ? v1::REPLAY_VERDICT_ACCEPTED
                                           : v1::REPLAY_VERDICT_UNTRUSTED);
  if (reply.has_divergence()) reply.set_verdict(v1::REPLAY_VERDICT_DIVERGED);
  return {};
}

Status diff_replays(const Simulator& sim, const v1::DiffReplaysRequest& request,
                    v1::DiffReplaysResponse& reply, const Call& call) {
  REPRISE_LET(const Comparison found, compare(sim, request, sim.budget(call)));
  reply.set_cause(static_cast<v1::Cause>(found.cause));
  put(found.header, *reply.mutable_header());
  if (found.left_command) put(*found.left_command, *reply.mutable_left_command());
  if (found.right_command) put(*found.right_command, *reply.mutable_right_command());
  if (found.divergence) put(*found.divergence, *reply.mutable_divergence());
  return {};
}

}  // namespace reprise::rpc
