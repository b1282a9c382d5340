#include "service/register/history.h"

#include "service/register/players.h"
#include "sim/kernel/base/hash.h"

namespace reprise {
namespace {

template <class... Parts>
Failure broken_history(uint64_t counter, const Parts&... parts) {
  return fail_with(ErrorCode::kDamaged, "history at counter ", counter, ": ", parts...);
}

uint64_t checksum_of(std::string_view player, std::string_view entry) {
  return hash_bytes(entry, hash_bytes(player));
}

// Sizes are asked for first, since a store's client holds all of an answer at once.
Result<size_t> entries_that_fit(Sql& sql, std::string_view player, uint64_t first, size_t most) {
  constexpr int64_t kPageBytes = int64_t{4} << 20U;
  if (most <= 1) return most;
  size_t count = 0;
  int64_t bytes = 0;
  REPRISE_TRY(sql.run(
      "SELECT CAST(LENGTH(entry) AS BIGINT) FROM history WHERE player = $1 AND counter >= $2 "
      "ORDER BY counter LIMIT $3",
      {player, first, most}, [&](Row row) {
        bytes += row[0].number;
        if (count == 0 || bytes <= kPageBytes) ++count;
      }));
  return count;
}

}  // namespace

void ActionLog::command(Tick tick, std::string_view command, Issuer issuer) {
  Bytes bytes{std::string(command)};
  if (issuer == Issuer::kPlayer) {
    actions.emplace_back(LoggedCommand{tick, std::move(bytes)});
  } else {
    actions.emplace_back(ServerCommand{tick, std::move(bytes)});
  }
}

Status append_history(Sql& sql, std::string_view player, const HistoryEntry& entry,
                      std::string_view checkpoint) {
  const std::string bytes = encode(entry);
  REPRISE_TRY(sql.run("INSERT INTO history VALUES ($1, $2, $3, $4)",
                      {player, entry.counter, checksum_of(player, bytes), Blob{bytes}}));
  if (checkpoint.empty()) return {};
  REPRISE_TRY(sql.run("INSERT INTO checkpoints VALUES ($1, $2, $3, $4, $5)",
                      {player, entry.counter, entry.time, entry.counter == 0, Blob{checkpoint}}));
  return {};
}

Status replace_history(Sql& sql, std::string_view player, const HistoryEntry& entry) {
  const std::string bytes = encode(entry);
  REPRISE_TRY(
      sql.run("UPDATE history SET checksum = $3, entry = $4 WHERE player = $1 AND counter = $2",
              {player, entry.counter, checksum_of(player, bytes), Blob{bytes}}));
  return {};
}

Result<std::vector<HistoryEntry>> read_history(Sql& sql, std::string_view player, uint64_t first,
                                               size_t most) {
  REPRISE_LET(const size_t count, entries_that_fit(sql, player, first, most));
  std::vector<HistoryEntry> entries;
  Status sound;
  REPRISE_TRY(
      sql.run("SELECT counter, checksum, entry FROM history WHERE player = $1 AND counter >= $2 "
              "ORDER BY counter LIMIT $3",
              {player, first, count}, [&](Row row) {
                if (!sound) return;
                const uint64_t expected = first + entries.size();
                Result<HistoryEntry> entry = decode<HistoryEntry>(row[2].bytes);
                if (row[0].count() != expected) {
                  sound = broken_history(expected, "the entry is missing");
                } else if (!entry || entry->counter != expected ||
                           row[1].count() != checksum_of(player, row[2].bytes)) {
                  sound = broken_history(expected, "the entry fails its checksum");
                } else {
                  entries.push_back(std::move(*entry));
                }
              }));
  REPRISE_TRY(sound);
  return entries;
}

Result<uint64_t> oldest_counter(Sql& sql, std::string_view player) {
  return sql
      .number("SELECT counter FROM checkpoints WHERE player = $1 ORDER BY counter LIMIT 1",
              {player})
      .map([](int64_t counter) { return static_cast<uint64_t>(counter); });
}

Result<Save> read_checkpoint(Sql& sql, std::string_view player, uint64_t counter) {
  Result<Save> save = fail_with(ErrorCode::kNotFound, "the history before counter ", counter + 1,
                                " is no longer kept");
  REPRISE_TRY(
      sql.run("SELECT counter, save FROM checkpoints WHERE player = $1 AND counter <= $2 ORDER BY "
              "counter DESC LIMIT 1",
              {player, counter}, [&](Row row) {
                save = decode<Save>(row[1].bytes);
                if (!save || !save->state || save->counter != row[0].count())
                  save = broken_history(row[0].count(), "the checkpoint is damaged");
              }));
  return save;
}

Status redo(const Library& library, const HistoryEntry& entry, Runner& runner) {
  const Result<PlayResult> played =
      replay_actions(library, entry.actions, entry.tick, Reading::kState, runner);
  if (!played && played.error().code != ErrorCode::kInvalid) return Failure(played.error());
  if (!played) return broken_history(entry.counter, played.error().message);
  if (played->refusal) return broken_history(entry.counter, *played->refusal);
  REPRISE_LET(const uint64_t hash, runner.state_hash());
  if (hash != entry.state_hash || runner.tick() != entry.tick) {
    return broken_history(entry.counter, "playing it again gives state ", to_hex(hash), ", not ",
                          to_hex(entry.state_hash));
  }
  return {};
}

Result<Save> redo_save(const Library& library, const HistoryEntry& entry, Save parent,
                       const std::function<bool()>& cancelled) {
  if (!entry.is_played()) return broken_history(entry.counter, "its checkpoint is missing");
  // It was allowed once, whatever --max-ticks was then.
  const Budget budget{cancelled, kLastTick};
  REPRISE_LET(PackRef pack, library.pack_of(parent));
  REPRISE_LET(Runner runner, Runner::open(std::move(pack), parent, budget));
  REPRISE_TRY(redo(library, entry, runner));
  return runner.child_of(parent);
}

Result<Save> rebuild_save(Sql& sql, const Library& library, std::string_view player,
                          uint64_t counter, const std::function<bool()>& cancelled) {
  REPRISE_LET(Save save, read_checkpoint(sql, player, counter));
  while (save.counter < counter) {
    REPRISE_LET(
        const std::vector<HistoryEntry> entries,
        read_history(sql, player, save.counter + 1, static_cast<size_t>(counter - save.counter)));
    if (entries.empty()) return broken_history(save.counter + 1, "the entry is missing");
    for (const HistoryEntry& entry : entries) {
      if (cancelled && cancelled())
        return fail_with(ErrorCode::kCancelled, "stopped at counter ", save.counter);
      REPRISE_LET(save, redo_save(library, entry, std::move(save), cancelled));
    }
  }
  return save;
}

Result<int64_t> prune_history(Sql& sql, int64_t time, int64_t most) {
  std::vector<std::pair<std::string, int64_t>> checkpoints;
  REPRISE_TRY(sql.run(
      "SELECT player, counter FROM checkpoints WHERE is_oldest = 0 AND time < $1 ORDER BY time "
      "LIMIT $2",
      {time, most}, [&](Row row) { checkpoints.emplace_back(row[0].text(), row[1].number); }));
  // Every write locks players in this order.
  std::ranges::sort(checkpoints);
  for (const auto& [player, counter] : checkpoints) {
    REPRISE_TRY(lock_player_row(sql, player));
    REPRISE_TRY(sql.run("UPDATE checkpoints SET is_oldest = 1 WHERE player = $1 AND counter = $2",
                        {player, counter}));
    REPRISE_TRY(
        sql.run("DELETE FROM checkpoints WHERE player = $1 AND counter < $2", {player, counter}));
    REPRISE_TRY(
        sql.run("DELETE FROM history WHERE player = $1 AND counter < $2", {player, counter}));
  }
  return std::ssize(checkpoints);
}

}  // namespace reprise
