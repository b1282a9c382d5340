#include <google/protobuf/util/json_util.h>

#include "service/games/idle/moving/steps.h"
#include "service/games/ring/bout_calls.h"

namespace reprise::dealings {
namespace {

std::optional<idle::Slot> slot_named(std::string_view name) {
  for (const idle::Slot slot : kEnumValues<idle::Slot>) {
    if (slot_name(slot) == name) return slot;
  }
  return std::nullopt;
}

// The same fighters and seed make the same fight here, and so its replay. Failing that, only the
// result is kept.
v1::ResolveBoutResponse fight_again(Moving& moving, const OldBout& bout) {
  google::protobuf::util::JsonParseOptions lenient;
  lenient.ignore_unknown_fields = true;
  const auto read = [&](const std::string& json, v1::Fighter& fighter) {
    return google::protobuf::util::JsonStringToMessage(json, &fighter, lenient).ok();
  };
  v1::ResolveBoutRequest request;
  request.set_seed(static_cast<uint32_t>(bout.seed));
  request.set_omit_blows(true);
  request.mutable_record();
  const v1::Side winner = bout.caller_won ? v1::SIDE_CALLER : v1::SIDE_CALLED;
  v1::ResolveBoutResponse fight;
  if (read(bout.caller_fighter, *request.mutable_caller()) &&
      read(bout.called_fighter, *request.mutable_called()) &&
      ring::resolve_bout(moving.reg.sim, request, fight, moving.call) && fight.winner() == winner)
    return fight;
  fight.Clear();
  fight.set_winner(winner);
  fight.set_on_points(bout.on_points);
  return fight;
}

// Says what is to come, and whether the item has left the game.
bool note_waiting(const Moving& moving, OldUser& user, const OldSettlement& settlement) {
  const bool gone = !moving.content.catalog.find<idle::ItemKind>(settlement.item);
  const std::string bout =
      cat("bout_settlements: their ", settlement.won ? "win over " : "loss to ",
          quote(settlement.opponent));
  user.notes.push_back(
      gone ? cat(bout, " has its prize ", idle::kNotInPack, "item ", quote(settlement.item))
           : cat(bout, settlement.won ? " brings " : " takes ", settlement.item,
                 " when they next play"));
  return gone;
}

// Books one side of a bout, and takes its settlement off the user.
Status book_side(Moving& moving, OldUser& user, PlayerAccount& account, int64_t old_bout,
                 const Due& due, int64_t time) {
  const auto own = std::ranges::find(user.settlements, old_bout,
                                     [](const auto& one) { return one.second.bout; });
  account.post({v1::TRANSFER_REASON_BOUT, v1::LEDGER_ACCOUNT_RING, v1::LEDGER_ACCOUNT_DUE, due.qty,
                due.item, due.bout});
  if (own != user.settlements.end() && !own->second.is_collected) {
    ++account.record.bouts;
    account.record.wins += due.qty > 0 ? 1 : 0;
    REPRISE_TRY(account.issue_settlement(due, own->second.opponent,
                                         note_waiting(moving, user, own->second)));
  } else {
    --account.record.first_bouts;  // The first save has counted it.
    account.post({v1::TRANSFER_REASON_SETTLEMENT, v1::LEDGER_ACCOUNT_DUE, v1::LEDGER_ACCOUNT_SAVE,
                  due.qty, due.item, due.bout});
  }
  if (own != user.settlements.end()) user.settlements.erase(own);
  account.now = time;
  return account.store();
}

// Returns whether it has its replay.
Result<bool> move_bout(Moving& moving, int64_t id, const OldBout& old) {
  const std::optional<idle::Slot> slot = slot_named(old.slot);
  if (!slot) return fail("there is no slot ", quote(old.slot));
  OldUser& caller = moving.old.users.at(old.caller);
  OldUser& called = moving.old.users.at(old.called);
  REPRISE_LET(auto both, PlayerAccount::lock(moving.sql, caller.name, called.name, moving.now));
  const int64_t time = std::min(old.time, moving.now);
  v1::Bout bout;
  *bout.mutable_fight() = fight_again(moving, old);
  set_millis(*bout.mutable_time(), time);
  bout.set_slot(old.slot);
  bout.set_prize(old.prize);
  bout.set_stake(old.stake);
  REPRISE_LET(
      const int64_t number,
      moving.sql.number("INSERT INTO bouts (caller, called, slot, record) VALUES ($1, $2, $3, $4) "
                        "RETURNING number",
                        {both.first.number, both.second.number, static_cast<int>(*slot),
                         Blob{bout.SerializeAsString()}}));
  both.first.record.may_call_at = std::max(both.first.record.may_call_at, time + kCallerRestMs);
  both.second.record.may_be_called_at =
      std::max(both.second.record.may_be_called_at, time + kCalledRestMs);
  const std::string& item = old.caller_won ? old.prize : old.stake;
  const int64_t gain = old.caller_won ? 1 : -1;
  REPRISE_TRY(book_side(moving, caller, both.first, id, {item, gain, number, *slot}, time));
  REPRISE_TRY(book_side(moving, called, both.second, id, {item, -gain, number, *slot}, time));
  return !bout.fight().replay().empty();
}

// Its bout went with a deleted opponent, so it is sent as support would send it, outside the books.
Status send_stray(Moving& moving, int64_t id, const OldSettlement& settlement) {
  REPRISE_LET(PlayerAccount account, moving.account_of(id));
  note_waiting(moving, moving.old.users.at(id), settlement);
  ++account.record.bouts;
  account.record.wins += settlement.won ? 1 : 0;
  const Catalog& catalog = moving.content.catalog;
  const idle::Command command = idle::SettleBout{
      ++account.record.settlements, settlement.won, catalog.find<idle::ItemKind>(settlement.item),
      slot_named(settlement.slot).value_or(idle::Slot::kWeapon)};
  REPRISE_TRY(enqueue(
      moving.sql, account.player,
      {{encode(command, catalog)}, "", "dealings", "a bout on the old server", "", moving.now}));
  return account.store();
}

}  // namespace

Status move_old_bouts(Moving& moving) {
  int64_t without_replay = 0;
  for (const auto& [id, bout] : moving.old.bouts) {
    REPRISE_LET(const bool has_replay, at(move_bout(moving, id, bout), "the table bouts, id ", id));
    without_replay += has_replay ? 0 : 1;
  }
  if (without_replay > 0) {
    moving.old.table_notes["bouts"].push_back(
        cat("kept with no replay, as their fighters do not make that result: ", without_replay));
  }
  for (const auto& [id, user] : moving.old.users) {
    for (const auto& [number, settlement] : user.settlements) {
      if (!settlement.is_collected) REPRISE_TRY(send_stray(moving, id, settlement));
    }
  }
  return {};
}

}  // namespace reprise::dealings
