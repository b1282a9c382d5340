// The client library's sync against a real register.
#include "sim/games/builtin.h"
#include "sim/kernel/game/make_table.h"
#include "tests/service/register/synced_device.h"

namespace reprise::test {
namespace {

struct Synced {
  explicit Synced(const std::string& game = "idle") {
    must(library.add_games(builtin_games(), builtin_older_rules()));
    rig.create("ada", game);
    phone.wall_error = -400 * kDayMs;
    phone.open();
  }

  static void give(SyncedDevice& device, const std::string& json) {
    device.update();
    must(device.sync().check_playable());
    v1::Payload payload;
    payload.set_json(json);
    must(device.play().send(
        must(bytes_from(device.play().runner().rules().command_type(), payload))));
    device.update();
  }

  // With the game open.
  void pass(int64_t ms) {
    for (int64_t step = 0; ms > 0; ms -= step) {
      step = std::min(ms, 60 * kSecond);
      rig.now += step;
      phone.update();
    }
  }

  std::string stored(std::string_view path) { return field_of(rig, rig.head_of("ada"), path); }

  void check_in_step() {
    phone.is_connected = true;
    phone.flush();
    CHECK(phone.status.state == SyncState::kSaved);
    CHECK(state_hash_of(must(phone.play().runner().snapshot())) == rig.head_of("ada").state_hash());
    CHECK(phone.handed_back().empty());
    CHECK(rig.claims().empty());
    CHECK(rig.claims(v1::CLAIM_KIND_CUT).empty());
    CHECK(rig.audit().empty());
  }

  // The next call takes effect, and then the connection is gone.
  void lose_next_reply() {
    phone.network = [this, lost = false](const Message& request, Message& reply) mutable -> Status {
      REPRISE_TRY(rig.call(request, reply));
      if (std::exchange(lost, true)) return {};
      phone.is_connected = false;
      return fail_with(ErrorCode::kUnavailable, "the reply was lost");
    };
  }

  // Keeps the last commit and its reply.
  void watch_commits() {
    phone.network = [this](const Message& request, Message& reply) -> Status {
      REPRISE_TRY(rig.call(request, reply));
      if (request.GetDescriptor() != last_commit.GetDescriptor()) return {};
      last_commit.CopyFrom(request);
      last_reply.CopyFrom(reply);
      return {};
    };
  }

  [[nodiscard]] Save last_claim() const { return must(decode<Save>(last_commit.claim().data())); }

  void edit_record(const std::function<void(sync::Record&)>& edit) {
    sync::Record record = must(decode<sync::Record>(phone.record));
    edit(record);
    phone.record = encode(record);
  }

  v1::CommitSaveRequest last_commit;
  v1::CommitSaveResponse last_reply;
  Rig rig{Dialect::kSqlite};
  Library library;
  SyncedDevice phone{rig, library, "ada"};
};

TEST_CASE_METHOD(Synced, "sync: an order is sent at once, and the state says what is true") {
  give(phone, kMine);
  CHECK(stored("action.activity") == "copper-vein");
  CHECK(phone.status.state == SyncState::kSaved);
  give(phone, kChop);
  CHECK(phone.status.state == SyncState::kSaving);
  CHECK((phone.status.unsent_count == 1 && phone.status.unstored_count == 0));
  pass(kSecond);
  CHECK(stored("action.activity") == "pine-stand");

  phone.is_connected = false;
  phone.storing = REPRISE_STORE_FAILED;
  pass(kSecond);
  give(phone, kMine);
  CHECK(phone.status.state == SyncState::kOffline);
  CHECK((phone.status.unsent_count == 1 && phone.status.unstored_count == 1));
  check_in_step();
}

TEST_CASE_METHOD(Synced, "sync: ten quiet hours offline are kept, through a restart") {
  phone.is_connected = false;
  give(phone, kMine);
  pass(5 * kHour);
  phone.open();
  pass(5 * kHour);
  check_in_step();
  CHECK(rig.head_of("ada").tick() == 360'000);
}

TEST_CASE_METHOD(Synced, "sync: a week asleep earns one cap, with or without a server to ask") {
  give(phone, kMine);
  phone.is_connected = GENERATE(true, false);
  const std::string how = GENERATE("shut", "suspended", "hibernated");
  rig.now += 7 * kDayMs;
  if (how == "hibernated") phone.slept += 7 * kDayMs;
  how == "shut" ? phone.open() : phone.update();
  const News back = phone.heard(NewsKind::kCaughtUp).back();
  CHECK(back.lost_to_cap_ms == (7 * kDayMs) - (4 * kHour));
  CHECK_THAT(back.recaps.at(0), Catch::Contains(R"("ticks":"144000")"));
  give(phone, kChop);
  pass(kHour);
  check_in_step();
  CHECK(rig.head_of("ada").tick() == 180'000);
}

TEST_CASE_METHOD(Synced, "sync: a commit in flight when the program is shut is applied once") {
  give(phone, kMine);
  pass(60 * kSecond);
  lose_next_reply();
  give(phone, kSellOre);
  give(phone, kSellOre);
  phone.shut();
  rig.now += GENERATE(0, 3) * kDayMs;
  must(rig.reg().do_housekeeping());
  phone.is_connected = true;
  phone.open();
  CHECK(stored("stats.sold") == "2");
  check_in_step();
}

TEST_CASE_METHOD(Synced, "sync: play goes on after a catch-up whose reply was lost") {
  give(phone, kMine);
  rig.now += 9 * kHour;
  lose_next_reply();
  phone.update();
  REQUIRE(rig.head_of("ada").tick() == 144'000);
  give(phone, kChop);
  pass(6 * kHour);
  check_in_step();
  CHECK(rig.head_of("ada").tick() == 360'000);
  CHECK(stored("action.activity") == "pine-stand");
}

TEST_CASE_METHOD(Synced, "sync: a late device hands back every order, and support has them") {
  phone.is_connected = false;
  give(phone, kMine);
  give(phone, kChop);
  SyncedDevice laptop(rig, library, "ada");
  laptop.open();
  phone.is_connected = true;
  const bool is_reopened = GENERATE(false, true);
  is_reopened ? phone.open() : phone.flush();
  REQUIRE(phone.handed_back().size() == 2);
  CHECK(phone.handed_back()[1].command == "start{activity: pine-stand}");
  CHECK(rig.claims(v1::CLAIM_KIND_HANDED_BACK).size() == 2);
  // Only the player takes the game back.
  CHECK(phone.status.playable == is_reopened);
  CHECK(phone.status.stop == (is_reopened ? SyncStop::kUnspecified : SyncStop::kSuperseded));
  phone.open();
  CHECK(phone.handed_back().size() == 2);
}

TEST_CASE_METHOD(Synced,
                 "sync: a tab whose record is taken hands back only what it had not stored") {
  phone.is_connected = false;
  give(phone, kMine);
  phone.storing = REPRISE_STORE_TAKEN;
  give(phone, kChop);
  CHECK(phone.status.stop == SyncStop::kSuperseded);
  REQUIRE(phone.handed_back().size() == 1);
  CHECK(phone.handed_back()[0].command == "start{activity: pine-stand}");
  phone.storing = REPRISE_STORE_DONE;
  phone.is_connected = true;
  phone.open();
  CHECK(stored("action.activity") == "copper-vein");
}

TEST_CASE_METHOD(Synced, "sync: a patch is fetched, and kept for playing offline") {
  give(phone, kMine);
  const std::string hash = rig.patch_xp(21);
  pass(10 * kSecond);
  CHECK(phone.heard(NewsKind::kPatched).size() == 1);
  // The earlier rules, which might have failed at it, were not asked.
  REQUIRE(library.added_packs().size() == 1);
  Library fresh;
  must(fresh.add_games(builtin_games(), builtin_older_rules()));
  SyncedDevice restarted(rig, fresh, "ada");
  restarted.record = phone.record;
  restarted.is_connected = GENERATE(false, true);
  if (!restarted.is_connected) restarted.pack = phone.pack;
  restarted.open();
  REQUIRE(restarted.status.playable);
  CHECK(restarted.play().runner().pack()->hash == hash);
}

TEST_CASE_METHOD(Synced, "sync: a flight is kept though a fix comes out during it") {
  give(phone, kMine);
  phone.is_connected = false;
  pass(kHour);
  const std::string hash = rig.patch_xp(21, true);
  pass(9 * kHour);
  check_in_step();
  CHECK(rig.head_of("ada").tick() == 360'000);
  CHECK(rig.head_of("ada").content_hash() == hash);
}

TEST_CASE_METHOD(Synced, "sync: a save under newer rules stops the client, and loses nothing") {
  phone.is_connected = false;
  give(phone, kMine);
  Library older;
  must(older.add_games(builtin_older_rules(), {}));
  SyncedDevice outdated(rig, older, "ada");
  outdated.record = phone.record;
  outdated.open();
  CHECK(outdated.status.stop == SyncStop::kOutdated);
  phone.record = outdated.record;
  phone.is_connected = true;
  phone.open();
  CHECK(stored("action.activity") == "copper-vein");
}

TEST_CASE_METHOD(Synced, "sync: a damaged record is told of, and shuts nobody out") {
  give(phone, kMine);
  const std::string damage = GENERATE("cut", "tick", "epoch");
  edit_record([&](sync::Record& record) {
    if (damage == "tick") record.head.value().tick = Tick{kMinInt64};
    if (damage == "epoch") record.head.value().epoch.seconds = uint64_t{1} << 62U;
  });
  if (damage == "cut") phone.record.resize(phone.record.size() / 2);
  phone.open();
  REQUIRE(phone.handed_back().size() == 1);
  CHECK_THAT(phone.handed_back()[0].reason, Catch::Contains("damaged"));
  CHECK(phone.status.playable);
}

TEST_CASE_METHOD(Synced, "sync: a head whose tick is out of range stops it") {
  phone.network = [this](const Message& request, Message& reply) -> Status {
    REPRISE_TRY(rig.call(request, reply));
    v1::Payload& sent =
        *dynamic_cast<v1::CommitSaveResponse&>(reply).mutable_head()->mutable_save();
    Save head = must(decode<Save>(sent.data()));
    head.tick = Tick{kMinInt64};
    sent.set_data(encode(head));
    return {};
  };
  give(phone, kMine);
  CHECK(phone.status.stop == SyncStop::kFailed);
  CHECK(phone.status.detail == "the server's save: its tick or epoch is out of range");
}

TEST_CASE("sync: a slice ends at 256 KiB of commands, and holds at least one") {
  const auto fitting = [](size_t count, size_t bytes) {
    return sync::count_that_fit(std::vector(count, LoggedCommand{{}, {std::string(bytes, 'x')}}));
  };
  CHECK(fitting(0, 1) == 0);
  CHECK(fitting(5000, 1) == 4096);
  CHECK(fitting(300, 1024) == 256);
  CHECK(fitting(2, 300'000) == 1);
}

TEST_CASE_METHOD(Synced, "sync: a patch and a purchase land after all that was played offline") {
  phone.is_connected = false;
  give(phone, kMine);
  pass(60 * kSecond);
  give(phone, kSellOre);
  pass(kSecond);
  const std::string hash = rig.patch_xp(21);
  must(rig.call<v1::SendServerCommandResponse>(
      rig.send_request("ada", R"({"grant": {"coins": 9}})")));
  std::vector<std::string> commits;
  phone.network = [&](const Message& request, Message& reply) -> Status {
    REPRISE_TRY(rig.call(request, reply));
    if (const auto* made = dynamic_cast<const v1::CommitSaveResponse*>(&reply)) {
      commits.push_back(cat(made->head().content_hash() == hash ? "patched " : "unpatched ",
                            made->server_commands_size()));
    }
    return {};
  };
  check_in_step();
  CHECK(commits == std::vector<std::string>{"unpatched 0", "patched 1"});
}

TEST_CASE_METHOD(Synced, "sync: a log that the register will never take is handed back") {
  phone.network = [this](const Message& request, Message& reply) -> Status {
    if (request.GetDescriptor() != v1::CommitSaveRequest::descriptor())
      return rig.call(request, reply);
    return fail_with(ErrorCode::kTooLarge, "it is too large");
  };
  give(phone, kMine);
  REQUIRE(phone.handed_back().size() == 1);
  CHECK(phone.handed_back()[0].reason == "it is too large");
  CHECK(phone.status.playable);
}

TEST_CASE_METHOD(Synced, "sync: an accepted state travels neither way, and the head is whole") {
  const KeyFiles key = generate_key();
  for (Replica& replica : rig.replicas) must(replica.sim.keys.set_secret(key.secret));
  const bool is_whole = GENERATE(false, true);
  phone.sync().claim_whole(is_whole);
  watch_commits();
  give(phone, kMine);
  CHECK(last_claim().state.has_value() == is_whole);
  CHECK(last_claim().content_hash == rig.head_of("ada").content_hash());
  CHECK(last_claim().rules_version == rig.head_of("ada").rules_version());
  CHECK(last_reply.head().state_omitted());
  const Save kept = must(decode<sync::Record>(phone.record)).head.value();
  CHECK(encode(kept) == rig.head_of("ada").save().data());
  CHECK(must(rig.replicas[0].sim.keys.check(*must(library.rules("idle")), kept)));
  check_in_step();
}

TEST_CASE_METHOD(Synced, "sync: a retry's head is made whole after a reload and more play") {
  give(phone, kMine);
  pass(60 * kSecond);
  lose_next_reply();
  pass(kSecond);
  give(phone, kSellOre);
  pass(60 * kSecond);
  give(phone, kSellOre);
  // As a client would leave it that knows nothing of the state, or a disk that has damaged it.
  const std::string state = GENERATE("kept", "lost", "damaged");
  edit_record([&](sync::Record& record) {
    if (state == "lost") record.sent.value().state.reset();
    if (state == "damaged") record.sent.value().state = record.head.value().state;
  });
  int unplayed = 0;
  phone.network = [&](const Message& request, Message& reply) {
    const auto* commit = dynamic_cast<const v1::CommitSaveRequest*>(&request);
    if (commit != nullptr && !commit->omit_known_state()) ++unplayed;
    return rig.call(request, reply);
  };
  phone.is_connected = true;
  phone.open();
  CHECK(unplayed == (state == "kept" ? 0 : 1));
  CHECK(stored("stats.sold") == "2");
  check_in_step();
}

TEST_CASE_METHOD(Synced, "sync: a commit that an older client stored is sent again, as a slice") {
  phone.is_connected = false;
  give(phone, kMine);
  v1::CommitSaveRequest old;
  edit_record([&](sync::Record& record) {
    REQUIRE(old.ParseFromString(record.sent.value().request.data));
    old.clear_omit_known_state();
    old.mutable_claim()->set_data(encode(must(phone.play().runner().snapshot())));
    record.sent = sync::SentCommit{{old.SerializeAsString()}, 1};
  });
  old.set_player("ada");
  must(rig.call<v1::CommitSaveResponse>(old));
  watch_commits();
  phone.is_connected = true;
  phone.open();
  old.set_partial(true);
  CHECK(last_commit.SerializeAsString() == old.SerializeAsString());
  check_in_step();
}

TEST_CASE_METHOD(Synced, "sync: a head that comes with a state is taken as it is") {
  SECTION("from a relay that drops the wish to leave it out") {
    phone.network = [this](const Message& request, Message& reply) {
      const auto* commit = dynamic_cast<const v1::CommitSaveRequest*>(&request);
      if (commit == nullptr) return rig.call(request, reply);
      v1::CommitSaveRequest copied = *commit;
      copied.clear_omit_known_state();
      return rig.call(copied, reply);
    };
    give(phone, kMine);
    CHECK(stored("action.activity") == "copper-vein");
  }
  SECTION("after a server command") {
    must(rig.call<v1::SendServerCommandResponse>(
        rig.send_request("ada", R"({"grant": {"coins": 100}})")));
    give(phone, kMine);
    const std::vector<News> landed = phone.heard(NewsKind::kLanded);
    REQUIRE(landed.size() == 1);
    REQUIRE(landed[0].events.size() == 1);
    CHECK_THAT(landed[0].events[0], Catch::Contains("granted") && Catch::Contains(R"("100")"));
  }
  CHECK(encode(must(decode<sync::Record>(phone.record)).head.value()) ==
        rig.head_of("ada").save().data());
  check_in_step();
}

TEST_CASE_METHOD(Synced, "sync: after one mismatch, claims are whole and the next names fields") {
  watch_commits();
  // The device's log loses a command that its state has had.
  const auto go_wrong = [&] {
    pass(10 * kSecond);
    v1::Payload mine;
    mine.set_json(kMine);
    must(phone.play().send(must(bytes_from(phone.play().runner().rules().command_type(), mine))));
    phone.play().forget(must(decode<sync::Record>(phone.record)).head.value(), 1);
    phone.flush();
    REQUIRE(last_reply.verdict() == v1::VERDICT_MISMATCH);
    CHECK(!last_reply.replay().empty());
    CHECK(state_hash_of(must(phone.play().runner().snapshot())) == rig.head_of("ada").state_hash());
    return last_reply.mismatches(0).path();
  };
  CHECK(go_wrong() == "stateHash");
  CHECK_THAT(go_wrong(), Catch::StartsWith("action"));
  CHECK(phone.heard(NewsKind::kCorrected).size() == 2);
}

TEST_CASE("sync: two hours of a real-time game go up in slices") {
  Synced synced("mossvale");
  SyncedDevice& phone = synced.phone;
  phone.is_connected = false;
  for (int minute = 0; minute < 120; ++minute) {
    synced.pass(60 * kSecond);
    const Tick due = phone.play().ticks_due(synced.rig.now);
    must(phone.play().let_bot_play(1, minute < 5 ? due : Tick{0}));
    must(phone.play().advance(phone.play().ticks_due(synced.rig.now)));
    for (int i = 0; i < 40; ++i) must(phone.play().press(i % 2 == 0 ? "w" : "", ""));
  }
  const size_t commands = phone.play().log().commands.size();
  REQUIRE(commands > 4096);
  synced.check_in_step();
  const Runner& runner = phone.play().runner();
  CHECK(runner.tick().count == int64_t{7200} * runner.info().ticks_per_second);
  CHECK(runner.envelope().commands_applied == commands);
}

// Each season's command and recap, read as the other's, would mean the opposite.
namespace purse {

struct Content {
  Catalog catalog;
};
REPRISE_FIELDS(Content, "", (1, catalog));
struct Coins {
  int32_t coins = 0;
};
REPRISE_FIELDS(Coins, "", (1, coins));
struct Debt {
  int32_t debt = 0;
};
REPRISE_FIELDS(Debt, "", (1, debt));
using FirstCommand = std::variant<Coins, Debt>;
REPRISE_ONE_OF(FirstCommand, "", (1, earn), (2, owe));
using SecondCommand = std::variant<Debt, Coins>;
REPRISE_ONE_OF(SecondCommand, "", (1, owe), (2, earn));

template <uint32_t kSeason>
struct Game {
  using Content = purse::Content;
  using Setup = Coins;
  using State = Coins;
  using Command = std::conditional_t<kSeason == 1, FirstCommand, SecondCommand>;
  using Event = Command;
  using Recap = std::conditional_t<kSeason == 1, Coins, Debt>;

  static constexpr GameInfo kInfo{.name = "purse",
                                  .rules_version = kSeason,
                                  .clock = Clock::kAlwaysOn,
                                  .ticks_per_second = 1,
                                  .keyframe_ticks = 100};

  static Content load(ContentReader& /*files*/) { return {}; }
  static Result<State> start(const Content& /*content*/, const Setup& setup, uint64_t /*seed*/) {
    return setup;
  }
  static Status validate(const Content& /*content*/, Saved<State> /*save*/) { return {}; }
  static Status apply(ContextOf<Game>& /*context*/, State& state, const Command& command) {
    if (const auto* earned = std::get_if<Coins>(&command)) state.coins += earned->coins;
    if (const auto* owed = std::get_if<Debt>(&command)) state.coins -= owed->debt;
    return {};
  }
  static void step(ContextOf<Game>& /*context*/, State& /*state*/) {}
  static BotMove<Command> bot(const Content& /*content*/, Saved<State> /*save*/, Dice& /*dice*/) {
    return {};
  }
  static Tick cap(const Content& /*content*/, const State& /*state*/) { return Tick{86'400}; }
  static Recapped<Recap> recap(const Content& /*content*/, Saved<State> /*before*/,
                               Saved<State> /*after*/, std::span<const Timed<Event>> /*events*/) {
    return {Recap{int32_t{kSeason}}, cat("season ", kSeason, '\n')};
  }
};

constexpr GameTable kFirst = make_table<Game<1>>({});
constexpr GameTable kNext = make_table<Game<2>>({});

}  // namespace purse

// Each of the two programs has only its own season's rules.
struct Updated {
  Updated() {
    load(purse::kFirst);
    rig.create("ada", "purse");
    load(purse::kNext);
    must(old_rules.add_game(purse::kFirst));
    must(new_rules.add_game(purse::kNext));
    before.open();
  }

  void load(const GameTable& table) {
    for (Replica& replica : rig.replicas) {
      Library latecomer;
      must(latecomer.add_game(table));
      must(add_latecomers(replica.sim, replica.reg.get(), {}, std::move(latecomer)));
    }
  }

  void earn(int coins) {
    rig.now += 2 * kSecond;
    Synced::give(before, cat(R"({"earn": {"coins": )", coins, "}}"));
  }

  void begin_season() {
    v1::ActivateContentRequest activation = rig.activate_request("");
    activation.set_game("purse");
    must(rig.call<v1::ActivateContentResponse>(activation));
    rig.now += 2 * kSecond;
  }

  void update_program() {
    after.record = before.record;
    after.open();
  }

  void check_playing_with(std::string_view coins) {
    REQUIRE(after.status.playable);
    CHECK(after.play().runner().info().rules_version == 2);
    CHECK(field_of(rig, rig.head_of("ada"), "coins") == coins);
    CHECK(rig.claims().empty());
    CHECK(rig.audit().empty());
  }

  Rig rig{Dialect::kSqlite};
  Library old_rules;
  Library new_rules;
  SyncedDevice before{rig, old_rules, "ada"};
  SyncedDevice after{rig, new_rules, "ada"};
};

TEST_CASE_METHOD(Updated, "sync: an updated program with nothing to send only catches up") {
  earn(5);
  begin_season();
  before.open();
  REQUIRE(before.status.stop == SyncStop::kOutdated);
  after.network = [this](const Message& request, Message& reply) {
    CHECK(request.GetDescriptor() == v1::CatchUpRequest::descriptor());
    return rig.call(request, reply);
  };
  update_program();
  check_playing_with("5");
}

TEST_CASE_METHOD(Updated, "sync: a log from before a season is all played under its own rules") {
  before.is_connected = false;
  earn(5);
  earn(20);
  begin_season();
  if (GENERATE(false, true)) {
    before.is_connected = true;
    before.flush();
    REQUIRE(before.status.stop == SyncStop::kOutdated);
  }
  update_program();
  check_playing_with("25");
  CHECK(after.handed_back().empty());
}

TEST_CASE_METHOD(Updated, "sync: a long log that cannot be played goes up in slices") {
  before.is_connected = false;
  earn(1);
  const std::string command = before.play().log().commands.at(0).command.data;
  for (int i = 1; i < 5000; ++i) must(before.play().send(command));
  before.update();
  begin_season();
  std::vector<size_t> counts;
  after.network = [&](const Message& request, Message& reply) {
    if (const auto* commit = dynamic_cast<const v1::CommitSaveRequest*>(&request))
      counts.push_back(must(decode<CommandLog>(commit->log().data())).commands.size());
    return rig.call(request, reply);
  };
  update_program();
  check_playing_with("5000");
  CHECK(counts == std::vector<size_t>{1, 4096, 903});
}

TEST_CASE_METHOD(Updated, "sync: a log is not misread once part of it has begun a season") {
  begin_season();
  before.network = [this](const Message& request, Message& reply) -> Status {
    REPRISE_TRY(rig.call(request, reply));
    before.is_connected = false;
    return fail_with(ErrorCode::kUnavailable, "the reply was lost");
  };
  earn(5);
  earn(20);
  // It is shut with the first command answered, a head of season 2, and the second still to send.
  after.network = [this](const Message& request, Message& reply) {
    after.is_connected = false;
    return rig.call(request, reply);
  };
  update_program();
  after.open();
  CHECK((!after.status.playable && after.status.unsent_count == 1));
  after.network = [this](const Message& request, Message& reply) {
    return rig.call(request, reply);
  };
  after.is_connected = true;
  after.open();
  // The save has moved on by then, to rules that have no such command under that number.
  check_playing_with("5");
  REQUIRE(after.handed_back().size() == 1);
  CHECK(after.handed_back()[0].command == "earn{coins: 20}");
  CHECK_THAT(after.handed_back()[0].reason, Catch::Contains("the rules have changed"));
}

TEST_CASE_METHOD(Updated, "sync: commands of rules that are gone are handed back unread") {
  before.is_connected = false;
  earn(5);
  begin_season();
  must(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada", "laptop")));
  update_program();
  check_playing_with("0");
  REQUIRE(after.handed_back().size() == 1);
  CHECK(after.handed_back()[0].command == "a command of an earlier version");
  CHECK(rig.claims(v1::CLAIM_KIND_HANDED_BACK).at(0).handed_back(0).command() == "earn{coins: 5}");
}

TEST_CASE_METHOD(Updated, "sync: time away under earlier rules is told only in words") {
  rig.now += kHour;
  begin_season();
  after.open();
  const News back = after.heard(NewsKind::kCaughtUp).at(0);
  CHECK_THAT(back.text, Catch::Contains("season 1") && Catch::Contains("season 2"));
  CHECK_THAT(back.earlier_text, Catch::Contains("season 1") && !Catch::Contains("season 2"));
  CHECK(back.recaps == std::vector<std::string>{R"({"debt":2})"});
}

}  // namespace
}  // namespace reprise::test
