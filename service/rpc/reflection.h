// Reflection v1. Before 1.60 the library serves only v1alpha, which is the same on the wire, so
// each question is passed on to that.
#pragma once

#include <grpcpp/support/method_handler.h>

#include <future>

#include "reflection.pb.h"
#include "service/rpc/unary_call.h"

namespace reprise {

class ReflectionService final : public grpc::Service {
  using Request = grpc::reflection::v1::ServerReflectionRequest;
  using Response = grpc::reflection::v1::ServerReflectionResponse;

 public:
  ReflectionService() {
    AddMethod(new grpc::internal::RpcServiceMethod(
        "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
        grpc::internal::RpcMethod::BIDI_STREAMING,
        new grpc::internal::BidiStreamingHandler<ReflectionService, Request, Response>(
            &ReflectionService::answer, this)));
  }

  // Once the server has started. Calls wait until then.
  void answer_from(grpc::Server& server) { connected_.set_value(server.InProcessChannel({})); }

 private:
  grpc::Status answer(grpc::ServerContext* context,
                      grpc::ServerReaderWriter<Response, Request>* stream) {
    for (Request request; stream->Read(&request);) {
      Response response;
      grpc::Status status = call_unary(
          std::shared_future(channel_).get(), *grpc::ClientContext::FromServerContext(*context),
          "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", request, response);
      if (!status.ok()) return status;
      stream->Write(response);
    }
    return grpc::Status::OK;
  }

  std::promise<std::shared_ptr<grpc::Channel>> connected_;
  std::shared_future<std::shared_ptr<grpc::Channel>> channel_ = connected_.get_future();
};

}  // namespace reprise
