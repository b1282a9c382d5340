// GetBoard and HidePlayer.
#include "service/register/register.h"

namespace reprise::rpc {
namespace {

// The two orders of a board. Within a score, both put first whoever reached it first.
struct BoardQueries {
  std::string_view top;
  std::string_view ahead;
};
constexpr BoardQueries kHighestFirst = {
    "SELECT player, score, imported FROM scores WHERE game = $1 AND board = $2 AND hidden = 0 "
    "ORDER BY score DESC, reached, arrived, player LIMIT $3",
    "SELECT COUNT(*) FROM scores WHERE game = $1 AND board = $2 AND hidden = 0 AND score > $3"};
constexpr BoardQueries kLowestFirst = {
    "SELECT player, score, imported FROM scores WHERE game = $1 AND board = $2 AND hidden = 0 "
    "AND score > 0 ORDER BY score, reached, arrived, player LIMIT $3",
    "SELECT COUNT(*) FROM scores WHERE game = $1 AND board = $2 AND hidden = 0 "
    "AND score > 0 AND score < $3"};

void put_standing(Row row, int64_t rank, v1::Standing& standing) {
  standing.set_rank(rank);
  standing.set_player(row[0].text());
  standing.set_score(row[1].number);
  standing.set_imported(row[2].number != 0);
}

Status add_own_standing(Sql& sql, const v1::GetBoardRequest& request, const BoardQueries& queries,
                        v1::GetBoardResponse& reply) {
  int64_t reached = 0;
  int64_t arrived = 0;
  REPRISE_TRY(
      sql.run("SELECT player, score, imported, reached, arrived FROM scores "
              "WHERE player = $1 AND board = $2 AND game = $3 AND hidden = 0",
              {request.player(), request.board(), request.game()}, [&](Row row) {
                if (!request.lowest_first() || row[1].number > 0)
                  put_standing(row, 0, *reply.mutable_own());
                reached = row[3].number;
                arrived = row[4].number;
              }));
  if (!reply.has_own()) return {};
  const int64_t score = reply.own().score();
  REPRISE_LET(const int64_t ahead,
              sql.number(queries.ahead, {request.game(), request.board(), score}));
  REPRISE_LET(
      const int64_t earlier,
      sql.number("SELECT COUNT(*) FROM scores WHERE game = $1 AND board = $2 AND hidden = 0 "
                 "AND score = $3 AND (reached, arrived, player) < ($4, $5, $6)",
                 {request.game(), request.board(), score, reached, arrived, request.player()}));
  reply.mutable_own()->set_rank(ahead + earlier + 1);
  return {};
}

}  // namespace

Status get_board(Register& reg, const v1::GetBoardRequest& request, v1::GetBoardResponse& reply,
                 const Call& /*call*/) {
  REPRISE_TRY(reg.sim.library.rules(request.game()));
  REPRISE_TRY(check_name("board", request.board()));
  REPRISE_TRY(check_name("player", request.player(), 0));
  REPRISE_LET(const Page page, Page::of("", request.page_size()));
  const BoardQueries& queries = request.lowest_first() ? kLowestFirst : kHighestFirst;
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_TRY(sql.run(queries.top, {request.game(), request.board(), page.size}, [&](Row row) {
      v1::Standing& standing = *reply.add_top();
      put_standing(row, reply.top_size(), standing);
    }));
    return request.player().empty() ? Status() : add_own_standing(sql, request, queries, reply);
  });
}

Status hide_player(Register& reg, const v1::HidePlayerRequest& request,
                   v1::HidePlayerResponse& /*reply*/, const Call& /*call*/) {
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_TRY(id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) -> Result<WriteResult> {
    const Budget budget;
    REPRISE_LET(Player player, lock_player(sql, request.player()));
    REPRISE_LET(const Runner runner, reg.load(player.head, budget));
    player.hidden = request.hidden();
    REPRISE_TRY(
        sql.run("UPDATE players SET hidden = $2 WHERE id = $1", {player.id, player.hidden}));
    REPRISE_LET(const std::vector<Score> scores, runner.scores());
    REPRISE_TRY(lock_boards(sql));
    const PlayerNews news{player.id,
                          player.game,
                          !player.import_digest.empty(),
                          player.hidden,
                          {{player.joined, 0, true, scores}}};
    REPRISE_TRY(post_scores(sql, {&news, 1}));
    return WriteResult{};
  }));
  return {};
}

}  // namespace reprise::rpc
