#include <latch>

#include "service/store/stall_guard.h"
#include "service/store/upkeep.h"
#include "tests/support/catch.h"

namespace reprise {
namespace {

Status silence() { return fail_with(ErrorCode::kUnavailable, "no answer"); }
Status answer() { return {}; }

// Calls `meanwhile` while another attempt is under way, which then ends as `ending` does.
void during_attempt(StallGuard& guard, Status (*ending)(), const std::function<void()>& meanwhile) {
  std::latch begun(1);
  std::latch may_end(1);
  const std::jthread other([&] {
    static_cast<void>(guard.attempt([&] {
      begun.count_down();
      may_end.wait();
      return ending();
    }));
  });
  begun.wait();
  meanwhile();
  may_end.count_down();
}

TEST_CASE("after a stall one caller at a time is let through, until one is answered") {
  StallGuard guard(std::chrono::milliseconds(0));
  CHECK(!guard.attempt(silence));
  during_attempt(guard, silence,
                 [&] { CHECK(guard.attempt(answer).error().message == "no answer"); });
  during_attempt(guard, answer, [&] { CHECK(!guard.attempt(answer)); });
  during_attempt(guard, answer, [&] { CHECK(guard.attempt(answer)); });
}

TEST_CASE("a failure is no stall if it was quick, or if others were answered meanwhile") {
  StallGuard patient(std::chrono::hours(1));
  CHECK(!patient.attempt(silence));
  during_attempt(patient, answer, [&] { CHECK(patient.attempt(answer)); });

  StallGuard hasty(std::chrono::milliseconds(0));
  during_attempt(hasty, silence, [&] { CHECK(hasty.attempt(answer)); });
  during_attempt(hasty, answer, [&] { CHECK(hasty.attempt(answer)); });
}

TEST_CASE("health follows the age of the last good probe, though the next never ends") {
  std::latch stuck(1);
  std::latch may_end(1);
  int probes = 0;
  Upkeep upkeep(
      [&] {
        if (++probes != 2) return answer();
        stuck.count_down();
        may_end.wait();
        return silence();
      },
      [] { return false; });
  const Upkeep::Clock::time_point probed_by = Upkeep::Clock::now();
  stuck.wait();
  CHECK(upkeep.health(probed_by));
  CHECK(!upkeep.health(probed_by + Upkeep::kOldestGoodProbe + std::chrono::milliseconds(1)));
  upkeep.stop();
  may_end.count_down();
}

}  // namespace
}  // namespace reprise
