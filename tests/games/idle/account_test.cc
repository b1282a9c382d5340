// Grants and revocations.
#include <numeric>

#include "tests/games/idle/support.h"

namespace reprise::idle {
namespace {

TEST_CASE("grants and their revocations leave no trace, in any order") {
  Player before;
  before.state.coins = GENERATE(0, 100, 1'000'000);
  before.swear("maren");
  const WareId lamp = before.id<WareKind>("lamp");
  const WareId release = before.id<WareKind>("release");
  before.state.wares[lamp] = before.state.wares[release] = GENERATE(0, 1);
  before.bank("iron-helm") = 1;
  const std::vector<Stack> helms = {{before.item("iron-helm"), 3}, {before.item("emerald"), 2}};
  const std::vector<Stack> gems = {{before.item("emerald"), 5}};
  const std::array<Command, 4> commands = {Grant{helms, 500, {lamp, release}},
                                           Revoke{helms, 500, {lamp, release}},
                                           Grant{gems, 70, {release}}, Revoke{gems, 70, {release}}};
  std::array<size_t, 4> order{};
  std::iota(order.begin(), order.end(), 0);
  do {
    Player play = before;
    for (const size_t i : order) {
      play.run(commands.at(i));
      play.save_and_reload();
    }
    INFO(cat(order[0], order[1], order[2], order[3]));
    REQUIRE(test::differences(play.state, before.state, pack().catalog) == kNothing);
  } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("coins that were spent are owed, and later income pays them") {
  Player play;
  play.run(Grant{.coins = 30'000});
  play.run(Buy{play.id<WareKind>("lamp")});
  play.bank("emerald") = 50;
  play.run(Revoke{.coins = 30'000});
  const Revoked revoked = play.events<Revoked>().at(0);
  CHECK(cat(revoked.coins, ' ', revoked.owed->coins, ' ', revoked.owed->debt) ==
        "5000 25000 25000");
  CHECK(play.hero().wealth() == (50 * 640) - 25'000);
  play.run(Sell{play.item("emerald"), 39});
  CHECK(play.refusal(BuyIn{1}) == "a revocation is owed 40 coins first");
  play.run(Grant{.coins = 15});
  const Granted granted = play.events<Granted>().at(1);
  CHECK(cat(granted.coins, ' ', granted.debt) == "0 25");
  play.run(PayOut{1, 100});
  CHECK(play.state.coins == 75);
  CHECK_FALSE(play.state.account);
}

TEST_CASE("items are taken from the bank and the body, and the rest are owed at their value") {
  Player play;
  const ItemId helm = play.item("iron-helm");
  play.set_level("combat", 10);
  play.run(Grant{{{helm, 5}}});
  play.run(Equip{helm});
  play.run(Sell{helm, 3});
  play.run(BuyIn{101});
  play.run(Revoke{{{helm, 5}}});
  const Revoked revoked = play.events<Revoked>().at(0);
  CHECK(revoked.items.at(0).qty == 2);
  CHECK(revoked.owed->items.at(0).qty == 3);
  CHECK(cat(revoked.owed->charged, ' ', revoked.owed->debt) == "201 101");
  CHECK_FALSE(play.state.worn[Slot::kHead]);
  CHECK(play.state.coins == 0);
}

TEST_CASE("a revoked gift that the hall sends back is not kept") {
  Player play;
  const ItemId ash = play.item("ash");
  play.run(SyncHall{.id = 1});
  play.run(Grant{{{ash, 10}}});
  play.run(Give{play.id<RoomKind>("hearth"), ash, 10});
  play.run(Revoke{{{ash, 10}}});
  CHECK(debt_of(play.state) == 10);
  play.run(SyncHall{1, {}, {{1, 4}}});
  CHECK(play.bank("ash") == 0);
  CHECK(debt_of(play.state) == 4);
}

TEST_CASE("an opened container is owed at what it holds on average, if that is more") {
  // Three openings in four give 1 to 3 emeralds, at 640 each.
  const Content content = load(edited(
      pack_files(), "items.json", R"("value": 85, "opens": {"$ref": "nest"})",
      R"("value": 85, "opens": {"nothingWeight": 1, "entries": [{"item": "emerald", "weight": 3,
         "quantity": [1, 3]}]})"));
  Player play(content);
  const ItemId nest = play.item("birds-nest");
  play.run(Grant{{{nest, 3}}});
  play.run(Open{nest, 2});
  play.run(Sell{nest, 1});
  play.run(Revoke{{{nest, 3}}});
  CHECK(debt_of(play.state) == int64_t{2} * 960);
}

TEST_CASE("revoking a release puts the hero back under the oath that it ended") {
  Player play;
  const WareId release = play.id<WareKind>("release");
  play.swear("maren");
  play.run(Grant{.wares = {release}});
  play.run(Swear{play.id<GodKind>("vessith")});
  play.run(Revoke{.wares = {release}});
  CHECK(play.state.god == play.id<GodKind>("maren"));
}

}  // namespace
}  // namespace reprise::idle
