// Three seasons of a quarry, which digs one stone a tick for each pick.
#include "replay/rules/seasons.h"

#include "replay/analysis/compare.h"
#include "replay/analysis/cut.h"
#include "replay/analysis/impact.h"
#include "replay/analysis/inspect.h"
#include "replay/rules/forms.h"
#include "replay/run/log_player.h"
#include "sim/kernel/game/make_table.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/replay/mill.h"

namespace reprise::quarry {
namespace {

using Catch::Contains;
using mill::listed;
using test::must;
using test::why;

struct GemKind {
  static constexpr uint32_t kIndex = 0;
  static constexpr const char* kName = "gem";
};

struct Content {
  Catalog catalog;
};
REPRISE_FIELDS(Content, "", (1, catalog));

struct Buy {
  int32_t picks = 0;
};
REPRISE_FIELDS(Buy, "", (1, picks));

struct Polish {
  Id<GemKind> gem;
};
REPRISE_FIELDS(Polish, "", (1, gem));

// Its command can polish a gem, and its setup gives a medal or two.
struct FirstSetup {
  int32_t medals = 0;
  int32_t picks = 0;
};
REPRISE_FIELDS(FirstSetup, "", (1, medals), (2, picks));

struct FirstState {
  int32_t stones = 0;
  int32_t picks = 0;
  int32_t medals = 0;
  IdMap<GemKind, int32_t> gems;
};
REPRISE_FIELDS(FirstState, "", (1, stones), (2, picks), (3, medals), (4, gems));

using FirstCommand = std::variant<Polish, Buy>;
REPRISE_ONE_OF(FirstCommand, "", (1, polish), (2, buy));

// From the second season stones are rocks, and a medal is worth 100 of them.
struct LaterSetup {
  int32_t picks = 0;
};
REPRISE_FIELDS(LaterSetup, "", (2, picks));
REPRISE_RETIRED(LaterSetup, 1);

struct LaterState {
  int64_t rocks = 0;
  int32_t picks = 0;
  IdMap<GemKind, int32_t> gems;
  uint32_t came_from = 0;
};
REPRISE_FIELDS(LaterState, "", (1, rocks), (2, picks), (4, gems), (5, came_from));
REPRISE_RETIRED(LaterState, 3);

using LaterCommand = std::variant<Buy>;
REPRISE_ONE_OF(LaterCommand, "", (2, hire));
REPRISE_RETIRED(LaterCommand, 1);

int migrations = 0;

template <uint32_t Version>
struct Season {
  static constexpr bool kFirst = Version == 1;
  using Content = quarry::Content;
  using Setup = std::conditional_t<kFirst, FirstSetup, LaterSetup>;
  using State = std::conditional_t<kFirst, FirstState, LaterState>;
  using Command = std::conditional_t<kFirst, FirstCommand, LaterCommand>;
  using Event = Command;

  static constexpr GameInfo kInfo{.name = "quarry",
                                  .rules_version = Version,
                                  .clock = Clock::kAlwaysOn,
                                  .ticks_per_second = Version == 5 ? 20 : 10,
                                  .keyframe_ticks = 12};

  static Content load(ContentReader& files) {
    Content content;
    std::vector<std::string> names;
    for (const Place& gem : files.required("gems.json").items()) names.push_back(gem.text());
    content.catalog.define(GemKind::kIndex, names);
    return content;
  }

  static Result<State> start(const Content& content, const Setup& setup, uint64_t /*seed*/) {
    State state{.picks = setup.picks, .gems = {}};
    if constexpr (kFirst) state.medals = setup.medals;
    content.catalog.fit(state.gems);
    return state;
  }

  static Status validate(const Content& /*content*/, Saved<State> save) {
    return !kFirst && save.state.picks > 50 ? fail("picks: there are too many") : Status();
  }

  static Status apply(ContextOf<Season>& context, State& state, const Command& command) {
    if (const auto* buy = std::get_if<Buy>(&command)) state.picks += buy->picks;
    if constexpr (kFirst) {
      if (const auto* polish = std::get_if<Polish>(&command)) ++state.gems[polish->gem];
    }
    context.emit(command);
    return {};
  }

  // The third season digs double from tick 7.
  static void step(ContextOf<Season>& context, State& state) {
    if constexpr (kFirst) {
      state.stones += state.picks;
    } else {
      state.rocks += int64_t{state.picks} * (Version == 3 && context.tick >= Tick{7} ? 2 : 1);
    }
  }

  static BotMove<Command> bot(const Content& /*content*/, Saved<State> /*save*/, Dice& /*dice*/) {
    return {};
  }
  static Tick cap(const Content& /*content*/, const State& /*state*/) { return Tick{1000}; }
};

template <uint32_t Version>
struct Migrating : Season<Version> {
  static Status migrate(const Content& /*content*/, const OldState& old, LaterState& state) {
    ++migrations;
    if (old.rules_version > 1) return {};
    const auto medals = old["medals"].as<int64_t>();
    if (medals > 9) return fail("nobody has ", medals, " medals at tick ", old.tick.count);
    state.rocks += 100 * medals;
    if (medals > 0) state.came_from = old.rules_version;
    if (old.drop<GemKind>("opal")) state.rocks += 1000 * old["gems"]["opal"].as<int64_t>();
    return {};
  }
};

constexpr std::array kGems = {
    FileSlice{Slice::of("gems.json"), Slice::of(R"(["jade", "opal", "ruby"])")}};

struct Quarry {
  Library library;
  Budget budget;

  Quarry() {
    migrations = 0;
    must(library.add_game(make_table<Season<1>>(kGems)));
    must(library.add_game(make_table<Migrating<2>>(kGems)));
    must(library.add_game(make_table<Migrating<3>>(kGems)));
    must(library.add_game(make_table<Season<4>>(kGems)));
    must(library.add_game(make_table<Season<5>>(kGems)));
  }

  [[nodiscard]] PackRef pack(uint32_t version) const {
    return must(library.pack("quarry", version));
  }
  [[nodiscard]] PackRef pack(uint32_t version, const std::string& gems) const {
    return must(load_pack(pack(version)->rules, {{"gems.json", {gems}}}, ContentSource::kFolder));
  }

  [[nodiscard]] Runner start(uint32_t version, std::string_view setup) const {
    const PackRef first = pack(version);
    return must(Runner::start(first, 1, bytes(first->rules.setup_type(), setup), {}, budget));
  }

  static std::string bytes(const Type& type, std::string_view json) {
    return must(json_to_bytes(type, must(parse_json(json))));
  }
  static void give(Runner& runner, std::string_view json) {
    must(runner.apply(bytes(runner.rules().command_type(), json)));
  }
  static std::string state(const Runner& runner) {
    return summarise_bytes(runner.rules().state_type(), must(runner.state_bytes()));
  }

  template <class Play>
  [[nodiscard]] static std::string record(Runner runner, Play play) {
    Recorder recorder(runner, must(runner.snapshot()), {Detail::kFields});
    play(runner);
    return must(recorder.finish(runner));
  }

  // One pick and a medal. It buys a pick on tick 2, moves on tick 14, and hires one on tick 26.
  [[nodiscard]] std::string spanning(std::string_view hire = R"({"hire": {"picks": 1}})") const {
    return record(start(1, R"({"picks": 1, "medals": 1})"), [&](Runner& runner) {
      must(runner.run_to(Tick{2}));
      give(runner, R"({"buy": {"picks": 1}})");
      must(runner.run_to(Tick{14}));
      must(runner.upgrade(pack(2)));
      must(runner.run_to(Tick{26}));
      give(runner, hire);
      must(runner.run_to(Tick{30}));
    });
  }

  template <class Use>
  auto with(std::string_view file, Use use) const {
    const ReplayFile opened = must(ReplayFile::open(file));
    return use(Replay{opened, library, budget});
  }
};

TEST_CASE_METHOD(Quarry, "migrate runs once for a change of rules, and never for a patch") {
  Runner runner = start(1, R"({"picks": 3, "medals": 2})");
  must(runner.run_to(Tick{5}));
  must(runner.upgrade(pack(1, R"(["jade"])")));
  CHECK(migrations == 0);

  must(runner.upgrade(pack(GENERATE(2U, 3U))));
  CHECK(state(runner) == "{rocks: 215, picks: 3, cameFrom: 1}");
  must(runner.upgrade(pack(runner.info().rules_version, R"(["ruby"])")));
  CHECK(migrations == 1);

  const Json save = must(save_to_json(runner.rules(), must(runner.snapshot())));
  CHECK(summarise_bytes(runner.rules().setup_type(), runner.envelope().setup.data) == "{picks: 3}");
  CHECK(encode(must(save_from_json(library, print_json(save)))) == encode(must(runner.snapshot())));
}

TEST_CASE("a game's own test can migrate a struct of the old shape") {
  const FirstState old{.stones = 5, .medals = 2, .gems = {}};
  CHECK(must(test::migrated<Migrating<2>>(Content{}, 1, old)).rocks == 205);
}

TEST_CASE_METHOD(Quarry, "with no migrate, a retired field is dropped and the rest carried") {
  Runner runner = start(1, R"({"picks": 3, "medals": 2})");
  must(runner.run_to(Tick{5}));
  must(runner.upgrade(pack(4)));
  CHECK(state(runner) == "{rocks: 15, picks: 3}");
}

TEST_CASE_METHOD(Quarry, "an id that the new pack lacks goes only if migrate drops it") {
  Runner runner = start(1, "{}");
  give(runner, R"({"polish": {"gem": "opal"}})");
  give(runner, R"({"polish": {"gem": "ruby"}})");
  Runner same_pack = runner;
  must(same_pack.upgrade(pack(2)));
  CHECK(state(same_pack) == "{gems: {opal: 1, ruby: 1}}");

  CHECK_THAT(why(runner.upgrade(pack(2, R"(["jade"])"))),
             Contains("gems[ruby]: the new content has no gem") && Contains("old.drop"));
  must(runner.upgrade(pack(2, R"(["ruby"])")));
  CHECK(state(runner) == "{rocks: 1000, gems: {ruby: 1}}");
}

TEST_CASE_METHOD(Quarry, "a move that is refused says why, and changes nothing") {
  const auto [setup, version, reason] = GENERATE(table<const char*, uint32_t, const char*>(
      {{R"({"medals": 10})", 2, "refuses the state of rules 1: nobody has 10 medals at tick 4"},
       {R"({"picks": 51})", 2, "under rules 2, state: picks: there are too many; `migrate` must"},
       {"{}", 5, "rules 1 make 10 ticks a second and rules 5 make 20"}}));
  Runner runner = start(1, setup);
  must(runner.run_to(Tick{4}));
  const std::string before = encode(must(runner.snapshot()));
  const Status moved = runner.upgrade(pack(version));
  REQUIRE_THAT(why(moved), Contains(reason));
  CHECK(moved.error().code == ErrorCode::kRefused);
  CHECK(encode(must(runner.snapshot())) == before);
}

TEST_CASE_METHOD(Quarry, "a replay that spans a change of rules is read under each in turn") {
  const std::string file = spanning();
  with(file, [&](const Replay& replay) {
    CHECK_FALSE(must(check(replay)).divergence);
    std::vector<Moment> found;
    const MomentSink keep = [&](Moment moment) { found.push_back(std::move(moment)); };
    const auto told = [&](const Status& status) {
      must(status);
      return listed(std::exchange(found, {}));
    };
    CHECK(told(list_actions(replay, Tick{0}, Tick{30}, keep)) ==
          cat("2 buy{picks: 1}, 14 upgraded to rules 2, content ", pack(2)->hash,
              ", 26 hire{picks: 1}"));
    CHECK(told(list_actions(replay, Tick{25}, Tick{30}, keep)) == "26 hire{picks: 1}");
    CHECK(told(list_events(replay, Tick{0}, Tick{30}, keep)) ==
          "2 buy{picks: 1}, 26 hire{picks: 1}");
    // 2 stones by tick 2, and 2 more each tick after.
    CHECK(told(list_history(replay, "stones", Tick{13}, Tick{15}, keep)) ==
          "13 stones = 24, 14 stones = absent");
    CHECK(told(list_history(replay, "rocks", Tick{13}, Tick{15}, keep)) ==
          "13 rocks = absent, 14 rocks = 126, 15 rocks = 128");
    CHECK_THAT(why(list_history(replay, "pebbles", Tick{0}, Tick{30}, keep)), Contains("pebbles"));

    Steps steps = must(Steps::from(replay.file));
    while (steps.get().is != Step::Is::kHash || steps.get().tick < Tick{14}) must(steps.next());
    CHECK(listed(steps.get().changes->fields) ==
          "stones 24 absent, medals 1 absent, rocks absent 126, cameFrom absent 1");

    for (const int64_t from : {5, 14, 20}) {
      const Cut part = must(cut(replay, Tick{from}, Tick{28}));
      CHECK_FALSE(with(part.replay, [](const Replay& one) { return must(check(one)); }).divergence);
    }

    const Comparison parted = with(spanning(R"({"hire": {"picks": 4}})"), [&](const Replay& other) {
      return must(compare_replays(replay, other));
    });
    CHECK(parted.left_command->text == "hire{picks: 1}");
    CHECK(listed(parted.divergence->fields) == "picks 3 6");
  });
}

TEST_CASE_METHOD(Quarry, "runs of two seasons are compared after migration") {
  const auto ten_ticks = [](Runner& runner) {
    give(runner, runner.info().rules_version == 1 ? R"({"buy": {"picks": 1}})"
                                                  : R"({"hire": {"picks": 1}})");
    must(runner.run_to(Tick{10}));
  };
  with(record(start(1, "{}"), ten_ticks), [&](const Replay& replay) {
    const Impact renamed = must(impact(replay, pack(2)));
    CHECK_FALSE(renamed.changed);
    CHECK(renamed.old_rules_version == 1);
    CHECK(renamed.rules_version == 2);

    const Impact doubled = must(impact(replay, pack(3)));
    REQUIRE(doubled.departure);
    CHECK(doubled.departure->tick == Tick{7});
    CHECK(listed(doubled.departure->fields) == "rocks 7 8");
    CHECK_THAT(why(impact(replay, pack(5))), Contains("new rules: rules 1 make 10 ticks"));

    with(record(start(3, "{}"), ten_ticks), [&](const Replay& later) {
      const Comparison found = must(compare_replays(later, replay));
      CHECK(found.divergence->tick == Tick{7});
      CHECK(listed(found.divergence->fields) == "rocks 8 7");
    });
  });
}

TEST_CASE_METHOD(Quarry, "impact refuses a retired command, and reports a state that cannot move") {
  const std::string file = record(start(1, "{}"), [](Runner& runner) {
    give(runner, R"({"buy": {"picks": 1}})");
    must(runner.run_to(Tick{3}));
    give(runner, R"({"polish": {"gem": "ruby"}})");
    give(runner, R"({"buy": {"picks": 1}})");
    must(runner.run_to(Tick{5}));
  });
  const Impact found = with(
      file, [&](const Replay& replay) { return must(impact(replay, pack(2, R"(["jade"])"))); });
  REQUIRE(found.illegal_count == 1);
  CHECK(found.illegal[0].index == 1);
  CHECK(found.illegal[0].command == "polish{gem: ruby}");
  CHECK(found.departure->tick == Tick{3});
  CHECK_THAT(found.departure->advice, Contains("cannot be migrated: gems[ruby]"));
}

TEST_CASE_METHOD(Quarry, "a log of older rules is carried to the new, or handed back") {
  const CommandLog log = must(log_from_json(pack(1)->rules, R"(
      {"tick": 1, "command": {"polish": {"gem": "ruby"}}}
      {"tick": 2, "command": {"buy": {"picks": 5}}})"));
  const bool has_moved_already = GENERATE(false, true);
  Runner runner = start(has_moved_already ? 2 : 1, "{}");
  LogPlayer player = must(LogPlayer::begin(runner, log, 0, {.now = 1000}));
  player.written_under(pack(1)->rules);
  must(runner.upgrade(pack(2)));
  player.follow_renames();
  must(player.play_leniently_to(Tick{3}));
  const HandedBack handed_back = std::move(player).finish("").handed_back;
  REQUIRE(handed_back.count == 1);
  CHECK(handed_back.listed[0].command == "polish{gem: ruby}");
  CHECK(handed_back.listed[0].reason ==
        "the rules have changed: polish: rules 1 have it, and rules 2 do not");
  CHECK(state(runner) == "{rocks: 5, picks: 5}");
}

}  // namespace
}  // namespace reprise::quarry
