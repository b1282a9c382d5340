#pragma once

#include "service/simulator/convert.h"
#include "tests/bench/samples.h"

namespace reprise::bench {

inline v1::VerifySaveRequest verify_request(const Played& played) {
  v1::VerifySaveRequest request;
  request.mutable_save()->set_data(played.save);
  request.mutable_log()->set_data(played.log);
  request.mutable_claim()->set_data(played.claim);
  set_millis(*request.mutable_now(), played.now);
  return request;
}

}  // namespace reprise::bench
