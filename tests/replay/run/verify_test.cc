// Verdicts, the time bucket and upgrades.
#include "replay/run/verify.h"

#include "replay/rules/forms.h"
#include "replay/run/catch_up.h"
#include "sim/kernel/base/hash.h"
#include "tests/replay/mill.h"

namespace reprise::mill {
namespace {

constexpr int64_t kSecondMs = 1000;
constexpr int64_t kHourMs = 3600 * kSecondMs;

struct Server : Referee {
  [[nodiscard]] Save played(const Save& from, const Script& script, int64_t last_tick) const {
    Runner runner = open(from);
    play_script(runner, script, last_tick);
    return must(runner.child_of(from));
  }
  [[nodiscard]] Save mining() const { return played(fresh(), {{0, kWorkOre}}, 0); }

  [[nodiscard]] Judgement judge(const Save& save, const CommandLog& log, const Save& claim,
                                int64_t now = kHourMs,
                                const std::vector<std::string>& server_commands = {}) const {
    Runner runner = open(save);
    return must(verify(runner, save, log, must(read_claim(encode(claim))), {now}, server_commands));
  }

  [[nodiscard]] Save caught_up(const Save& save, int64_t now) const {
    Runner runner = open(save);
    must(catch_up(runner, now));
    return must(runner.child_of(save));
  }
};

TEST_CASE_METHOD(Server, "an honest claim is accepted, and the true save names its parent") {
  const Save claim = played(fresh(), usual_script(), 300);
  const Judgement judged = judge(fresh(), log_of(usual_script()), claim);
  CHECK(judged.verdict == Verdict::kAccepted);
  CHECK(value_at(judged.true_save, "bank[ore]") == "18");
  CHECK(value_at(judged.true_save, "bank[wool]") == "10");
  CHECK(value_at(judged.true_save, "coins") == "6");
  CHECK(judged.true_save.commands_applied == 3);
  CHECK(judged.true_save.counter == 1);
  CHECK(judged.true_save.parent_hash == to_hex(hash_bytes(encode(fresh()))));
}

TEST_CASE_METHOD(Server, "nothing of a claim's envelope is adopted") {
  const Save honest = played(fresh(), usual_script(), 300);
  const Save claim{.game = "other", .tick = honest.tick, .counter = 99, .state = honest.state};
  const Judgement judged = judge(fresh(), log_of(usual_script()), claim);
  CHECK(judged.verdict == Verdict::kAccepted);
  CHECK(encode(judged.true_save) == encode(honest));
}

TEST_CASE_METHOD(Server, "a claim may be a tick and a hash") {
  const std::string hash = to_hex(hash_bytes(played(mining(), {}, 50).state->data));
  CHECK(judge(mining(), {}, {.tick = Tick{50}, .state_hash = hash}).verdict == Verdict::kAccepted);
  CHECK(listed(judge(mining(), {}, {.tick = Tick{50}, .state_hash = "00"}).mismatches) ==
        "stateHash 00 " + hash);
  CHECK_THAT(why(read_claim(encode(Save{.tick = Tick{50}}))), Contains("neither a state nor"));
}

TEST_CASE_METHOD(Server, "a claim from before its save is a mismatch, and rewinds nothing") {
  const Judgement judged = judge(played(mining(), {}, 50), {}, played(mining(), {}, 20));
  CHECK(listed(judged.mismatches) == "tick 20 50");
  CHECK(judged.true_save.tick == Tick{50});
}

TEST_CASE_METHOD(Server, "an illegal command is named, and the true save stops at it") {
  const auto [script, tick, reason] = GENERATE(Catch::Generators::table<Script, int, std::string>({
      {{{0, kWorkOre}, {19, kSellOre}}, 19, "there are too few"},
      {{{0, kWorkOre}, {5, kPayout}}, 5, "only the server"},
      {{{0, kWorkOre}, {5, R"({"work": {"good": "gold"}})"}}, 5, R"(there is no good "gold")"},
      {{{9, kWorkOre}, {8, kWorkWool}}, 9, "stamped before tick 9"},
      {{{0, kWorkOre}, {101, kWorkWool}}, 100, "stamped after the claimed tick"},
  }));
  const Judgement judged = judge(fresh(), log_of(script), played(mining(), {}, 100));
  REQUIRE(judged.verdict == Verdict::kIllegalCommand);
  CHECK(judged.refusal->index == 1);
  CHECK(judged.refusal->tick == Tick{script[1].first});
  CHECK_THAT(judged.refusal->reason, Contains(reason));
  CHECK(judged.true_save.tick == Tick{tick});
  CHECK(judged.true_save.commands_applied == 1);
}

TEST_CASE_METHOD(Server,
                 "a log sent again, split within one tick, is neither doubled nor dropped") {
  const Script script = {{0, kWorkOre}, {50, kSellOre}, {50, kSellOre}};
  const Save middle = played(fresh(), {script[0], script[1]}, 50);
  CommandLog log = log_of(script);
  log.first_index = 0;
  const Judgement judged = judge(middle, log, played(fresh(), script, 60));
  CHECK(judged.verdict == Verdict::kAccepted);
  CHECK(value_at(judged.true_save, "coins") == "12");
  log.first_index = 3;
  CHECK_THAT(why(resume_index(open(middle), log)), Contains("has applied only 2"));
}

TEST_CASE_METHOD(Server, "server commands land after the claim is compared") {
  const Judgement judged =
      judge(mining(), {}, played(mining(), {}, 50), kHourMs, {command_bytes(kPayout)});
  CHECK(judged.verdict == Verdict::kAccepted);
  CHECK(value_at(judged.true_save, "coins") == "100");
}

TEST_CASE_METHOD(Server, "time: the same request twice gives the same bytes") {
  const Save once = caught_up(mining(), 600 * kSecondMs);
  CHECK(once.tick == Tick{6000});
  CHECK(encode(caught_up(mining(), 600 * kSecondMs)) == encode(once));
  CHECK(caught_up(once, 600 * kSecondMs).tick == once.tick);
}

TEST_CASE_METHOD(Server, "time: minutes that were played are not paid again as time away") {
  const Save verified = judge(mining(), {}, played(mining(), {}, 6000), 600 * kSecondMs).true_save;
  CHECK(value_at(caught_up(verified, 900 * kSecondMs), "bank[ore]") == "900");
}

TEST_CASE_METHOD(Server, "time: a clock set back earns nothing and costs nothing") {
  const Save back = caught_up(caught_up(mining(), 600 * kSecondMs), 100 * kSecondMs);
  CHECK(back.tick == Tick{6000});
  CHECK(back.epoch.millis() == 0);
  CHECK(caught_up(back, 700 * kSecondMs).tick == Tick{7000});
}

TEST_CASE_METHOD(Server, "time: a week sliced into seven saves earns one cap") {
  constexpr int64_t kWeekMs = kHourMs * 24 * 7;
  Save verified = mining();
  Save away = mining();
  for (int day = 0; day < 7; ++day) {
    const Save claim = played(verified, {}, verified.tick.count + 36'000);
    const Judgement judged = judge(verified, {}, claim, kWeekMs);
    CHECK(judged.verdict == (day == 0 ? Verdict::kAccepted : Verdict::kAheadOfClock));
    verified = judged.true_save;
    away = caught_up(away, kWeekMs);
  }
  CHECK(verified.tick == Tick{36'050});  // The tolerance, once.
  CHECK(away.tick == Tick{36'000});
  CHECK(away.epoch.millis() == kWeekMs - kHourMs);
}

TEST_CASE_METHOD(Server, "time: a hundred calls a second neither gain nor lose a tick") {
  Save verified = mining();
  Save away = mining();
  for (int64_t now = 10; now <= 3 * kSecondMs; now += 10) {
    away = caught_up(away, now);
    verified = judge(verified, {}, played(verified, {}, verified.tick.count + 50), now).true_save;
  }
  CHECK(away.tick == Tick{30});
  CHECK(verified.tick == Tick{80});
}

TEST_CASE_METHOD(Server, "time: an honest client whose clock runs fast loses nothing") {
  const Script script = {{0, kWorkOre}, {1051, kSellOre}};
  const auto at_tick = [&](int64_t tick) { return played(fresh(), script, tick); };
  CHECK(judge(fresh(), log_of({script[0]}), at_tick(1050), 100 * kSecondMs).verdict ==
        Verdict::kAccepted);
  CommandLog log = log_of(script);
  log.first_index = 0;
  const Judgement early = judge(fresh(), log, at_tick(1051), 100 * kSecondMs);
  CHECK(early.verdict == Verdict::kAheadOfClock);
  CHECK(early.log.allowed_tick == Tick{1050});
  CHECK(early.true_save.tick == Tick{1050});
  CHECK(judge(early.true_save, log, at_tick(1051), 100 * kSecondMs + 100).verdict ==
        Verdict::kAccepted);
}

TEST_CASE_METHOD(Server, "time: catching up says what the cap cost") {
  Runner runner = open(mining());
  const CaughtUp caught = must(catch_up(runner, 3 * kHourMs));
  CHECK(caught.ticks == Tick{36'000});
  CHECK(caught.lost_ms == 2 * kHourMs);
  CHECK_THAT(caught.text, Contains("2 h away was past the cap of 1 h"));
}

TEST_CASE_METHOD(Server, "work past its budget, or cancelled, is an error and not a verdict") {
  budget = {.most_ticks = Tick{100}};
  CHECK(open(mining()).run_to(Tick{100}));
  CHECK(open(mining()).run_to(Tick{101}).error().code == ErrorCode::kTooLarge);
  budget = {.cancelled = [] { return true; }, .plain = true};
  CHECK(open(mining()).run_to(Tick{1'000'000}).error().code == ErrorCode::kCancelled);
}

TEST_CASE_METHOD(Server, "an upgrade renames ids, merges them, and refuses to drop one") {
  const Save old = played(fresh(), usual_script(), 300);
  Runner runner = open(old);
  CHECK_THAT(why(runner.upgrade(pack(R"({"wool": 5})"))),
             Contains("bank[ore]") && Contains("neither renames nor refunds"));
  CHECK(must(runner.state_bytes()) == old.state->data);

  const PackRef renamed = pack(R"({"zinc": 3, "wool": 5})", R"({"good": {"ore": "zinc"}})");
  must(runner.upgrade(renamed));
  CHECK(value_at(must(runner.snapshot()), "bank[zinc]") == "18");
  CHECK(runner.envelope().content_hash == renamed->hash);

  must(runner.upgrade(pack(R"({"zinc": 3})", R"({"good": {"wool": "zinc"}})")));
  CHECK(value_at(must(runner.snapshot()), "bank[zinc]") == "28");
  CHECK(value_at(must(runner.snapshot()), "working") == "zinc");
}

TEST_CASE_METHOD(Server, "a save moves to newer rules, never to older, and old replays still run") {
  const std::string old_replay = record(usual_script(), 300);
  static GameTable newer = table();
  newer.info.rules_version = 2;
  CHECK_THAT(why(library.rules("mill", 2)), Contains("needs version 2"));
  must(library.add_game(newer));
  Runner runner = open(mining());
  must(runner.upgrade(must(library.pack("mill"))));
  CHECK(runner.envelope().rules_version == 2);
  CHECK_THAT(why(runner.upgrade(builtin())), Contains("older rules"));
  CHECK_FALSE(must(check(old_replay)).divergence);
}

TEST_CASE_METHOD(Server, "formatting a pack keeps its hash, and changing a figure does not") {
  CHECK(pack("{\r\n \"$note\": 1, \"wool\": 5.0,\r\n \"ore\": 3}")->hash == builtin()->hash);
  CHECK(pack(R"({"ore": 4, "wool": 5})")->hash != builtin()->hash);
}

}  // namespace
}  // namespace reprise::mill
