// Reading and writing one large board, on SQLite and, if REPRISE_TEST_POSTGRES names one,
// PostgreSQL.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>

#include "reprise/testing.h"
#include "service/extension.h"
#include "service/register/boards/board_page.h"
#include "service/register/boards/entry_rows.h"

namespace reprise::bench {
namespace {

using test::must;

struct BoardShape {
  Dialect dialect = Dialect::kSqlite;
  int64_t players = 0;
  bool tied = false;  // In all but their names.

  bool operator==(const BoardShape&) const = default;
};

// A register that has the board, and none of its players' saves.
class LargeBoard {
 public:
  explicit LargeBoard(BoardShape given) : shape(given) {
    std::filesystem::create_directories(folder_);
    std::string url = "sqlite:" + (folder_ / "db").string();
    if (const char* server = std::getenv("REPRISE_TEST_POSTGRES");
        server != nullptr && shape.dialect == Dialect::kPostgres) {
      url = server;
      admin_ = must(must(connector_for(url, {StoreAccess::kCreate})).connect());
      must(admin_->run("CREATE SCHEMA " + name_));
      url += cat(url.find('?') == std::string::npos ? '?' : '&', "options=-csearch_path%3D", name_);
    }
    const Connector connector =
        must(connector_for(url, {StoreAccess::kCreate, std::chrono::minutes(5)}));
    must(sim_.add_builtin_games());
    reg = must(open_register(sim_, {}, connector, {}, methods_));
    fill(*must(connector.connect()));
  }
  LargeBoard(const LargeBoard&) = delete;
  LargeBoard& operator=(const LargeBoard&) = delete;
  ~LargeBoard() {
    reg.reset();
    if (admin_) static_cast<void>(admin_->run(cat("DROP SCHEMA ", name_, " CASCADE")));
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  // Only the latest is kept, since each takes a while to fill and much room.
  static LargeBoard& of(BoardShape shape) {
    static std::optional<LargeBoard> latest;
    if (!latest || latest->shape != shape) latest.emplace(shape);
    return *latest;
  }

  int64_t draw(int64_t sides) { return static_cast<int64_t>(dice_.draw64() >> 1U) % sides; }
  static std::string player(int64_t index) { return cat("player-", 10'000'000 + index); }
  std::string any_player() { return player(draw(shape.players)); }

  // A new score for each of so many players.
  std::vector<PlayerNews> draw_news(int64_t count) {
    const int64_t stride = shape.players / count;
    std::vector<PlayerNews> news;
    for (int64_t i = draw(stride); std::ssize(news) < count; i += stride) {
      const Score score{"wealth", 1 + draw(shape.tied ? 2 : 1'000'000)};
      news.push_back({player(i), "idle", false, false, {{1, 1, 1, {score}}}});
    }
    return news;
  }

  v1::GetBoardRequest own_request() {
    v1::GetBoardRequest request;
    request.set_game("idle");
    request.set_board("wealth");
    request.set_player(any_player());
    return request;
  }

  v1::GetBoardResponse get(const v1::GetBoardRequest& request) {
    v1::GetBoardResponse reply;
    must(LocalBackend(methods_, pool_).call(request, reply));
    return reply;
  }

  const BoardShape shape;
  std::unique_ptr<Register> reg;

 private:
  // Untied scores are scattered, so that neighbours on the board are not so in the table. It is not
  // vacuumed, as the busy part of a real one would not be.
  void fill(Sql& sql) const {
    const bool is_postgres = shape.dialect == Dialect::kPostgres;
    must(sql.run(is_postgres ? "SET session_replication_role = replica"
                             : "PRAGMA foreign_keys = OFF"));
    must(sql.run("BEGIN"));
    const int64_t board = must(boards::add_board(sql, {"idle", "wealth"}, false));
    must(sql.run(
        "WITH RECURSIVE n (i) AS (SELECT CAST(0 AS BIGINT) UNION ALL SELECT i + 1 FROM n "
        "WHERE i + 1 < $2) "
        "INSERT INTO scores (player, board, score, reached, arrived, counter, imported, hidden) "
        "SELECT 'player-' || (10000000 + i), $1, 1 + i * $3 % 1000003, $4, $4, 0, 0, 0 FROM n",
        {board, shape.players, shape.tied ? 0 : 618'033, sim_.clock()}));
    const boards::Step all{board, {}, static_cast<int>(shape.players)};
    must(boards::count_steps(sql, {&all, 1}, boards::kSpanSize));
    must(sql.run("COMMIT"));
    if (is_postgres) must(sql.run("ANALYZE boards, scores, spans"));
  }

  const std::string name_ = cat("reprise_boards_", getpid());
  const std::filesystem::path folder_ = std::filesystem::temp_directory_path() / name_;
  std::unique_ptr<Sql> admin_;
  Simulator sim_;
  Methods methods_;
  WorkerPool pool_{1};
  Dice dice_{Stream{1, 0}};
};

template <class Work>
double millis_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

// Pages of 100, each with the rank of a player drawn at random.
void board_page(benchmark::State& state, BoardShape shape) {
  LargeBoard& board = LargeBoard::of(shape);
  const auto add_page = [&](const char* counter, bool lowest_first, bool is_deep) {
    v1::GetBoardRequest request = board.own_request();
    request.set_lowest_first(lowest_first);
    if (is_deep) {
      v1::GetBoardRequest few = request;
      few.set_page_size(1);
      for (int i = 0; i < 2; ++i) few.add_among(board.any_player());
      request.set_page_token(board.get(few).next_page_token());
    }
    v1::GetBoardResponse reply;
    state.counters[counter].value += millis_for([&] { reply = board.get(request); });
    state.counters[counter].flags = benchmark::Counter::kAvgIterations;
    if (reply.top().empty() || !reply.has_own()) state.SkipWithError("a page is incomplete");
  };
  for ([[maybe_unused]] auto iteration : state) {
    add_page("first_ms", false, false);
    add_page("deep_ms", false, true);
    add_page("lowest_first_ms", true, false);
    add_page("lowest_first_deep_ms", true, true);
  }
}

// The first page under the most unposted news that GetBoard lays over one, less reading the log.
void board_overlay(benchmark::State& state, BoardShape shape) {
  LargeBoard& board = LargeBoard::of(shape);
  double millis = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const Unposted unposted{board.draw_news(250)};
    const v1::GetBoardRequest request = board.own_request();
    v1::GetBoardResponse reply;
    millis += millis_for([&] {
      must(board.reg->store->read([&](Sql& sql) {
        return read_board(sql, board.reg->sim.library, request, unposted, 0, reply);
      }));
    });
  }
  state.counters["first_ms"] = {millis, benchmark::Counter::kAvgIterations};
}

// 256 players' new scores, less the sync that the rest of their settling shares.
void board_post(benchmark::State& state, BoardShape shape) {
  constexpr int64_t kPlayers = 256;
  LargeBoard& board = LargeBoard::of(shape);
  double millis = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const std::vector<PlayerNews> news = board.draw_news(kPlayers);
    must(board.reg->store->write([&](Sql& sql) {
      Status posted = lock_boards(sql);
      if (posted) millis += millis_for([&] { posted = post_scores(sql, news); });
      return posted;
    }));
  }
  state.counters["score_ms"] = {millis / kPlayers, benchmark::Counter::kAvgIterations};
}

[[maybe_unused]] const bool kBoardsRegistered = [] {
  for (const Dialect dialect : {Dialect::kSqlite, Dialect::kPostgres}) {
    if (dialect == Dialect::kPostgres && std::getenv("REPRISE_TEST_POSTGRES") == nullptr) continue;
    for (const int64_t players : {100'000, 1'000'000}) {
      for (const bool tied : {false, true}) {
        const BoardShape shape{dialect, players, tied};
        const std::string name = cat(dialect == Dialect::kSqlite ? "/sqlite/" : "/postgres/",
                                     players, tied ? "/tied" : "/untied");
        benchmark::RegisterBenchmark(("board_page" + name).c_str(), board_page, shape)
            ->Iterations(200);
        benchmark::RegisterBenchmark(("board_overlay" + name).c_str(), board_overlay, shape)
            ->Iterations(40);
        benchmark::RegisterBenchmark(("board_post" + name).c_str(), board_post, shape)
            ->Iterations(40);
      }
    }
  }
  return true;
}();

}  // namespace
}  // namespace reprise::bench
