// Sees to the rooms in which a deadline has passed or mail waits, whether or not anyone calls. Any
// number of replicas may do so at once. A room that waits costs nothing but a row in an index.
#pragma once

#include <condition_variable>
#include <map>
#include <string>
#include <thread>

#include "service/register/register.h"
#include "service/rooms/heartbeat.h"

namespace reprise {

class Timekeeper {
 public:
  explicit Timekeeper(Register& reg, size_t threads = 8) : reg_(reg), pool_(threads) {}

  // Visits each room that needs it, once. It fails only if the store does.
  Status make_round();

  // Makes rounds and keeps the heartbeat from now on, until it is stopped or destroyed. It is to
  // run for just as long as the server takes calls.
  void start();
  // It does not wait.
  void stop();

 private:
  // When each room is next tried.
  using Resting = std::map<std::string, int64_t>;

  Status read(const Store::Work& work);
  Status visit_all(std::vector<std::string> rooms, const Resting& resting, int64_t now);

  Register& reg_;
  WorkerPool pool_;
  Resting failing_;
  Resting
      refusing_;  // These, and also those that take none of their mail. Their deadlines still fire.
  Heartbeat heartbeat_;
  std::stop_token stop_;
  std::jthread rounds_;
  std::jthread beats_;  // Apart, so that slow rules in one room do not stop every room's clock.
};

}  // namespace reprise
