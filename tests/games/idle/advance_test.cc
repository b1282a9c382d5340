// The fast path against stepping.
#include <set>

#include "sim/games/idle/model.h"
#include "sim/games/idle/tally.h"
#include "tests/games/idle/support.h"
#include "tests/support/effort.h"
#include "tests/support/every_target.h"

namespace reprise::idle {
namespace {

// Steps through the game's table, as the loop here would be compiled without optimisation.
void step_plainly(Player& play, int64_t ticks) {
  const Listener listener{Listening::kNotable, &play.heard,
                          [](void* list, int64_t at, const void* event) {
                            static_cast<std::vector<Player::Heard>*>(list)->push_back(
                                {Tick{at}, *static_cast<const Event*>(event)});
                          }};
  table().run(play.content, &play.state, play.tick.count, ticks, true, listener);
  play.tick += Tick{ticks};
}

std::string told(const Player& play) {
  std::string bytes;
  for (const auto& [tick, event] : play.heard) {
    bytes += cat(tick.count, ':', to_base64(encode(event, play.content->catalog)), ' ');
  }
  return bytes;
}

// Holds the two paths equal, and keeps a list of the turns of fortune that they have been through.
class Race {
 public:
  explicit Race(uint64_t seed) : dice(Stream{seed, 5}) {}

  void run(Player& plain, int64_t ticks) {
    plain.heard.clear();
    const State before = plain.state;
    Player sliced = plain;
    Player deaf = plain;
    step_plainly(plain, ticks);
    deaf.listening = Listening::kNone;
    deaf.advance(ticks);
    while (sliced.tick < plain.tick) {
      const int64_t left = (plain.tick - sliced.tick).count;
      sliced.advance(dice.between(1, dice.one_in(3) ? std::min<int64_t>(left, 50) : left));
    }
    const Catalog& catalog = plain.content->catalog;
    REQUIRE(test::differences(plain.state, deaf.state, catalog) +
                test::differences(plain.state, sliced.state, catalog) ==
            kNothing);
    REQUIRE(told(sliced) == told(plain));
    must(Game::validate(*plain.content, plain.saved()));
    note(before, plain);
  }

  [[nodiscard]] std::string seen() const {
    return join(std::vector(seen_.begin(), seen_.end()), " ");
  }

  Dice dice;

 private:
  void note(const State& before, const Player& play) {
    for (const auto& heard : play.heard)
      seen_.insert(kTypeOf<Event>.fields()[heard.event.index()].name);
    for (const Stopped& stopped : play.events<Stopped>()) {
      seen_.insert(kTypeOf<Lack>.fields()[static_cast<size_t>(stopped.lack)].name);
    }
    const Hero was{*play.content, before};
    const Combat& combat = play.state.combat;
    if (was.stock(combat.food) > 0 && play.hero().stock(combat.food) == 0) seen_.insert("no_food");
    if (before.combat.favour > 0 && combat.favour == 0) seen_.insert("no_favour");
    if (play.state.stats.routed > before.stats.routed) seen_.insert("rout");
  }

  std::set<std::string> seen_;
};

constexpr std::string_view kEveryTurn =
    "ambushed died finished found kAmmo kBankRoom kInput kLevel levelled no_favour no_food "
    "rare_drop rout "
    "step_done stopped trophy";

// Gives the hero what the bot would be slow to come by: goods, levels, a hall, a queue.
void stir(Player& play, Dice& dice) {
  const Content& content = *play.content;
  const auto any = [&](const auto& map) { return map.ids()[dice.pick(map.size())]; };
  constexpr std::array<int64_t, 6> kAmounts{0, 2, 30, 400, 20'000, kMaxInt64 - 40};
  for (int i = 0; i < 8; ++i) {
    const ItemId item = any(content.items);
    play.state.bank[item] = kAmounts[dice.pick(kAmounts.size() - (dice.one_in(8) ? 0 : 1))];
    if (content.items[item].slot && dice.one_in(2))
      play.state.worn[*content.items[item].slot] = item;
    std::ignore = play.apply(SetFood{item});
    std::ignore = play.apply(SetOffering{item});
  }
  const SkillId skill = any(content.skills);
  add(play.state.xp_tenths[skill], dice.one_in(20) ? 50'000'000 : 20'000);
  const RoomId room = any(content.rooms);
  play.run(SyncHall{1, {{room, dice.between(0, 3)}}});
  play.run(Grant{.wares = {any(content.wares)}});
  if (dice.one_in(4)) play.run(Revoke{{{any(content.items), 3}}, dice.between(0, 3'000)});
  play.run(SetRoad{dice.one_in(2)});
  play.state.god = any(content.gods);
  for (int i = 0; i < 3; ++i) {
    const Order order{any(content.activities), dice.one_in(2) ? 0 : dice.between(1, 300)};
    std::ignore = i == 0 ? play.apply(Start{order.activity, order.count})
                         : play.apply(Enqueue{order.activity, order.count});
  }
}

TEST_CASE("advance equals stepping for every activity of the built-in pack") {
  Race race(1);
  for (const ActivityId id : pack().activities.ids()) {
    const Activity& activity = pack().activities[id];
    INFO(activity.name);
    Player play(pack(), id.number);
    play.state = plain_hero(pack(), activity.level + race.dice.between(0, 12));
    play.state.seed = id.number;
    for (const Requirement& need : activity.needs)
      play.state.xp_tenths[need.skill] = pack().curve.back();
    for (const Stack& input : activity.inputs) play.state.bank[input.item] = input.qty * 60;
    play.state.god = GodId::at(id.number % 4);
    play.room("storehouse") = id.number % 3;
    play.bank("pale-fish") = 300;
    play.bank("beeswax") = 150;
    play.run(SetFood{play.item("pale-fish")});
    play.run(SetOffering{play.item("beeswax")});
    play.run(Start{id});
    race.run(play, activity.work == Work::kCraft ? 10'000 : 60'000);
  }
}

TEST_CASE("advance equals stepping on thousands of states that the bot has made") {
  Race race(2);
  for (uint32_t seed = 0; seed < test::rounds(80U); ++seed) {
    Player play(pack(1 + (seed / 2 % 2)), seed);
    play.state.first_steps.dismissed = false;
    for (int round = 0; round < 60; ++round) {
      INFO("seed " << seed << ", round " << round);
      play.let_bot_play(race.dice, round < 10 ? 1 : 4);
      if (seed % 2 == 1) stir(play, race.dice);
      // A change of style can leave the hero below the zone's level.
      if (seed % 2 == 1 && play.hero().fighting() && race.dice.one_in(4)) play.wear("elder-staff");
      race.run(play, race.dice.between(1, race.dice.one_in(10) ? 40'000 : 4'000));
    }
  }
  if (test::kFullEffort) CHECK(race.seen() == kEveryTurn);
}

TEST_CASE("advance equals stepping on random packs") {
  Race race(3);
  const uint32_t version = GENERATE(1U, 2U);
  const uint64_t first = Catch::rngSeed() * uint64_t{1'000};
  for (uint64_t seed = first; seed < first + test::rounds(100U); ++seed) {
    const Content content = load(random_pack(seed), version);
    Player play(content, seed);
    play.state.first_steps.dismissed = false;
    for (int round = 0; round < 25; ++round) {
      INFO("seed " << seed << ", round " << round);
      if (round % 8 == 7) play.let_bot_play(race.dice, 2);
      stir(play, race.dice);
      race.run(play, race.dice.between(1, race.dice.one_in(10) ? 20'000 : 2'500));
    }
  }
  if (test::kFullEffort) CHECK(race.seen() == kEveryTurn);
}

TEST_CASE("a whole day comes out the same on every instruction set") {
  const auto* activity =
      GENERATE("copper-vein", "deadfall", "sprat-shoal", "hill-goat", "minotaur");
  Player plain;
  plain.state = plain_hero(pack(), 70);
  plain.swear("vessith");
  plain.room("storehouse") = 3;
  plain.bank("pale-fish") = 50'000;
  plain.bank("clover") = 50'000;
  plain.run(SetFood{plain.item("pale-fish")});
  plain.run(SetEatAt{5'000});
  plain.run(SetOffering{plain.item("clover")});
  plain.start(activity);
  const Player start = plain;
  step_plainly(plain, 24 * kTicksPerHour);
  REQUIRE(plain.state.action);
  test::on_every_target([&] {
    Player fast = start;
    fast.advance(24 * kTicksPerHour);
    CHECK(test::differences(plain.state, fast.state, pack().catalog) == kNothing);
    CHECK(told(fast) == told(plain));
  });
}

TEST_CASE("each way to read dice in vectors equals its plain loop") {
  test::on_every_target([] {
    Dice dice(Stream{7, 7});
    for (int round = 0; round < 200; ++round) {
      std::array<std::vector<uint32_t>, 3> draws;
      const size_t size = dice.pick(400);
      for (std::vector<uint32_t>& words : draws) {
        words.resize(size);
        draw_many(Stream{dice.draw(), 1}, 0, words);
      }
      // Half of the bounds fall exactly on a draw.
      const uint32_t bound = size > 0 && dice.one_in(2) ? std::ranges::max(draws[0]) : dice.draw();
      std::vector<uint32_t> fast(size);
      std::vector<uint32_t> plain(size);
      fast.resize(sift(draws[0], bound, fast));
      plain.resize(sift_plain(draws[0], bound, plain));
      REQUIRE(fast == plain);
      const Filter a{draws[0], bound / 3, bound};
      const Filter b{draws[1], dice.draw() / 2};
      const uint32_t width = dice.draw() >> dice.pick(32);
      REQUIRE(tally(draws[2], 5, width, a, b) == tally_plain(draws[2], 5, width, a, b));
      fast.resize(size / 2);
      plain.resize(size / 2);
      strike({{bound}, width}, draws[0], fast);
      strike_plain({{bound}, width}, draws[0], plain);
      REQUIRE(fast == plain);
    }
  });
}

TEST_CASE("years pass") {
  constexpr int64_t kYear = kTicksPerHour * 24 * 365;
  Player play;
  play.listening = Listening::kNone;
  play.start("copper-vein");
  play.advance(2 * kYear);
  CHECK(play.state.stats.actions[play.skill("mining")] == 2 * kYear / 22);
  play.run(Stop{});
  play.run(SetRoad{true});
  play.advance(kLastTick.count - (2 * kYear));
  CHECK(why(Game::validate(pack(), play.saved())) == "it did not fail");
}

}  // namespace
}  // namespace reprise::idle
