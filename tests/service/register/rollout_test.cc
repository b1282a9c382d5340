// New rules on a live register: trying them, moving players to them, and letting the old ones go.
#include <fstream>
#include <sstream>
#include <thread>

#include "service/workers/node_pool.h"
#include "sim/kernel/game/make_table.h"
#include "tests/service/register/synced_device.h"

namespace reprise::test {
namespace {

std::string farm_bundle(int season) {
  std::ostringstream file;
  file << std::ifstream(REPRISE_FARM).rdbuf();
  std::string text = file.str();
  replace_all(text, "SEASON = 1;", cat("SEASON = ", season, ';'));
  return text;
}

// A season's one worker serves every test, since starting it takes longer than they do.
class SharedRules final : public RulesBackend {
 public:
  explicit SharedRules(const std::string& bundle) {
    static NodePool workers({}, 4);
    static std::map<std::string, std::unique_ptr<RulesBackend>> loaded;
    if (!loaded.contains(bundle)) loaded[bundle] = must(workers.load(bundle));
    rules_ = loaded[bundle].get();
  }

  [[nodiscard]] const GameDescription& description() const override {
    return rules_->description();
  }
  [[nodiscard]] Result<LoadReply> load(std::span<const ContentFile> files) const override {
    return rules_->load(files);
  }

 private:
  const RulesBackend* rules_;
};

Status load_into(Replica& replica, std::unique_ptr<RulesBackend> rules) {
  Library latecomer;
  REPRISE_TRY(latecomer.add_game(std::move(rules)));
  return add_latecomers(replica.sim, replica.reg.get(), {}, std::move(latecomer));
}

// A register that serves tests/support/farm.js.
class Farm : public Rig {
 public:
  explicit Farm(Dialect dialect) : Rig(dialect) { load(1); }

  void load(int season) {
    for (Replica& replica : replicas)
      must(load_into(replica, std::make_unique<SharedRules>(farm_bundle(season))));
  }

  void restart_with(std::initializer_list<int> seasons) {
    restart();
    for (const int season : seasons) load(season);
  }

  // Gives the commit that planted them.
  v1::CommitSaveRequest join(const std::string& player, int trees = 1) {
    create(player, "farm");
    Device device(*this, player, catch_up(player));
    device.give(cat(R"({"plant":)", trees - 1, '}'));
    const v1::CommitSaveRequest request = device.commit_request();
    must(call<v1::CommitSaveResponse>(request));
    return request;
  }

  v1::Head catch_up(const std::string& player) {
    return must(call<v1::CatchUpResponse>(catch_up_request(player))).head();
  }

  v1::ActivateContentRequest activation() {
    v1::ActivateContentRequest request = activate_request("");
    request.set_game("farm");
    return request;
  }

  void roll_out(int season) {
    load(season);
    must(call<v1::ActivateContentResponse>(activation()));
  }

  // "moved, too active, cannot move".
  std::string move(std::optional<int64_t> idle_ms = 0, bool dry_run = false) {
    v1::MovePlayersRequest request;
    request.mutable_filter()->set_game("farm");
    if (idle_ms) set_millis(*request.mutable_filter()->mutable_idle_for(), *idle_ms);
    request.set_dry_run(dry_run);
    const auto reply = must(call<v1::MovePlayersResponse>(request));
    return cat(reply.moved_count(), ' ', reply.active_count(), ' ', reply.stuck_size(),
               reply.owed_count() == 0 ? "" : cat(", ", reply.owed_count(), " owed"));
  }

  std::string census() {
    std::string told;
    const auto reply = must(call<v1::ListPlayersResponse>(v1::ListPlayersRequest()));
    for (const v1::RulesInUse& rules : reply.rules()) {
      told += cat(rules.rules_version(), ": ", rules.player_count(), ' ',
                  v1::RulesState_Name(rules.state()).substr(12), "; ");
    }
    return told;
  }

  int64_t rows(std::string_view table) {
    return must(store.connect()->number(cat("SELECT COUNT(*) FROM ", table)));
  }
};

std::string farm_state(const v1::Head& head) {
  return must(decode<Save>(head.save().data())).state->data;
}

TEST_CASE("loading newer rules changes nothing until they are activated") {
  Farm farm(GENERATE(dialects()));
  farm.join("ada");
  farm.load(2);
  farm.now += kMinute;
  CHECK(farm.create("bo", "farm").rules_version() == 1);
  const v1::Head before = farm.catch_up("ada");
  CHECK(farm_state(before) == R"({"trees":1,"apples":60,"scarecrow":false})");
  CHECK(before.bundle_hash() == file_hash(farm_bundle(1)));
  CHECK(farm.census() == "1: 2 IN_FORCE; 2: 0 NOT_ACTIVATED; ");

  CHECK(must(farm.call<v1::ActivateContentResponse>(farm.activation())).trial().tried_count() == 2);
  farm.now += kMinute;
  const v1::Head after = farm.catch_up("ada");
  CHECK(farm_state(after) == R"({"trees":1,"fruit":180})");
  CHECK(after.bundle_hash() == file_hash(farm_bundle(2)));
  CHECK(farm.census() == "1: 1 REPLACED; 2: 1 IN_FORCE; ");
}

TEST_CASE("a replica that lacks the rules in force asks for them, and stores nothing") {
  Farm farm(GENERATE(dialects()));
  farm.join("ada");
  const v1::CommitSaveRequest commit = Device(farm, "ada", farm.head_of("ada")).commit_request();
  auto create = farm.request_for<v1::CreatePlayerRequest>("bo");
  create.set_game("farm");
  Replica& ahead = farm.replicas[0];
  Replica& behind = farm.replicas[1];
  must(load_into(ahead, std::make_unique<SharedRules>(farm_bundle(2))));
  v1::ActivateContentResponse activated;
  must(LocalBackend(ahead.methods, ahead.pool).call(farm.activation(), activated));

  const bool has_another_build = GENERATE(false, true);
  if (has_another_build)
    must(behind.sim.library.add_game(std::make_unique<SharedRules>(farm_bundle(2) + ' ')));
  const int64_t entries = farm.rows("history");
  v1::CommitSaveResponse committed;
  v1::CreatePlayerResponse created;
  LocalBackend backend(behind.methods, behind.pool);
  for (const Status& refused : {backend.call(commit, committed), backend.call(create, created)}) {
    CHECK((code_of(refused) == ErrorCode::kUnavailable));
    CHECK_THAT(why(refused), Catch::Contains("version 2 of the rules of farm"));
  }
  CHECK(farm.rows("history") == entries);
  if (has_another_build) return;
  v1::SendServerCommandResponse sent;
  CHECK((code_of(backend.call(farm.send_request("ada", R"({"gift":5})"), sent)) ==
         ErrorCode::kUnavailable));
}

TEST_CASE("a version's bundle is remembered from the first write under it, and not before") {
  Farm farm(GENERATE(dialects()));
  farm.join("ada");
  farm.load(2);
  v1::ActivateContentRequest dry_run = farm.activation();
  dry_run.set_dry_run(true);
  must(farm.call<v1::ActivateContentResponse>(dry_run));
  CHECK(farm.rows("bundles") == 1);

  const auto other_build = [] { return std::make_unique<SharedRules>(farm_bundle(2) + ' '); };
  farm.restart_with({1});
  must(load_into(farm.replicas[0], other_build()));
  farm.restart_with({1});
  farm.roll_out(2);
  farm.restart_with({1});
  CHECK_THAT(why(load_into(farm.replicas[0], other_build())),
             Catch::Contains(file_hash(farm_bundle(2))) && Catch::Contains("raise rulesVersion"));
  CHECK(!farm.library().rules("farm", 2));

  Simulator starting;
  must(starting.library.add_game(other_build()));
  CHECK_THAT(why(Register::open(starting, farm.store.connector(StoreAccess::kRead))),
             Catch::Contains("raise rulesVersion"));
}

TEST_CASE("new rules are refused if any player cannot move to them") {
  Farm farm(GENERATE(dialects()));
  farm.join("ada");
  farm.join("bo", 13);
  farm.join("cy", 66);
  farm.join("di", 77);
  farm.load(2);
  const int64_t activations = farm.rows("activations");
  v1::ActivateContentRequest request = farm.activation();
  CHECK_THAT(why(farm.call<v1::ActivateContentResponse>(request)),
             Catch::Contains("3 of 4 players") && Catch::Contains("\"bo\": 13 trees are unlucky") &&
                 Catch::Contains("66 trees are too many") &&
                 Catch::Contains("77 trees will not grow"));

  request.set_dry_run(true);
  const v1::Trial trial = must(farm.call<v1::ActivateContentResponse>(request)).trial();
  REQUIRE(trial.stuck_count() == 3);
  CHECK(trial.stuck(2).player() == "di");
  v1::ActivateContentResponse unfinished;
  CHECK((code_of(rpc::activate_content(farm.reg(), request, unfinished,
                                       {farm.replicas[0].pool, [] { return true; }})) ==
         ErrorCode::kCancelled));
  CHECK(farm.rows("activations") == activations);
  CHECK(farm.rows("packs") == 0);

  request.set_dry_run(false);
  request.set_force(true);
  must(farm.call<v1::ActivateContentResponse>(request));
  CHECK(farm.move() == "2 0 2");
  CHECK(farm.head_of("bo").counter() == 2);
  CHECK_THAT(must(farm.call<v1::CatchUpResponse>(farm.catch_up_request("bo"))).upgrade_error(),
             Catch::Contains("unlucky"));
  CHECK(farm.audit().empty());
}

TEST_CASE("a season that was never migrated to, or that faults at a command, fails its trial") {
  const auto [from, to, reason] = GENERATE(table<std::string, std::string, std::string>({
      {"if (!fromVersion) return", "return", R"(lacks the key "fruit")"},
      {"  adopt,", R"(adopt, bot: () => [{ wait: 1, command: "5" }],)", "Cannot use"},
  }));
  Farm farm(Dialect::kSqlite);
  farm.join("ada");
  std::string bundle = farm_bundle(2);
  replace_all(bundle, from, to);
  replace_all(bundle, "harvest in state", "true");
  replace_all(bundle, "String(state[harvest])", "String(state[harvest] ?? 0)");
  for (Replica& replica : farm.replicas)
    must(load_into(replica, std::make_unique<SharedRules>(bundle)));
  CHECK_THAT(why(farm.call<v1::ActivateContentResponse>(farm.activation())),
             Catch::Contains("1 of 1 players") && Catch::Contains(reason));
}

TEST_CASE("a later season rescues a player at whom one season's migrate throws") {
  Farm farm(GENERATE(dialects()));
  farm.join("ada", 66);
  farm.load(2);
  v1::ActivateContentRequest forced = farm.activation();
  forced.set_force(true);
  must(farm.call<v1::ActivateContentResponse>(forced));
  CHECK((code_of(farm.call<v1::CatchUpResponse>(farm.catch_up_request("ada"))) ==
         ErrorCode::kRulesFailed));
  farm.roll_out(3);
  farm.now += kMinute;
  CHECK(farm_state(farm.catch_up("ada")) == R"({"trees":66,"crop":11880})");  // 66 * 3 * 60
  CHECK(farm.audit().empty());
}

TEST_CASE("a dry run tries a change of content alone, which is never refused") {
  Rig rig(GENERATE(dialects()));
  const std::string own = miner(rig, "ada").runner().pack()->hash;
  activate_patch(
      rig, rig.patch_request(
               "items.json", "[",
               R"([{"id": "pebble", "name": "Pebble", "icon": "reprise/rock", "value": 1},)"));
  must(rig.call<v1::SendServerCommandResponse>(
      rig.send_request("ada", R"({"grant": {"items": [{"item": "pebble", "qty": 3}]}})")));
  must(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada")));
  v1::ActivateContentRequest back = rig.activate_request(own);
  back.set_dry_run(true);
  const v1::Trial trial = must(rig.call<v1::ActivateContentResponse>(back)).trial();
  REQUIRE(trial.stuck_count() == 1);
  CHECK_THAT(trial.stuck(0).reason(), Catch::Contains("pebble"));
  back.set_dry_run(false);
  CHECK(!must(rig.call<v1::ActivateContentResponse>(back)).has_trial());
}

TEST_CASE("a move costs a dormant player nothing") {
  // Minutes from their leaving to the activation, the move and their return, and then what they
  // come back to. While some of the cap's hour is before the activation, they are not moved.
  const auto [activation, move, back, fruit] = GENERATE(table<int, int, int, int>({
      {10, 20, 30, 600 + 2400},
      {100, 120, 120, 2400 + 2400},  // 40 minutes of 1 and 20 of 2.
      {100, 160, 160, 7200},
      {100, 200, 600, 7200},
  }));
  Farm farm(GENERATE(dialects()));
  farm.join("ada");
  farm.now = kNewYear + (activation * kMinute);
  farm.roll_out(2);
  farm.now = kNewYear + (move * kMinute);
  CHECK(farm.move() == (move < activation + 60 ? "0 0 0, 1 owed" : "1 0 0"));
  CHECK(
      must(farm.call<v1::GetSaveResponse>(farm.request_for<v1::GetSaveRequest>("ada"))).writer() ==
      "phone");
  farm.now = kNewYear + (back * kMinute);
  CHECK(farm_state(farm.catch_up("ada")) == cat(R"({"trees":1,"fruit":)", fruit, '}'));
  CHECK(farm.audit().empty());
}

TEST_CASE("a move takes only the dormant, once, and does not count as play") {
  Farm farm(GENERATE(dialects()));
  farm.join("ada");
  must(farm.call<v1::SendServerCommandResponse>(farm.send_request("ada", R"({"gift":5})")));
  farm.now += 2 * kDayMs;
  farm.join("bo");
  farm.roll_out(2);
  farm.now += 60 * kMinute;
  CHECK(farm.move(std::nullopt, true) == "1 1 0");
  CHECK(farm.census() == "1: 2 REPLACED; 2: 0 IN_FORCE; ");
  CHECK(farm.move(std::nullopt) == "1 1 0");
  CHECK(farm.move(std::nullopt) == "0 1 0");
  CHECK(must(farm.call<v1::GetSaveResponse>(farm.request_for<v1::GetSaveRequest>("ada")))
            .waiting_command_count() == 1);

  v1::ListPlayersRequest list;
  list.set_page_size(1);
  const auto names = [&] {
    std::string told;
    do {
      const auto page = must(farm.call<v1::ListPlayersResponse>(list));
      for (const v1::ListedPlayer& one : page.players())
        told += cat(one.player(), one.rules_version());
      list.set_page_token(page.next_page_token());
    } while (!list.page_token().empty());
    return told;
  };
  CHECK(names() == "ada2bo1");
  list.mutable_filter()->set_rules_version(1);
  CHECK(names() == "bo1");
  list.mutable_filter()->set_rules_version(0);
  set_millis(*list.mutable_filter()->mutable_idle_for(), kDayMs);
  CHECK(names() == "ada2");
  CHECK(farm.move() == "1 0 0");
  CHECK(farm.census() == "1: 0 RETIRED; 2: 2 IN_FORCE; ");
}

TEST_CASE("a log from before a move is played, and not called stale") {
  Farm farm(GENERATE(dialects()));
  farm.join("ada");
  v1::CommitSaveRequest request;
  {
    Device device(farm, "ada", farm.head_of("ada"));
    farm.now += 10 * kMinute;
    device.wait();
    device.give(R"({"plant":2})");
    device.give(R"({"scare":true})");
    farm.now += 10 * kMinute;
    device.wait();
    request = device.commit_request();
  }
  farm.roll_out(2);
  farm.now += kDayMs;
  CHECK(farm.move() == "1 0 0");
  if (GENERATE(false, true)) farm.restart_with({2});

  const auto reply = must(farm.call<v1::CommitSaveResponse>(request));
  CHECK(reply.outcome() == v1::COMMIT_OUTCOME_UPDATE_REQUIRED);
  // Under the new rules: 600 ticks of one tree and 600 of three.
  CHECK(farm_state(reply.head()) == R"({"trees":3,"fruit":4800})");
  REQUIRE(reply.handed_back_size() == 1);
  CHECK_THAT(reply.handed_back(0).command(), Catch::Contains("scare"));
  CHECK(farm.claims().empty());

  farm.now += 2 * kDayMs;
  must(farm.reg().do_housekeeping());
  CHECK(must(farm.call<v1::CommitSaveResponse>(request)).SerializeAsString() ==
        reply.SerializeAsString());
  request.set_request_id(farm.next_id());
  CHECK(must(farm.call<v1::CommitSaveResponse>(request)).outcome() == v1::COMMIT_OUTCOME_STALE);
}

TEST_CASE("a commit and a move that race both take effect") {
  Farm farm(GENERATE(dialects()));
  farm.join("ada");
  Device device(farm, "ada", farm.head_of("ada"));
  device.give(R"({"plant":2})");
  farm.roll_out(2);
  const v1::CommitSaveRequest request = device.commit_request();
  Result<v1::CommitSaveResponse> reply;
  {
    const std::jthread racer([&] { reply = farm.call<v1::CommitSaveResponse>(request); });
    farm.move();
  }
  CHECK(must(reply).handed_back_count() == 0);
  CHECK(farm_state(farm.head_of("ada")) == R"({"trees":3,"fruit":0})");
  CHECK(farm.audit().empty());
}

TEST_CASE("a synced device that was offline through a move loses no command") {
  Farm farm(Dialect::kSqlite);
  farm.create("ada", "farm");
  Library own;
  for (const int season : {1, 2})
    must(own.add_game(std::make_unique<SharedRules>(farm_bundle(season))));
  SyncedDevice device(farm, own, "ada");
  device.open();
  device.is_connected = false;
  must(device.play().send(R"({"plant":4})"));
  device.flush();
  device.shut();

  farm.roll_out(2);
  farm.now += 2 * kDayMs;
  CHECK(farm.move(std::nullopt) == "1 0 0");
  farm.restart_with({2});
  device.is_connected = true;
  device.open();
  CHECK(device.handed_back().empty());
  // An hour of five trees.
  CHECK(farm_state(farm.head_of("ada")) == R"({"trees":5,"fruit":36000})");
  CHECK(device.status.state == SyncState::kSaved);
}

TEST_CASE("without the old plug-in everyone plays, and only old history asks for it") {
  Farm farm(GENERATE(dialects()));
  const v1::CommitSaveRequest old_commit = farm.join("ada", 2);
  must(farm.call<v1::SendServerCommandResponse>(farm.send_request("ada", R"({"gift":5})")));
  farm.catch_up("ada");
  must(farm.call<v1::SendServerCommandResponse>(farm.send_request("ada", R"({"gift":7})")));
  farm.roll_out(2);
  CHECK(farm.move() == "1 0 0");
  farm.restart_with({2});

  const auto retried = must(farm.call<v1::CommitSaveResponse>(old_commit));
  CHECK(retried.outcome() == v1::COMMIT_OUTCOME_UPDATE_REQUIRED);
  CHECK(retried.verdict() == v1::VERDICT_ACCEPTED);
  CHECK(farm_state(retried.head()) == R"({"trees":2,"fruit":5})");

  farm.now += kMinute;
  const v1::CatchUpRequest catch_up = farm.catch_up_request("ada");
  const auto caught = must(farm.call<v1::CatchUpResponse>(catch_up));
  CHECK(farm_state(caught.head()) == R"({"trees":2,"fruit":252})");
  CHECK(must(farm.call<v1::CatchUpResponse>(catch_up)).SerializeAsString() ==
        caught.SerializeAsString());
  CHECK(Device(farm, "ada", caught.head()).commit().verdict() == v1::VERDICT_ACCEPTED);
  farm.join("bo");

  auto commands = farm.request_for<v1::ListServerCommandsRequest>("ada");
  commands.set_reply_form(v1::PAYLOAD_FORM_JSON);
  CHECK(must(farm.call<v1::ListServerCommandsResponse>(commands)).commands(0).command().json() ==
        R"({"gift":5})");
  v1::GetBoardRequest board;
  board.set_game("farm");
  board.set_board("fruit");
  CHECK(must(farm.call<v1::GetBoardResponse>(board)).top(0).score() == 252);
  auto restore = farm.request_for<v1::RestorePlayerRequest>("ada");
  restore.set_counter(caught.head().counter());
  must(farm.call<v1::RestorePlayerResponse>(restore));

  auto history = farm.request_for<v1::ListHistoryRequest>("ada");
  const auto asks = Catch::Contains("version 1 of the rules of farm, which is not loaded");
  CHECK_THAT(why(farm.call<v1::ListHistoryResponse>(history)), asks);
  CHECK_THAT(why(audit_player(farm.reg(), "ada")), asks);
  CHECK(must(audit_player(farm.reg(), "bo")).fault.empty());
  history.set_replay_form(v1::HISTORY_REPLAY_NONE);
  CHECK(must(farm.call<v1::ListHistoryResponse>(history)).entries(4).change() ==
        v1::HISTORY_CHANGE_MOVED);

  farm.roll_out(3);
  farm.load(1);
  CHECK(farm_state(farm.catch_up("ada")) == R"({"trees":2,"crop":252})");
  CHECK(farm.audit().empty());
}

TEST_CASE("a player two seasons behind skips one whose plug-in is gone") {
  Farm farm(GENERATE(dialects()));
  farm.join("ada");
  farm.now += 10 * kMinute;
  farm.roll_out(2);
  farm.now += 10 * kMinute;
  farm.restart_with({1});
  farm.roll_out(3);
  farm.now += 10 * kMinute;
  // 600 ticks of season 1, and then season 3 stands in for season 2.
  CHECK(farm_state(farm.catch_up("ada")) == R"({"trees":1,"crop":4200})");
  CHECK(farm.census() == "1: 0 RETIRED; 2: 0 RETIRED; 3: 1 IN_FORCE; ");
  CHECK(farm.audit().empty());
}

// A native game whose second season gives its commands' numbers other meanings.
namespace till {

struct Nothing {};
REPRISE_FIELDS(Nothing, "Nothing.");
struct Content {
  Catalog catalog;
};
REPRISE_FIELDS(Content, "None.", (1, catalog));
struct State {
  int64_t coins = 0;
};
REPRISE_FIELDS(State, "A till.", (1, coins));
struct Pay {
  int64_t coins = 0;
};
REPRISE_FIELDS(Pay, "Adds.", (1, coins));
struct Fine {
  int64_t coins = 0;
};
REPRISE_FIELDS(Fine, "Takes.", (1, coins));
using FirstCommand = std::variant<Pay, Fine>;
REPRISE_ONE_OF(FirstCommand, "In season 1.", (1, pay), (2, fine));
using SecondCommand = std::variant<Fine, Pay>;
REPRISE_ONE_OF(SecondCommand, "In season 2.", (1, fine), (2, pay));
using Event = std::variant<Nothing>;
REPRISE_ONE_OF(Event, "None.", (1, nothing));

template <uint32_t kSeason, class Commands>
struct Game {
  using Content = till::Content;
  using Setup = Nothing;
  using State = till::State;
  using Command = Commands;
  using Event = till::Event;
  using Context = reprise::Context<Content, Event>;

  static constexpr GameInfo kInfo{
      .name = "till", .rules_version = kSeason, .clock = Clock::kNone, .keyframe_ticks = 100};

  static Content load(ContentReader& /*files*/) { return {}; }
  static Result<State> start(const Content& /*content*/, const Setup& /*setup*/,
                             uint64_t /*seed*/) {
    return State{};
  }
  static Status validate(const Content& /*content*/, Saved<State> /*save*/) { return {}; }
  static Status apply(Context& /*context*/, State& state, const Command& command) {
    if (const auto* pay = std::get_if<Pay>(&command)) state.coins += pay->coins;
    if (const auto* fine = std::get_if<Fine>(&command)) state.coins -= fine->coins;
    return {};
  }
  static void step(Context& /*context*/, State& /*state*/) {}
  static BotMove<Command> bot(const Content& /*content*/, Saved<State> /*save*/, Dice& /*dice*/) {
    return {};
  }
  static bool is_server_command(const Command& /*command*/) { return true; }
};

constexpr GameTable kFirst = make_table<Game<1, FirstCommand>>({});
constexpr GameTable kSecondSeason = make_table<Game<2, SecondCommand>>({});

}  // namespace till

TEST_CASE("a server command keeps its meaning across a change of rules") {
  Rig rig(GENERATE(dialects()));
  const auto load = [&](const GameTable& table) {
    for (Replica& replica : rig.replicas) must(load_into(replica, native_backend(table)));
  };
  const auto pay = [&](int coins) {
    must(rig.call<v1::SendServerCommandResponse>(
        rig.send_request("ada", cat(R"({"pay": {"coins": )", coins, "}}"))));
  };
  const auto coins = [&] {
    const auto reply = must(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada")));
    return field_of(rig, reply.head(), "coins");
  };
  load(till::kFirst);
  rig.create("ada", "till");
  load(till::kSecondSeason);
  pay(1);
  CHECK(coins() == "1");
  pay(20);
  v1::ActivateContentRequest activation = rig.activate_request("");
  activation.set_game("till");
  must(rig.call<v1::ActivateContentResponse>(activation));
  CHECK(coins() == "21");
  CHECK(rig.audit().empty());

  rig.restart();
  load(till::kSecondSeason);
  auto list = rig.request_for<v1::ListServerCommandsRequest>("ada");
  list.set_reply_form(v1::PAYLOAD_FORM_JSON);
  const auto listed = must(rig.call<v1::ListServerCommandsResponse>(list));
  REQUIRE(listed.commands_size() == 2);
  for (const v1::QueuedCommand& one : listed.commands())
    CHECK_THAT(one.command().json(), Catch::Contains("pay"));
}

TEST_CASE("a native log from before a move is never read as the new rules' commands") {
  Rig rig(GENERATE(dialects()));
  const auto load = [&](const GameTable& table) {
    for (Replica& replica : rig.replicas) must(load_into(replica, native_backend(table)));
  };
  load(till::kFirst);
  rig.create("ada", "till");
  // It names no rules, so the register must know what the device had.
  auto commit = rig.request_for<v1::CommitSaveRequest>("ada");
  commit.set_device("phone");
  commit.mutable_claim()->set_json(R"({"tick": 0, "stateHash": "0000000000000000"})");
  commit.mutable_log()->set_data(
      encode(CommandLog{{{Tick{0}, {encode(till::FirstCommand(till::Pay{5}))}}}}));
  load(till::kSecondSeason);
  v1::ActivateContentRequest activation = rig.activate_request("");
  activation.set_game("till");
  must(rig.call<v1::ActivateContentResponse>(activation));
  rig.now += 2 * kDayMs;
  v1::MovePlayersRequest move;
  move.mutable_filter()->set_game("till");
  REQUIRE(must(rig.call<v1::MovePlayersResponse>(move)).moved_count() == 1);

  rig.restart();
  load(till::kSecondSeason);
  const auto reply = must(rig.call<v1::CommitSaveResponse>(commit));
  REQUIRE(reply.handed_back_size() == 1);
  CHECK_THAT(reply.handed_back(0).reason(), Catch::Contains("under rules 1"));
}

}  // namespace
}  // namespace reprise::test
