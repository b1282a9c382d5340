#include "service/rpc/server.h"

#include <absl/synchronization/mutex.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>

#include <chrono>
#include <climits>

#include "health.pb.h"
#include "service/rpc/address.h"
#include "service/rpc/draining.h"
#include "service/rpc/grpc_services.h"

#ifdef REPRISE_OWN_REFLECTION
#include "service/rpc/reflection.h"
#endif

namespace reprise {
namespace {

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
    stopping_.request_stop();
    draining_->stop(*server_, std::chrono::seconds(10));
  }

  Status listen(const ServerOptions& options) {
    static std::once_flag plugins;
    std::call_once(plugins, [] {
      // Debian's Abseil keeps this debugging aid on, which takes one global lock for every other.
      absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
      grpc::EnableDefaultHealthCheckService(true);
      // This links it in, for reflection.
      static_cast<void>(grpc::health::v1::HealthCheckRequest::descriptor());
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
#ifdef REPRISE_OWN_REFLECTION
    builder.RegisterService(&reflection_);
#endif
    for (const std::unique_ptr<grpc::Service>& service : services_)
      builder.RegisterService(service.get());
    server_ = builder.BuildAndStart();
    if (!server_) {
      return fail_with(ErrorCode::kUnavailable, "cannot listen on ", quote(address),
                       ": the address is in use, or is not this machine's",
                       options.tls.certificate.empty()
                           ? ""
                           : ", or the certificate and its key are not a sound pair");
    }
#ifdef REPRISE_OWN_REFLECTION
    reflection_.answer_from(*server_);
#endif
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
      const std::string service(method.descriptor->service()->full_name());
      health.SetServingStatus(service, healthy || service == simulator_service());
    }
  }

 private:
  Dispatcher dispatcher_;
  std::stop_source stopping_;
  std::vector<std::unique_ptr<grpc::Service>> services_ =
      grpc_services(dispatcher_, stopping_.get_token());
#ifdef REPRISE_OWN_REFLECTION
  ReflectionService reflection_;
#endif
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
