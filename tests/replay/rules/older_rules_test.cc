// Built-in games under the rules that they were released with, and moving on from those.

#include "replay/rules/library.h"
#include "replay/run/bot.h"
#include "reprise/testing.h"
#include "sim/games/builtin.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/support/catch.h"

namespace reprise {
namespace {

using test::must;

PackRef pack_under(std::string_view game, uint32_t version) {
  static const Library kLibrary = [] {
    Library library;
    must(library.add_games(builtin_games(), builtin_older_rules()));
    return library;
  }();
  return must(kLibrary.pack(game, version));
}

void obey(Runner& runner, std::string_view json) {
  const std::string command =
      must(json_to_bytes(runner.rules().command_type(), must(parse_json(json))));
  must(runner.apply(command, must(runner.issuer_of(command))));
}

TEST_CASE("a save moves from rules 1 to rules 2 unchanged, at any point of a bot's play") {
  const std::string game = GENERATE("idle", "platformer");
  const Budget budget;
  Runner runner = must(Runner::start(pack_under(game, 1), 5, "", {}, budget));
  for (int64_t leg = 1; leg <= 20; ++leg) {
    must(play_bot(runner, 5, Tick{leg * runner.info().keyframe_ticks / 7}, nullptr));
    Runner moved = runner;
    must(moved.upgrade(pack_under(game, 2)));
    REQUIRE(moved.envelope().rules_version == 2);
    REQUIRE(must(moved.state_bytes()) == must(runner.state_bytes()));
  }
}

TEST_CASE("an idle hero who moves to rules 2 in mid-fight fights on as before") {
  const Budget budget;
  Runner stayed = must(Runner::start(pack_under("idle", 1), 5, "", {}, budget));
  obey(stayed, R"({"start": {"activity": "quarry-rat"}})");
  must(stayed.run_to(Tick{47}));
  Runner moved = stayed;
  must(moved.upgrade(pack_under("idle", 2)));
  for (Runner* runner : {&stayed, &moved}) must(runner->run_to(Tick{2'000}));
  CHECK(must(moved.state_bytes()) == must(stayed.state_bytes()));
}

TEST_CASE("an idle save under rules 1 neither gains nor takes a key of rules 2") {
  const uint32_t version = GENERATE(1U, 2U);
  const Budget budget;
  Runner runner = must(Runner::start(pack_under("idle", version), 5, "", {}, budget));
  obey(runner, R"({"setRoad": {"open": true}})");
  obey(runner, R"({"start": {"activity": "quarry-rat"}})");
  must(runner.run_to(Tick{7}));
  for (const char* command :
       {R"({"stop": {}})", R"({"setRoad": {}})", R"({"revoke": {"coins": 5}})"}) {
    obey(runner, command);
  }
  const Json state = must(bytes_to_json(runner.rules().state_type(), must(runner.state_bytes())));
  CHECK((state.find("account") != nullptr) == (version == 2));
  CHECK((state.find("combat")->find("unfinished") != nullptr) == (version == 2));
  CHECK((state.find("road")->find("ambushIn") != nullptr) == (version == 2));
  Save save = must(runner.snapshot());
  save.rules_version = 1;
  CHECK(test::why(Runner::open(pack_under("idle", 1), save, budget)) ==
        (version == 1 ? "it did not fail" : "state: account needs version 2 of the rules"));
}

}  // namespace
}  // namespace reprise
