// The input as a script's replies, one for each kind of call, with a NUL between them.
#include "replay/analysis/check.h"
#include "replay/analysis/shown.h"
#include "replay/file/recorder.h"
#include "replay/rules/forms.h"
#include "replay/rules/script.h"
#include "replay/run/bot.h"
#include "replay/run/catch_up.h"
#include "replay/run/import.h"
#include "sim/kernel/schema/script_json.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/targets.h"

namespace reprise::fuzz {
namespace {

struct SoundReply {
  std::string_view call;
  std::string_view header;
};

constexpr std::string_view kSoundState = R"({"trees":1,"names":["é",null],"deep":{"x":1e21}})";
constexpr std::string_view kSoundReading =
    R"({"cap":50,"finished":false,"picture":"a tree","scores":[["apples","7"],)"
    R"(["time","9",{"period":"day","lowestFirst":true,"attempt":"3"}]]})";
constexpr std::array<SoundReply, 15> kSoundReplies = {{
    {"describe",
     R"({"protocol":1,"name":"grove","rulesVersion":1,"clock":"always-on","ticksPerSecond":10,)"
     R"("keyframeTicks":8,"has":["advance","recap","importSave","room","view","mail"],"seats":2,)"
     R"("roomTicksPerSecond":1,"brings":"deck/deck","sharedDice":"day","alsoAlone":true,)"
     R"("questions":[{"name":"deck","saves":1,"long":true}],"files":{"a.json":"{}","b.txt":"b"}})"},
    {"load", R"({"problems":[],"read":["a.json"]})"},
    {"audit", R"({"problems":[{"file":"a.json","path":"x","message":"is odd"}]})"},
    {"start", R"({"setup":"{}"})"},
    {"open", kSoundReading},
    {"read", kSoundReading},
    {"play",
     R"({"applied":0,"cap":50,"events":[[1,"{}"]],"chances":[[1,"red",18,37,true]],)"
     R"("told":[{"tick":1,"event":"1","only":1}],"posted":[{"body":"{}","player":"ada"}]})"},
    {"issuer", R"({"server":false})"},
    {"bot", R"({"wait":3})"},
    {"adopt", "{}"},
    {"import", R"({"tick":5,"timeMs":1000,"notes":["rounded"]})"},
    {"ask", R"({"answer":"[1]"})"},
    {"recap", R"({"data":"{}","text":"all was well"})"},
    {"look", R"({"deadline":9,"seats":[{"view":"{}","results":[["wins","1",{"total":true}]]}]})"},
    {"commands", R"({"applied":1,"rewritten":[[0,"{}"]]})"},
}};

class ParrotLink final : public ScriptLink {
 public:
  explicit ParrotLink(std::string_view replies) {
    for (std::string_view& reply : replies_) {
      reply = replies.substr(0, replies.find('\0'));
      replies.remove_prefix(std::min(replies.size(), reply.size() + 1));
    }
  }

  [[nodiscard]] Result<std::string> call(std::string_view request,
                                         const std::function<bool()>& /*unused*/) const override {
    const Json header = must(parse_json(request.substr(0, request.find('\n'))), "it is JSON");
    const Json* commands = header.find("commands");
    const bool has_commands = commands != nullptr && !commands->items.empty();
    const std::string name = has_commands ? "commands" : header.find("call")->text;
    const auto index =
        std::ranges::find(kSoundReplies, name, &SoundReply::call) - kSoundReplies.begin();
    return std::string(index == std::ssize(replies_) ? "{}" : replies_[index]);
  }

 private:
  std::array<std::string_view, kSoundReplies.size()> replies_;
};

void play_and_check(const Library& games, Runner runner) {
  const Result<Save> start = runner.snapshot();
  if (!passes(start)) return;
  Recorder recorder(runner, *start, {.detail = Detail::kFields});
  runner.keep_outbox();
  runner.listen({Listening::kAll, [](Tick, std::string_view) {}, [](Tick, const Chance&) {}});
  if (start->room) passes(runner.offer(TimedCommand::of({{}, NoticeKind::kJoin, 1})));
  if (!passes(runner.offer(TimedCommand{{}, "{}", Issuer::kPlayer, start->room ? 1U : 0U}))) return;
  if (!passes(play_bot(runner, 1, Tick{10}, nullptr))) return;
  passes(shown_by(runner));
  passes(runner.read(~Reading::Parts{0}));
  passes(save_to_json(runner.rules(), *start));
  for (const QuestionInfo& question : runner.rules().questions())
    passes(ask_question(*runner.pack(), question, "{}", std::vector(question.saves, runner)));
  const Result<std::string> replay = recorder.finish(runner);
  if (!passes(replay)) return;
  const Result<ReplayFile> file = ReplayFile::open(*replay);
  if (passes(file)) passes(check({*file, games, small_budget()}));
  runner.record_to(nullptr);
  passes(runner.upgrade(runner.pack()));
  if (runner.info().clock == Clock::kAlwaysOn) passes(catch_up(runner, 60'000));
}

}  // namespace

void answer_as_a_script(Input& in) {
  supply_ciphers();
  Result<std::unique_ptr<RulesBackend>> backend =
      script_backend(std::make_unique<ParrotLink>(in.rest()), "");
  if (!passes(backend)) return;
  const std::string name = (*backend)->description().info.name;
  Library games;
  if (!passes(games.add_game(std::move(*backend)))) return;
  const Result<PackRef> pack = games.pack(name);
  if (!passes(pack)) return;
  passes((*pack)->content->audit());
  passes(import_file(*pack, "{}", 1));
  const std::string key(32, 'k');
  for (Result<Runner> runner : {Runner::start(*pack, 1, "", {}, small_budget()),
                                Runner::start_room(*pack, key, key, "", {}, small_budget())}) {
    if (passes(runner)) play_and_check(games, std::move(*runner));
  }
}

Seeds script_replies() {
  std::string replies;
  for (const SoundReply& reply : kSoundReplies)
    replies += cat(reply.header, '\n', kSoundState, '\0');
  return {replies};
}

// Two of a script's states, which are whatever JSON its rules wrote.
void compare_script_states(Input& in) {
  const Result<Json> left = parse_json(in.text());
  const Result<Json> right = parse_json(in.rest());
  if (!passes(left) || !passes(right)) return;
  const std::string text = script_text(*left);
  const Json again = must(parse_json(text), "our spelling parses");
  require(script_text(again) == text, "a state's spelling stays as it is");
  const Json other = must(parse_json(script_text(*right)), "our spelling parses");
  require(diff_json(&again, &other, "", false).empty() == (text == script_text(other)),
          "states differ just where their texts do");
  (void)summarise_json(*left);
}

Seeds script_states() {
  return {seed({kSoundState.size()}, cat(kSoundState, kSoundState)),
          seed({13}, R"({"a":1,"2":2}{"2":2.0,"a":-0,"\ud83c\udf4e":[1E-7]})")};
}

}  // namespace reprise::fuzz
