// The referee on a backend that shares nothing with it but bytes, and that fails.
#include "replay/analysis/compare.h"
#include "replay/analysis/cut.h"
#include "replay/analysis/impact.h"
#include "replay/analysis/inspect.h"
#include "replay/analysis/synctest.h"
#include "replay/analysis/trust.h"
#include "replay/run/bot.h"
#include "replay/run/catch_up.h"
#include "replay/run/verify.h"
#include "sim/games/builtin.h"
#include "tests/replay/mill.h"
#include "tests/support/stateless_backend.h"

namespace reprise::mill {
namespace {

// Some work of the referee's, and an account of all that came of it.
using Operation = std::function<Result<std::string>(const Library&)>;

const Budget kAmpleBudget;

Result<Runner> open_in(const Library& library, Save& save) {
  REPRISE_LET(PackRef pack, library.pack_of(save));
  return Runner::open(std::move(pack), save, kAmpleBudget);
}

Result<PackRef> dearer_ore(const Library& library) {
  REPRISE_LET(const Rules* rules, library.rules("mill"));
  return load_pack(*rules, {{"goods.json", {R"({"ore": 4, "wool": 5})"}}}, ContentSource::kFolder);
}

Operation verifying(Script script, int64_t claimed_tick, int64_t now) {
  const Referee honest;
  Runner device = honest.open(honest.fresh());
  play_script(device, usual_script(), claimed_tick);
  return [=, log = log_of(script), start = honest.fresh(),
          claim = Claim{device.tick(), Bytes{must(device.state_bytes())}}](
             const Library& library) -> Result<std::string> {
    Save parent = start;
    REPRISE_LET(Runner runner, open_in(library, parent));
    REPRISE_LET(const Judgement judged,
                verify(runner, parent, log, claim, {now}, {}, Reading::kScores));
    REPRISE_LET(const std::vector<Score> scores, runner.scores());
    return cat(encode(judged.true_save), static_cast<int>(judged.verdict), scores[0].value,
               judged.log.carried_count, judged.log.handed_back.count);
  };
}

template <class Use>
Operation on_replays(std::string first, std::string second, Use use) {
  return [=](const Library& library) -> Result<std::string> {
    REPRISE_LET(const ReplayFile left, ReplayFile::open(first));
    REPRISE_LET(const ReplayFile right, ReplayFile::open(second));
    return use(Replay{left, library, kAmpleBudget}, Replay{right, library, kAmpleBudget});
  };
}

Result<std::string> judging(const Replay& replay, const Replay& /*other*/) {
  REPRISE_LET(const JudgedReplay judged, judge_replay(replay, {.untrusted = true}));
  return cat(judged.checked.state_hash, join(judged.doubts, ","),
             encode(judged.checked.divergence.value_or(Divergence{})));
}

Result<std::string> comparing(const Replay& left, const Replay& right) {
  REPRISE_LET(const Comparison found, compare_replays(left, right));
  return cat(static_cast<int>(found.cause), encode(found.divergence.value_or(Divergence{})));
}

Result<std::string> cutting(const Replay& replay, const Replay& /*other*/) {
  REPRISE_LET(Cut part, cut(replay, Tick{125}, Tick{205}));
  return std::move(part.replay);
}

Result<std::string> weighing_patch(const Replay& replay, const Replay& /*other*/) {
  REPRISE_LET(const PackRef next, dearer_ore(replay.library));
  REPRISE_LET(const Impact found, impact(replay, next));
  return encode(found);
}

// Its bot plays, time passes, and all of that is recorded and then checked.
Operation living_in(const std::string& game, Tick ticks) {
  return [=](const Library& library) -> Result<std::string> {
    REPRISE_LET(const PackRef pack, library.pack(game));
    REPRISE_LET(Runner runner, Runner::start(pack, 1, "", {}, kAmpleBudget));
    REPRISE_LET(Save start, runner.snapshot());
    Recorder recorder(runner, std::move(start), {});
    std::string account;
    runner.listen(
        {Listening::kAll, [&](Tick /*tick*/, std::string_view event) { account += event; }});
    REPRISE_TRY(play_bot(runner, 1, ticks, nullptr));
    REPRISE_LET(const CaughtUp caught, catch_up(runner, time_of(runner) + 20'000));
    REPRISE_LET(const std::string picture, runner.picture());
    REPRISE_LET(const std::string replay, recorder.finish(runner));
    REPRISE_LET(const std::string judged, on_replays(replay, replay, judging)(library));
    return cat(account, caught.text, caught.recap.value_or(""), picture, replay, judged);
  };
}

Result<std::string> upgrading(const Library& library) {
  REPRISE_LET(const PackRef pack, library.pack("mill"));
  REPRISE_LET(Runner runner, Runner::start(pack, 1, "", {}, kAmpleBudget));
  size_t next = 0;
  REPRISE_TRY(play_log(runner, log_of({{0, kWorkOre}, {5, kPayout}}), next, Tick{9}, true));
  REPRISE_LET(PackRef dearer, dearer_ore(library));
  REPRISE_TRY(runner.upgrade(std::move(dearer)));
  REPRISE_LET(const Save save, runner.snapshot());
  return encode(save);
}

Result<std::string> testing_sync(const Library& library) {
  REPRISE_LET(const PackRef pack, library.pack("mill"));
  REPRISE_LET(const std::optional<Desync> desync, synctest(pack, "", 1, Tick{6}));
  return desync ? "desync" : "agrees";
}

std::vector<std::pair<std::string, Operation>> operations() {
  const Referee referee;
  const std::string usual = referee.record(usual_script(), 250);
  const std::string later = referee.record({{0, kWorkOre}, {135, kSellOre}}, 250);
  const std::string shorter = referee.record(usual_script(), 215);
  const std::string tail = must(on_replays(usual, usual, cutting)(referee.library));
  const std::string wrong = [&] {
    const Planted fault(Fault::kOffByOne);
    return referee.record(usual_script(), 250);
  }();
  constexpr int64_t kDay = 86'400'000;
  return {{"an honest claim", verifying(usual_script(), 250, 25'000)},
          {"a late claim", verifying(usual_script(), 250, kDay)},
          {"a false claim", verifying({{0, kWorkWool}}, 250, 25'000)},
          {"an illegal log", verifying({{0, kWorkOre}, {1, kSellOre}}, 250, 25'000)},
          {"a claim ahead of the clock", verifying(usual_script(), 250, 1000)},
          {"a sound replay", on_replays(usual, usual, judging)},
          {"a desync", on_replays(wrong, usual, judging)},
          {"other commands", on_replays(usual, later, comparing)},
          {"other states", on_replays(usual, wrong, comparing)},
          {"another end", on_replays(usual, shorter, comparing)},
          {"another start", on_replays(usual, tail, comparing)},
          {"a cut", on_replays(usual, usual, cutting)},
          {"a patch", on_replays(usual, usual, weighing_patch)},
          {"play", living_in("mill", Tick{30})},
          {"an upgrade", upgrading},
          {"a synctest", testing_sync}};
}

TEST_CASE("a failure of the rules is an error, at whichever call it comes") {
  const Referee native;
  test::Calls calls;
  Library library;
  must(library.add_game(std::make_unique<test::StatelessBackend>(table(), calls)));
  for (const auto& [name, operation] : operations()) {
    INFO(name);
    calls = {};
    CHECK(must(operation(library)) == must(operation(native.library)));
    const int64_t count = calls.count;
    CHECK(count > 1);
    for (int64_t failing = 0; failing < count; ++failing) {
      INFO("call " << failing << " of " << count);
      calls = {.failing = failing};
      const Result<std::string> result = operation(library);
      REQUIRE_FALSE(result);
      REQUIRE(result.error().code == ErrorCode::kRulesFailed);
    }
  }
}

TEST_CASE("verifying takes one call to open the save and one to play the log") {
  test::Calls calls;
  Library library;
  must(library.add_game(std::make_unique<test::StatelessBackend>(table(), calls)));
  const Operation operation = verifying(usual_script(), 250, 25'000);
  calls = {};
  must(operation(library));
  CHECK(calls.count == 2);
}

TEST_CASE("every game plays the same through bytes alone") {
  for (const GameTable* game : builtin_games()) {
    INFO(game->info.name);
    test::Calls calls;
    Library native;
    Library stateless;
    must(native.add_game(*game));
    must(stateless.add_game(std::make_unique<test::StatelessBackend>(*game, calls)));
    const Operation operation = living_in(game->info.name, Tick{120});
    CHECK(must(operation(stateless)) == must(operation(native)));
  }
}

}  // namespace
}  // namespace reprise::mill
