// The match in a room: its seats, its timer, and what it keeps from each seat.
#include "tests/games/gen1/room.h"

#include "sim/games/gen1_battle/game.h"
#include "tests/support/catch.h"

namespace reprise::gen1_battle {

const GameTable& table();
std::span<const GameTable> older_tables();

namespace {

using gen1::Beat;
using gen1::Lock;
using gen1::Monster;
using gen1::Outcome;
using gen1::Stat;
using test::must;
using Room = test::Room<Game>;

const test::Edition& edition(uint64_t version = 2) {
  static const test::Edition kFirst(older_tables()[0]);
  static const test::Edition kSecond(table());
  return version == 1 ? kFirst : kSecond;
}

Room seated(uint64_t key, const Setup& setup = {}, uint64_t version = 2) {
  Room room(edition(version), key, setup);
  for (const uint32_t seat : {1, 2}) REQUIRE(room.notify(NoticeKind::kJoin, seat).empty());
  return room;
}

Setup teams(const std::string& first, const std::string& second) {
  return {{.paste = first}, {.paste = second}, true};
}

void play_turn(Room& room, uint32_t first, uint32_t second) {
  REQUIRE(room.send(1, Attack{0, first}).empty());
  REQUIRE(room.send(2, Attack{0, second}).empty());
}

std::vector<int64_t> wins(const Room& room) {
  std::vector<int64_t> each;
  for (const uint32_t seat : {1, 2}) {
    const RoomReading reading = room.look(seat);
    for (const Score& score : reading.seats[0].results) {
      if (score.name == "wins" && score.ranking->total) each.push_back(score.value);
    }
  }
  return each;
}

Telling presented(Room& room, uint32_t seat) {
  std::vector<LoggedEvent> told;
  for (const std::string& event : room.told(seat)) told.push_back({Tick{}, {event}});
  return must(room.runner.pack()->content->seat_picture(room.shown(seat), told));
}

TEST_CASE("A match waits for two seats, and each plays only its own side") {
  Room room(edition(), 1, teams("Mew\n- Growl", "Ditto\n- Growl"));
  REQUIRE(room.notify(NoticeKind::kJoin, 1).empty());
  must(room.runner.run_to(Tick{1000}));
  CHECK(room.send(1, Attack{0, 1}) == "the battle is waiting for its players");
  CHECK(room.view(1).sides.empty());
  CHECK(!room.look(1).deadline);

  REQUIRE(room.notify(NoticeKind::kJoin, 2).empty());
  CHECK(room.look(1).deadline == Tick{1180});
  CHECK(room.send(1, Forfeit{2}) ==
        "side is 2, but this seat plays side 1; leave it out, as in `attack move=1`");
  CHECK(room.send(2, Attack{1, 1}) ==
        "side is 1, but this seat plays side 2; leave it out, as in `attack move=1`");
  CHECK(room.send(2, Attack{2, 1}).empty());
  CHECK(room.send(2, Attack{0, 1}) == "side 2 has already chosen for this turn");
  CHECK(room.send(1, Attack{0, 1}).empty());
  CHECK(room.view(kSpectator).turns == 1);
  CHECK(!room.view(kSpectator).own);
  CHECK(wins(room).empty());

  Room left = room;
  CHECK(room.send(2, Forfeit{}).empty());
  CHECK(wins(room) == std::vector<int64_t>{1, 0});
  CHECK(left.notify(NoticeKind::kLeave, 1).empty());
  CHECK(wins(left) == std::vector<int64_t>{0, 1});
  CHECK(left.notify(NoticeKind::kJoin, 3) == "the battle is over");
}

TEST_CASE("A match that is closed, or left before it begins, has no results") {
  Room closed = seated(1);
  Room left(edition(), 1);
  REQUIRE(closed.notify(NoticeKind::kClose, 0).empty());
  REQUIRE(left.notify(NoticeKind::kJoin, 1).empty());
  REQUIRE(left.notify(NoticeKind::kLeave, 1).empty());
  for (const Room& room : {closed, left}) {
    CHECK(room.view(1).phase == Phase::kCalledOff);
    CHECK(wins(room).empty());
  }
}

TEST_CASE("A side that owes a choice at the deadline loses, and two such sides tie") {
  Setup setup = teams("Mew\n- Growl", "Mew\n- Growl");
  setup.turn_seconds = 30;
  Room room = seated(1, setup);
  if (GENERATE(false, true)) room.runner.listen({Listening::kAll, [](Tick, std::string_view) {}});
  must(room.runner.run_to(Tick{29}));
  play_turn(room, 1, 1);
  const auto [prompt, outcome] = GENERATE(Catch::Generators::table<uint32_t, Outcome>(
      {{0, Outcome::kTie}, {1, Outcome::kSide1Won}, {2, Outcome::kSide2Won}}));
  must(room.runner.run_to(Tick{58}));
  if (prompt != 0) REQUIRE(room.send(prompt, Attack{0, 1}).empty());
  CHECK(room.look(1).deadline == Tick{59});
  room.told(1);
  must(room.runner.run_to(Tick{500}));
  const std::vector<ToldEvent> told = room.runner.take_outbox().told;
  REQUIRE(told.size() == 1);
  CHECK(told[0].tick == Tick{59});
  CHECK(room.view(1).outcome == outcome);
  CHECK(room.view(1).phase == Phase::kTimedOut);
  CHECK(!room.look(1).deadline);

  setup.turn_seconds = 0;
  CHECK_THROWS_WITH(seated(1, setup), Catch::Contains("turnSeconds is 0, outside 1 to 604800"));
}

TEST_CASE("Random teams and rolls follow the key, and no seed") {
  Room room = seated(1);
  CHECK(seated(1).shown(1) == room.shown(1));
  CHECK(seated(2).shown(1) != room.shown(1));

  room = seated(1, teams("Mew\n- Metronome", "Mew\n- Metronome"));
  State state = room.state();
  state.seed = 99;
  Room reseeded = room.with(state);
  Room rekeyed = room.with(room.state(), 2);
  for (Room* one : {&room, &reseeded, &rekeyed}) play_turn(*one, 1, 1);
  CHECK(reseeded.shown(1) == room.shown(1));
  CHECK(rekeyed.told(1) != reseeded.told(1));
  // What Metronome calls is not the Pokemon's own.
  CHECK(room.view(1).sides[1].members[0].moves.size() == 1);
}

void change_counters(gen1::Side& side, Dice& dice) {
  const auto change = [&](uint8_t& count, int most) {
    if (count != 0) count = static_cast<uint8_t>(dice.between(1, most));
  };
  gen1::Battler& battler = side.battler;
  for (Monster& monster : side.team) change(monster.sleep_turns, 7);
  change(battler.lock_turns, 4);
  change(battler.confusion_turns, 5);
  change(battler.disabled_turns, 8);
  change(battler.substitute_hp, 255);
  battler.bide_damage = static_cast<uint16_t>(dice.pick(999));
  if (battler.lock == Lock::kTrapping) battler.lock = Lock::kNone;
  // Transform copies these from the other side.
  for (gen1::Stats* stats : {&battler.stored, &battler.working}) {
    for (uint16_t& stat : stats->values) stat = static_cast<uint16_t>(dice.between(1, 999));
  }
}

// Changes all that a link battle does not show of a side. `spare` is any other team of six.
void disguise(State& state, size_t index, const gen1::Team& spare) {
  gen1::Side& side = state.battle.sides[index];
  const std::vector<Sighting>& sightings = state.match->exposed[index].sightings;
  for (size_t i = 0; i < side.team.size(); ++i) {
    const Monster real = std::exchange(side.team[i], spare[i]);
    if (std::ranges::count(sightings, i, &Sighting::member) == 0) continue;
    Monster& fake = side.team[i];
    fake.species = real.species;
    fake.level = real.level;
    fake.experience = real.experience;
    fake.ailment = real.ailment;
    fake.sleep_turns = real.sleep_turns;
    fake.stats[Stat::kHp] = 48 * 7;
    fake.hp =
        static_cast<uint16_t>(real.hp == 0 ? 0 : 7 * std::max(1, real.hp * 48 / real.max_hp()));
  }
  side.battler.moves = side.monster().moves;
  side.battler.slot = 0;
  side.battler.end_disable();
  state.seats[index].choice.reset();
}

void check_secrecy(const Room& room, const State& spare, uint32_t seat, Dice& dice) {
  State state = room.state();
  for (const size_t side : {0, 1}) {
    change_counters(state.battle.sides[side], dice);
    if (side + 1 != seat) disguise(state, side, spare.battle.sides[side].team);
  }
  state.draws = dice.draw();
  state.battle.last_damage = static_cast<uint16_t>(dice.pick(999));
  Room twin = room.with(state, dice.draw());
  REQUIRE(test::differences(twin.view(seat), room.view(seat), room.catalog()).empty());
  REQUIRE(twin.look(seat).deadline == room.look(seat).deadline);
  if (seat == kSpectator) return;
  const Command command = dice.one_in(3) ? Command(Send{0, dice.pick(8)}) : Attack{0, dice.pick(6)};
  REQUIRE(twin.send(seat, command) == Room(room).send(seat, command));
}

TEST_CASE("A view and a refusal are the same whatever is hidden from the seat") {
  const std::string tricks =
      "Mew\n- Wrap\n- Transform\n- Mimic\n- Disable\n\n"
      "Jynx\n- Substitute\n- Bide\n- Spore\n- Thrash\n\n"
      "Onix\n- Mega Drain\n- Double-Edge\n- Bind\n- Leech Seed";
  for (uint64_t key = 0; key < 8; ++key) {
    const uint64_t version = 1 + (key % 2);
    Room room = seated(key, key < 2 ? Setup() : teams(tricks, tricks), version);
    const State spare = seated(key + 100, {}, version).state();
    Dice dice(Stream{key, 1});
    for (uint32_t move = 0; move < 160 && !must(room.runner.finished()); ++move) {
      check_secrecy(room, spare, dice.pick(3), dice);
      const uint32_t seat = 1 + dice.pick(2);
      const BotChoice choice = must(room.runner.ask_bot(key, move, seat));
      if (choice.command) REQUIRE(room.send_bytes(seat, *choice.command).empty());
    }
    CHECK(room.view(1).turns > 10);
  }
}

// Super Fang and Toxic take shares, so two foes of unlike HP lose unlike figures behind one bar.
TEST_CASE("A seat is told the same of two foes that differ in all that it cannot see") {
  const std::string own = "Raticate\n- Super Fang\n- Toxic";
  for (uint64_t key = 0; key < 20; ++key) {
    const auto begin = [&](const std::string& foe, uint16_t hp) {
      const Room room = seated(key, teams(own, foe));
      State state = room.state();
      Monster& lead = state.battle.sides[1].monster();
      lead.hp = lead.stats[Stat::kHp] = hp;
      return room.with(state);
    };
    Room first = begin("Chansey\n- Pound\n- Sing\n\nMew\n- Surf", 512);
    Room second = begin("Chansey\nIVs: 0 SpA\n- Psychic\n- Rest\n- Pound\n\nOnix\n- Bind", 768);
    Dice dice(Stream{key, 1});
    for (int turn = 0; turn < 3; ++turn) {
      const Attack attack{0, 1 + dice.pick(2)};
      REQUIRE(second.send(2, Attack{0, 3}).empty());
      CHECK(second.told(1).empty());
      CHECK(first.shown(1) == second.shown(1));
      play_turn(first, attack.move, 1);
      REQUIRE(second.send(1, attack).empty());
      const std::vector<std::string> told = first.told(1);
      CHECK(told.size() >= 2);
      CHECK(told == second.told(1));
      CHECK(first.shown(1) == second.shown(1));
    }
  }
}

TEST_CASE("A held side picks a move as usual, and the end of Thrash is not told") {
  Room room = seated(3, teams("Mew\n- Wrap", "Snorlax\n- Growl"));
  while (room.state().battle.sides[0].battler.lock != Lock::kTrapping) play_turn(room, 1, 1);
  const uint8_t pp = room.view(2).own->moves[0].pp;
  play_turn(room, 1, 1);
  CHECK(room.view(2).own->moves[0].pp == pp);

  room = seated(3, teams("Mew\nLevel: 5\n- Thrash", "Snorlax\n- Harden"));
  while (room.state().battle.sides[0].battler.confusion_turns == 0)
    play_turn(room, room.view(1).own->attacks.at(0), 1);
  for (const std::string& event : room.told(2))
    CHECK(std::get<gen1::Happening>(room.read<Event>(event)).beat != Beat::kWasConfused);
}

TEST_CASE("A terminal is given the events in words, and a number for each choice") {
  Room room = seated(1, teams("Mew\n- Swift\n- Growl\n\nOnix\n- Bind", "Ditto\n- Transform"));
  play_turn(room, 1, 1);
  const Telling telling = presented(room, 1);
  CHECK_THAT(telling.text, Catch::Contains("MEW used SWIFT!") &&
                               Catch::Contains("Enemy DITTO takes its foe's shape!"));
  for (const std::string_view line : split_lines(telling.text)) CHECK(count_characters(line) <= 80);
  std::vector<std::string> menu;
  menu.reserve(telling.shortcuts.size());
  for (const Shortcut& one : telling.shortcuts) menu.push_back(cat(one.key, ": ", one.line));
  CHECK(join(menu, ", ") ==
        "1: attack move=1, 2: attack move=2, 3: send member=2, attack 1: attack move=1, "
        "attack 2: attack move=2, send 2: send member=2");
  CHECK(presented(room, kSpectator).shortcuts.empty());
  REQUIRE(room.send(1, Forfeit{}).empty());
  CHECK_THAT(presented(room, 2).text, Catch::Contains("Your opponent gave up. You win!"));
}

}  // namespace
}  // namespace reprise::gen1_battle
