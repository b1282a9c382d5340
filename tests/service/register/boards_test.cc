// Boards: their order, pages and periods, and what restoring, hiding and deleting do to them.
#include <fstream>
#include <sstream>

#include "service/register/boards/board_audit.h"
#include "service/register/boards/board_page.h"
#include "service/register/boards/entry_rows.h"
#include "service/register/boards/results.h"
#include "service/register/opening.h"
#include "service/workers/node_pool.h"
#include "tests/service/register/harness.h"

namespace reprise::test {
namespace {

std::string standing_text(const v1::Standing& one) {
  return cat(one.rank(), '.', one.player(), '=', one.score());
}

std::string page_text(const v1::GetBoardResponse& reply) {
  std::vector<std::string> rows;
  for (const v1::Standing& one : reply.top()) rows.push_back(standing_text(one));
  return join(rows, " ");
}

v1::GetBoardRequest board_request(const std::string& game, const std::string& board,
                                  const std::string& period = "") {
  v1::GetBoardRequest request;
  request.set_game(game);
  request.set_board(board);
  request.set_period(period);
  return request;
}

// The plain reference: it keeps every save and every score earned, and sorts.
class PlainBoards {
 public:
  struct Earned {
    std::string board;
    int64_t day = -1;  // Of an all-time score.
    int64_t score = 0;
    HistoryEntry by = {};
    bool is_gone = false;
  };
  struct Life {
    std::vector<std::pair<uint64_t, std::vector<Score>>> lineage = {{0, {}}};
    std::vector<Earned> earned;
    bool hidden = false;
  };

  void save(const std::string& player, const std::vector<Score>& scores, const HistoryEntry& by) {
    Life& life = lives[player];
    const std::vector<Score> before = life.lineage.back().second;
    const bool is_restore = by.change == Change::kRestored;
    for (Earned& old : life.earned) old.is_gone = true;
    for (const Score& score : scores) {
      if (!score.ranking) {
        keep_latest(life, {score.name, -1, score.value, by});
      } else if (!is_restore && score.value > 0 && std::ranges::count(before, score) == 0) {
        life.earned.push_back({score.name, by.arrived / kDayMs, score.value, by, true});
      }
    }
    if (is_restore) {
      const uint64_t counter = by.restored_counter;
      std::erase_if(life.earned,
                    [&](auto& old) { return old.is_gone && old.by.counter > counter; });
      std::erase_if(life.lineage, [&](auto& old) { return old.first > counter; });
    }
    life.lineage.emplace_back(by.counter, scores);
  }

  [[nodiscard]] std::vector<std::string> rank(const v1::GetBoardRequest& request,
                                              int64_t day) const {
    const bool keeps_lowest = request.board() == "time";
    const int64_t sign = keeps_lowest || request.lowest_first() ? 1 : -1;
    std::vector<std::tuple<int64_t, int64_t, int64_t, std::string>> rows;
    for (const auto& [player, life] : lives) {
      const bool is_among = request.among().empty() || player == request.player() ||
                            std::ranges::count(request.among(), player) > 0;
      const Earned* best = nullptr;
      for (const Earned& one : life.earned) {
        if (one.board != request.board() || one.day != day) continue;
        if (best == nullptr || (keeps_lowest ? one.score < best->score : one.score > best->score))
          best = &one;
      }
      if (best != nullptr && is_among && !life.hidden && (sign < 0 || best->score > 0))
        rows.emplace_back(sign * best->score, best->by.time, best->by.arrived, player);
    }
    std::ranges::sort(rows);
    std::vector<std::string> ranked;
    ranked.reserve(rows.size());
    for (const auto& [score, reached, arrived, player] : rows)
      ranked.push_back(cat(ranked.size() + 1, '.', player, '=', sign * score));
    return ranked;
  }

  std::map<std::string, Life> lives;

 private:
  static void keep_latest(Life& life, const Earned& now) {
    const auto old = std::ranges::find(life.earned, now.board, &Earned::board);
    if (old == life.earned.end()) return life.earned.push_back(now);
    if (old->score != now.score) *old = now;
    old->is_gone = false;
  }
};

// Does the same at random to those and to the store's, where some news is left unposted.
class BoardTrial {
 public:
  BoardTrial(Dialect dialect, uint64_t seed) : rig_(dialect), dice_(Stream{seed, 0}) {
    for (int64_t i = 0; i < kPlayers; ++i) rig_.create(cat('p', i));
  }

  void change() {
    if (roll(12) == 0) now_ += roll(8) == 0 ? 8 * kHour : 1;
    const int64_t index = roll(kPlayers);
    const std::string player = cat('p', index);
    PlainBoards::Life& life = plain_.lives[player];
    const int64_t choice = roll(40);
    if (choice == 0) {
      life.hidden = !life.hidden;
      write([&](Sql& sql) { return hide_scores(sql, player, life.hidden, kSizes); });
    } else if (choice == 1) {
      remove(player);
    } else if (choice < 5) {
      post_some();
    } else if (choice < 18 && is_restored(index)) {
      const auto [counter, scores] =
          life.lineage[static_cast<size_t>(roll(std::ssize(life.lineage)))];
      save(player, scores, {.change = Change::kRestored, .restored_counter = counter});
    } else {
      save(player, draw_scores(index, life.lineage.back().second), {.change = Change::kCommitted});
    }
  }

  // Returns how many rows it compared.
  size_t compare() {
    const auto board = static_cast<size_t>(roll(kNames.size()));
    const int64_t day = board < 2 ? -1 : (now_ / kDayMs) - roll(2);
    v1::GetBoardRequest request = board_request(
        "idle", kNames[board], day < 0 ? "" : boards::period_name({ScorePeriod::kDay, day}));
    request.set_lowest_first(roll(2) == 0);
    request.set_page_size(static_cast<int32_t>(1 + roll(9)));
    request.set_player(cat('p', roll(kPlayers)));
    for (int64_t i = roll(4) == 0 ? 15 : 0; i > 0; --i) request.add_among(cat('p', roll(kPlayers)));
    INFO(request.ShortDebugString());
    const std::vector<std::string> expected = plain_.rank(request, day);
    const auto own = std::ranges::find_if(expected, [&](const std::string& row) {
      return row.find(cat('.', request.player(), '=')) != std::string::npos;
    });
    const Unposted unposted{take_news(false)};
    std::vector<std::string> listed;
    do {
      v1::GetBoardResponse reply;
      must(rig_.reg().store->read([&](Sql& sql) {
        return read_board(sql, rig_.library(), request, unposted, now_, reply);
      }));
      for (const v1::Standing& one : reply.top()) listed.push_back(standing_text(one));
      REQUIRE((reply.has_own() ? standing_text(reply.own()) : "") ==
              (own == expected.end() ? "" : *own));
      REQUIRE(listed.size() <= expected.size());
      request.set_page_token(reply.next_page_token());
    } while (!request.page_token().empty());
    REQUIRE(listed == expected);
    return listed.size();
  }

  void check_spans() {
    const std::unique_ptr<Sql> sql = rig_.store.connect();
    CHECK(must(audit_boards(*sql)).empty());
    const std::string of_level =
        " FROM spans WHERE board = (SELECT number FROM boards WHERE name = 'level')";
    CHECK(must(sql->number("SELECT MAX(size)" + of_level)) < 2 * kSizes.span);
    CHECK(must(sql->number("SELECT MIN(size)" + of_level + " AND player != ''")) > 0);
  }

 private:
  static constexpr int64_t kPlayers = 36;
  static constexpr BoardSizes kSizes{.span = 3};
  static constexpr std::array<const char*, 4> kNames = {"level", "passing", "depth", "time"};

  // A best that a restore brings back may lose its place among ties, so theirs tie with nobody's.
  static bool is_restored(int64_t index) { return index % 3 == 0; }

  int64_t roll(int64_t sides) {
    return static_cast<int64_t>(dice_.draw64() % static_cast<uint64_t>(sides));
  }
  void write(const Store::Work& work) { must(rig_.reg().store->write(work)); }

  std::vector<Score> draw_scores(int64_t index, const std::vector<Score>& before) {
    std::vector<Score> scores;
    for (size_t i = 0; i < kNames.size(); ++i) {
      const auto old = std::ranges::find(before, kNames[i], &Score::name);
      if (old != before.end() && roll(3) == 0) {
        scores.push_back(*old);
      } else if (i == 0 || roll(5) != 0) {
        scores.push_back({kNames[i], roll(6) - 1});
        if (i < 2) continue;
        scores.back().value = (scores.back().value * 100) + (is_restored(index) ? index + 1 : 0);
        scores.back().ranking = {ScorePeriod::kDay, i == 3, roll(2)};
      }
    }
    return scores;
  }

  void save(const std::string& player, const std::vector<Score>& scores, HistoryEntry by) {
    const auto& [counter, before] = plain_.lives[player].lineage.back();
    by.counter = counter + 1;
    by.arrived = now_;
    by.time = now_ - roll(2);
    unposted_[player].push_back(must(decode<ScoreNews>(encode(score_news(before, scores, by)))));
    plain_.save(player, scores, by);
  }

  void remove(const std::string& player) {
    write([&](Sql& sql) { return remove_scores(sql, player, kSizes); });
    plain_.lives.erase(player);
    unposted_.erase(player);
    REQUIRE(must(rig_.store.connect()->run("SELECT 1 FROM spans WHERE player = $1", {player})) ==
            0);
  }

  // All of it to read, or some of it to post.
  std::vector<PlayerNews> take_news(bool to_post) {
    std::vector<PlayerNews> taken;
    for (auto& [player, news] : unposted_) {
      if (news.empty() || (to_post && roll(3) == 0)) continue;
      taken.push_back({player, "idle", false, plain_.lives[player].hidden, news});
      if (to_post) news.clear();
    }
    return taken;
  }

  void post_some() {
    const std::vector<PlayerNews> news = take_news(true);
    write([&](Sql& sql) { return post_scores(sql, news, kSizes); });
  }

  Rig rig_;
  Dice dice_;
  int64_t now_ = kNewYear;
  PlainBoards plain_;
  std::map<std::string, std::vector<ScoreNews>> unposted_;
};

TEST_CASE("every page and rank is that of a plain sort, whatever is posted so far", "[boards]") {
  const Dialect dialect = GENERATE(dialects());
  BoardTrial trial(dialect, GENERATE(1U, 2U));
  size_t compared = 0;
  for (int step = 0; step < 1500; ++step) {
    INFO("step " << step);
    trial.change();
    if (step % 6 == 0) compared += trial.compare();
  }
  CHECK(compared > 2000);
  trial.check_spans();
}

// The farm, with a command that sets its scores to whatever a worker might reply.
class Arcade : public Rig {
 public:
  explicit Arcade(Dialect dialect) : Rig(dialect) { load(1); }

  void load(int season, bool has_seats = false) {
    static NodePool workers({}, 2);
    std::ostringstream file;
    file << std::ifstream(REPRISE_FARM).rdbuf();
    std::string bundle = file.str();
    replace_all(bundle, "SEASON = 1;", cat("SEASON = ", season, ';'));
    replace_all(bundle, "[[harvest, String(state[harvest])]]", "state.scores ?? []");
    replace_all(bundle, "{ trees: old.trees,", "{ scores: old.scores, trees: old.trees,");
    replace_all(bundle, R"(else if ("plant")",
                R"(else if (command.scores) state.scores = command.scores; else if ("plant")");
    if (has_seats)
      replace_all(bundle, R"("advance"])",
                  R"("advance", "room"], seats: 2, roomTicksPerSecond: 1)");
    for (Replica& replica : replicas) {
      Library latecomer;
      must(latecomer.add_game(must(workers.load(bundle))));
      must(add_latecomers(replica.sim, replica.reg.get(), {}, std::move(latecomer)));
    }
  }

  // Returns the counter of the save that has them.
  uint64_t set_scores(const std::string& player, const std::string& scores) {
    if (!call<v1::GetSaveResponse>(request_for<v1::GetSaveRequest>(player))) create(player, "farm");
    now += kSecond;
    Device device(*this, player, must(call<v1::CatchUpResponse>(catch_up_request(player))).head());
    device.give(cat(R"({"scores":[)", scores, "]}"));
    return device.commit().head().counter();
  }

  uint64_t dig(const std::string& player, int depth, const std::string& period = "day",
               int attempt = 0) {
    return set_scores(player, cat(R"(["depth",")", depth, R"(",{"period":")", period,
                                  R"(","attempt":")", attempt, R"("}])"));
  }

  void restore(const std::string& player, uint64_t counter) {
    auto request = request_for<v1::RestorePlayerRequest>(player);
    request.set_counter(counter);
    must(call<v1::RestorePlayerResponse>(request));
  }

  void hide(const std::string& player, bool hidden) {
    auto request = request_for<v1::HidePlayerRequest>(player);
    request.set_hidden(hidden);
    must(call<v1::HidePlayerResponse>(request));
  }

  v1::GetBoardResponse board(const std::string& period = "", const std::string& name = "depth") {
    return must(call<v1::GetBoardResponse>(board_request("farm", name, period)));
  }
};

// The arcade, with rooms of the farm and of the idle game.
class Parlour : public Arcade {
 public:
  explicit Parlour(Dialect dialect) : Arcade(dialect) {
    for (const char* player : {"ada", "bob"}) create(player, "farm");
  }

  void post(const std::vector<SeatResults>& seats, const std::string& game = "farm") {
    now += kSecond;
    must(reg().store->write([&](Sql& sql) { return post_results(sql, game, seats, now, now); }));
  }

  v1::GetBoardResponse results(const std::string& name, const std::string& period = "",
                               const std::string& game = "farm") {
    v1::GetBoardRequest request = board_request(game, name, period);
    request.set_in_rooms(true);
    return must(call<v1::GetBoardResponse>(request));
  }

  // An open one, on the farm's first rules.
  void add_bare_room(int64_t due_at) const {
    must(store.connect()->run(
        "INSERT INTO rooms (id, game, rules_version, stamp, due_at, ended_at, kept_until, fault, "
        "head) VALUES ('bare', 'farm', 1, 1, $1, 0, 0, '', $2)",
        {due_at, Blob{""}}));
  }

  bool is_sound() { return audit().empty() && must(reg().audit_game_tables()).empty(); }
};

TEST_CASE("rooms' boards keep each player's best, or add up what changes", "[boards]") {
  Parlour parlour(GENERATE(dialects()));
  const auto wins = [](int64_t n) { return Score{"wins", n, ScoreRanking{.total = true}}; };
  const auto lap = [](int64_t n) { return Score{"lap", n, ScoreRanking{ScorePeriod::kDay, true}}; };
  parlour.post({{"bob", {}, {{"depth", 7}, wins(1), lap(30)}},
                {"stranger", {}, {{"depth", 99}}},
                {"", {}, {{"depth", 98}}},
                {"ada", {}, {{"depth", 0}, wins(0), lap(0), {"\n", 1}}}});
  CHECK(parlour.number("SELECT COUNT(*) FROM scores WHERE player = 'ada' AND score > 0") == 0);
  // She has had two seats.
  parlour.post({{"ada", {wins(2)}, {{"depth", 7}, wins(5), lap(20)}},
                {"ada", {}, {{"depth", 3}, wins(1), lap(25)}},
                {"bob", {}, {{"depth", 7}, lap(40)}}});
  CHECK(page_text(parlour.results("depth")) == "1.bob=7 2.ada=7");
  CHECK(page_text(parlour.results("wins")) == "1.ada=4 2.bob=1");
  CHECK(page_text(parlour.results("lap")) == "1.ada=20 2.bob=30");
  parlour.post({{"ada", {wins(5)}, {}}, {"bob", {wins(-9)}, {wins(kMaxInt64)}}});
  CHECK(page_text(parlour.results("wins")) == cat("1.bob=", kMaxInt64, " 2.ada=-1"));

  parlour.now += 25 * kHour;
  parlour.post({{"ada", {lap(20)}, {lap(20)}}, {"bob", {lap(30)}, {lap(50)}}});
  CHECK(page_text(parlour.results("lap")) == "1.bob=50");
  CHECK(page_text(parlour.results("lap", "2026-01-01")) == "1.ada=20 2.bob=30");
  CHECK(parlour.results("lap", "2026-01-01").closed());
  CHECK(parlour.is_sound());

  // A room whose deadline has yet to be dealt with may still score on that day.
  parlour.add_bare_room(kNewYear + kHour);
  CHECK_FALSE(parlour.results("lap", "2026-01-01").closed());
}

TEST_CASE("results are apart from saves, outlast a restore, and go with their player", "[boards]") {
  Parlour parlour(GENERATE(dialects()));
  const uint64_t early = parlour.dig("ada", 5);
  parlour.dig("ada", 6);
  const Score depth{"depth", 50, ScoreRanking{ScorePeriod::kDay}};
  parlour.post({{"ada", {}, {depth}}});
  parlour.post({{"ada", {}, {{"gold", 8}}}}, "idle");
  CHECK(page_text(parlour.board()) == "1.ada=6");
  parlour.restore("ada", early);
  CHECK(parlour.is_sound());
  must(parlour.reg().settle_all());
  CHECK(page_text(parlour.board()) == "1.ada=5");
  CHECK(page_text(parlour.results("depth")) == "1.ada=50");

  parlour.hide("ada", true);
  parlour.post({{"ada", {}, {{"gold", 9}, {"silver", 1}}}}, "idle");
  for (const char* name : {"gold", "silver"})
    CHECK(parlour.results(name, "", "idle").top().empty());
  CHECK(parlour.is_sound());
  parlour.hide("ada", false);
  CHECK(page_text(parlour.results("gold", "", "idle")) == "1.ada=9");
  CHECK(parlour.is_sound());
  must(parlour.call<v1::DeletePlayerResponse>(parlour.request_for<v1::DeletePlayerRequest>("ada")));
  CHECK(parlour.number("SELECT COUNT(*) FROM boards WHERE game <> 'farm'") == 0);
  CHECK(parlour.is_sound());
}

TEST_CASE("a game that gains seats shows only rooms, which hold on to their rules", "[boards]") {
  Parlour parlour(GENERATE(dialects()));
  parlour.set_scores("ada", R"(["gold","30"])");
  parlour.load(2, true);
  v1::ActivateContentRequest activate = parlour.activate_request("");
  activate.set_game("farm");
  must(parlour.call<v1::ActivateContentResponse>(activate));
  for (const char* player : {"ada", "bob", "cy"}) parlour.set_scores(player, R"(["gold","77"])");
  parlour.hide("cy", false);
  must(parlour.reg().settle_all());
  CHECK(parlour.number("SELECT COUNT(*) FROM scores WHERE score = 77") == 0);
  CHECK(parlour.number("SELECT COUNT(*) FROM scores WHERE score = 30") == 1);
  CHECK(parlour.board("", "gold").top().empty());
  parlour.post({{"bob", {}, {{"gold", 2}}}});
  CHECK(page_text(parlour.board("", "gold")) == "1.bob=2");
  CHECK(parlour.is_sound());

  const auto first_rules = [&] {
    return must(parlour.call<v1::ListPlayersResponse>(v1::ListPlayersRequest())).rules(0);
  };
  parlour.add_bare_room(0);
  CHECK(first_rules().room_count() == 1);
  CHECK(first_rules().state() == v1::RULES_STATE_REPLACED);
  must(parlour.store.connect()->run("UPDATE rooms SET ended_at = 1"));
  CHECK(first_rules().state() == v1::RULES_STATE_RETIRED);
}

TEST_CASE("a day keeps each player's best, and takes only what was earned in it", "[boards]") {
  Arcade arcade(GENERATE(dialects()));
  CHECK(arcade.board().period().empty());
  arcade.dig("ada", 50);
  arcade.dig("ada", 20);
  arcade.dig("bob", 50);
  arcade.dig("cy", 0);
  const v1::GetBoardResponse first = arcade.board();
  CHECK(page_text(first) == "1.ada=50 2.bob=50");
  CHECK(first.period() == "2026-01-01");
  CHECK(must(millis_from(first.start_time())) == kNewYear);
  CHECK(must(millis_from(first.end_time())) == kNewYear + (24 * kHour));
  CHECK_FALSE(first.closed());

  arcade.now = kNewYear + (24 * kHour);
  CHECK(arcade.board().period() == "2026-01-02");
  arcade.dig("ada", 20);
  arcade.dig("bob", 50, "day", 1);
  arcade.dig("cy", 70);
  CHECK(page_text(arcade.board()) == "1.cy=70 2.bob=50");
  CHECK(page_text(arcade.board("2026-01-01")) == "1.ada=50 2.bob=50");
  CHECK(arcade.board("2025-12-31").top().empty());
  CHECK(arcade.audit().empty());
}

TEST_CASE("a period closes once all that arrived in it must have been posted", "[boards]") {
  Rig rig(Dialect::kSqlite);
  const auto is_closed = [&](int64_t now, int64_t oldest_unposted) {
    v1::GetBoardResponse reply;
    must(read_board(*rig.store.connect(), rig.library(), board_request("idle", "x", "2025-12-31"),
                    {.oldest = oldest_unposted}, now, reply));
    return reply.closed();
  };
  CHECK(is_closed(kNewYear + kMinute, kNewYear + kMinute));
  CHECK_FALSE(is_closed(kNewYear + kMinute - 1, kMaxInt64));
  // Records are not in the log in quite the order of their arrival.
  CHECK_FALSE(is_closed(kNewYear + kHour, kNewYear + kSecond));
}

TEST_CASE("a board with the day in its name keeps those who have played since", "[boards]") {
  Arcade arcade(GENERATE(dialects()));
  const uint64_t honest = arcade.set_scores("ada", R"(["daily-1","30"])");
  arcade.set_scores("bob", R"(["daily-1","40"])");
  arcade.set_scores("ada", R"(["daily-2","900"])");
  arcade.set_scores("ada", R"(["daily-3","5"])");
  CHECK(page_text(arcade.board("", "daily-1")) == "1.bob=40 2.ada=30");
  CHECK(page_text(arcade.board("", "daily-2")) == "1.ada=900");
  CHECK(arcade.audit().empty());
  arcade.restore("ada", honest);
  CHECK(page_text(arcade.board("", "daily-1")) == "1.bob=40 2.ada=30");
  CHECK(arcade.board("", "daily-2").top().empty());
  CHECK(arcade.board("", "daily-3").top().empty());
  CHECK(arcade.audit().empty());
}

TEST_CASE("restoring, hiding and deleting reach a period that has ended", "[boards]") {
  Arcade arcade(GENERATE(dialects()));
  const uint64_t before_all = arcade.dig("ada", 0, "week");
  const uint64_t rising = arcade.dig("ada", 10, "week");
  arcade.dig("ada", 50, "week");
  const uint64_t fallen = arcade.dig("ada", 20, "week");
  arcade.dig("ada", 900, "week");
  arcade.dig("bob", 40, "week");
  arcade.dig("cy", 40, "week");
  arcade.now += 7 * kDayMs;
  const auto week = [&] { return page_text(arcade.board("2026-W01")); };
  CHECK(week() == "1.ada=900 2.bob=40 3.cy=40");
  arcade.restore("ada", fallen);
  CHECK(week() == "1.ada=50 2.bob=40 3.cy=40");
  arcade.hide("bob", true);
  CHECK(week() == "1.ada=50 2.cy=40");
  arcade.hide("bob", false);
  arcade.restore("ada", rising);
  CHECK(week() == "1.bob=40 2.cy=40 3.ada=10");
  CHECK(arcade.board().top().empty());
  arcade.restore("ada", before_all);
  must(arcade.call<v1::DeletePlayerResponse>(arcade.request_for<v1::DeletePlayerRequest>("bob")));
  CHECK(week() == "1.cy=40");
  CHECK(arcade.audit().empty());
  CHECK(must(arcade.reg().audit_game_tables()).empty());
}

TEST_CASE("a season ends when the next rules start, even for who stays behind", "[boards]") {
  Arcade arcade(GENERATE(dialects()));
  arcade.dig("ada", 50, "season");
  arcade.dig("bob", 40, "season");
  CHECK_FALSE(arcade.board().has_end_time());
  Device late(arcade, "ada", arcade.head_of("ada"));
  arcade.load(2);
  v1::ActivateContentRequest activation = arcade.activate_request("");
  activation.set_game("farm");
  must(arcade.call<v1::ActivateContentResponse>(activation));
  const int64_t started = arcade.now;
  // It is played under the old rules, in the commit that moves her to the new.
  late.give(R"({"scores":[["depth","800",{"period":"season"}]]})");
  REQUIRE(late.commit().head().rules_version() == 2);
  arcade.dig("ada", 7, "season");

  CHECK(arcade.board().period() == "season-2");
  CHECK(page_text(arcade.board()) == "1.ada=7");
  CHECK(must(millis_from(arcade.board().start_time())) == started);
  const v1::GetBoardResponse first = arcade.board("season-1");
  CHECK(page_text(first) == "1.ada=50 2.bob=40");
  CHECK_FALSE(first.has_start_time());
  CHECK(must(millis_from(first.end_time())) == started);
}

TEST_CASE("a token keeps to its period and its order, and bad requests are named", "[boards]") {
  Arcade arcade(Dialect::kSqlite);
  for (const auto& [player, time] : {std::pair("ada", 9), std::pair("bob", 7), std::pair("cy", 8)})
    arcade.set_scores(player,
                      cat(R"(["lap",")", time, R"(",{"period":"day","lowestFirst":true}])"));
  v1::GetBoardRequest request = board_request("farm", "lap");
  request.set_page_size(2);
  const auto first = must(arcade.call<v1::GetBoardResponse>(request));
  CHECK(page_text(first) == "1.bob=7 2.cy=8");
  CHECK(first.lowest_first());
  arcade.now += kDayMs;
  request.set_page_token(first.next_page_token());
  CHECK(page_text(must(arcade.call<v1::GetBoardResponse>(request))) == "3.ada=9");

  const auto refusal = [&](auto spoil) {
    v1::GetBoardRequest bad = request;
    spoil(bad);
    const auto reply = arcade.call<v1::GetBoardResponse>(bad);
    return reply ? "" : reply.error().message;
  };
  using Catch::StartsWith;
  CHECK_THAT(refusal([](auto& bad) { bad.set_page_token("17"); }), StartsWith("pageToken"));
  CHECK_THAT(refusal([](auto& bad) { bad.set_board("depth"); }), StartsWith("pageToken"));
  CHECK_THAT(refusal([](auto& bad) { bad.set_period("2026-01-02"); }), StartsWith("pageToken"));
  CHECK_THAT(refusal([](auto& bad) { bad.set_period("today"); }), StartsWith("period"));
  CHECK_THAT(refusal([](auto& bad) { bad.add_among(""); }), StartsWith("among[0]"));
  for (int i = 0; i < 1000; ++i) request.add_among(cat('p', i));
  CHECK(refusal([](auto& /*bad*/) {}).empty());
  CHECK_THAT(refusal([](auto& bad) { bad.add_among("ada"); }), Catch::Contains("at most 1000"));
}

// The weeks are those of `date -u -d DAY +%G-W%V`.
TEST_CASE("periods are named as ISO 8601 has them", "[boards]") {
  for (const auto& [day, week] :
       std::vector<std::pair<std::string, std::string>>{{"1970-01-01", "1970-W01"},
                                                        {"2024-02-29", "2024-W09"},
                                                        {"2024-12-30", "2025-W01"},
                                                        {"2026-12-27", "2026-W52"},
                                                        {"2026-12-28", "2026-W53"},
                                                        {"2027-01-03", "2026-W53"},
                                                        {"2027-01-04", "2027-W01"},
                                                        {"9999-12-31", "9999-W52"}}) {
    const int64_t time = must(parse_json_time(day + "T23:59:59Z")).millis();
    for (const auto& [kind, name] :
         {std::pair(ScorePeriod::kDay, day), {ScorePeriod::kWeek, week}}) {
      const boards::Period period = boards::period_at(kind, time, 0);
      CHECK(boards::period_name(period) == name);
      CHECK((must(boards::parse_period(name)) == period));
      const auto [start, end] = boards::bounds_of(period, {});
      CHECK((*start <= time && time < *end));
      CHECK(boards::period_at(kind, *end - 1, 0).number == period.number);
      CHECK(boards::period_at(kind, *end, 0).number == period.number + 1);
    }
  }
  for (const char* name : {"", "2026-02-29", "2026-13-01", "2026-1-1", "2025-W53", "1970-W00",
                           "1970-01-00", "1969-12-31", "season-", "season-01", "season-4294967296"})
    CHECK_FALSE(boards::parse_period(name));
}

TEST_CASE("a save's news holds only scores that were earned and can be named", "[boards]") {
  const ScoreRanking daily{ScorePeriod::kDay};
  std::vector<Score> scores = {{"a", 1},
                               {"a", 2},
                               {"", 3},
                               {std::string("b\0", 2), 4},
                               {std::string(129, 'c'), 5},
                               {"\xff", 6},
                               {"daily", 7, daily}};
  const ScoreNews imported = score_news({}, scores, {.change = Change::kImported});
  CHECK((imported.scores == std::vector<Score>{{"a", 1}, {"daily", 0, daily}}));
  CHECK(score_news(scores, scores, {.change = Change::kCommitted}).scores.empty());
  scores.clear();
  for (int i = 0; i < 1001; ++i) scores.push_back({cat(i), i});
  CHECK(score_news({}, scores, {}).scores.size() == 1000);
}

TEST_CASE("past their limit a player loses the oldest scores that the save lacks", "[boards]") {
  Rig rig(GENERATE(dialects()));
  rig.create("ada");
  must(rig.reg().store->write([](Sql& sql) { return remove_scores(sql, "ada"); }));
  std::vector<Score> before;
  for (uint64_t run = 1; run <= 6; ++run) {
    const std::vector<Score> after = {{"kept", 1}, {cat("ada-", run), 1}};
    const PlayerNews of{"ada", "idle", false, false, {score_news(before, after, {.counter = run})}};
    must(rig.reg().store->write(
        [&](Sql& sql) { return post_scores(sql, {&of, 1}, {.most_entries = 3}); }));
    before = after;
  }
  const auto names = [&] {
    std::string all;
    must(rig.store.connect()->run("SELECT name FROM boards ORDER BY name", {},
                                  [&](Row row) { all += row[0].text() + ' '; }));
    return all;
  };
  CHECK(names() == "ada-5 ada-6 kept ");
  must(rig.call<v1::DeletePlayerResponse>(rig.request_for<v1::DeletePlayerRequest>("ada")));
  CHECK(names().empty());
  CHECK(must(rig.store.connect()->run("SELECT 1 FROM spans")) == 0);
}

TEST_CASE("a player whose rows release 1.0.0 deleted comes back when unhidden", "[boards]") {
  Arcade arcade(GENERATE(dialects()));
  arcade.set_scores("ada", R"(["gold","30"])");
  arcade.hide("ada", true);
  must(arcade.reg().store->write([](Sql& sql) { return remove_scores(sql, "ada"); }));
  CHECK(arcade.audit().empty());
  arcade.hide("ada", false);
  CHECK(page_text(arcade.board("", "gold")) == "1.ada=30");
  CHECK(arcade.audit().empty());
}

TEST_CASE("scores from before spans are counted, and an audit finds a wrong count", "[boards]") {
  const TempStore store(GENERATE(dialects()));
  const std::unique_ptr<Store> old = must(Store::connect(store.connector()));
  // p1001 to p2300 tie in everything but their names. Every tenth is hidden.
  must(old->write([](Sql& sql) -> Status {
    REPRISE_TRY(Schema().make_tables(sql, {1}));
    REPRISE_TRY(sql.run(
        "WITH RECURSIVE n (i) AS (SELECT 1001 UNION ALL SELECT i + 1 FROM n WHERE i < 2300) "
        "INSERT INTO players (id, game, joined, import_digest, hidden, writer, counter, head_hash, "
        "head) SELECT 'p' || i, 'idle', 5, $1, CASE i % 10 WHEN 0 THEN 1 ELSE 0 END, '', 0, '', $1 "
        "FROM n",
        {Blob{""}}));
    REPRISE_TRY(sql.run(
        "INSERT INTO scores SELECT id, 'gold', game, 7, 5, 0 FROM players WHERE hidden = 0"));
    return {};
  }));
  must(old->write([](Sql& sql) { return Schema().migrate(sql); }));
  const std::unique_ptr<Sql> sql = store.connect();
  CHECK(must(audit_boards(*sql)).empty());
  v1::GetBoardRequest request = board_request("idle", "gold");
  request.set_page_size(2);
  request.set_player("p2299");
  v1::GetBoardResponse reply;
  must(read_board(*sql, Library(), request, {}, kNewYear, reply));
  CHECK(page_text(reply) == "1.p1001=7 2.p1002=7");
  CHECK(reply.own().rank() == 1170);
  REQUIRE(must(sql->run("UPDATE spans SET size = size + 1 WHERE size = 512")) == 2);
  CHECK(join(must(audit_boards(*sql)), "") ==
        R"(the counts of the board "gold" of idle (all-time) are not its rows')");
}

}  // namespace
}  // namespace reprise::test
