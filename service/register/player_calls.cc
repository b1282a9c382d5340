// The calls that add, read and delete players.
#include <set>

#include "service/register/mail/broadcasts.h"
#include "service/register/mail/mail.h"
#include "service/register/newcomer.h"

namespace reprise {

Result<StartingPack> starting_pack(Register& reg, const std::string& game, int64_t now,
                                   bool writes) {
  REPRISE_TRY(reg.sim.library.rules(game));
  REPRISE_LET(const auto activations, reg.store->get<std::vector<Activation>>(
                                          [&](Sql& sql) { return read_activations(sql, game); }));
  const uint32_t version = rules_in_force(reg.sim.library, game, activations, now);
  REPRISE_TRY(reg.check_playable(game, version));
  REPRISE_LET(PackRef pack, active_pack(reg.sim.library, game, activations, now));
  if (writes) REPRISE_TRY(reg.bundles.remember(pack->rules));
  const std::span started = started_by(activations, now);
  return StartingPack{std::move(pack),
                      {.activation = started.empty() ? 0 : started.back().number},
                      !is_unactivated(activations) ||
                          (!activations.empty() && activations.front().rules_version == version)};
}

}  // namespace reprise

namespace reprise::rpc {
namespace {

constexpr int kMostImported = 1000;

Failure id_taken(const std::string& id) {
  return fail_with(ErrorCode::kExists, "there is a player ", quote(id), " already");
}

// Whether this very file has been moved in as this player, and by which request.
Result<std::optional<std::string>> earlier_import(Sql& sql, const Player& newcomer) {
  const Result<PlayerRow> there = PlayerRow::read(sql, newcomer.id);
  if (!there && there.error().code == ErrorCode::kNotFound) return std::nullopt;
  if (!there) return Failure(there.error());
  if (there->player.import_digest != newcomer.import_digest || there->player.game != newcomer.game)
    return id_taken(newcomer.id);
  REPRISE_LET(const std::vector<HistoryEntry> first,
              read_history(sql, newcomer.id, 0, 1).or_else([](const Error& error) {
                // The first entry may have been pruned.
                return error.code == ErrorCode::kDamaged ? Result<std::vector<HistoryEntry>>()
                                                         : Failure(error);
              }));
  return first.empty() ? "" : first[0].writer;
}

Status import_one(Register& reg, const StartingPack& start, const v1::ImportPlayersRequest& request,
                  int index, int64_t now, v1::ImportPlayersResponse::Result& result) {
  const v1::ImportPlayersRequest::Item& item = request.items(index);
  REPRISE_TRY(check_name("player", item.player()));
  REPRISE_LET(const Newcomer newcomer,
              Newcomer::imported(reg, start, item.player(), item.file(), now));
  result.mutable_notes()->Assign(newcomer.notes.begin(), newcomer.notes.end());
  const HistoryEntry entry{.change = Change::kImported,
                           .time = now,
                           .writer = request.request_id(),
                           .request = RequestId::none().mark()};
  const Player& player = newcomer.player;
  const Store::Attempt move_in = [&](Sql& sql) -> Result<bool> {
    REPRISE_LET(const bool added,
                request.dry_run() ? false : newcomer.admit(reg, sql, start, entry));
    // Only now, since adding them waits for a deletion that is under way.
    REPRISE_LET(const bool was_deleted, was_import_deleted(sql, player.id, player.import_digest));
    if (was_deleted || added) return !was_deleted;
    REPRISE_LET(const std::optional<std::string> by, earlier_import(sql, player));
    result.set_already_imported(by && (by->empty() || *by != request.request_id()));
    return true;
  };
  REPRISE_LET(const bool is_in,
              request.dry_run() ? reg.store->get<bool>(move_in) : reg.store->try_write(move_in));
  if (is_in) return {};
  result.set_already_imported(true);
  result.set_deleted(true);
  result.clear_notes();
  result.add_notes("skipped, as its player was imported before and has been deleted");
  return {};
}

// Takes a player's id out of their seats, and asks each room that is open to empty theirs. Returns
// whether they had any.
Result<bool> give_up_seats(Sql& sql, const std::string& player, int64_t now) {
  std::set<int64_t> rooms;
  REPRISE_TRY(sql.run("UPDATE room_seats SET player = '' WHERE player = $1 RETURNING room",
                      {player}, [&](Row row) { rooms.insert(row[0].number); }));
  for (const int64_t room : rooms) {
    REPRISE_TRY(
        sql.send("UPDATE rooms SET has_vacancy = 1, stamp = stamp + 1, due_at = CASE WHEN due_at "
                 "BETWEEN 1 AND $2 "
                 "THEN due_at ELSE $2 END WHERE number = $1 AND ended_at = 0",
                 {room, now}));
  }
  return !rooms.empty();
}

}  // namespace

Status create_player(Register& reg, const v1::CreatePlayerRequest& request,
                     v1::CreatePlayerResponse& reply, const Call& call) {
  REPRISE_TRY(check_name("player", request.player()));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  REPRISE_LET(const StartingPack start, starting_pack(reg, request.game(), now, true));
  const PackRef& pack = start.pack;
  REPRISE_LET(const std::string setup,
              at(bytes_from(pack->rules.setup_type(), request.setup()), "setup"));
  const Budget budget;
  REPRISE_LET(const Runner runner, Runner::start(pack, reg.sim.seed_for(pack->rules), setup,
                                                 Timestamp::from_millis(now), budget));

  REPRISE_LET(Newcomer newcomer, Newcomer::of(start, request.player(), runner, now));
  Player& player = newcomer.player;
  bool is_first = false;
  REPRISE_LET(const WriteResult outcome,
              id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) -> Result<WriteResult> {
                REPRISE_LET(is_first,
                            newcomer.admit(
                                reg, sql, start,
                                {.change = Change::kCreated, .time = now, .request = id.mark()}));
                if (!is_first) return id_taken(player.id);
                return WriteResult{};
              }));
  if (!is_first) {
    REPRISE_LET(player.head, reg.store->get<Save>([&](Sql& sql) -> Result<Save> {
      REPRISE_TRY(id.entry_made(sql, player.id, outcome));
      REPRISE_LET(Save first, read_checkpoint(sql, player.id, 0));
      if (reg.sim.library.rules(first.game, first.rules_version)) return first;
      REPRISE_LET(Player moved, read_player(sql, player.id));
      return std::move(moved.head);
    }));
  }
  return reg.put_head(std::move(player.head), {request.reply_form(), request.setup()}, call,
                      *reply.mutable_head());
}

Status import_players(Register& reg, const v1::ImportPlayersRequest& request,
                      v1::ImportPlayersResponse& reply, const Call& call) {
  if (request.items_size() > kMostImported)
    return fail_with(ErrorCode::kTooLarge, "one call imports at most ", kMostImported, " players");
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const int64_t asked_at, reg.sim.now_of(request));
  // Each player is a write of their own that is safe to repeat, so the id only fixes the body and
  // the time.
  REPRISE_LET(const WriteResult first,
              request.dry_run() ? WriteResult{.now = asked_at}
                                : id.once(*reg.store, reg.sim.clock(), [&](Sql& /*sql*/) {
                                    return WriteResult{.now = asked_at};
                                  }));
  REPRISE_LET(const StartingPack start,
              starting_pack(reg, request.game(), first.now, !request.dry_run()));
  for (int i = 0; i < request.items_size(); ++i) {
    if (call.cancelled && call.cancelled())
      return fail_with(ErrorCode::kCancelled, "the import was cancelled");
    v1::ImportPlayersResponse::Result& result = *reply.add_results();
    const Status status = import_one(reg, start, request, i, first.now, result);
    if (is_store_failure(status)) return status;
    if (!status) put_status(status.error(), *result.mutable_status());
  }
  return {};
}

Status get_save(Register& reg, const v1::GetSaveRequest& request, v1::GetSaveResponse& reply,
                const Call& call) {
  Player player;
  REPRISE_TRY(reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(player, read_player(sql, request.player()));
    REPRISE_LET(
        const int64_t waiting,
        sql.number("SELECT COUNT(*) FROM server_commands WHERE player = $1 AND applied_counter = 0",
                   {player.id}));
    REPRISE_LET(const uint64_t last, last_broadcast(sql, player.game));
    const std::vector<uint64_t> broadcasts = broadcasts_between(player.context.broadcasts, {last});
    reply.set_waiting_command_count(static_cast<int32_t>(waiting + std::ssize(broadcasts)));
    return {};
  }));
  reply.set_game(player.game);
  reply.set_writer(player.writer);
  reply.set_imported(!player.import_digest.empty());
  reply.set_hidden(player.hidden);
  reply.set_cut_count(player.cuts);
  return reg.put_head(std::move(player.head), {request.reply_form(), {}}, call,
                      *reply.mutable_head());
}

Status delete_player(Register& reg, const v1::DeletePlayerRequest& request,
                     v1::DeletePlayerResponse& /*reply*/, const Call& /*call*/) {
  REPRISE_TRY(check_name("player", request.player()));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_TRY(id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) -> Result<WriteResult> {
    REPRISE_TRY(begin_deletion(sql));
    REPRISE_LET(const bool had_seats, give_up_seats(sql, request.player(), reg.sim.clock()));
    std::string game;
    REPRISE_TRY(sql.run("SELECT game FROM players WHERE id = $1", {request.player()},
                        [&](Row row) { game = row[0].text(); }));
    if (Hooks* hooks = reg.hooks_for(game)) REPRISE_TRY(hooks->deleting(sql, request.player()));
    sql.allow(std::chrono::minutes(1));
    REPRISE_TRY(lock_player_row(sql, request.player()));
    REPRISE_TRY(forget_mail_party(sql, {false, request.player()}, reg.sim.clock()));
    REPRISE_TRY(remove_scores(sql, request.player()));
    // Unless they have played within a minute or so, this reads no row.
    REPRISE_TRY(sql.send(
        "DELETE FROM log WHERE player = $1 AND number <= (SELECT tail FROM players WHERE id = $1)",
        {request.player()}));
    REPRISE_TRY(sql.send("DELETE FROM heads WHERE player = $1", {request.player()}));
    // Their other rows go with this one. Receipts and request ids hold only digests.
    std::string import_digest;
    REPRISE_LET(const int64_t deleted,
                sql.run("DELETE FROM players WHERE id = $1 AND game = $2 RETURNING import_digest",
                        {request.player(), game}, [&](Row row) { import_digest = row[0].text(); }));
    if (!import_digest.empty())
      REPRISE_TRY(note_import_deleted(sql, request.player(), import_digest));
    if (deleted == 0 && !had_seats)
      return fail_with(ErrorCode::kNotFound, "there is no player ", quote(request.player()));
    sql.erase_deleted();
    return WriteResult{};
  }));
  reg.heads.forget(request.player());
  return {};
}

}  // namespace reprise::rpc
