// Whole games: the committed log, the bot, and what must hold on every tick.
#include <functional>

#include "sim/kernel/base/hash.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/games/mossvale/harness.h"
#include "tests/support/allocations.h"
#include "tests/support/files.h"
#include "tests/support/from_json.h"

namespace reprise::mossvale {
namespace {

struct Logged {
  Tick tick;
  Command command;
};

const std::vector<Logged>& quest_log() {
  static const std::vector<Logged> kLog = [] {
    std::vector<Logged> log;
    for (const JsonLine& line :
         must(parse_json_lines(test::source_file("tests/golden/mossvale-quest.jsonl")))) {
      log.push_back(
          {Tick{std::stoll(line.json.find("tick")->text)},
           must(from_json<Command>(print_json(*line.json.find("command")), pack().catalog))});
    }
    return log;
  }();
  return kLog;
}

template <class AfterEach>
void play_quest(Session& game, AfterEach after_each) {
  for (const Logged& entry : quest_log()) {
    while (game.tick < entry.tick) {
      game.step();
      after_each();
    }
    game.run(entry.command);
    after_each();
  }
}

Session played_quest() {
  Session game;
  play_quest(game, [] {});
  return game;
}

// Anything at all, allowed or not, but mostly walking.
Command any_command(Dice& dice) {
  if (dice.one_in(2)) return Move{kEnumValues<Direction>[dice.pick(9)]};
  const GearId gear{static_cast<uint16_t>(dice.pick(3))};
  const std::array<Command, 14> others = {
      Attack{}, Attack{},    Attack{},    Talk{},        OpenInventory{}, Resume{},   Resume{},
      Resume{}, UsePotion{}, Equip{gear}, Unequip{gear}, Rest{},          SaveSlot{}, LoadSlot{}};
  return others[dice.pick(others.size())];
}

TEST_CASE("The committed log finishes the quest") {
  const Session game = played_quest();
  CHECK(game.state.world.quest == QuestStep::kExplore);
  std::string scores;
  for (const Score& score : Game::scores(pack(), game.saved()))
    scores += cat(score.name, '=', score.value, ' ');
  // Four enemies and Mira give 72 XP, which is exactly level 4.
  CHECK(scores == "finished-tick=3920 quest-step=4 level=4 enemies-defeated=4 coins=2 ");
  CHECK(hash_bytes(encode(game.state, pack().catalog)) == 0xEEFBEF9207EACDCF);
}

TEST_CASE("Saving and reloading on every tick changes nothing, and a save stays small") {
  Session game;
  size_t largest = 0;
  play_quest(game, [&] {
    game.save_and_reload();
    largest = std::max(largest, encode(game.state, pack().catalog).size());
  });
  CHECK(test::differences(game.state, played_quest().state, pack().catalog).empty());
  // Sixty keyframes then take under half of the 100 KB allowed to an hour's replay.
  CHECK(largest < 700);
}

TEST_CASE("Ticks and commands allocate nothing, and listening changes nothing") {
  const size_t at_first = test::allocations;
  const Session listened = played_quest();
  REQUIRE(test::allocations > at_first);
  Session game;
  game.listening = Listening::kNone;
  const size_t before = test::allocations;
  play_quest(game, [] {});
  const size_t after = test::allocations;
  CHECK(after == before);
  CHECK(test::differences(game.state, listened.state, pack().catalog).empty());
}

TEST_CASE("A forged position, health, pickup or quest step differs by name") {
  const State truth = Session().state;
  const auto forged = [&](const std::function<void(World&)>& forge) {
    State claim = truth;
    forge(claim.world);
    return test::differences(claim, truth, pack().catalog);
  };
  using Catch::Contains;
  CHECK_THAT(forged([](World& w) { w.hero.position.x += kHair; }),
             Contains("world.hero.position.x:"));
  CHECK_THAT(forged([](World& w) { w.hero.hp = 100; }), Contains("world.hero.hp: 100 against 70"));
  CHECK_THAT(forged([](World& w) { w.collected.push_back(id_of<PickupKind>("mill-coin")); }),
             Contains("world.collected[0]") && Contains("mill-coin"));
  CHECK_THAT(forged([](World& w) { w.quest = QuestStep::kExplore; }), Contains("world.quest:"));
}

TEST_CASE("The bot finishes the quest within three minutes, and plays on") {
  const uint64_t seed = GENERATE(range(1, 21));
  Session game;
  Dice dice(Stream{seed, 0});
  while (game.tick < Tick{int64_t{3} * 3600}) game.let_bot(dice);
  CHECK(Game::finished(game.state));
  CHECK(Game::validate(pack(), game.saved()));
}

TEST_CASE("Any commands at all leave a sound state, and those refused change nothing") {
  Dice dice(Stream{3, 3});
  Session game;
  game.meet("shrine-guardian", px(50, 0));
  game.hero().hp = 1;
  for (int round = 0; round < 20'000; ++round) {
    const State before = game.state;
    if (!game.apply(any_command(dice))) {
      REQUIRE(test::differences(before, game.state, pack().catalog).empty());
    }
    game.step(dice.between(0, 40));
    must(Game::validate(pack(), game.saved()));
  }
  CHECK_FALSE(game.events<HeroHit>().empty());
}

Vec2 mirrored(Vec2 point) { return {px(int64_t{36} * 32) - point.x, point.y}; }
Direction mirrored(Direction way) { return direction_of(-kHeadings[way].x, kHeadings[way].y); }

World mirrored(World world) {
  world.hero.position = mirrored(world.hero.position);
  world.hero.facing = mirrored(world.hero.facing);
  for (Enemy& enemy : world.enemies) {
    if (enemy.hp > 0) enemy.position = mirrored(enemy.position);
  }
  return world;
}

Content mirrored_pack() {
  std::vector<ContentFile> files = edited({});
  std::string& map = std::ranges::find(files, "map.txt", &ContentFile::name)->data.data;
  std::string flipped;
  for (const std::string_view row : split_lines(map))
    flipped += std::string(row.rbegin(), row.rend()) + "\n";
  map = flipped;
  return test::load_content<Game>(files);
}

TEST_CASE("A mirrored map with mirrored inputs gives the exactly mirrored game") {
  const Content other = mirrored_pack();
  Session game;
  Session twin(other);
  Dice dice(Stream{5, 5});
  while (!Game::finished(game.state)) {
    // The bot keeps clear of walls, so it is jostled into them.
    BotMove<Command> move = Game::bot(pack(), game.saved(), dice);
    if (dice.one_in(8)) move = {Move{kEnumValues<Direction>[dice.pick(9)]}, Tick{25}};
    if (move.command) {
      game.run(*move.command);
      const Move* walk = std::get_if<Move>(&*move.command);
      twin.run(walk != nullptr ? Command{Move{mirrored(walk->direction)}} : *move.command);
    }
    for (int64_t i = 0; i < move.wait.count; ++i) {
      game.step();
      twin.step();
      REQUIRE(
          test::differences(mirrored(game.state.world), twin.state.world, pack().catalog).empty());
    }
    REQUIRE(game.tick < Tick{60'000});
  }
  CHECK(twin.state.finished_tick == game.state.finished_tick);
}

// Whether a square is within the briar cave's walls and off the spur inside, worked out from the
// map's tiles without the kernel's collision.
bool inside_cave(Vec2 at, int64_t half) {
  const bool in_room = at.x >= px(96 + half) && at.x <= px(384 - half) && at.y >= px(1152 + half) &&
                       at.y <= px(1280 - half);
  return in_room && (at.x <= px(160 - half) || at.x >= px(192 + half) || at.y >= px(1216 + half));
}

// Charges at the cave's walls and beats an enemy against them, and counts the ticks that went
// wrong.
int escapes_from_cave(const Content& content, Vec2 offset, Direction direction) {
  Session game(content);
  game.listening = Listening::kNone;
  Enemy& slime = game.state.world.enemies[0];
  game.hero().position = px(240, 1200) + offset;
  slime.position = px(210, 1190) - offset;
  game.run(Move{direction});
  int escapes = 0;
  for (int tick = 0; tick < 30; ++tick) {
    if (game.hero().cooldown_ticks == 0) game.run(Attack{});
    game.step();
    if (!inside_cave(game.hero().position, 10) || !inside_cave(slime.position, 10)) ++escapes;
  }
  return escapes;
}

TEST_CASE("At tripled speeds, from every sub-pixel offset, nothing gets into or past a wall") {
  const Content fast = test::load_content<Game>(
      edited({{"tuning.json", "2.5", "7.5"},
              {"tuning.json", "\"knockbackPx\": 18", "\"knockbackPx\": 54"},
              {"world.json", "\"hp\": 48", "\"chasePxPerTick\": 2.25, \"hp\": 48"},
              {"world.json", "\"halfPx\": 10, \"chasePxPerTick\": 0.75},\n    {\"id\": \"shrine",
               "\"halfPx\": 10},\n    {\"id\": \"shrine"},
              {"map.txt", "#####::", "#######"}}));
  REQUIRE(fast.enemies[EnemyId::at(0)].chase_px_per_tick == Fixed::ratio(9, 4));
  // Each sixteenth of a pixel and its two neighbours in the last place, on both axes.
  std::array<Fixed, 48> offsets{};
  for (int i = 0; i < 48; ++i) offsets[i] = Fixed::ratio(i / 3, 16) + Fixed{(i % 3) - 1};
  int escapes = 0;
  for (const Fixed x : offsets) {
    for (const Fixed y : offsets) {
      for (const Direction direction : kEnumValues<Direction>)
        escapes += escapes_from_cave(fast, {x, y}, direction);
    }
  }
  CHECK(escapes == 0);
}

}  // namespace
}  // namespace reprise::mossvale
