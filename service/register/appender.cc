#include "service/register/appender.h"

#include <algorithm>
#include <future>
#include <unordered_set>

#include "service/register/packs.h"
#include "service/store/postgres_array.h"

namespace reprise {
namespace {

using Appends = std::span<GroupedAppend* const>;

Status append_one_by_one(Sql& sql, Appends appends) {
  REPRISE_LET(const int64_t stamp, activations_stamp(sql));
  for (GroupedAppend* one : appends) {
    REPRISE_LET(one->is_stored, stamp == one->activations_stamp ? append(sql, one->append) : false);
  }
  return {};
}

// What `append` does, for a commit that is plain. Each array is in a subquery, which hides its
// length from the planner, so that one plan is kept; `IS TRUE` and `FULL JOIN` keep that plan from
// comparing every pair of rows. Ids are claimed in order, so that two of these cannot deadlock.
std::string append_all_statement() {
  return cat(R"(
WITH locked AS (
  SELECT given.*, parent.tail, parent.tail_weight + weight AS tail_weight
  FROM unnest(
    (SELECT $1::text[]), (SELECT $2::text[]), (SELECT $3::bigint[]), (SELECT $4::bigint[]),
    (SELECT $5::bigint[]), (SELECT $6::text[]), (SELECT $7::bytea[]), (SELECT $8::bytea[]),
    (SELECT $9::bigint[]), (SELECT $10::bytea[]), (SELECT $11::bigint[]), (SELECT $12::bigint[]),
    (SELECT $13::bigint[]), (SELECT $14::text[]), (SELECT $15::bigint[]), (SELECT $16::bigint[]),
    (SELECT $17::bigint[]), (SELECT $18::bigint[]), (SELECT $19::bigint[])
  ) WITH ORDINALITY AS given (
    player, parent_hash, parent_record, needs_rest,
    stamp, request, digest, outcome,
    arrived, record, checksum, weight,
    counter, head_hash, held, activation,
    time, spent, rebuild_cost, place),
  LATERAL (
    SELECT CASE WHEN tail_weight = 0 THEN 0 ELSE tail END AS tail, tail_weight FROM players
    WHERE id = given.player AND head_hash = parent_hash AND last_record = parent_record
      AND is_at_rest >= needs_rest AND (
        SELECT number FROM server_commands WHERE player = given.player AND applied_counter = 0
        LIMIT 1) IS NULL
    FOR NO KEY UPDATE SKIP LOCKED) AS parent
  WHERE stamp = ()",
             kSelectStamp, R"()),
claimed AS (
  INSERT INTO requests SELECT request, digest, arrived, outcome FROM locked ORDER BY request
  ON CONFLICT DO NOTHING RETURNING id),
free AS (
  SELECT * FROM locked WHERE (request IN (TABLE claimed)) IS TRUE),
logged AS (
  INSERT INTO log (player, counter, flag, previous, arrived, checksum, record)
  SELECT player, counter, CASE WHEN tail = 0 THEN 1 WHEN tail_weight >= $20 THEN 2 ELSE 0 END,
    tail, arrived, checksum, record FROM free
  RETURNING player, number),
won AS MATERIALIZED (
  SELECT * FROM free FULL JOIN logged USING (player))
UPDATE players SET
  counter = won.counter, head_hash = won.head_hash, last_record = checksum, tail = number,
  tail_weight = won.tail_weight, held = won.held, activation = won.activation, judged_at = time,
  spent = won.spent, moves = 0, moved_from = 0, rebuild_cost = won.rebuild_cost, active_at = time,
  played_at = GREATEST(played_at, time)
FROM won WHERE id = player RETURNING place, won.tail_weight)");
}

Status append_in_one_statement(Sql& sql, Appends appends) {
  static const std::string kAppendAll = append_all_statement();
  constexpr size_t kColumns = 19;
  std::array<PostgresArray, kColumns> columns;
  std::vector<GroupedAppend*> sent;
  // Within a statement, one row does not see what another has done.
  std::unordered_set<std::string_view> players;
  std::unordered_set<std::string_view> requests;
  for (GroupedAppend* one : appends) {
    const Append& next = one->append;
    const Player& player = next.player;
    if (!players.insert(player.id).second || !requests.insert(next.request.key).second) continue;
    sent.push_back(one);
    // clang-format off
    const std::array<Datum, kColumns> row = {
        player.id, next.parent_hash, next.parent_record, next.needs_rest,
        one->activations_stamp, next.request.key,
        Blob{next.request.digest}, Blob{next.request.outcome},
        next.entry.arrived, Blob{next.record}, player.last_record, next.weight(),
        next.entry.counter, player.head_hash, player.context.held_ms, player.context.activation,
        next.entry.time, player.context.spent, player.rebuild_cost};
    // clang-format on
    for (size_t i = 0; i < kColumns; ++i) columns[i].add(row[i]);
  }
  std::vector<Datum> values;
  values.reserve(kColumns + 1);
  for (const PostgresArray& column : columns) values.emplace_back(column.text());
  values.emplace_back(kFullTail);
  // Its rows come before its commit, so they count only once that has.
  std::vector<std::pair<GroupedAppend*, int64_t>> stored;
  REPRISE_TRY(sql.execute(kAppendAll, values, [&](Row row) {
    stored.emplace_back(sent[row[0].count() - 1], row[1].number);
  }));
  for (const auto& [one, tail_weight] : stored) {
    one->is_stored = true;
    one->append.player.tail_weight = tail_weight;
  }
  return {};
}

}  // namespace

void Appender::write(std::vector<GroupedAppend*> appends, Done done) {
  constexpr size_t kMostWaiting = 8192;
  std::unique_lock lock(mutex_);
  if (appends.empty() || waiting_.appends.size() >= kMostWaiting) {
    lock.unlock();
    done({});
    return;
  }
  waiting_.appends.insert(waiting_.appends.end(), appends.begin(), appends.end());
  waiting_.callers.push_back(std::move(done));
  if (!std::exchange(is_writing_, true)) writer_.submit([this] { write_while_any_wait(); });
}

Status Appender::write(std::vector<GroupedAppend*> appends) {
  const auto written = std::make_shared<std::promise<Status>>();
  std::future<Status> outcome = written->get_future();
  write(std::move(appends), [written](const Status& status) { written->set_value(status); });
  return outcome.get();
}

void Appender::write_while_any_wait() {
  for (;;) {
    std::unique_lock lock(mutex_);
    const Group group = std::exchange(waiting_, {});
    is_writing_ = !group.callers.empty();
    if (!is_writing_) return;
    lock.unlock();
    const Status status = write_group(group.appends);
    // Those who waited behind a store that has failed are not made to wait for it again.
    lock.lock();
    const Group behind = status ? Group() : std::exchange(waiting_, {});
    lock.unlock();
    for (const Group* told : {&group, &behind}) {
      for (const Done& done : told->callers) done(status);
    }
  }
}

Status Appender::write_group(Appends appends) {
  constexpr size_t kMostAtOnce = 1024;
  for (Appends rest = appends; !rest.empty();) {
    const Appends some = rest.first(std::min(rest.size(), kMostAtOnce));
    rest = rest.subspan(some.size());
    REPRISE_TRY(store_.write_at_once([&](Sql& sql) {
      return sql.dialect() == Dialect::kSqlite ? append_one_by_one(sql, some)
                                               : append_in_one_statement(sql, some);
    }));
  }
  return {};
}

}  // namespace reprise
