// Each command, the books that they must keep, and what a save may hold.
#include "sim/games/idle/model.h"
#include "tests/games/idle/support.h"

namespace reprise::idle {
namespace {

using Catch::Contains;

TEST_CASE("equipping swaps with the bank, and tests the level only then") {
  Player play;
  play.bank("iron-sword") = play.bank("iron-helm") = play.bank("ash") = 1;
  play.wear("copper-helm");
  CHECK(play.refusal(Equip{play.item("iron-helm")}) == "Iron helm needs fighting level 10");
  CHECK(play.refusal(Equip{play.item("ash")}) == "Ash cannot be worn");
  play.set_level("sorcery", 10);
  CHECK(play.refusal(Equip{play.item("iron-sword")}) == "Iron sword needs Combat level 10");
  play.fill_bank(40);
  const int64_t spare = play.bank("copper-helm");
  play.run(Equip{play.item("iron-helm")});
  CHECK(play.bank("copper-helm") == spare + 1);
  CHECK(play.bank("iron-helm") == 0);
  play.run(Unequip{Slot::kHead});
  CHECK(play.bank("iron-helm") == 1);
  CHECK(play.refusal(Unequip{Slot::kHead}) == "nothing is worn in the head slot");
}

TEST_CASE("opening needs room, of which the last containers' own slot is part") {
  Player play;
  play.bank("birds-nest") = 3;
  play.fill_bank(30);
  CHECK_THAT(play.refusal(Open{play.item("birds-nest"), 2}), Contains("free slot"));
  Player singly = play;
  singly.state.slots_bought = 10;
  play.run(Open{play.item("birds-nest"), 3});
  for (int i = 0; i < 3; ++i) singly.run(Open{play.item("birds-nest"), 1});
  singly.state.slots_bought = 0;
  CHECK(test::differences(play.state, singly.state, pack().catalog) == kNothing);
  CHECK(play.events<Opened>().size() == 1);
  CHECK(play.hero().stacks() >= 30);
}

TEST_CASE("selling pays in full, or is refused if the purse cannot hold it") {
  Player play;
  play.bank("emerald") = kMaxInt64;
  play.run(Sell{play.item("emerald"), 3});
  CHECK(play.state.coins == 1'920);
  CHECK(play.state.stats.sold == 3);
  CHECK(play.refusal(Sell{play.item("emerald"), kMaxInt64 / 640}) ==
        "the purse cannot hold what that would fetch");
  CHECK(play.refusal(Sell{play.item("ash"), 1}) == "the bank has 0 Ash, and that takes 1");
}

TEST_CASE("a quantity of 0 is refused, and under rules 1 is 1") {
  for (const uint32_t version : {1U, 2U}) {
    Player play(pack(version));
    play.run(SyncHall{.id = 1});
    play.bank("ash") = play.bank("birds-nest") = 5;
    for (const Command& command :
         std::array<Command, 3>{Sell{play.item("ash")}, Open{play.item("birds-nest")},
                                Give{play.id<RoomKind>("hearth"), play.item("ash")}}) {
      CHECK_THAT(play.refusal(command), Contains(version == 1 ? "it did not fail" : "qty is 0"));
    }
    CHECK(play.bank("ash") == (version == 1 ? 3 : 5));
    CHECK(play.bank("birds-nest") == (version == 1 ? 4 : 5));
  }
}

TEST_CASE("bank slots cost 18% more each") {
  Player play;
  play.state.coins = 1'000'000;
  for (const int64_t price : {500, 590, 700, 820, 970, 1140, 1350, 1590, 1880, 2220, 2620}) {
    const int64_t before = play.state.stats.spent;
    play.run(BuySlot{});
    CHECK(play.state.stats.spent - before == price);
  }
  CHECK(play.hero().capacity() == 41);
  CHECK(pack().slot_prices.after(20) == 13'700);
  CHECK(pack().slot_prices.after(40) == 375'190);
  CHECK(pack().slot_prices.after(200) == 118'951'922'518'411'200);  // By Python's exact fractions.
  play.state.slots_bought = 500;
  CHECK_THAT(play.refusal(BuySlot{}), Contains("more than a purse can hold"));
}

TEST_CASE("lamps and the watchtower lengthen the night") {
  Player play;
  const auto hours = [&] { return Game::cap(pack(), play.state).count / 36'000; };
  const auto buy = [&](const char* ware) { return Buy{play.id<WareKind>(ware)}; };
  play.state.coins = 1'225'000;
  CHECK(hours() == 4);
  CHECK(play.refusal(buy("lamp-oil")) == "Lamp oil needs Lamp first");
  for (const auto& [ware, cap] : {std::pair{"lamp", 16}, {"lamp-oil", 20}, {"long-wick", 24}}) {
    play.run(buy(ware));
    CHECK(hours() == cap);
  }
  CHECK(play.state.coins == 0);
  CHECK(play.refusal(buy("lamp")) == "Lamp is sold only once");
  play.room("watchtower") = 3;
  CHECK(hours() == 30);
}

TEST_CASE("release from an oath doubles in price, and keeps favour") {
  Player play;
  const Buy release{play.id<WareKind>("release")};
  const Swear swear{play.id<GodKind>("maren")};
  play.state.coins = 699'999;
  play.state.combat.favour = 7;
  CHECK(play.refusal(release) == "there is no oath to end");
  for (int i = 0; i < 2; ++i) {
    play.run(swear);
    CHECK_THAT(play.refusal(swear), Contains("sworn to Maren"));
    play.run(release);
  }
  play.run(swear);
  CHECK_THAT(play.refusal(release), Contains("costs 400,000 coins, and the purse has 399,999"));
  CHECK(play.state.combat.favour == 7);
}

TEST_CASE("a name is 3 to 16 letters, digits and a few marks") {
  Player play(pack(GENERATE(1U, 2U)));
  for (const char* name : {"Zoë O'Neil-3._", "Ἀριάδνη", "山の子", "abcdefghijklmnop"}) {
    play.run(Rename{cat("  ", name, ' ')});
    CHECK(play.state.name == name);
  }
  for (const char* name : {"ab", "abcdefghijklmnopq", "a<b>", "a\nb", "ab\xff", "2×2", "hi 🙂"}) {
    CHECK_THAT(play.refusal(Rename{name}), Contains("is not a name"));
  }
}

TEST_CASE("from rules 2 a name may be in any script, composed or not") {
  std::string sixteen;
  for (int i = 0; i < 16; ++i) sixteen += "e\u0323\u0302";
  Player play;
  Player first(pack(1));
  for (const std::string& name :
       std::initializer_list<std::string>{"ተስፋዬ",
                                          "សុវណ្ណ",
                                          "བསྟན་འཛིན",
                                          "Zoe\u0308",
                                          "ສົມພອນ",
                                          "အောင်ဆန်း",
                                          "ᏣᎳᎩ",
                                          "ᐃᓄᒃ",
                                          "ⵎⴰⵙⵉⵏ",
                                          "ދިވެހި",
                                          "مُحَمَّد",
                                          "שָׂרָה",
                                          "علی\u200Cرضا",
                                          "ශ්\u200Dරී",
                                          "O’Neil",
                                          "佐々木",
                                          "𠮷田さん",
                                          "ジョン・スミス",
                                          "\u1100\u1175\u11B7\u1109\u116E",
                                          sixteen}) {
    play.run(Rename{name});
    CHECK(play.state.name == name);
    CHECK_THAT(first.refusal(Rename{name}), Contains("is not a name"));
  }
  std::string heavy;  // 13 letters, and 65 code points.
  for (int i = 0; i < 13; ++i) heavy += "a\u0301\u0302\u0303\u0304";
  for (const std::string& name : std::initializer_list<std::string>{
           "\u0301abc", "ab \u0301", "aba\u0301\u0301\u0301\u0301\u0301\u0301\u0301", "abc\u200B",
           "\u3164\u3164\u3164", "\u3000\u3000\u3000", "ab\u2028c", sixteen + "e", heavy}) {
    CHECK_THAT(play.refusal(Rename{name}), Contains("is not a name"));
  }
  CHECK(must(Game::start(pack(), {"ተስፋዬ"}, 1)).name == "ተስፋዬ");
}

TEST_CASE("eating and offering by hand") {
  Player play;
  CHECK(play.refusal(SetFood{play.item("ash")}) == "Ash is not food");
  CHECK(play.refusal(SetOffering{play.item("ash")}) == "Ash is not an offering");
  play.run(SetFood{play.item("trout")});
  play.run(SetOffering{play.item("beeswax")});
  play.bank("trout") = play.bank("beeswax") = 2;
  CHECK(play.refusal(Eat{}) == "the hero is at full health");
  play.state.combat.hp = 5;
  play.run(Eat{});
  CHECK(play.state.combat.hp == 10);
  play.run(Offer{});
  play.run(Offer{});
  CHECK(play.state.combat.favour == 24);
  CHECK_THAT(play.refusal(Offer{}), Contains("the bank has 0"));
}

TEST_CASE("a gift leaves at once, and what the hall does not take comes back once") {
  Player play;
  const RoomId hearth = play.id<RoomKind>("hearth");
  const ItemId logs = play.item("pine-logs");
  play.bank("pine-logs") = 2'000'000;
  CHECK(play.refusal(Give{hearth, logs}) == "the hero is in no hall");
  play.run(SyncHall{.id = 7, .given = 40});
  CHECK(play.refusal(Give{hearth, {}, 1}) == "the next tier of Hearth wants no coins");
  CHECK_THAT(play.refusal(Give{hearth, logs, 1'000'001}), Contains("from 1 to 1,000,000"));
  play.run(Give{hearth, logs, 2'000});
  const Gave gave = play.events<Gave>().at(0);
  CHECK(cat(gave.hall, ' ', gave.gift.number, ' ', gave.gift.tier) == "7 41 1");
  CHECK(play.bank("pine-logs") == 1'998'000);
  for (int i = 0; i < 2; ++i) play.run(SyncHall{7, {{hearth, 1}}, {{41, 1'500}}});
  CHECK(play.bank("pine-logs") == 1'998'500);
  CHECK(play.state.stats.given == 6'000);
  CHECK(play.events<Raised>().size() == 1);

  play.state.coins = 500;
  for (int i = 0; i < 100; ++i) play.run(Give{hearth, {}, 1});
  CHECK_THAT(play.refusal(Give{hearth, {}, 1}), Contains("the cart is full"));
  play.run(SyncHall{7, {{hearth, 3}}});
  CHECK(play.refusal(Give{hearth, {}, 1}) == "Hearth is finished");
  play.run(SyncHall{});
  CHECK(play.hero().xp_rate({}) == kWhole);
}

TEST_CASE("a buy-in is funded, and a payout is credited once") {
  Player play;
  play.state.coins = 100;
  CHECK_THAT(play.refusal(BuyIn{101}), Contains("the purse has 100"));
  play.run(BuyIn{60});
  CHECK(play.events<BoughtIn>().at(0).number == 1);
  for (const int64_t number : {2, 2, 1}) play.run(PayOut{number, 500});
  CHECK(play.state.coins == 540);
  CHECK(play.state.stats.cashed_out == 500);
}

TEST_CASE("a ring loss takes the worn item, or a banked one, or twice its value") {
  Player play;
  const auto lose = [&](int64_t number) {
    play.run(SettleBout{number, false, play.item("iron-helm"), Slot::kHead});
  };
  play.wear("iron-helm");
  play.run(SettleBout{1, true, play.item("iron-helm")});
  play.state.coins = 100;
  play.start("copper-vein");
  lose(2);
  lose(2);
  CHECK_FALSE((play.state.worn[Slot::kHead] || play.state.action));
  CHECK(play.bank("iron-helm") == 1);
  play.start("copper-vein");
  lose(3);
  CHECK(play.bank("iron-helm") == 0);
  CHECK(play.state.action);
  lose(4);
  CHECK(play.state.coins == 0);
  CHECK(play.state.ring.owed == 34);
  CHECK(cat(play.state.stats.bouts, play.state.stats.bouts_won, play.state.stats.bouts_lost) ==
        "413");
}

TEST_CASE("a debt takes coins as they arrive, and bars gifts and buy-ins") {
  Player play;
  play.run(SyncHall{.id = 1});
  play.run(SettleBout{1, false, play.item("iron-helm"), Slot::kHead});
  play.bank("pine-logs") = 100;
  play.run(Sell{play.item("pine-logs"), 40});
  CHECK(play.refusal(BuyIn{1}) == "the ring is owed 14 coins first");
  CHECK_THAT(play.refusal(Give{play.id<RoomKind>("hearth"), play.item("pine-logs")}),
             Contains("owed"));
  play.run(PayOut{1, 20});
  CHECK(play.state.coins == 6);
  CHECK(play.state.stats.spent == 134);
  play.run(BuyIn{1});
}

TEST_CASE("under rules 1 the server revokes as much as is there") {
  Player play(pack(1));
  const WareId lamp = play.id<WareKind>("long-wick");
  const ItemId helm = play.item("copper-helm");
  play.run(Grant{{{helm, 2}}, 50, {lamp, lamp}});
  play.run(Equip{helm});
  CHECK(Game::cap(pack(), play.state) == Tick{864'000});
  play.run(Revoke{{{helm, 5}}, 70, {lamp}});
  CHECK(play.events<Revoked>().at(0).items.at(0).qty == 2);
  CHECK(play.events<Revoked>().at(0).coins == 50);
  CHECK(test::differences(play.state, Player().state, pack().catalog) == kNothing);
}

TEST_CASE("totals saturate") {
  Player play;
  play.xp("mining") = play.bank("copper-ore") = play.state.coins = kMaxInt64 - 1;
  play.run(Grant{.coins = kMaxInt64});
  play.start("copper-vein");
  play.advance(1'000);
  CHECK(play.state.coins == kMaxInt64);
  CHECK(play.xp("mining") == kMaxInt64);
  CHECK(play.bank("copper-ore") == kMaxInt64);
  CHECK(play.hero().wealth() == kMaxInt64);
  CHECK_THAT(Game::picture(pack(), play.saved()), Contains("9,223,372T"));
}

// Any value of the type, with a leaning to those that can work.
Command any_command(Dice& dice, const Player& play) {
  constexpr std::array<int64_t, 8> kNumbers{kMinInt64, -1, 0, 1, 2, 7, 1'000'000, kMaxInt64};
  constexpr std::array kItems{"pine-logs", "birds-nest", "trout",
                              "beeswax",   "iron-helm",  "copper-helm"};
  const int64_t n = kNumbers[dice.pick(kNumbers.size())];
  const int64_t number = dice.between(-1, play.state.hall.given + 2);
  const bool yes = dice.one_in(2);
  const ItemId item = dice.one_in(7) ? ItemId{} : play.item(kItems[dice.pick(kItems.size())]);
  const auto id = [&](size_t count) { return static_cast<uint16_t>(dice.pick(count + 1)); };
  const ActivityId activity{id(pack().activities.size())};
  const RoomId room{id(pack().rooms.size())};
  const WareId ware{id(pack().wares.size())};
  const GodId god{id(pack().gods.size())};
  const std::array<Command, 27> all{Start{activity, n},
                                    Enqueue{activity, n},
                                    Stop{},
                                    Equip{item},
                                    Unequip{Slot::kHead},
                                    Open{item, n},
                                    Sell{item, n},
                                    BuySlot{},
                                    Buy{ware},
                                    Rename{cat(n)},
                                    Swear{god},
                                    SetFirstSteps{yes},
                                    SetFood{item},
                                    SetOffering{item},
                                    Eat{},
                                    Offer{},
                                    SetEatAt{n},
                                    SetFerryman{yes},
                                    SetRoad{yes},
                                    SetRing{yes},
                                    Give{room, item, n},
                                    BuyIn{n},
                                    SyncHall{n, {{room, n}}, {{number, n}}, number},
                                    PayOut{number, n},
                                    SettleBout{number, yes, item, Slot::kHead},
                                    Grant{{{item, n}}, n, {ware}},
                                    Revoke{{{item, n}}, n, {ware}}};
  return all[dice.pick(all.size())];
}

// Everything that the hero has, has spent or has sent away, at its value. Only containers and meals
// change it, and the events say by how much.
int64_t books(const Player& play) {
  const Stats& stats = play.state.stats;
  int64_t sum = play.hero().wealth() + stats.spent + stats.given + stats.bought_in;
  for (const Opened& opened : play.events<Opened>()) {
    sum += (opened.qty * pack().items[opened.item].value) - worth(pack(), opened.items);
  }
  for (const Ate& ate : play.events<Ate>()) sum += pack().items[ate.item].value;
  for (const Offered& offered : play.events<Offered>()) sum += pack().items[offered.item].value;
  return sum;
}

TEST_CASE("any command keeps the books and a valid state, and the server's are never refused") {
  Dice dice(Stream{8, 8});
  std::array<int, std::variant_size_v<Command>> accepted{};
  for (int round = 0; round < 40; ++round) {
    Player play;
    play.state = plain_hero(pack(), 99);
    for (const ItemId item : pack().items.ids()) play.state.bank[item] = 50;
    play.run(Grant{.coins = 3'000'000});
    play.run(SyncHall{.id = 1});
    for (int i = 0; i < 150; ++i) {
      const Command command = any_command(dice, play);
      const bool server = Game::is_server_command(command);
      play.heard.clear();
      play.state.combat.hp = 50;
      Player after = play;
      const bool took = after.apply(command).has_value();
      accepted.at(command.index()) += took ? 1 : 0;
      must(Game::validate(pack(), after.saved()));
      if (!took) REQUIRE(test::differences(play.state, after.state, pack().catalog) == kNothing);
      REQUIRE((server ? took : books(after) == books(play)));
      if (!server) play = after;
    }
  }
  CHECK(std::ranges::min(accepted) > 0);
}

TEST_CASE("a state that the rules could not survive is refused by field") {
  const auto fault = [](auto spoil) {
    Player play;
    play.start("hill-goat");
    play.step();
    spoil(play.state, play);
    return why(Game::validate(pack(), play.saved()));
  };
  CHECK(fault([](State&, Player& p) { p.bank("ash") = -1; }) ==
        "bank[ash] is -1; it must be 0 or more");
  CHECK_THAT(fault([](State& s, Player&) { s.ring.owed = -1; }), Contains("ring.owed"));
  CHECK_THAT(fault([](State& s, Player&) { s.action->activity = {}; }),
             Contains("action.activity"));
  CHECK_THAT(fault([](State& s, Player&) { s.action->duration_ticks = 0; }),
             Contains("durationTicks"));
  CHECK_THAT(fault([](State& s, Player&) { s.action->elapsed_ticks = 30; }),
             Contains("elapsedTicks"));
  CHECK_THAT(fault([](State& s, Player&) { s.queue.resize(1); }), Contains("queue[0].activity"));
  CHECK_THAT(fault([](State& s, Player&) { s.combat.hp = 11; }), Contains("combat.hp"));
  CHECK_THAT(fault([](State& s, Player&) { s.combat.fight->swing_in = 0; }), Contains("swingIn"));
  CHECK_THAT(fault([](State& s, Player& p) { s.combat.offering = p.item("ash"); }),
             Contains("offering"));
  CHECK_THAT(fault([](State& s, Player& p) { s.worn[Slot::kRod] = p.item("ash"); }),
             Contains("worn.rod"));
  CHECK_THAT(fault([](State&, Player& p) { p.room("pyre") = 4; }), Contains("hall.rooms[pyre]"));
  CHECK_THAT(fault([](State& s, Player&) { s.account = Account{-1}; }), Contains("account.owed"));
  CHECK_THAT(fault([](State& s, Player& p) { s.account = Account{0, {{p.item("ash"), 0}}}; }),
             Contains("account.items[0].qty"));
  CHECK_THAT(fault([](State& s, Player&) { s.combat.unfinished = Unfinished{{*s.combat.fight}}; }),
             Contains("fights[0].monster is there twice"));
  CHECK_THAT(fault([](State& s, Player&) { s.road.ambush_in = Tick{-1}; }), Contains("ambushIn"));
  CHECK_THAT(fault([](State& s, Player&) { s.road.ambush_at = {kMaxInt64}; }),
             Contains("ambushAt"));
  CHECK_THAT(fault([](State& s, Player& p) { s.counts.failures[p.activity("boar")] = kMaxInt64; }),
             Contains("counts.failures[boar]"));
}

TEST_CASE("scores total the levels, and count what is worn as wealth") {
  Player play;
  play.set_level("mining", 10);
  play.wear("iron-pick");
  play.bank("emerald") = 2;
  play.state.coins = 3;
  std::map<std::string, int64_t> scores;
  for (const Score& score : Game::scores(pack(), play.saved())) scores[score.name] = score.value;
  CHECK(scores.at("total-level") == 19);
  CHECK(scores.at("mining-xp") == 1'154);
  CHECK(scores.at("wealth") == 67 + 1'280 + 3);
}

}  // namespace
}  // namespace reprise::idle
