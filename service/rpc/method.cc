#include "service/rpc/method.h"

#include <google/protobuf/descriptor.h>
#include <grpc/status.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <future>

#include "reprise/v1/simulator.pb.h"

namespace reprise {
namespace {

struct CodePair {
  ErrorCode error;
  int status;
};

constexpr std::array<CodePair, 13> kCodes = {{
    {ErrorCode::kInvalid, GRPC_STATUS_INVALID_ARGUMENT},
    {ErrorCode::kNotFound, GRPC_STATUS_NOT_FOUND},
    {ErrorCode::kDamaged, GRPC_STATUS_DATA_LOSS},
    {ErrorCode::kRefused, GRPC_STATUS_FAILED_PRECONDITION},
    {ErrorCode::kUnproven, GRPC_STATUS_PERMISSION_DENIED},
    {ErrorCode::kTooLarge, GRPC_STATUS_OUT_OF_RANGE},
    {ErrorCode::kCancelled, GRPC_STATUS_CANCELLED},
    {ErrorCode::kUnavailable, GRPC_STATUS_UNAVAILABLE},
    {ErrorCode::kExists, GRPC_STATUS_ALREADY_EXISTS},
    {ErrorCode::kUnknownCaller, GRPC_STATUS_UNAUTHENTICATED},
    {ErrorCode::kBusy, GRPC_STATUS_RESOURCE_EXHAUSTED},
    {ErrorCode::kBroken, GRPC_STATUS_INTERNAL},
    {ErrorCode::kRulesFailed, GRPC_STATUS_ABORTED},
}};

}  // namespace

const google::protobuf::MethodDescriptor& method_taking(
    const google::protobuf::Descriptor& request) {
  for (int s = 0; s < request.file()->service_count(); ++s) {
    const google::protobuf::ServiceDescriptor& service = *request.file()->service(s);
    for (int i = 0; i < service.method_count(); ++i) {
      if (service.method(i)->input_type() == &request) return *service.method(i);
    }
  }
  std::abort();  // Only our own code chooses the type.
}

std::string path_of(const google::protobuf::MethodDescriptor& method) {
  return cat('/', method.service()->full_name(), '/', method.name());
}

std::string_view simulator_service() {
  return method_taking(*v1::ListGamesRequest::descriptor()).service()->full_name();
}

const google::protobuf::FieldDescriptor* unset_request_id(const Message& request) {
  const google::protobuf::FieldDescriptor* field =
      request.GetDescriptor()->FindFieldByName("request_id");
  return field != nullptr && request.GetReflection()->GetString(request, field).empty() ? field
                                                                                        : nullptr;
}

Method& Methods::add(const Message& request, Method::Form form) {
  const google::protobuf::MethodDescriptor& method = method_taking(*request.GetDescriptor());
  const Message* response =
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(method.output_type());
  return methods_.emplace_back(Method{&method, &request, response, form});
}

void Methods::add_stream_call() {
  add(v1::StreamCallRequest::default_instance(), Method::Form::kPieces);
}

const Method* Methods::find(const Message& request) const {
  const google::protobuf::Descriptor* type = request.GetDescriptor();
  const auto found = std::ranges::find_if(methods_, [&](const Method& method) {
    return method.descriptor->input_type() == type && method.form == Method::Form::kUnary;
  });
  return found == methods_.end() ? nullptr : &*found;
}

const Method* Methods::find(std::string_view name) const {
  const auto found = std::ranges::find_if(methods_, [&](const Method& method) {
    return method.descriptor->full_name() == name && method.form == Method::Form::kUnary;
  });
  return found == methods_.end() ? nullptr : &*found;
}

Status LocalBackend::send(const Message& request, Message& response, const ByteSource* replay) {
  const Method* method = methods_.find(request);
  if (method == nullptr)
    return fail("give the register with --store URL, or a server with --server ADDRESS");
  const Call call{.pool = pool_, .replay = replay};
  if (method->quick_way) {
    const auto ended = std::make_shared<std::promise<std::optional<Status>>>();
    std::future<std::optional<Status>> outcome = ended->get_future();
    method->quick_way->take(request, response, call, [ended](std::optional<Status> status) {
      ended->set_value(std::move(status));
    });
    if (std::optional<Status> status = outcome.get()) return *status;
    response.Clear();
  }
  return method->run(request, response, call);
}

int status_code(ErrorCode code) {
  return std::ranges::find(kCodes, code, &CodePair::error)->status;
}

ErrorCode error_code(int status_code) {
  const auto* found = std::ranges::find(kCodes, status_code, &CodePair::status);
  return found == kCodes.end() ? ErrorCode::kUnavailable : found->error;
}

}  // namespace reprise
