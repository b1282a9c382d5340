// What a server does for its store while nobody is calling: probing it, and its housekeeping. Each
// has a thread of its own, so that neither a stalled store nor a long chore holds up anything else.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "sim/kernel/base/result.h"

namespace reprise {

class Upkeep {
 public:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds kOldestGoodProbe{5};

  // It returns after the first probe. Housekeeping says whether to call it again without a rest.
  Upkeep(std::function<Status()> probe, std::function<bool()> do_housekeeping);

  // Good if the last probe was, and is recent.
  [[nodiscard]] Status health(Clock::time_point now = Clock::now()) const;

  // Nothing more is begun. The destructor waits for what is under way.
  void stop();

 private:
  void take_probe(const std::function<Status()>& probe);
  // Returns false once it has been told to stop.
  bool rest(const std::stop_token& stop);

  mutable std::mutex mutex_;
  std::condition_variable_any never_;
  Status last_probe_;
  Clock::time_point probed_at_;
  std::jthread prober_;
  std::jthread housekeeper_;
};

}  // namespace reprise
