// A real server on loopback, and a client of it.
#pragma once

#include "reprise/testing.h"
#include "service/extension.h"
#include "service/rpc/client.h"
#include "service/rpc/server.h"
#include "tests/service/sample_bouts.h"
#include "tests/support/catch.h"

namespace reprise::test {

using Catch::Contains;

inline v1::Payload json_payload(std::string text) {
  v1::Payload payload;
  payload.set_json(std::move(text));
  return payload;
}

inline v1::Payload data_payload(std::string bytes) {
  v1::Payload payload;
  payload.set_data(std::move(bytes));
  return payload;
}

inline constexpr const char* kMineCopper =
    R"({"tick": 0, "command": {"start": {"activity": "copper-vein"}}})";

// Its clock stands at 1970-01-01T01:00:00Z. Change `sim` only between calls.
struct Loopback {
  Simulator sim;
  Methods methods;
  std::unique_ptr<Server> server;
  std::unique_ptr<Backend> client;

  Loopback() {
    must(sim.add_builtin_games());
    sim.clock = [] { return 3'600'000; };
    add_simulator_methods(sim, builtin_extensions(), methods);
    server = must(Server::start(methods, {"127.0.0.1:0", {.threads = 2}}));
    client = connect({server->address()});
  }

  template <class Response>
  [[nodiscard]] Result<Response> call(const Message& request) const {
    Response reply;
    REPRISE_TRY(client->call(request, reply));
    return reply;
  }

  // Its epoch is 1970.
  [[nodiscard]] v1::Payload new_save(const std::string& game, uint64_t seed = 1) const {
    v1::NewSaveRequest request;
    request.set_game(game);
    request.set_seed(seed);
    request.mutable_now();
    return must(call<v1::NewSaveResponse>(request)).save();
  }

  [[nodiscard]] v1::SimulateResponse play(const v1::Payload& save, const std::string& log,
                                          int64_t ticks) const {
    v1::SimulateRequest request;
    *request.mutable_save() = save;
    *request.mutable_log() = json_payload(log);
    request.set_ticks(ticks);
    request.mutable_record();
    return must(call<v1::SimulateResponse>(request));
  }

  // An honest claim of playing a log from a new save.
  [[nodiscard]] v1::VerifySaveRequest claim(const std::string& game, const std::string& log,
                                            int64_t ticks) const {
    v1::VerifySaveRequest request;
    *request.mutable_save() = new_save(game);
    *request.mutable_log() = json_payload(log);
    *request.mutable_claim() = play(request.save(), log, ticks).save();
    return request;
  }

  [[nodiscard]] Result<v1::VerifySaveResponse> verify(const v1::VerifySaveRequest& request) const {
    return call<v1::VerifySaveResponse>(request);
  }

  [[nodiscard]] Result<v1::CheckReplayResponse> check(std::string replay,
                                                      bool untrusted = false) const {
    v1::CheckReplayRequest request;
    request.set_replay(std::move(replay));
    request.set_untrusted(untrusted);
    return call<v1::CheckReplayResponse>(request);
  }
};

// The gRPC status of a call: 0 if it succeeded.
template <class T>
int status_of(const Result<T>& result) {
  return result ? 0 : status_code(result.error().code);
}

}  // namespace reprise::test
