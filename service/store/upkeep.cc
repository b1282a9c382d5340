#include "service/store/upkeep.h"

namespace reprise {

Upkeep::Upkeep(std::function<Status()> probe, std::function<bool()> do_housekeeping) {
  take_probe(probe);
  prober_ = std::jthread([this, ask = std::move(probe)](const std::stop_token& stop) {
    while (rest(stop)) take_probe(ask);
  });
  housekeeper_ =
      std::jthread([this, chores = std::move(do_housekeeping)](const std::stop_token& stop) {
        do {
          for (bool more = true; more && !stop.stop_requested();) more = health() && chores();
        } while (rest(stop));
      });
}

void Upkeep::take_probe(const std::function<Status()>& probe) {
  Status found = probe();
  const std::scoped_lock lock(mutex_);
  last_probe_ = std::move(found);
  probed_at_ = Clock::now();
}

bool Upkeep::rest(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  // A store that is down is asked more often, so that service resumes soon after it does.
  never_.wait_for(lock, stop, std::chrono::milliseconds(last_probe_ ? 1000 : 250),
                  [] { return false; });
  return !stop.stop_requested();
}

Status Upkeep::health(Clock::time_point now) const {
  const std::scoped_lock lock(mutex_);
  if (!last_probe_ || now - probed_at_ <= kOldestGoodProbe) return last_probe_;
  return fail_with(ErrorCode::kUnavailable, "the store has taken no write for ",
                   kOldestGoodProbe.count(), " s");
}

void Upkeep::stop() {
  prober_.request_stop();
  housekeeper_.request_stop();
}

}  // namespace reprise
