// The referee's operations, from bytes to bytes.
#include "replay/analysis/check.h"
#include "replay/analysis/compare.h"
#include "replay/file/recorder.h"
#include "replay/run/verify.h"
#include "reprise/testing.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/bench/bench.h"
#include "tests/bench/samples.h"
#include "tests/support/builtin_table.h"

namespace reprise::bench {
namespace {

using test::must;

constexpr Tick kRealTimeHour{int64_t{60} * 3600};

// What a service does for one request: it reads a save, a log and a claim, and writes a save.
void verify_bytes(benchmark::State& timer, const Library& library, const Played& played) {
  for ([[maybe_unused]] auto iteration : timer) {
    Save save = must(decode<Save>(played.save));
    Runner runner = must(Runner::open(must(library.pack_of(save)), save, kNoLimit));
    const Judgement judged = must(verify(runner, save, must(decode<CommandLog>(played.log)),
                                         must(read_claim(played.claim)), {played.now}));
    if (judged.verdict != Verdict::kAccepted) timer.SkipWithError("an honest claim failed");
    benchmark::DoNotOptimize(encode(judged.true_save));
  }
  timer.counters["save_bytes"] = static_cast<double>(played.save.size());
}

void verify_late_idle_save(benchmark::State& timer) {
  verify_bytes(timer, builtin_library(), late_idle_play());
}
BENCHMARK(verify_late_idle_save);

// The idle game's pack with so many more items.
std::vector<ContentFile> with_more_items(int64_t count) {
  std::vector<ContentFile> files = must(builtin_library().pack("idle"))->files;
  std::string items;
  for (int64_t i = 0; i < count; ++i)
    items += cat(R"({"id": "trinket-)", i, R"(", "name": "Trinket", "value": 1},)");
  std::ranges::find(files, "items.json", &ContentFile::name)->data.data.insert(1, items);
  return files;
}

PackRef load_idle(const Library& library, std::vector<ContentFile> files) {
  return must(load_pack(*must(library.rules("idle")), std::move(files), ContentSource::kFolder));
}

void load_large_pack(benchmark::State& timer) {
  const std::vector<ContentFile> files = with_more_items(timer.range(0));
  for ([[maybe_unused]] auto iteration : timer)
    benchmark::DoNotOptimize(load_idle(builtin_library(), files));
}
BENCHMARK(load_large_pack)->Arg(1000)->Arg(10'000)->Unit(benchmark::kMillisecond);

void verify_large_bank(benchmark::State& timer) {
  Library library;
  must(library.add_game(test::builtin_table("idle")));
  library.add_pack(load_idle(library, with_more_items(timer.range(0))));
  Runner runner = must(Runner::start(must(library.pack("idle")), 1, "", {}, kNoLimit));
  for (int64_t i = 0; i < timer.range(0); ++i) {
    const Json grant = must(
        parse_json(cat(R"({"grant": {"items": [{"item": "trinket-)", i, R"(", "qty": 1000}]}})")));
    must(runner.apply(must(json_to_bytes(runner.rules().command_type(), grant)), Issuer::kServer));
  }
  verify_bytes(timer, library, play_ten_seconds(runner));
}
BENCHMARK(verify_large_bank)->Arg(200)->Arg(2000);

// Five inputs a second, each unlike the one before. Half are the bot's, which keeps play lively,
// and half are keys pressed at random. `slip` is a tick whose input is held back by one tick.
std::string record_play(const char* game, Tick ticks, Detail detail, Tick slip = {}) {
  Runner runner = new_game(game);
  Recorder recorder(runner, must(runner.snapshot()), {.detail = detail, .expected_ticks = ticks});
  Dice dice(Stream{1, 1});
  std::string last;
  for (Tick tick{12}; tick <= ticks; tick += Tick{12}) {
    must(runner.run_to(tick == slip ? tick + Tick{1} : tick));
    for (uint32_t attempt = 0; attempt < 32; ++attempt) {
      const std::string keys(1, "wasd "[dice.pick(5)]);
      const std::optional<std::string> command = dice.one_in(2)
                                                     ? must(runner.ask_bot(1, attempt)).command
                                                     : must(runner.live().press(keys, keys));
      if (!command || *command == last || !runner.apply(*command)) continue;
      last = *command;
      break;
    }
  }
  return must(recorder.finish(runner));
}

void check_hour(benchmark::State& timer, const char* game) {
  const std::string& bytes =
      remembered(game, [&] { return record_play(game, kRealTimeHour, Detail::kSparse); });
  for ([[maybe_unused]] auto iteration : timer) {
    const ReplayFile file = must(ReplayFile::open(bytes));
    const Checked checked = must(check({file, builtin_library(), kNoLimit}));
    if (checked.divergence) timer.SkipWithError("the replay diverged");
    timer.counters["commands"] = static_cast<double>(checked.command_count);
  }
  timer.SetItemsProcessed(timer.iterations() * kRealTimeHour.count);
  timer.counters["replay_bytes"] = static_cast<double>(bytes.size());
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
    const Comparison found =
        must(compare_replays({a, builtin_library(), kNoLimit}, {b, builtin_library(), kNoLimit}));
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
    benchmark::DoNotOptimize(must(Playback::seek({file, builtin_library(), kNoLimit}, tick)));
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
