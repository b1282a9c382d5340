// Purchases and the support desk.
#include "service/register/mail/broadcasts.h"
#include "service/register/mail/calls.h"
#include "service/register/register.h"
#include "service/register/support_checks.h"

namespace reprise::rpc {
namespace {

// The pack that the player will be on when a server command lands.
Result<PackRef> landing_pack(Sql& sql, const Library& library, const Player& player, int64_t now) {
  REPRISE_LET(const std::vector<Activation> activations, read_activations(sql, player.game));
  REPRISE_LET(PackRef pack, library.pack_of(player.head));
  REPRISE_LET(const std::vector<Patch> patches, patches_due(library, *pack, activations, now));
  return patches.empty() ? pack : patches.back().pack;
}

// The number that a receipt was spent on, or 0 if it has only now been taken.
Result<int64_t> take_receipt(Sql& sql, const std::string& receipt, const std::string& use) {
  REPRISE_LET(const int64_t taken,
              sql.run("INSERT INTO receipts VALUES ($1, $2, 0) ON CONFLICT DO NOTHING",
                      {Blob{receipt}, Blob{use}}));
  if (taken == 1) return 0;
  REPRISE_LET(const int64_t number,
              sql.number("SELECT number FROM receipts WHERE digest = $1 AND use_digest = $2",
                         {Blob{receipt}, Blob{use}}));
  if (number == 0)
    return fail_with(ErrorCode::kExists,
                     "receipt: it has been spent on another player or another command");
  return number;
}

// Every restore has a checkpoint, so few entries are read.
Status check_presumed(Sql& sql, const Player& player, uint64_t presumed) {
  if (presumed == 0) return {};
  if (presumed > player.head.counter)
    return fail_with(ErrorCode::kRefused, "presumedCounter: the player's head is at ",
                     player.head.counter);
  std::vector<uint64_t> counters;
  REPRISE_TRY(sql.run("SELECT counter FROM checkpoints WHERE player = $1 AND counter > $2",
                      {player.id, presumed}, [&](Row row) { counters.push_back(row[0].count()); }));
  for (const uint64_t counter : counters) {
    REPRISE_LET(const std::vector<HistoryEntry> found, read_history(sql, player.id, counter, 1));
    if (!found.empty() && found[0].change == Change::kRestored &&
        found[0].restored_counter < presumed)
      return fail_with(ErrorCode::kRefused,
                       "presumedCounter: the player has been restored to before it");
  }
  return {};
}

// The waiting commands that a restore cancels, as it leaves them.
Result<std::vector<Queued>> cancelled_by(Sql& sql, const Player& player,
                                         const HistoryEntry& restore) {
  REPRISE_LET(std::vector<Queued> queue, read_queue(sql, player.id, 0, 0));
  std::erase_if(queue, [&](const Queued& queued) {
    return queued.sent.presumed_counter <= restore.restored_counter;
  });
  for (Queued& queued : queue) {
    queued.applied_counter = restore.counter;
    queued.sent.is_cancelled = true;
  }
  return queue;
}

Result<Save> save_to_restore(Register& reg, const v1::RestorePlayerRequest& request,
                             const Call& call) {
  return reg.store->get<Save>([&](Sql& sql) -> Result<Save> {
    REPRISE_LET(const Player player, read_player(sql, request.player()));
    return rebuild_save(sql, reg.sim.library, player.id,
                        std::min(request.counter(), player.head.counter), call.cancelled);
  });
}

// A game that has had none is spared the entry, which may be the damage that is being undone.
Result<BroadcastCursor> broadcasts_held_at(Sql& sql, const Player& player, uint64_t counter) {
  REPRISE_LET(const uint64_t last, last_broadcast(sql, player.game));
  if (last == 0) return BroadcastCursor();
  REPRISE_LET(std::vector<HistoryEntry> found, read_history(sql, player.id, counter, 1));
  if (found.empty()) return broken_history(counter, "the entry is missing");
  return std::move(found[0].broadcasts);
}

// The old state at the time that the player had reached, so that going back earns no time away. If
// a wrong clock put that time in the future, it becomes the present.
Result<NextHead> restored_head(Register& reg, Sql& sql, Player& player, Save old,
                               HistoryEntry entry) {
  const Budget budget;
  REPRISE_LET(const Runner present, reg.load(player.head, budget));
  if (entry.restored_counter > player.head.counter)
    return fail_with(ErrorCode::kRefused, "counter: the player's head is at ", player.head.counter);
  if (old.counter != entry.restored_counter || old.seed != player.head.seed)
    return fail_with(ErrorCode::kUnavailable, "the player changed meanwhile; try again");
  REPRISE_LET(Runner past, reg.load(old, budget));
  const int64_t reached = std::min(time_of(present), entry.time);
  past.move_epoch(Timestamp::from_millis(old.epoch.millis() + reached - time_of(past)));
  REPRISE_LET(Save save, past.child_of(player.head));
  NextHead next{std::move(save), std::move(entry)};
  REPRISE_LET(next.entry.broadcasts, broadcasts_held_at(sql, player, next.entry.restored_counter));
  next.entry.counter = next.save.counter;
  next.entry.parent_context = player.context;
  next.context.broadcasts = next.entry.broadcasts;
  next.context.held_ms = player.context.held_at(next.entry.time);
  REPRISE_LET(next.scores.emplace_back(), scores_for_boards(present));
  REPRISE_LET(next.scores.emplace_back(), scores_for_boards(past));
  return next;
}

Status tell_restored(Register& reg, Sql& sql, const Player& player, const NextHead& next) {
  Hooks* hooks = reg.hooks_for(player.game);
  if (hooks == nullptr) return {};
  const Save& save = next.save;
  REPRISE_LET(const PackRef pack, reg.sim.library.pack_of(save));
  return hooks->restored(sql, {player.id, *pack, save.state->data, save.counter, next.entry.time},
                         next.entry.restored_counter);
}

// `restore` is the entry that was made, or that would be.
Status put_crossed(Register& reg, Sql& sql, const Player& player, const HistoryEntry& restore,
                   const PayloadWriter& payloads, v1::RestorePlayerResponse& reply) {
  REPRISE_LET(std::vector<Queued> commands,
              read_queue(sql, player.id, restore.restored_counter + 1, restore.counter));
  std::erase_if(commands, [](const Queued& queued) {
    return queued.sent.notice || queued.sent.is_cancelled;
  });
  reg.put_commands(player.game, commands, payloads, *reply.mutable_crossed());
  for (const uint64_t number :
       broadcasts_between(restore.broadcasts, restore.parent_context.broadcasts))
    reply.add_crossed_broadcasts(static_cast<int64_t>(number));
  REPRISE_LET(const CrossedMail mail,
              crossed_mail(sql, player.id, restore.counter - 1, restore.restored_counter));
  return put_crossed_mail(sql, mail, reply);
}

}  // namespace

Status send_server_command(Register& reg, const v1::SendServerCommandRequest& request,
                           v1::SendServerCommandResponse& reply, const Call& call) {
  REPRISE_TRY(check_sending(request));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  bool lacks_rules = false;
  const Result<WriteResult> outcome =
      id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) -> Result<WriteResult> {
        REPRISE_LET(const Player player, lock_player(sql, request.player()));
        Result<PackRef> landing = landing_pack(sql, reg.sim.library, player, now);
        lacks_rules = !landing && landing.error().code == ErrorCode::kNotFound;
        REPRISE_LET(const PackRef pack, std::move(landing));
        REPRISE_LET(const std::string command, canonical_command(*pack, request.command()));
        const std::string receipt = digest({request.receipt()});
        REPRISE_LET(
            const int64_t spent_on,
            request.receipt().empty()
                ? 0
                : take_receipt(sql, receipt, digest({request.receipt(), player.id, command})));
        if (spent_on != 0) return WriteResult{.number = spent_on, .repeated = true};
        REPRISE_TRY(check_server_command(*pack, command));
        REPRISE_TRY(check_presumed(sql, player, request.presumed_counter()));
        SentCommand sent{{command},        call.caller.name,  request.actor(),
                         request.reason(), request.receipt(), now};
        sent.presumed_counter = request.presumed_counter();
        sent.set_rules(pack->rules, true);
        REPRISE_LET(const int64_t number, enqueue(sql, player.id, sent));
        if (!request.receipt().empty())
          REPRISE_TRY(sql.run("UPDATE receipts SET number = $2 WHERE digest = $1",
                              {Blob{receipt}, number}));
        return WriteResult{.number = number};
      });
  // A purchase is to be sent again, to a replica that has them.
  if (lacks_rules) return fail_with(ErrorCode::kUnavailable, outcome.error().message);
  if (!outcome) return Failure(outcome.error());
  reply.set_number(outcome->number);
  reply.set_duplicate(outcome->repeated);
  return {};
}

Status restore_player(Register& reg, const v1::RestorePlayerRequest& request,
                      v1::RestorePlayerResponse& reply, const Call& call) {
  REPRISE_TRY(check_actor_and_reason(request));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  const HistoryEntry entry{.change = Change::kRestored,
                           .time = now,
                           .writer = call.caller.name.empty()
                                         ? request.actor()
                                         : cat(request.actor(), " (", call.caller.name, ')'),
                           .restored_counter = request.counter(),
                           .reason = request.reason(),
                           .request = id.mark(),
                           .arrived = reg.sim.clock()};
  // Before the write, which other players may be waiting for.
  REPRISE_LET(const Save old, save_to_restore(reg, request, call));
  WriteResult outcome;
  if (!request.dry_run()) {
    REPRISE_LET(const Rules* rules, reg.sim.library.rules(old.game, old.rules_version));
    REPRISE_TRY(reg.bundles.remember(*rules));
    REPRISE_LET(outcome, id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) -> Result<WriteResult> {
      REPRISE_LET(Player player, lock_player(sql, request.player()));
      REPRISE_LET(const NextHead next, restored_head(reg, sql, player, old, entry));
      Append restored(player, next, RequestId::none());
      REPRISE_TRY(append(sql, restored));
      ++reg.logged;
      REPRISE_LET(const std::vector<Queued> cancelled, cancelled_by(sql, player, next.entry));
      for (const Queued& queued : cancelled) REPRISE_TRY(update_queued(sql, queued));
      REPRISE_TRY(tell_restored(reg, sql, player, next));
      REPRISE_TRY(restore_mail(sql, player.id, next.entry));
      return WriteResult{.number = static_cast<int64_t>(next.save.counter)};
    }));
  }
  const PayloadWriter payloads(request.reply_form(), {});
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(Player player, read_player(sql, request.player()));
    NextHead next;
    std::vector<Queued> cancelled;
    if (request.dry_run()) {
      REPRISE_LET(next, restored_head(reg, sql, player, old, entry));
      REPRISE_LET(cancelled, cancelled_by(sql, player, next.entry));
    } else {
      REPRISE_LET(next.entry, id.entry_made(sql, player.id, outcome));
      REPRISE_LET(next.save, read_checkpoint(sql, player.id, next.entry.counter));
      REPRISE_LET(cancelled, read_queue(sql, player.id, next.entry.counter, next.entry.counter));
    }
    reg.put_commands(player.game, cancelled, payloads, *reply.mutable_cancelled());
    REPRISE_TRY(put_crossed(reg, sql, player, next.entry, payloads, reply));
    // A save that was never stored must not be sealed.
    return reg.put_head(std::move(next.save), payloads, Call{call.pool, {}, {.roles = 0}},
                        *reply.mutable_head());
  });
}

}  // namespace reprise::rpc
