// An hour of Mossvale's commands, worked out beforehand and played through the game's table.

#include "reprise/testing.h"
#include "sim/games/mossvale/rules.h"
#include "tests/bench/bench.h"

namespace reprise::mossvale {

const GameTable& table();

namespace {

using Session = test::Play<Game>;

constexpr Tick kHour{int64_t{60} * 3600};

struct Recording {
  State start;
  std::vector<std::pair<Tick, Command>> commands;
  int64_t engaged = 0;  // Enemies chasing or hitting, summed over the ticks.

  void give(Session& game, const Command& command) {
    if (game.apply(command)) commands.emplace_back(game.tick, command);
  }

  void wait(Session& game, Tick ticks) {
    for (; ticks > Tick{} && game.tick < kHour; --ticks) {
      game.step();
      if (game.state.modal != Modal::kNone) continue;
      engaged += std::ranges::count_if(game.state.world.enemies, [&](const Enemy& enemy) {
        return threatens(enemy, game.state.world.hero, game.content->tuning.sight_px);
      });
    }
  }
};

// The bot plays the whole quest, loads the start, and plays it again.
Recording quests(Session game) {
  Recording recording{game.state};
  recording.give(game, SaveSlot{});
  for (Dice dice(Stream{1, 1}); game.tick < kHour;) {
    if (game.state.world.quest == QuestStep::kExplore) recording.give(game, LoadSlot{});
    const BotMove<Command> move = Game::bot(*game.content, game.saved(), dice);
    if (move.command && !std::holds_alternative<SaveSlot>(*move.command))
      recording.give(game, *move.command);
    recording.wait(game, move.wait);
  }
  return recording;
}

// Five turns a second among some enemies, with attacks, loading as soon as one drops out.
template <size_t Enemies>
Recording fights(Session game) {
  World& world = game.state.world;
  world.hero.position = game.content->map.box({17, 26}).centre;
  for (size_t i = 0; i < Enemies; ++i) {
    const Vec2 way = stride(game.content->tuning, kEnumValues<Direction>[1 + (2 * i)]);
    world.enemies[i].position = world.hero.position + with_length(way, Fixed::whole(100));
  }
  Recording recording{game.state};
  recording.give(game, SaveSlot{});
  for (Dice dice(Stream{1, 1}); game.tick < kHour;) {
    recording.give(game, Move{kEnumValues<Direction>[1 + dice.pick(8)]});
    if (dice.one_in(4)) recording.give(game, Attack{});
    const int64_t before = recording.engaged;
    recording.wait(game, Tick{12});
    if (recording.engaged - before < 12 * int64_t{Enemies}) recording.give(game, LoadSlot{});
  }
  return recording;
}

void mossvale_hour(benchmark::State& timer, Recording (*record)(Session)) {
  const GameTable& rules = table();
  const Content content = test::load_content<Game>(test::builtin_files(rules));
  Session game(content);
  game.listening = Listening::kNone;
  const Recording& recording = bench::remembered(record, [&] { return record(game); });
  std::string refusal;
  for ([[maybe_unused]] auto iteration : timer) {
    State state = recording.start;
    Tick now;
    for (const auto& [tick, command] : recording.commands) {
      rules.run(&content, &state, now.count, (tick - now).count, false, {});
      now = tick;
      rules.apply(&content, &state, now.count, &command, {}, Output::into(refusal));
    }
    rules.run(&content, &state, now.count, (kHour - now).count, false, {});
    benchmark::DoNotOptimize(state);
  }
  if (!refusal.empty()) timer.SkipWithError(refusal.c_str());
  timer.SetItemsProcessed(timer.iterations() * kHour.count);
  timer.counters["commands"] = static_cast<double>(recording.commands.size());
  timer.counters["engaged"] =
      static_cast<double>(recording.engaged) / static_cast<double>(kHour.count);
}
BENCHMARK_CAPTURE(mossvale_hour, quests, quests)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(mossvale_hour, one_enemy, fights<1>)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(mossvale_hour, all_four_enemies, fights<4>)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace reprise::mossvale
