// GetBoard, GetStandings, HidePlayer and ListHidings.
#include "service/register/boards/board_page.h"
#include "service/register/boards/entry_rows.h"
#include "service/register/boards/results.h"
#include "service/register/log.h"
#include "service/register/register.h"
#include "service/register/support_checks.h"

namespace reprise::rpc {
namespace {

// Everyone's while there is little, and else that of the players whom the request names.
Result<std::vector<PlayerNews>> news_for_board(Sql& sql, const v1::GetBoardRequest& request) {
  constexpr size_t kMostRecords = 250;
  if (request.among().empty()) {
    REPRISE_LET(std::optional<std::vector<PlayerNews>> all, all_unposted_news(sql, kMostRecords));
    if (all) return std::move(*all);
  }
  std::vector<std::string> players(request.among().begin(), request.among().end());
  if (!request.player().empty()) players.push_back(request.player());
  std::ranges::sort(players);
  players.erase(std::unique(players.begin(), players.end()), players.end());
  return players.empty() ? std::vector<PlayerNews>() : unposted_news(sql, players);
}

// Release 1.0.0 deleted the rows of a player whom it hid.
Status post_missing_scores(Sql& sql, const Player& player, std::span<const Score> scores) {
  REPRISE_LET(const std::vector<PlayerNews> unposted, unposted_news(sql, {&player.id, 1}));
  REPRISE_LET(const boards::Entries entries, boards::entries_after(sql, player.id, unposted));
  ScoreNews news = score_news({}, scores, {.counter = player.head.counter, .time = player.joined});
  std::erase_if(news.scores, [&](const Score& score) {
    return boards::has_period(score) || entries.contains({player.game, score.name});
  });
  const PlayerNews missing{
      player.id, player.game, !player.import_digest.empty(), false, {std::move(news)}};
  return post_scores(sql, {&missing, 1});
}

}  // namespace

Status get_board(Register& reg, const v1::GetBoardRequest& request, v1::GetBoardResponse& reply,
                 const Call& /*call*/) {
  REPRISE_LET(const Rules* rules, reg.sim.library.rules(request.game()));
  REPRISE_TRY(check_board_request(request));
  v1::GetBoardRequest meant = request;
  if (has_seats(*rules)) meant.set_in_rooms(true);
  const int64_t now = reg.sim.clock();
  return reg.store->read([&](Sql& sql) -> Status {
    Unposted unposted;
    if (meant.in_rooms()) {
      REPRISE_LET(unposted.oldest, results_posted_until(sql, request.game(), now));
    } else {
      REPRISE_LET(unposted.news, news_for_board(sql, request));
      REPRISE_LET(unposted.oldest, oldest_unposted(sql));
    }
    reply.Clear();
    return read_board(sql, reg.sim.library, meant, unposted, now, reply);
  });
}

Status get_standings(Register& reg, const v1::GetStandingsRequest& request,
                     v1::GetStandingsResponse& reply, const Call& /*call*/) {
  constexpr int kMostBoards = 100;
  REPRISE_LET(const Rules* rules, reg.sim.library.rules(request.game()));
  REPRISE_TRY(check_name("player", request.player()));
  if (request.boards_size() > kMostBoards)
    return fail_with(ErrorCode::kTooLarge, "boards: it may list at most ", kMostBoards);
  for (int i = 0; i < request.boards_size(); ++i)
    REPRISE_TRY(check_name(cat("boards[", i, ']'), request.boards(i)));
  v1::GetBoardRequest one;
  one.set_game(request.game());
  one.set_player(request.player());
  one.set_in_rooms(request.in_rooms() || has_seats(*rules));
  one.set_page_size(1);
  const int64_t now = reg.sim.clock();
  return reg.store->read([&](Sql& sql) -> Status {
    Unposted unposted;
    if (!one.in_rooms()) {
      REPRISE_LET(unposted.news, news_for_board(sql, one));
    }
    reply.Clear();
    for (const std::string& name : request.boards()) {
      one.set_board(name);
      v1::GetBoardResponse board;
      REPRISE_TRY(read_board(sql, reg.sim.library, one, unposted, now, board));
      *reply.add_standings() = board.own();
    }
    return {};
  });
}

Status hide_player(Register& reg, const v1::HidePlayerRequest& request,
                   v1::HidePlayerResponse& /*reply*/, const Call& call) {
  REPRISE_TRY(check_actor_and_reason(request, 0));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  v1::Hiding record;
  record.set_hidden(request.hidden());
  set_millis(*record.mutable_time(), now);
  record.set_sender(call.caller.name);
  record.set_actor(request.actor());
  record.set_reason(request.reason());
  REPRISE_TRY(id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) -> Result<WriteResult> {
    const Budget budget;
    REPRISE_LET(Player player, lock_player(sql, request.player()));
    REPRISE_LET(const Runner runner, reg.load(player.head, budget));
    REPRISE_LET(const std::vector<Score> scores, scores_for_boards(runner));
    REPRISE_TRY(
        sql.run("UPDATE players SET hidden = $2 WHERE id = $1", {player.id, request.hidden()}));
    REPRISE_TRY(hide_scores(sql, player.id, request.hidden()));
    if (!request.hidden()) REPRISE_TRY(post_missing_scores(sql, player, scores));
    REPRISE_TRY(sql.run("INSERT INTO hidings (player, record) VALUES ($1, $2)",
                        {player.id, Blob{record.SerializeAsString()}}));
    return WriteResult{};
  }));
  return {};
}

Status list_hidings(Register& reg, const v1::ListHidingsRequest& request,
                    v1::ListHidingsResponse& reply, const Call& /*call*/) {
  REPRISE_TRY(check_name("player", request.player(), 0));
  REPRISE_LET(const Page page, Page::of(request.page_token(), request.page_size()));
  const std::string query =
      cat("SELECT number, player, record FROM hidings WHERE number > $1 AND $3 = ",
          request.player().empty() ? "''" : "player", " ORDER BY number LIMIT $2");
  return reg.store->read([&](Sql& sql) -> Status {
    reply.Clear();
    if (!request.player().empty()) REPRISE_TRY(PlayerRow::read(sql, request.player()));
    REPRISE_TRY(sql.run(query, {page.after, page.size, request.player()}, [&](Row row) {
      v1::Hiding& hiding = *reply.add_hidings();
      // A damaged record is listed as far as it can be read, and does not hide the others.
      static_cast<void>(hiding.ParseFromString(row[2].text()));
      hiding.set_player(row[1].text());
      if (reply.hidings_size() == page.size) reply.set_next_page_token(cat(row[0].number));
    }));
    return {};
  });
}

}  // namespace reprise::rpc
