#include "replay/verify.h"

#include <algorithm>

#include "replay/forms.h"
#include "sim/kernel/hash.h"
#include "sim/kernel/names.h"

namespace reprise {
namespace {

Result<std::vector<Difference>> mismatches(const Type& type, const Claim& claim,
                                           const Save& simulated) {
  if (claim.tick != simulated.tick)
    return std::vector<Difference>{{"tick", cat(claim.tick.count), cat(simulated.tick.count)}};
  const std::string& state = simulated.state->data;
  if (claim.state) {
    // An honest claim is nearly always the same bytes, and then it need not be read at all.
    if (claim.state->data == state) return std::vector<Difference>();
    return at(diff_bytes(type, claim.state->data, state), "claim: state");
  }
  const std::string hash = to_hex(hash_bytes(state));
  if (same_name(claim.state_hash, hash)) return std::vector<Difference>();
  return std::vector<Difference>{{"stateHash", printable(claim.state_hash), hash}};
}

// With no clock to bound it, a claim of a few bytes could ask for any amount of work.
Tick allowed_tick(const Runner& runner, const CommandLog& log, VerifyClock clock) {
  constexpr int64_t kSpareTurns = 65'536;
  if (runner.table().info.clock != Clock::kNone)
    return last_tick_by(runner, saturating_add(clock.now, clock.tolerance));
  const int64_t turns =
      saturating_add(std::ssize(log.commands), std::max(kSpareTurns, clock.tolerance));
  return std::min(Tick{saturating_add(runner.tick().count, turns)}, kLastTick);
}

}  // namespace

Result<Claim> read_claim(std::string_view save) {
  REPRISE_LET(Save claim, decode<Save>(save));
  if (!claim.state && !claim.state_hash) return fail("it holds neither a state nor a state hash");
  return Claim{claim.tick, std::move(claim.state), claim.state_hash.value_or(""),
               std::move(claim.content_hash)};
}

Refusal refusal_of(const Runner& runner, uint64_t index, Tick tick, std::string_view command,
                   std::string reason) {
  return {index, tick, summarise_bytes(*runner.table().command.type, command), std::move(reason)};
}

Result<size_t> resume_index(const Runner& runner, const CommandLog& log) {
  const uint64_t applied = runner.envelope().commands_applied;
  const uint64_t first = log.first_index.value_or(applied);
  if (first > applied)
    return fail("log: it begins at command ", first, ", but the save has applied only ", applied);
  return static_cast<size_t>(std::min<uint64_t>(applied - first, log.commands.size()));
}

Result<std::optional<Refusal>> play_log(Runner& runner, const CommandLog& log, size_t& first,
                                        Tick last_tick, bool from_server) {
  for (; first < log.commands.size() && log.commands[first].tick <= last_tick; ++first) {
    const auto& [tick, command] = log.commands[first];
    if (tick < runner.tick()) {
      return refusal_of(
          runner, first, tick, command.data,
          cat("it is stamped before tick ", runner.tick().count, ", which has passed"));
    }
    REPRISE_TRY(runner.run_to(tick));
    const Status applied =
        runner.apply(command.data, from_server ? runner.issuer_of(command.data) : Issuer::kPlayer);
    if (!applied) return refusal_of(runner, first, tick, command.data, applied.error().message);
  }
  return std::nullopt;
}

Status apply_server_commands(Runner& runner, std::span<const std::string> commands) {
  for (size_t i = 0; i < commands.size(); ++i) {
    if (const Status applied = runner.apply(commands[i], Issuer::kServer); !applied)
      return at(applied, "server command ", i);
  }
  return {};
}

Result<Judgement> verify(Runner& runner, const Save& parent, const CommandLog& log,
                         const Claim& claim, VerifyClock clock,
                         std::span<const std::string> server_commands) {
  Judgement judged;
  judged.lost_ms = spill_past_cap(runner, clock.now);
  judged.allowed_tick = allowed_tick(runner, log, clock);
  const Tick last_tick = std::min(claim.tick, judged.allowed_tick);
  const bool ahead = claim.tick > judged.allowed_tick;

  REPRISE_LET(size_t next, resume_index(runner, log));
  REPRISE_LET(judged.refusal, play_log(runner, log, next, last_tick));
  if (!judged.refusal) REPRISE_TRY(runner.run_to(last_tick));
  if (!judged.refusal && !ahead && next < log.commands.size()) {
    const auto& [tick, command] = log.commands[next];
    judged.refusal = refusal_of(runner, next, tick, command.data,
                                cat("it is stamped after the claimed tick, ", claim.tick.count));
  }

  judged.true_save = runner.child_of(parent);
  if (judged.refusal) {
    judged.verdict = Verdict::kIllegalCommand;
  } else if (ahead) {
    judged.verdict = Verdict::kAheadOfClock;
  } else {
    REPRISE_LET(judged.mismatches, mismatches(*runner.table().state.type, claim, judged.true_save));
    judged.verdict = judged.mismatches.empty() ? Verdict::kAccepted : Verdict::kMismatch;
  }

  REPRISE_TRY(apply_server_commands(runner, server_commands));
  if (!server_commands.empty()) judged.true_save = runner.child_of(parent);
  return judged;
}

}  // namespace reprise
