// Reading a pack, and the design of the built-in level.
#include <deque>
#include <unordered_set>

#include "sim/kernel/schema/names.h"
#include "tests/games/platformer/room.h"
#include "tests/support/effort.h"
#include "tests/support/files.h"

namespace reprise::platformer {
namespace {

std::string problems_of(const std::vector<ContentFile>& files) {
  ContentReader reader(files);
  Game::load(reader);
  std::string lines;
  for (const Problem& problem : reader.problems()) lines += problem.to_string() + "\n";
  return lines;
}

std::vector<ContentFile> edited(std::string_view file, std::string_view from, std::string_view to) {
  std::vector<ContentFile> files = test::builtin_files(table());
  std::string& text = file_text(files, file);
  text.replace(text.find(from), from.size(), to);
  return files;
}

TEST_CASE("faults of the level are given by line and column") {
  CHECK(problems_of(pack_with({"...", "###"})) ==
        "level.txt: there is no start; mark one with > or <\n");
  CHECK(problems_of(pack_with({"..#..#.", ">.S.kk<", "#######"})) ==
        "level.txt: line 2, column 7: a second start\n"
        "level.txt: line 2, column 3: there is no room here for the hero to regrow\n"
        "level.txt: line 2, column 6: a second boss\n"
        "level.txt: line 2, column 6: there is no room here for king\n");
  CHECK_THAT(problems_of(pack_with({"..", ">z"})),
             Catch::StartsWith("level.txt: line 2, column 2: \"z\" is not a tile"));
  const auto crowded = [](char symbol, size_t count) {
    return problems_of(pack_with(under_sky(1, {">" + std::string(count, symbol)})));
  };
  CHECK(crowded('b', 24).empty());
  CHECK(crowded('b', 25) == "level.txt: line 2, column 26: more than 24 enemies\n");
  CHECK(crowded('*', 64).empty());
  CHECK(crowded('*', 65) == "level.txt: line 2, column 66: more than 64 buds\n");
  CHECK(crowded('=', 300).empty());
}

TEST_CASE("faults of the figures are given by path") {
  const auto tuning = [](std::string_view from, std::string_view to) {
    return problems_of(edited("tuning.json", from, to));
  };
  const auto enemies = [](std::string_view from, std::string_view to) {
    return problems_of(edited("enemies.json", from, to));
  };
  CHECK(tuning("5.75", "-1") == "tuning.json: jump.speed: -1 is outside 0 to 512\n");
  CHECK(tuning("\"coyoteTicks\": 6,", "") == "tuning.json: jump.coyoteTicks: is missing\n");
  CHECK_THAT(tuning("coyoteTicks", "coyoteTick"), Catch::Contains("did you mean"));
  CHECK(tuning("\"keptPercent\": 75", "\"keptPercent\": 101") ==
        "tuning.json: grapple.keptPercent: 101 is outside 0 to 100\n");
  CHECK(enemies("\"signalTicks\": 24", "\"signalTicks\": 23") ==
        "enemies.json: [1:beetle].attacks[0].signalTicks: 23 is outside 24 to 10000\n");
  CHECK_THAT(enemies("\"w\"", "\"b\""), Catch::Contains("symbol: is taken by beetle"));
  CHECK(problems_of({}) ==
        "tuning.json: the file is missing\nenemies.json: the file is missing\n"
        "level.txt: the file is missing\n");
}

TEST_CASE("a name is not part of the content's hash, and a figure is") {
  const auto bytes = [](const std::vector<ContentFile>& files) {
    const Content content = test::load_content<Game>(files);
    return encode(content, content.catalog);
  };
  const std::string plain = encode(builtin(), builtin().catalog);
  CHECK((bytes(edited("enemies.json", "Bark beetle", "Weevil")) == plain));
  CHECK((bytes(edited("tuning.json", "5.75", "5.5")) != plain));
  CHECK((bytes(edited("level.txt", "*", ".")) != plain));
}

TEST_CASE("the manual lists every figure of the tuning") {
  const std::string manual = test::source_file("docs/platformer.md");
  for (const Field& group : kTypeOf<Tuning>.fields()) {
    for (const Field& figure : group.type->fields()) {
      const std::string path = cat('`', group.name, '.', json_name(figure.name), '`');
      INFO(path);
      CHECK(manual.find(path) != std::string::npos);
    }
  }
}

// States that agree in all of this are taken for one, which keeps the search small.
uint64_t likeness(const State& state) {
  const Hero& hero = state.hero;
  uint64_t key = 0;
  for (const int64_t part :
       {hero.position.x.floor() / 12, hero.position.y.floor() / 12, hero.velocity.x.round() / 3,
        hero.velocity.y.round() / 4, static_cast<int64_t>(hero.move),
        hero.move == Move::kSwing ? 0 : int64_t{hero.move_ticks} / 5,
        int64_t{hero.double_jump_spent}, int64_t{hero.air_dash_spent},
        int64_t{hero.timers[Timer::kDashCooldown] != 0}, int64_t{state.broken_branches[0]},
        int64_t{state.broken_branches[1]}}) {
    key = (key * 1'000'003) + static_cast<uint64_t>(part);
  }
  return key;
}

// Each is the commands of one choice: the first lets a button go so that the second presses it.
std::vector<std::array<Command, 2>> choices() {
  std::vector<std::array<Command, 2>> all;
  for (const int side : {1, 0, -1}) {
    for (Buttons buttons : {Buttons{}, Buttons{.up = true, .jump = true}, Buttons{.dash = true},
                            Buttons{.down = true, .jump = true}, Buttons{.vine = true}}) {
      buttons.left = side == -1;
      buttons.right = side == 1;
      all.push_back({Buttons{}, buttons});
      if (buttons.up) all.push_back({buttons, buttons});
    }
  }
  return all;
}

// Tries every choice of buttons every five ticks from where an upgrade lies, with those before it
// and no enemies, going back up to 8 tiles. Says whether a shrine further on can be reached.
bool gets_past(Upgrade upgrade, bool owned) {
  const auto order = static_cast<size_t>(upgrade);
  const std::string letter(1, symbol::kUpgrades[order]);
  const Content content = test::load_content<Game>(edited("level.txt", letter, "."));
  const Cell from = builtin().map.find(letter).at(0);
  Setup setup;
  std::fill_n(setup.upgrades.values.begin(), order + (owned ? 1 : 0), true);
  State first = test::must(Game::start(content, setup, 1));
  first.enemies.clear();
  first.hero.position = content.standing(from, content.hero_half);
  first.hero.grounded = false;

  const std::vector<std::array<Command, 2>> all = choices();
  const Fixed leftmost = content.map.edge(from.column - 8);
  Game::Context context{content};
  std::unordered_set<uint64_t> seen;
  for (std::deque<State> open{first}; !open.empty(); open.pop_front()) {
    for (const auto& [release, press] : all) {
      State state = open.front();
      static_cast<void>(Game::apply(context, state, release));
      static_cast<void>(Game::apply(context, state, press));
      for (int tick = 0; tick < 5; ++tick) Game::step(context, state);
      if (state.shrine.column > from.column || state.upgrades.values != setup.upgrades.values)
        return true;
      if (state.hero.health == first.hero.health && state.hero.position.x >= leftmost &&
          seen.insert(likeness(state)).second) {
        open.push_back(state);
      }
    }
  }
  return false;
}

TEST_CASE("a search finds a way past each upgrade's obstacle with it, and none without") {
  for (const Upgrade upgrade :
       kEnumValues<Upgrade> | std::views::take(test::rounds(kEnumSize<Upgrade>))) {
    INFO(enumerator_name(kTypeOf<Upgrade>, static_cast<size_t>(upgrade)));
    CHECK(gets_past(upgrade, true));
    if (test::kFullEffort) CHECK(!gets_past(upgrade, false));
  }
}

// The columns that can be flooded from the start, through anything but rock and `barrier`.
int32_t furthest_column(char barrier) {
  const TileMap& map = builtin().map;
  std::vector<bool> wet(map.symbols.size());
  int32_t furthest = 0;
  for (std::vector<Cell> open{builtin().level.start}; !open.empty();) {
    const auto [column, row] = open.back();
    open.pop_back();
    if (map.solid({column, row}) || map.symbol({column, row}) == barrier ||
        wet[map.index({column, row})]) {
      continue;
    }
    wet[map.index({column, row})] = true;
    furthest = std::max(furthest, column);
    open.insert(open.end(),
                {{column - 1, row}, {column + 1, row}, {column, row - 1}, {column, row + 1}});
  }
  return furthest;
}

TEST_CASE("no path at all leads round the branches or the blight") {
  const TileMap& map = builtin().map;
  CHECK(furthest_column(symbol::kRock) > map.find("g").at(0).column);
  CHECK(furthest_column(symbol::kBranch) < map.find("V").at(0).column);
  CHECK(furthest_column(symbol::kBlight) < map.find("%").at(0).column);
}

}  // namespace
}  // namespace reprise::platformer
