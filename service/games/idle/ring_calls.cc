// The Ring service.
#include "service/games/idle/calls.h"
#include "service/games/idle/obstacles.h"
#include "service/games/idle/tables.h"
#include "service/games/ring/bout_calls.h"
#include "sim/kernel/math/decimal.h"

namespace reprise::dealings {
namespace {

constexpr int64_t kBoutsOnCard = 12;

Result<idle::Slot> slot_at_stake(const Contender& caller, const Contender& called,
                                 const std::string& prize) {
  if (const auto obstacle = obstacle_between(caller, called)) return refuse(obstacle->reason);
  for (const idle::Slot slot : called.stakes()) {
    if (called.worn(slot) != prize) continue;
    if (const auto obstacle = obstacle_in(slot, caller, called)) return refuse(obstacle->reason);
    return slot;
  }
  return refuse(quote(called.account->player), " wears no ", quote(prize),
                " that can be played for");
}

uint32_t draw_bout_seed(const Simulator& sim) {
  // The bias of a 64-bit draw is 1 in 2^64.
  return static_cast<uint32_t>(sim.draw_seed() % 0xFFFFFFFFU);
}

// Both sides are told of the loser's item.
Status settle_side(PlayerAccount& side, const PlayerAccount& other, bool won, const v1::Bout& bout,
                   idle::Slot slot) {
  const std::string& item = bout.fight().winner() == v1::SIDE_CALLER ? bout.prize() : bout.stake();
  const int64_t qty = won ? 1 : -1;
  ++side.record.bouts;
  side.record.wins += won ? 1 : 0;
  side.post({v1::TRANSFER_REASON_BOUT, v1::LEDGER_ACCOUNT_RING, v1::LEDGER_ACCOUNT_DUE, qty, item,
             bout.number()});
  REPRISE_TRY(side.issue_settlement({item, qty, bout.number(), slot}, other.player));
  return side.store();
}

Status hold_bout(Register& reg, Sql& sql, const v1::CallOutRequest& request, int64_t now,
                 const Call& call, v1::Bout& bout) {
  REPRISE_LET(auto both, PlayerAccount::lock(sql, request.player(), request.opponent(), now));
  auto& [caller, called] = both;
  REPRISE_LET(const auto activations, read_activations(sql, idle::Game::kInfo.name));
  REPRISE_LET(const Contender ours, Contender::of(reg, caller, activations));
  REPRISE_LET(const Contender theirs, Contender::of(reg, called, activations));
  REPRISE_LET(const idle::Slot slot, slot_at_stake(ours, theirs, request.prize()));

  v1::ResolveBoutRequest fight;
  *fight.mutable_caller() = ours.fighter;
  *fight.mutable_called() = theirs.fighter;
  fight.set_seed(draw_bout_seed(reg.sim));
  fight.set_omit_blows(true);
  fight.mutable_record();
  REPRISE_TRY(ring::resolve_bout(reg.sim, fight, *bout.mutable_fight(), call));
  set_millis(*bout.mutable_time(), now);
  bout.set_slot(slot_name(slot));
  bout.set_prize(request.prize());
  bout.set_stake(ours.worn(slot));
  REPRISE_LET(const int64_t number,
              sql.number("INSERT INTO bouts (caller, called, slot, record) VALUES ($1, $2, $3, $4) "
                         "RETURNING number",
                         {caller.number, called.number, static_cast<int>(slot),
                          Blob{bout.SerializeAsString()}}));
  bout.set_number(number);
  bout.set_caller(caller.player);
  bout.set_called(called.player);

  caller.record.may_call_at = now + kCallerRestMs;
  called.record.may_be_called_at = now + kCalledRestMs;
  const bool won = bout.fight().winner() == v1::SIDE_CALLER;
  REPRISE_TRY(settle_side(caller, called, won, bout, slot));
  return settle_side(called, caller, !won, bout, slot);
}

Status read_bout(Sql& sql, int64_t number, v1::Bout& bout) {
  Status found = fail_with(ErrorCode::kNotFound, "there is no bout ", number);
  REPRISE_TRY(sql.run(
      "SELECT b.record, x.player, y.player FROM bouts b LEFT JOIN dealers x ON x.number = b.caller "
      "LEFT JOIN dealers y ON y.number = b.called WHERE b.number = $1",
      {number}, [&](Row row) {
        found = bout.ParseFromString(row[0].text())
                    ? Status()
                    : fail_with(ErrorCode::kDamaged, "bout ", number, " is damaged");
        bout.set_number(number);
        bout.set_caller(row[1].text());
        bout.set_called(row[2].text());
      }));
  return found;
}

Status call_out(Register& reg, const v1::CallOutRequest& request, v1::CallOutResponse& reply,
                const Call& call) {
  REPRISE_TRY(check_name("opponent", request.opponent()));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  v1::Bout& bout = *reply.mutable_bout();
  REPRISE_LET(const WriteResult outcome, id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) {
    return hold_bout(reg, sql, request, now, call, bout).map([&] {
      return WriteResult{.number = bout.number()};
    });
  }));
  if (bout.number() != 0) return {};
  return reg.store->read([&](Sql& sql) { return read_bout(sql, outcome.number, bout); });
}

Status get_bout(Register& reg, const v1::GetBoutRequest& request, v1::GetBoutResponse& reply,
                const Call& /*call*/) {
  return reg.store->read(
      [&](Sql& sql) { return read_bout(sql, request.number(), *reply.mutable_bout()); });
}

// A restore has a loss collected again, so it is the last settlement that counts.
Status put_loss(const PlayerAccount& account, v1::Bout& bout) {
  bout.set_uncollected(std::ranges::any_of(
      account.dues, [&](const Due& due) { return due.is_loss() && due.bout == bout.number(); }));
  if (bout.uncollected()) return {};
  REPRISE_TRY(account.sql.run(cat("SELECT charged", kOfSubject,
                                  "AND reason = $3 AND reversal = 0 ORDER BY number DESC LIMIT 1"),
                              {account.number, bout.number(), int{v1::TRANSFER_REASON_SETTLEMENT}},
                              [&](Row row) { bout.set_charged(row[0].number); }));
  return {};
}

Status put_latest_bouts(const PlayerAccount& account, v1::GetCardResponse& reply) {
  std::vector<int64_t> numbers;
  for (const std::string_view side : {"caller", "called"}) {
    REPRISE_TRY(account.sql.run(
        cat("SELECT number FROM bouts WHERE ", side, " = $1 ORDER BY number DESC LIMIT $2"),
        {account.number, kBoutsOnCard}, [&](Row row) { numbers.push_back(row[0].number); }));
  }
  std::ranges::sort(numbers, std::greater());
  numbers.resize(std::min<size_t>(numbers.size(), kBoutsOnCard));
  for (const int64_t number : numbers) {
    v1::Bout& bout = *reply.add_bouts();
    REPRISE_TRY(read_bout(account.sql, number, bout));
    bout.mutable_fight()->clear_replay();
    REPRISE_TRY(put_loss(account, bout));
  }
  return {};
}

void put_fighter(const Contender& hero, v1::GetCardResponse& reply) {
  const PlayerAccount& account = *hero.account;
  const AccountRecord& record = account.record;
  *reply.mutable_fighter() = hero.fighter;
  reply.set_open(hero.state.ring.open);
  reply.set_hidden(hero.hidden);
  int64_t debt = hero.state.debt();
  for (const Due& due : account.dues)
    idle::add(debt, due.is_reclaim() && due.item.empty() ? -due.qty : 0);
  reply.set_debt(debt);
  reply.set_wins(record.wins);
  reply.set_bouts_fought(record.bouts);
  if (account.now < record.may_call_at)
    set_millis(*reply.mutable_may_call_time(), record.may_call_at);
  if (account.now < record.may_be_called_at)
    set_millis(*reply.mutable_may_be_called_time(), record.may_be_called_at);
}

// `caller` may be null.
void put_stakes(const Contender& hero, const Contender* caller, v1::GetCardResponse& reply) {
  for (const idle::Slot slot : hero.stakes()) {
    v1::GetCardResponse::Stake& stake = *reply.add_stakes();
    stake.set_slot(slot_name(slot));
    stake.set_item(hero.worn(slot));
    stake.set_worth(hero.worth(slot));
    stake.set_locked(hero.account->is_locked(slot));
    if (caller == nullptr) continue;
    std::optional<Obstacle> obstacle = obstacle_between(*caller, hero);
    if (!obstacle) obstacle = obstacle_in(slot, *caller, hero);
    if (obstacle) stake.set_obstacle(obstacle->kind);
  }
}

Status get_card(Register& reg, const v1::GetCardRequest& request, v1::GetCardResponse& reply,
                const Call& /*call*/) {
  REPRISE_TRY(check_name("caller", request.caller(), 0));
  if (!request.caller().empty() && request.caller() == request.player())
    return fail("caller: name a player other than ", quote(request.player()));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(const PlayerAccount account, PlayerAccount::read(sql, request.player(), now));
    REPRISE_LET(const auto activations, read_activations(sql, idle::Game::kInfo.name));
    REPRISE_LET(const Contender hero, Contender::of(reg, account, activations));
    put_fighter(hero, reply);
    if (request.caller().empty()) {
      put_stakes(hero, nullptr, reply);
    } else {
      REPRISE_LET(const PlayerAccount other, PlayerAccount::read(sql, request.caller(), now));
      REPRISE_LET(const Contender caller, Contender::of(reg, other, activations));
      put_stakes(hero, &caller, reply);
    }
    return put_latest_bouts(account, reply);
  });
}

Status list_opponents(Register& reg, const v1::ListOpponentsRequest& request,
                      v1::ListOpponentsResponse& reply, const Call& /*call*/) {
  REPRISE_TRY(check_name("player", request.player(), 0));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  // A token is the level and the id of the last that was listed.
  const std::string_view token = request.page_token();
  const size_t space = std::min(token.find(' '), token.size());
  const std::string_view last = token.substr(std::min(space + 1, token.size()));
  REPRISE_TRY(check_name("pageToken", last, 0));
  REPRISE_LET(const Page page, Page::of(token.substr(0, space), request.page_size()));
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_TRY(sql.run(
        cat("SELECT player, list_order, record FROM dealers WHERE list_order < 0 AND (list_order, "
            "player) > ($1, $2) AND (seen_at >= $3 OR (SELECT played_at FROM players WHERE id = "
            "player) >= $3) AND player <> $4 AND ",
            kNotHidden, " ORDER BY list_order, player LIMIT $5"),
        {token.empty() ? kMinInt64 : -page.after, last, now - kLongestAbsenceMs, request.player(),
         page.size},
        [&](Row row) {
          v1::ListOpponentsResponse::Opponent& opponent = *reply.add_opponents();
          opponent.set_player(row[0].text());
          opponent.set_level(-row[1].number);
          const int64_t rested =
              decode<AccountRecord>(row[2].bytes).value_or(AccountRecord{}).may_be_called_at;
          opponent.set_resting(now < rested);
          if (now < rested) set_millis(*opponent.mutable_rest_end_time(), rested);
          if (reply.opponents_size() == page.size)
            reply.set_next_page_token(cat(opponent.level(), ' ', opponent.player()));
        }));
    return {};
  });
}

void put_ring_row(int64_t rank, std::string_view player, const AccountRecord& record,
                  v1::GetRingBoardResponse::Row& row) {
  row.set_rank(rank);
  row.set_player(std::string(player));
  row.set_wins(record.wins);
  row.set_bouts(record.bouts);
}

Status put_own_rank(Sql& sql, const std::string& player, v1::GetRingBoardResponse& reply) {
  REPRISE_LET(const PlayerAccount account, PlayerAccount::read(sql, player, 0));
  const std::pair own(account.board_order(), account.number);
  bool hidden = false;
  int64_t rank = 1;
  REPRISE_TRY(
      sql.run("SELECT board_order, number FROM dealers WHERE player IN (SELECT id FROM players "
              "WHERE hidden <> 0)",
              {}, [&](Row row) {
                hidden = hidden || row[1].number == account.number;
                rank -= std::pair(row[0].number, row[1].number) < own ? 1 : 0;
              }));
  if (hidden) return {};
  REPRISE_LET(const int64_t ahead,
              sql.number("SELECT (SELECT COUNT(*) FROM dealers WHERE board_order < $1) + (SELECT "
                         "COUNT(*) FROM dealers WHERE board_order = $1 AND number < $2)",
                         {own.first, own.second}));
  put_ring_row(rank + ahead, player, account.record, *reply.mutable_own());
  return {};
}

Status get_ring_board(Register& reg, const v1::GetRingBoardRequest& request,
                      v1::GetRingBoardResponse& reply, const Call& /*call*/) {
  REPRISE_LET(const Page page, Page::of("", request.page_size()));
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_TRY(sql.run(
        cat("SELECT player, record FROM dealers WHERE ", kNotHidden,
            " ORDER BY board_order, number LIMIT $1"),
        {page.size}, [&](Row row) {
          v1::GetRingBoardResponse::Row& listed = *reply.add_top();
          put_ring_row(reply.top_size(), row[0].bytes,
                       decode<AccountRecord>(row[1].bytes).value_or(AccountRecord{}), listed);
        }));
    return request.player().empty() ? Status() : put_own_rank(sql, request.player(), reply);
  });
}

}  // namespace

void add_ring_methods(Register& reg, Methods& methods) {
  methods.add(reg, list_opponents, Lane::kStoreRead, kAnyRole);
  methods.add(reg, get_card, Lane::kStoreRead, kAnyRole);
  methods.add(reg, call_out, Lane::kStore, kGameServer);
  methods.add(reg, get_bout, Lane::kStoreRead, kAnyRole);
  methods.add(reg, get_ring_board, Lane::kStoreRead, kAnyRole);
}

}  // namespace reprise::dealings
