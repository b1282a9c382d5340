// What happens to a call between the wire and its function: who is calling, whether they may, and
// on which threads it runs. It is free of gRPC.
#pragma once

#include <chrono>
#include <functional>
#include <string_view>

#include "service/rpc/method.h"
#include "service/rpc/tokens.h"

namespace reprise {

// A call that has ended.
struct CallRecord {
  const Method& method;
  std::string_view caller;
  const Status& status;
  const Message* response;  // Null if it never ran.
  std::chrono::nanoseconds took;
};

struct DispatchOptions {
  size_t threads = 0;  // Of each simulating lane. 0 is one for each core.
  // For writes, and half as many again for reads. They mostly wait, and each may hold a connection.
  size_t store_threads = 16;
  size_t longest_queue = 1024;  // Of each lane.
  Tokens tokens = {};
  std::function<void(const CallRecord&)> observe = {};
};

class Dispatcher {
 public:
  struct Incoming {
    const Method* method = nullptr;
    const Message* request = nullptr;
    Message* response = nullptr;
    std::string_view authorization;
    std::function<bool()> cancelled;
    std::function<void(const Status&)> done;  // Called once, on any thread.
    const ByteSource* replay = nullptr;
    bool is_resent = false;  // By the client's gRPC, under its retry policy.
  };

  Dispatcher(const Methods& methods, DispatchOptions options);

  [[nodiscard]] const Methods& methods() const { return methods_; }

  [[nodiscard]] Result<Caller> admit(const Method& method, std::string_view authorization) const;
  void dispatch(Incoming incoming);

 private:
  // A call that has been let in.
  struct Admitted {
    Incoming in;
    Caller caller;
    std::chrono::steady_clock::time_point began;
  };
  using AdmittedRef = std::shared_ptr<const Admitted>;

  WorkerPool& pool_of(Lane lane);
  void enter(Lane lane, const AdmittedRef& call,
             void (Dispatcher::*step)(const AdmittedRef&, const Call&));
  void try_quick_way(const AdmittedRef& call, const Call& context);
  void run(const AdmittedRef& call, const Call& context);
  void end(const Admitted& call, const Status& status) const;

  const Methods& methods_;
  DispatchOptions options_;
  WorkerPool short_pool_;
  WorkerPool long_pool_;
  WorkerPool commit_pool_;
  WorkerPool store_pool_;
  WorkerPool store_read_pool_;
};

}  // namespace reprise
