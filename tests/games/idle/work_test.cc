// Levels, cycles, the queue, gathering, crafting, drops, finds, the slab and first steps.
#include <cmath>

#include "tests/games/idle/support.h"

namespace reprise::idle {
namespace {

using Catch::Contains;

// Whether a count is within four standard deviations of `trials` at n in d.
bool is_about(int64_t count, int64_t trials, int64_t n, int64_t d) {
  const double p = static_cast<double>(n) / static_cast<double>(d);
  const double mean = static_cast<double>(trials) * p;
  return std::abs(static_cast<double>(count) - mean) <= 4 * std::sqrt(mean * (1 - p));
}

TEST_CASE("levels follow the curve and stop at 99") {
  double points = 0;
  for (int level = 1; level < 99; ++level) {
    points += std::floor(level + (300 * std::exp2(level / 7.0)));
    const int64_t tenths = static_cast<int64_t>(points) / 4 * 10;
    CHECK(level_at(pack(), tenths - 1) == level);
    CHECK(level_at(pack(), tenths) == level + 1);
  }
  CHECK(level_at(pack(), 130'344'310) == 99);
  CHECK(level_at(pack(), kMaxInt64) == 99);
}

TEST_CASE("xp bonuses add, and each award is rounded to a tenth") {
  Player play;
  play.set_level("mining", 16);
  play.swear("tharok");
  play.wear("miners-cape");
  play.wear("rune-pendant");
  play.room("hearth") = 3;
  CHECK(play.hero().xp_rate(play.skill("mining")) == 12'000);
  CHECK(play.hero().xp_rate(play.skill("fishing")) == 10'500);
  play.room("hearth") = 1;
  play.set_level("mining", 40);
  play.start("iron-vein");
  play.step(26);
  CHECK(play.events<Gained>().at(0).xp_tenths == 448);  // 38 * 1.18 is 44.84.
}

TEST_CASE("a boost on a tool is ignored") {
  const Content content = load(edited(pack_files(), "items.json", R"("stats": {"gather": 5})",
                                      R"("xpBoost": {"skill": null, "fraction": 1})"));
  Player play(content);
  play.wear("copper-pick");
  CHECK(play.hero().xp_rate(play.skill("mining")) == kWhole);
}

TEST_CASE("a cycle ends on its last tick, and its length is fixed when it begins") {
  Player play;
  play.set_level("mining", 16);
  play.start("copper-vein");
  play.wear("aether-pick");
  play.step(21);
  CHECK(play.bank("copper-ore") == 0);
  play.step();
  CHECK(play.bank("copper-ore") == 1);
  play.step(15);  // 22 less 30% is 15.4.
  CHECK(play.bank("copper-ore") == 2);
  CHECK(cut_ticks({.ticks = 45}, {.gather = 3'000}) == 32);
  CHECK(play.hero().cycle_ticks(play.about("pine-stand")) == 24);
}

TEST_CASE("success rises a point a level, and failures count as cycles") {
  Player play;
  play.set_level("mining", 99);
  play.start("aether-lode", 20'000);
  play.advance(1'000'000);
  const int64_t successes = play.state.counts.successes[play.activity("aether-lode")];
  CHECK(is_about(successes, 20'000, 35 + 19, 100));
  CHECK(play.state.stats.actions[play.skill("mining")] == 20'000);
  CHECK(play.xp("mining") == 130'344'310 + (successes * 7'600));
  CHECK(play.heard.back().tick == Tick{int64_t{46} * 20'000});
  CHECK(play.events<Finished>().size() == 1);
}

TEST_CASE("one award can span several levels, and makes one event") {
  Player play;
  const Content content = load(edited(pack_files(), "recipes.json", R"("xp": 30)", R"("xp": 400)"));
  play.content = &content;
  play.bank("copper-ore") = 1;
  play.start("copper-bar");
  play.step(72);
  REQUIRE(play.events<Levelled>().size() == 1);
  CHECK(play.events<Levelled>()[0].to == 5);
}

TEST_CASE("the queue begins in the same tick, and silently drops what can no longer start") {
  Player play;
  play.bank("copper-ore") = 1;
  play.run(Enqueue{play.activity("copper-bar")});
  play.run(Enqueue{play.activity("copper-bar")});
  play.run(Enqueue{play.activity("pine-stand"), 2});
  play.run(Enqueue{play.activity("rain-pool")});
  CHECK_THAT(play.refusal(Enqueue{play.activity("iron-vein")}), Contains("needs Mining level 10"));
  play.step(72);
  CHECK(play.state.action->activity == play.activity("pine-stand"));
  play.step(48);
  CHECK(play.state.action->activity == play.activity("rain-pool"));
  CHECK(play.events<Stopped>().size() == 1);
  CHECK(play.events<Finished>().empty());
  play.run(Enqueue{play.activity("pine-stand")});
  play.start("copper-vein");
  CHECK(play.state.queue.empty());
}

TEST_CASE("a full bank allows only work whose every drop has a stack") {
  Player play;
  play.fill_bank(29);
  play.set_level("woodcutting", 16);
  play.start("pine-stand");
  play.step(24);
  CHECK(play.events<Stopped>().at(0).lack == Lack::kBankRoom);
  CHECK(play.refusal(Start{play.activity("pine-stand")}) ==
        "Pine stand needs a free slot in the bank");
  play.bank("birds-nest") = 1;
  play.start("pine-stand");
  play.swear("vessith");
  CHECK_THAT(play.refusal(Start{play.activity("pine-stand")}), Contains("free slot"));
  play.room("strongroom") = 1;
  CHECK(play.hero().capacity() == 35);
  play.start("pine-stand");
}

TEST_CASE("an input that a cycle would use up exactly counts as a free slot") {
  Player play;
  play.bank("copper-ore") = 2;
  play.fill_bank(30);
  CHECK_THAT(play.refusal(Start{play.activity("copper-bar")}), Contains("free slot"));
  play.bank("copper-ore") = 1;
  play.start("copper-bar");
}

TEST_CASE("drops follow their weights and quantities") {
  Player play;
  play.set_level("woodcutting", 99);
  play.set_level("mining", 99);
  play.start("loose-scree", 400'000);
  play.run(Enqueue{play.activity("deadfall"), 10'000});
  play.advance(7'000'000);
  CHECK(is_about(play.bank("rough-gem"), 400'000, 150, 25'000));
  CHECK(is_about(play.bank("emerald"), 400'000, 30, 25'000));
  CHECK(is_about(play.bank("amethyst"), 400'000, 15, 25'000));
  CHECK(is_about(play.bank("aether-shard"), 400'000, 5, 25'000));
  CHECK(is_about(play.bank("miners-cape"), 400'000, 1, 2'000));
  CHECK(is_about(play.bank("kindling") - 20'000, 10'000, 1, 2));
}

TEST_CASE("nothing takes the start of a table, and then its entries in order") {
  const Table& table = Player().about("pine-stand").drops.at(1);
  CHECK(pick(table, 4'252'017'623) == 0);  // 99% of 2^32 is 4,252,017,623.04.
  CHECK(pick(table, 4'252'017'624) == 1);
  CHECK(Chance::of(8'500, kWhole).passes(3'650'722'201));  // 85% is 3,650,722,201.6.
  CHECK_FALSE(Chance::of(8'500, kWhole).passes(3'650'722'202));
}

TEST_CASE("double yield doubles a node's own drops, but not xp or a god's extras") {
  const Content content =
      load(edited(pack_files(), "halls.json", R"("chance": 0.09)", R"("chance": 1)"));
  Player once(content);
  once.swear("vessith");
  once.start("pine-stand");
  Player twice = once;
  twice.room("storehouse") = 3;
  once.advance(100'000);
  twice.advance(100'000);
  REQUIRE(once.bank("acorn") * once.bank("birds-nest") > 0);
  CHECK(twice.bank("pine-logs") == 2 * once.bank("pine-logs"));
  CHECK(twice.bank("birds-nest") == 2 * once.bank("birds-nest"));
  CHECK(twice.bank("acorn") == once.bank("acorn"));
  CHECK(twice.xp("woodcutting") == once.xp("woodcutting"));
}

TEST_CASE("a second look doubles finds, and a full bank forfeits them without stopping work") {
  Player play;
  play.set_level("foraging", 99);
  play.start("clover-bank");
  Player full = play;
  play.run(Grant{.wares = {play.id<WareKind>("second-look")}});
  play.advance(int64_t{16} * 400'000);
  CHECK(is_about(play.bank("foragers-cape"), 800'000, 1, 2'000));
  full.bank("clover") = 1;
  full.fill_bank(30);
  full.advance(int64_t{16} * 40'000);
  CHECK(full.bank("foragers-cape") == 0);
  CHECK(full.bank("clover") == 40'001);
}

TEST_CASE("inputs leave when a cycle completes, and if they have gone it only counts") {
  Player play;
  play.set_level("smithing", 10);
  play.bank("iron-ore") = 4;
  play.start("iron-bar");
  play.step(83);
  CHECK(play.bank("iron-ore") == 4);
  play.step();
  CHECK(play.bank("iron-ore") == 2);
  play.run(Sell{play.item("iron-ore"), 1});
  play.step(84);
  CHECK(play.bank("iron-ore") == 1);
  CHECK(play.bank("iron-bar") == 1);
  CHECK(play.xp("smithing") == 11'540 + 1'150);
  CHECK(play.state.stats.actions[play.skill("smithing")] == 2);
}

TEST_CASE("cooking needs its fire, burns for no xp, and stops burning twenty levels on") {
  Player play;
  play.bank("raw-perch") = 40;
  play.set_level("cooking", 10);
  CHECK_THAT(play.refusal(Start{play.activity("cook-perch")}), Contains("Firemaking level 5"));
  play.set_level("firemaking", 5);
  play.start("cook-perch");
  play.advance(10'000);
  CHECK(play.bank("charred-fish") > 0);
  CHECK(play.bank("perch") + play.bank("charred-fish") == 40);
  CHECK(play.xp("cooking") == 11'540 + (520 * play.bank("perch")));
  play.set_level("cooking", 29);
  CHECK_FALSE(play.hero().success(play.about("cook-perch")).certain());
  play.set_level("cooking", 30);
  CHECK(play.hero().success(play.about("cook-perch")).certain());
}

TEST_CASE("a fish's weight is a cube over the part of its band that the level opens") {
  const Player play;
  const Activity& pool = play.about("rain-pool");
  CHECK(weigh(pack(), pool, 1, {5, 90}, 0) == 5);
  CHECK(weigh(pack(), pool, 1, {5, 90}, 0xFFFFFFFF) == 47);  // Just under 5 + 42.5.
  CHECK(weigh(pack(), pool, 31, {5, 90}, 0xFFFFFFFF) == 90);
  CHECK(weigh(pack(), pool, 99, {5, 90}, 0x80000000) == 16);  // 5 + 85 / 8.
}

TEST_CASE("trophy lines are where the authors put them") {
  const auto [water, fish, line, level] =
      GENERATE(Catch::Generators::table<const char*, const char*, int, int>(
          {{"rain-pool", "raw-minnow", 86, 28},
           {"the-cistern", "raw-perch", 1333, 37},
           {"black-tarn", "raw-pike", 17140, 77},
           {"the-drowned-quarry", "raw-pale-fish", 57125, 98},
           {"char-run", "raw-char", 3810, 99}}));
  const Player play;
  const Range band = pack().items[play.item(fish)].grams;
  CHECK(trophy_line(band) == line);
  CHECK(weigh(pack(), play.about(water), level - 1, band, 0xFFFFFFFF) < line);
  CHECK(weigh(pack(), play.about(water), level + 1, band, 0xFFFFFFFF) >= line);
}

TEST_CASE("a record pays xp for its place in the band, and a trophy its bounty once") {
  Player play;
  play.set_level("fishing", 99);
  play.start("rain-pool");
  play.step(24);
  const int64_t grams = play.state.slab.at(0).grams;
  CHECK(play.events<Gained>().at(0).xp_tenths ==
        180 + std::lround(180.0 * static_cast<double>(grams - 5) / 85));
  play.advance(1'000'000);
  CHECK(play.state.slab.at(0).grams == 90);
  CHECK(play.events<Trophy>().size() == 1);
  CHECK(play.state.coins == 30'000);
}

TEST_CASE("resting gives a hitpoint on every tenth tick") {
  Player play;
  play.state.combat.hp = 1;
  play.step(29);
  CHECK(play.state.combat.hp == 3);
  play.start("copper-vein");
  play.step(1'000);
  CHECK(play.state.combat.hp == 10);
}

TEST_CASE("first steps complete in order, one a tick, and pay 750 in all") {
  Player play;
  for (const ItemId item : pack().items.ids()) play.state.stats.items[item] = 10;
  play.state.counts.successes[play.activity("hill-goat")] = 3;
  play.state.stats.offered = play.state.stats.sold = play.state.slots_bought = 1;
  play.step(5);
  CHECK(play.state.coins == 0);
  play.run(SetFirstSteps{false});
  play.step(2);
  CHECK(play.state.coins == 100);
  play.step(20);
  CHECK(play.state.coins == 200);
  play.wear("copper-pick");
  play.step(20);
  CHECK(play.state.coins == 750);
  CHECK(play.events<StepDone>().size() == 13);
}

TEST_CASE("nothing done first changes what the next container or kill gives") {
  const auto next_loot = [](Player play) {
    play.heard.clear();
    play.run(Open{play.item("birds-nest"), 5});
    play.start("hill-goat");
    while (play.events<Killed>().size() < 5) play.step(30);
    std::string loot = encode(play.events<Opened>().at(0), pack().catalog);
    for (const Killed& kill : play.events<Killed>()) loot += encode(kill, pack().catalog);
    return to_base64(loot);
  };
  Player play;
  play.set_level("combat", 40);
  play.bank("birds-nest") = 5;
  const std::string expected = next_loot(play);
  Player other = play;
  other.state.seed = 2;
  CHECK(next_loot(other) != expected);

  play.save_and_reload();
  play.step(1'234);
  CHECK(next_loot(play) == expected);
  for (const char* activity : {"pine-stand", "quarry-rat", "rain-pool"}) {
    play.start(activity);
    play.advance(3'000);
  }
  play.wear("aether-spear");
  CHECK(next_loot(play) == expected);
}

}  // namespace
}  // namespace reprise::idle
