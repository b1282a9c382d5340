#include "service/rpc/dispatcher.h"

#include <google/protobuf/descriptor.h>

namespace reprise {

Dispatcher::Dispatcher(const Methods& methods, DispatchOptions options)
    : methods_(methods),
      options_(std::move(options)),
      short_pool_(options_.threads, options_.longest_queue),
      long_pool_(options_.threads, options_.longest_queue),
      store_pool_(options_.store_threads, options_.longest_queue),
      store_read_pool_((options_.store_threads + 1) / 2, options_.longest_queue) {}

WorkerPool& Dispatcher::pool_of(Lane lane) {
  switch (lane) {
    case Lane::kLong: return long_pool_;
    case Lane::kStore: return store_pool_;
    case Lane::kStoreRead: return store_read_pool_;
    default: return short_pool_;
  }
}

Result<Caller> Dispatcher::admit(const Method& method, std::string_view authorization) const {
  REPRISE_LET(Caller caller, options_.tokens.identify(authorization));
  if ((caller.roles & method.roles) == 0)
    return fail_with(ErrorCode::kUnproven, "the role of ", caller.name, " may not call ",
                     method.descriptor->name());
  return caller;
}

void Dispatcher::dispatch(Incoming incoming) {
  const auto began = std::chrono::steady_clock::now();
  const auto end = [this, began](const Incoming& in, std::string_view caller,
                                 const Status& status) {
    if (options_.observe)
      options_.observe({*in.method, caller, status, status ? in.response : nullptr,
                        std::chrono::steady_clock::now() - began});
    in.done(status);
  };
  const Result<Caller> caller = admit(*incoming.method, incoming.authorization);
  if (!caller) {
    end(incoming, "", Failure(caller.error()));
    return;
  }
  if (incoming.is_resent && unset_request_id(*incoming.request) != nullptr) {
    end(incoming, caller->name,
        fail_with(
            ErrorCode::kUnavailable,
            "an earlier attempt failed, and may have been stored; a write is retried only if it "
            "has a requestId"));
    return;
  }
  const Lane lane = incoming.method->lane(*incoming.request);
  WorkerPool* pool = &pool_of(lane);
  const auto run = [end, pool, in = incoming, who = *caller] {
    // Its caller may have left while it waited.
    end(in, who.name,
        in.cancelled()
            ? fail_with(ErrorCode::kCancelled, "the caller left")
            : in.method->run(*in.request, *in.response, {*pool, in.cancelled, who, in.replay}));
  };
  if (lane == Lane::kAtOnce) {
    run();
  } else if (!pool->submit(run)) {
    end(incoming, caller->name,
        fail_with(ErrorCode::kBusy, "the server is too busy; try again later"));
  }
}

}  // namespace reprise
