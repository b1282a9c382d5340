#include "service/client.h"

#include <google/protobuf/descriptor.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

#include <future>

#include "reprise/v1/simulator.grpc.pb.h"
#include "service/server.h"
#include "service/streamed_request.h"

namespace reprise {
namespace {

class RemoteBackend final : public Backend {
 public:
  explicit RemoteBackend(ClientOptions options) : options_(std::move(options)) {
    grpc::ChannelArguments arguments;
    arguments.SetMaxReceiveMessageSize(-1);
    // gRPC would send even these to a proxy that the environment names.
    for (const char* loopback : {"127.", "localhost:", "[::1]:"}) {
      if (options_.address.starts_with(loopback)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    }
    const Tls& tls = options_.tls;
    const bool secure = options_.use_tls || !tls.authority.empty() || !tls.certificate.empty();
    channel_ = grpc::CreateCustomChannel(
        options_.address,
        secure ? grpc::SslCredentials({tls.authority, tls.key, tls.certificate})
               : grpc::InsecureChannelCredentials(),
        arguments);
  }

  Status send(const Message& request, Message& response, const ByteSource* replay) override {
    grpc::ClientContext context;
    if (!options_.token.empty()) context.AddMetadata("authorization", "Bearer " + options_.token);
    if (options_.deadline)
      context.set_deadline(std::chrono::system_clock::now() + *options_.deadline);
    const google::protobuf::MethodDescriptor& method = method_taking(*request.GetDescriptor());
    REPRISE_LET(const grpc::Status status,
                replay == nullptr && request.ByteSizeLong() < 4 * kStreamPiece
                    ? whole(context, method, request, response)
                    : in_pieces(context, method, request, replay, response));
    if (status.ok()) return {};
    const ErrorCode code = error_code(status.error_code());
    return fail_with(
        code, code == ErrorCode::kUnavailable ? cat("the server at ", options_.address, ": ") : "",
        status.error_message());
  }

 private:
  grpc::Status whole(grpc::ClientContext& context, const google::protobuf::MethodDescriptor& method,
                     const Message& request, Message& response) {
    const std::string path = cat('/', method.service()->full_name(), '/', method.name());
    // Shared, because the callback may still be returning when the wait ends.
    const auto done = std::make_shared<std::promise<grpc::Status>>();
    std::future<grpc::Status> status = done->get_future();
    grpc::TemplatedGenericStub<Message, Message>(channel_).UnaryCall(
        &context, path, {}, &request, &response,
        [done](grpc::Status result) { done->set_value(std::move(result)); });
    return status.get();
  }

  // An error is in reading the replay.
  Result<grpc::Status> in_pieces(grpc::ClientContext& context,
                                 const google::protobuf::MethodDescriptor& method,
                                 const Message& request, const ByteSource* replay,
                                 Message& response) {
    v1::Simulator::Stub stub(channel_);
    const auto stream = stub.StreamCall(&context);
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
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace

std::unique_ptr<Backend> connect(const ClientOptions& options) {
  return std::make_unique<RemoteBackend>(options);
}

}  // namespace reprise
