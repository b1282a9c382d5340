#include "tests/fuzz/exercise.h"

#include "replay/run/catch_up.h"
#include "replay/run/clock.h"
#include "replay/run/findings.h"
#include "tests/fuzz/edits.h"

namespace reprise::fuzz {
namespace {

std::string state_of(const Runner& runner) { return must(runner.state_bytes(), "a state encodes"); }

void require_same(const Runner& a, const Runner& b, std::string_view promise) {
  if (state_of(a) == state_of(b)) return;
  const std::vector<Difference> fields =
      must(diff_bytes(a.rules().state_type(), state_of(a), state_of(b)), promise);
  require(false, cat(promise, ": ", fields[0].path, ": ", fields[0].left, ", ", fields[0].right));
}

Runner reopened(const Runner& runner, const Budget& budget) {
  Save save = must(runner.snapshot(), "a state encodes");
  return must(Runner::open(runner.pack(), save, budget), "play leaves a valid save");
}

void ask(const Runner& runner, Input& in) {
  const Pack& pack = *runner.pack();
  if (pack.rules.questions().empty()) return;
  const std::span<const QuestionInfo> questions = pack.rules.questions();
  const QuestionInfo& question = in.one_of(questions);
  const Type& type = *question.request;
  const std::string request = edit_message(in, type, pack.catalog, "", in.below(4));
  // Asking for a million battles is slow, and no fault.
  if (std::string_view(question.name) == "matchup") return;
  passes(ask_question(pack, question, request, std::vector(question.saves, runner)));
}

void look(Runner& runner, Input& in) {
  const Reading::Parts all = ~Reading::Parts{0};
  require(is_utf8(must(runner.read(all), "every part reads")->picture), "a picture is text");
  ask(runner, in);
}

BotChoice bots_choice(const Runner& runner, uint64_t seed, uint32_t move) {
  return must(runner.ask_bot(seed, move), "the bot chooses");
}

void give(Runner& runner, std::string_view command) {
  const Runner before = runner;
  if (!passes(runner.apply(command, must(runner.issuer_of(command), "it has an issuer"))))
    require_same(before, runner, "a refusal changes nothing");
}

// Runs on the fast path, and beside that from a reloaded save, tick by tick and listened to.
void run_both_ways(Runner& runner, Tick ticks) {
  Runner plain = reopened(runner, small_budget());
  std::vector<LoggedEvent> events;
  plain.listen({Listening::kAll, [&](Tick tick, std::string_view event) {
                  events.push_back({tick, {std::string(event)}});
                }});
  const Tick target = runner.tick() + ticks;
  if (!passes(runner.run_to(target))) return;
  must(plain.run_to(target), "the plain path runs");
  require_same(runner, plain, "the fast path equals the plain one");

  if (runner.rules().description().takes_typed_lines)
    must(runner.live().narrate(events, {}), "events are narrated");
}

void let_bot_play(Runner& runner, uint64_t seed, uint32_t moves) {
  for (uint32_t move = 0; move < moves; ++move) {
    const BotChoice next = bots_choice(runner, seed, move);
    if (next.command) passes(runner.apply(*next.command));
    if (!passes(runner.run_to(runner.tick() + std::clamp(next.wait, Tick{0}, Tick{50})))) return;
  }
}

void catch_up_for(Runner& runner, int64_t millis) {
  const Save& save = runner.envelope();
  const int64_t time = save.epoch.millis() + ticks_to_millis(runner.info(), save.tick);
  const Result<CaughtUp> caught = catch_up(runner, time + millis);
  must(unless_rules_failed(caught), "the recap reads its events");
  passes(caught);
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
  const Type& commands = runner.rules().command_type();
  look(runner, in);
  for (int deed = 0; deed < 12 && !in.empty(); ++deed) {
    switch (in.below(8)) {
      case 0: run_both_ways(runner, Tick{static_cast<int64_t>(in.below(256) * 4)}); break;
      case 1: let_bot_play(runner, in.number(1), static_cast<uint32_t>(in.below(32))); break;
      case 2: look(runner, in); break;
      case 3:
        if (const std::string_view keys = in.text();
            const auto command = must(runner.live().press(keys, keys), "keys are read"))
          give(runner, *command);
        break;
      case 4:
        if (runner.info().clock == Clock::kAlwaysOn)
          catch_up_for(runner, static_cast<int64_t>(in.number(2) * 20));
        break;
      default:
        // The bot's command is the likeliest to be legal, so it is what gets changed.
        const std::string sound =
            in.below(2) == 0 ? bots_choice(runner, 0, 0).command.value_or("") : "";
        give(runner, edit_message(in, commands, runner.pack()->catalog, sound, 1 + in.below(4)));
    }
  }
  run_both_ways(runner, Tick{runner.rules().description().has_fast_path ? 300 : 40});
  let_bot_play(runner, 1, 12);
  must(reopened(runner, small_budget()).picture(), "it is drawn");
}

}  // namespace reprise::fuzz
