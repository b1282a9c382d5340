// The ring's calls, through a real server.
#include <set>

#include "service/games/ring/bout_message.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/games/ring/worked_bouts.h"
#include "tests/service/loopback.h"
#include "tests/support/files.h"
#include "tests/support/from_json.h"

namespace reprise::test {
namespace {

// In the form of the outside cases.
std::string bout_line(const v1::ResolveBoutResponse& bout) {
  std::string line = cat(bout.winner() == v1::SIDE_CALLER ? "caller" : "called", ' ',
                         bout.on_points() ? "true" : "false", ' ', bout.ticks(), ' ',
                         bout.caller_hp(), ' ', bout.called_hp(), ' ');
  for (const v1::Blow& blow : bout.blows())
    line += cat(blow.tick(), ' ', blow.side() == v1::SIDE_CALLER ? 0 : 1, ' ', blow.damage(), ' ');
  return line;
}

void check_bouts(Loopback& server, const std::vector<JsonLine>& lines) {
  for (const auto& [number, json] : lines) {
    v1::ResolveBoutRequest request;
    request.set_seed(static_cast<uint32_t>(std::stoul(json.find("seed")->text)));
    *request.mutable_caller() =
        fighter_message(must(from_json<Fighter>(print_json(*json.find("caller")))));
    *request.mutable_called() =
        fighter_message(must(from_json<Fighter>(print_json(*json.find("called")))));
    request.mutable_record();
    std::string expected;
    for (const char* key : {"winner", "onPoints", "ticks", "callerHp", "calledHp"})
      expected += json.find(key)->text + ' ';
    for (const Json& blow : json.find("blows")->items) {
      for (const Json& part : blow.items) expected += part.text + ' ';
    }
    CAPTURE(number);
    const auto bout = must(server.call<v1::ResolveBoutResponse>(request));
    REQUIRE(bout_line(bout) == expected);
    const v1::CheckReplayResponse checked = must(server.check(bout.replay(), true));
    REQUIRE(checked.verdict() == v1::REPLAY_VERDICT_ACCEPTED);
    REQUIRE(checked.scores(1).value() == bout.caller_hp());
    REQUIRE(checked.scores(2).value() == bout.called_hp());
  }
}

TEST_CASE_METHOD(Loopback, "the original game's bouts come out blow for blow through the service",
                 "[.outside_bouts]") {
  const std::vector<JsonLine> lines = must(parse_json_lines(outside_cases("ring.jsonl")));
  REQUIRE(lines.size() > 100);
  check_bouts(*this, lines);
}

TEST_CASE_METHOD(Loopback, "bouts worked by hand come out blow for blow through the service") {
  const std::vector<JsonLine> lines = must(parse_json_lines(kWorkedBouts));
  REQUIRE(lines.size() == 4);
  check_bouts(*this, lines);
}

TEST_CASE_METHOD(Loopback, "a bout with no seed has one drawn that the saves do not decide") {
  v1::ResolveBoutRequest request;
  *request.mutable_caller_save() = new_save("idle", 1);
  *request.mutable_called_save() = new_save("idle", 2);
  std::set<uint32_t> seeds;
  for (int i = 0; i < 4; ++i) seeds.insert(must(call<v1::ResolveBoutResponse>(request)).seed());
  CHECK(seeds.size() > 2);
  CHECK(must(call<v1::ResolveBoutResponse>(request)).caller().max_hp() == 10);
}

TEST_CASE_METHOD(Loopback, "odds count the same wins as a batch of those bouts") {
  v1::BatchResolveBoutsRequest batch;
  for (uint32_t seed = 0; seed < 5000; ++seed) {
    v1::ResolveBoutRequest& request = *batch.add_requests() = worked_bout();
    request.set_seed(seed);
    request.set_omit_blows(true);
  }
  const auto fought = must(call<v1::BatchResolveBoutsResponse>(batch));
  const auto wins = std::ranges::count_if(fought.results(), [](const auto& result) {
    return result.response().winner() == v1::SIDE_CALLER;
  });
  v1::EstimateOddsRequest odds;
  odds.set_bouts(5000);
  *odds.mutable_caller() = worked_bout().caller();
  *odds.mutable_called() = worked_bout().called();
  odds.set_plain(GENERATE(false, true));
  CHECK(must(call<v1::EstimateOddsResponse>(odds)).caller_wins() == wins);
}

}  // namespace
}  // namespace reprise::test
