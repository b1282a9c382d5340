// The whole of the dealings at once, and the check that would see it go wrong.
#include "service/games/idle/player_account.h"
#include "tests/service/games/idle/hill.h"
#include "tests/support/effort.h"

namespace reprise::test {
namespace {

using Goods = std::map<std::string, int64_t>;

// Bots who fight, give and bet, and do no work, so that nothing is made or used up. Meanwhile the
// store fails, replies are lost, and support restores and deletes.
class Crowd {
 public:
  Crowd(Hill& hill, uint64_t seed) : hill_(hill), dice_(Stream{7, seed}) {
    for (int i = 0; i < 5; ++i) bring(cat("bot", i));
    // This one never comes back.
    hill_.add("absent");
    ++brought_["copper-sword"];
  }

  void act() {
    hill_.now += static_cast<int64_t>(roll(3) == 0 ? roll(kHour) : roll(5 * kSecond));
    const std::string player = cat("bot", roll(5));
    const uint64_t choice = roll(40);
    if (choice < 16) return commit(player);
    if (choice < 24) return fight(player);
    if (choice < 31) return bet(player);
    if (choice < 33)
      return attempt<v1::CashOutResponse>(hill_.request_for<v1::CashOutRequest>(player));
    if (choice < 36) return visit_door(player);
    if (choice < 39) return restore(player);
    replace(player);
  }

  // All that is in the saves, the deleted ones too, and in every other account.
  Goods count() {
    hill_.now += kHour;
    hill_.table();
    Goods goods = buried_;
    add_save(goods, "absent");
    for (int i = 0; i < 5; ++i) {
      hill_.play(cat("bot", i));
      add_save(goods, cat("bot", i));
    }
    const v1::CheckBooksResponse books = hill_.books();
    for (const auto& total : books.totals()) {
      if (total.account() != v1::LEDGER_ACCOUNT_SAVE) goods[total.item()] += total.qty();
    }
    return goods;
  }

  // By the bots' own note of their bets.
  int64_t house_winnings() {
    int64_t won = 0;
    const std::unique_ptr<Sql> sql = hill_.store.connect();
    for (const v1::PlaceBetRequest& bet : bets_) {
      const int64_t pocket =
          must(sql->number("SELECT pocket FROM rounds WHERE number = $1", {bet.round()}));
      won += bet.bet().chips() * (pocket >= 1 && pocket <= 18 ? -1 : 1);
    }
    return won;
  }

  [[nodiscard]] const Goods& brought() const { return brought_; }
  std::map<std::string, int64_t> bouts;
  int failures = 0;
  bool has_faults = true;

 private:
  uint64_t roll(uint64_t faces) { return dice_.draw64() % faces; }

  void bring(const std::string& player) {
    const OldSave save{
        .coins = 5000,
        .bank = {{"copper-sword", 3}, {"copper-spear", 3}, {"ash", 300}, {"oak-logs", 400}},
        .more = R"(, "hall": {"id": 1})"};
    hill_.add(player, save);
    for (const auto& [item, qty] : save.bank) brought_[item] += qty;
    brought_[""] += save.coins;
    ++brought_["copper-sword"];
  }

  void add_save(Goods& goods, const std::string& player) {
    Device device(hill_, player, hill_.head_of(player));
    const Catalog& catalog = device.runner().pack()->catalog;
    const auto state = must(decode<idle::State>(must(device.runner().state_bytes()), catalog));
    goods[""] += state.coins;
    const idle::Account account = state.account.value_or(idle::Account{});
    goods[""] -= account.owed;
    for (const idle::Lien& lien : account.items) {
      goods[std::string(catalog.name(lien.item))] -= lien.qty;
      goods[""] += lien.charged;
    }
    for (const idle::ItemId item : state.bank.ids()) {
      const int64_t qty = state.bank[item] + std::ranges::count(state.worn.values, item);
      if (qty != 0) goods[std::string(catalog.name(item))] += qty;
    }
  }

  // Sends a request, perhaps into a failing store, until it has an answer, and perhaps once more.
  template <class Response>
  Result<Response> send(const Message& request) {
    hill_.fault.after_running = roll(2) == 0;
    hill_.fault.countdown = has_faults && roll(3) == 0 ? static_cast<int64_t>(roll(30)) : 0;
    Result<Response> reply = hill_.call<Response>(request);
    hill_.fault.countdown = 0;
    const bool failed = code_of(reply) == ErrorCode::kUnavailable;
    failures += failed ? 1 : 0;
    if (roll(5) == 0 || failed) reply = hill_.call<Response>(request);
    if (!reply && reply.error().code != ErrorCode::kRefused) FAIL(reply.error().message);
    return reply;
  }
  template <class Response>
  void attempt(const Message& request) {
    static_cast<void>(send<Response>(request));
  }

  void commit(const std::string& player) {
    Device device(hill_, player, hill_.head_of(player));
    const std::array<std::string, 5> commands = {
        R"({"equip": {"item": "copper-sword"}})", R"({"equip": {"item": "copper-spear"}})",
        give("ash", 40), give("oak-logs", 70), buy_in(300)};
    for (int i = 0; i < 2; ++i) {
      const std::string& command = commands.at(roll(commands.size()));
      v1::Payload payload;
      payload.set_json(command);
      Runner trial = device.runner();
      if (trial.apply(must(bytes_from(trial.rules().command_type(), payload))))
        device.give(command);
    }
    REQUIRE(must(send<v1::CommitSaveResponse>(device.commit_request())).verdict() ==
            v1::VERDICT_ACCEPTED);
  }

  void fight(const std::string& player) {
    const std::string other = roll(6) == 0 ? "absent" : cat("bot", roll(5));
    if (other == player) return;
    if (!send<v1::CallOutResponse>(
            hill_.challenge(player, other, hill_.text(other, "worn.weapon"))))
      return;
    ++bouts[player];
    ++bouts[other];
  }

  void bet(const std::string& player) {
    const v1::PlaceBetRequest request =
        hill_.wager(player, "low", 1 + static_cast<int64_t>(roll(100)));
    if (send<v1::PlaceBetResponse>(request)) bets_.push_back(request);
  }

  // The first bot never leaves, so there is nearly always a hall to come back to.
  void visit_door(const std::string& player) {
    const int64_t hall = hill_.hall_of("bot0").number();
    if (player == "bot0" || hall == 0) return;
    if (hill_.hall_of(player).number() != 0)
      return attempt<v1::ChangeMembershipResponse>(
          hill_.door_request(player, v1::HALL_MOVE_LEAVE, "", 0));
    attempt<v1::ChangeMembershipResponse>(hill_.door_request(player, v1::HALL_MOVE_ASK, "", hall));
    attempt<v1::ChangeMembershipResponse>(
        hill_.door_request("bot0", v1::HALL_MOVE_INVITE, player, 0));
  }

  void restore(const std::string& player) {
    auto request = hill_.request_for<v1::RestorePlayerRequest>(player);
    request.set_counter(roll(hill_.head_of(player).counter() + 1));
    attempt<v1::RestorePlayerResponse>(request);
  }

  void replace(const std::string& player) {
    if (hill_.text(player, "hall.cart[0].qty") != "0" || hill_.table(player).own_bets_size() > 0)
      return;
    add_save(buried_, player);
    must(send<v1::DeletePlayerResponse>(hill_.request_for<v1::DeletePlayerRequest>(player)));
    bouts.erase(player);
    bring(player);
  }

  Hill& hill_;
  Dice dice_;
  Goods brought_;
  Goods buried_;
  std::vector<v1::PlaceBetRequest> bets_;
};

TEST_CASE(
    "Bots fight, give and bet through faults, restores and deletions, and every unit is found") {
  const uint32_t rules = GENERATE(1U, 2U);
  Hill hill(GENERATE(dialects()), rules);
  Crowd crowd(hill, GENERATE(range(1U, 1 + rounds(2U))));
  for (int step = 0; step < 400; ++step) {
    if (step == 300 && rules == 1) hill.put_in_force(2);
    crowd.act();
  }
  CHECK(crowd.count() == crowd.brought());
  CHECK(hill.total(v1::LEDGER_ACCOUNT_HOUSE) == crowd.house_winnings());
  for (const auto& [player, bouts] : crowd.bouts)
    CHECK(hill.figure(player, "stats.bouts") == (player == "absent" ? 0 : bouts));
  CHECK(hill.faults() == "");
  CHECK(crowd.failures > 20);
  CHECK(crowd.bouts.size() > 3);
  CHECK(hill.total(v1::LEDGER_ACCOUNT_HALL, "ash") > 0);
}

TEST_CASE("Writes of every kind at once, on both replicas, never deadlock") {
  Hill hill(GENERATE(dialects()));
  constexpr int kPlayers = 4;
  for (int i = 0; i < kPlayers; ++i)
    hill.add(cat('p', i),
             {.coins = 1000, .bank = {{"ash", 500}}, .more = R"(, "hall": {"id": 1})"});
  const int64_t hall = hill.hall_of("p0").number();
  const auto deal = [&](int i) {
    const std::string player = cat('p', i);
    std::string errors;
    const auto note = [&](const auto& result) {
      if (code_of(result) == ErrorCode::kUnavailable) errors += result.error().message + '\n';
    };
    for (int turn = 0; turn < 12; ++turn) {
      const std::string other = cat('p', (i + 1 + (turn % 3)) % kPlayers);
      hill.now += kHour + kSecond;
      hill.play(player);
      hill.restore(player, 0);
      hill.play(player, {give("ash", 5), buy_in(10)});
      note(hill.call_out(player, other));
      note(hill.bet(player, "red", 5));
      note(hill.door(player, v1::HALL_MOVE_INVITE, other));
      if (i > 0)
        note(hill.door(player, turn % 2 == 0 ? v1::HALL_MOVE_LEAVE : v1::HALL_MOVE_ASK, "", hall));
    }
    return errors;
  };
  std::vector<std::future<std::string>> threads(kPlayers);
  for (int i = 0; i < kPlayers; ++i) threads[i] = std::async(std::launch::async, deal, i);
  for (std::future<std::string>& thread : threads) CHECK(thread.get() == "");
  CHECK(hill.faults() == "");
}

TEST_CASE("Commits that the dealings pass over leave all as if they had been booked") {
  const Dialect dialect = GENERATE(dialects());
  const uint32_t rules = GENERATE(1U, 2U);
  const auto run = [&](bool plain) {
    Hill hill(dialect, rules, {.plain = plain});
    hill.transcript.emplace();
    Crowd crowd(hill, rules);
    crowd.has_faults = false;
    Dice dice(Stream{8, rules});
    for (int step = 0; step < rounds(150); ++step) {
      crowd.act();
      // Long enough, in all, for some to be taken for absent.
      if (dice.one_in(20)) hill.now += 3 * kDayMs;
      const std::string player = cat("bot", dice.pick(5));
      Device device(hill, player, hill.head_of(player));
      if (dice.one_in(8))
        device.give(dice.one_in(2) ? R"({"setRing": {"open": true}})" : R"({"setRing": {}})");
      device.commit();
      must(hill.call<v1::ListOpponentsResponse>(v1::ListOpponentsRequest()));
      hill.table(player);
    }
    CHECK(hill.faults() == "");
    return *hill.transcript;
  };
  const std::vector<std::string> expected = run(true);
  const std::vector<std::string> got = run(false);
  REQUIRE(got.size() == expected.size());
  for (size_t i = 0; i < got.size(); ++i) REQUIRE(got[i] == expected[i]);
}

TEST_CASE("A level that is gained in a plain commit reaches the list of opponents") {
  Hill hill(GENERATE(dialects()));
  hill.add("ada");
  const auto level = [&] {
    return must(hill.call<v1::ListOpponentsResponse>(v1::ListOpponentsRequest()))
        .opponents(0)
        .level();
  };
  Device device(hill, "ada", hill.head_of("ada"));
  device.give(R"({"start": {"activity": "hill-goat"}})");
  device.commit();
  REQUIRE(level() == 1);
  for (int minute = 0; minute < 10; ++minute) {
    hill.now += kMinute;
    device.wait();
    device.commit();
  }
  CHECK(level() > 1);
}

TEST_CASE("A commit runs as many statements for a thousand dealings as for two") {
  const Dialect dialect = GENERATE(dialects());
  const auto statements = [&](size_t buy_ins, size_t gifts) {
    Hill hill(dialect);
    hill.add("ada", {.coins = 5000, .bank = {{"ash", 500}}});
    hill.gather({"ada"});
    std::vector log(buy_ins, buy_in(2));
    log.insert(log.end(), gifts, give("ash", 3));
    const v1::CommitSaveRequest request = hill.commit_of("ada", log);
    constexpr int64_t kNever = 1'000'000;
    hill.fault.countdown = kNever;
    must(hill.call<v1::CommitSaveResponse>(request));
    const int64_t count = kNever - hill.fault.countdown.exchange(0);
    hill.play("ada");
    CHECK(hill.table("ada").chips() == static_cast<int64_t>(2 * buy_ins));
    CHECK(hill.total(v1::LEDGER_ACCOUNT_HALL, "ash") == static_cast<int64_t>(3 * gifts));
    CHECK(hill.figure("ada", "bank[ash]") == static_cast<int64_t>(500 - (3 * gifts)));
    CHECK(hill.faults() == "");
    return count;
  };
  CHECK(statements(900, 100) == statements(1, 1));
}

TEST_CASE("The check of the books names an edit to any table") {
  Hill hill(GENERATE(dialects()));
  hill.add("ada", {.xp = kChampionXp, .coins = 100, .bank = {{"ash", 9}}});
  hill.add("bob");
  hill.gather({"ada"});
  must(hill.call_out("ada", "bob"));
  hill.play("ada", {buy_in(70), give("ash", 9)});
  must(hill.bet("ada", "red", 20));
  REQUIRE(hill.faults() == "");
  const std::vector<std::pair<std::string, std::string>> edits = {
      {"UPDATE bets SET chips = 21", R"("ada": the ledger has 20 coins staked, and the store 21)"},
      {"UPDATE transfers SET qty = 71 WHERE qty = 70", "71 coins bought in, and the store 70"},
      {"DELETE FROM transfers WHERE item = 'ash'", "0 ash given, and the store 9"},
      {"DELETE FROM dues WHERE player = 'bob'", "neither settled in the save nor waiting"},
      {"DELETE FROM server_commands WHERE player = 'bob'", "is due, and is not waiting"},
      {"DELETE FROM bouts", "1 copper-sword won, and the store 0"}};
  const std::unique_ptr<Sql> sql = hill.store.connect();
  for (const auto& [edit, fault] : edits) {
    must(sql->run("BEGIN"));
    must(sql->run(edit));
    CHECK_THAT(join(must(hill.reg().hooks_for("idle")->audit(*sql)), "\n"), Contains(fault));
    must(sql->run("ROLLBACK"));
  }
}

}  // namespace
}  // namespace reprise::test
