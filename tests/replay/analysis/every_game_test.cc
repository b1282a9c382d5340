// What must hold of every built-in game, whatever its rules are.

#include "replay/analysis/check.h"
#include "replay/analysis/synctest.h"
#include "replay/analysis/trust.h"
#include "replay/file/recorder.h"
#include "replay/rules/forms.h"
#include "replay/run/bot.h"
#include "replay/run/verify.h"
#include "reprise/testing.h"
#include "sim/games/builtin.h"
#include "sim/kernel/schema/names.h"
#include "tests/support/catch.h"
#include "tests/support/effort.h"

namespace reprise {
namespace {

using test::must;

const Library& every_game() {
  static const Library kLibrary = [] {
    Library library;
    for (const GameTable* table : builtin_games()) must(library.add_game(*table));
    return library;
  }();
  return kLibrary;
}

PackRef each_pack() {
  const size_t game = GENERATE(range(size_t{0}, every_game().games().size()));
  return must(every_game().pack(every_game().games()[game]->info().name));
}

struct BotRun {
  Budget budget;
  Save start;
  CommandLog log;
  Save end;
  std::string replay;

  explicit BotRun(const PackRef& pack, Detail detail = Detail::kSparse, bool plain = false)
      : budget{.plain = plain} {
    Runner runner = must(Runner::start(pack, 3, "", {}, budget));
    start = must(runner.snapshot());
    Recorder recorder(runner, start, {detail});
    must(play_bot(runner, 3, Tick{std::min(pack->rules.info().keyframe_ticks, 1500U)}, &log));
    replay = must(recorder.finish(runner));
    end = must(runner.snapshot());
  }
};

// Changes each value in turn, calls `try_forgery` with its path, and puts it back.
void forge_each(const Type& type, Value& value, const std::string& path,
                const std::function<void(const std::string&)>& try_forgery) {
  const Value original = value;
  if (type.kind < Kind::kMessage) {
    if (type.kind == Kind::kEnum) value.number = (value.number + 1) % type.field_count;
    if (type.kind < Kind::kEnum) value.number ^= 1U;
    if (type.kind > Kind::kEnum) value.text += 'x';
    try_forgery(path);
  } else if (type.kind == Kind::kMessage) {
    value.items.resize(type.field_count);
    for (size_t i = 0; i < type.field_count; ++i) {
      const Field& field = type.fields()[i];
      forge_each(*field.type, value.items[i], field_path(path, field.name), try_forgery);
    }
  } else if (type.kind == Kind::kOneOf && !value.items.empty()) {
    const Field& held = type.fields()[static_cast<size_t>(value.number)];
    forge_each(*held.type, value.items[0], field_path(path, held.name), try_forgery);
  } else if (type.is_container()) {
    if (type.kind == Kind::kMap) value.items.push_back({.key = "~invented"});
    if (type.fixed_length) value.items.resize(type.capacity);
    for (size_t i = 0; i < value.items.size(); ++i) {
      const std::string key = type.kind == Kind::kMap ? value.items[i].key : cat(i);
      forge_each(*type.element, value.items[i],
                 type.kind == Kind::kOptional ? path : item_path(path, key), try_forgery);
    }
  }
  value = original;
}

TEST_CASE("changing any one value of a claim is rejected with that value's path") {
  const PackRef pack = each_pack();
  INFO(pack->rules.info().name);
  BotRun run(pack);
  const Type& type = pack->rules.state_type();
  Value state = must(value_from_bytes(type, run.end.state->data));
  const auto judge = [&] {
    Runner runner = must(Runner::open(pack, run.start, run.budget));
    return must(verify(runner, run.start, run.log,
                       {run.end.tick, Bytes{value_to_bytes(type, state)}}, {0, kMaxInt64}));
  };
  CHECK(judge().verdict == Verdict::kAccepted);
  int forgeries = 0;
  forge_each(type, state, "", [&](const std::string& path) {
    if (++forgeries % test::kThinning != 0) return;
    const Judgement judged = judge();
    CAPTURE(path);
    REQUIRE(judged.verdict == Verdict::kMismatch);
    REQUIRE(judged.mismatches.size() == 1);
    REQUIRE(judged.mismatches[0].path == path);
    REQUIRE(judged.mismatches[0].left != judged.mismatches[0].right);
    REQUIRE(judged.true_save.state->data == run.end.state->data);
  });
  CHECK(forgeries > 20);
}

TEST_CASE("the plain path and every level of detail give one result, which checks") {
  const PackRef pack = each_pack();
  INFO(pack->rules.info().name);
  const BotRun usual(pack);
  CHECK(BotRun(pack, Detail::kSparse, true).replay == usual.replay);
  for (const Detail detail : {Detail::kSparse, Detail::kTicks, Detail::kFields}) {
    const BotRun run(pack, detail);
    CHECK(encode(run.end) == encode(usual.end));
    const ReplayFile file = must(ReplayFile::open(run.replay));
    const JudgedReplay judged =
        must(judge_replay({file, every_game(), run.budget}, {.untrusted = true}));
    CHECK_FALSE(judged.checked.divergence);
    CHECK(judged.doubts.empty());
  }
}

TEST_CASE("a save and a log come back from JSON as they went") {
  const PackRef pack = each_pack();
  INFO(pack->rules.info().name);
  const BotRun run(pack);
  const std::string save = print_json(must(save_to_json(pack->rules, run.end)));
  CHECK(encode(must(save_from_json(every_game(), save))) == encode(run.end));
  const std::string lines = must(log_to_json_lines(pack->rules, run.log));
  CHECK(encode(must(log_from_json(pack->rules, lines))) == encode(run.log));
}

void lengthen_names(Json& json, std::string_view tail) {
  if (json.key == "name" && json.form == Json::Form::kString) json.text += tail;
  for (Json& item : json.items) lengthen_names(item, tail);
}

TEST_CASE("no picture cuts a name inside a character") {
  const PackRef builtin = each_pack();
  std::vector<ContentFile> files = builtin->files;
  // Of two tails a byte apart, one is cut badly wherever the cut falls.
  std::string tail = GENERATE("", "e");
  for (int i = 0; i < 8; ++i) tail += "\u00e9";
  for (ContentFile& file : files) {
    Result<Json> json = parse_json(file.data.data);
    if (!json) continue;
    lengthen_names(*json, tail);
    file.data.data = print_json(*json);
  }
  const PackRef pack = must(load_pack(builtin->rules, files, ContentSource::kFolder));
  const Budget budget;
  Runner runner = must(Runner::start(pack, 1, "", {}, budget));
  for (int look = 0; look < 10; ++look) {
    CHECK(is_utf8(must(runner.picture())));
    must(play_bot(runner, 1, runner.tick() + Tick{20}, nullptr));
  }
}

TEST_CASE("every game passes synctest") {
  const PackRef pack = each_pack();
  for (const uint64_t seed : {1U, 2U}) {
    const Tick ticks{std::min(pack->rules.info().keyframe_ticks, 2000U)};
    if (const std::optional<Desync> desync = must(synctest(pack, "", seed, ticks))) {
      FAIL(pack->rules.info().name << ", seed " << seed << ", tick " << desync->tick.count << ", "
                                   << desync->fields.at(0).path << ": "
                                   << likely_cause(desync->trial));
    }
  }
  SUCCEED();
}

}  // namespace
}  // namespace reprise
