// Every figure of the rules, with each reach and each wait tried on both sides of its edge.
#include <map>

#include "sim/kernel/math/fixed_math.h"
#include "tests/games/mossvale/harness.h"

namespace reprise::mossvale {
namespace {

using Catch::Contains;

// A slanted offset of exactly this length, and the nearest one beyond it.
Vec2 at_reach(int64_t distance) {
  const Fixed fifth = px(distance) / 5;
  return distance % 5 == 0 ? Vec2{fifth * 3, fifth * 4} : px(distance, 0);
}
Vec2 past_reach(int64_t distance) { return at_reach(distance) + Vec2{kHair, {}}; }

TEST_CASE("The hero starts in Willow Clearing with 70 of 100 HP, a potion and the starter gear") {
  Session game;
  CHECK(game.shown().region == "Willow Clearing");
  CHECK(game.hero().level == 1);
  CHECK(game.hero().hp == 70);
  CHECK(game.shown().max_hp == 100);
  CHECK(game.hero().xp == 0);
  CHECK(game.shown().xp_needed == 12);
  CHECK(game.hero().items.values == std::array{1, 0, 0});
  CHECK(pack().gear[game.hero().equipped[GearSlot::kWeapon]].name == "Iron sword");
  CHECK(pack().gear[game.hero().equipped[GearSlot::kArmour]].name == "Leather armour");
  CHECK(game.shown().attack_hp == 12 + 6);
  CHECK(game.shown().armour_hp == 4);
}

TEST_CASE("The hero walks 2.5 pixels a tick in all eight directions, and faces that way") {
  const Fixed slant{7'592'501'250};  // 2.5 / sqrt(2).
  const Fixed straight = Fixed::ratio(5, 2);
  const std::map<Direction, Vec2> strides = {
      {Direction::kNorth, {{}, -straight}}, {Direction::kNorthEast, {slant, -slant}},
      {Direction::kEast, {straight, {}}},   {Direction::kSouthEast, {slant, slant}},
      {Direction::kSouth, {{}, straight}},  {Direction::kSouthWest, {-slant, slant}},
      {Direction::kWest, {-straight, {}}},  {Direction::kNorthWest, {-slant, -slant}}};
  for (const auto& [direction, each] : strides) {
    Session game;
    game.hero().position = kCrossroads;
    game.run(Move{direction});
    game.step(10);
    game.run(Move{});
    game.step(10);
    CHECK(game.hero().position == kCrossroads + (each * px(10)));
    CHECK(game.hero().facing == direction);
  }
}

TEST_CASE("Trees, walls, buildings and water stop the hero, who slides along them") {
  for (const auto& [symbol, cell] :
       std::map<char, Cell>{{'T', {1, 0}}, {'#', {4, 40}}, {'H', {4, 3}}, {'~', {23, 14}}}) {
    REQUIRE(pack().map.symbol(cell) == symbol);
    Session game;
    const Vec2 below = pack().map.box({cell.column, cell.row + 1}).centre;
    game.hero().position = below;
    game.run(Move{Direction::kNorth});
    game.step(30);
    CHECK(game.hero().position == below + px(0, -6));
    game.run(Move{Direction::kNorthEast});
    game.step(4);
    CHECK(game.hero().position.y == below.y - px(6));
    CHECK(game.hero().position.x.round() == below.x.round() + 7);
  }
}

TEST_CASE("Crossing into a region is told once") {
  Session game;
  game.hero().position = px(571, 100);
  game.run(Move{Direction::kEast});
  game.step();
  CHECK(game.shown().region == "Willow Clearing");
  game.step();
  CHECK(game.shown().region == "North Trail");
  game.step(5);
  CHECK(game.events<RegionEntered>().size() == 1);
}

TEST_CASE("Talking reaches 70 pixels, and the hint names the villager") {
  Session game;
  const Vec2 mira = pack().villagers[id_of<VillagerKind>("mira")].position;
  game.hero().position = mira + past_reach(70);
  game.step();
  CHECK(game.shown().hint == "Explore, collect and follow the story");
  CHECK(game.refusal(Talk{}) == "nobody is near enough to talk to");
  game.hero().position = mira + at_reach(70);
  game.step(3);
  CHECK(game.shown().hint == "Mira is nearby · E to talk");
  CHECK(game.events<Hint>().size() == 1);
  game.run(Talk{});
  CHECK(game.shown().speech.value().name == "Mira");
  CHECK(game.events<Dialogue>().size() == 1);
}

TEST_CASE("Of two villagers in reach, the nearer answers") {
  const Content loud =
      test::load_content<Game>(edited({{"tuning.json", "\"talkPx\": 70", "\"talkPx\": 4000"}}));
  Session game(loud);
  CHECK_THAT(game.visit("ves"), Contains("pools"));
  CHECK_THAT(game.visit("mira"), Contains("You came"));
}

TEST_CASE("An item is collected within 22 pixels, once") {
  Session game;
  const Vec2 potion = pack().pickups[id_of<PickupKind>("clearing-potion")].position;
  game.hero().position = potion + past_reach(22);
  game.step();
  CHECK(game.hero().items[Item::kPotion] == 1);
  game.hero().position = potion + at_reach(22);
  game.step(5);
  CHECK(game.hero().items[Item::kPotion] == 2);
  CHECK(game.events<Collected>().size() == 1);
  game.take("trail-coin");
  game.take("marsh-crystal");
  CHECK(game.hero().items.values == std::array{2, 1, 1});
  CHECK(game.shown().toasts ==
        Texts{"Health potion collected", "Gold coin collected", "Moon crystal collected"});
}

TEST_CASE("A toast lasts 150 ticks, paused or not, and a fourth pushes out the first") {
  Session game;
  game.run(SaveSlot{});
  game.run(OpenInventory{});
  game.step(149);
  CHECK(game.shown().toasts == Texts{"Game saved"});
  game.step();
  CHECK(game.shown().toasts.empty());
  game.run(UsePotion{});
  game.run(SaveSlot{});
  game.run(LoadSlot{});
  game.run(SaveSlot{});
  CHECK(game.shown().toasts == Texts{"Game saved", "Save loaded", "Game saved"});
  CHECK(game.events<Toast>().size() == 5);
}

TEST_CASE("An enemy gives chase within 180 pixels, at 0.75 a tick, and the hint warns of it") {
  Session game;
  const Enemy& slime = game.meet("trail-slime", past_reach(180));
  game.step();
  CHECK(slime.position == kCrossroads + past_reach(180));
  CHECK(game.state.hint.kind == HintKind::kExplore);
  game.meet("trail-slime", px(180, 0));
  game.step(4);
  CHECK(slime.position == kCrossroads + px(177, 0));
  CHECK(game.shown().hint == "An enemy is nearby · Space to attack");
  game.meet("trail-slime", px(-30, 40));
  game.step();
  CHECK(slime.position ==
        kCrossroads + px(-30, 40) + Vec2{Fixed::ratio(45, 100), Fixed::ratio(-6, 10)});
}

TEST_CASE("From any side, an enemy comes at full speed and within half a degree of straight") {
  for (int64_t i = 0; i < 2000; ++i) {
    const Fixed angle = kPi * i / 1000;
    const Vec2 outward{cos(angle), sin(angle)};
    Session game;
    const Enemy& slime = game.meet("mill-slime", outward * px(40));
    const Vec2 from = slime.position;
    game.step();
    const Vec2 back = from - slime.position;
    REQUIRE((length(back) - Fixed::ratio(3, 4)).abs() <= kHair);
    REQUIRE(dot(back, outward) >= Fixed::ratio(3, 4) * cos(kPi / 360));
  }
}

TEST_CASE("An enemy hits within 24 pixels for 10 less the armour, then pauses 60 ticks") {
  const std::string name = GENERATE("trail-slime", "mill-slime", "cave-slime", "shrine-guardian");
  Session game;
  game.meet(name, past_reach(24));
  game.step();
  CHECK(game.hero().hp == 70);
  game.meet(name, at_reach(24));
  game.step();
  CHECK(game.hero().hp == 64);
  game.hero().equipped[GearSlot::kArmour] = {};
  game.step(59);
  CHECK(game.hero().hp == 64);
  game.step();
  CHECK(game.hero().hp == 54);
  CHECK(game.events<HeroHit>().back().damage_hp == 10);
}

TEST_CASE("A hit does 1 damage through any armour") {
  const Content plated =
      test::load_content<Game>(edited({{"world.json", "\"bonusHp\": 4", "\"bonusHp\": 50"}}));
  Session game(plated);
  game.meet("mill-slime", {});
  game.step();
  CHECK(game.hero().hp == 69);
}

TEST_CASE("An attack strikes every enemy within 58 pixels, even behind, and knocks it back 18") {
  Session game;
  game.hero().facing = Direction::kEast;
  const Enemy& ahead = game.meet("trail-slime", at_reach(58));
  const Enemy& behind = game.meet("cave-slime", px(-30, 0));
  const Enemy& beyond = game.meet("mill-slime", past_reach(58));
  const Enemy& on_top = game.meet("shrine-guardian", {});
  game.run(Attack{});
  CHECK(ahead.hp == 36 - 18);
  CHECK(behind.hp == 48 - 18);
  CHECK(beyond.hp == 36);
  CHECK(on_top.hp == 60 - 18);
  CHECK(ahead.position == kCrossroads + px(76, 0));
  CHECK(behind.position == kCrossroads + px(-48, 0));
  CHECK(on_top.position == kCrossroads + px(18, 0));
  CHECK(game.events<EnemyHit>().size() == 3);
  CHECK(game.events<Swung>().at(0).facing == Direction::kEast);
}

TEST_CASE("Knockback stops at a wall") {
  Session game;
  game.hero().position = px(80, 848);
  game.enemy("shrine-guardian").position = px(50, 848);
  game.run(Attack{});
  CHECK(game.enemy("shrine-guardian").position == px(32 + 14, 848));
}

TEST_CASE("The sword's arc shows for 10 ticks, and it is ready again after 23, or 0.38 s") {
  Session game;
  game.run(Attack{});
  game.step(9);
  CHECK(game.shown().sweep_ticks == 1);
  game.step();
  CHECK(game.shown().sweep_ticks == 0);
  game.step(12);
  CHECK(game.refusal(Attack{}) == "the next attack is ready in 1 tick");
  game.step();
  CHECK(game.apply(Attack{}));
}

TEST_CASE("An attack does 12, 4 more a level, and 6 more with the sword") {
  const auto [level, armed, damage] = GENERATE(Catch::Generators::table<int, bool, int>(
      {{1, false, 12}, {1, true, 18}, {2, true, 22}, {5, false, 28}}));
  Session game;
  game.hero().level = level;
  if (!armed) game.hero().equipped[GearSlot::kWeapon] = {};
  const Enemy& guardian = game.meet("shrine-guardian", {});
  game.run(Attack{});
  CHECK(guardian.hp == 60 - damage);
}

TEST_CASE("A slime gives 12 XP and the guardian 24, and the defeated do nothing more") {
  const auto [name, xp] = GENERATE(Catch::Generators::table<std::string, int>(
      {{"trail-slime", 12}, {"mill-slime", 12}, {"cave-slime", 12}, {"shrine-guardian", 24}}));
  Session game;
  game.hero().level = 9;
  game.slay(name);
  CHECK_THAT(game.shown().toasts.at(0), Catch::EndsWith(cat(" defeated · +", xp, " XP")));
  game.step(100);
  game.run(Attack{});
  CHECK(game.hero().xp == xp);
  CHECK(game.hero().hp == 70);
}

TEST_CASE("A level takes 12 XP times the level, adds 20 HP and heals") {
  Session game;
  game.slay("trail-slime");
  CHECK(std::array{game.hero().level, game.hero().xp, game.hero().hp} == std::array{2, 0, 120});
  CHECK(game.shown().toasts == Texts{"Trail slime defeated · +12 XP", "Level 2 · health restored"});
  game.hero().xp = 11;
  game.hero().hp = 5;
  game.slay("mill-slime");
  CHECK(std::array{game.hero().level, game.hero().xp, game.hero().hp} == std::array{2, 23, 5});
  game.slay("cave-slime");
  CHECK(std::array{game.hero().level, game.hero().xp, game.hero().hp} == std::array{3, 11, 140});
}

TEST_CASE("One reward can bring several levels, up to the top one") {
  const Content rich =
      test::load_content<Game>(edited({{"world.json", "\"xp\": 24", "\"xp\": 100"}}));
  Session game(rich);
  game.slay("shrine-guardian");
  CHECK(game.hero().level == 4);
  CHECK(game.hero().xp == 100 - 12 - 24 - 36);
  game.hero().level = 999;
  game.hero().xp = (999 * 12) - 1;
  game.slay("mill-slime");
  CHECK(game.hero().level == 999);
  CHECK(Game::validate(rich, game.saved()));
}

TEST_CASE("A potion restores up to 35 HP and is used up, but never at full health") {
  Session game;
  game.hero().items[Item::kPotion] = 2;
  game.hero().hp = 64;
  CHECK(game.refusal(UsePotion{}) == "the inventory is closed: open it first");
  game.run(OpenInventory{});
  game.run(UsePotion{});
  CHECK(game.hero().hp == 99);
  game.hero().hp = 100;
  CHECK(game.refusal(UsePotion{}) == "health is full already");
  game.hero().hp = 99;
  game.run(UsePotion{});
  CHECK(game.hero().hp == 100);
  CHECK(game.shown().toasts == Texts{"Potion used · +35 HP", "Potion used · +1 HP"});
  game.hero().hp = 1;
  CHECK(game.refusal(UsePotion{}) == "there are no potions left");
}

TEST_CASE("Gear comes off and goes on in the inventory") {
  Session game;
  const GearId sword = id_of<GearKind>("iron-sword");
  CHECK(game.refusal(Unequip{sword}) == "the inventory is closed: open it first");
  game.run(OpenInventory{});
  CHECK(game.refusal(Equip{sword}) == "iron-sword is equipped already");
  CHECK(game.refusal(Equip{}) == "gear: name the piece by its id");
  CHECK(game.refusal(Unequip{}) == "gear: name the piece by its id");
  game.run(Unequip{sword});
  game.run(Unequip{id_of<GearKind>("leather-armour")});
  CHECK(game.refusal(Unequip{sword}) == "iron-sword is not equipped");
  CHECK(game.shown().attack_hp == 12);
  game.run(Equip{sword});
  CHECK(game.shown().attack_hp == 18);
  CHECK(game.shown().armour_hp == 0);
}

TEST_CASE("A dialogue or the inventory pauses the world") {
  const bool talking = GENERATE(true, false);
  Session game;
  game.hero().position = pack().villagers[id_of<VillagerKind>("mira")].position;
  game.enemy("cave-slime").position = game.hero().position;
  game.step();
  game.run(Attack{});
  game.run(talking ? Command{Talk{}} : Command{OpenInventory{}});
  game.run(Move{Direction::kSouth});
  const World before = game.state.world;
  game.step(500);
  CHECK(test::differences(before, game.state.world, pack().catalog).empty());
  CHECK(game.refusal(Attack{}) ==
        (talking ? "a dialogue is open: resume first" : "the inventory is open: resume first"));
  CHECK_THAT(game.refusal(Talk{}), Contains("is open"));
  CHECK_THAT(game.refusal(OpenInventory{}), Contains("is open"));
  game.run(Resume{});
  CHECK(game.refusal(Resume{}) == "there is no dialogue or inventory to close");
  game.step(2);
  CHECK(game.hero().position == before.hero.position + px(0, 5));
  CHECK(game.hero().cooldown_ticks == 21);
  CHECK(game.events<ModalChanged>().size() == 2);
}

TEST_CASE("At 0 HP the woods go quiet, until the hero rests or loads") {
  Session game;
  const Vec2 start = game.hero().position;
  CHECK(game.refusal(Rest{}) == "only a defeated hero can rest");
  CHECK(game.refusal(LoadSlot{}) == "nothing has been saved yet");
  game.run(SaveSlot{});
  game.hero().hp = 7;
  game.meet("cave-slime", {}).hp = 5;
  game.step();
  CHECK(game.state.modal == Modal::kNone);
  game.meet("mill-slime", {});
  game.meet("trail-slime", {});
  game.step(100);
  CHECK(game.hero().hp == 0);
  CHECK(game.events<HeroHit>().size() == 2);
  CHECK(game.state.modal == Modal::kDefeat);
  game.save_and_reload();
  for (const Command& command :
       std::vector<Command>{Attack{}, Talk{}, OpenInventory{}, Resume{}, UsePotion{}, SaveSlot{}}) {
    CHECK(game.refusal(command) == "the hero is defeated: rest or load first");
  }
  const bool rests = GENERATE(true, false);
  game.run(rests ? Command{Rest{}} : Command{LoadSlot{}});
  CHECK(game.state.modal == Modal::kNone);
  CHECK(game.hero().position == start);
  CHECK(game.shown().region == "Willow Clearing");
  CHECK(game.hero().hp == (rests ? 100 : 70));
  CHECK(game.enemy("cave-slime").hp == (rests ? 5 : 48));
}

TEST_CASE("Load restores the whole saved world, but not the keys held") {
  Session game;
  game.visit("mira");
  game.take("mill-coin");
  game.meet("cave-slime", px(40, 0));
  game.run(Attack{});
  game.run(SaveSlot{});
  const World kept = game.state.world;
  for (Dice dice(Stream{1, 1}); game.tick < Tick{3000};) {
    game.let_bot(dice);
    game.state.slot = kept;
  }
  REQUIRE(game.hero().level > kept.hero.level);
  game.run(Move{Direction::kWest});
  game.run(LoadSlot{});
  CHECK(test::differences(kept, game.state.world, pack().catalog).empty());
  CHECK(game.state.held == Direction::kWest);
  CHECK(game.shown().toasts.back() == "Save loaded");
}

TEST_CASE("The quest has five steps, and Mira pays a potion and 12 XP for the crystal") {
  Session game;
  game.hero().level = 9;
  const std::string ves_before = game.visit("ves");
  game.visit("orin");
  CHECK(game.shown().quest == "Find Mira in Willow Clearing");
  CHECK_THAT(game.visit("mira"), Contains("Orin at the Old Mill"));
  game.visit("mira");
  CHECK(game.shown().quest == "Speak with Orin at the Old Mill");
  CHECK_THAT(game.visit("orin"), Contains("Defeat it, then collect the moon crystal"));
  game.slay("trail-slime");
  game.take("shrine-crystal");
  CHECK(game.shown().toasts.back() == "Moon crystal recovered · return to Mira.");
  CHECK_THAT(game.visit("mira"), Contains("While the guardian stands"));
  CHECK(game.shown().quest == "Recover the moon crystal at the Moon Shrine");
  game.slay("shrine-guardian");
  CHECK(game.visit("ves") == ves_before);
  game.visit("orin");
  CHECK(game.shown().quest == "Return the crystal to Mira");
  CHECK_FALSE(Game::finished(game.state));

  game.run(SaveSlot{});
  game.step(41);
  game.visit("mira");
  game.visit("mira");
  CHECK(game.shown().quest == "The moon road is open — explore Mossvale.");
  CHECK(game.hero().items.values == std::array{2, 0, 0});
  CHECK(game.hero().xp == 12 + 24 + 12);
  CHECK(game.visit("ves") != ves_before);
  CHECK(game.events<QuestAdvanced>().size() == 4);

  game.step(10);
  game.run(LoadSlot{});
  CHECK(Game::finished(game.state));
  game.visit("mira");
  CHECK(game.state.finished_tick == Tick{42});
}

TEST_CASE("Defeating the guardian early does not strand the quest, and Mira wants the crystal") {
  Session game;
  game.slay("shrine-guardian");
  CHECK(game.state.world.quest == QuestStep::kFindMira);
  game.visit("mira");
  CHECK_THAT(game.visit("orin"), Contains("already"));
  CHECK_THAT(game.visit("mira"), Contains("your hands are empty"));
  CHECK(game.state.world.quest == QuestStep::kReturnCrystal);
  game.take("marsh-crystal");
  CHECK(game.shown().toasts.back() == "Moon crystal recovered · return to Mira.");
  game.visit("mira");
  CHECK(Game::finished(game.state));
}

}  // namespace
}  // namespace reprise::mossvale
