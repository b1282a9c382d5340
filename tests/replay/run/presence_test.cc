// The cap is on time when nobody was there, and no command is dropped in silence.
#include "replay/rules/forms.h"
#include "replay/run/verify.h"
#include "tests/replay/mill.h"
#include "tests/support/effort.h"

namespace reprise::mill {
namespace {

constexpr int64_t kCap = 36'000;
constexpr int64_t kTolerance = 50;
constexpr int64_t kTickMs = 100;

struct Visits : Referee {
  // The claim is only a tick, so it is a mismatch unless the clock cuts it.
  [[nodiscard]] Judgement judge(const Save& save, const CommandLog& log, int64_t claimed,
                                int64_t now, std::optional<int64_t> held_ms = {}) const {
    Runner runner = open(save);
    return must(verify(runner, save, log, {Tick{claimed}, {}, ""},
                       {.now = now * kTickMs, .held_ms = held_ms}));
  }
};

// The last tick allowed, straight from the rule.
int64_t reach_by_rule(const std::vector<int64_t>& visits, int64_t now) {
  int64_t reach = kCap;
  for (const int64_t visit : visits) {
    if (visit <= std::min(reach, now) + kTolerance) reach = visit + kCap;
  }
  return std::min(reach, now) + kTolerance;
}

// Each visit is a command or a mark, by its tick.
CommandLog log_between(const std::vector<int64_t>& visits, int64_t after, int64_t last) {
  CommandLog log;
  for (const int64_t visit : visits) {
    if (visit <= after || visit > last) continue;
    if (visit % 2 == 0) log.marks.push_back(Tick{visit});
    if (visit % 2 != 0) log.commands.push_back({Tick{visit}, {command_bytes(kWorkOre)}});
  }
  return log;
}

TEST_CASE_METHOD(Visits, "play runs to a cap past the last visit, and slicing changes nothing") {
  Dice dice(Stream{16, 0});
  for (int round = 0; round < test::rounds(300); ++round) {
    std::vector<int64_t> visits;
    for (int64_t tick = 0, count = dice.between(0, 8); count > 0; --count)
      visits.push_back(tick += dice.between(1, kCap * 9 / 8));
    const int64_t now = dice.between(0, 8 * kCap);
    const int64_t end = 12 * kCap;
    INFO("round " << round);
    const int64_t reach = reach_by_rule(visits, now);
    const Judgement whole = judge(fresh(), log_between(visits, 0, end), end, now);
    REQUIRE(whole.verdict == Verdict::kAheadOfClock);
    REQUIRE(whole.true_save.tick.count == reach);

    Judgement sliced{.true_save = fresh()};
    while (sliced.verdict != Verdict::kAheadOfClock) {
      const int64_t from = sliced.true_save.tick.count;
      const int64_t to = from + dice.between(1, 2 * kCap);
      sliced = judge(sliced.true_save, log_between(visits, from, to), to, now, sliced.log.held_ms);
    }
    REQUIRE(sliced.true_save.tick.count == reach);
    REQUIRE(sliced.true_save.epoch.millis() == whole.true_save.epoch.millis());
  }
}

TEST_CASE_METHOD(Visits, "a caller that keeps only saves can send marked slices too") {
  Save save = fresh();
  for (int64_t end = kCap / 2; end <= 10 * kCap; end += kCap / 2) {
    const Judgement judged = judge(save, {.marks = {Tick{end - 100}}}, end, 10 * kCap);
    REQUIRE(judged.verdict != Verdict::kAheadOfClock);
    save = judged.true_save;
  }
  CHECK(save.epoch.millis() == 0);
}

TEST_CASE_METHOD(Visits, "commands past a cut are carried to it, once, or are handed back") {
  CommandLog log = log_of({{0, kWorkOre}, {500, kSellOre}, {600, kPayout}, {700, kWorkWool}});
  const Judgement judged = judge(fresh(), log, 1000, 0);
  CHECK(judged.true_save.tick == Tick{kTolerance});
  CHECK(judged.log.carried_count == 2);
  CHECK(value_at(judged.true_save, "coins") == "6");
  CHECK(value_at(judged.true_save, "working") == "wool");
  REQUIRE(judged.log.handed_back.count == 1);
  CHECK(judged.log.handed_back.listed[0].index == 2);
  CHECK_THAT(judged.log.handed_back.listed[0].reason, Contains("carried to tick 50"));

  // A log that may be sent again must find that those applied are its first.
  log.first_index = 0;
  const Judgement first = judge(fresh(), log, 1000, 0);
  CHECK((first.log.carried_count == 1 && first.log.handed_back.count == 2));
  CHECK(value_at(judge(first.true_save, log, 1000, 1000).true_save, "coins") == "6");
}

TEST_CASE_METHOD(Visits, "an illegal command is handed back with all that follow it") {
  const Judgement judged =
      judge(fresh(), log_of({{0, kWorkOre}, {1, kSellOre}, {2, kWorkWool}}), 9, 9);
  REQUIRE(judged.log.handed_back.count == 2);
  CHECK_THAT(judged.log.handed_back.listed[0].reason, Contains("too few"));
  CHECK_THAT(judged.log.handed_back.listed[1].reason, Contains("illegal command"));
}

TEST_CASE_METHOD(Visits, "a claim with a key or a value that no save has is a mismatch") {
  const Rules& rules = builtin()->rules;
  const Save save = fresh();
  const std::string extra_field("\xF8\x06\x01", 3);  // Number 111.
  Save padded = save;
  padded.state->data += extra_field;
  for (const Result<Claim>& claim :
       {read_json_claim(rules, R"({"tick": 0, "state": {"gems": 5}})"),
        read_json_claim(rules, R"({"tick": 0, "state": {"coins": "lots"}})"),
        read_json_claim(rules, R"({"tick": 0, "stateHash": "00", "admin": true})"),
        read_claim(encode(save) + extra_field), read_claim(encode(padded))}) {
    Runner runner = open(save);
    const Judgement judged = must(verify(runner, save, {}, must(claim), {}));
    CHECK(judged.verdict == Verdict::kMismatch);
    CHECK(judged.mismatches.at(0).path == "claim");
  }
  CHECK_THAT(why(read_json_claim(rules, R"({"tik": 0, "stateHash": "00"})")), Contains("tik"));
}

TEST_CASE_METHOD(Visits, "marks are kept in a log of lines") {
  const Rules& rules = builtin()->rules;
  CommandLog log = log_of(usual_script());
  log.marks = {Tick{7}, Tick{400}};
  CHECK(encode(must(log_from_json(rules, must(log_to_json_lines(rules, log))))) == encode(log));
  CHECK_THAT(why(log_from_json(rules, R"({"mark": "soon"})")), Contains("line 1: mark"));
}

TEST_CASE_METHOD(Visits, "a deadline stops a log whose commands share one tick") {
  budget.cancelled = [] { return true; };
  Runner runner = open(fresh());
  const CommandLog log = log_of(Script(5000, {0, kWorkOre}));
  CHECK(verify(runner, fresh(), log, {Tick{0}, {}, ""}, {}).error().code == ErrorCode::kCancelled);
}

}  // namespace
}  // namespace reprise::mill
