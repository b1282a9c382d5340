// The register's rig, with the dealings on both replicas.
#pragma once

#include <future>

#include "service/games/idle/wheel.h"
#include "sim/games/idle/game.h"
#include "tests/service/games/idle/old_save.h"
#include "tests/service/register/harness.h"

namespace reprise::test {

using Catch::Contains;

class Hill : public Rig {
 public:
  explicit Hill(Dialect dialect, uint32_t rules = idle::Game::kInfo.rules_version,
                RegisterOptions options = {})
      : Rig(dialect, options, builtin_extensions()) {
    if (rules != idle::Game::kInfo.rules_version) put_in_force(rules);
  }

  // The built-in pack, under that version of the rules.
  void put_in_force(uint32_t rules) {
    must(store.connect()->run(
        "INSERT INTO activations SELECT 'idle', COUNT(*) + 1, $1, $2, $3, 0, 0, 0 FROM activations",
        {rules, must(library().pack("idle", rules))->hash, now.load()}));
  }

  void send(const std::string& player, const std::string& command) {
    must(call<v1::SendServerCommandResponse>(send_request(player, command)));
  }

  void add(const std::string& player, const OldSave& save = {}) {
    v1::ImportPlayersRequest request;
    request.set_game("idle");
    request.add_items()->set_player(player);
    request.mutable_items(0)->set_file(save.text(now));
    const v1::ItemStatus status =
        must(call<v1::ImportPlayersResponse>(request)).results(0).status();
    if (status.code() != 0) throw std::runtime_error(status.message());
  }

  v1::CommitSaveRequest commit_of(const std::string& player,
                                  const std::vector<std::string>& commands) {
    Device device(*this, player, head_of(player));
    for (const std::string& command : commands) device.give(command);
    return device.commit_request();
  }

  // Commits these commands, and returns the new head's counter.
  uint64_t play(const std::string& player, const std::vector<std::string>& commands = {}) {
    const auto reply = must(call<v1::CommitSaveResponse>(commit_of(player, commands)));
    if (reply.verdict() != v1::VERDICT_ACCEPTED) throw std::runtime_error("a commit was rejected");
    return reply.head().counter();
  }

  std::string text(const std::string& player, std::string_view path) {
    return field_of(*this, head_of(player), path);
  }
  int64_t figure(const std::string& player, std::string_view path) {
    return std::stoll(text(player, path));
  }

  void restore(const std::string& player, uint64_t counter) {
    auto request = request_for<v1::RestorePlayerRequest>(player);
    request.set_counter(counter);
    must(call<v1::RestorePlayerResponse>(request));
  }

  void remove(const std::string& player) {
    must(call<v1::DeletePlayerResponse>(request_for<v1::DeletePlayerRequest>(player)));
  }

  void hide(const std::string& player) {
    auto request = request_for<v1::HidePlayerRequest>(player);
    request.set_hidden(true);
    must(call<v1::HidePlayerResponse>(request));
  }

  void activate(const v1::PutContentRequest& pack) {
    const std::string hash = must(call<v1::PutContentResponse>(pack)).content_hash();
    must(call<v1::ActivateContentResponse>(activate_request(hash)));
  }

  v1::CallOutRequest challenge(const std::string& player, const std::string& opponent,
                               const std::string& prize) {
    auto request = request_for<v1::CallOutRequest>(player);
    request.set_opponent(opponent);
    request.set_prize(prize);
    return request;
  }
  Result<v1::Bout> call_out(const std::string& player, const std::string& opponent,
                            const std::string& prize = "copper-sword") {
    return call<v1::CallOutResponse>(challenge(player, opponent, prize))
        .map(&v1::CallOutResponse::bout);
  }

  v1::GetCardResponse card(const std::string& player, const std::string& caller = "") {
    auto request = request_for<v1::GetCardRequest>(player);
    request.set_caller(caller);
    return must(call<v1::GetCardResponse>(request));
  }

  Result<int64_t> found(const std::string& player, const std::string& name = "Long Table") {
    auto request = request_for<v1::FoundHallRequest>(player);
    request.set_name(name);
    return call<v1::FoundHallResponse>(request).map(&v1::FoundHallResponse::hall);
  }
  v1::ChangeMembershipRequest door_request(const std::string& player, v1::HallMove move,
                                           const std::string& other, int64_t hall) {
    auto request = request_for<v1::ChangeMembershipRequest>(player);
    request.set_move(move);
    request.set_other(other);
    request.set_hall(hall);
    return request;
  }
  Result<bool> door(const std::string& player, v1::HallMove move, const std::string& other = "",
                    int64_t hall = 0) {
    return call<v1::ChangeMembershipResponse>(door_request(player, move, other, hall))
        .map(&v1::ChangeMembershipResponse::admitted);
  }
  v1::Hall hall_of(const std::string& player) {
    return must(call<v1::GetHallResponse>(request_for<v1::GetHallRequest>(player))).hall();
  }
  // The first founds a hall and the rest join, and all their saves hear of it.
  void gather(const std::vector<std::string>& players) {
    const int64_t hall = must(found(players[0]));
    for (const std::string& player : players) {
      if (player != players[0]) {
        must(door(player, v1::HALL_MOVE_ASK, "", hall));
        must(door(players[0], v1::HALL_MOVE_ADMIT, player));
      }
      play(player);
    }
  }

  v1::GetTableResponse table(const std::string& player = "") {
    return must(call<v1::GetTableResponse>(request_for<v1::GetTableRequest>(player)));
  }
  v1::PlaceBetRequest wager(const std::string& player, const std::string& spot, int64_t chips) {
    auto request = request_for<v1::PlaceBetRequest>(player);
    request.set_round(now / dealings::kRoundMs);
    request.mutable_bet()->set_spot(spot);
    request.mutable_bet()->set_chips(chips);
    return request;
  }
  Result<int64_t> bet(const std::string& player, const std::string& spot, int64_t chips) {
    return call<v1::PlaceBetResponse>(wager(player, spot, chips)).map(&v1::PlaceBetResponse::chips);
  }
  Result<int64_t> cash_out(const std::string& player) {
    return call<v1::CashOutResponse>(request_for<v1::CashOutRequest>(player))
        .map(&v1::CashOutResponse::coins);
  }

  v1::CheckBooksResponse books() {
    return must(call<v1::CheckBooksResponse>(v1::CheckBooksRequest()));
  }
  int64_t total(v1::LedgerAccount account, const std::string& item = "") {
    const v1::CheckBooksResponse checked = books();
    for (const auto& line : checked.totals()) {
      if (line.account() == account && line.item() == item) return line.qty();
    }
    return 0;
  }
  // Of the register's audit, and of the books.
  std::string faults() {
    std::string lines = audit();
    const v1::CheckBooksResponse checked = books();
    for (const std::string& line : checked.faults()) lines += line + '\n';
    return lines;
  }

  // Sends two requests at once, one to each replica.
  template <class First, class Second = First>
  std::pair<Result<First>, Result<Second>> race(const Message& first, const Message& second) {
    auto other = std::async(std::launch::async, [&] { return call<Second>(second); });
    Result<First> own = call<First>(first);
    return {std::move(own), other.get()};
  }
};

inline std::string buy_in(int64_t coins) { return cat(R"({"buyIn": {"coins": )", coins, "}}"); }

inline std::string give(const std::string& item, int64_t qty) {
  return cat(R"({"give": {"room": "hearth", )",
             item.empty() ? "" : cat(R"("item": ")", item, "\", "), R"("qty": )", qty, "}}");
}

inline std::string sell(const std::string& item, int64_t qty = 1) {
  return cat(R"({"sell": {"item": ")", item, R"(", "qty": )", qty, "}}");
}

inline constexpr const char* kSheathe = R"({"unequip": {"slot": "SLOT_WEAPON"}})";

}  // namespace reprise::test
