// The C interface, held against the referee's own operations.
#include <functional>
#include <memory>

#include "replay/analysis/reports.h"
#include "replay/run/verify.h"
#include "reprise/reprise.h"
#include "reprise/testing.h"
#include "sim/games/builtin.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/support/catch.h"

namespace reprise {
namespace {

using test::must;
using PlayHandle = std::unique_ptr<reprise_play, void (*)(reprise_play*)>;
using ReplayHandle = std::unique_ptr<reprise_replay, void (*)(reprise_replay*)>;

constexpr std::string_view kMine = R"({"start": {"activity": "copper-vein"}})";
constexpr std::string_view kSell = R"({"sell": {"item": "copper-ore", "qty": 5}})";

struct Client {
  std::unique_ptr<reprise_buffer, void (*)(reprise_buffer*)> buffer{reprise_buffer_new(),
                                                                    reprise_buffer_free};
  reprise_buffer* out = buffer.get();

  static reprise_library* library() {
    static reprise_library* const kShared = [] {
      reprise_library* made = nullptr;
      REQUIRE(reprise_library_new(&made, nullptr) == REPRISE_OK);
      return made;
    }();
    return kShared;
  }

  static const Library& server() {
    static const Library kServer = [] {
      Library made;
      must(made.add_games(builtin_games(), builtin_older_rules()));
      return made;
    }();
    return kServer;
  }

  [[nodiscard]] std::string said() const {
    return {reprise_buffer_data(out), reprise_buffer_size(out)};
  }
  std::string ok(reprise_status status) const {
    if (status != REPRISE_OK) FAIL(said());
    return said();
  }

  [[nodiscard]] PlayHandle start(const char* game) const {
    reprise_play* play = nullptr;
    ok(reprise_play_start(library(), game, 7, 0, REPRISE_JSON, nullptr, 0, &play, out));
    return {play, reprise_play_free};
  }
  [[nodiscard]] ReplayHandle open(std::string_view file) const {
    reprise_replay* replay = nullptr;
    ok(reprise_replay_open(library(), file.data(), file.size(), &replay, out));
    return {replay, reprise_replay_free};
  }
  [[nodiscard]] reprise_status send(const PlayHandle& play, std::string_view json) const {
    return reprise_play_send(play.get(), REPRISE_JSON, json.data(), json.size(), out);
  }
  void advance(const PlayHandle& play, int64_t ticks) const {
    ok(reprise_play_advance(play.get(), ticks, out));
  }
  [[nodiscard]] std::string read(const PlayHandle& play, reprise_part part) const {
    return ok(reprise_game_read(reprise_play_game(play.get()), part, REPRISE_BYTES, out));
  }
  [[nodiscard]] CommandLog log(const PlayHandle& play) const {
    return must(decode<CommandLog>(ok(reprise_play_log(play.get(), REPRISE_BYTES, out))));
  }
  [[nodiscard]] std::string recording(const PlayHandle& play) const {
    return ok(reprise_play_recording(play.get(), out));
  }
  [[nodiscard]] ReplayCheck check(const ReplayHandle& replay) const {
    return must(decode<ReplayCheck>(ok(reprise_replay_check(replay.get(), REPRISE_BYTES, out))));
  }
  [[nodiscard]] EventLog events(reprise_game* game) const {
    return must(decode<EventLog>(ok(reprise_game_take_events(game, REPRISE_BYTES, out))));
  }
  [[nodiscard]] Rebased rebase(const PlayHandle& play, const Save& head, size_t answered) const {
    const std::string bytes = encode(head);
    return must(decode<Rebased>(ok(reprise_play_rebase(play.get(), bytes.data(), bytes.size(),
                                                       answered, REPRISE_BYTES, out))));
  }

  // What a server says of the play so far.
  [[nodiscard]] Judgement judge(const PlayHandle& play, Save parent,
                                const std::vector<std::string>& server_commands = {}) const {
    const Budget budget;
    Runner runner = must(Runner::open(must(server().pack_of(parent)), parent, budget));
    return must(verify(runner, parent, log(play), must(read_claim(read(play, REPRISE_PART_SAVE))),
                       {0, 86'400'000}, server_commands));
  }
  [[nodiscard]] Save save(const PlayHandle& play) const {
    return must(decode<Save>(read(play, REPRISE_PART_SAVE)));
  }
};

TEST_CASE_METHOD(Client, "Play in any game is accepted, and its recording checks") {
  for (const GameTable* table : builtin_games()) {
    CAPTURE(table->info.name);
    const PlayHandle play = start(table->info.name);
    const Save first = save(play);
    ok(reprise_play_record(play.get(), REPRISE_RECORD_TICKS, 1U << 20U, out));
    ok(reprise_play_bot(play.get(), 1, 200, out));
    CHECK(judge(play, first).verdict == Verdict::kAccepted);
    const ReplayCheck checked = check(open(recording(play)));
    CHECK(checked.origin == Origin::kFresh);
    CHECK(checked.state_hash == read(play, REPRISE_PART_STATE_HASH));
  }
}

TEST_CASE_METHOD(Client, "Live play leaves marks, and one long stride leaves none") {
  const PlayHandle slept = start("idle");
  ok(reprise_play_advance(slept.get(), 36'000, out));
  CHECK(log(slept).marks.empty());

  const PlayHandle live = start("idle");
  ok(reprise_play_advance(live.get(), 100, out));
  CHECK(log(live).marks == std::vector{Tick{100}});
  // One at the first advance that is over five minutes after the last.
  for (int i = 1; i < 70; ++i) ok(reprise_play_advance(live.get(), 100, out));
  CHECK(log(live).marks == std::vector{Tick{3100}, Tick{6200}});
}

TEST_CASE_METHOD(Client, "A rebase does not give again what the server has carried") {
  const PlayHandle play = start("idle");
  Save parent = save(play);
  ok(reprise_play_advance(play.get(), 1000, out));
  ok(send(play, R"({"stop": {}})"));
  const Budget budget;
  Runner runner = must(Runner::open(must(server().pack_of(parent)), parent, budget));
  const Judgement cut = must(verify(runner, parent, log(play), {Tick{1000}, {}, ""}, {}));
  REQUIRE(cut.log.carried_count == 1);
  CHECK(rebase(play, cut.true_save, 1).refusals.empty());
  CHECK(save(play).commands_applied == 1);
}

TEST_CASE_METHOD(Client, "Errors are values, and change nothing") {
  const PlayHandle play = start("idle");
  const std::string before = read(play, REPRISE_PART_SAVE);
  CHECK(send(play, kSell) == REPRISE_REFUSED);
  CHECK(send(play, R"({"grant": {"coins": 5}})") == REPRISE_REFUSED);
  CHECK(said() == "only the server may give this command");
  CHECK(send(play, R"({"strat": {}})") == REPRISE_INVALID);
  CHECK_THAT(said(), Catch::Contains("strat"));
  CHECK(reprise_play_send(play.get(), REPRISE_BYTES, "\xFF", 1, nullptr) == REPRISE_INVALID);
  CHECK(reprise_play_advance(play.get(), -1, out) == REPRISE_INVALID);
  CHECK(reprise_play_advance(play.get(), INT64_MAX, out) == REPRISE_TOO_LARGE);
  CHECK(reprise_play_recording(play.get(), out) == REPRISE_REFUSED);
  CHECK(reprise_play_rebase(play.get(), before.data(), before.size(), 1, REPRISE_JSON, out) ==
        REPRISE_INVALID);
  CHECK(reprise_game_read(reprise_play_game(play.get()), 99, REPRISE_JSON, out) == REPRISE_INVALID);
  CHECK(reprise_game_file(reprise_play_game(play.get()), "none", out) == REPRISE_NOT_FOUND);
  CHECK(read(play, REPRISE_PART_SAVE) == before);
  CHECK(reprise_play_log_count(play.get()) == 0);

  reprise_play* none = nullptr;
  CHECK(reprise_play_start(library(), "chess", 1, 0, REPRISE_JSON, nullptr, 0, &none, out) ==
        REPRISE_NOT_FOUND);
  CHECK(reprise_play_open(library(), before.data(), before.size() - 1, &none, out) != REPRISE_OK);
  CHECK(none == nullptr);
}

TEST_CASE_METHOD(Client, "Rolling back leaves no trace in the state, the log or the recording") {
  const PlayHandle straight = start("platformer");
  const PlayHandle rolled = start("platformer");
  for (const PlayHandle* play : {&straight, &rolled}) {
    ok(reprise_play_record(play->get(), REPRISE_RECORD_TICKS, 1U << 20U, out));
    ok(reprise_play_bot(play->get(), 1, 100, out));
  }
  ok(reprise_game_listen(reprise_play_game(rolled.get()), REPRISE_HEAR_ALL, out));
  {
    const PlayHandle snapshot{reprise_play_snapshot(rolled.get()), reprise_play_free};
    ok(reprise_play_bot(rolled.get(), 2, 300, out));
    reprise_play_roll_back(rolled.get(), snapshot.get());
  }
  CHECK(events(reprise_play_game(rolled.get())).events.empty());
  for (const PlayHandle* play : {&straight, &rolled})
    ok(reprise_play_bot(play->get(), 3, 300, out));
  CHECK(encode(log(rolled)) == encode(log(straight)));
  CHECK(recording(rolled) == recording(straight));
  CHECK(!events(reprise_play_game(rolled.get())).events.empty());
}

TEST_CASE_METHOD(Client, "A bounded recording keeps the latest play, whole") {
  constexpr size_t kMost = 200'000;
  const PlayHandle play = start("mossvale");
  const reprise_detail detail =
      GENERATE(as<reprise_detail>(), REPRISE_RECORD_TICKS, REPRISE_RECORD_FIELDS);
  ok(reprise_play_record(play.get(), detail, detail == REPRISE_RECORD_TICKS ? 10'000 : kMost, out));
  ok(reprise_play_bot(play.get(), 1, 9000, out));
  const std::string bytes = recording(play);
  const ReplayFile file = must(ReplayFile::open(bytes));
  CHECK(bytes.size() < 2 * kMost);
  CHECK(file.first_tick() > Tick{0});
  CHECK(file.last_tick() == Tick{9000});
  const ReplayHandle replay = open(bytes);
  CHECK(check(replay).state_hash == read(play, REPRISE_PART_STATE_HASH));
  ok(reprise_replay_seek(replay.get(), 8999, out));
  ok(reprise_replay_advance(replay.get(), 50, out));
  CHECK(ok(reprise_game_read(reprise_replay_game(replay.get()), REPRISE_PART_STATE_HASH,
                             REPRISE_BYTES, out)) == read(play, REPRISE_PART_STATE_HASH));
}

TEST_CASE_METHOD(Client, "A rebase keeps later commands, and reports those now refused") {
  const PlayHandle play = start("idle");
  const Save first = save(play);
  ok(send(play, kMine));
  advance(play, 600);
  const Type& command = must(server().rules("idle"))->command_type();
  const bool revoked = GENERATE(false, true);
  const std::string revoke = must(json_to_bytes(
      command, must(parse_json(R"({"revoke": {"items": [{"item": "copper-ore", "qty": 99}]}})"))));
  const Save head =
      judge(play, first, revoked ? std::vector{revoke} : std::vector<std::string>()).true_save;

  advance(play, 10);
  ok(send(play, kSell));
  advance(play, 10);
  const std::string before = read(play, REPRISE_PART_STATE_HASH);
  const Rebased rebased = rebase(play, head, 1);
  CHECK(reprise_game_tick(reprise_play_game(play.get())) == 620);
  CHECK((read(play, REPRISE_PART_STATE_HASH) == before) == !revoked);
  REQUIRE(rebased.refusals.size() == (revoked ? 1 : 0));
  CHECK(log(play).commands.size() == (revoked ? 0 : 1));
  if (revoked) CHECK(rebased.refusals[0].tick == Tick{610});
  CHECK(judge(play, head).verdict == Verdict::kAccepted);
}

TEST_CASE_METHOD(Client, "A rebase on a restored save goes back with it") {
  const PlayHandle play = start("idle");
  const Save first = save(play);
  advance(play, 600);
  CHECK(rebase(play, judge(play, first).true_save, 0).refusals.empty());
  ok(send(play, kMine));
  advance(play, 10);
  CHECK(rebase(play, first, 0).refusals.size() == 1);
  CHECK(encode(save(play)) == encode(first));
}

TEST_CASE_METHOD(Client, "Events of earlier rules are dropped, and never read as the new ones'") {
  const Budget budget;
  const Runner old = must(Runner::start(must(server().pack("idle", 1)), 7, "", {}, budget));
  const std::string first = encode(must(old.snapshot()));
  reprise_play* opened = nullptr;
  ok(reprise_play_open(library(), first.data(), first.size(), &opened, out));
  const PlayHandle play(opened, reprise_play_free);
  reprise_game* game = reprise_play_game(opened);
  ok(reprise_game_listen(game, REPRISE_HEAR_ALL, out));
  ok(send(play, kMine));
  advance(play, 100);
  REQUIRE(!events(game).events.empty());
  advance(play, 100);

  const PlayHandle newer = start("idle");
  ok(send(newer, kMine));
  advance(newer, 200);
  CHECK(rebase(play, save(newer), 1).refusals.empty());
  const bool plays_on = GENERATE(false, true);
  if (plays_on) advance(play, 100);
  const EventLog heard = events(game);
  CHECK(heard.dropped_count > 0);
  CHECK(heard.events.empty() != plays_on);
  for (const LoggedEvent& event : heard.events) CHECK(event.tick >= Tick{200});
}

TEST_CASE_METHOD(Client, "Ticks fall due by the server's clock") {
  const PlayHandle play = start("idle");
  reprise_play_set_clock(play.get(), 1000, 500'000);
  CHECK(reprise_play_ticks_due(play.get(), 500'000) == 10);
  CHECK(reprise_play_ticks_due(play.get(), 500'299) == 12);
  advance(play, 15);
  CHECK(reprise_play_ticks_due(play.get(), 500'299) == 0);
  CHECK(reprise_play_ticks_due(play.get(), INT64_MIN) == 0);
  CHECK(reprise_play_ticks_due(start("gen1").get(), 500'000) == 0);
}

TEST_CASE_METHOD(Client, "A replay that is cut short opens, and never passes") {
  const PlayHandle play = start("ring");
  ok(reprise_play_record(play.get(), REPRISE_RECORD_SPARSE, 1U << 20U, out));
  advance(play, 2000);
  const std::string whole = recording(play);
  const ReplayHandle cut = open(std::string_view(whole).substr(0, whole.size() - 1));
  CHECK(reprise_replay_check(cut.get(), REPRISE_JSON, out) == REPRISE_DAMAGED);
  CHECK(!must(decode<ReplayOutline>(ok(reprise_replay_outline(cut.get(), REPRISE_BYTES, out))))
             .damage.empty());
}

// A host whose rules count ticks, with a keyframe every 24. A command adds 100.
struct Counting : Client {
  Counting() { ok(reprise_library_new(&own, out)); }
  Counting(const Counting&) = delete;
  Counting& operator=(const Counting&) = delete;
  ~Counting() { reprise_library_free(own); }

  static std::string reply_to(std::string_view request) {
    const size_t end = std::min(request.find('\n'), request.size());
    const Json header = must(parse_json(request.substr(0, end)));
    const std::string& call = header.find("call")->text;
    if (call == "describe") {
      return R"({"protocol":1,"name":"count","rulesVersion":3,"clock":"always-on",)"
             R"("ticksPerSecond":10,"keyframeTicks":24})";
    }
    if (call == "load") return "{}";
    if (call == "start") return "{}\n0";
    if (call == "bot") return R"({"wait":7,"command":"1"})";
    constexpr std::string_view kRead = R"({"cap":1000,"finished":true)";
    if (call != "play") return cat(kRead, '}');
    const int64_t applied = std::ssize(header.find("commands")->items);
    const int64_t until = std::stoll(header.find("until")->text);
    const int64_t ticks = until - std::stoll(header.find("tick")->text);
    return cat(kRead, R"(,"applied":)", applied, R"(,"events":[[)", until, R"(,"1"]]})", '\n',
               std::stoll(std::string(request.substr(end + 1))) + ticks + (100 * applied));
  }

  static reprise_status serve(void* context, const char* request, size_t size,
                              reprise_buffer* reply) {
    Counting& host = *static_cast<Counting*>(context);
    if (host.inside) host.inside();
    const bool fails = host.calls_to_failure-- == 0;
    const std::string text = fails ? "game.ts:12: it broke" : reply_to({request, size});
    text.copy(reprise_buffer_resize(reply, text.size()), text.size());
    return fails ? REPRISE_RULES_FAILED : REPRISE_OK;
  }

  reprise_status add_rules() {
    return reprise_library_add_rules(own, serve, this, REPRISE_BYTES, out);
  }

  [[nodiscard]] PlayHandle start_recorded() const {
    reprise_play* play = nullptr;
    ok(reprise_play_start(own, "count", 7, 0, REPRISE_JSON, nullptr, 0, &play, out));
    ok(reprise_play_record(play, REPRISE_RECORD_SPARSE, 1U << 20U, out));
    ok(reprise_game_listen(reprise_play_game(play), REPRISE_HEAR_ALL, out));
    return {play, reprise_play_free};
  }

  // All that can be seen of a play.
  [[nodiscard]] std::string everything(const PlayHandle& play) const {
    std::string seen = read(play, REPRISE_PART_SAVE) + recording(play);
    seen += ok(reprise_play_log(play.get(), REPRISE_BYTES, out));
    return seen + ok(reprise_game_take_events(reprise_play_game(play.get()), REPRISE_BYTES, out));
  }

  reprise_library* own = nullptr;
  int calls_to_failure = -1;
  std::function<void()> inside;
};

TEST_CASE_METHOD(Counting, "A host's rules are added once, and not at all if they fail") {
  for (const int call : {0, 1}) {
    calls_to_failure = call;
    CHECK(add_rules() == REPRISE_RULES_FAILED);
    CHECK_THAT(said(), Catch::Contains("game.ts:12: it broke"));
  }
  CHECK(must(decode<GameOutline>(ok(add_rules()))).name == "count");
  CHECK(add_rules() == REPRISE_INVALID);
  CHECK(reprise_library_add_rules(own, nullptr, this, REPRISE_BYTES, out) == REPRISE_INVALID);

  const PlayHandle play = start_recorded();
  ok(send(play, R"("e4")"));
  advance(play, 30);
  CHECK(read(play, REPRISE_PART_STATE) == "130");
  const reprise_game* game = reprise_play_game(play.get());
  CHECK(reprise_game_rules_version(game) == 3);
  calls_to_failure = 0;
  CHECK(reprise_game_read(game, REPRISE_PART_FINISHED, REPRISE_JSON, out) == REPRISE_RULES_FAILED);
  CHECK(read(play, REPRISE_PART_FINISHED) == "true");
}

TEST_CASE_METHOD(Counting, "Whichever call of the rules fails, the play is as it was") {
  ok(add_rules());
  const bool by_bot = GENERATE(false, true);
  const auto go_on = [&](const PlayHandle& play) {
    return by_bot ? reprise_play_bot(play.get(), 1, 30, out)
                  : reprise_play_advance(play.get(), 30, out);
  };
  const auto finish = [&](const PlayHandle& play) {
    ok(send(play, "1"));
    ok(go_on(play));
    return everything(play);
  };
  const std::string expected = finish(start_recorded());
  int failures = 0;
  for (;; ++failures) {
    const PlayHandle play = start_recorded();
    calls_to_failure = failures;
    const reprise_status status = go_on(play);
    if (status == REPRISE_OK) break;
    REQUIRE(status == REPRISE_RULES_FAILED);
    REQUIRE(finish(play) == expected);
  }
  CHECK(failures >= 15);  // One for each hash.
}

TEST_CASE_METHOD(Counting, "Rules that call the library are turned away") {
  ok(add_rules());
  const PlayHandle play = start_recorded();
  const Client other;
  std::vector<reprise_status> statuses;
  inside = [&] {
    statuses.push_back(reprise_play_advance(play.get(), 5, other.out));
    statuses.push_back(reprise_library_add_content(own, "count", nullptr, 0, other.out));
    statuses.push_back(reprise_game_read(reprise_play_game(play.get()), REPRISE_PART_PICTURE,
                                         REPRISE_JSON, other.out));
    reprise_play_free(play.get());
    reprise_library_free(own);
  };
  advance(play, 1);
  inside = nullptr;
  CHECK(statuses[0] == REPRISE_INVALID);
  CHECK(statuses[1] == REPRISE_INVALID);
  CHECK(statuses[2] != REPRISE_OK);
  CHECK_THAT(other.said(), Catch::Contains("inside a game's rules"));
  CHECK(read(play, REPRISE_PART_STATE) == "1");
}

}  // namespace
}  // namespace reprise
