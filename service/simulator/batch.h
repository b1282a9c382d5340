// Many requests of one call, answered on every core.
#pragma once

#include "service/simulator/simulator.h"

namespace reprise {

inline constexpr int kLargestBatch = 10'000;

// `Single` is the call's function. Each item has a status of its own.
template <auto Single, class Request, class Response>
Status batch(const Simulator& sim, const Request& request, Response& reply, const Call& call) {
  if (request.requests_size() > kLargestBatch) {
    return fail_with(ErrorCode::kTooLarge, "a batch holds at most ", kLargestBatch,
                     " requests, not ", request.requests_size());
  }
  for (int i = 0; i < request.requests_size(); ++i) reply.add_results();
  const auto cancelled = [&] { return call.cancelled && call.cancelled(); };
  call.pool.for_each(static_cast<size_t>(request.requests_size()), [&](size_t index) {
    if (cancelled()) return;
    auto& result = *reply.mutable_results(static_cast<int>(index));
    const Status status =
        Single(sim, request.requests(static_cast<int>(index)), *result.mutable_response(), call);
    if (status) return;
    result.clear_response();
    put_status(status.error(), *result.mutable_status());
  });
  if (cancelled()) return fail_with(ErrorCode::kCancelled, "the batch was cancelled");
  return {};
}

}  // namespace reprise
