// Roles, lanes and load, through a real server on loopback.
#include "service/rpc/server.h"

#include <google/protobuf/descriptor.h>

#include <future>
#include <latch>

#include "service/rpc/client.h"
#include "tests/service/register/harness.h"
#include "tests/service/sample_bouts.h"

namespace reprise::test {
namespace {

template <class Request>
Request endless_fight() {
  // Neither can fall, and both swing on every tick.
  const v1::Fighter fighter = fighter_of(1, 1, 1, 1, 1'000'000);
  Request request;
  *request.mutable_caller() = fighter;
  *request.mutable_called() = fighter;
  return request;
}

v1::EstimateOddsRequest longest_job() {
  auto request = endless_fight<v1::EstimateOddsRequest>();
  request.set_bouts(0xFFFFFFFF);  // Hours of work, if nothing stops it.
  return request;
}

TEST_CASE("each role is refused every call that is not its own") {
  Rig rig(Dialect::kSqlite);
  const Methods& methods = rig.replicas[0].methods;
  const Tokens tokens =
      must(Tokens::parse("# Ours\r\ngame-server g game-server-token-0\r\nsupport s "
                         "support-token-0000\nauditor a auditor-token-0000\n"));
  const auto server = must(Server::start(methods, {"127.0.0.1:0", {.tokens = tokens}}));
  const std::map<std::string, std::string> allowed = {
      {"CreatePlayer", "g"},    {"GetSave", "gsa"},          {"CommitSave", "g"},
      {"CatchUp", "g"},         {"SendServerCommand", "gs"}, {"ListServerCommands", "sa"},
      {"RestorePlayer", "s"},   {"HidePlayer", "s"},         {"DeletePlayer", "s"},
      {"ImportPlayers", "s"},   {"PutContent", "s"},         {"GetContent", "gsa"},
      {"ActivateContent", "s"}, {"ListHistory", "sa"},       {"ListFailedClaims", "sa"},
      {"GetBoard", "gsa"},      {"ListActivations", "sa"},   {"CancelActivation", "s"},
      {"ListPlayers", "sa"},    {"MovePlayers", "s"},        {"BatchCommitSaves", "g"},
      {"SendBroadcast", "s"},   {"ListBroadcasts", "sa"},    {"ListMail", "gsa"},
      {"CreateRoom", "g"},      {"JoinRoom", "g"},           {"LeaveRoom", "gs"},
      {"SendRoomCommand", "g"}, {"GetRoomView", "g"},        {"ListRoomUpdates", "g"},
      {"ListRooms", "gsa"},     {"GetRoomReplay", "gsa"},    {"CloseRoom", "gs"},
      {"PruneRooms", "s"},      {"ListHidings", "sa"},       {"GetStandings", "gsa"}};
  for (const std::string token : {"game-server-token-0", "support-token-0000", "auditor-token-0000",
                                  "", "wrong-token-000000"}) {
    const auto client = connect({.address = server->address(), .token = token});
    for (const Method& method : methods.all()) {
      if (method.form != Method::Form::kUnary) continue;
      const std::string name(method.descriptor->name());
      INFO(name << " with " << token);
      const std::unique_ptr<Message> reply(method.response->New());
      const std::optional<ErrorCode> code = code_of(client->call(*method.request, *reply));
      const std::string roles =
          method.descriptor->service()->name() == "Simulator" ? "gsa" : allowed.at(name);
      const bool stranger = token.empty() || token[0] == 'w';
      CHECK((code == ErrorCode::kUnknownCaller) == stranger);
      CHECK((code == ErrorCode::kUnproven) ==
            (!stranger && roles.find(token[0]) == std::string::npos));
    }
  }

  // Sending it in pieces is no way round.
  v1::CommitSaveRequest large;
  large.mutable_log()->set_data(std::string(size_t{5} << 20U, 'x'));
  v1::CommitSaveResponse reply;
  CHECK((code_of(connect({.address = server->address(), .token = "auditor-token-0000"})
                     ->call(large, reply)) == ErrorCode::kUnproven));
}

TEST_CASE("only a game server has saves sealed") {
  Simulator sim;
  must(sim.add_builtin_games());
  must(sim.keys.set_secret(generate_key().secret));
  WorkerPool pool(1);
  v1::NewSaveRequest request;
  request.set_game("idle");
  for (const Roles role : {kGameServer, kSupport, kAuditor}) {
    v1::NewSaveResponse reply;
    must(rpc::new_save(sim, request, reply, {pool, {}, {"someone", role}}));
    CHECK(must(decode<Save>(reply.save().data())).seal.has_value() == (role == kGameServer));
  }
}

TEST_CASE("a faulty file of tokens is refused without repeating it") {
  for (const char* file : {"admin x hunter2-hunter2-hunter2", "support x hunter2",
                           "hunter2-hunter2-hunter2", "# hunter2"}) {
    const Result<Tokens> tokens = Tokens::parse(file);
    CHECK(!tokens);
    CHECK_THAT(why(tokens), !Catch::Contains("hunter2"));
  }
}

TEST_CASE("beyond loopback, the server wants TLS and a way to know its callers") {
  const Tokens tokens = must(Tokens::parse("support s support-token-0000"));
  for (const char* address :
       {"127.0.0.1:1", "127.9.9.9:1", "localhost:1", "[::1]:1", "unix:reprise.sock"})
    CHECK(check_exposure(ServerOptions{address}));
  for (const char* address : {"0.0.0.0:1", "[::]:1", "127.0.0.1.invalid:1", "1"}) {
    CHECK(!check_exposure(ServerOptions{address}));
    CHECK(!check_exposure(ServerOptions{address, {.tokens = tokens}}));
    CHECK(!check_exposure(ServerOptions{address, {}, {"certificate", "key"}}));
    CHECK(check_exposure(ServerOptions{address, {.tokens = tokens}, {"certificate", "key"}}));
    CHECK(check_exposure(ServerOptions{address, {}, {"certificate", "key", "authority"}}));
    CHECK(check_exposure(ServerOptions{.listen = address, .insecure = true}));
  }
}

TEST_CASE("beyond loopback, a client wants TLS for its token") {
  for (const char* address : {"127.0.0.1:1", "dns:///localhost:1", "ipv4:127.0.0.1:1,127.0.0.2:1",
                              "ipv6:[::1]:1", "unix:reprise.sock"})
    CHECK(check_exposure(ClientOptions{.address = address, .token = "t"}));
  for (const char* address : {"reprise.invalid:1", "127.0.0.1.invalid:1", "dns:///a.invalid:1",
                              "ipv4:192.0.2.1:1,127.0.0.1:1", "ipv4:127.0.0.1:1,192.0.2.1:1",
                              "dns://192.0.2.1/localhost:1"}) {
    CHECK(!check_exposure(ClientOptions{.address = address, .token = "t"}));
    CHECK(check_exposure(ClientOptions{.address = address}));
    CHECK(check_exposure(ClientOptions{.address = address, .token = "t", .use_tls = true}));
    CHECK(check_exposure(ClientOptions{.address = address, .token = "t", .insecure = true}));
  }
}

// Neither of the next two measures time. If work did not stop, or a short call waited, they would
// not end.

TEST_CASE("the longest jobs stop at their deadline") {
  Rig rig(Dialect::kSqlite);
  const auto server = must(Server::start(rig.replicas[0].methods, {"127.0.0.1:0", {.threads = 2}}));
  v1::SimulateRequest years;
  *years.mutable_save() = rig.create("ada", "platformer").save();
  years.set_bot_seed(1);
  years.set_ticks(Budget::kSteppedTicks.count);
  const auto hasty = connect({server->address(), std::chrono::milliseconds(50)});
  v1::EstimateOddsResponse odds;
  v1::SimulateResponse simulated;
  for (int i = 0; i < 3; ++i) {
    CHECK_THAT(why(hasty->call(longest_job(), odds)), Catch::Contains("Deadline"));
    CHECK_THAT(why(hasty->call(years, simulated)), Catch::Contains("Deadline"));
  }
  v1::EstimateOddsRequest one = longest_job();
  one.set_bouts(1);
  must(connect({server->address()})->call(one, odds));
  CHECK(odds.bouts() == 1);
}

TEST_CASE("a full lane sheds load, and holds up no other") {
  Rig rig(Dialect::kSqlite);
  const Methods& methods = rig.replicas[0].methods;
  std::atomic<bool> leave = false;
  std::latch running(1);
  std::once_flag once;
  const v1::EstimateOddsRequest job = longest_job();
  std::array<v1::EstimateOddsResponse, 4> replies;
  std::array<std::promise<Status>, 6> ends;
  Dispatcher dispatcher(methods, {.threads = 1, .longest_queue = 2});
  const auto send = [&](size_t index, const Message& request, Message& reply) {
    const auto cancelled = [&] {
      std::call_once(once, [&] { running.count_down(); });
      return leave.load();
    };
    dispatcher.dispatch({methods.find(request), &request, &reply, "", cancelled,
                         [&ends, index](const Status& status) { ends[index].set_value(status); }});
  };
  send(0, job, replies[0]);
  running.wait();
  for (size_t i = 1; i < 4; ++i) send(i, job, replies[i]);
  CHECK((code_of(ends[3].get_future().get()) == ErrorCode::kBusy));

  auto bout = endless_fight<v1::ResolveBoutRequest>();
  bout.mutable_record();
  v1::ResolveBoutResponse fought;
  send(4, bout, fought);
  CHECK(ends[4].get_future().get());
  const v1::ListFailedClaimsRequest list;
  v1::ListFailedClaimsResponse listed;
  send(5, list, listed);
  CHECK(ends[5].get_future().get());

  leave = true;
  for (size_t i = 0; i < 3; ++i)
    CHECK((code_of(ends[i].get_future().get()) == ErrorCode::kCancelled));
}

}  // namespace
}  // namespace reprise::test
