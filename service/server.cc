#include "service/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>

#include <chrono>

#include "reprise/v1/simulator.grpc.pb.h"

namespace reprise {
namespace {

// A status travels in a header, and clients refuse headers past 8 KiB.
constexpr size_t kLongestStatus = 2000;

grpc::Status to_grpc(const Status& status) {
  if (status) return grpc::Status::OK;
  return {static_cast<grpc::StatusCode>(status_code(status.error().code)),
          printable(status.error().message.substr(0, kLongestStatus), true)};
}

// Runs calls on the pool, off gRPC's own threads.
class Dispatcher {
 public:
  using Done = std::function<void(const grpc::Status&)>;

  Dispatcher(const Methods& methods, const ServerOptions& options)
      : methods_(methods), pool_(options.threads, options.longest_queue) {}

  [[nodiscard]] const Methods& methods() const { return methods_; }

  // `work` is given the Call, and returns a Status.
  template <class Work>
  void run(grpc::CallbackServerContext* context, Work work, const Done& done) {
    const bool queued = pool_.submit([=, this] {
      const Call call{pool_, [context] { return context->IsCancelled(); }};
      done(context->IsCancelled() ? grpc::Status::CANCELLED : to_grpc(work(call)));
    });
    if (!queued)
      done({grpc::StatusCode::RESOURCE_EXHAUSTED, "the server is too busy; try again later"});
  }

  grpc::ServerUnaryReactor* unary(grpc::CallbackServerContext* context, const Message* request,
                                  Message* response) {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    const Method* method = methods_.find(*request);
    run(
        context, [=](const Call& call) { return method->run(*request, *response, call); },
        [reactor](const grpc::Status& status) { reactor->Finish(status); });
    return reactor;
  }

 private:
  const Methods& methods_;
  WorkerPool pool_;
};

// Gathers a request from its pieces, runs it, and sends the reply in pieces.
class StreamedCall final
    : public grpc::ServerBidiReactor<v1::StreamCallRequest, v1::StreamCallResponse> {
 public:
  StreamedCall(Dispatcher& dispatcher, grpc::CallbackServerContext* context)
      : dispatcher_(dispatcher), context_(context) {
    StartRead(&piece_in_);
  }

  void OnReadDone(bool ok) override {
    if (ok && method_ == nullptr) method_ = dispatcher_.methods().find(piece_in_.method());
    if (method_ == nullptr) {
      Finish(to_grpc(fail("method: there is no call ", quote(piece_in_.method()))));
    } else if (!ok) {
      dispatcher_.run(
          context_, [this](const Call& call) { return run(call); },
          [this](const grpc::Status& status) { status.ok() ? write_next() : Finish(status); });
    } else if (bytes_.size() + piece_in_.data().size() > kLargestStream) {
      Finish(to_grpc(
          fail_with(ErrorCode::kTooLarge, "a request may be at most ", kLargestStream, " bytes")));
    } else {
      bytes_ += piece_in_.data();
      StartRead(&piece_in_);
    }
  }

  void OnWriteDone(bool ok) override { ok ? write_next() : Finish(grpc::Status::CANCELLED); }
  void OnDone() override { delete this; }

 private:
  Status run(const Call& call) {
    const std::unique_ptr<Message> request(method_->request->New());
    const std::unique_ptr<Message> response(method_->response->New());
    if (!request->ParseFromString(std::exchange(bytes_, {})))
      return fail("data: the pieces do not make a ", request->GetTypeName());
    REPRISE_TRY(method_->run(*request, *response, call));
    if (!response->SerializeToString(&bytes_))
      return fail_with(ErrorCode::kTooLarge, "the reply is past 2 GiB");
    return {};
  }

  void write_next() {
    if (sent_ >= bytes_.size()) {
      Finish(grpc::Status::OK);
      return;
    }
    piece_out_.set_data(bytes_.substr(sent_, kStreamPiece));
    sent_ += kStreamPiece;
    StartWrite(&piece_out_);
  }

  Dispatcher& dispatcher_;
  grpc::CallbackServerContext* context_;
  const Method* method_ = nullptr;
  v1::StreamCallRequest piece_in_;
  v1::StreamCallResponse piece_out_;
  std::string bytes_;  // The request, and then the reply.
  size_t sent_ = 0;
};

#define REPRISE_UNARY(Name)                                                                      \
  grpc::ServerUnaryReactor* Name(grpc::CallbackServerContext* context,                           \
                                 const v1::Name##Request* request, v1::Name##Response* response) \
      override {                                                                                 \
    return dispatcher_.unary(context, request, response);                                        \
  }

class SimulatorService final : public v1::Simulator::CallbackService {
 public:
  explicit SimulatorService(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  REPRISE_UNARY(ListGames)
  REPRISE_UNARY(NewSave)
  REPRISE_UNARY(ImportSave)
  REPRISE_UNARY(Simulate)
  REPRISE_UNARY(VerifySave)
  REPRISE_UNARY(AdvanceOffline)
  REPRISE_UNARY(UpgradeSave)
  REPRISE_UNARY(Ask)
  REPRISE_UNARY(ResolveBout)
  REPRISE_UNARY(EstimateOdds)
  REPRISE_UNARY(CheckReplay)
  REPRISE_UNARY(DiffReplays)
  REPRISE_UNARY(BatchVerifySaves)
  REPRISE_UNARY(BatchAdvanceOffline)
  REPRISE_UNARY(BatchResolveBouts)
  REPRISE_UNARY(BatchCheckReplays)

  grpc::ServerBidiReactor<v1::StreamCallRequest, v1::StreamCallResponse>* StreamCall(
      grpc::CallbackServerContext* context) override {
    return new StreamedCall(dispatcher_, context);
  }

 private:
  Dispatcher& dispatcher_;
};

class GrpcServer final : public Server {
 public:
  GrpcServer(const Methods& methods, const ServerOptions& options)
      : dispatcher_(methods, options), simulator_(dispatcher_) {}
  GrpcServer(const GrpcServer&) = delete;
  GrpcServer& operator=(const GrpcServer&) = delete;

  ~GrpcServer() override {
    if (!server_) return;
    server_->GetHealthCheckService()->Shutdown();
    server_->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(5));
  }

  Status listen(const std::string& address) {
    static std::once_flag plugins;
    std::call_once(plugins, [] {
      grpc::EnableDefaultHealthCheckService(true);
      grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    });
    int port = 0;
    grpc::ServerBuilder builder;
    builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &port);
    // By default a second server would share the port in silence.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.SetMaxReceiveMessageSize(kLargestMessage);
    builder.RegisterService(&simulator_);
    server_ = builder.BuildAndStart();
    if (!server_)
      return fail_with(ErrorCode::kUnavailable, "cannot listen on ", quote(address),
                       ": the address is in use, or is not this machine's");
    server_->GetHealthCheckService()->SetServingStatus(v1::Simulator::service_full_name(), true);
    address_ = address.starts_with("unix:") ? address
                                            : cat(address.substr(0, address.rfind(':')), ':', port);
    return {};
  }

  [[nodiscard]] std::string address() const override { return address_; }

 private:
  Dispatcher dispatcher_;
  SimulatorService simulator_;
  std::unique_ptr<grpc::Server> server_;
  std::string address_;
};

}  // namespace

Result<std::unique_ptr<Server>> Server::start(const Methods& methods,
                                              const ServerOptions& options) {
  auto server = std::make_unique<GrpcServer>(methods, options);
  REPRISE_TRY(server->listen(options.listen));
  return server;
}

}  // namespace reprise
