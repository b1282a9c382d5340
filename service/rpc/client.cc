#include "service/rpc/client.h"

#include <google/protobuf/descriptor.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/support/sync_stream.h>

#include <atomic>

#include "reprise/v1/simulator.pb.h"
#include "service/rpc/address.h"
#include "service/rpc/crypto.h"
#include "service/rpc/server.h"
#include "service/rpc/streamed_request.h"
#include "service/rpc/unary_call.h"
#include "service_config.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/base/json.h"
#include "sim/kernel/math/decimal.h"

namespace reprise {
namespace {

constexpr int kConnectMs = 5000;

bool uses_tls(const ClientOptions& options) {
  return options.use_tls || !options.tls.authority.empty() || !options.tls.certificate.empty();
}

// To the replicas that say that `service` is serving.
std::shared_ptr<grpc::Channel> open_channel(const ClientOptions& options,
                                            std::string_view service) {
  Json config = parse_json(kServiceConfig).value();
  config.find("healthCheckConfig")->find("serviceName")->text = service;
  grpc::ChannelArguments arguments;
  arguments.SetServiceConfigJSON(print_json(config));
  arguments.SetMaxReceiveMessageSize(-1);
  // A call may rightly take hours, so it is the server's silence that ends one.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, kConnectMs);
  // gRPC 1.51 crashes if two channels that watch different services share a connection that is
  // down.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // gRPC would send even these to a proxy that the environment names.
  if (is_loopback(options.address)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const Tls& tls = options.tls;
  return grpc::CreateCustomChannel(
      options.address,
      uses_tls(options) ? grpc::SslCredentials({tls.authority, tls.key, tls.certificate})
                        : grpc::InsecureChannelCredentials(),
      arguments);
}

bool becomes_ready(grpc::Channel& channel) {
  const auto deadline = std::chrono::system_clock::now() + std::chrono::milliseconds(kConnectMs);
  for (;;) {
    const grpc_connectivity_state state = channel.GetState(true);
    if (state == GRPC_CHANNEL_READY) return true;
    if (state == GRPC_CHANNEL_TRANSIENT_FAILURE || !channel.WaitForStateChange(state, deadline))
      return false;
  }
}

size_t place_size_of(const grpc::ClientContext& context) {
  const auto& trailers = context.GetServerTrailingMetadata();
  const auto found = trailers.find(kPlaceSizeKey);
  if (found == trailers.end()) return 0;
  return parse_unsigned({found->second.data(), found->second.size()}).value_or(0);
}

class RemoteBackend final : public Backend {
 public:
  explicit RemoteBackend(ClientOptions options)
      : options_(std::move(options)),
        running_(open_channel(options_, simulator_service())),
        healthy_(open_channel(options_, "")) {}

  Status send(const Message& request, Message& response, const ByteSource* replay) override {
    if (options_.refuses_older && request.GetDescriptor() != v1::ListGamesRequest::descriptor())
      REPRISE_TRY(check_revision());
    if (const google::protobuf::FieldDescriptor* field = unset_request_id(request)) {
      const std::unique_ptr<Message> named(request.New());
      named->CopyFrom(request);
      named->GetReflection()->SetString(named.get(), field,
                                        to_hex(random_seed()) + to_hex(random_seed()));
      return send(*named, response, replay);
    }
    grpc::ClientContext context;
    if (!options_.token.empty()) context.AddMetadata("authorization", "Bearer " + options_.token);
    if (options_.deadline)
      context.set_deadline(std::chrono::system_clock::now() + *options_.deadline);
    const google::protobuf::MethodDescriptor& method = method_taking(*request.GetDescriptor());
    const std::string_view service = method.service()->full_name();
    // When no replica is healthy, any of them may still answer a read, or say what is wrong.
    const std::shared_ptr<grpc::Channel>& channel =
        service != simulator_service() && becomes_ready(*healthy_) ? healthy_ : running_;
    REPRISE_LET(const grpc::Status status,
                replay == nullptr && request.ByteSizeLong() < 4 * kStreamPiece
                    ? call_unary(channel, context, path_of(method), request, response)
                    : in_pieces(channel, context, method, request, replay, response));
    if (status.ok()) return {};
    const ErrorCode code = error_code(status.error_code());
    Status failed = Failure(Error{code, status.error_message(), place_size_of(context)});
    return code == ErrorCode::kUnavailable ? at(failed, "the server at ", options_.address)
                                           : failed;
  }

 private:
  Status check_revision() {
    if (is_current_) return {};
    v1::ListGamesResponse reply;
    REPRISE_TRY(call(v1::ListGamesRequest(), reply));
    if (reply.api_revision() < kApiRevision) {
      return fail_with(ErrorCode::kUnavailable, "the server at ", options_.address,
                       " is of an older release than this program, and would ignore part of what "
                       "it is asked; upgrade the server, or use the `reprise` that came with it");
    }
    is_current_ = true;
    return {};
  }

  // An error is in reading the replay.
  static Result<grpc::Status> in_pieces(const std::shared_ptr<grpc::Channel>& channel,
                                        grpc::ClientContext& context,
                                        const google::protobuf::MethodDescriptor& method,
                                        const Message& request, const ByteSource* replay,
                                        Message& response) {
    using Pieces =
        grpc::internal::ClientReaderWriterFactory<v1::StreamCallRequest, v1::StreamCallResponse>;
    const std::string path = path_of(method_taking(*v1::StreamCallRequest::descriptor()));
    const std::unique_ptr<grpc::ClientReaderWriter<v1::StreamCallRequest, v1::StreamCallResponse>>
        stream(Pieces::Create(channel.get(),
                              {path.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING}, &context));
    std::string bytes = request.SerializeAsString();
    if (replay != nullptr) bytes += replay_field_head(replay->size());
    v1::StreamCallRequest out;
    out.set_method(method.full_name());
    out.set_size(bytes.size() + (replay != nullptr ? replay->size() : 0));
    std::string scratch;
    for (const ByteSource& part : {ByteSource(bytes), replay != nullptr ? *replay : ByteSource()}) {
      for (size_t sent = 0; sent < part.size(); sent += kStreamPiece) {
        REPRISE_LET(*out.mutable_data(), part.read(sent, kStreamPiece, scratch));
        if (!stream->Write(out)) break;
      }
    }
    stream->WritesDone();
    bytes.clear();
    for (v1::StreamCallResponse in; stream->Read(&in);) bytes += in.data();
    grpc::Status status = stream->Finish();
    if (status.ok() && !response.ParseFromString(bytes))
      return grpc::Status(grpc::StatusCode::INTERNAL, "its reply is malformed");
    return status;
  }

  ClientOptions options_;
  std::shared_ptr<grpc::Channel> running_;  // To every replica that is not stopping.
  std::shared_ptr<grpc::Channel> healthy_;  // To those that can write to their store.
  std::atomic<bool> is_current_ = false;
};

}  // namespace

Status check_exposure(const ClientOptions& options) {
  if (options.token.empty() || options.insecure || uses_tls(options) ||
      is_loopback(options.address))
    return {};
  return fail("the token would go to ", quote(options.address),
              " in plain text; give --tls or --tls-ca, or else --insecure");
}

std::unique_ptr<Backend> connect(const ClientOptions& options) {
  return std::make_unique<RemoteBackend>(options);
}

}  // namespace reprise
