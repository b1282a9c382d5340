// The referee's operations, from bytes to bytes.
#include "replay/bot.h"
#include "replay/check.h"
#include "replay/compare.h"
#include "replay/recorder.h"
#include "replay/verify.h"
#include "reprise/testing.h"
#include "sim/games/builtin.h"
#include "sim/kernel/value_json.h"
#include "tests/bench/bench.h"

namespace reprise::bench {
namespace {

using test::must;

constexpr Tick kRealTimeHour{int64_t{60} * 3600};
const Budget kNoLimit{.most_ticks = kLastTick};

const Library& games() {
  static const Library kLibrary = [] {
    Library library;
    for (const GameTable* table : builtin_games()) must(library.add_game(*table));
    return library;
  }();
  return kLibrary;
}

Runner new_game(const char* game) {
  return must(Runner::start(must(games().pack(game)), 1, "", {}, kNoLimit));
}

// What a service does for one request: it reads a save, a log and a claim, and writes a save.
std::string verify_bytes(std::string_view trusted, std::string_view log, std::string_view claim) {
  Save save = must(decode<Save>(trusted));
  Runner runner = must(Runner::open(must(games().pack_of(save)), save, kNoLimit));
  const Judgement judged = must(verify(runner, save, must(decode<CommandLog>(log)),
                                       must(read_claim(claim)), {time_of(runner) + 10'000}));
  if (judged.verdict != Verdict::kAccepted) throw std::runtime_error("an honest claim failed");
  return encode(judged.true_save);
}

// Ten seconds with one command in them, after the bot has played for three months.
void verify_late_idle_save(benchmark::State& timer) {
  static const std::array<std::string, 3> kRequest = [] {
    Runner runner = new_game("idle");
    must(play_bot(runner, 1, Tick{int64_t{90} * 24 * 36'000}, nullptr));
    const Save save = runner.snapshot();
    const std::string command = must(json_to_bytes(
        *runner.table().command.type, must(parse_json(R"({"setEatAt": {"bp": 4000}})"))));
    must(runner.run_to(save.tick + Tick{50}));
    must(runner.apply(command));
    must(runner.run_to(save.tick + Tick{100}));
    return std::array{encode(save), encode(CommandLog{{{save.tick + Tick{50}, {command}}}}),
                      encode(runner.snapshot())};
  }();
  for ([[maybe_unused]] auto iteration : timer)
    benchmark::DoNotOptimize(verify_bytes(kRequest[0], kRequest[1], kRequest[2]));
  timer.counters["save_bytes"] = static_cast<double>(kRequest[0].size());
  report_in_bouts(timer);
}
BENCHMARK(verify_late_idle_save);

// Five inputs a second, each unlike the one before. Half are the bot's, which keeps play lively,
// and half are keys pressed at random. `slip` is a tick whose input is held back by one tick.
std::string record_play(const char* game, Tick ticks, Detail detail, Tick slip = {}) {
  Runner runner = new_game(game);
  Recorder recorder(runner, runner.snapshot(), {.detail = detail, .expected_ticks = ticks});
  Dice dice(Stream{1, 1});
  std::string last;
  for (Tick tick{12}; tick <= ticks; tick += Tick{12}) {
    must(runner.run_to(tick == slip ? tick + Tick{1} : tick));
    for (uint32_t attempt = 0; attempt < 32; ++attempt) {
      const std::string keys(1, "wasd "[dice.pick(5)]);
      const std::optional<std::string> command =
          dice.one_in(2) ? runner.ask_bot(1, attempt).command : runner.press(keys, keys);
      if (!command || *command == last || !runner.apply(*command)) continue;
      last = *command;
      break;
    }
  }
  return recorder.finish(runner);
}

void check_hour(benchmark::State& timer, const char* game) {
  const std::string bytes = record_play(game, kRealTimeHour, Detail::kSparse);
  for ([[maybe_unused]] auto iteration : timer) {
    const ReplayFile file = must(ReplayFile::open(bytes));
    const Checked checked = must(check({file, games(), kNoLimit}));
    if (checked.divergence) timer.SkipWithError("the replay diverged");
    timer.counters["commands"] = static_cast<double>(checked.commands);
  }
  timer.SetItemsProcessed(timer.iterations() * kRealTimeHour.count);
  timer.counters["replay_bytes"] = static_cast<double>(bytes.size());
  report_in_bouts(timer);
}
BENCHMARK_CAPTURE(check_hour, mossvale, "mossvale")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(check_hour, platformer, "platformer")->Unit(benchmark::kMillisecond);

// The worst case: they part in their last minute.
void diff_days(benchmark::State& timer, Detail detail) {
  const Tick day = kRealTimeHour * 24;
  const std::string left = record_play("platformer", day, detail);
  const std::string right = record_play("platformer", day, detail, day - Tick{1200});
  for ([[maybe_unused]] auto iteration : timer) {
    const ReplayFile a = must(ReplayFile::open(left));
    const ReplayFile b = must(ReplayFile::open(right));
    const Comparison found = must(compare_replays({a, games(), kNoLimit}, {b, games(), kNoLimit}));
    if (found.cause != Cause::kCommand) timer.SkipWithError("the slip was not found");
  }
  timer.counters["replay_bytes"] = static_cast<double>(left.size());
}
BENCHMARK_CAPTURE(diff_days, sparse, Detail::kSparse)->Unit(benchmark::kMillisecond)->Iterations(3);
BENCHMARK_CAPTURE(diff_days, ticks, Detail::kTicks)->Unit(benchmark::kMillisecond)->Iterations(3);

// Opening the file too, and always to the tick just before a keyframe.
void seek_in_day(benchmark::State& timer, const char* game) {
  const std::string bytes = record_play(game, kRealTimeHour * 24, Detail::kSparse);
  Dice dice(Stream{2, 2});
  for ([[maybe_unused]] auto iteration : timer) {
    const ReplayFile file = must(ReplayFile::open(bytes));
    const Tick tick{(dice.between(1, 1440) * 3600) - 1};
    benchmark::DoNotOptimize(must(Playback::seek({file, games(), kNoLimit}, tick)));
  }
}
BENCHMARK_CAPTURE(seek_in_day, mossvale, "mossvale")
    ->Unit(benchmark::kMillisecond)
    ->Iterations(500);
BENCHMARK_CAPTURE(seek_in_day, platformer, "platformer")
    ->Unit(benchmark::kMillisecond)
    ->Iterations(500);

}  // namespace
}  // namespace reprise::bench
