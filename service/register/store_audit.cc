#include "service/register/store_audit.h"

#include <algorithm>
#include <map>
#include <set>

#include "replay/rules/forms.h"
#include "service/register/boards/board_audit.h"
#include "service/register/mail/broadcasts.h"
#include "service/register/mail/mail_audit.h"
#include "sim/kernel/base/hash.h"

namespace reprise {
namespace {

template <class... Parts>
Failure at_fault(const Parts&... parts) {
  return fail_with(ErrorCode::kDamaged, parts...);
}

class PlayerAudit {
 public:
  PlayerAudit(Register& reg, Sql& sql, const std::string& id, AuditedPlayer& found)
      : reg_(reg), sql_(sql), id_(id), found_(found), mail_(sql, id) {}

  Status run() {
    constexpr size_t kEntriesAtOnce = 1024;
    REPRISE_TRY(begin());
    for (uint64_t next = save_.counter;;) {
      REPRISE_LET(const std::vector<HistoryEntry> entries,
                  read_history(sql_, id_, next, kEntriesAtOnce));
      for (const HistoryEntry& entry : entries) REPRISE_TRY(follow(entry));
      next += entries.size();
      if (next == oldest_) return at_fault("history at counter ", next, ": the entry is missing");
      if (entries.empty()) break;
    }
    if (!applied_.empty())
      return at_fault("server command ", applied_.begin()->second.front().number,
                      " is marked as applied, and no save holds it");
    REPRISE_TRY(mail_.end());
    return compare_head();
  }

 private:
  Status begin() {
    REPRISE_LET(oldest_, oldest_counter(sql_, id_));
    REPRISE_LET(save_, read_checkpoint(sql_, id_, oldest_).map_error([](const Error& error) {
      return error.code == ErrorCode::kNotFound ? Error{ErrorCode::kDamaged, "it has no history"}
                                                : error;
    }));
    found_.game = save_.game;
    found_.seed = save_.seed;
    REPRISE_LET(const PackRef pack, reg_.sim.library.pack_of(save_));
    REPRISE_LET(found_.origin, origin_of(pack, save_, false));
    REPRISE_LET(std::vector<Queued> queue, read_queue(sql_, id_, oldest_ + 1, kMaxInt64));
    std::erase_if(queue, [](const Queued& queued) { return queued.sent.is_cancelled; });
    for (Queued& queued : queue) applied_[queued.applied_counter].push_back(std::move(queued));
    REPRISE_TRY(sql_.run("SELECT counter FROM checkpoints WHERE player = $1", {id_},
                         [&](Row row) { checkpoints_.insert(row[0].count()); }));
    return mail_.begin(oldest_);
  }

  Status follow(const HistoryEntry& entry) {
    if (entry.change == Change::kCreated && found_.origin != Origin::kFresh)
      return at_fault("its first save is not what its seed makes");
    if (entry.counter != oldest_)
      REPRISE_TRY(entry.is_played() ? follow_play(entry) : follow_restore(entry));
    found_.tick = save_.tick;
    found_.time = entry.time;
    broadcasts_ = entry.broadcasts;
    if (hash_bytes(save_.state->data) != entry.state_hash)
      return at_fault("the checkpoint at counter ", entry.counter,
                      " is not the state that its entry names");
    return {};
  }

  // The bytes of those that an entry should hold. It applied them under the pack that it ended on.
  Result<std::vector<std::string>> commands_sent(const HistoryEntry& entry,
                                                 std::span<const Queued> applied) {
    if (!broadcasts_between(entry.broadcasts, broadcasts_).empty())
      return at_fault("the save at counter ", entry.counter,
                      " is owed a broadcast that it has had");
    REPRISE_LET(
        const std::vector<Queued> broadcasts,
        read_broadcasts(sql_, save_.game, broadcasts_between(broadcasts_, entry.broadcasts)));
    std::vector<std::string> sent;
    for (const Queued& queued : broadcasts) {
      REPRISE_LET(const PackRef pack, reg_.sim.library.pack_of(save_));
      sent.push_back(queued.sent.command_under(reg_.sim.library, *pack).value_or(""));
    }
    for (const Queued& queued : applied) {
      if (!queued.sent.notice) sent.push_back(queued.sent.command.data);
    }
    return sent;
  }

  Status follow_play(const HistoryEntry& entry) {
    std::vector<PostedMail> posted;
    REPRISE_LET(save_, redo_save(reg_.sim.library, entry, save_, {}, &posted));
    std::vector<std::string_view> held;
    for (const Action& action : entry.actions) {
      if (const auto* command = std::get_if<ServerCommand>(&action))
        held.emplace_back(command->command.data);
    }
    REPRISE_LET(const std::vector<std::string> sent, commands_sent(entry, applied_[entry.counter]));
    if (!std::ranges::equal(held, sent)) {
      return at_fault("the server commands in the save at counter ", entry.counter,
                      " are not those that were sent");
    }
    REPRISE_TRY(mail_.follow_play(entry, applied_[entry.counter], posted));
    applied_.erase(entry.counter);
    if (!entry.has_checkpoint && !checkpoints_.contains(entry.counter)) return {};
    REPRISE_LET(const Save checkpoint, read_checkpoint(sql_, id_, entry.counter));
    return compare(checkpoint, cat("the checkpoint at counter ", entry.counter));
  }

  Status follow_restore(const HistoryEntry& entry) {
    const std::string parent = save_hash(save_);
    REPRISE_LET(save_, read_checkpoint(sql_, id_, entry.counter));
    if (entry.change != Change::kRestored || save_.counter != entry.counter ||
        save_.parent_hash != parent) {
      return at_fault("the save at counter ", entry.counter, " does not follow the one before");
    }
    REPRISE_TRY(mail_.follow_restore(entry));
    if (entry.restored_counter < oldest_) return {};
    REPRISE_LET(const std::vector<HistoryEntry> target,
                read_history(sql_, id_, entry.restored_counter, 1));
    if (target.empty() || target[0].state_hash != entry.state_hash ||
        target[0].broadcasts != entry.broadcasts)
      return at_fault("the restore at counter ", entry.counter, " is not the save that it names");
    return {};
  }

  Status compare(const Save& stored, std::string_view what) {
    if (encode(stored) == encode(save_)) return {};
    REPRISE_LET(const Rules* rules, reg_.sim.library.rules(save_.game, save_.rules_version));
    found_.fields = diff_bytes(rules->save_type(), encode(stored), encode(save_))
                        .value_or(std::vector<Difference>());
    return at_fault(what, " is not what its history makes");
  }

  Status compare_head() {
    // Read bare first, so that an edit is named by its field and not only by its hash.
    REPRISE_LET(PlayerRow stored, PlayerRow::read(sql_, id_));
    REPRISE_LET(const std::vector<LogRow> tail, read_tail(sql_, id_));
    stored.follow(tail);
    REPRISE_TRY(compare(stored.player.head, "the head"));
    REPRISE_LET(const Player player, read_player(sql_, id_));
    if (player.context.broadcasts != broadcasts_)
      return at_fault("the broadcasts that it is marked as holding are not its history's");
    REPRISE_LET(
        const int64_t is_listed,
        sql_.run("SELECT 1 FROM players WHERE id = $1 AND rules_version = $2 AND content_hash = $3",
                 {id_, save_.rules_version, save_.content_hash}));
    if (is_listed == 0)
      return at_fault("it is listed under other rules or content than its save's");
    const Budget budget;
    REPRISE_LET(const Runner runner, reg_.load(save_, budget));
    REPRISE_LET(const bool agree, boards_agree(sql_, player, runner, found_.fields));
    if (!agree) return at_fault("its rows on the boards are not its save's");
    REPRISE_LET(found_.scores, runner.scores());
    return {};
  }

  Register& reg_;
  Sql& sql_;
  const std::string& id_;
  AuditedPlayer& found_;
  PlayerMailAudit mail_;
  uint64_t oldest_ = 0;
  Save save_;
  BroadcastCursor broadcasts_;  // That save's.
  std::set<uint64_t> checkpoints_;
  std::map<uint64_t, std::vector<Queued>> applied_;
};

}  // namespace

Result<std::vector<std::string>> list_players(Register& reg, const std::string& last,
                                              int64_t most) {
  return reg.store->get<std::vector<std::string>>(
      [&](Sql& sql) -> Result<std::vector<std::string>> {
        std::vector<std::string> ids;
        REPRISE_TRY(sql.run("SELECT id FROM players WHERE id > $1 ORDER BY id LIMIT $2",
                            {last, most}, [&](Row row) { ids.push_back(row[0].text()); }));
        return ids;
      });
}

Result<AuditedPlayer> audit_player(Register& reg, const std::string& id) {
  REPRISE_TRY(check_name("player", id));
  AuditedPlayer found;
  REPRISE_TRY(reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(const int64_t exists, sql.run("SELECT 1 FROM players WHERE id = $1", {id}));
    if (exists == 0) return fail_with(ErrorCode::kNotFound, "there is no player ", quote(id));
    Status sound = PlayerAudit(reg, sql, id, found).run();
    REPRISE_TRY(unless_rules_failed(sound));
    if (sound || is_store_failure(sound) || sound.error().code == ErrorCode::kNotFound)
      return sound;
    found.fault = sound.error().message;
    return {};
  }));
  return found;
}

}  // namespace reprise
