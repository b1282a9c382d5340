// Each sets a request's clock for a claim whose time of arrival is not known, and moves no epoch.
#pragma once

#include "service/simulator/convert.h"
#include "service/simulator/wall_clock.h"

namespace reprise::cli {

// Allows any tick.
inline void leave_clock_untested(v1::VerifySaveRequest& request) {
  request.mutable_now();
  request.mutable_tolerance()->set_seconds(Timestamp::kLastSecond);
}

// Allows any tick up to the present.
inline void bound_by_present(v1::VerifySaveRequest& request,
                             int64_t tolerance_ms = kDefaultToleranceMs) {
  request.mutable_now();
  set_millis(*request.mutable_tolerance(), wall_clock() + tolerance_ms);
}

}  // namespace reprise::cli
