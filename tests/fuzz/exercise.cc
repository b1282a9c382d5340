#include "tests/fuzz/exercise.h"

#include "replay/run/catch_up.h"
#include "replay/run/clock.h"
#include "replay/run/findings.h"
#include "tests/fuzz/edits.h"

namespace reprise::fuzz {
namespace {

void require_same(const Runner& a, const Runner& b, std::string_view promise) {
  if (a.state_bytes() == b.state_bytes()) return;
  const std::vector<Difference> fields =
      must(diff_bytes(*a.table().state.type, a.state_bytes(), b.state_bytes()), promise);
  require(false, cat(promise, ": ", fields[0].path, ": ", fields[0].left, ", ", fields[0].right));
}

Runner reopened(const Runner& runner, const Budget& budget) {
  Save save = runner.snapshot();
  return must(Runner::open(runner.pack(), save, budget), "play leaves a valid save");
}

void ask(const Runner& runner, Input& in) {
  const Pack& pack = *runner.pack();
  if (pack.rules.questions().empty()) return;
  const std::span<const Question> questions = pack.rules.questions();
  const Question& question = in.one_of(questions);
  const Type& type = *question.request.type;
  const std::string request = edit_message(in, type, pack.catalog, "", in.below(4));
  // Asking for a million battles is slow, and no fault.
  if (std::string_view(question.name) == "matchup") return;
  const std::array saves{runner.subject(), runner.subject()};
  passes(pack.ask(question, request, saves.data()));
}

void look(Runner& runner, Input& in) {
  const GameTable& table = runner.table();
  require(is_utf8(runner.picture()), "a picture is text");
  (void)runner.scores();
  (void)runner.finished();
  if (Fighter fighter; table.fighter != nullptr)
    table.fighter(runner.content(), runner.subject().state, &fighter);
  ask(runner, in);
}

void give(Runner& runner, std::string_view command) {
  const Runner before = runner;
  if (!passes(runner.apply(command, runner.issuer_of(command))))
    require_same(before, runner, "a refusal changes nothing");
}

// Runs on the fast path, and beside that from a reloaded save, tick by tick and listened to.
void run_both_ways(Runner& runner, Tick ticks) {
  const GameTable& table = runner.table();
  Runner plain = reopened(runner, small_budget());
  std::vector<std::pair<Tick, Object>> events;
  auto hear = [&](Tick tick, const void* event) {
    events.emplace_back(tick, Object(table.event, event));
  };
  plain.listen(listener_for(Listening::kAll, hear));
  const Tick target = runner.tick() + ticks;
  if (!passes(runner.run_to(target))) return;
  must(plain.run_to(target), "the plain path runs");
  require_same(runner, plain, "the fast path equals the plain one");

  std::vector<HeardEvent> heard;
  for (const auto& [tick, event] : events) {
    (void)event.encode(runner.pack()->catalog);
    heard.push_back({tick.count, event.get()});
  }
  if (std::string telling; table.narrate != nullptr) {
    table.narrate(runner.content(), runner.subject().state, heard.data(), heard.size(), {},
                  Output::into(telling));
  }
}

void let_bot_play(Runner& runner, uint64_t seed, uint32_t moves) {
  for (uint32_t move = 0; move < moves; ++move) {
    const Runner::BotMove next = runner.ask_bot(seed, move);
    if (next.command) passes(runner.apply(*next.command));
    if (!passes(runner.run_to(runner.tick() + std::clamp(next.wait, Tick{0}, Tick{50})))) return;
  }
}

void catch_up_for(Runner& runner, int64_t millis) {
  const Save& save = runner.envelope();
  const int64_t time = save.epoch.millis() + ticks_to_millis(runner.table().info, save.tick);
  passes(catch_up(runner, time + millis));
}

}  // namespace

const Budget& small_budget() {
  static const Budget kBudget{.most_ticks = Tick{20'000}};
  return kBudget;
}

void exercise(const PackRef& pack, Save save, Input& in) {
  Result<Runner> runner = Runner::open(pack, save, small_budget());
  if (passes(runner)) exercise(std::move(*runner), in);
}

void exercise(Runner runner, Input& in) {
  const Type& commands = *runner.table().command.type;
  look(runner, in);
  for (int deed = 0; deed < 12 && !in.empty(); ++deed) {
    switch (in.below(8)) {
      case 0: run_both_ways(runner, Tick{static_cast<int64_t>(in.below(256) * 4)}); break;
      case 1: let_bot_play(runner, in.number(1), static_cast<uint32_t>(in.below(32))); break;
      case 2: look(runner, in); break;
      case 3:
        if (const std::string_view keys = in.text(); const auto command = runner.press(keys, keys))
          give(runner, *command);
        break;
      case 4:
        if (runner.table().info.clock == Clock::kAlwaysOn)
          catch_up_for(runner, static_cast<int64_t>(in.number(2) * 20));
        break;
      default:
        // The bot's command is the likeliest to be legal, so it is what gets changed.
        const std::string sound = in.below(2) == 0 ? runner.ask_bot(0, 0).command.value_or("") : "";
        give(runner, edit_message(in, commands, runner.pack()->catalog, sound, 1 + in.below(4)));
    }
  }
  run_both_ways(runner, Tick{runner.table().has_fast_path ? 300 : 40});
  let_bot_play(runner, 1, 12);
  (void)reopened(runner, small_budget()).picture();
}

}  // namespace reprise::fuzz
