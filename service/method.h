// An RPC as a plain function from its request to its reply. gRPC's handlers and the command line
// are both thin callers of these.
#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "service/worker_pool.h"
#include "sim/kernel/result.h"

namespace reprise {

using Message = google::protobuf::Message;

// What one call runs with.
struct Call {
  WorkerPool& pool;
  std::function<bool()> cancelled = {};
};

struct Method {
  const google::protobuf::MethodDescriptor* descriptor = nullptr;
  const Message* request = nullptr;  // Prototypes.
  const Message* response = nullptr;
  std::function<Status(const Message& request, Message& response, const Call& call)> run;
};

// The RPC that takes this request. Each has a request type of its own.
const google::protobuf::MethodDescriptor& method_taking(
    const google::protobuf::Descriptor& request);

class Methods {
 public:
  template <class Service, class Request, class Response>
  void add(Service& service, Status (*function)(Service&, const Request&, Response&, const Call&)) {
    methods_.push_back(
        {&method_taking(*Request::descriptor()), &Request::default_instance(),
         &Response::default_instance(),
         [&service, function](const Message& request, Message& response, const Call& call) {
           return function(service, static_cast<const Request&>(request),
                           static_cast<Response&>(response), call);
         }});
  }

  [[nodiscard]] const Method* find(const Message& request) const;
  [[nodiscard]] const Method* find(std::string_view name) const;

 private:
  std::vector<Method> methods_;
};

// Somewhere to send a request: this process, or a server.
class Backend {
 public:
  virtual ~Backend() = default;
  // Several threads may call at once.
  virtual Status call(const Message& request, Message& response) = 0;
};

class LocalBackend final : public Backend {
 public:
  LocalBackend(const Methods& methods, WorkerPool& pool) : methods_(methods), pool_(pool) {}
  Status call(const Message& request, Message& response) override;

 private:
  const Methods& methods_;
  WorkerPool& pool_;
};

// To and from gRPC's status codes.
int status_code(ErrorCode code);
ErrorCode error_code(int status_code);

}  // namespace reprise
