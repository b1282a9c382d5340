#include "tests/population/claims.h"

#include "reprise/testing.h"
#include "service/simulator/convert.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise::population {
namespace {

using test::must;

void add_to_field(const Rules& rules, std::string_view field, int64_t amount, Save& claim) {
  Json state = must(bytes_to_json(rules.state_type(), claim.state->data));
  for (Json& member : state.items) {
    if (member.key == field) member.text = cat(std::stoll(member.text) + amount);
  }
  claim.state->data = must(json_to_bytes(rules.state_type(), state));
}

}  // namespace

std::string command_from(const Runner& runner, std::string_view json) {
  return must(json_to_bytes(runner.rules().command_type(), must(parse_json(json))));
}

Claims::Claims(const Role& role)
    : role_(role),
      whims_(role.whims("claims")),
      forgeries_left_(role.cheat == Cheat::kFailedClaim ? whims_.heavy_tailed(1, 4) : 0),
      // A short run of the platformer may come in two commits.
      until_forgery_(whims_.between(1, role.habit.game == "platformer" ? 2 : 5)) {}

v1::Verdict Claims::forge(const Runner& runner, CommandLog& log, Save& claim) {
  --forgeries_left_;
  until_forgery_ = whims_.between(1, 6);
  const std::string_view game = role_.habit.game;
  // The platformer refuses no command.
  if (game != "platformer" && whims_.one_in(3)) {
    const std::string_view illegal =
        game == "idle" ? R"({"grant": {"coins": 50000}})" : R"({"buy": {"item": "master-ball"}})";
    log.commands.push_back({runner.tick(), {command_from(runner, illegal)}});
    return v1::VERDICT_ILLEGAL_COMMAND;
  }
  const std::string_view purse = game == "idle" ? "coins" : game == "gen1" ? "money" : "essence";
  const int64_t unit = whims_.one_in(2) ? 100 : 1;
  add_to_field(runner.rules(), purse, unit * whims_.skewed(5, 500), claim);
  is_whole_ = is_whole_ || whims_.one_in(2);
  return v1::VERDICT_MISMATCH;
}

v1::Verdict Claims::make(const Runner& runner, CommandLog log, int64_t now,
                         v1::CommitSaveRequest& request) {
  Save claim = must(runner.snapshot());
  v1::Verdict verdict = v1::VERDICT_ACCEPTED;
  const FaultyRelease* release = role_.release;
  if (forgeries_left_ > 0 && --until_forgery_ == 0) {
    verdict = forge(runner, log, claim);
  } else if (release != nullptr && now >= release->from && now < release->to && !whims_.one_in(3)) {
    add_to_field(runner.rules(), release->field, release->error, claim);
    verdict = v1::VERDICT_MISMATCH;
  }
  if (!is_whole_) {
    claim = {.rules_version = claim.rules_version,
             .content_hash = claim.content_hash,
             .tick = claim.tick,
             .state_hash = state_hash_of(claim)};
  }
  is_whole_ = is_whole_ || verdict == v1::VERDICT_MISMATCH;
  request.mutable_log()->set_data(encode(log));
  request.mutable_claim()->set_data(encode(claim));
  return verdict;
}

}  // namespace reprise::population
