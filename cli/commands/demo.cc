// demo: the main job from end to end, through a real server on loopback.
#include <unistd.h>

#include <filesystem>

#include "cli/app.h"
#include "cli/commands/register_calls.h"
#include "cli/commands/verdict.h"
#include "cli/games/ring/draw_bout.h"
#include "cli/io/print.h"
#include "replay/file/playback.h"
#include "service/games/ring/bout_message.h"
#include "service/rpc/client.h"
#include "service/rpc/server.h"
#include "service/simulator/convert.h"
#include "sim/games/ring/game.h"

namespace reprise::cli {
namespace {

constexpr int64_t kEvening = 1'767'297'600'000;  // 2026-01-01T20:00:00Z.
constexpr int64_t kMinute = 60'000;
constexpr int64_t kTicksPerMinute = 600;
constexpr std::string_view kLog =
    R"({"tick": 0, "command": {"start": {"activity": "copper-vein"}}})";

Status expect(bool holds, std::string_view what) {
  return holds ? Status() : fail("the demo went wrong: ", what);
}

class Demo {
 public:
  Demo(App& app, Backend& server) : app_(app), server_(server) {}

  Status run() {
    REPRISE_LET(const v1::Payload trusted, new_hero(7));
    REPRISE_LET(const v1::Payload stored, show_verifying(trusted));
    REPRISE_TRY(show_night(stored));
    REPRISE_TRY(show_call_out());
    return show_bout();
  }

 private:
  template <class Response>
  Result<Response> call(const Message& request) {
    Response reply;
    REPRISE_TRY(server_.call(request, reply));
    return reply;
  }

  template <class... Parts>
  void heading(const Parts&... parts) {
    say("\n== ", ++steps_, ". ", parts...);
  }

  Result<v1::Payload> new_hero(uint64_t seed) {
    v1::NewSaveRequest request;
    request.set_game("idle");
    request.set_seed(seed);
    request.set_reply_form(v1::PAYLOAD_FORM_JSON);
    set_millis(*request.mutable_now(), kEvening);
    return call<v1::NewSaveResponse>(request).map(&v1::NewSaveResponse::save);
  }

  static Result<std::string> forge(const std::string& claim) {
    REPRISE_LET(Json json, parse_json(claim));
    Json* ore = &json;
    for (const char* key : {"state", "bank", "copper-ore"})
      ore = ore == nullptr ? nullptr : ore->find(key);
    REPRISE_TRY(expect(ore != nullptr, "the hero mined no ore"));
    ore->text = "9999";
    return print_json(json);
  }

  Result<v1::Payload> show_verifying(const v1::Payload& trusted) {
    v1::SimulateRequest device;
    *device.mutable_save() = trusted;
    device.mutable_log()->set_json(std::string(kLog));
    device.set_ticks(5 * kTicksPerMinute);
    REPRISE_LET(const auto played, call<v1::SimulateResponse>(device));

    heading("A player mines copper for five minutes, and sends the save with its log");
    say(kLog);
    v1::VerifySaveRequest request;
    *request.mutable_save() = trusted;
    *request.mutable_log() = device.log();
    *request.mutable_claim() = played.save();
    set_millis(*request.mutable_now(), kEvening + (5 * kMinute));
    REPRISE_LET(const auto honest, call<v1::VerifySaveResponse>(request));
    print_verdict(honest);
    REPRISE_TRY(expect(honest.verdict() == v1::VERDICT_ACCEPTED, "an honest save was rejected"));

    heading("The same save, with its ore edited on the way");
    REPRISE_LET(*request.mutable_claim()->mutable_json(), forge(played.save().json()));
    REPRISE_LET(const auto forged, call<v1::VerifySaveResponse>(request));
    print_verdict(forged);
    REPRISE_TRY(expect(forged.verdict() == v1::VERDICT_MISMATCH, "a forged save was not caught"));
    return honest.save();
  }

  Status show_night(const v1::Payload& save) {
    heading("The player sleeps for eight hours");
    v1::AdvanceOfflineRequest request;
    *request.mutable_save() = save;
    set_millis(*request.mutable_now(), kEvening + ((5 + 480) * kMinute));
    REPRISE_LET(const auto morning, call<v1::AdvanceOfflineResponse>(request));
    print_text(morning.recap_text());
    return {};
  }

  Result<v1::Head> catch_up(const std::string& player) {
    v1::CatchUpRequest request;
    request.set_player(player);
    request.set_device("phone");
    request.set_reply_form(v1::PAYLOAD_FORM_JSON);
    set_millis(*request.mutable_now(), kEvening);
    return call<v1::CatchUpResponse>(request).map(&v1::CatchUpResponse::head);
  }

  // A new player of the register is granted a weapon, puts it on, and steps into the ring.
  Status arm(const std::string& player, std::string_view weapon) {
    v1::CreatePlayerRequest create;
    create.set_player(player);
    create.set_game("idle");
    set_millis(*create.mutable_now(), kEvening);
    REPRISE_TRY(call<v1::CreatePlayerResponse>(create));
    v1::SendServerCommandRequest grant;
    grant.set_player(player);
    grant.set_actor("demo");
    grant.set_reason("a weapon to stake");
    grant.mutable_command()->set_json(
        cat(R"({"grant": {"items": [{"item": ")", weapon, R"(", "qty": 1}]}})"));
    REPRISE_TRY(call<v1::SendServerCommandResponse>(grant));
    REPRISE_LET(const v1::Head head, catch_up(player));

    v1::SimulateRequest device;
    *device.mutable_save() = head.save();
    device.mutable_log()->set_json(cat(R"({"tick": 0, "command": {"equip": {"item": ")", weapon,
                                       "\"}}}\n",
                                       R"({"tick": 0, "command": {"setRing": {"open": true}}})"));
    REPRISE_LET(const auto played, call<v1::SimulateResponse>(device));
    v1::CommitSaveRequest commit;
    commit.set_player(player);
    commit.set_device("phone");
    commit.set_counter(head.counter());
    *commit.mutable_log() = device.log();
    *commit.mutable_claim() = played.save();
    *commit.mutable_now() = create.now();
    REPRISE_LET(const auto stored, call<v1::CommitSaveResponse>(commit));
    say(player, " wears a ", weapon, ", and has stepped into the ring");
    return expect(stored.verdict() == v1::VERDICT_ACCEPTED, "a commit was rejected");
  }

  Status show_call_out() {
    heading("One player of the register calls another out, for their weapon");
    REPRISE_TRY(arm("ada", "copper-sword"));
    REPRISE_TRY(arm("bob", "copper-spear"));
    v1::CallOutRequest request;
    request.set_player("ada");
    request.set_opponent("bob");
    request.set_prize("copper-spear");
    set_millis(*request.mutable_now(), kEvening);
    REPRISE_LET(const auto fought, call<v1::CallOutResponse>(request));
    say(describe_staked_bout(fought.bout()));
    for (const char* player : {"ada", "bob"}) {
      REPRISE_LET(const v1::Head head, catch_up(player));
      REPRISE_LET(Json save, parse_json(head.save().json()));
      Json& state = *save.find("state");
      const std::string& weapon = state.find("worn")->find("weapon")->text;
      std::vector<std::string> banked;
      for (const Json& stack : state.find("bank")->items) banked.push_back(stack.key);
      say(player, " comes back with ", weapon.empty() ? "nothing" : weapon, " in hand and ",
          banked.empty() ? "nothing" : join(banked, ", "), " in the bank");
    }
    REPRISE_LET(const auto books, call<v1::CheckBooksResponse>(v1::CheckBooksRequest()));
    REPRISE_TRY(expect(books.faults().empty(), "the books do not balance"));
    say("the books balance");
    return {};
  }

  Result<v1::Payload> veteran(uint64_t seed) {
    v1::SimulateRequest request;
    REPRISE_LET(*request.mutable_save(), new_hero(seed));
    request.set_bot_seed(seed);
    request.set_ticks(kTicksPerMinute * 60 * 24 * 7);
    return call<v1::SimulateResponse>(request).map(&v1::SimulateResponse::save);
  }

  // The blows as this process makes them from the replay alone.
  Result<v1::ResolveBoutResponse> fight_again(std::string_view bytes) {
    REPRISE_LET(const ReplayFile file, ReplayFile::open(bytes));
    const Budget budget;
    REPRISE_LET(Playback playback, Playback::begin({file, app_.library(), budget}));
    v1::ResolveBoutResponse bout;
    auto hear = [&](Tick /*tick*/, const void* event) {
      put_blow(std::get<ring::Blow>(*static_cast<const ring::Event*>(event)), *bout.add_blows());
    };
    playback.runner().listen(listener_for(Listening::kAll, hear));
    REPRISE_TRY(playback.play_to(file.last_tick()));
    const auto& state = *static_cast<const ring::State*>(playback.runner().subject().state);
    put_outcome(state.caller.fighter, state.called.fighter, ring::outcome(state), bout);
    return bout;
  }

  Status show_bout() {
    heading("Two heroes, each played by the bot for a week, meet in the ring");
    v1::ResolveBoutRequest request;
    REPRISE_LET(*request.mutable_caller_save(), veteran(1));
    REPRISE_LET(*request.mutable_called_save(), veteran(2));
    request.set_seed(42);
    request.mutable_record();
    REPRISE_LET(const auto bout, call<v1::ResolveBoutResponse>(request));
    std::error_code no_folder;
    std::string path = app_.options.output;
    if (path.empty())
      path = std::filesystem::temp_directory_path(no_folder) /
             cat("reprise-bout-", getpid(), ".replay");
    REPRISE_TRY(write_file(path, bout.replay()));
    say(describe_ending(bout));
    say("its replay is ", path, ", ", counted(static_cast<int64_t>(bout.replay().size()), "byte"));

    heading("The replay is run again, and drawn");
    v1::CheckReplayRequest check;
    REPRISE_LET(*check.mutable_replay(), read_file(path));
    REPRISE_LET(const auto checked, call<v1::CheckReplayResponse>(check));
    REPRISE_TRY(
        expect(checked.verdict() == v1::REPLAY_VERDICT_ACCEPTED, "the replay did not hold"));
    say("every hash holds; final state ", checked.state_hash());
    REPRISE_LET(const v1::ResolveBoutResponse again, fight_again(check.replay()));
    draw_bout(again);
    say("\nNext: `reprise watch ", path, "`, `reprise play mossvale` or `reprise --help`.");
    return {};
  }

  App& app_;
  Backend& server_;
  int steps_ = 0;
};

Status serve_demo(App& app, const std::string& folder) {
  REPRISE_TRY(app.open_register(cat("sqlite:", folder, "/demo.db"), {StoreAccess::kCreate}));
  REPRISE_LET(const std::unique_ptr<Server> server,
              Server::start(app.methods, {"127.0.0.1:0", {.threads = app.pool.threads()}}));
  say("The service is listening on ", server->address(),
      ". Every call below goes to it over gRPC.");
  const std::unique_ptr<Backend> client = connect({server->address()});
  return Demo(app, *client).run();
}

}  // namespace

Result<Exit> demo(App& app) {
  std::error_code ignored;
  std::string folder = std::filesystem::temp_directory_path(ignored) / "reprise-demo-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return system_failure("make", folder);
  const Status shown = serve_demo(app, folder);
  std::filesystem::remove_all(folder, ignored);
  return shown.map([] { return Exit::kDone; });
}

}  // namespace reprise::cli
