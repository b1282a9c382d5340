#include "tests/bench/load/baselines.h"

#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/codegen/server_callback_handlers.h>
#include <grpcpp/impl/codegen/service_type.h>
#include <unistd.h>

#include <iostream>

#include "reprise/testing.h"
#include "service/rpc/server.h"

namespace reprise::bench {
namespace {

using test::must;

[[noreturn]] void serve_at(const std::string& address) {
  std::cout << R"({"address": ")" << address << "\"}\n" << std::flush;
  for (;;) pause();
}

// Its methods are unary. gRPC's generic service would make each call a stream, which is slower.
class Echo final : public grpc::Service {
 public:
  Echo() {
    using Handler = grpc::internal::CallbackUnaryHandler<grpc::ByteBuffer, grpc::ByteBuffer>;
    int index = 0;
    for (const char* path :
         {"/reprise.v1.Register/CommitSave", "/reprise.v1.Register/BatchCommitSaves",
          "/reprise.v1.Simulator/VerifySave", "/reprise.v1.Simulator/ResolveBout",
          "/reprise.v1.Simulator/BatchResolveBouts"}) {
      AddMethod(new grpc::internal::RpcServiceMethod(path, grpc::internal::RpcMethod::NORMAL_RPC,
                                                     nullptr));
      MarkMethodRawCallback(index++, new Handler(answer));
    }
  }

 private:
  static grpc::ServerUnaryReactor* answer(grpc::CallbackServerContext* context,
                                          const grpc::ByteBuffer* request,
                                          grpc::ByteBuffer* reply) {
    *reply = *request;
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }
};

// On SQLite the store groups these writes. On PostgreSQL each is one statement with no BEGIN or
// COMMIT, and the database groups their syncs.
Status commit_on_trust(Store& store, const v1::CommitSaveRequest& request,
                       v1::CommitSaveResponse& reply, const Call& /*call*/) {
  int64_t swapped = 0;
  REPRISE_TRY(store.write_at_once([&](Sql& sql) -> Status {
    REPRISE_LET(
        swapped,
        sql.run("UPDATE saves SET counter = $2 + 1, save = $3 WHERE id = $1 AND counter = $2",
                {request.player(), request.counter(), Blob{request.claim().data()}}));
    return {};
  }));
  reply.set_outcome(swapped == 1 ? v1::COMMIT_OUTCOME_COMMITTED : v1::COMMIT_OUTCOME_STALE);
  reply.set_verdict(v1::VERDICT_ACCEPTED);
  reply.mutable_head()->set_counter(request.counter() + 1);
  return {};
}

}  // namespace

void serve_echo() {
  Echo echo;
  int port = 0;
  const std::unique_ptr<grpc::Server> server =
      grpc::ServerBuilder()
          .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
          .RegisterService(&echo)
          .BuildAndStart();
  serve_at(cat("127.0.0.1:", port));
}

void serve_trusting(const std::string& store_url) {
  const std::unique_ptr<Store> store = must(Store::connect(must(connector_for(store_url))));
  Methods methods;
  methods.add(*store, commit_on_trust, Lane::kStore);
  // Each is a connection on PostgreSQL.
  const size_t threads = store_url.starts_with("sqlite:") ? 64 : 16;
  const std::unique_ptr<Server> server =
      must(Server::start(methods, {"127.0.0.1:0", {.store_threads = threads}}));
  serve_at(server->address());
}

void add_trusted_players(const Connector& connector, const Trajectories& trajectories,
                         size_t players) {
  const std::unique_ptr<Sql> sql = must(connector.connect());
  // PostgreSQL's usual compression would take more CPU than all the rest.
  must(sql->run(cat("CREATE TABLE saves (id TEXT PRIMARY KEY, counter BIGINT NOT NULL, save ",
                    sql->dialect() == Dialect::kSqlite ? "BLOB" : "BYTEA COMPRESSION lz4",
                    " NOT NULL)")));
  must(sql->run("BEGIN"));
  for (size_t i = 0; i < players; ++i) {
    must(sql->run("INSERT INTO saves VALUES ($1, 0, $2)",
                  {player_name(i), Blob{encode(trajectories[i % trajectories.size()].start)}}));
  }
  must(sql->run("COMMIT"));
}

}  // namespace reprise::bench
