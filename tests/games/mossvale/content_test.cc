// The built-in world, packs with faults, states with faults, and what a player sees.
#include <functional>
#include <map>

#include "tests/games/mossvale/harness.h"
#include "tests/support/effort.h"

namespace reprise::mossvale {
namespace {

using Catch::Contains;

std::string listed(const std::vector<Problem>& problems) {
  std::string lines;
  for (const Problem& problem : problems) lines += problem.to_string() + "\n";
  return lines;
}

std::string problems_of(const std::vector<ContentFile>& files) {
  ContentReader reader(files);
  Game::load(reader);
  return listed(reader.problems());
}

std::string region_at(Vec2 point) { return pack().regions[pack().region_at(point)].name; }

TEST_CASE("The world is 36 by 52 tiles of 32 pixels, in six regions, with a solid border") {
  const Scene world = must(scene(pack(), {}));
  CHECK(world.tile_px == 32);
  CHECK(world.tiles.size() == 52);
  CHECK(world.tiles.front() == std::string(36, 'T'));
  CHECK(world.tiles.back() == std::string(36, 'T'));
  for (const std::string& row : world.tiles) CHECK_THAT(row, Catch::Matches("T[.,:T#H~]{34}T"));
  CHECK(world.regions.size() == 6);
  CHECK(region_at(px(100, 100)) == "Willow Clearing");
  CHECK(region_at(px(1000, 100)) == "North Trail");
  CHECK(region_at(px(100, 832)) == "Old Mill");
  CHECK(region_at(px(1000, 832)) == "Moon Shrine");
  CHECK(region_at(px(100, 1600)) == "Briar Cave");
  CHECK(region_at(px(1000, 1600)) == "Glass Marsh");
  CHECK(listed(Game::audit(pack())).empty());
  CHECK(Game::cap(pack(), Session().state) == Tick{int64_t{60} * 3600});
}

TEST_CASE("Three villagers, four enemies and two each of three items stand where they belong") {
  const Scene world = must(scene(pack(), {}));
  Texts found;
  for (const SceneVillager& one : world.villagers)
    found.push_back(cat(one.name, ": ", region_at(one.position)));
  for (const SceneEnemy& one : world.enemies) {
    found.push_back(cat(one.name, ' ', one.max_hp, one.guardian ? " guards " : ": ",
                        region_at(pack().enemies[one.id].home)));
  }
  CHECK(found == Texts{"Mira: Willow Clearing", "Orin: Old Mill", "Ves: Glass Marsh",
                       "Cave slime 48: Briar Cave", "Mill slime 36: Old Mill",
                       "Shrine guardian 60 guards Moon Shrine", "Trail slime 36: North Trail"});
  std::map<Item, Texts> places;
  for (const ScenePickup& one : world.pickups) places[one.item].push_back(region_at(one.position));
  CHECK(places[Item::kPotion] == Texts{"Briar Cave", "Willow Clearing"});
  CHECK(places[Item::kCrystal] == Texts{"Glass Marsh", "Moon Shrine"});
  CHECK(places[Item::kCoin] == Texts{"Old Mill", "North Trail"});
}

TEST_CASE("A fault in a pack is named with its place") {
  const std::vector<std::pair<Edit, std::string>> faults = {
      {{"tuning.json", "2.5", "33"}, "tuning.json: walkPxPerTick: 33 is outside 0.125 to 32"},
      {{"tuning.json", "potionHp", "potonHp"}, "potionHp: missing"},
      {{"tuning.json", "\"startHp\": 70", "\"startHp\": 101"}, "startHp: is more than baseMaxHp"},
      {{"map.txt", "@", "."}, "map.txt: there is no @ for the hero's start"},
      {{"map.txt", "T.", "TM"}, "line 7, column 12: a second M for villagers[0:mira]"},
      {{"map.txt", "T.", "T?"}, "line 2, column 2"},
      {{"world.json", "\"V\"", "\"M\""}, "marker: the marker M is used twice"},
      {{"world.json", "\"V\"", "\"~\""}, "marker: must be one ASCII character"},
      {{"world.json", "\"rows\": 17", "\"rows\": 16"}, "line 17, column 1 is in 0 regions"},
      {{"world.json", "\"rows\": 17", "\"rows\": 18"}, "line 18, column 1 is in 2 regions"},
      {{"world.json", "\"slot\": \"armour\"", "\"slot\": \"weapon\""},
       "other gear starts in that slot"},
      {{"world.json", "\"giver\": \"mira\"", "\"giver\": \"myra\""},
       "quest.giver: there is no villager"},
      {{"world.json", "\"id\": \"ves\"", "\"id\": \"Ves\""}, "is not an id"},
      {{"world.json", "\"usual\"", "\"unusual\""}, "lines.usual: missing"},
      {{"wording.json", "\"saved\"", "\"$saved\""}, "wording.json: notices.saved: is missing"}};
  for (const auto& [edit, message] : faults)
    CHECK_THAT(problems_of(edited({edit})), Contains(message));
  CHECK_THAT(problems_of({}), Contains("world.json: the file is missing"));
}

TEST_CASE("A damaged pack is either refused or safe to play") {
  Dice dice(Stream{4, 4});
  int played = 0;
  for (int round = 0; round < test::rounds(400); ++round) {
    std::vector<ContentFile> files = edited({});
    std::string& text = files[dice.pick(files.size())].data.data;
    constexpr std::string_view kSlips = "0199-.T@\"x";
    const char slip = kSlips[dice.pick(kSlips.size())];
    text[dice.pick(text.size())] = slip;
    if (!problems_of(files).empty()) continue;
    const Content content = test::load_content<Game>(files);
    Session game(content);
    for (int move = 0; move < 20; ++move) game.let_bot(dice);
    REQUIRE(Game::validate(content, game.saved()));
    ++played;
  }
  CHECK(played > test::rounds(50));
}

TEST_CASE("The audit finds what cannot be reached, and a quest with no crystal") {
  const Edit no_crystal{"world.json", "\"item\": \"crystal\"", "\"item\": \"coin\""};
  const Content content =
      test::load_content<Game>(edited({{"map.txt", "#####::", "#######"}, no_crystal, no_crystal}));
  CHECK(listed(Game::audit(content)) ==
        "map.txt: line 39, column 9: there is no way from the start to cave-slime\n"
        "map.txt: line 38, column 4: there is no way from the start to cave-potion\n"
        "world.json: pickups: the quest needs a crystal, and there is none\n");
}

TEST_CASE("The content's bytes cover its figures and leave out its words") {
  const auto bytes = [](const std::vector<Edit>& edits) {
    const Content content = test::load_content<Game>(edited(edits));
    return encode(content, content.catalog);
  };
  CHECK(bytes({{"world.json", "You came!", "Hello."}, {"wording.json", "Game saved", "Saved"}}) ==
        bytes({}));
  CHECK(bytes({{"tuning.json", "58", "59"}}) != bytes({}));
  CHECK(bytes({{"map.txt", "@.", ".@"}}) != bytes({}));
}

TEST_CASE("An unsound state is refused by the name of its field") {
  const std::vector<std::pair<std::string, std::function<void(State&)>>> faults = {
      {"world.hero.position: it is off", [](State& s) { s.world.hero.position.x = {kMinInt64}; }},
      {"world.hero.position: it is inside",
       [](State& s) { s.world.hero.position.x = px(42) - kHair; }},
      {"world.hero.facing", [](State& s) { s.world.hero.facing = Direction::kNone; }},
      {"world.hero.hp: 101", [](State& s) { s.world.hero.hp = 101; }},
      {"world.hero.hp: 0", [](State& s) { s.world.hero.hp = 0; }},
      {"world.hero.level", [](State& s) { s.world.hero.level = INT32_MAX; }},
      {"world.hero.xp", [](State& s) { s.world.hero.xp = 12; }},
      {"world.hero.items.coin", [](State& s) { s.world.hero.items[Item::kCoin] = -1; }},
      {"world.hero.equipped",
       [](State& s) { s.world.hero.equipped[GearSlot::kArmour] = GearId::at(0); }},
      {"world.hero.cooldownTicks", [](State& s) { s.world.hero.cooldown_ticks = 24; }},
      {"world.enemies: there are 3", [](State& s) { s.world.enemies.resize(3); }},
      {"world.enemies[1].id", [](State& s) { s.world.enemies[1].id = {}; }},
      {"world.enemies[0].hp", [](State& s) { s.world.enemies[0].hp = 49; }},
      {"world.enemies[0].pauseTicks", [](State& s) { s.world.enemies[0].pause_ticks = -1; }},
      {"world.enemies[2].position", [](State& s) { s.world.enemies[2].position.y = Fixed::max(); }},
      {"world.collected: an id", [](State& s) { s.world.collected.resize(1); }},
      {"world.collected: cave-potion",
       [](State& s) {
         while (s.world.collected.push_back(PickupId::at(0))) {
         }
       }},
      {"world.quest",
       [](State& s) {
         s.world.quest = QuestStep::kRecoverCrystal;
         s.world.enemies[2].hp = 0;
       }},
      {"slot.hero.position", [](State& s) { s.slot = World{}; }},
      {"modal", [](State& s) { s.modal = Modal::kDefeat; }},
      {"dialogue.villager", [](State& s) { s.modal = Modal::kDialogue; }},
      {"region", [](State& s) { s.region = {}; }},
      {"toasts.until", [](State& s) { s.toasts.push_back({.until = Tick{kMaxInt64}}); }},
      {"finishedTick: 2", [](State& s) { s.finished_tick = Tick{2}; }},
      {"finishedTick: 0", [](State& s) { s.world.quest = QuestStep::kExplore; }}};
  for (const auto& [message, spoil] : faults) {
    Session game;
    spoil(game.state);
    CHECK_THAT(why(Game::validate(pack(), game.saved())), Catch::StartsWith(message));
  }
}

TEST_CASE("A save settles into a pack with a new enemy, a new tree and lower figures") {
  const Content next = test::load_content<Game>(edited(
      {{"world.json", "\"enemies\": [",
        R"("enemies": [{"id": "bog-slime", "name": "Bog slime", "marker": "b", "hp": 9, "xp": 1, "damageHp": 1, "halfPx": 8, "chasePxPerTick": 1},)"},
       {"map.txt", "T..", "TTb"},
       {"world.json", "\"hp\": 48", "\"hp\": 20"}}));
  Session game;
  game.slay("mill-slime");
  game.hero().position = px(48, 48);
  game.run(SaveSlot{});
  State moved = must(decode<State>(encode(game.state, pack().catalog), next.catalog));
  Game::settle(next, moved, game.tick);
  CHECK(Game::validate(next, {moved, game.tick}));
  CHECK(moved.world.hero.position == next.start);
  std::vector<int32_t> health;
  for (const Enemy& enemy : moved.slot.value().enemies) health.push_back(enemy.hp);
  CHECK(health == std::vector{9, 20, 0, 60, 36});
}

std::string picture_of(const Session& game) { return Game::picture(*game.content, game.saved()); }

TEST_CASE("The picture shows the interface, and each modal") {
  Session game;
  game.run(SaveSlot{});
  for (const char* text :
       {"THE WILLOW WOODS  Mossvale  [LV 1]", "Quest: Find Mira in Willow Clearing",
        "* WILLOW CLEARING", "HP [#######---] 70/100", "XP [----------] 0/12",
        "Iron sword     ATK 18", "<Mira>", "( Game saved )", "Explore, collect"}) {
    CHECK_THAT(picture_of(game), Contains(text));
  }
  game.run(OpenInventory{});
  CHECK_THAT(picture_of(game), Contains("[2] Leather armour    blocks 4      Unequip"));
  game.run(Resume{});
  game.hero().position = px(368, 240);
  game.run(Talk{});
  CHECK_THAT(picture_of(game), Contains("WILLOW CLEARING - VILLAGER") &&
                                   Contains("He will know why.") && Contains("[E] Continue"));
  game.run(Resume{});
  game.hero().hp = 1;
  game.meet("cave-slime", {});
  game.step();
  CHECK_THAT(picture_of(game), Contains("The woods went quiet") && Contains("[R] Rest & return") &&
                                   Contains("[L] Load save") && Contains("[##########] 48/48"));
}

TEST_CASE("The camera follows the hero and stops at the world's edges") {
  const auto drawn_at = [](Vec2 position) {
    Session game;
    game.hero().position = position;
    const std::string text = picture_of(game);
    const size_t at = text.find('@');
    // From the playfield's corner, inside the header and the frame.
    return std::pair<size_t, size_t>{at - text.rfind('\n', at) - 2,
                                     split_lines(text.substr(0, at)).size() - 4};
  };
  CHECK(drawn_at(kCrossroads) == std::pair<size_t, size_t>{27, 8});
  CHECK(drawn_at(kCrossroads + px(40, 200)) == std::pair<size_t, size_t>{27, 8});
  CHECK(drawn_at(px(48, 48)) == std::pair<size_t, size_t>{3, 1});
  CHECK(drawn_at(px(1104, 1616)) == std::pair<size_t, size_t>{51, 15});
}

TEST_CASE("Every picture is ASCII within 80 by 22") {
  const Content wordy = test::load_content<Game>(
      edited({{"world.json", "You came!", std::string(2000, 'a') + "\\u001b\\u00e9"},
              {"wording.json", "Find Mira", std::string(200, 'b')}}));
  Session game(wordy);
  for (Dice dice(Stream{2, 2}); game.tick < Tick{4000}; game.let_bot(dice)) {
    const std::string text = picture_of(game);
    const std::vector<std::string_view> lines = split_lines(text);
    REQUIRE(lines.size() <= 22);
    REQUIRE(std::ranges::max(lines, {}, &std::string_view::size).size() <= 80);
    REQUIRE(std::ranges::all_of(text, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
  }
}

TEST_CASE("Keys become commands only when one is needed and allowed") {
  Session game;
  const auto press = [&](std::string_view held, std::string_view pressed) {
    const std::optional<Command> command = Game::press(pack(), game.state, {held, pressed});
    if (command) game.run(*command);
    return command.has_value();
  };
  CHECK_FALSE(press("", "elrh19"));
  CHECK(press("wd", "wd"));
  CHECK(game.state.held == Direction::kNorthEast);
  CHECK_FALSE(press("wd", ""));
  CHECK(press("wad", "a"));
  CHECK(game.state.held == Direction::kNorth);
  CHECK(press("", ""));
  CHECK(press(" ", " "));
  game.step(22);
  CHECK_FALSE(press(" ", ""));
  game.step();
  CHECK(press(" ", ""));
  for (const char* key : {"k", "i", "h", "1", "i"}) CHECK(press("", key));
  CHECK(game.hero().hp == 100);
  CHECK(game.shown().attack_hp == 12);
  CHECK(press("", "l"));
  CHECK(game.hero().hp == 70);
  game.hero().position = px(368, 240);
  CHECK(press("", "e"));
  CHECK(press("", "\n"));
  CHECK(game.state.world.quest == QuestStep::kSpeakWithOrin);
  CHECK(game.state.modal == Modal::kNone);
}

}  // namespace
}  // namespace reprise::mossvale
