#include "service/rpc/server.h"

#include <absl/synchronization/mutex.h>
#include <grpcpp/alarm.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/support/message_allocator.h>

#include <chrono>
#include <climits>

#include "health.pb.h"
#include "reprise/v1/dealings.grpc.pb.h"
#include "reprise/v1/register.grpc.pb.h"
#include "reprise/v1/simulator.grpc.pb.h"
#include "service/games/idle/wheel.h"
#include "service/rpc/address.h"
#include "service/rpc/arena.h"
#include "service/rpc/draining.h"
#include "service/rpc/reflection.h"
#include "service/rpc/streamed_request.h"

namespace reprise {
namespace {

grpc::Status to_grpc(const Status& status, grpc::CallbackServerContext& context) {
  if (status) return grpc::Status::OK;
  context.AddTrailingMetadata(kPlaceSizeKey, cat(printable(status.error().place(), true).size()));
  // It travels in a header, where a byte may take three, and clients refuse headers past 8 KiB.
  constexpr size_t kLongestStatus = 2000;
  const std::string message = printable(status.error().message, true);
  std::string_view rest = message;
  while (message.size() - rest.size() < kLongestStatus && take_code_point(rest)) {
  }
  return {static_cast<grpc::StatusCode>(status_code(status.error().code)),
          message.substr(0, message.size() - rest.size())};
}

std::string_view authorization_of(const grpc::CallbackServerContext& context) {
  const auto found = context.client_metadata().find("authorization");
  return found == context.client_metadata().end()
             ? std::string_view()
             : std::string_view(found->second.data(), found->second.size());
}

bool is_resent(const grpc::CallbackServerContext& context) {
  return context.client_metadata().contains("grpc-previous-rpc-attempts");
}

grpc::ServerUnaryReactor* dispatch_unary(Dispatcher& dispatcher,
                                         grpc::CallbackServerContext* context,
                                         const Message* request, Message* response) {
  Draining::wait_for(context);
  grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
  dispatcher.dispatch(
      {dispatcher.methods().find(*request), request, response, authorization_of(*context),
       [context] { return context->IsCancelled(); },
       [reactor, context](const Status& status) { reactor->Finish(to_grpc(status, *context)); },
       nullptr, is_resent(*context)});
  return reactor;
}

// Gathers a request from its pieces, runs it, and sends the reply in pieces.
class StreamedCall final
    : public grpc::ServerBidiReactor<v1::StreamCallRequest, v1::StreamCallResponse> {
 public:
  StreamedCall(Dispatcher& dispatcher, grpc::CallbackServerContext* context)
      : dispatcher_(dispatcher), context_(context) {
    Draining::wait_for(context);
    StartRead(&piece_in_);
  }

  void OnReadDone(bool ok) override {
    const Status status = ok ? take_piece() : run();
    if (!status) Finish(to_grpc(status, *context_));
  }

  void OnWriteDone(bool ok) override { ok ? write_next() : Finish(grpc::Status::CANCELLED); }
  void OnDone() override { delete this; }

 private:
  Status take_piece() {
    if (method_ == nullptr) {
      method_ = dispatcher_.methods().find(piece_in_.method());
      if (method_ == nullptr) return fail("method: there is no call ", quote(piece_in_.method()));
      // Before a stranger's bytes are kept.
      REPRISE_TRY(dispatcher_.admit(*method_, authorization_of(*context_)));
      REPRISE_TRY(pieces_.expect(piece_in_.size()));
    }
    REPRISE_TRY(pieces_.append(piece_in_.data()));
    StartRead(&piece_in_);
    return {};
  }

  Status run() {
    if (method_ == nullptr) return fail("the stream held no pieces");
    request_.reset(method_->request->New());
    response_.reset(method_->response->New());
    REPRISE_TRY(pieces_.parse(*request_));
    dispatcher_.dispatch({method_, request_.get(), response_.get(), authorization_of(*context_),
                          [this] { return context_->IsCancelled(); },
                          [this](const Status& status) { reply(status); }, pieces_.replay(),
                          is_resent(*context_)});
    return {};
  }

  void reply(Status status) {
    if (status && !response_->SerializeToString(&bytes_))
      status = fail_with(ErrorCode::kTooLarge, "the reply is past 2 GiB");
    status ? write_next() : Finish(to_grpc(status, *context_));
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
  std::unique_ptr<Message> request_;
  std::unique_ptr<Message> response_;
  v1::StreamCallRequest piece_in_;
  v1::StreamCallResponse piece_out_;
  StreamedRequest pieces_;
  std::string bytes_;  // The reply.
  size_t sent_ = 0;
};

// Looks at the table, writes what is new, and sleeps on an alarm, so it holds no thread. Only one
// of those three is ever under way.
class RoundStream final : public grpc::ServerWriteReactor<v1::WatchRoundsResponse> {
 public:
  RoundStream(Dispatcher& dispatcher, grpc::CallbackServerContext* context, int64_t first_round,
              const std::atomic<bool>& stopping)
      : dispatcher_(dispatcher), context_(context), stopping_(stopping), teller_(first_round) {
    Draining::wait_for(context);
    look();
  }

  void OnWriteDone(bool ok) override { ok ? tell() : Finish(grpc::Status::CANCELLED); }
  void OnDone() override { delete this; }

 private:
  void look() {
    if (stopping_) {
      Finish({grpc::StatusCode::UNAVAILABLE, "the server is stopping"});
      return;
    }
    table_.Clear();
    dispatcher_.dispatch(
        {dispatcher_.methods().find(request_), &request_, &table_, authorization_of(*context_),
         [this] { return context_->IsCancelled(); },
         [this](const Status& status) { status ? tell() : Finish(to_grpc(status, *context_)); }});
  }

  void tell() {
    if (std::optional<v1::Round> round = teller_.next(table_)) {
      *news_.mutable_round() = std::move(*round);
      StartWrite(&news_);
      return;
    }
    // A caller who has left, or a server that is stopping, is noticed within this.
    constexpr int64_t kLongestSleepMs = 1000;
    const std::chrono::milliseconds sleep(std::min(dealings::quiet_ms(table_), kLongestSleepMs));
    const std::scoped_lock lock(mutex_);
    alarm_ = std::make_unique<grpc::Alarm>();
    alarm_->Set(std::chrono::system_clock::now() + sleep, [this](bool /*rang*/) {
      {
        const std::scoped_lock set(mutex_);
      }
      look();
    });
  }

  Dispatcher& dispatcher_;
  grpc::CallbackServerContext* context_;
  const std::atomic<bool>& stopping_;
  dealings::RoundTeller teller_;
  v1::GetTableRequest request_;
  v1::GetTableResponse table_;
  v1::WatchRoundsResponse news_;
  std::mutex mutex_;  // An alarm may ring before the thread that set it has let go.
  std::unique_ptr<grpc::Alarm> alarm_;
};

// Keeps a call's request and reply in one arena, where each of a bout's blows would otherwise be an
// allocation of its own.
template <class Request, class Response>
class ArenaAllocator final : public grpc::MessageAllocator<Request, Response> {
 public:
  grpc::MessageHolder<Request, Response>* AllocateMessages() override { return new Holder(); }

 private:
  class Holder final : public grpc::MessageHolder<Request, Response> {
   public:
    Holder() {
      this->set_request(google::protobuf::Arena::CreateMessage<Request>(&arena_));
      this->set_response(google::protobuf::Arena::CreateMessage<Response>(&arena_));
    }
    void Release() override { delete this; }

   private:
    google::protobuf::Arena arena_{call_arena_options()};
  };
};

#define REPRISE_UNARY(Name)                                                                      \
  grpc::ServerUnaryReactor* Name(grpc::CallbackServerContext* context,                           \
                                 const v1::Name##Request* request, v1::Name##Response* response) \
      override {                                                                                 \
    return dispatch_unary(dispatcher_, context, request, response);                              \
  }

class SimulatorService final : public v1::Simulator::CallbackService {
 public:
  explicit SimulatorService(Dispatcher& dispatcher) : dispatcher_(dispatcher) {
    SetMessageAllocatorFor_ResolveBout(&bouts_);
    SetMessageAllocatorFor_BatchResolveBouts(&batches_);
  }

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
  ArenaAllocator<v1::ResolveBoutRequest, v1::ResolveBoutResponse> bouts_;
  ArenaAllocator<v1::BatchResolveBoutsRequest, v1::BatchResolveBoutsResponse> batches_;
};

class RegisterService final : public v1::Register::CallbackService {
 public:
  explicit RegisterService(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  REPRISE_UNARY(CreatePlayer)
  REPRISE_UNARY(GetSave)
  REPRISE_UNARY(CommitSave)
  REPRISE_UNARY(CatchUp)
  REPRISE_UNARY(SendServerCommand)
  REPRISE_UNARY(ListServerCommands)
  REPRISE_UNARY(RestorePlayer)
  REPRISE_UNARY(HidePlayer)
  REPRISE_UNARY(DeletePlayer)
  REPRISE_UNARY(ImportPlayers)
  REPRISE_UNARY(PutContent)
  REPRISE_UNARY(GetContent)
  REPRISE_UNARY(ActivateContent)
  REPRISE_UNARY(ListActivations)
  REPRISE_UNARY(CancelActivation)
  REPRISE_UNARY(ListHistory)
  REPRISE_UNARY(ListFailedClaims)
  REPRISE_UNARY(GetBoard)

 private:
  Dispatcher& dispatcher_;
};

class RingService final : public v1::Ring::CallbackService {
 public:
  explicit RingService(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  REPRISE_UNARY(ListOpponents)
  REPRISE_UNARY(GetCard)
  REPRISE_UNARY(CallOut)
  REPRISE_UNARY(GetBout)
  REPRISE_UNARY(GetRingBoard)

 private:
  Dispatcher& dispatcher_;
};

class HallsService final : public v1::Halls::CallbackService {
 public:
  explicit HallsService(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  REPRISE_UNARY(FoundHall)
  REPRISE_UNARY(ChangeMembership)
  REPRISE_UNARY(GetHall)
  REPRISE_UNARY(ListHalls)

 private:
  Dispatcher& dispatcher_;
};

class WheelService final : public v1::Wheel::CallbackService {
 public:
  explicit WheelService(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  REPRISE_UNARY(GetTable)
  REPRISE_UNARY(PlaceBet)
  REPRISE_UNARY(CashOut)

  grpc::ServerWriteReactor<v1::WatchRoundsResponse>* WatchRounds(
      grpc::CallbackServerContext* context, const v1::WatchRoundsRequest* request) override {
    return new RoundStream(dispatcher_, context, request->first_round(), stopping_);
  }

  // A stream of rounds never ends by itself.
  void end_streams() { stopping_ = true; }

 private:
  Dispatcher& dispatcher_;
  std::atomic<bool> stopping_ = false;
};

class BooksService final : public v1::Books::CallbackService {
 public:
  explicit BooksService(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  REPRISE_UNARY(ListTransfers)
  REPRISE_UNARY(CheckBooks)
  REPRISE_UNARY(ImportHoldings)

 private:
  Dispatcher& dispatcher_;
};

std::shared_ptr<grpc::ServerCredentials> server_credentials(const Tls& tls) {
  if (tls.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options(
      tls.authority.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                            : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = tls.authority;
  options.pem_key_cert_pairs.push_back({tls.key, tls.certificate});
  return grpc::SslServerCredentials(options);
}

class GrpcServer final : public Server {
 public:
  GrpcServer(const Methods& methods, const ServerOptions& options)
      : dispatcher_(methods, options.dispatch) {}
  GrpcServer(const GrpcServer&) = delete;
  GrpcServer& operator=(const GrpcServer&) = delete;

  ~GrpcServer() override {
    if (!server_) return;
    wheel_.end_streams();
    draining_->stop(*server_, std::chrono::seconds(10));
  }

  Status listen(const ServerOptions& options) {
    static std::once_flag plugins;
    std::call_once(plugins, [] {
      // Debian's Abseil keeps this debugging aid on, which takes one global lock for every other.
      absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
      grpc::EnableDefaultHealthCheckService(true);
      grpc::health::v1::HealthCheckRequest::descriptor();  // Links it in, for reflection.
      grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    });
    const std::string& address = options.listen;
    int port = 0;
    grpc::ServerBuilder builder;
    builder.AddListeningPort(address, server_credentials(options.tls), &port);
    // By default a second server would share the port in silence.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    // By default a client that pings more than once in five minutes is cut off, and one that has
    // vanished keeps its streams for two hours.
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 500);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 120'000);
    // The flow-control window is left to size itself. Fixing it saves memory under a long stream,
    // but holds a whole connection to 64 KiB a round trip.
    builder.SetMaxReceiveMessageSize(kLargestMessage);
    // Calls in progress on a connection that has aged go on to their end.
    builder.AddChannelArgument(
        GRPC_ARG_MAX_CONNECTION_AGE_MS,
        static_cast<int>(std::min<int64_t>(options.connection_age.count(), INT_MAX)));
    auto draining = std::make_unique<Draining>();
    draining_ = draining.get();
    builder.SetContextAllocator(std::move(draining));
    builder.RegisterService(&reflection_).RegisterService(&simulator_);
    if (dispatcher_.methods().find(v1::GetSaveRequest()) != nullptr)
      builder.RegisterService(&register_);
    if (dispatcher_.methods().find(v1::CallOutRequest()) != nullptr) {
      builder.RegisterService(&ring_).RegisterService(&halls_);
      builder.RegisterService(&wheel_).RegisterService(&books_);
    }
    server_ = builder.BuildAndStart();
    if (!server_) {
      return fail_with(ErrorCode::kUnavailable, "cannot listen on ", quote(address),
                       ": the address is in use, or is not this machine's",
                       options.tls.certificate.empty()
                           ? ""
                           : ", or the certificate and its key are not a sound pair");
    }
    reflection_.answer_from(*server_);
    set_store_healthy(true);
    address_ = address.starts_with("unix:") ? address
                                            : cat(address.substr(0, address.rfind(':')), ':', port);
    return {};
  }

  [[nodiscard]] std::string address() const override { return address_; }

  void set_store_healthy(bool healthy) override {
    grpc::HealthCheckServiceInterface& health = *server_->GetHealthCheckService();
    health.SetServingStatus("", healthy);
    for (const Method& method : dispatcher_.methods().all()) {
      const std::string& service = method.descriptor->service()->full_name();
      health.SetServingStatus(service, healthy || service == v1::Simulator::service_full_name());
    }
  }

 private:
  Dispatcher dispatcher_;
  SimulatorService simulator_{dispatcher_};
  RegisterService register_{dispatcher_};
  RingService ring_{dispatcher_};
  HallsService halls_{dispatcher_};
  WheelService wheel_{dispatcher_};
  BooksService books_{dispatcher_};
  ReflectionService reflection_;
  std::unique_ptr<grpc::Server> server_;
  const Draining* draining_ = nullptr;  // The server owns it.
  std::string address_;
};

}  // namespace

Status check_exposure(const ServerOptions& options) {
  const Tls& tls = options.tls;
  if (tls.certificate.empty() != tls.key.empty() ||
      (tls.certificate.empty() && !tls.authority.empty()))
    return fail("TLS needs both --tls-cert and --tls-key");
  const bool knows_callers = !options.dispatch.tokens.empty() || !tls.authority.empty();
  if (options.insecure || is_loopback(options.listen) ||
      (!tls.certificate.empty() && knows_callers))
    return {};
  return fail(quote(options.listen),
              " is not a loopback HOST:PORT. Callers are trusted with every save, so to listen "
              "there give --tls-cert and "
              "--tls-key with --tokens or --tls-ca, or else --insecure");
}

Result<std::unique_ptr<Server>> Server::start(const Methods& methods,
                                              const ServerOptions& options) {
  REPRISE_TRY(check_exposure(options));
  auto server = std::make_unique<GrpcServer>(methods, options);
  REPRISE_TRY(server->listen(options));
  return server;
}

}  // namespace reprise
