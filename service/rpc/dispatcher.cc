#include "service/rpc/dispatcher.h"

#include <google/protobuf/descriptor.h>

namespace reprise {

Dispatcher::Dispatcher(const Methods& methods, DispatchOptions options)
    : methods_(methods),
      options_(std::move(options)),
      short_pool_(options_.threads, options_.longest_queue),
      long_pool_(options_.threads, options_.longest_queue),
      commit_pool_(options_.threads, options_.longest_queue),
      store_pool_(options_.store_threads, options_.longest_queue),
      store_read_pool_((options_.store_threads + 1) / 2, options_.longest_queue) {}

WorkerPool& Dispatcher::pool_of(Lane lane) {
  switch (lane) {
    case Lane::kLong: return long_pool_;
    case Lane::kCommit: return commit_pool_;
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
  const Result<Caller> caller = admit(*incoming.method, incoming.authorization);
  const AdmittedRef call =
      std::make_shared<Admitted>(Admitted{std::move(incoming), caller.value_or(Caller{}), began});
  const Method& method = *call->in.method;
  const Message& request = *call->in.request;
  if (!caller) {
    end(*call, Failure(caller.error()));
  } else if (call->in.is_resent && unset_request_id(request) != nullptr) {
    end(*call,
        fail_with(
            ErrorCode::kUnavailable,
            "an earlier attempt failed, and may have been stored; a write is retried only if it "
            "has a requestId"));
  } else if (method.quick_way) {
    enter(method.quick_way->lane(request), call, &Dispatcher::try_quick_way);
  } else {
    enter(method.lane(request), call, &Dispatcher::run);
  }
}

void Dispatcher::enter(Lane lane, const AdmittedRef& call,
                       void (Dispatcher::*step)(const AdmittedRef&, const Call&)) {
  WorkerPool* pool = &pool_of(lane);
  const auto task = [this, pool, call, step] {
    // Its caller may have left while it waited.
    if (call->in.cancelled()) {
      end(*call, fail_with(ErrorCode::kCancelled, "the caller left"));
    } else {
      (this->*step)(call, {*pool, call->in.cancelled, call->caller, call->in.replay});
    }
  };
  if (lane == Lane::kAtOnce) {
    task();
  } else if (!pool->submit(task)) {
    end(*call, fail_with(ErrorCode::kBusy, "the server is too busy; try again later"));
  }
}

void Dispatcher::try_quick_way(const AdmittedRef& call, const Call& context) {
  const Incoming& in = call->in;
  in.method->quick_way->take(
      *in.request, *in.response, context, [this, call](const std::optional<Status>& status) {
        if (status) {
          end(*call, *status);
          return;
        }
        call->in.response->Clear();
        enter(call->in.method->lane(*call->in.request), call, &Dispatcher::run);
      });
}

void Dispatcher::run(const AdmittedRef& call, const Call& context) {
  end(*call, call->in.method->run(*call->in.request, *call->in.response, context));
}

void Dispatcher::end(const Admitted& call, const Status& status) const {
  const Incoming& in = call.in;
  if (options_.observe)
    options_.observe({*in.method, call.caller.name, status, status ? in.response : nullptr,
                      std::chrono::steady_clock::now() - call.began});
  in.done(status);
}

}  // namespace reprise
