// The Ring service.
#include "service/games/idle/calls.h"
#include "service/games/idle/player_account.h"
#include "service/games/ring/bout_calls.h"
#include "service/games/ring/bout_message.h"
#include "sim/kernel/math/decimal.h"

namespace reprise::dealings {
namespace {

constexpr int64_t kLongestAbsenceMs = 7 * kDayMs;
constexpr int64_t kBoutsOnCard = 12;

// A stored save, brought to the active pack in memory alone.
struct UpgradedSave : SaveView {
  v1::Fighter fighter;
  bool hidden = false;

  [[nodiscard]] std::string worn(idle::Slot slot) const {
    return std::string(content->catalog.name(state.worn[slot]));
  }
  [[nodiscard]] int64_t worth(idle::Slot slot) const {
    return content->items[state.worn[slot]].value;
  }
};

Result<UpgradedSave> upgraded_save_of(Register& reg, const PlayerAccount& account,
                                      std::span<const Activation> activations) {
  const Budget budget;
  REPRISE_LET(Player player, read_player(account.sql, account.player));
  REPRISE_LET(Runner runner, reg.load(player.head, budget));
  REPRISE_LET(const std::vector<Patch> patches,
              patches_due(reg.sim.library, *runner.pack(), activations, account.now));
  Status moved;
  for (const Patch& patch : patches) {
    moved = runner.upgrade(patch.pack);
    REPRISE_TRY(unless_rules_failed(moved));
  }
  if (!moved)
    return refuse("the save of ", quote(player.id),
                  " cannot move to the active pack: ", moved.error().message);
  if (!patches.empty()) {
    REPRISE_LET(player.head.state->data, runner.state_bytes());
  }
  REPRISE_LET(SaveView view, SaveView::of(*runner.pack(), player.head.state->data));
  REPRISE_LET(const Fighter fighter, ring::fighter_of(runner));
  return UpgradedSave{std::move(view), fighter_message(fighter), player.hidden};
}

Status check_rest(const PlayerAccount& account, int64_t until, std::string_view what) {
  if (account.now >= until) return {};
  return fail_with(ErrorCode::kRefused, quote(account.player), " may not ", what, " again for ",
                   (until - account.now + 999) / 1000, " s");
}

Status check_willing(const PlayerAccount& account, const UpgradedSave& save) {
  if (!save.state.ring.open) return refuse(quote(account.player), " has not stepped into the ring");
  if (save.hidden) return refuse(quote(account.player), " is hidden");
  return {};
}

Status check_standing(const PlayerAccount& caller, const PlayerAccount& called) {
  if (called.now - called.seen > kLongestAbsenceMs)
    return refuse(quote(called.player), " has been away for more than 7 days");
  for (const PlayerAccount* side : {&caller, &called}) {
    if (side->in_debt()) return refuse(quote(side->player), " is in debt");
  }
  REPRISE_TRY(check_rest(caller, caller.record.may_call_at, "call anyone out"));
  return check_rest(called, called.record.may_be_called_at, "be called out");
}

Result<idle::Slot> slot_at_stake(const v1::CallOutRequest& request, const UpgradedSave& caller,
                                 const UpgradedSave& called) {
  for (const idle::Slot slot : kEnumValues<idle::Slot>) {
    if (!can_be_lost(slot) || !called.state.worn[slot] || called.worn(slot) != request.prize())
      continue;
    if (!caller.state.worn[slot])
      return refuse(quote(request.player()), " wears nothing to stake in the ", slot_name(slot),
                    " slot");
    if (caller.worth(slot) < called.worth(slot))
      return refuse("the stake, ", caller.worn(slot), ", is worth ", caller.worth(slot),
                    " coins, and the prize ", called.worth(slot));
    return slot;
  }
  return refuse(quote(request.opponent()), " wears no ", quote(request.prize()),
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
  REPRISE_LET(const UpgradedSave ours, upgraded_save_of(reg, caller, activations));
  REPRISE_TRY(check_willing(caller, ours));
  REPRISE_LET(const UpgradedSave theirs, upgraded_save_of(reg, called, activations));
  REPRISE_TRY(check_willing(called, theirs));
  REPRISE_TRY(check_standing(caller, called));
  REPRISE_LET(const idle::Slot slot, slot_at_stake(request, ours, theirs));
  for (const PlayerAccount* side : {&caller, &called}) {
    if (side->is_locked(slot))
      return refuse("the ", slot_name(slot), " slot of ", quote(side->player),
                    " is locked until a loss is collected");
  }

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
  }
  return {};
}

Status get_card(Register& reg, const v1::GetCardRequest& request, v1::GetCardResponse& reply,
                const Call& /*call*/) {
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(const PlayerAccount account, PlayerAccount::read(sql, request.player(), now));
    REPRISE_LET(const auto activations, read_activations(sql, idle::Game::kInfo.name));
    REPRISE_LET(const UpgradedSave hero, upgraded_save_of(reg, account, activations));
    *reply.mutable_fighter() = hero.fighter;
    reply.set_open(hero.state.ring.open);
    int64_t debt = hero.state.debt();
    for (const Due& due : account.dues)
      idle::add(debt, due.is_reclaim() && due.item.empty() ? -due.qty : 0);
    reply.set_debt(debt);
    for (const idle::Slot slot : kEnumValues<idle::Slot>) {
      if (!can_be_lost(slot) || !hero.state.worn[slot]) continue;
      v1::GetCardResponse::Stake& stake = *reply.add_stakes();
      stake.set_slot(slot_name(slot));
      stake.set_item(hero.worn(slot));
      stake.set_worth(hero.worth(slot));
      stake.set_locked(account.is_locked(slot));
    }
    return put_latest_bouts(account, reply);
  });
}

// As a subquery, so that the planner walks the list's own index and stops when the page is full.
constexpr std::string_view kNotHidden = "player NOT IN (SELECT id FROM players WHERE hidden <> 0)";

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
            "player) > ($1, $2) AND (seen >= $3 OR (SELECT played_at FROM players WHERE id = "
            "player) >= $3) AND player <> $4 AND ",
            kNotHidden, " ORDER BY list_order, player LIMIT $5"),
        {token.empty() ? kMinInt64 : -page.after, last, now - kLongestAbsenceMs, request.player(),
         page.size},
        [&](Row row) {
          v1::ListOpponentsResponse::Opponent& opponent = *reply.add_opponents();
          opponent.set_player(row[0].text());
          opponent.set_level(-row[1].number);
          opponent.set_resting(
              now < decode<AccountRecord>(row[2].bytes).value_or(AccountRecord{}).may_be_called_at);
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
