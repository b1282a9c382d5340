// Loading, auditing, upgrading and importing.
#include "tests/games/idle/support.h"
#include "tests/support/effort.h"
#include "tests/support/files.h"

namespace reprise::idle {
namespace {

using Catch::Contains;

const Files& smallest_pack() {
  static const Files kFiles = {
      {"skills.json", R"([{"id": "mining", "name": "Mining"}])"},
      {"items.json", R"([{"id": "flint", "name": "Flint", "value": 2}])"},
      {"rocks.json",
       R"([{"id": "flint", "name": "Chalk", "level": 1, "durationTicks": 10, "xp": 15.2,
          "success": {"base": 1}, "drops": [{"entries": [{"item": "flint", "weight": 1}]}]}])"}};
  return kFiles;
}

std::string hashed(const Files& files) {
  const Content content = load(files);
  return to_base64(encode(content, content.catalog));
}

std::string audit_of(const Files& files) {
  std::string lines;
  for (const Problem& problem : Game::audit(load(files))) lines += problem.to_string() + '\n';
  return lines;
}

TEST_CASE("the built-in pack is whole and audits clean") {
  std::array<int, 3> works{};
  for (const ActivityId id : pack().activities.ids())
    ++works.at(static_cast<size_t>(pack().activities[id].work));
  CHECK(works == std::array{43, 128, 21});
  CHECK(cat(pack().items.size(), ' ', pack().ambushers.size(), ' ', pack().gods.size(), ' ',
            pack().rooms.size()) == "221 5 4 6");
  CHECK(audit_of(pack_files()) == kNothing);
}

TEST_CASE(
    "the files that the original lacks only spell out the defaults, and names are not hashed") {
  Files files = edited(pack_files(), "items.json", "Copper ore", "Green rock");
  for (const char* file : {"rules.json", "first-steps.json", "model.json"}) files.erase(file);
  const bool same = hashed(files) == hashed(pack_files());
  CHECK(same);
  const bool repriced =
      hashed(edited(files, "items.json", R"("value": 4)", R"("value": 5)")) != hashed(files);
  CHECK(repriced);
}

TEST_CASE("three files make a game, and xp never drifts") {
  const Content content = load(smallest_pack());
  CHECK(content.first_steps.size() == 2);  // Selling, and buying a slot.
  Player play(content);
  play.start("flint", 370);
  play.advance(3'700);
  CHECK(play.hero().level(play.skill("mining")) == 22);  // 370 * 15.2 is 5,624 exactly.
  Dice dice(Stream{1, 1});
  play.let_bot_play(dice, 300);
  CHECK(play.state.stats.sold > 0);
  CHECK_THAT(Game::picture(content, play.saved()), Contains("Mining"));
}

TEST_CASE("roles, the curve and first steps are content") {
  Files files = edited(smallest_pack(), "skills.json", "mining", "digging");
  CHECK_THAT(problems_of(files),
             Contains("rocks.json: needs the skill") && Contains("roles.rocks"));
  files["rules.json"] = R"({"roles": {"rocks": "digging"}, "xpCurve": [0, 30, 100]})";
  files["first-steps.json"] =
      R"([{"id": "dig", "name": "Dig", "goal": "level", "skill": "digging", "count": 3, "reward": 9}])";
  const Content content = load(files);
  Player play(content);
  play.run(SetFirstSteps{false});
  play.start("flint");
  play.advance(10'000);
  CHECK(play.hero().level(play.skill("digging")) == 3);
  CHECK(play.heard.back().tick == Tick{70});
  CHECK(play.state.coins == 9);
}

TEST_CASE("a recipe may share a node's id") {
  Files files = smallest_pack();
  files["recipes.json"] =
      R"([{"id": "flint", "name": "Knap", "skill": "mining", "category": "waste",
      "level": 1, "durationTicks": 5, "xp": 1, "inputs": [{"item": "flint"}, {"item": "flint"}]}])";
  const Content content = load(files);
  Player play(content);
  play.start("flint", 5);
  play.advance(50);
  play.start("recipe-flint");
  play.advance(50);
  CHECK(play.bank("flint") == 1);
}

TEST_CASE("every problem is listed at once, with its file and path") {
  const std::vector<std::array<std::string, 4>> faults = {
      {"items.json", R"("value": 4)", R"("value": -4)", "copper-ore].value: -4 is outside"},
      {"items.json", R"("id": "iron-ore")", R"("id": "copper-ore")", "is used twice"},
      {"items.json", R"("slot": "pickaxe")", R"("slot": "head")",
       "copper-pick].slot: a tool fits only"},
      {"items.json", R"("class": "container")", R"("class": "misc")",
       "birds-nest].opens: every container"},
      {"items.json", R"("max": 90)", R"("max": 5)", "raw-minnow].size.max"},
      {"rocks.json", R"("durationTicks": 22)", R"("durationTicks": 0)",
       "copper-vein].durationTicks"},
      {"rocks.json", R"("base": 0.85)", R"("base": 0.85001)", "copper-vein].success.base"},
      {"rocks.json", R"("gems")", R"("gemz")", "there is no table"},
      {"trees.json", R"("material": "wood")", R"("material": "wod")", "there is no material"},
      {"recipes.json", R"({"skill": "firemaking", "level": 5})",
       R"({"skill": "cooking", "level": 5})", "the recipe's own skill"},
      {"monsters.json", R"("zone": "lower-slope")", R"("zone": "moon")", "there is no zone"},
      {"ambushers.json", R"("id": "footpad")", R"("id": "boar")", "a monster has this id too"},
      {"trader.json", R"("requires": "lamp")", R"("requires": "lamp-oil")", "is the ware itself"},
      {"trader.json", R"("once": false)", R"("once": true)", "release].once"},
      {"halls.json", R"("bonus": 0.02)", R"("bonus": 0.001)", "weaker than the tier below"},
      {"rules.json", "0, 83, 174", "0, 83, 83", "xpCurve[2]"}};
  Files files = pack_files();
  for (const auto& [file, from, to, message] : faults) files = edited(files, file, from, to);
  const std::string problems = problems_of(files);
  for (const auto& [file, from, to, message] : faults) {
    INFO(message);
    const std::vector<std::string_view> lines = split_lines(problems);
    const auto line = std::ranges::find_if(lines, [wanted = message](std::string_view one) {
      return one.find(wanted) != std::string_view::npos;
    });
    CHECK((line != lines.end() && line->starts_with(file)));
  }
  CHECK_THAT(problems_of({}),
             Contains("items.json: the file is missing") && Contains("rocks.json"));
}

// Replaces a value somewhere in a tree with one of any type.
void mutate(Json& json, Dice& dice) {
  if (!json.items.empty() && !dice.one_in(8)) {
    mutate(json.items[dice.pick(json.items.size())], dice);
    return;
  }
  constexpr std::array kValues{"null", "0",  "-1", "1e6",  "1e8",  "1e15", "1e30",
                               "0.5",  "[]", "{}", "[[]]", "true", "\"\"", "\"i1\""};
  const std::string key = json.key;
  json = must(parse_json(kValues[dice.pick(kValues.size())]));
  json.key = key;
}

TEST_CASE("a damaged pack is refused, or else can be played and questioned") {
  Dice dice(Stream{9, 9});
  int loaded = 0;
  for (uint64_t seed = 0; seed < test::rounds(400U); ++seed) {
    Files files = random_pack(seed % 4 * 2);
    std::string& text = std::next(files.begin(), dice.pick(files.size()))->second;
    Json json = must(parse_json(text));
    mutate(json, dice);
    text = print_json(json);
    if (!problems_of(files).empty()) continue;
    ++loaded;
    const Content content = load(files);
    Player play(content);
    play.let_bot_play(dice, 5);
    must(Game::validate(content, play.saved()));
    must(ask_rates(content, {}, play.saved()));
    must(ask_ceiling(content, {}, Player(content).saved(), play.saved()));
    Game::audit(content);
  }
  CHECK((loaded > test::rounds(20) && loaded < test::rounds(380)));
}

TEST_CASE("the audit finds what cannot be had, what destroys value and what takes no time") {
  Files files =
      edited(pack_files(), "rocks.json", R"("item": "gold-ore")", R"("item": "iron-ore")");
  CHECK(audit_of(files) == kNothing);  // Monsters drop it too.
  files = edited(files, "trees.json", R"("item": "birch-logs")", R"("item": "oak-logs")");
  files = edited(files, "recipes.json", R"("inputs": [{"item": "copper-ore"}])",
                 R"("inputs": [{"item": "copper-ore", "qty": 2}])");
  files = edited(files, "items.json", R"({"gather": 5})", R"({"gather": 98})");
  files = edited(files, "trader.json", R"("price": 25000)",
                 R"("price": 25000, "requires": "long-wick")");
  const std::string faults = audit_of(files);
  CHECK_THAT(faults, Contains("items.json: [birch-logs]: is not obtainable"));
  CHECK_THAT(faults, Contains("items.json: [birch-staff]: is not obtainable"));
  CHECK_THAT(faults, Contains("recipes.json: [burn-birch]: needs birch-logs"));
  CHECK_THAT(faults,
             Contains("[copper-bar]: destroys value: its inputs are worth 8 and its outputs 6"));
  CHECK_THAT(faults, Contains("rocks.json: [copper-vein]: would take no time with copper-pick"));
  CHECK_THAT(faults, Contains("trader.json: [lamp]: can never be bought"));
  CHECK_THAT(audit_of(edited(smallest_pack(), "rocks.json", R"("level": 1)", R"("level": 2)")),
             Contains("needs Mining level 2, which cannot be reached"));
}

TEST_CASE(
    "an upgrade pays for removed items, forgets what only points at them, and keeps the renamed") {
  Player play;
  play.bank("pine-logs") = play.bank("oak-logs") = 4;
  play.state.stats.items[play.item("pine-logs")] = play.state.stats.items[play.item("ash")] = 9;
  play.wear("iron-helm");
  play.swear("maren");
  play.start("pine-stand");
  Files next = smallest_pack();
  next["refunds.json"] = R"({"pine-logs": 3, "iron-helm": 100})";
  Content content = load(next);
  content.catalog.kinds[ItemKind::kIndex].renames = {{"ash", "flint"}};
  must(Game::refund(pack(), play.state, content));
  CHECK(play.state.coins == 112);
  CHECK(play.bank("oak-logs") == 4);
  CHECK(play.state.stats.items[play.item("pine-logs")] == 0);
  CHECK(play.state.stats.items[play.item("ash")] == 9);
  CHECK_FALSE((play.state.action || play.state.god || play.state.worn[Slot::kHead]));
}

TEST_CASE("settling fits a state to retuned content") {
  Player play;
  play.wear("copper-helm");
  play.start("hill-goat");
  play.step();
  const Content next =
      load(edited(edited(pack_files(), "monsters.json", R"("hp": 8)", R"("hp": 5)"), "items.json",
                  R"("slot": "head")", R"("slot": "feet")"));
  CHECK_FALSE(Game::validate(next, play.saved()));
  Game::settle(next, play.state, play.tick);
  must(Game::validate(next, play.saved()));
  CHECK(play.state.combat.fight->hp == 5);
  CHECK(play.bank("copper-helm") == 1);
}

TEST_CASE("an upgrade fits the monsters that wait, and forgets what is owed of removed goods") {
  Player play;
  play.start("hill-goat");
  play.step();
  play.run(Stop{});
  const Content weaker = load(edited(pack_files(), "monsters.json", R"("hp": 8)", R"("hp": 5)"));
  Game::settle(weaker, play.state, play.tick);
  CHECK(play.state.combat.unfinished.value().fights.at(0).hp == 5);

  play.run(Revoke{{{play.item("iron-helm"), 1}}, 0, {play.id<WareKind>("lamp")}});
  const Content smallest = load(smallest_pack());
  must(Game::refund(pack(), play.state, smallest));
  const Account account = play.state.account.value();
  CHECK(account.owed == 67);
  CHECK((account.items.empty() && account.wares.empty()));
  CHECK(play.state.combat.unfinished.value().fights.empty());
}

std::string old_save() { return test::source_file("tests/games/idle/old-save.json"); }

Result<Imported<State>> imported(const std::string& from = "", const std::string& to = "") {
  return Game::import_save(
      pack(), must(parse_json(edited({{"save", old_save()}}, "save", from, to).at("save"))), 1);
}

TEST_CASE("a save of the original becomes ours, with a note of all that changed") {
  const Imported<State> got = must(imported());
  Player want;
  State& state = want.state;
  state.name = "Ione";
  want.swear("maren");
  state.coins = 200;
  state.slots_bought = 2;
  want.xp("mining") = 56'240;
  want.xp("combat") = 830;
  want.bank("copper-ore") = 9'007'199'254'740'991;
  want.bank("copper-helm") = 1;
  want.wear("iron-helm");
  state.action = {want.activity("hill-goat"), 30, 12, 4};
  state.queue = {{want.activity("copper-bar"), 3}};
  state.stats.actions[want.skill("mining")] = 70;
  state.stats.items[want.item("ash")] = 3;
  state.counts.successes[want.activity("boar")] = 6;
  state.stats.sold = 2;
  state.stats.bouts_won = 1;
  state.stats.spent = 100;
  state.wares[want.id<WareKind>("lamp")] = 1;
  state.hall = {3, state.hall.rooms, {}, 8};
  want.room("hearth") = 2;
  state.wheel = {2, 5};
  state.ring = {true, 4, 0};
  state.slab = {{want.item("raw-perch"), 1'340, {77}, true}};
  state.combat = {7,
                  want.item("trout"),
                  5'000,
                  want.item("clover"),
                  11,
                  false,
                  Fight{want.activity("hill-goat"), 8, 18}};
  state.road = {true, {20'000}};
  state.first_steps.done[want.id<StepKind>("mine-copper")] = true;
  CHECK(test::differences(got.state, state, pack().catalog) == kNothing);
  CHECK(got.tick == Tick{5'000});
  CHECK(got.time_ms == 1'750'000'000'001);
  for (const char* note :
       {"sim.rng", "sim.log", "5623.999999999962 rounded to 5624", "juggling", "sim.bank[1]",
        "sim.equipment.feet", "tin-vein", "fight.hp: 20 changed to 8", "wheel.cart[0",
        "hall.gifts[0", "bouts.owed"}) {
    CHECK_THAT(join(got.notes, "\n"), Contains(note));
  }
  CHECK_THAT(join(got.notes, "\n"), !Contains("unknown key"));
  const Imported<State> odd = must(imported(R"("sold": 2)", R"("sold": 2, "jumps": 1)"));
  CHECK(odd.notes.size() == got.notes.size() + 1);
  CHECK_THAT(join(odd.notes, "\n"), Contains("sim.stats.jumps: dropped, as it is an unknown key"));
}

TEST_CASE("each version is read with the fields that it had") {
  // The version that added each part of `sim`.
  const std::map<std::string, int> added = {
      {"player", 2},   {"skills", 2}, {"inventory", 2},       {"equipment", 2}, {"bank", 2},
      {"action", 2},   {"coins", 4},  {"bankSlotsBought", 4}, {"log", 4},       {"stats", 4},
      {"tutorial", 5}, {"combat", 6}, {"upgrades", 9},        {"hall", 10},     {"wheel", 11},
      {"records", 13}, {"bouts", 15}};
  for (int version = 1; version <= 15; ++version) {
    INFO("version " << version);
    Json json = must(parse_json(old_save()));
    json.find("version")->text = cat(version);
    std::erase_if(json.find("sim")->items, [&](const Json& part) {
      return added.contains(part.key) && added.at(part.key) > version;
    });
    const State state = must(Game::import_save(pack(), json, 1)).state;
    CHECK(state.name == (version >= 2 ? "Ione" : "Nameless"));
    CHECK(state.slots_bought == (version >= 4 ? 2 : 0));
    CHECK(static_cast<bool>(state.god) == (version >= 5));
    CHECK(state.combat.hp == (version >= 6 ? 7 : 10));
    CHECK(state.combat.favour == (version >= 7 ? 11 : 0));
    CHECK(state.combat.pay_ferryman == (version < 9));
    CHECK(state.road.open == (version >= 14));
    CHECK(state.ring.open == (version >= 15));
  }
}

TEST_CASE("a damaged save of the original is an error, never a new game") {
  CHECK_THAT(why(imported(R"("version": 15)", R"("version": 16)")),
             Contains("version: 16 is outside 1 to 15"));
  CHECK_THAT(why(imported(R"("version": 15,)", "")), Contains("version: missing"));
  CHECK_THAT(why(imported(R"("coins": 300)", R"("coins": -1)")), Contains("sim.coins"));
  CHECK_THAT(why(imported(R"("bank":)", R"("bonk":)")), Contains("sim.bank: is missing"));
  CHECK_THAT(why(imported(R"("kind": "mining")", R"("kind": "sleep")")),
             Contains("not a kind of action"));
  CHECK_THAT(why(Game::import_save(pack(), Json::array(), 1)), Contains("object"));
  Dice dice(Stream{3, 3});
  for (int i = 0; i < 500; ++i) {
    Json json = must(parse_json(old_save()));
    mutate(json, dice);
    const Result<Imported<State>> got = Game::import_save(pack(), json, 1);
    if (!got) continue;
    Player play;
    play.state = got->state;
    play.tick = got->tick;
    play.advance(1'000);
    REQUIRE(Game::validate(pack(), play.saved()));
  }
}

}  // namespace
}  // namespace reprise::idle
