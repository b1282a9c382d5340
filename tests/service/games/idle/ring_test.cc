#include "tests/service/games/idle/hill.h"

namespace reprise::test {
namespace {

// A copper sword is worth 14 coins, and a copper spear 11.
OldSave spearman(int64_t coins = 0) {
  return {.worn = R"("weapon": "copper-spear")", .coins = coins};
}

// Ada, with a sword, has beaten Bob for his spear, and neither has come back yet.
void beat_bob(Hill& hill) {
  hill.add("ada", {kChampionXp});
  REQUIRE(must(hill.call_out("ada", "bob", "copper-spear")).fight().winner() == v1::SIDE_CALLER);
}

std::string opponents_of(Hill& hill, const std::string& player) {
  auto request = hill.request_for<v1::ListOpponentsRequest>(player);
  request.set_page_size(2);
  std::vector<std::string> names;
  do {
    const auto page = must(hill.call<v1::ListOpponentsResponse>(request));
    for (const auto& opponent : page.opponents())
      names.push_back(cat(opponent.player(), ':', opponent.level(), opponent.resting() ? "*" : ""));
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return join(names, " ");
}

std::string ring_board(Hill& hill, const std::string& player) {
  const auto board =
      must(hill.call<v1::GetRingBoardResponse>(hill.request_for<v1::GetRingBoardRequest>(player)));
  std::string text;
  for (const auto& row : board.top())
    text += cat(row.player(), ':', row.wins(), '/', row.bouts(), ' ');
  return cat(text, "own ", board.own().rank());
}

TEST_CASE("The loser's own item changes hands, once, and no save goes stale") {
  Hill hill(GENERATE(dialects()));
  hill.add("bob", spearman());
  const v1::CommitSaveRequest under_way = hill.commit_of("bob", {});
  beat_bob(hill);
  CHECK(hill.head_of("bob").counter() == 0);
  // The reply is lost, and the same request gets the settlement again.
  for (int sent = 0; sent < 2; ++sent) {
    const auto reply = must(hill.call<v1::CommitSaveResponse>(under_way));
    CHECK(reply.verdict() == v1::VERDICT_ACCEPTED);
    CHECK(reply.server_commands_size() == 1);
  }
  // A device that plays on without it cannot overwrite the settled save.
  v1::CommitSaveRequest unsettled = under_way;
  unsettled.set_request_id("another");
  CHECK(must(hill.call<v1::CommitSaveResponse>(unsettled)).outcome() == v1::COMMIT_OUTCOME_STALE);
  for (const char* player : {"ada", "ada", "bob"}) hill.play(player);
  CHECK(hill.text("bob", "worn.weapon") == "none");
  CHECK(hill.figure("bob", "ring.owed") == 0);
  CHECK(hill.text("ada", "worn.weapon") == "copper-sword");
  CHECK(hill.figure("ada", "bank[copper-spear]") == 1);

  const auto lines =
      must(hill.call<v1::ListTransfersResponse>(hill.request_for<v1::ListTransfersRequest>("bob")));
  REQUIRE(lines.transfers_size() == 2);
  CHECK(lines.transfers(1).source() == v1::LEDGER_ACCOUNT_SAVE);
  CHECK(lines.transfers(1).item() == "copper-spear");
  CHECK(lines.transfers(1).counter() == 1);
  CHECK(hill.faults() == "");
}

TEST_CASE("A caller who loses gives up the stake, and a repeated call fights once") {
  Hill hill(GENERATE(dialects()));
  hill.add("ada");
  hill.add("bob", {kChampionXp, spearman().worn});
  const v1::CallOutRequest request = hill.challenge("ada", "bob", "copper-spear");
  const auto first = must(hill.call<v1::CallOutResponse>(request));
  CHECK(must(hill.call<v1::CallOutResponse>(request)).DebugString() == first.DebugString());
  CHECK(first.bout().fight().caller().attack() == 1 + 4 + 10);
  CHECK(first.bout().fight().called().max_hp() == 99 + 9);
  hill.play("bob");
  CHECK(hill.figure("bob", "bank[copper-sword]") == 1);
  CHECK(ring_board(hill, "ada") == "bob:1/1 ada:0/1 own 2");
  CHECK(hill.faults() == "");
}

TEST_CASE("Each check of a call-out refuses with its reason, and changes nothing") {
  Hill hill(GENERATE(dialects()));
  hill.add("gone");
  hill.now += (7 * kDayMs) + 1;
  hill.add("ada", {kChampionXp, R"("weapon": "copper-sword", "ammo": "copper-javelin")"});
  hill.add(
      "bob",
      {.worn = R"("weapon": "copper-sword", "head": "copper-helm", "ammo": "copper-javelin")"});
  hill.add("cy", {kChampionXp, R"("weapon": "copper-spear", "head": "copper-helm")"});
  hill.add("shy", {.open = false});
  hill.add("poor", {.more = R"(, "bouts": {"owed": 5})"});
  CHECK(code_of(hill.call_out("ada", "nobody")) == ErrorCode::kNotFound);
  CHECK(code_of(hill.call_out("ada", "ada")) == ErrorCode::kInvalid);
  const std::vector<std::array<std::string, 4>> refusals = {
      {"shy", "bob", "copper-sword", R"("shy" has not stepped)"},
      {"ada", "shy", "copper-sword", R"("shy" has not stepped)"},
      {"ada", "gone", "copper-sword", "more than 7 days"},
      {"poor", "bob", "copper-sword", R"("poor" is in debt)"},
      {"ada", "poor", "copper-sword", R"("poor" is in debt)"},
      {"ada", "bob", "iron-sword", "wears no"},
      {"ada", "bob", "", "wears no"},
      {"ada", "bob", "copper-javelin", "wears no"},
      {"ada", "bob", "copper-helm", "nothing to stake in the head slot"},
      {"cy", "bob", "copper-sword", "is worth 11 coins, and the prize 14"}};
  for (const auto& [caller, called, prize, reason] : refusals)
    CHECK_THAT(why(hill.call_out(caller, called, prize)), Contains(reason));
  CHECK(hill.books().totals().empty());
  const auto obstacle = [&](const std::string& caller, const std::string& called,
                            const std::string& slot = "weapon") {
    const v1::GetCardResponse card = hill.card(called, caller);
    return v1::Obstacle_Name(
        std::ranges::find(card.stakes(), slot, &v1::GetCardResponse::Stake::slot)->obstacle());
  };
  CHECK(obstacle("shy", "bob") == "OBSTACLE_CALLER_OUTSIDE");
  CHECK(obstacle("ada", "shy") == "OBSTACLE_CALLED_OUTSIDE");
  CHECK(obstacle("ada", "gone") == "OBSTACLE_CALLED_AWAY");
  CHECK(obstacle("poor", "bob") == "OBSTACLE_CALLER_IN_DEBT");
  CHECK(obstacle("ada", "poor") == "OBSTACLE_CALLED_IN_DEBT");
  CHECK(obstacle("ada", "bob", "head") == "OBSTACLE_NO_STAKE");
  CHECK(obstacle("cy", "bob") == "OBSTACLE_SMALL_STAKE");
  CHECK(obstacle("ada", "bob") == "OBSTACLE_UNSPECIFIED");
  CHECK(opponents_of(hill, "") == "ada:99 cy:99 bob:1");

  must(hill.call_out("ada", "bob"));
  CHECK(opponents_of(hill, "ada") == "cy:99 bob:1*");
  CHECK(obstacle("ada", "cy") == "OBSTACLE_CALLER_RESTING");
  CHECK(obstacle("cy", "bob") == "OBSTACLE_CALLED_RESTING");
  CHECK(obstacle("bob", "ada") == "OBSTACLE_CALLER_LOCKED");
  CHECK(hill.card("ada").may_call_time().seconds() == (hill.now + kHour) / 1000);
  CHECK(hill.card("bob").may_be_called_time().seconds() == (hill.now + (4 * kHour)) / 1000);
  CHECK_FALSE(hill.card("bob").has_may_call_time());
  CHECK((hill.card("ada").wins() == 1 && hill.card("bob").bouts_fought() == 1));
  hill.now += kHour - 1;
  CHECK(code_of(hill.call_out("ada", "cy", "copper-spear")) == ErrorCode::kRefused);
  CHECK_THAT(why(hill.call_out("bob", "ada")), Contains(R"(slot of "bob" is locked)"));
  hill.now += 3 * kHour;
  CHECK_THAT(why(hill.call_out("ada", "bob")), Contains("be called out again for 1 s"));
  hill.now += 1;
  // One who never comes back cannot lose the same item again, but only that slot is locked.
  CHECK_THAT(why(hill.call_out("ada", "bob")), Contains(R"(slot of "bob" is locked)"));
  CHECK(obstacle("ada", "bob") == "OBSTACLE_CALLED_LOCKED");
  must(hill.call_out("cy", "bob", "copper-helm"));
  hill.play("ada");
  CHECK(hill.figure("ada", "bank[copper-sword]") == 1);
  CHECK(hill.total(v1::LEDGER_ACCOUNT_DUE, "copper-sword") == -1);

  hill.hide("ada");
  CHECK(obstacle("ada", "cy") == "OBSTACLE_CALLER_HIDDEN");
  CHECK(obstacle("cy", "ada") == "OBSTACLE_CALLED_HIDDEN");
  CHECK(opponents_of(hill, "bob") == "cy:99");
  CHECK(ring_board(hill, "shy") == "cy:1/1 bob:0/2 gone:0/0 shy:0/0 poor:0/0 own 4");
  CHECK(hill.faults() == "");
}

TEST_CASE("A loser who sells the item pays twice its worth, wherever the coins are hidden") {
  Hill hill(GENERATE(dialects()));
  OldSave bob = spearman(100);
  bob.more = R"(, "hall": {"id": 4, "rooms": {"hearth": 1}})";
  hill.add("bob", bob);
  beat_bob(hill);
  const std::string hiding = GENERATE(std::string(R"({"stop": {}})"), buy_in(111), give("", 111));
  hill.play("bob", {kSheathe, sell("copper-spear"), hiding});
  if (hiding == buy_in(111)) CHECK_THAT(why(hill.bet("bob", "red", 1)), Contains("in debt"));
  hill.play("bob");
  CHECK(hill.figure("bob", "ring.owed") == 0);
  CHECK(hill.figure("bob", "coins") + hill.table("bob").chips() == 100 + 11 - 22);
  CHECK(hill.total(v1::LEDGER_ACCOUNT_HALL) == 0);
  CHECK(hill.faults() == "");
}

TEST_CASE("A loser's card says whether a loss waits, took the item or was charged in coins") {
  Hill hill(GENERATE(dialects()));
  hill.add("bob", spearman(100));
  beat_bob(hill);
  const auto loss = [&](const std::string& player) {
    const v1::Bout bout = hill.card(player).bouts(0);
    return bout.uncollected() ? "waits" : cat("charged ", bout.charged());
  };
  CHECK(loss("bob") == "waits");
  CHECK(loss("ada") == "charged 0");
  hill.play("bob", {kSheathe, sell("copper-spear")});
  CHECK(loss("bob") == "charged 22");
  hill.restore("bob", 0);
  CHECK(loss("bob") == "waits");
  hill.play("bob");
  CHECK(loss("bob") == "charged 0");
}

TEST_CASE("A player's standings are read together, and a hidden one has none") {
  Hill hill(GENERATE(dialects()));
  hill.add("ada", {.xp = kChampionXp});
  hill.add("bob", {.coins = 1000});
  auto request = hill.request_for<v1::GetStandingsRequest>("ada");
  request.set_game("idle");
  for (const char* board : {"wealth", "nothing", "combat-xp"}) request.add_boards(board);
  const auto standings = [&] {
    const auto reply = must(hill.call<v1::GetStandingsResponse>(request));
    std::string text;
    for (const v1::Standing& own : reply.standings())
      text += cat(own.rank(), ':', own.score(), ' ');
    return text;
  };
  CHECK(standings() == "2:14 0:0 1:13034431 ");
  hill.hide("ada");
  CHECK(standings() == "0:0 0:0 0:0 ");
  while (request.boards_size() <= 100) request.add_boards("wealth");
  CHECK(code_of(hill.call<v1::GetStandingsResponse>(request)) == ErrorCode::kTooLarge);
}

TEST_CASE("A restore neither dodges a loss nor copies a prize, either way and however often") {
  Hill hill(GENERATE(dialects()));
  hill.add("bob", spearman());
  beat_bob(hill);
  for (const char* player : {"ada", "bob"}) {
    const uint64_t settled = hill.play(player);
    hill.restore(player, 0);
    hill.restore(player, settled);
    hill.play(player);
    hill.restore(player, 0);
    hill.restore(player, 0);
  }
  CHECK(hill.text("bob", "worn.weapon") == "copper-spear");
  CHECK(must(hill.call<v1::GetCardResponse>(hill.request_for<v1::GetCardRequest>("bob")))
            .stakes(0)
            .locked());
  CHECK(hill.faults() == "");
  hill.play("ada");
  hill.play("bob", {kSheathe, sell("copper-spear")});
  CHECK(hill.figure("ada", "bank[copper-spear]") == 1);
  CHECK(hill.figure("bob", "ring.owed") == 11);
  CHECK(ring_board(hill, "bob") == "ada:1/1 bob:0/1 own 2");
  CHECK(hill.faults() == "");
}

TEST_CASE("A save whose mark has run ahead does not skip its loss") {
  Hill hill(GENERATE(dialects()));
  hill.add("bob", spearman());
  must(hill.call<v1::SendServerCommandResponse>(
      hill.send_request("bob", R"({"settleBout": {"number": 50, "won": true}})")));
  beat_bob(hill);
  hill.play("bob");
  hill.play("bob");
  CHECK(hill.text("bob", "worn.weapon") == "none");
  CHECK(hill.figure("bob", "ring.settledThrough") == 51);
  CHECK(ring_board(hill, "bob") == "ada:1/1 bob:0/1 own 2");
  CHECK(hill.faults() == "");
}

TEST_CASE("A restore ends a rest that a clock far ahead began") {
  Hill hill(GENERATE(dialects()));
  hill.add("ada", {kChampionXp});
  hill.add("bob", {.bank = {{"copper-sword", 1}}});
  hill.now += 5 * kDayMs;
  must(hill.call_out("ada", "bob"));
  hill.now -= 5 * kDayMs;
  for (const char* player : {"ada", "bob"}) {
    hill.play(player);
    hill.restore(player, 0);
    hill.play(player);
  }
  hill.play("bob", {R"({"equip": {"item": "copper-sword"}})"});
  hill.now += 4 * kHour;
  must(hill.call_out("ada", "bob"));
  CHECK(hill.faults() == "");
}

TEST_CASE("A loser who starts again keeps nothing, and the loss is written off") {
  Hill hill(GENERATE(dialects()));
  hill.add("bob", spearman());
  beat_bob(hill);
  hill.remove("bob");
  hill.create("bob");
  hill.play("ada");
  CHECK(hill.figure("ada", "bank[copper-spear]") == 1);
  CHECK(hill.total(v1::LEDGER_ACCOUNT_OUTSIDE, "copper-spear") == -1);
  const auto card =
      must(hill.call<v1::GetCardResponse>(hill.request_for<v1::GetCardRequest>("ada")));
  CHECK(card.bouts(0).called().empty());
  CHECK(ring_board(hill, "bob") == "ada:1/1 bob:0/0 own 2");
  CHECK(hill.faults() == "");
}

TEST_CASE("Of two call-outs that race for one item, one is fought") {
  Hill hill(GENERATE(dialects()));
  for (int i = 0; i < 6; ++i) {
    const std::string prey = cat("m", i);
    hill.add(prey);
    hill.add(cat("a", i), {kChampionXp});
    hill.add(cat("z", i), {kChampionXp});
    // The second call is for the same item, or is the first one's mirror.
    const auto [first, second] = hill.race<v1::CallOutResponse>(
        hill.challenge(cat("a", i), prey, "copper-sword"),
        i % 2 == 0 ? hill.challenge(cat("z", i), prey, "copper-sword")
                   : hill.challenge(prey, cat("a", i), "copper-sword"));
    REQUIRE(first.has_value() != second.has_value());
    CHECK(code_of(first ? second : first) == ErrorCode::kRefused);
  }
  CHECK(hill.faults() == "");
}

TEST_CASE("Fighters come from the active pack, and a stored bout outlives it") {
  Hill hill(GENERATE(dialects()));
  hill.add("bob", spearman());
  beat_bob(hill);
  hill.activate(hill.patch_request("items.json", R"("attack": 10, "strength": 4)",
                                   R"("attack": 30, "strength": 4)"));
  const auto card =
      must(hill.call<v1::GetCardResponse>(hill.request_for<v1::GetCardRequest>("ada")));
  CHECK(card.fighter().attack() == 99 + 4 + 30);
  v1::GetBoutRequest request;
  request.set_number(card.bouts(0).number());
  const v1::ResolveBoutResponse fight =
      must(hill.call<v1::GetBoutResponse>(request)).bout().fight();
  CHECK(fight.caller().attack() == 99 + 4 + 10);
  v1::CheckReplayRequest check;
  check.set_replay(fight.replay());
  CHECK(must(hill.call<v1::CheckReplayResponse>(check)).verdict() == v1::REPLAY_VERDICT_ACCEPTED);
}

TEST_CASE("A settlement whose item has left the game does not wait for ever") {
  Hill hill(GENERATE(dialects()));
  hill.add("ada", {kChampionXp});
  const std::string plain = hill.head_of("ada").content_hash();
  hill.activate(hill.patch_request(
      "items.json", R"({"id": "copper-spear")",
      R"({"id": "relic", "name": "Relic", "icon": "reprise/sword", "material": "copper", "class": "weapon", "slot": "weapon", "value": 5}, {"id": "copper-spear")"));
  hill.add("bob", {.worn = R"("weapon": "relic")"});
  must(hill.call_out("ada", "bob", "relic"));
  must(hill.call<v1::ActivateContentResponse>(hill.activate_request(plain)));
  hill.play("ada");
  hill.play("ada");
  CHECK(hill.figure("ada", "stats.boutsWon") == 1);
  CHECK(hill.faults() == "");
}

}  // namespace
}  // namespace reprise::test
