#include <cmath>

#include "tests/service/games/idle/hill.h"

namespace reprise::test {
namespace {

using dealings::kBettingMs;
using dealings::kRoundMs;
using dealings::Spot;

std::string winners_of(const std::string& spot, int64_t returns) {
  std::vector<std::string> pockets;
  for (int pocket = 0; pocket < dealings::kPockets; ++pocket) {
    if (must(Spot::named(spot)).returns(pocket) == returns) pockets.push_back(cat(pocket));
  }
  return join(pockets, " ");
}

void seat(Hill& hill, const std::string& player, int64_t chips) {
  hill.add(player, {.coins = 1000});
  hill.play(player, {buy_in(chips)});
}

TEST_CASE("Each spot covers the pockets of an American table") {
  CHECK(winners_of("red", 2) == "1 3 5 7 9 12 14 16 18 19 21 23 25 27 30 32 34 36");
  CHECK(winners_of("black", 2) == "2 4 6 8 10 11 13 15 17 20 22 24 26 28 29 31 33 35");
  CHECK(winners_of("odd", 2) == "1 3 5 7 9 11 13 15 17 19 21 23 25 27 29 31 33 35");
  CHECK(winners_of("high", 2) == "19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36");
  CHECK(winners_of("dozen:2", 3) == "13 14 15 16 17 18 19 20 21 22 23 24");
  CHECK(winners_of("column:1", 3) == "1 4 7 10 13 16 19 22 25 28 31 34");
  CHECK(winners_of("straight:37", 36) == "37");
  for (const char* name : {"", "green", "straight:38", "straight:07", "dozen:0", "column:4"})
    CHECK_FALSE(Spot::named(name));
}

TEST_CASE("The layout is an American wheel's, with the odds of every spot") {
  Hill hill(Dialect::kSqlite);
  const auto layout = must(hill.call<v1::GetLayoutResponse>(v1::GetLayoutRequest()));
  REQUIRE(layout.pockets_size() == 38);
  // The zeros face each other, as does each odd number the next, and the colours alternate.
  for (int i = 1; i < 19; ++i) {
    const auto [low, high] =
        std::minmax({layout.pockets(i).number(), layout.pockets(i + 19).number()}, std::less());
    CHECK((low % 2 == 1 && high == low + 1));
    CHECK(layout.pockets(i).colour() == (i % 2 == 1 ? "black" : "red"));
    CHECK(layout.pockets(i + 19).colour() == (i % 2 == 1 ? "red" : "black"));
  }
  CHECK(cat(layout.pockets(0).label(), ' ', layout.pockets(19).label(), ' ',
            layout.pockets(19).colour()) == "0 00 green");
  CHECK(layout.spots_size() == 38 + 6 + 6);
  for (const auto& spot : layout.spots()) CHECK(spot.returns() * spot.pockets_size() == 36);
}

TEST_CASE("The table shows who bet what, but not the hidden, and how a player's last round went") {
  Hill hill(GENERATE(dialects()));
  for (const char* player : {"ada", "bob", "cy"}) seat(hill, player, 500);
  hill.hide("cy");
  for (int n = 0; n < dealings::kPockets; ++n) must(hill.bet("ada", cat("straight:", n), 2));
  must(hill.bet("bob", "red", 7));
  must(hill.bet("cy", "red", 9));
  const v1::GetTableResponse open = hill.table("ada");
  REQUIRE(open.seats_size() == 2);
  CHECK(open.seats(0).bets_size() == 38);
  CHECK(cat(open.seats(1).player(), ' ', open.seats(1).bets(0).chips()) == "bob 7");
  CHECK(open.round().close_time().seconds() == open.now().seconds() + 24);
  CHECK(open.round().end_time().seconds() == open.now().seconds() + 30);
  CHECK_FALSE(open.has_outcome());

  hill.now += kRoundMs;
  // Before the winnings are collected, and after.
  for (int commits = 0; commits < 2; ++commits) {
    const v1::GetTableResponse table = hill.table("ada");
    CHECK(table.seats().empty());
    CHECK(table.outcome().round() == open.round().number());
    CHECK(table.outcome().pocket() == table.last(0).pocket());
    CHECK(std::pair(table.outcome().staked(), table.outcome().returned()) ==
          std::pair<int64_t, int64_t>(76, 72));
    hill.play("ada");
  }
}

TEST_CASE("A million spins show an edge of 2/38 on every kind of bet") {
  constexpr int kSpins = 1'000'000;
  Dice dice(Stream{38, 1});
  const std::function<uint64_t()> draw = [&] { return dice.draw64(); };
  std::array<int64_t, dealings::kPockets> fell{};
  for (int spin = 0; spin < kSpins; ++spin) ++fell.at(dealings::draw_pocket(draw));
  std::vector<std::pair<std::string, int>> spots;
  for (const char* name : {"red", "black", "odd", "even", "low", "high"})
    spots.emplace_back(name, 2);
  for (int n = 1; n <= 3; ++n)
    spots.insert(spots.end(), {{cat("dozen:", n), 3}, {cat("column:", n), 3}});
  for (int n = 0; n < dealings::kPockets; ++n) spots.emplace_back(cat("straight:", n), 36);
  for (const auto& [name, pays] : spots) {
    int64_t returned = 0;
    for (int pocket = 0; pocket < dealings::kPockets; ++pocket)
      returned += fell.at(pocket) * must(Spot::named(name)).returns(pocket);
    const double chance = 36.0 / pays / 38;
    const double error = pays * std::sqrt(chance * (1 - chance) / kSpins);
    INFO(name);
    CHECK(1 - (static_cast<double>(returned) / kSpins) == Approx(2.0 / 38).margin(4 * error));
  }
}

TEST_CASE("A commitment is BLAKE2b-256 of the round, the pocket and the nonce") {
  // From Python's hashlib.
  CHECK(to_base64(dealings::commitment_to(58'907'520, 37, std::string(32, 'n'))) ==
        "qSXcQf3kugy7B2qHcylEqTctMpSTrDl/2LrRfWeQRtk=");
}

TEST_CASE("A round is committed to, takes bets, is revealed, and pays once") {
  Hill hill(GENERATE(dialects()));
  seat(hill, "ada", 500);
  const v1::Round promised = hill.table().next();
  CHECK((!promised.has_pocket() && promised.nonce().empty()));
  v1::PlaceBetRequest early = hill.wager("ada", "red", 1);
  early.set_round(promised.number());
  CHECK_THAT(why(hill.call<v1::PlaceBetResponse>(early)), Contains("has not opened"));

  hill.now += kRoundMs + kBettingMs - 1;
  CHECK_THAT(why(hill.bet("ada", "red", 501)), Contains("has 500 chips"));
  CHECK(code_of(hill.bet("ada", "red", -1)) == ErrorCode::kInvalid);
  for (int n = 0; n < dealings::kPockets; ++n) must(hill.bet("ada", cat("straight:", n), 1));
  must(hill.bet("ada", "red", 10));
  const v1::PlaceBetRequest twice = hill.wager("ada", "black", 10);
  for (int sent = 0; sent < 2; ++sent)
    CHECK(must(hill.call<v1::PlaceBetResponse>(twice)).chips() == 442);
  CHECK_THAT(why(hill.bet("ada", "odd", 1)), Contains("40 spots"));
  must(hill.bet("ada", "red", 5));
  must(hill.bet("ada", "black", 5));
  CHECK(hill.table("ada").own_bets_size() == 40);
  CHECK_FALSE(hill.table().round().has_pocket());

  hill.now += 1;
  CHECK_THAT(why(hill.bet("ada", "red", 1)), Contains("have closed"));
  const v1::Round round = hill.table().round();
  CHECK(round.nonce().size() == 32);
  CHECK(dealings::commitment_to(round.number(), round.pocket(), round.nonce()) ==
        promised.commitment());
  const int64_t chips = 432 + 36 + (round.pocket() % 37 == 0 ? 0 : 30);
  CHECK(hill.table("ada").chips() == chips);
  CHECK(must(hill.cash_out("ada")) == chips);
  CHECK(must(hill.cash_out("ada")) == 0);
  for (int commits = 0; commits < 2; ++commits) hill.play("ada");
  CHECK(hill.figure("ada", "coins") == 500 + chips);
  CHECK(hill.faults() == "");
}

TEST_CASE("A bet that races the close is paid or refused, and none follows the pocket") {
  Hill hill(GENERATE(dialects()));
  seat(hill, "ada", 100);
  // One replica's clock has reached the close, and the other's has not.
  hill.now += kBettingMs - 1;
  hill.replicas[1].sim.clock = [&] { return hill.now + 1; };
  const auto on = [&](size_t replica, const Message& request, Message&& reply) {
    return LocalBackend(hill.replicas[replica].methods, hill.replicas[replica].pool)
        .call(request, reply);
  };
  int64_t chips = 100;
  for (int i = 0; i < 12; ++i, hill.now += kRoundMs) {
    must(on(0, v1::GetTableRequest(), v1::GetTableResponse()));
    auto closing = std::async(std::launch::async,
                              [&] { return on(1, v1::GetTableRequest(), v1::GetTableResponse()); });
    const Status placed = on(0, hill.wager("ada", "low", 1), v1::PlaceBetResponse());
    must(closing.get());
    if (!placed) CHECK_THAT(why(placed), Contains("have closed"));
    CHECK_THAT(why(on(0, hill.wager("ada", "low", 1), v1::PlaceBetResponse())),
               Contains("have closed"));
    const v1::GetTableResponse table = hill.table("ada");
    if (placed) chips += table.round().pocket() >= 1 && table.round().pocket() <= 18 ? 1 : -1;
    CHECK(table.chips() == chips);
  }
  CHECK(hill.faults() == "");
}

TEST_CASE("The stream of rounds is the same on each replica, however seldom it looks") {
  Hill hill(GENERATE(dialects()));
  const int64_t first = hill.now / kRoundMs;
  std::array sequences = {dealings::RoundSequence(0), dealings::RoundSequence(first)};
  std::array<std::vector<std::string>, 2> told;
  const auto look = [&](size_t i) {
    v1::GetTableResponse table;
    must(LocalBackend(hill.replicas[i].methods, hill.replicas[i].pool)
             .call(v1::GetTableRequest(), table));
    while (const auto round = sequences[i].next(table))
      told[i].push_back(round->SerializeAsString());
    return dealings::quiet_ms(table);
  };
  for (int change = 0; change < 30; ++change) {
    const int64_t quiet = look(0);
    CHECK(std::ssize(told[0]) == change + 1);
    if (change % 10 == 9) look(1);
    hill.now += quiet;
  }
  CHECK(told[0] == told[1]);
  CHECK(hill.table().last_size() == 12);
}

TEST_CASE("A restore neither repeats a payout nor leaves chips unpaid for") {
  const uint32_t rules = GENERATE(1U, 2U);
  Hill hill(GENERATE(dialects()), rules);
  seat(hill, "ada", 600);
  hill.restore("ada", 0);
  CHECK(hill.table("ada").chips() == 0);
  hill.play("ada", {buy_in(600)});
  must(hill.cash_out("ada"));
  const uint64_t paid = hill.play("ada");
  for (const uint64_t counter : {paid - 1, uint64_t{0}, paid}) {
    hill.restore("ada", counter);
    hill.play("ada");
    CHECK(hill.figure("ada", "coins") == 1000);
  }

  // Chips that are on the table cannot pay, so the purse must, even if it is emptied first.
  hill.play("ada", {buy_in(600)});
  must(hill.bet("ada", "red", 600));
  hill.restore("ada", 0);
  CHECK_THAT(why(hill.cash_out("ada")), Contains("must first pay back"));
  hill.play("ada", {buy_in(1000)});
  CHECK(hill.table("ada").chips() == 400);
  CHECK(hill.faults() == "");
}

}  // namespace
}  // namespace reprise::test
