#include "service/register/boards/ladder.h"

#include <algorithm>
#include <set>

#include "service/store/bulk.h"
#include "sim/kernel/math/integer.h"

namespace reprise::boards {
namespace {

struct Span {
  int64_t number = 0;
  int64_t board = 0;
  Place start;
  int64_t size = 0;
};

Place before_all(int64_t score) { return {score, kMinInt64}; }
Place after_all(int64_t score) { return {score, kMaxInt64}; }
bool is_first(const Span& span) { return span.start == before_all(kMinInt64); }

Place place_in(Row row) { return {row[0].number, row[1].number, row[2].number, row[3].text()}; }

Result<std::vector<Span>> read_spans(Sql& sql, std::string_view where,
                                     std::initializer_list<Datum> values) {
  std::vector<Span> spans;
  REPRISE_TRY(sql.run(
      cat("SELECT score, reached, arrived, player, number, board, size FROM spans WHERE ", where),
      values, [&](Row row) {
        spans.push_back({row[4].number, row[5].number, place_in(row), row[6].number});
      }));
  return spans;
}

// If a damaged board has none, it is an empty one. The audit tells of that.
Result<Span> span_holding(Sql& sql, int64_t board, const Place& place) {
  REPRISE_LET(const std::vector<Span> found,
              read_spans(sql,
                         "board = $1 AND (score, reached, arrived, player) <= ($2, $3, $4, $5) "
                         "ORDER BY score DESC, reached DESC, arrived DESC, player DESC LIMIT 1",
                         {board, place.score, place.reached, place.arrived, place.player}));
  return found.empty() ? Span{0, board, before_all(kMinInt64)} : found.front();
}

// PostgreSQL ends a scan of an index by the score alone, so among ties only the limit ends it.
Result<int64_t> count_within(Sql& sql, const Span& span, const Place& from, const Place& to) {
  return sql.number(
      "SELECT COUNT(*) FROM (SELECT score, reached, arrived, player FROM scores "
      "WHERE board = $1 AND hidden = 0 AND (score, reached, arrived, player) >= ($2, $3, $4, $5) "
      "AND score <= $6 ORDER BY score, reached, arrived, player LIMIT $10) AS near "
      "WHERE (score, reached, arrived, player) < ($6, $7, $8, $9)",
      {span.board, from.score, from.reached, from.arrived, from.player, to.score, to.reached,
       to.arrived, to.player, span.size});
}

// The rows at `from` or after it, and before `end`, where a later span starts or the board ends.
Result<int64_t> count_up_to(Sql& sql, int64_t board, const Place& from, const Place& end) {
  REPRISE_LET(const Span first, span_holding(sql, board, from));
  const Place& start = first.start;
  REPRISE_LET(const int64_t spanned,
              sql.number("SELECT CAST(SUM(size) AS BIGINT) FROM spans WHERE board = $1 "
                         "AND (score, reached, arrived, player) >= ($2, $3, $4, $5) "
                         "AND (score, reached, arrived, player) < ($6, $7, $8, $9)",
                         {board, start.score, start.reached, start.arrived, start.player, end.score,
                          end.reached, end.arrived, end.player}));
  REPRISE_LET(const int64_t before, count_within(sql, first, start, from));
  return spanned - before;
}

// The same, before any place.
Result<int64_t> count_between(Sql& sql, int64_t board, const Place& from, const Place& to) {
  REPRISE_LET(const Span last, span_holding(sql, board, to));
  if (last.start <= from) return count_within(sql, last, from, to);
  REPRISE_LET(const int64_t far, count_up_to(sql, board, from, last.start));
  REPRISE_LET(const int64_t near, count_within(sql, last, last.start, to));
  return far + near;
}

Status add_rungs(Sql& sql, std::string_view where, std::initializer_list<Datum> values,
                 std::vector<Rung>& rungs) {
  REPRISE_TRY(sql.run(cat("SELECT score, reached, arrived, player, imported FROM scores "
                          "WHERE board = $1 AND hidden = 0 AND ",
                          where),
                      values,
                      [&](Row row) { rungs.push_back({place_in(row), row[4].number != 0}); }));
  return {};
}

// Those that tie with a place and are behind it, until there are `most` in all.
Status add_ties(Sql& sql, int64_t board, const Place& after, size_t most,
                std::vector<Rung>& rungs) {
  return add_rungs(
      sql,
      "score = $2 AND (reached, arrived, player) > ($3, $4, $5) "
      "ORDER BY reached, arrived, player LIMIT $6",
      {board, after.score, after.reached, after.arrived, after.player, most - rungs.size()}, rungs);
}

// This goes against the index. Read backwards, that gives the right scores, but of the last score's
// ties it may give the wrong ones.
Result<std::vector<Rung>> list_highest_first(Sql& sql, int64_t board,
                                             const std::optional<Place>& after, size_t most) {
  std::vector<Rung> rungs;
  if (after) {
    REPRISE_TRY(add_ties(sql, board, *after, most, rungs));
    if (rungs.size() == most || after->score == kMinInt64) return rungs;
  }
  REPRISE_TRY(add_rungs(sql, "score <= $2 ORDER BY score DESC LIMIT $3",
                        {board, after ? after->score - 1 : kMaxInt64, most - rungs.size()}, rungs));
  if (rungs.size() == most) {
    const int64_t last = rungs.back().place.score;
    std::erase_if(rungs, [&](const Rung& rung) { return rung.place.score == last; });
    REPRISE_TRY(add_ties(sql, board, before_all(last), most, rungs));
  }
  std::ranges::sort(rungs, BoardOrder(), &Rung::place);
  return rungs;
}

Result<int64_t> add_span(Sql& sql, const Span& span) {
  const Place& start = span.start;
  return sql.number(
      "INSERT INTO spans (board, score, reached, arrived, player, size) "
      "VALUES ($1, $2, $3, $4, $5, $6) RETURNING number",
      {span.board, start.score, start.reached, start.arrived, start.player, span.size});
}

Status resize_span(Sql& sql, int64_t number, int64_t size) {
  REPRISE_TRY(sql.run("UPDATE spans SET size = $2 WHERE number = $1", {number, size}));
  return {};
}

Status split_if_large(Sql& sql, Span span, int64_t span_size) {
  while (span.size >= 2 * span_size) {
    const Place& start = span.start;
    std::vector<Rung> cut;
    REPRISE_TRY(add_rungs(
        sql,
        "(score, reached, arrived, player) >= ($2, $3, $4, $5) "
        "ORDER BY score, reached, arrived, player LIMIT 1 OFFSET $6",
        {span.board, start.score, start.reached, start.arrived, start.player, span_size}, cut));
    if (cut.empty()) return {};
    REPRISE_TRY(resize_span(sql, span.number, span_size));
    span.start = cut.front().place;
    span.size -= span_size;
    REPRISE_LET(span.number, add_span(sql, span));
  }
  return {};
}

Status merge_into_previous(Sql& sql, const Span& span, int64_t span_size) {
  REPRISE_TRY(sql.run("DELETE FROM spans WHERE number = $1", {span.number}));
  REPRISE_LET(Span previous, span_holding(sql, span.board, span.start));
  previous.size += span.size;
  REPRISE_TRY(resize_span(sql, previous.number, previous.size));
  return split_if_large(sql, previous, span_size);
}

}  // namespace

Result<int64_t> count_ahead(Sql& sql, int64_t board, BoardOrder order, const Place& place) {
  if (order.lowest_first) return count_between(sql, board, after_all(0), place);
  REPRISE_LET(const int64_t higher,
              count_up_to(sql, board, after_all(place.score), after_all(kMaxInt64)));
  REPRISE_LET(const int64_t earlier, count_between(sql, board, before_all(place.score), place));
  return higher + earlier;
}

Result<std::vector<Rung>> list_rungs(Sql& sql, int64_t board, BoardOrder order,
                                     const std::optional<Place>& after, size_t most) {
  if (!order.lowest_first) return list_highest_first(sql, board, after, most);
  const Place from = after.value_or(before_all(1));
  std::vector<Rung> rungs;
  REPRISE_TRY(add_rungs(sql,
                        "(score, reached, arrived, player) > ($2, $3, $4, $5) "
                        "ORDER BY score, reached, arrived, player LIMIT $6",
                        {board, from.score, from.reached, from.arrived, from.player, most}, rungs));
  return rungs;
}

Status add_first_span(Sql& sql, int64_t board) {
  REPRISE_TRY(add_span(sql, {0, board, before_all(kMinInt64)}));
  return {};
}

Status count_steps(Sql& sql, std::span<const Step> steps, int64_t span_size) {
  const auto is_small = [&](int64_t size) { return 4 * size < span_size; };
  std::vector<Datum> values;
  for (const auto& [board, at, change] : steps)
    values.insert(values.end(), {board, at.score, at.reached, at.arrived, at.player, change});
  std::set<int64_t> uneven;
  // Given bare columns to compare with, SQLite would search the index by the score alone.
  REPRISE_TRY(run_on_rows(
      sql,
      "UPDATE spans SET size = size + change FROM (SELECT (SELECT number FROM spans "
      "WHERE board = column1 "
      "AND (score, reached, arrived, player) <= (+column2, +column3, +column4, column5 || '') "
      "ORDER BY score DESC, reached DESC, arrived DESC, player DESC LIMIT 1) AS span, "
      "SUM(column6) AS change FROM ({ROWS}) AS steps GROUP BY 1) AS changes "
      "WHERE number = span AND change != 0 RETURNING number, size",
      6, values, [&](Row row) {
        if (is_small(row[1].number) || row[1].number >= 2 * span_size) uneven.insert(row[0].number);
      }));
  for (const int64_t number : uneven) {
    REPRISE_LET(const std::vector<Span> found, read_spans(sql, "number = $1", {number}));
    for (const Span& span : found) {
      REPRISE_TRY(is_small(span.size) && !is_first(span) ? merge_into_previous(sql, span, span_size)
                                                         : split_if_large(sql, span, span_size));
    }
  }
  return {};
}

Status forget_in_spans(Sql& sql, const std::string& player, int64_t span_size) {
  // One at a time, since a merge may change the next.
  for (;;) {
    REPRISE_LET(const std::vector<Span> named, read_spans(sql, "player = $1 LIMIT 1", {player}));
    if (named.empty() || is_first(named.front())) return {};
    REPRISE_TRY(merge_into_previous(sql, named.front(), span_size));
  }
}

Result<bool> spans_agree(Sql& sql, int64_t board) {
  REPRISE_LET(std::vector<Span> spans,
              read_spans(sql, "board = $1 ORDER BY score, reached, arrived, player", {board}));
  if (spans.empty() || !is_first(spans.front())) return false;
  REPRISE_TRY(
      sql.run("SELECT score, reached, arrived, player FROM scores WHERE board = $1 AND hidden = 0",
              {board}, [&](Row row) {
                const auto next = std::ranges::upper_bound(spans, place_in(row), {}, &Span::start);
                if (next != spans.begin()) --std::prev(next)->size;
              }));
  return std::ranges::all_of(spans, [](const Span& span) { return span.size == 0; });
}

}  // namespace reprise::boards
