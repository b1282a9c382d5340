#include "tests/games/platformer/room.h"

namespace reprise::platformer {
namespace {

// The hero at x = 56, and one enemy whose near side is 18 pixels from the hero's.
Room facing(char enemy, const Setup& setup = {}) {
  return Room(under_sky(16, {cat("...>.", enemy, ".........."), std::string(16, '#')}), setup);
}

// Runs until the enemy's blow is this many ticks off: 1 means that it lands on the next.
void until_blow_in(Room& room, uint16_t ticks) {
  room.until(
      [&] { return room.enemy().phase == Phase::kSignal && room.enemy().phase_ticks == ticks; });
}

void parry_next_blow(Room& room) {
  until_blow_in(room, 1);
  room.tap(&Buttons::parry);
  room.step();
}

TEST_CASE("attacks wind up, strike and recover on time, for their damage and reach") {
  struct Case {
    bool Buttons::* button;
    int64_t wind_up, active, recovery, damage;
    double reach;
  };
  for (const Case& attack :
       {Case{&Buttons::light, 5, 3, 12, 10, 24}, Case{&Buttons::heavy, 18, 4, 18, 22, 32}}) {
    Room start = facing('d');
    const Fixed out_of_reach = px(56 + 6 + attack.reach + 8);
    start.enemy().position.x = out_of_reach;
    start.tap(attack.button);
    // The enemy is in reach, by the least there is, on one tick alone.
    const auto damage_on = [&](int64_t tick) {
      Room room = start;
      room.step(tick - 1);
      room.enemy().position.x -= Fixed{1};
      room.step();
      return 1000 - room.enemy().health;
    };
    CHECK(damage_on(attack.wind_up) == 0);
    CHECK(damage_on(attack.wind_up + 1) == attack.damage);
    CHECK(damage_on(attack.wind_up + attack.active) == attack.damage);
    CHECK(damage_on(attack.wind_up + attack.active + 1) == 0);

    // A second press is remembered for 6 ticks, and so shows when the first attack ends.
    const int64_t length = attack.wind_up + attack.active + attack.recovery;
    for (const int64_t age : {6, 7}) {
      Room room = facing('d');
      room.tap(attack.button);
      room.step(length + 1 - age);
      room.tap(attack.button);
      room.step(age + attack.wind_up - 1);
      CHECK(room.count<EnemyHit>() == 1);
      room.step();
      CHECK(room.count<EnemyHit>() == (age == 6 ? 2 : 1));
    }
  }
}

TEST_CASE("an attack reaches neither behind the hero nor through a wall") {
  for (const char* row : {"d>..", ".>#d"}) {
    Room room({"..#.", row, "####"});
    room.hold({.heavy = true}, 100);
    CHECK(room.count<EnemyHit>() == 0);
  }
}

TEST_CASE("holding a heavy attack for up to 42 ticks more takes it from 22 to 48") {
  struct Case {
    int64_t held, lands, damage;
  };
  for (const Case& c : {Case{18, 19, 22}, Case{20, 21, 23}, Case{39, 40, 35}, Case{59, 60, 47},
                        Case{60, 61, 48}, Case{200, 61, 48}}) {
    Room room = facing('d');
    room.hold({.heavy = true}, c.held);
    room.hold({}, 5);
    REQUIRE(room.count<EnemyHit>() == 1);
    CHECK(room.heard.back().tick.count == c.lands);
    CHECK(room.last<EnemyHit>().damage == c.damage);
  }
}

TEST_CASE("a smash deals 10, and 2 a tile up to 30, within 24 pixels") {
  const auto damage = [](Fixed height, Fixed gap) {
    Room room = facing('d');
    room.enemy().position.x = px(56 + 8) + gap;
    room.lift(real(height));
    room.hold({.down = true, .jump = true}, 60);
    return 1000 - room.enemy().health;
  };
  CHECK(damage(px(16) - Fixed{1}, px(24)) == 10);
  CHECK(damage(px(16), px(24)) == 12);
  CHECK(damage(px(9 * 16), px(24)) == 28);
  CHECK(damage(px(10 * 16), px(24)) == 30);
  CHECK(damage(px(14 * 16), px(24)) == 30);
  CHECK(damage(px(16), px(24) + Fixed{1}) == 0);
}

TEST_CASE("a blow lands 24 ticks after its signal, stuns for 12 and knocks back") {
  Room room = facing('s');
  room.until_event<EnemySignalled>();
  CHECK(room.until_event<Hurt>() == 24);
  CHECK(room.hero().health == 90);
  CHECK(room.hero().velocity.x == px(-3));
  room.hold({.right = true}, 12);
  CHECK(room.hero().velocity.x == px(0));
  room.step();
  CHECK(room.hero().velocity.x == px(0.5));
}

TEST_CASE("a blow leaves the hero immune for 60 ticks") {
  for (const uint16_t gap : std::array<uint16_t, 2>{60, 61}) {
    Room room = facing('s');
    room.until_event<Hurt>();
    room.enemy().phase = Phase::kSignal;
    room.enemy().phase_ticks = gap;
    room.step(gap);
    CHECK(room.count<Hurt>() == (gap == 60 ? 1 : 2));
  }
}

TEST_CASE("a mist dash is immune for all of its 8 ticks, and a plain one for none") {
  const auto hurt = [](uint16_t blow_on, const Setup& setup) {
    Room room = facing('s', setup);
    until_blow_in(room, blow_on);
    room.x() = px(88 - 70);
    room.hold({.dash = true}, blow_on);
    return room.count<Hurt>() != 0;
  };
  CHECK(!hurt(1, owning_all()));
  CHECK(!hurt(8, owning_all()));
  CHECK(hurt(9, owning_all()));
  CHECK(hurt(1, owning({Upgrade::kDash})));
}

// Whether a parry pressed now catches a blow that lands on the given tick from now.
bool catches(Room room, int tick) {
  room.heard.clear();
  room.enemy().phase = Phase::kSignal;
  room.enemy().phase_ticks = static_cast<uint16_t>(tick);
  room.tap(&Buttons::parry);
  room.step(tick);
  REQUIRE(room.count<Parried>() + room.count<Hurt>() == 1);
  return room.count<Parried>() == 1;
}

bool window_is(const Room& room, int ticks) {
  return catches(room, 1) && catches(room, ticks) && !catches(room, ticks + 1);
}

Room with_resting_spearman() {
  Room room = facing('s');
  room.enemy().phase = Phase::kRecover;
  room.enemy().phase_ticks = 1000;
  return room;
}

TEST_CASE("a parry lasts 10 ticks, and misses cut the next to 6 and then 3") {
  Room room = with_resting_spearman();
  for (const int window : {10, 6, 3, 3}) {
    // The shortest comes only 3 ticks after the last has closed.
    room.step(window == 3 ? 3 : 0);
    CHECK(window_is(room, window));
    room.tap(&Buttons::parry);
    room.step(window);
  }
  SECTION("a success restores it") {
    room.step(3);
    room.enemy().phase_ticks = 1;
    room.enemy().phase = Phase::kSignal;
    parry_next_blow(room);
    CHECK(window_is(room, 10));
  }
  SECTION("so do 30 ticks") {
    room.step(29);
    CHECK(window_is(room, 3));
    room.step();
    CHECK(window_is(room, 10));
  }
}

TEST_CASE("pressing parry on every tick guards on half of them, and under rules 1 on all") {
  for (const uint32_t version : {1U, 2U}) {
    Room room = with_resting_spearman();
    room.pack->rules_version = version;
    std::string guarded;
    for (int tick = 0; tick < 24; ++tick) {
      guarded += catches(room, 1) ? '#' : '.';
      room.tap(&Buttons::parry);
      room.step();
    }
    CHECK(guarded == (version == 1 ? "########################" : "#######...###...###...##"));
  }
}

TEST_CASE("a parry is not remembered") {
  for (const int64_t pressed_before : {20, 21}) {
    Room room = with_resting_spearman();
    room.tap(&Buttons::light);
    room.step(pressed_before - 1);
    room.tap(&Buttons::parry);
    room.step(2);
    CHECK((room.hero().timers[Timer::kParry] != 0) == (pressed_before == 21));
  }
}

TEST_CASE("a parried attacker recoils for 20 ticks") {
  Room room = facing('s');
  parry_next_blow(room);
  CHECK(room.hero().health == 100);
  CHECK(room.until_event<EnemySignalled>() == 21);
}

TEST_CASE("three parries stagger the boss, each within 600 ticks of the last") {
  const auto staggers = [](char enemy, uint16_t first_gap, uint16_t second_gap) {
    Room room = facing(enemy);
    parry_next_blow(room);
    for (const uint16_t gap : {first_gap, second_gap}) {
      CHECK(!room.last<Parried>().staggered);
      room.enemy().phase = Phase::kSignal;
      room.enemy().phase_ticks = gap;
      parry_next_blow(room);
    }
    return room.last<Parried>().staggered;
  };
  CHECK(staggers('k', 600, 600));
  CHECK(!staggers('k', 601, 600));
  CHECK(!staggers('k', 600, 601));
  CHECK(!staggers('s', 100, 100));
}

TEST_CASE("a stagger lasts 120 ticks, at one and a half times the damage") {
  Room staggered = facing('k');
  for (int i = 0; i < 3; ++i) parry_next_blow(staggered);
  CHECK(Room(staggered).until_event<EnemySignalled>() == 121);
  for (const int64_t lands : {120, 121}) {
    Room room = staggered;
    room.step(lands - 6);
    room.hold({.light = true}, 6);
    CHECK(room.last<EnemyHit>().damage == (lands == 120 ? 15 : 10));
  }
}

TEST_CASE("mana comes 10 a hit and 15 a parry, up to 100, and never by waiting") {
  Room room = facing('d');
  for (int hits = 1; hits <= 11; ++hits) {
    room.tap(hits % 2 == 0 ? &Buttons::light : &Buttons::heavy);
    room.step(300);
    CHECK(room.hero().mana == std::min(10 * hits, 100));
  }
  Room duel = facing('s');
  parry_next_blow(duel);
  CHECK(duel.hero().mana == 15);
}

TEST_CASE("standing still for 66 ticks turns 30 mana into 25 health") {
  Room room = with_resting_spearman();
  room.hero().health = 40;
  room.hero().mana = 30;
  const auto gauges = [&] { return std::pair<int, int>(room.hero().health, room.hero().mana); };
  room.hold({.heal = true}, 65);
  CHECK(gauges() == std::pair(40, 30));
  SECTION("left alone") {
    room.step();
    CHECK(gauges() == std::pair(65, 0));
  }
  SECTION("moving gives it up, and keeps the mana") {
    room.hold({.left = true});
    room.hold({}, 100);
    CHECK(gauges() == std::pair(40, 30));
  }
  SECTION("a blow wastes the mana") {
    room.hero().action_ticks = 64;
    room.enemy().phase = Phase::kSignal;
    room.enemy().phase_ticks = 1;
    room.step(80);
    CHECK(gauges() == std::pair(30, 0));
  }
}

TEST_CASE("there is no healing without the mana, by waiting, or past 100") {
  Room room = facing('d');
  room.hero().health = 90;
  room.hero().mana = 29;
  room.hold({.heal = true}, 1000);
  CHECK(room.hero().health == 90);
  room.hero().mana = 100;
  for (int i = 0; i < 2; ++i) {
    room.hold({}, 0);
    room.hold({.heal = true}, 70);
  }
  CHECK(room.hero().health == 100);
  CHECK(room.hero().mana == 70);
}

TEST_CASE("a slain enemy gives its xp and essence, and the boss finishes the game") {
  for (const char enemy : {'s', 'k'}) {
    Room room = facing(enemy);
    room.enemy().health = 10;
    room.hold({.light = true}, 100);
    CHECK(room.last<EnemyHit>().slain);
    CHECK(room.state.xp == 7);
    CHECK(room.state.essence == 3);
    CHECK(Game::finished(room.state) == (enemy == 'k'));
    const Score score = Game::scores(*room.content, room.saved())[0];
    CHECK(score.name == "finished-tick");
    CHECK(score.value == (enemy == 'k' ? 6 : 0));
  }
}

TEST_CASE("a game that begins with an upgrade has no scores") {
  const Room room = facing('k');
  Setup setup;
  const auto scores = [&] {
    return Game::scores(*room.content, {Game::start(*room.content, setup, 0).value(), Tick{0}});
  };
  CHECK(scores().size() == 5);
  setup.upgrades.values[0] = true;
  CHECK(scores().empty());
}

TEST_CASE("the hero regrows at the last shrine after 120 ticks, and half its essence waits") {
  Room room(under_sky(2, {">.S.*.J..........s", std::string(18, '#')}));
  room.hero().health = 5;
  room.hold({.right = true}, 0);
  room.until_event<ShrineReached>();
  CHECK(room.hero().health == 100);
  room.until_event<UpgradeFound>();
  CHECK(room.state.essence == 10);
  room.state.essence = 101;
  room.state.xp = 40;
  room.hero().health = 10;
  room.hero().mana = 50;
  room.enemy().health = 1;
  room.until_event<EnemySignalled>();
  room.hold({}, 0);
  room.until_event<Died>();
  CHECK(room.state.essence == 51);
  CHECK(room.state.seed.essence == 50);
  CHECK(room.state.seed.position == room.hero().position);

  CHECK(room.until_event<Regrown>() == 120);
  CHECK(room.x() == px(40));
  CHECK(room.hero().health == 100);
  CHECK(room.hero().mana == 0);
  CHECK(room.state.xp == 40);
  CHECK(room.state.upgrades[Upgrade::kDoubleJump]);
  CHECK(room.enemy().health == 1000);

  SECTION("it can be fetched") {
    room.hold({.right = true}, 0);
    room.until_event<EssenceGathered>();
    CHECK(room.state.essence == 101);
    CHECK(room.state.seed.essence == 0);
  }
  SECTION("a second death replaces it") {
    room.x() = px(260);
    room.hero().health = 10;
    room.until_event<Died>();
    CHECK(room.state.essence == 26);
    CHECK(room.state.seed.essence == 25);
    CHECK(room.state.deaths == 2);
  }
}

TEST_CASE("every built-in attack is signalled for 24 ticks or more before it hurts") {
  for (const Id<EnemyTag> id : builtin().enemies.ids()) {
    const EnemyKind& kind = builtin().enemies[id];
    Room room(under_sky(6, {cat("........>...", kind.symbol, "........"), std::string(21, '#')}));
    for (const Attack& attack : kind.attacks) {
      INFO(kind.name << ": " << attack.name);
      room.until_event<EnemySignalled>();
      CHECK(room.until_event<Hurt>() >= 24);
      CHECK(room.last<Hurt>().damage == attack.damage);
    }
  }
}

TEST_CASE("a walker keeps to its floor, and falls when the floor breaks") {
  Room room(under_sky(4, {".>...b...", "###.===.#", ".........", "#########"}), owning_all());
  room.step(300);
  CHECK(room.enemy().position == px(64 + 8, 80 - 6));
  room.x() = px(40);
  room.hold({.heavy = true}, 0);
  room.enemy().health = 1000;
  room.hero().timers[Timer::kImmune] = 1000;
  room.until_event<BranchBroken>();
  room.step(30);
  CHECK(room.enemy().position.y == px(112 - 6));
}

TEST_CASE("enemies act within 352 pixels of the hero and sleep beyond") {
  for (const Fixed beyond : {Fixed{}, Fixed{1}}) {
    Room room({std::string(24, '.'), ">" + std::string(21, '.') + "b.", std::string(24, '#')});
    room.x() -= beyond;
    room.step();
    CHECK((room.enemy().position.x == px(360)) == (beyond != Fixed{}));
  }
}

}  // namespace
}  // namespace reprise::platformer
