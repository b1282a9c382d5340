// How much a long test does. Code is many times slower under the sanitizers, and what they look for
// shows in the first rounds.
#pragma once

#include <algorithm>

namespace reprise::test {

#ifdef REPRISE_SANITIZED
inline constexpr int kThinning = 19;
#else
inline constexpr int kThinning = 1;
#endif

// Only then can a test expect to have met every rare turn of events.
inline constexpr bool kFullEffort = kThinning == 1;

// The length of a seeded loop. A sweep over every case takes steps of kThinning instead.
template <class Count>
constexpr Count rounds(Count in_full) {
  return std::max<Count>(in_full / kThinning, 1);
}

}  // namespace reprise::test
