#include "service/register/opening.h"
#include "tests/service/games/idle/hill.h"

namespace reprise::test {
namespace {

// All that the hearth's first tier costs, and as much ash again.
OldSave builder() {
  return {.bank = {{"pine-logs", 1500},
                   {"oak-logs", 600},
                   {"ash", 800},
                   {"copper-bar", 300},
                   {"goat-hide", 200}}};
}

std::string members(Hill& hill, const std::string& player) {
  const v1::Hall hall = hill.hall_of(player);
  return join(std::vector<std::string>(hall.members().begin(), hall.members().end()), " ");
}

TEST_CASE("A hall's door: invitations, requests, expelling, leaving and succession") {
  Hill hill(GENERATE(dialects()));
  for (const char* player : {"ada", "zed", "bob", "cy"}) hill.create(player);
  const int64_t hall = must(hill.found("ada"));
  CHECK(code_of(hill.found("bob", "long TABLE")) == ErrorCode::kExists);
  CHECK(code_of(hill.found("bob", "#1")) == ErrorCode::kInvalid);
  CHECK_THAT(why(hill.found("ada", "Another")), Contains("in a hall already"));

  CHECK_FALSE(must(hill.door("ada", v1::HALL_MOVE_INVITE, "zed")));
  const auto doors_of = [&](const std::string& player) {
    return must(hill.call<v1::GetHallResponse>(hill.request_for<v1::GetHallRequest>(player)));
  };
  CHECK(doors_of("zed").invitations(0) == hall);
  CHECK(doors_of("zed").invited_by(0).name() == "Long Table");
  CHECK(doors_of("zed").invited_by(0).member_limit() == 20);
  CHECK(doors_of("zed").asked().empty());
  CHECK(must(hill.door("zed", v1::HALL_MOVE_ASK, "", hall)));
  CHECK_THAT(why(hill.door("ada", v1::HALL_MOVE_ADMIT, "bob")), Contains("has not asked"));
  CHECK_FALSE(must(hill.door("bob", v1::HALL_MOVE_ASK, "", hall)));
  CHECK_THAT(why(hill.door("zed", v1::HALL_MOVE_ADMIT, "bob")), Contains("only the founder"));
  CHECK(must(hill.door("zed", v1::HALL_MOVE_INVITE, "bob")));
  must(hill.door("cy", v1::HALL_MOVE_ASK, "", hall));
  CHECK(hill.hall_of("ada").asking(0) == "cy");
  CHECK(doors_of("cy").asked(0).number() == hall);
  CHECK(doors_of("cy").invitations().empty());
  must(hill.door("ada", v1::HALL_MOVE_REFUSE, "cy"));
  CHECK_FALSE(must(hill.door("ada", v1::HALL_MOVE_INVITE, "cy")));
  must(hill.door("cy", v1::HALL_MOVE_DECLINE, "", hall));
  CHECK(hill.hall_of("ada").invited().empty());
  CHECK_THAT(why(hill.door("ada", v1::HALL_MOVE_EXPEL, "cy")), Contains("not a member"));

  hill.play("bob");
  CHECK(hill.figure("bob", "hall.id") == hall);
  must(hill.door("ada", v1::HALL_MOVE_LEAVE));
  CHECK(members(hill, "bob") == "zed bob");
  must(hill.door("zed", v1::HALL_MOVE_EXPEL, "bob"));
  hill.play("bob");
  CHECK(hill.figure("bob", "hall.id") == 0);
  hill.remove("zed");
  CHECK(must(hill.call<v1::ListHallsResponse>(v1::ListHallsRequest())).halls().empty());
  CHECK(must(hill.found("cy", "የአንበሳ ቤት")) != hall);
  CHECK(hill.faults() == "");
}

TEST_CASE("One who comes and goes cannot pile up work for a commit") {
  Hill hill(GENERATE(dialects()));
  hill.create("ada");
  for (int visits = 0; visits < 50; ++visits) {
    must(hill.found("ada"));
    must(hill.door("ada", v1::HALL_MOVE_LEAVE));
  }
  CHECK_THAT(why(hill.found("ada")), Contains("commit or catch up first"));
  hill.play("ada");
  must(hill.found("ada"));
  CHECK(hill.faults() == "");
}

TEST_CASE("Of two who race for a hall's twentieth place, one gets it") {
  Hill hill(GENERATE(dialects()));
  for (int i = 0; i < 19; ++i) hill.add(cat('m', i), {.more = R"(, "hall": {"id": 9})"});
  const int64_t hall = hill.hall_of("m0").number();
  for (const char* guest : {"ada", "bob"}) {
    hill.create(guest);
    must(hill.door("m3", v1::HALL_MOVE_INVITE, guest));
  }
  const auto [first, second] = hill.race<v1::ChangeMembershipResponse>(
      hill.door_request("ada", v1::HALL_MOVE_ASK, "", hall),
      hill.door_request("bob", v1::HALL_MOVE_ASK, "", hall));
  CHECK_THAT(why(first ? second : first), Contains("is full"));
  CHECK(hill.hall_of("m0").members_size() == 20);
}

TEST_CASE("Two gifts race for one tier: it rises once, and the rest comes back") {
  Hill hill(GENERATE(dialects()));
  for (const char* player : {"ada", "bob", "cy"}) hill.add(player, builder());
  hill.gather({"ada", "bob", "cy"});
  hill.play("ada", {give("pine-logs", 1500), give("oak-logs", 600), give("copper-bar", 300),
                    give("goat-hide", 200)});
  // The second tier wants ash too, but these gifts were not meant for it.
  const auto [first, second] = hill.race<v1::CommitSaveResponse>(
      hill.commit_of("ada", {give("ash", 500)}), hill.commit_of("bob", {give("ash", 500)}));
  CHECK((first && second));
  for (const char* player : {"ada", "bob", "cy"}) {
    hill.play(player);
    CHECK(hill.figure(player, "hall.rooms[hearth]") == 1);
  }
  const std::pair ash =
      std::minmax({hill.figure("ada", "bank[ash]"), hill.figure("bob", "bank[ash]")});
  CHECK((ash.first == 400 && ash.second == 800));
  CHECK(hill.total(v1::LEDGER_ACCOUNT_BUILT, "ash") == 400);
  CHECK(hill.total(v1::LEDGER_ACCOUNT_HALL, "ash") == 0);
  CHECK(hill.faults() == "");
}

TEST_CASE("A repeated commit gives once, and a gift from one who was put out comes back") {
  Hill hill(GENERATE(dialects()));
  for (const char* player : {"ada", "bob"}) hill.add(player, builder());
  hill.gather({"ada", "bob"});
  const v1::CommitSaveRequest gift = hill.commit_of("bob", {give("ash", 100)});
  for (int sent = 0; sent < 2; ++sent) must(hill.call<v1::CommitSaveResponse>(gift));
  must(hill.door("ada", v1::HALL_MOVE_EXPEL, "bob"));
  hill.play("bob", {give("ash", 50)});
  hill.play("bob");
  CHECK(hill.figure("bob", "bank[ash]") == 700);
  CHECK(hill.total(v1::LEDGER_ACCOUNT_HALL, "ash") == 100);
  CHECK(hill.faults() == "");
}

TEST_CASE("A hall tells what it kept of each member's gifts, and the latest") {
  Hill hill(GENERATE(dialects()));
  for (const char* player : {"ada", "bob", "cy"}) hill.add(player, builder());
  hill.gather({"ada", "bob", "cy"});
  // Ash is worth 1 coin and oak logs 9. The hearth wants 400 ash.
  const uint64_t after_ash = hill.play("bob", {give("ash", 500)});
  hill.restore("bob", after_ash - 1);
  hill.now += kSecond;
  hill.play("ada", {give("oak-logs", 10)});
  v1::Hall hall = hill.hall_of("cy");
  std::string worths;
  for (const auto& one : hall.given()) worths += cat(one.player(), ' ', one.worth(), "; ");
  CHECK(worths == "ada 90; bob 400; cy 0; ");
  REQUIRE(hall.gifts_size() == 2);
  CHECK(cat(hall.gifts(1).player(), ' ', hall.gifts(1).qty(), ' ', hall.gifts(1).item()) ==
        "bob 400 ash");
  CHECK(hall.gifts(0).time().seconds() == hall.gifts(1).time().seconds() + 1);

  for (int qty = 1; qty <= 14; ++qty)
    hill.play(qty % 2 == 0 ? "ada" : "cy", {give("oak-logs", qty)});
  hall = hill.hall_of("cy");
  REQUIRE(hall.gifts_size() == 12);
  for (int i = 0; i < 12; ++i) CHECK(hall.gifts(i).qty() == 14 - i);

  must(hill.door("cy", v1::HALL_MOVE_LEAVE));
  must(hill.found("cy", "Another"));
  CHECK(hill.hall_of("cy").given(0).worth() == 0);
}

TEST_CASE("A restore neither copies a gift nor destroys the next that takes its number") {
  Hill hill(GENERATE(dialects()), GENERATE(1U, 2U));
  hill.add("ada", builder());
  hill.gather({"ada"});
  const uint64_t on_cart = hill.play("ada", {give("ash", 500)});
  hill.play("ada");
  hill.restore("ada", on_cart - 1);
  // The same number as the ash had.
  hill.play("ada", {give("oak-logs", 10)});
  hill.play("ada");
  CHECK(hill.figure("ada", "bank[ash]") == 400);
  hill.restore("ada", on_cart);
  hill.play("ada");
  CHECK(hill.figure("ada", "bank[ash]") == 400);
  CHECK(hill.figure("ada", "bank[oak-logs]") == 590);

  // Goods that are sold before they can be taken back are owed at their worth, 1 coin for ash.
  hill.restore("ada", on_cart - 1);
  hill.play("ada", {sell("ash", 800)});
  hill.play("ada");
  CHECK(hill.figure("ada", "coins") == 400);
  CHECK(hill.total(v1::LEDGER_ACCOUNT_HALL, "ash") == 400);
  CHECK(hill.faults() == "");
}

TEST_CASE("An import carries halls, debts, records and chips, and numbers go on above its marks") {
  Hill hill(GENERATE(dialects()));
  hill.add("bob", {.more = R"(, "bouts": {"owed": 30}, "hall": {"id": 700, "rooms": {"hearth": 1},
      "gifts": [{"id": 3, "room": "hearth", "tier": 2, "item": "ash", "qty": 5}]})"});
  hill.add("ada", {.xp = kChampionXp,
                   .stats = R"("bouts": 9, "taken": 7, "lost": 2, "cashedOut": 60)",
                   .more = R"(, "bouts": {"settledThrough": 9}, "wheel": {"paidThrough": 4},
                              "hall": {"id": 700, "rooms": {"larder": 2}})"});
  hill.add("cy");
  auto holdings = hill.request_for<v1::ImportHoldingsRequest>("ada");
  holdings.set_chips(250);
  holdings.set_hall_name("Old Guard");
  holdings.add_progress()->set_room("hearth");
  holdings.mutable_progress(0)->set_qty(1000);
  for (const bool again : {false, true}) {
    holdings.set_request_id(hill.next_id());
    CHECK(must(hill.call<v1::ImportHoldingsResponse>(holdings)).already_imported() == again);
  }
  CHECK(members(hill, "bob") == "ada bob");
  CHECK(hill.hall_of("bob").name() == "Old Guard");
  CHECK(hill.total(v1::LEDGER_ACCOUNT_HALL) == 1000);
  CHECK(must(hill.call<v1::GetCardResponse>(hill.request_for<v1::GetCardRequest>("bob"))).debt() ==
        30);

  CHECK(must(hill.cash_out("ada")) == 250);
  must(hill.call_out("ada", "cy"));
  for (const char* player : {"ada", "bob"}) hill.play(player);
  CHECK(hill.figure("ada", "coins") == 250);
  CHECK(hill.figure("ada", "wheel.paidThrough") == 5);
  CHECK(hill.figure("ada", "ring.settledThrough") == 10);
  CHECK(hill.figure("ada", "hall.rooms[hearth]") == 1);
  CHECK(hill.figure("bob", "hall.rooms[larder]") == 2);
  CHECK(hill.figure("bob", "bank[ash]") == 0);  // The old hall may have had it.
  CHECK(must(hill.call<v1::GetRingBoardResponse>(v1::GetRingBoardRequest())).top(0).wins() == 8);
  CHECK(hill.faults() == "");

  Hill copy(GENERATE(dialects()));
  must(copy_store(hill.store.connector(StoreAccess::kRead), copy.store.connector(),
                  schema_of(builtin_extensions())));
  CHECK(copy.books().DebugString() == hill.books().DebugString());
  CHECK(members(copy, "bob") == "ada bob");
}

}  // namespace
}  // namespace reprise::test
