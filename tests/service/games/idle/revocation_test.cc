// A revocation finds the goods wherever they have gone, under either version of the rules.
#include "tests/service/games/idle/hill.h"

namespace reprise::test {
namespace {

std::string coins(std::string_view command, int64_t qty) {
  return cat(R"({")", command, R"(": {"coins": )", qty, "}}");
}

std::string ash(std::string_view command, int64_t qty) {
  return cat(R"({")", command, R"(": {"items": [{"item": "ash", "qty": )", qty, "}]}}");
}

// Ada has 100 coins of her own, and a hall whose hearth wants coins and ash.
struct Shop : Hill {
  Shop(Dialect dialect, uint32_t rules) : Hill(dialect, rules) {
    add("ada", {.coins = 100, .more = R"(, "hall": {"id": 4, "rooms": {"hearth": 1}})"});
    play("ada");
    REQUIRE(head_of("ada").rules_version() == rules);
  }

  void deliver(const std::string& command) {
    send("ada", command);
    play("ada");
  }

  // Once all that is on its way has landed.
  std::string standing() {
    for (int commits = 0; commits < 3; ++commits) play("ada");
    return cat(faults(), figure("ada", "coins"), " coins, ", table("ada").chips(), " chips, ",
               figure("ada", "bank[ash]"), " ash, owes ", card("ada").debt());
  }
};

TEST_CASE("A revocation takes chips, and coins that are on their way back from the wheel") {
  Shop shop(GENERATE(dialects()), GENERATE(1U, 2U));
  shop.deliver(coins("grant", 30'000));
  shop.play("ada", {buy_in(30'050)});
  shop.send("ada", coins("revoke", 30'000));
  SECTION("left as chips") { CHECK(shop.standing() == "0 coins, 100 chips, 0 ash, owes 0"); }
  SECTION("cashed out before it lands") {
    must(shop.cash_out("ada"));
    CHECK(shop.standing() == "100 coins, 0 chips, 0 ash, owes 0");
  }
}

TEST_CASE("A revocation that is broadcast is booked as any other, and again after a restore") {
  Shop shop(GENERATE(dialects()), GENERATE(1U, 2U));
  shop.deliver(coins("grant", 30'000));
  const uint64_t before = shop.play("ada", {buy_in(30'050)});
  v1::SendBroadcastRequest request;
  request.set_game("idle");
  request.mutable_command()->set_json(coins("revoke", 30'000));
  request.set_actor("desk");
  request.set_reason("an exploit");
  must(shop.call<v1::SendBroadcastResponse>(request));
  CHECK(shop.standing() == "0 coins, 100 chips, 0 ash, owes 0");
  shop.restore("ada", before);
  const std::string restored = shop.standing();
  CHECK(shop.figure("ada", "coins") + shop.table("ada").chips() == 100);
  CHECK_THAT(restored, Catch::Matches(R"(\d+ coins, \d+ chips, 0 ash, owes 0)"));
}

TEST_CASE("A revocation waits for a bet, and takes what it returns") {
  Shop shop(GENERATE(dialects()), GENERATE(1U, 2U));
  shop.deliver(coins("grant", 3'700));
  shop.play("ada", {buy_in(3'800)});
  for (int n = 0; n < dealings::kPockets; ++n) must(shop.bet("ada", cat("straight:", n), 100));
  shop.deliver(coins("revoke", 3'700));
  CHECK(shop.standing() == "0 coins, 0 chips, 0 ash, owes 3700");
  shop.now += dealings::kRoundMs;
  CHECK_THAT(why(shop.bet("ada", "red", 1)), Contains("in debt"));
  CHECK(shop.standing() == "0 coins, 0 chips, 0 ash, owes 100");
  shop.deliver(coins("grant", 130));
  CHECK(shop.standing() == "30 coins, 0 chips, 0 ash, owes 0");
}

TEST_CASE(
    "A revocation takes the player's own gifts from a tier that has not risen, and no other") {
  Shop shop(GENERATE(dialects()), GENERATE(1U, 2U));
  shop.add("bob", {.coins = 70, .bank = {{"ash", 7}}, .more = R"(, "hall": {"id": 4})"});
  shop.play("bob");
  shop.play("bob", {give("", 70), give("ash", 7)});
  shop.send("ada", ash("grant", 50));
  shop.deliver(coins("grant", 900));
  shop.play("ada", {give("", 500), give("ash", 50), R"({"buySlot": {}})"});
  if (GENERATE(false, true)) must(shop.door("ada", v1::HALL_MOVE_LEAVE));
  shop.send("ada", ash("revoke", 50));
  shop.deliver(coins("revoke", 900));
  // The slot cost 500, and only 100 were hers.
  CHECK(shop.standing() == "0 coins, 0 chips, 0 ash, owes 400");
  CHECK(shop.total(v1::LEDGER_ACCOUNT_HALL) == 70);
  CHECK(shop.total(v1::LEDGER_ACCOUNT_HALL, "ash") == 7);
}

TEST_CASE("Goods that are given or sold in the commit before a revocation lands do not escape it") {
  Shop shop(GENERATE(dialects()), GENERATE(1U, 2U));
  shop.deliver(ash("grant", 300));
  shop.send("ada", ash("revoke", 300));
  shop.play("ada", {give("ash", 120), sell("ash", 180), buy_in(280)});
  for (int commits = 0; commits < 3; ++commits) shop.play("ada");
  must(shop.cash_out("ada"));
  CHECK(shop.standing() == "100 coins, 0 chips, 0 ash, owes 0");
  CHECK(shop.total(v1::LEDGER_ACCOUNT_HALL, "ash") == 0);
}

TEST_CASE("A revocation that comes before its grant cancels it") {
  Shop shop(GENERATE(dialects()), GENERATE(1U, 2U));
  shop.send("ada", ash("revoke", 40));
  shop.send("ada", coins("revoke", 900));
  shop.send("ada", ash("grant", 40));
  shop.deliver(coins("grant", 900));
  CHECK(shop.standing() == "100 coins, 0 chips, 0 ash, owes 0");
}

TEST_CASE("What a revocation left owing under rules 1 is still owed under rules 2") {
  Shop shop(GENERATE(dialects()), 1);
  shop.deliver(coins("revoke", 900));
  shop.put_in_force(2);
  CHECK(shop.standing() == "0 coins, 0 chips, 0 ash, owes 800");
  CHECK(shop.figure("ada", "account.owed") == 800);
}

TEST_CASE("A revocation that has waited since 1.0.0 takes only what the hero has") {
  Shop shop(GENERATE(dialects()), 1);
  shop.deliver(ash("grant", 3));
  shop.play("ada", {buy_in(40)});
  shop.send(
      "ada",
      R"({"revoke": {"coins": 1000000, "items": [{"item": "ash", "qty": 50}], "wares": ["lamp"]}})");
  const std::unique_ptr<Sql> sql = shop.store.connect();
  Queued waiting = must(read_queue(*sql, "ada", 0, 0)).back();
  waiting.sent.rules_version = 0;
  waiting.sent.json.clear();
  REQUIRE(must(update_queued(*sql, waiting)));
  if (GENERATE(false, true)) shop.put_in_force(2);
  CHECK(shop.standing() == "0 coins, 40 chips, 0 ash, owes 0");
  shop.deliver(
      R"({"grant": {"coins": 500, "items": [{"item": "ash", "qty": 7}], "wares": ["lamp"]}})");
  CHECK(shop.standing() == "500 coins, 40 chips, 7 ash, owes 0");
  CHECK(shop.figure("ada", "wares[lamp]") == 1);
}

TEST_CASE("A restore that crosses a revocation gives back its chips, so it can be sent again") {
  Shop shop(GENERATE(dialects()), GENERATE(1U, 2U));
  shop.deliver(coins("grant", 900));
  const uint64_t before = shop.play("ada", {buy_in(1000)});
  shop.deliver(coins("revoke", 900));
  shop.play("ada");
  shop.restore("ada", before);
  CHECK(shop.standing() == "900 coins, 100 chips, 0 ash, owes 0");
  shop.deliver(coins("revoke", 900));
  CHECK(shop.standing() == "0 coins, 100 chips, 0 ash, owes 0");
}

TEST_CASE("A gift that a revocation takes back is no longer counted as given") {
  Shop shop(GENERATE(dialects()), GENERATE(1U, 2U));
  shop.deliver(coins("grant", 900));
  shop.play("ada", {give("", 1000)});
  CHECK(shop.hall_of("ada").given(0).worth() == 1000);
  shop.deliver(coins("revoke", 900));
  CHECK(shop.hall_of("ada").given(0).worth() == 100);
}

}  // namespace
}  // namespace reprise::test
