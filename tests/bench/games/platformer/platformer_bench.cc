// The platformer's commands, worked out beforehand and played through the game's table.

#include <fstream>
#include <sstream>

#include "reprise/testing.h"
#include "sim/games/platformer/game.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/bench/bench.h"
#include "tests/support/from_json.h"

namespace reprise::platformer {

const GameTable& table();

namespace {

using Session = test::Play<Game>;
using test::must;

constexpr Tick kHour{int64_t{60} * 3600};

// One game from its start.
struct Recording {
  std::vector<std::pair<Tick, Command>> commands;
  Tick end;
};

// From the start to the boss's fall, with never an idle moment.
std::vector<Recording> boss_run(const Content& /*content*/) {
  std::ostringstream text;
  text << std::ifstream(REPRISE_SOURCE_DIR "/tests/golden/platformer-boss.jsonl").rdbuf();
  Recording recording;
  for (const JsonLine& line : must(parse_json_lines(text.str()))) {
    recording.end = Tick{std::stoll(line.json.find("tick")->text)};
    recording.commands.emplace_back(
        recording.end, must(from_json<Command>(print_json(*line.json.find("command")))));
  }
  return {recording};
}

// The bot starts again whenever it wins, so there are always enemies. Unlike the boss run, this is
// too long for a branch predictor to learn.
std::vector<Recording> bot_hour(const Content& content) {
  std::vector<Recording> recordings;
  Dice dice(Stream{1, 1});
  for (Tick left = kHour; left > Tick{}; left -= recordings.back().end) {
    Session game(content);
    Recording& recording = recordings.emplace_back();
    while (game.tick < left && !Game::finished(game.state)) {
      const BotMove<Command> move = Game::bot(content, game.saved(), dice);
      if (move.command && game.apply(*move.command))
        recording.commands.emplace_back(game.tick, *move.command);
      game.step(std::min(move.wait, left - game.tick).count);
    }
    recording.end = game.tick;
  }
  return recordings;
}

void platformer_play(benchmark::State& timer, std::vector<Recording> (*record)(const Content&)) {
  const GameTable& rules = table();
  const Content content = test::load_content<Game>(test::builtin_files(rules));
  const auto& recordings = bench::remembered(record, [&] { return record(content); });
  const State start = Session(content).state;
  int64_t ticks = 0;
  for ([[maybe_unused]] auto iteration : timer) {
    for (const Recording& recording : recordings) {
      State state = start;
      int64_t now = 0;
      for (const auto& [tick, command] : recording.commands) {
        rules.run(&content, &state, now, tick.count - now, false, {});
        now = tick.count;
        rules.apply(&content, &state, now, &command, {}, {});
      }
      rules.run(&content, &state, now, recording.end.count - now, false, {});
      benchmark::DoNotOptimize(state);
      ticks += recording.end.count;
    }
  }
  timer.SetItemsProcessed(ticks);
}
BENCHMARK_CAPTURE(platformer_play, boss_run, boss_run)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(platformer_play, bot_hour, bot_hour)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace reprise::platformer
