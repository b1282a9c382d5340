#pragma once

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <future>

#include "service/rpc/method.h"

namespace reprise {

// Sends one message to a method, and waits for one in reply.
inline grpc::Status call_unary(const std::shared_ptr<grpc::Channel>& channel,
                               grpc::ClientContext& context, const std::string& path,
                               const Message& request, Message& response) {
  // Shared, because the callback may still be returning when the wait ends.
  const auto done = std::make_shared<std::promise<grpc::Status>>();
  std::future<grpc::Status> status = done->get_future();
  grpc::TemplatedGenericStub<Message, Message>(channel).UnaryCall(
      &context, path, {}, &request, &response,
      [done](grpc::Status result) { done->set_value(std::move(result)); });
  return status.get();
}

}  // namespace reprise
