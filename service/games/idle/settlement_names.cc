#include "service/games/idle/settlement_names.h"

#include <map>
#include <set>

#include "service/games/idle/save_view.h"
#include "sim/kernel/schema/value.h"

namespace reprise::dealings {
namespace {

// The reasons of some settlements, by the player that they were sent to.
using Settlements = std::map<std::string, std::set<std::string>>;

// `query` gives a player and a bout in each row.
Result<Settlements> select_settlements(Sql& sql, std::string_view query,
                                       std::initializer_list<Datum> values = {}) {
  Settlements found;
  REPRISE_TRY(sql.run(query, values, [&](Row row) {
    found[row[0].text()].insert(settlement_reason(row[1].number));
  }));
  return found;
}

// `one_of` is the type of a command or of an event, and `settlement` its alternative with a name.
Status clear_opponent(const Type& one_of, std::string_view settlement, Bytes& message) {
  if (alternative_in(one_of, message.data) != settlement) return {};
  REPRISE_LET(Value value, value_from_bytes(one_of, message.data));
  const std::span<const Field> fields = one_of.fields()[value.number].type->fields();
  std::vector<Value>& members = value.items[0].items;
  for (size_t i = 0; i < std::min(fields.size(), members.size()); ++i) {
    if (std::string_view(fields[i].name) == "opponent") members[i] = {};
  }
  message.data = value_to_bytes(one_of, value);
  return {};
}

Status clear_in_history(Sql& sql, const std::string& player, uint64_t counter,
                        std::string_view named, const Bytes& nameless) {
  REPRISE_LET(const uint64_t oldest, oldest_counter(sql, player));
  if (counter < oldest) return {};
  REPRISE_LET(std::vector<HistoryEntry> entries, read_history(sql, player, counter, 1));
  for (HistoryEntry& entry : entries) {
    for (Action& action : entry.actions) {
      auto* sent = std::get_if<ServerCommand>(&action);
      if (sent != nullptr && sent->command.data == named) sent->command = nameless;
    }
    REPRISE_TRY(replace_history(sql, player, entry));
  }
  return {};
}

Status clear_settlement(Sql& sql, const std::string& player, Queued queued) {
  const std::string named = queued.sent.command.data;
  REPRISE_TRY(clear_opponent(kTypeOf<idle::Command>, "settle_bout", queued.sent.command));
  for (Bytes& event : queued.sent.events)
    REPRISE_TRY(clear_opponent(kTypeOf<idle::Event>, "settled", event));
  if (queued.applied_counter != 0)
    REPRISE_TRY(clear_in_history(sql, player, queued.applied_counter, named, queued.sent.command));
  REPRISE_TRY(update_queued(sql, queued));
  return {};
}

Status clear_settlements(Sql& sql, const std::string& player,
                         const std::set<std::string>& reasons) {
  constexpr int64_t kAtOnce = 1000;
  for (int64_t after = 0;;) {
    REPRISE_LET(const std::vector<Queued> queue,
                read_queue(sql, player, 0, kMaxInt64, after, kAtOnce));
    for (const Queued& queued : queue) {
      if (reasons.contains(queued.sent.reason)) REPRISE_TRY(clear_settlement(sql, player, queued));
    }
    if (std::ssize(queue) < kAtOnce) return {};
    after = queue.back().number;
  }
}

Status clear_all(Sql& sql, const Settlements& settlements) {
  for (const auto& [player, reasons] : settlements) {
    // One player's damaged rows must not keep another from being deleted.
    Status cleared = clear_settlements(sql, player, reasons);
    if (is_store_failure(cleared)) return cleared;
  }
  return {};
}

}  // namespace

Status forget_name(Sql& sql, const std::string& player) {
  // A bout may be fought before the player is locked, so it is asked again once they are.
  std::set<std::string> locked;
  for (;;) {
    REPRISE_LET(const Settlements settlements,
                select_settlements(
                    sql,
                    "SELECT them.player, b.number FROM dealers us JOIN bouts b ON b.caller = "
                    "us.number OR b.called = us.number JOIN dealers them ON them.number = "
                    "b.caller + b.called - us.number WHERE us.player = $1",
                    {player}));
    std::set<std::string> wanted = {player};
    for (const auto& [opponent, reasons] : settlements) wanted.insert(opponent);
    if (std::ranges::includes(locked, wanted)) return clear_all(sql, settlements);
    for (const std::string& id : wanted) {
      if (locked.insert(id).second) REPRISE_TRY(lock_player_row(sql, id));
    }
  }
}

Status forget_deleted_names(Sql& sql) {
  REPRISE_LET(const Settlements settlements,
              select_settlements(sql,
                                 "SELECT COALESCE(x.player, y.player), b.number FROM bouts b "
                                 "LEFT JOIN dealers x ON x.number = b.caller "
                                 "LEFT JOIN dealers y ON y.number = b.called "
                                 "WHERE (x.player IS NULL) <> (y.player IS NULL)"));
  return clear_all(sql, settlements);
}

}  // namespace reprise::dealings
