#include <array>

#include "reprise/testing.h"
#include "sim/games/idle/game.h"
#include "sim/games/idle/hauls.h"
#include "sim/games/idle/model.h"
#include "tests/bench/bench.h"

namespace reprise::idle {

const GameTable& table();

namespace {

constexpr Tick kDay{24 * kTicksPerHour};

const Content& pack() {
  static const Content kPack = test::load_content<Game>(test::builtin_files(table()));
  return kPack;
}

// With a level of 0, the hero is new. Otherwise they have the best gear, a finished hall,
// a second look and supplies for the day: all that makes more dice or more work.
struct Day {
  const char* activity;
  int64_t level = 0;
  const char* god = "";
};

State hero_for(const Day& day) {
  const Content& content = pack();
  const Catalog& ids = content.catalog;
  const ActivityId id = ids.find<ActivityKind>(day.activity);
  test::Play<Game> play(content);
  if (day.level > 0) {
    State& state = play.state = plain_hero(content, day.level);
    state.first_steps.dismissed = true;
    state.god = ids.find<GodKind>(day.god);
    dress(content, state, Style::kMelee,
          [&](ItemId item) { return Hero{content, state}.can_wear(content.items[item]); });
    for (const RoomId room : content.rooms.ids()) state.hall.rooms[room] = 3;
    state.wares[ids.find<WareKind>("second-look")] = 1;
    state.combat.food = ids.find<ItemKind>("pale-fish");
    state.combat.offering = ids.find<ItemKind>("beeswax");
    state.combat.eat_at_bp = kWhole / 2;
    for (const ItemId item : {state.combat.food, state.combat.offering, state.worn[Slot::kAmmo]}) {
      state.bank[item] = 1'000'000;
    }
    for (const Stack& input : content.activities[id].inputs) state.bank[input.item] = 1'000'000;
  }
  test::must(play.apply(Start{id}));
  return play.state;
}

// Catching up, with a listener for the recap, and a new seed each time so that no branch is learnt.
void run_days(benchmark::State& timer, const Day& day, bool plain) {
  State start = hero_for(day);
  State state;
  int64_t events = 0;
  const Listener listener{Listening::kNotable, &events, [](void* count, int64_t, const void*) {
                            ++*static_cast<int64_t*>(count);
                          }};
  for ([[maybe_unused]] auto iteration : timer) {
    ++start.seed;
    state = start;
    table().run(&pack(), &state, 0, kDay.count, plain, listener);
    if (!state.action) timer.SkipWithError("the work stopped early");
  }
  timer.counters["events"] = {static_cast<double>(events), benchmark::Counter::kAvgIterations};
}

void idle_day(benchmark::State& timer, const Day& day) { run_days(timer, day, false); }
BENCHMARK_CAPTURE(idle_day, copper, Day{"copper-vein"});
BENCHMARK_CAPTURE(idle_day, copper_late, Day{"copper-vein", 80, "tharok"});
BENCHMARK_CAPTURE(idle_day, aether, Day{"aether-lode", 80, "tharok"});
BENCHMARK_CAPTURE(idle_day, minnows, Day{"rain-pool"});
BENCHMARK_CAPTURE(idle_day, elder, Day{"hollow-elder", 80, "vessith"});
BENCHMARK_CAPTURE(idle_day, scree, Day{"loose-scree", 80, "tharok"});
BENCHMARK_CAPTURE(idle_day, brushwood, Day{"brushwood", 80, "vessith"});
BENCHMARK_CAPTURE(idle_day, bramble, Day{"bramble-thicket", 80, "vessith"});
BENCHMARK_CAPTURE(idle_day, sprats, Day{"sprat-shoal", 80, "maren"});
BENCHMARK_CAPTURE(idle_day, kindling, Day{"burn-kindling", 1, "ashkar"});
BENCHMARK_CAPTURE(idle_day, cooking, Day{"cook-pike", 50, "ashkar"});
BENCHMARK_CAPTURE(idle_day, goats_early, Day{"hill-goat", 1, "vessith"});
BENCHMARK_CAPTURE(idle_day, goats_late, Day{"hill-goat", 90, "maren"});
BENCHMARK_CAPTURE(idle_day, spiders, Day{"pale-spider", 20, "ashkar"});
BENCHMARK_CAPTURE(idle_day, bats, Day{"cave-bat", 45, "vessith"});
BENCHMARK_CAPTURE(idle_day, minotaurs, Day{"minotaur", 80, "tharok"});

void idle_day_plain(benchmark::State& timer, const Day& day) { run_days(timer, day, true); }
BENCHMARK_CAPTURE(idle_day_plain, copper, Day{"copper-vein"});
BENCHMARK_CAPTURE(idle_day_plain, minotaurs, Day{"minotaur", 80, "tharok"});

// The floor for a quick activity: drawing a day's dice and doing nothing with them.
void idle_day_dice(benchmark::State& timer, const Day& day, int64_t streams) {
  const int64_t words = streams * (kDay.count / hero_for(day).action->duration_ticks);
  std::array<uint32_t, kPage> page{};
  for ([[maybe_unused]] auto iteration : timer) {
    for (int64_t first = 0; first < words; first += std::ssize(page)) {
      draw_many(Stream{1, 2}, first, page);
      benchmark::DoNotOptimize(page);
    }
  }
}
// Each has two looks for finds, and doubling. Then: gems; seeds; seeds and quantity; two weights.
BENCHMARK_CAPTURE(idle_day_dice, scree, Day{"loose-scree", 80, "tharok"}, 4);
BENCHMARK_CAPTURE(idle_day_dice, brushwood, Day{"brushwood", 80, "vessith"}, 4);
BENCHMARK_CAPTURE(idle_day_dice, bramble, Day{"bramble-thicket", 80, "vessith"}, 5);
BENCHMARK_CAPTURE(idle_day_dice, sprats, Day{"sprat-shoal", 80, "maren"}, 5);

// The game's own share of verifying a save: checking the state and playing ten seconds.
void idle_ten_seconds(benchmark::State& timer, const Day& day) {
  State state = hero_for(day);
  Context context{pack()};
  const State start = state;
  for ([[maybe_unused]] auto iteration : timer) {
    if (!state.action || context.tick >= kDay) {
      state = start;
      context.tick = {};
    }
    test::must(Game::validate(pack(), {state, context.tick}));
    Game::advance(context, state, Tick{10 * kTicksPerSecond});
  }
}
BENCHMARK_CAPTURE(idle_ten_seconds, aether, Day{"aether-lode", 80, "tharok"});
BENCHMARK_CAPTURE(idle_ten_seconds, minotaurs, Day{"minotaur", 80, "tharok"});

}  // namespace
}  // namespace reprise::idle
