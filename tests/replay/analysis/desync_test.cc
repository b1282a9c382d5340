// Planted faults, each named by tick and field by the tool that is meant for it.
#include "replay/analysis/compare.h"
#include "replay/analysis/impact.h"
#include "replay/analysis/synctest.h"
#include "tests/replay/mill.h"

namespace reprise::mill {
namespace {

struct Developer : Referee {
  [[nodiscard]] std::string faulty(Detail detail, const PackRef& pack = nullptr) const {
    const Planted fault(Fault::kOffByOne);
    return record(usual_script(), 300, {detail}, pack);
  }

  [[nodiscard]] Comparison compare(std::string_view left, std::string_view right) const {
    const ReplayFile a = must(ReplayFile::open(left));
    const ReplayFile b = must(ReplayFile::open(right));
    return must(compare_replays({a, library, budget}, {b, library, budget}));
  }

  [[nodiscard]] Result<Impact> impact_of(std::string_view bytes, const PackRef& next) const {
    return with(bytes, [&](const Replay& replay) { return impact(replay, next); });
  }
};

std::string summary(const Divergence& found) {
  return cat(found.earliest_tick.count, " to ", found.tick.count, ", at ", found.fields_tick.count,
             ": ", listed(found.fields));
}

// The wheel has turned 137 * 0.25 by tick 137, and 240 * 0.25 by the next keyframe.
std::string off_by_one_at(Detail detail) {
  if (detail == Detail::kFields) return "137 to 137, at 137: wheel 34.5 34.25";
  return cat(detail == Detail::kTicks ? "137 to 137" : "131 to 140", ", at 240: wheel 60.25 60");
}

TEST_CASE_METHOD(Developer, "synctest passes a sound game") {
  CHECK_FALSE(must(synctest(builtin(), "", 1, Tick{300})));
}

TEST_CASE_METHOD(Developer, "synctest names each planted fault, and shrinks its replay") {
  const auto [fault, trial, tick] = GENERATE(Catch::Generators::table<Fault, Trial, int>({
      {Fault::kUnsaved, Trial::kReload, 41},
      {Fault::kStatic, Trial::kRepeat, 25},
      {Fault::kRollback, Trial::kRollback, 30},
      {Fault::kFastPath, Trial::kAdvance, 77},
      {Fault::kListening, Trial::kListen, 50},
  }));
  const Planted planted(fault);
  const Desync desync = must(synctest(builtin(), "", 9, Tick{300})).value();
  CHECK(desync.trial == trial);
  CHECK(desync.seed == 9);
  CHECK(desync.tick == Tick{tick});
  REQUIRE(desync.fields.size() == 1);
  CHECK(desync.fields[0].path == "coins");
  CHECK(desync.commands == 0);
  CHECK(must(ReplayFile::open(desync.replay.data)).last_tick() == Tick{tick});
}

TEST_CASE_METHOD(Developer, "check names an off-by-one as closely as the recording allows") {
  const Detail detail = GENERATE(Detail::kSparse, Detail::kTicks, Detail::kFields);
  const Divergence found = must(check(faulty(detail))).divergence.value();
  CHECK(summary(found) == off_by_one_at(detail));
  CHECK(listed(found.commands_before) == "0 work{good: ore}, 130 sell{good: ore, qty: 2}");
  CHECK_THAT(listed(found.events_before), Contains("130 made{good: ore}"));
  if (detail == Detail::kFields) CHECK(found.advice.empty());
  if (detail == Detail::kTicks) CHECK_THAT(found.advice, Contains("--detail fields"));
  if (detail == Detail::kSparse) CHECK_THAT(found.advice, Contains("--detail ticks"));
}

TEST_CASE_METHOD(Developer, "diff names an off-by-one, and which side this build agrees with") {
  const Detail detail = GENERATE(Detail::kSparse, Detail::kTicks, Detail::kFields);
  const std::string sound = record(usual_script(), 300);
  const Comparison found = compare(faulty(detail), sound);
  CHECK(found.cause == Cause::kState);
  CHECK(summary(found.divergence.value()) == off_by_one_at(detail));
  CHECK_THAT(found.divergence->advice, Contains("agrees with the second"));

  const Divergence swapped = compare(sound, faulty(detail)).divergence.value();
  CHECK(swapped.fields.at(0).left == found.divergence->fields[0].right);
  CHECK_THAT(swapped.advice, Contains("agrees with the first"));
}

TEST_CASE_METHOD(Developer, "diff names an off-by-one without the content") {
  const Detail detail = GENERATE(Detail::kSparse, Detail::kTicks, Detail::kFields);
  const PackRef unknown = pack(R"({"ore": 4, "wool": 5})");
  const Divergence found =
      compare(faulty(detail, unknown), record(usual_script(), 300, {detail}, unknown))
          .divergence.value();
  CHECK(summary(found) == off_by_one_at(detail));
  CHECK_THAT(found.advice, Contains("cannot run them"));
}

TEST_CASE_METHOD(Developer, "diff says which comes first: the header, a command or the state") {
  const std::string usual = record(usual_script(), 300);
  CHECK(compare(usual, record(usual_script(), 300, {Detail::kFields})).cause == Cause::kNone);

  const Comparison shorter = compare(usual, record(usual_script(), 255));
  CHECK(shorter.cause == Cause::kLength);
  CHECK(listed(shorter.header) == "lastTick 300 255");

  const std::string other = record({{0, kWorkOre}, {130, kSellOre}, {155, kSellOre}}, 300);
  const Comparison commands = compare(usual, other);
  CHECK(commands.cause == Cause::kCommand);
  CHECK(commands.left_command.value().text == "work{good: wool}");
  CHECK(commands.right_command.value().tick == Tick{155});
  CHECK(summary(commands.divergence.value()) == "155 to 155, at 155: coins 6 12, bank[ore] 13 11");
  CHECK(compare(faulty(Detail::kSparse), other).cause == Cause::kState);

  const Comparison content = compare(
      usual, record(usual_script(), 300, {.embed_content = true}, pack(R"({"ore":4,"wool":5})")));
  CHECK(content.cause == Cause::kHeader);
  CHECK(content.header.at(0).path == "contentHash");
  CHECK(summary(content.divergence.value()) == "130 to 130, at 130: coins 6 8");
}

TEST_CASE_METHOD(Developer, "diff finds a desync on the last tick of the shorter replay") {
  std::string cut_short;
  {
    const Planted fault(Fault::kOffByOne);
    cut_short = record(usual_script(), 139);
  }
  const Comparison found = compare(cut_short, record(usual_script(), 300));
  CHECK(found.cause == Cause::kState);
  CHECK(summary(found.divergence.value()) == "131 to 139, at 139: wheel 35 34.75");
}

TEST_CASE_METHOD(Developer, "diff compares two saves") {
  Save richer = fresh();
  richer.state->data = "\x08\x64";
  CHECK(must(compare_saves(library, fresh(), fresh())).cause == Cause::kNone);
  const Comparison found = must(compare_saves(library, fresh(), richer));
  CHECK(found.cause == Cause::kState);
  CHECK(listed(found.divergence.value().fields) == "coins 0 50");
}

TEST_CASE_METHOD(Developer, "impact says where a run departs and how its outcome moves") {
  const std::string run = record(usual_script(), 300);
  CHECK_FALSE(must(impact_of(run, pack(R"({"ore": 3, "wool": 9, "tin": 1})"))).changed);

  const Impact cheaper = must(impact_of(run, pack(R"({"ore": 2, "wool": 5})")));
  CHECK(cheaper.changed);
  CHECK(summary(cheaper.departure.value()) == "130 to 130, at 130: coins 6 4");
  CHECK(cheaper.illegal_count == 0);
  CHECK((cheaper.finished_before && !cheaper.finished_after));
  CHECK((cheaper.scores.at(0).before == 6 && cheaper.scores[0].after == 4));

  const Impact unsold = must(impact_of(run, pack(R"({"ore": 0, "wool": 5})")));
  REQUIRE(unsold.illegal_count == 1);
  CHECK(unsold.illegal[0].tick == Tick{130});
  CHECK(unsold.illegal[0].reason == "nobody buys that");

  CHECK_THAT(why(impact_of(faulty(Detail::kSparse), builtin())), Contains("its own content"));
}

TEST_CASE_METHOD(Developer, "impact sees through a rename") {
  const std::string run = record(usual_script(), 300);
  const std::string_view renames = R"({"good": {"ore": "zinc"}})";
  CHECK_FALSE(must(impact_of(run, pack(R"({"zinc": 3, "wool": 5})", renames))).changed);
  const Impact dearer = must(impact_of(run, pack(R"({"zinc": 4, "wool": 5})", renames)));
  CHECK(dearer.illegal_count == 0);
  CHECK(summary(dearer.departure.value()) == "130 to 130, at 130: coins 6 8");
}

}  // namespace
}  // namespace reprise::mill
