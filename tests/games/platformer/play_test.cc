// Whole games: the committed log, the bot, and what must hold on every tick.
#include <functional>
#include <set>

#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/games/platformer/room.h"
#include "tests/support/allocations.h"
#include "tests/support/files.h"
#include "tests/support/from_json.h"

namespace reprise::platformer {
namespace {

using test::must;
using Session = test::Play<Game>;
using Log = std::vector<std::pair<Tick, Buttons>>;

constexpr Tick kBossFalls{1981};
constexpr Tick kMinute{3600};

const Log& boss_log() {
  static const Log kLog = [] {
    Log log;
    for (const JsonLine& line :
         must(parse_json_lines(test::source_file("tests/golden/platformer-boss.jsonl")))) {
      const Command command = must(from_json<Command>(print_json(*line.json.find("command"))));
      log.emplace_back(Tick{std::stoll(line.json.find("tick")->text)}, std::get<Buttons>(command));
    }
    return log;
  }();
  return kLog;
}

Log bot_log(Session game, uint64_t seed, Tick end) {
  Log log;
  game.listening = Listening::kNone;
  for (Dice dice(Stream{seed, 1}); game.tick < end;) {
    const BotMove<Command> move = Game::bot(*game.content, game.saved(), dice);
    if (move.command) {
      must(game.apply(*move.command));
      log.emplace_back(game.tick, std::get<Buttons>(*move.command));
    }
    game.step(move.wait.count);
  }
  return log;
}

// Every button at random, a few ticks apart.
Log mashing(uint64_t seed, Tick end) {
  Log log;
  Dice dice(Stream{seed, 2});
  for (Tick tick; tick < end; tick += Tick{dice.between(0, 20)}) {
    log.emplace_back(tick, Buttons{dice.one_in(3), dice.one_in(2), dice.one_in(3), dice.one_in(6),
                                   dice.one_in(2), dice.one_in(4), dice.one_in(6), dice.one_in(6),
                                   dice.one_in(6), dice.one_in(3), dice.one_in(6), dice.one_in(2)});
  }
  return log;
}

template <class AfterEach>
void play(Session& game, const Log& log, Tick end, AfterEach after_each) {
  for (auto next = log.begin(); game.tick < end;) {
    for (; next != log.end() && next->first == game.tick; ++next) must(game.apply(next->second));
    game.step();
    after_each();
  }
}

Session played(Tick end) {
  Session game(builtin());
  play(game, boss_log(), end, [] {});
  return game;
}

TEST_CASE("the committed log finds every upgrade and beats the boss") {
  CHECK(!Game::finished(played(kBossFalls - Tick{1}).state));
  const Session game = played(kBossFalls);
  CHECK(game.state.finished_tick == kBossFalls);
  CHECK(game.events<UpgradeFound>().size() == kEnumSize<Upgrade>);
  CHECK(game.events<BossFell>().size() == 1);
  CHECK(std::ranges::any_of(game.events<Parried>(), &Parried::staggered));
  CHECK(game.state.deaths == 0);
}

TEST_CASE("saving and reloading on every tick changes nothing, nor does listening") {
  const Tick end = kBossFalls + Tick{1000};
  for (const Log& log : {boss_log(), bot_log(Session(builtin()), 1, end), mashing(1, end)}) {
    Session reloaded(builtin());
    play(reloaded, log, end, [&] { reloaded.save_and_reload(); });
    Session plain(builtin());
    plain.listening = Listening::kNone;
    play(plain, log, end, [] {});
    CHECK(test::differences(plain.state, reloaded.state, builtin().catalog).empty());
  }
}

TEST_CASE("ticks and commands do not allocate") {
  const Log& log = boss_log();
  Session game(builtin());
  game.listening = Listening::kNone;
  const size_t before = test::allocations;
  play(game, log, kMinute, [] {});
  CHECK(test::allocations == before);
  game.save_and_reload();
  CHECK(test::allocations > before);
}

TEST_CASE("the bot plays actively, and its saves stay small") {
  Session game(builtin());
  const Tick end = kMinute * 10;
  const Log log = bot_log(game, 1, end);
  size_t largest = 0;
  play(game, log, end, [&] {
    if (game.tick.count % 600 == 0)
      largest = std::max(largest, encode(game.state, builtin().catalog).size());
  });
  CHECK(log.size() / 600 >= 3);  // Commands a second.
  CHECK(game.events<UpgradeFound>().size() >= 3);
  CHECK(game.events<EnemyHit>().size() > 20);
  CHECK(!game.events<Parried>().empty());
  CHECK(largest < 600);
}

Content mirror_of_builtin() {
  std::vector<ContentFile> files = test::builtin_files(table());
  std::string& level = file_text(files, "level.txt");
  std::string mirrored;
  for (const std::string_view row : split_lines(level))
    mirrored += std::string(row.rbegin(), row.rend()) + "\n";
  std::ranges::replace(mirrored, '>', '<');
  level = mirrored;
  return test::load_content<Game>(files);
}

State mirror_of(State state) {
  const TileMap& map = builtin().map;
  const auto flip = [&](Vec2& point) {
    if (point != Vec2{}) point.x = map.edge(map.columns) - point.x;
  };
  const auto turn = [&](auto& body) {
    flip(body.position);
    body.velocity.x = -body.velocity.x;
    body.facing = static_cast<int8_t>(-body.facing);
  };
  turn(state.hero);
  for (Enemy& enemy : state.enemies) turn(enemy);
  flip(state.hero.footing);
  flip(state.seed.position);
  state.hero.swing.angle = -state.hero.swing.angle;
  state.hero.swing.speed = -state.hero.swing.speed;
  state.shrine.column = map.columns - 1 - state.shrine.column;
  std::swap(state.held.left, state.held.right);
  return state;
}

TEST_CASE("a mirrored level with mirrored inputs gives the mirrored state on every tick") {
  const Content mirror = mirror_of_builtin();
  std::set<Move> moves;
  const auto compare = [&](Session game, const Log& log, Tick end) {
    Session image(mirror);
    image.tick = game.tick;
    image.state = game.tick == Tick{} ? image.state : mirror_of(game.state);
    play(game, log, end, [&] {
      // The commands of the last tick, which may have pressed and released a button between them.
      const auto [first, last] =
          std::ranges::equal_range(log, image.tick, {}, &Log::value_type::first);
      for (auto entry = first; entry != last; ++entry) {
        Buttons buttons = entry->second;
        std::swap(buttons.left, buttons.right);
        must(image.apply(buttons));
      }
      image.step();
      moves.insert(game.state.hero.move);
      const std::string apart =
          test::differences(mirror_of(game.state), image.state, mirror.catalog);
      if (!apart.empty()) FAIL("on tick " << game.tick.count << ' ' << apart);
    });
  };
  compare(Session(builtin()), boss_log(), kBossFalls);
  compare(Session(builtin()), bot_log(Session(builtin()), 2, kMinute), kMinute);
  for (Tick from{200}; from < kBossFalls; from += Tick{200}) {
    Session game = played(from);
    game.state.upgrades = owning_all().upgrades;
    Log log = mashing(static_cast<uint64_t>(from.count), Tick{1500});
    for (auto& entry : log) entry.first += from;
    compare(game, log, from + Tick{1500});
  }
  CHECK(moves.size() == kEnumSize<Move>);
}

void triple_speeds(Tuning& t) {
  for (Fixed* speed : {&t.run.speed,
                       &t.run.ground_acceleration,
                       &t.run.air_acceleration,
                       &t.jump.speed,
                       &t.jump.double_speed,
                       &t.jump.fall_speed,
                       &t.jump.fall_gravity,
                       &t.wall.out_speed,
                       &t.wall.up_speed,
                       &t.wall.slide_speed,
                       &t.dash.speed,
                       &t.dash.jump_speed,
                       &t.smash.speed,
                       &t.swing.top_speed,
                       &t.swing.pump,
                       &t.grapple.pull_speed,
                       &t.grapple.tip_speed,
                       &t.strike.bash_speed,
                       &t.strike.push_speed,
                       &t.hurt.knockback_speed}) {
    *speed = *speed * 3;
  }
}

TEST_CASE("at tripled speeds, from every sub-pixel offset, nothing ends inside or beyond a wall") {
  // Walls one tile thick with open air beyond, so that passing through one would show.
  Room start({"..............", ".############.", ".#....|....@#.", ".#....|.....#.",
              ".#.##.|..w..#.", ".#....|.....#.", ".#.......#..#.", ".#@.........#.",
              ".#..>...t...#.", ".############.", ".............."},
             owning_all());
  start.listening = Listening::kNone;
  triple_speeds(start.pack->tuning);
  start.pack->tuning.strike.mana = 0;
  for (const Id<EnemyTag> id : start.pack->enemies.ids()) {
    EnemyKind& kind = start.pack->enemies[id];
    kind.speed = kind.speed * 3;
    for (Attack& attack : kind.attacks) attack.lunge_speed = attack.lunge_speed * 3;
  }
  const TileMap& map = start.pack->map;
  const auto sound = [&](const Box& box) {
    return !overlaps_solid(map, box) && overlap(box, {px(112, 88), px(80, 56)});
  };
  std::set<Move> moves;
  // Every speed is a multiple of a sixteenth of a pixel, so those are the offsets that there are.
  for (int offset = 0; offset < 256; ++offset) {
    Room room = start;
    room.x() += Fixed::ratio(offset % 16, 16);
    room.lift(real(Fixed::ratio(offset / 16, 16)));
    play(room, mashing(static_cast<uint64_t>(offset), Tick{500}), Tick{500}, [&] {
      bool inside = sound({room.hero().position, room.pack->hero_half});
      for (const Enemy& enemy : room.state.enemies) {
        if (enemy.health != 0)
          inside = inside && sound({enemy.position, room.pack->enemies[enemy.kind].half});
      }
      if (!inside) FAIL("from offset " << offset << ", on tick " << room.tick.count);
      moves.insert(room.hero().move);
    });
  }
  for (const Move move : {Move::kDash, Move::kSmashFall, Move::kSwing, Move::kPull, Move::kStunned})
    CHECK(moves.contains(move));
}

TEST_CASE("each tripled move stops flush with a thin wall from every sub-pixel offset") {
  Room start(under_sky(6, {"......#...", "......#...", ">.....#...", "#######...", "..........",
                           "..........", ".........."}),
             owning_all());
  triple_speeds(start.pack->tuning);
  // One tick's travel of the fastest move, a sixteenth of a pixel at a time.
  for (int sixteenths = 0; sixteenths < 36 * 16; ++sixteenths) {
    const Fixed offset = Fixed::ratio(sixteenths, 16);
    Room dasher = start;
    dasher.x() += offset;
    dasher.hold({.dash = true}, 8);
    Room smasher = start;
    smasher.lift(real(offset) + 40);
    smasher.hold({.down = true, .jump = true}, 10);
    REQUIRE(dasher.x() == px(96 - 6));
    REQUIRE(smasher.y() == px(144 - 12));
  }
}

TEST_CASE("no speed skips thorns") {
  Room room(under_sky(2, {">....^........", "##############"}), owning_all());
  room.pack->tuning.dash.speed = px(150);
  room.hold({.dash = true});
  CHECK(room.count<Hurt>() == 1);
}

// Sets each number of a described object to its least or its greatest, one time in four.
void push_to_extremes(const Type& type, Json& json, Dice& dice) {
  for (Json& member : json.items) {
    const std::optional<size_t> index = find_field(type, member.key);
    if (!index) continue;
    const Type& field = *type.fields()[*index].type;
    if (field.kind == Kind::kMessage) push_to_extremes(field, member, dice);
    if (member.form != Json::Form::kNumber || !dice.one_in(4)) continue;
    member.text = dice.one_in(2) ? "0" : field.kind == Kind::kFixed ? "512" : "10000";
  }
}

TEST_CASE("under any tuning that loads, play reaches only states that validate") {
  int loaded = 0;
  for (uint64_t seed = 0; loaded < 30; ++seed) {
    std::vector<ContentFile> files =
        pack_with({"....|...@...", "....|.......", "..w.|..===..", "............", "........*...",
                   "S.>..b..t..%", "#########^##"});
    Dice dice(Stream{seed, 3});
    Json tuning = must(parse_json(file_text(files, "tuning.json")));
    push_to_extremes(kTypeOf<Tuning>, tuning, dice);
    file_text(files, "tuning.json") = print_json(tuning);
    ContentReader reader(files);
    const Content content = Game::load(reader);
    if (!reader.problems().empty()) continue;
    ++loaded;
    Session game(content, 1, owning_all());
    play(game, mashing(seed, Tick{1500}), Tick{1500}, [&] {
      const Status valid = Game::validate(content, game.saved());
      if (!valid) FAIL("seed " << seed << ": " << valid.error().message);
    });
    CHECK(!Game::picture(content, game.saved()).empty());
  }
}

TEST_CASE("a state that the rules could not play from is refused by name") {
  const auto why = [](const std::function<void(State&)>& forge) {
    Session game(builtin());
    forge(game.state);
    return test::why(Game::validate(builtin(), game.saved()));
  };
  CHECK(why([](State& s) { s.hero.position.y += Fixed{1}; }) == "hero.position is inside rock");
  CHECK(why([](State& s) { s.hero.footing.x = Fixed::max(); }) == "hero.footing is off the map");
  CHECK(why([](State& s) { s.hero.health = 101; }) == "hero.health is 101, outside 1 to 100");
  CHECK(why([](State& s) { s.hero.mana = 101; }) == "hero.mana is 101, outside 0 to 100");
  CHECK(why([](State& s) { s.hero.facing = 0; }) == "hero.facing must be 1 or -1");
  CHECK(why([](State& s) { s.hero.parry_misses = 3; }) == "hero.parryMisses is 3, outside 0 to 2");
  CHECK(why([](State& s) { s.hero.move = Move::kSwing; }) ==
        "hero.swing.length is 0, outside 16 to 32768");
  CHECK(why([](State& s) {
          s.hero.move = Move::kPull;
          s.hero.target.number = 200;
        }) == "hero.target.number is not in this level");
  CHECK(why([](State& s) { s.enemies[1].attack = 1; }) == "enemies[1].attack is 1, outside 0 to 0");
  CHECK(why([](State& s) { s.enemies[0].kind = {}; }) == "enemies[0].kind must be wasp");
  CHECK(why([](State& s) { s.enemies.resize(2); }) == "enemies has 2 entries, and the level 10");
  CHECK(why([](State& s) { s.shrine.column = -5; }) == "shrine is neither a shrine nor the start");
  CHECK(why([](State& s) { s.finished_tick = Tick{1}; }) == "finishedTick is 1, outside 0 to 0");
}

TEST_CASE("a forged position, health or pickup differs from the true state by name") {
  const State truth = played(Tick{100}).state;
  State claim = truth;
  claim.hero.position.x += Fixed{1};
  claim.hero.health = 99;
  claim.upgrades[Upgrade::kMagicVine] = true;
  claim.taken_buds[2] = true;
  const std::string apart = test::differences(truth, claim, builtin().catalog);
  for (const char* path : {"hero.position.x", "hero.health", "upgrades.magicVine", "takenBuds[2]"})
    CHECK_THAT(apart, Catch::Contains(path));
}

TEST_CASE("a damaged save that validates can be played and drawn") {
  Dice dice(Stream{5, 5});
  int survivors = 0;
  for (const int64_t tick : {260, 1200, 1645}) {
    const Session game = played(Tick{tick});
    const std::string bytes = encode(game.state, builtin().catalog);
    for (int trial = 0; trial < 400; ++trial) {
      std::string damaged = bytes;
      const size_t at = dice.pick(bytes.size());
      damaged[at] = static_cast<char>(dice.pick(128) | (static_cast<uint8_t>(damaged[at]) & 0x80U));
      const Result<State> state = decode<State>(damaged, builtin().catalog);
      if (!state || !Game::validate(builtin(), {*state, game.tick})) continue;
      Session forged(builtin());
      forged.state = *state;
      forged.tick = game.tick;
      if (++survivors % 8 == 0) REQUIRE(!Game::picture(builtin(), forged.saved()).empty());
      forged.step(50);
      REQUIRE(test::why(Game::validate(builtin(), forged.saved())) == "it did not fail");
    }
  }
  CHECK(survivors > 100);
}

TEST_CASE("a save that a new level has no place for restarts there with its progress") {
  Session game = played(Tick{1400});
  const State before = game.state;
  Game::settle(builtin(), game.state, game.tick);
  CHECK(test::differences(before, game.state, builtin().catalog).empty());

  const Room other({"....", ".>.b", "####"});
  Game::settle(*other.content, game.state, game.tick);
  CHECK(Game::validate(*other.content, game.saved()).has_value());
  CHECK(game.state.hero.position == other.state.hero.position);
  CHECK(game.state.upgrades.values == before.upgrades.values);
  CHECK(game.state.xp == before.xp);
}

TEST_CASE("the picture is ASCII within 80 by 22, and follows the hero") {
  Session game(builtin());
  play(game, boss_log(), kBossFalls, [&] {
    if (game.tick.count % 7 != 0) return;
    const std::string picture = Game::picture(builtin(), game.saved());
    const std::vector<std::string_view> lines = split_lines(picture);
    REQUIRE(lines.size() == 22);
    REQUIRE(std::ranges::all_of(lines, [](std::string_view line) { return line.size() <= 80; }));
    REQUIRE(std::ranges::all_of(picture, [](char c) { return c == '\n' || c >= ' '; }));
    REQUIRE(picture.find('o', lines[0].size() + lines[1].size()) <
            picture.size() - lines[21].size());
  });
  CHECK_THAT(Game::picture(builtin(), game.saved()), Catch::Contains("Finished in 0:33"));
}

TEST_CASE("the scene leaves out what is taken, and gives the boxes that hit") {
  Room room({".......", ">*J.s*=", "#######"});
  room.hold({.right = true}, 15);
  room.hold({.light = true}, 6);
  const Scene view = must(scene(*room.content, {}, room.saved()));
  CHECK(view.rows[1] == ".....*=");
  CHECK(view.blade->half == px((12 + 24) / 2.0, 12));
  CHECK(view.enemies.at(0).threat->centre == px(72 - 32, 20));
}

TEST_CASE("the scene counts down to a blow, and says on just which ticks a parry catches it") {
  // A spearman strikes as its signal of 24 ticks ends, and a tusker has still to charge.
  for (const char* row : {">..s....", ">....t.."}) {
    Room room({"........", row, "########"});
    room.until_event<EnemySignalled>();
    const int64_t due = Room(room).until_event<Hurt>();
    CHECK((due == 24) == (row[3] == 's'));
    for (int64_t left = due; left > 0; --left, room.step()) {
      const Figure figure = must(scene(*room.content, {}, room.saved())).enemies.at(0);
      CHECK(figure.blow_ticks == left);
      CHECK(figure.parry_now == (left <= 10));
      Room tried = room;
      tried.hold({.parry = true}, left);
      CHECK(tried.count<Parried>() == (figure.parry_now ? 1U : 0U));
    }
  }
}

TEST_CASE("keys give a command only when the buttons change") {
  Session game(builtin());
  const auto keys = [&](std::string_view held, std::string_view pressed) {
    const std::optional<Command> command = Game::press(builtin(), game.state, {held, pressed});
    if (command) must(game.apply(*command));
    return command.has_value();
  };
  CHECK(!keys("", ""));
  CHECK(keys("d ", "d "));
  CHECK((game.state.held == Buttons{.right = true, .jump = true}));
  CHECK(!keys("d ", ""));
  CHECK(keys("d ", " "));
  CHECK(!game.state.held.jump);
  CHECK(keys("d ", ""));
  CHECK(game.state.held.jump);
  CHECK(keys("wasojklihu", ""));
  CHECK((game.state.held ==
         Buttons{true, false, true, true, false, true, true, true, true, true, true, true}));
}

}  // namespace
}  // namespace reprise::platformer
