#include "replay/run/verify.h"

#include <algorithm>

#include "replay/rules/forms.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/script_json.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise {
namespace {

std::vector<Difference> no_save(std::string_view fault) {
  return {{"claim", clipped(printable(fault)), "a save of this game"}};
}

std::vector<Difference> mismatches(const Type& type, const Claim& claim, const Save& simulated) {
  if (!claim.fault.empty()) return no_save(claim.fault);
  if (claim.tick != simulated.tick)
    return {{"tick", cat(claim.tick.count), cat(simulated.tick.count)}};
  const std::string& state = simulated.state->data;
  if (!claim.state) {
    const std::string hash = to_hex(hash_bytes(state));
    if (same_name(claim.state_hash, hash)) return {};
    return {{"stateHash", clipped(printable(claim.state_hash)), hash}};
  }
  // An honest claim is nearly always the same bytes, and then it need not be read at all.
  if (claim.state->data == state) return {};
  Result<std::vector<Difference>> fields = at(diff_bytes(type, claim.state->data, state), "state");
  if (!fields) return no_save(fields.error().message);
  // Many a JSON library sorts keys, and nothing is gained by it: a claim is never kept.
  std::erase_if(*fields, [](const Difference& field) { return field.path.ends_with(kKeyOrder); });
  for (Difference& field : *fields) {
    field.path = clipped(std::move(field.path));
    field.left = clipped(std::move(field.left));
  }
  return std::move(*fields);
}

}  // namespace

Result<Claim> read_claim(std::string_view save) {
  Result<Save> claim = decode<Save>(save);
  std::string fault;
  if (!claim) {
    fault = claim.error().message;
    REPRISE_LET(const std::string known, drop_unknown_fields(kTypeOf<Save>, save));
    REPRISE_LET(claim, decode<Save>(known));
  }
  if (!claim->state && !claim->state_hash)
    return fail(fault.empty() ? "it holds neither a state nor a state hash" : fault);
  return Claim{claim->tick,
               std::move(claim->state),
               claim->state_hash.value_or(""),
               std::move(claim->content_hash),
               std::move(fault),
               claim->rules_version};
}

Result<Claim> read_json_claim(const Rules& rules, std::string_view text) {
  REPRISE_LET(Json json, parse_json(text));
  const Result<std::string> whole = json_to_bytes(rules.save_type(), json);
  if (whole) return read_claim(*whole);
  const auto is_state = [](const Json& member) {
    return same_name(member.key, "state") || same_name(member.key, "stateHash");
  };
  const bool has_state = std::ranges::any_of(json.items, is_state);
  std::erase_if(json.items, [](const Json& member) {
    return !same_name(member.key, "tick") && !same_name(member.key, "contentHash") &&
           !same_name(member.key, "rulesVersion");
  });
  const auto is_tick = [](const Json& member) { return same_name(member.key, "tick"); };
  const Result<Save> rest = json_to_bytes(kTypeOf<Save>, json).and_then([](const auto& bytes) {
    return decode<Save>(bytes);
  });
  if (!has_state || std::ranges::none_of(json.items, is_tick) || !rest)
    return Failure(whole.error());
  return Claim{rest->tick, {}, "", rest->content_hash, whole.error().message, rest->rules_version};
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
                         std::span<const std::string> server_commands, Reading::Parts also_wanted) {
  REPRISE_LET(const size_t first, resume_index(runner, log));
  REPRISE_LET(LogPlayer player, LogPlayer::begin(runner, log, first, clock));
  Judgement judged;
  REPRISE_LET(judged.refusal, player.play_to(claim.tick, Reading::kState | also_wanted));
  const bool is_cut = !judged.refusal && claim.tick > player.allowed_tick();
  if (!judged.refusal && !is_cut && !player.rules_threw())
    judged.refusal = player.refuse_next(claim.tick);
  const char* const why_left = judged.refusal ? "the log was stopped by an illegal command"
                                              : "it is stamped after the claimed tick";
  REPRISE_LET(judged.log,
              is_cut ? std::move(player).finish_cut() : std::move(player).finish(why_left));

  REPRISE_LET(judged.true_save, runner.child_of(parent));
  if (judged.refusal) {
    judged.verdict = Verdict::kIllegalCommand;
    judged.log.handed_back.listed.front() = *judged.refusal;
  } else if (is_cut) {
    judged.verdict = Verdict::kAheadOfClock;
  } else if (!judged.log.rules_threw) {
    judged.mismatches = mismatches(runner.rules().state_type(), claim, judged.true_save);
    judged.verdict = judged.mismatches.empty() ? Verdict::kAccepted : Verdict::kMismatch;
  }

  REPRISE_TRY(apply_server_commands(runner, server_commands));
  if (!server_commands.empty()) {
    REPRISE_LET(judged.true_save, runner.child_of(parent));
  }
  return judged;
}

}  // namespace reprise
