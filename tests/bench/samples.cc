#include "tests/bench/samples.h"

#include <fstream>
#include <sstream>

#include "replay/run/bot.h"
#include "replay/run/clock.h"
#include "reprise/testing.h"
#include "sim/games/builtin.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/support/from_json.h"

namespace reprise::bench {

using test::must;

const Library& builtin_library() {
  static const Library kLibrary = [] {
    Library library;
    must(library.add_games(builtin_games(), builtin_older_rules()));
    return library;
  }();
  return kLibrary;
}

Runner new_game(const char* game) {
  return must(Runner::start(must(builtin_library().pack(game)), 1, "", {}, kNoLimit));
}

Played play_ten_seconds(Runner runner) {
  const Save save = must(runner.snapshot());
  const std::string command = must(json_to_bytes(
      runner.rules().command_type(), must(parse_json(R"({"setEatAt": {"bp": 4000}})"))));
  must(runner.run_to(save.tick + Tick{50}));
  must(runner.apply(command));
  must(runner.run_to(save.tick + Tick{100}));
  return {encode(save), encode(CommandLog{{{save.tick + Tick{50}, {command}}}}),
          encode(must(runner.snapshot())), time_of(runner)};
}

const Played& late_idle_play() {
  static const Played kPlayed = [] {
    Runner runner = new_game("idle");
    must(play_bot(runner, 1, Tick{int64_t{90} * 24 * 36'000}, nullptr));
    return play_ten_seconds(std::move(runner));
  }();
  return kPlayed;
}

std::vector<Pairing> mixed_pairings() {
  constexpr uint32_t kSeedsEach = 50;
  std::ostringstream text;
  text << std::ifstream(REPRISE_SOURCE_DIR "/../shared/cases/ring.jsonl").rdbuf();
  const std::vector<JsonLine> lines = must(parse_json_lines(text.str()));
  std::vector<Pairing> pairings;
  for (const JsonLine& line : lines) {
    const auto fighter = [&](const char* side) {
      return must(from_json<Fighter>(print_json(*line.json.find(side))));
    };
    pairings.push_back({static_cast<uint32_t>(line.number), fighter("caller"), fighter("called")});
  }
  for (size_t i = 0; i < lines.size() * (kSeedsEach - 1); ++i) {
    pairings.push_back(pairings[i]);
    pairings.back().seed = static_cast<uint32_t>(pairings.size());
  }
  return pairings;
}

}  // namespace reprise::bench
