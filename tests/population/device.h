// A simulated player's device and game server: all that calls the register on their behalf.
#pragma once

#include "service/register/register.h"
#include "tests/population/claims.h"

namespace reprise::population {

// For `Simulator::draw_seed`: the seed of the player whom this thread is creating.
uint64_t seed_of_newcomer();

// What all devices share.
struct Server {
  Register& reg;
  Call call;
  std::atomic<uint64_t> entries = 0;  // In all the histories.
  std::atomic<uint64_t> commands = 0;
};

// Each `now` is when a call reaches the server. A reply that no such device should get throws.
class Device {
 public:
  // Creates the player.
  Device(Server& server, const Role& role, int64_t now);

  [[nodiscard]] Runner& runner() { return *runner_; }
  [[nodiscard]] uint64_t counter() const { return counter_; }
  [[nodiscard]] bool has_slices() const { return !slices_.empty(); }

  // Starts the program, which sends what it has kept and catches up.
  void open(int64_t now, std::string_view name = "phone", int64_t already_lost_to_cap = 0);

  // Logs it, unless the rules refuse it.
  bool give(std::string command);
  void mark() { log_.marks.push_back(runner_->tick()); }

  // Makes a commit of the play so far, to be sent later.
  void end_slice(int64_t now);
  // Sends those, and the rest of the play.
  void commit(int64_t now);

  void purchase(int64_t now, std::string_view grant);
  void restore(int64_t now, uint64_t counter);

 private:
  struct Slice {
    v1::CommitSaveRequest request;
    v1::Verdict deserved = v1::VERDICT_ACCEPTED;
  };

  template <class Request>
  void address(Request& request, int64_t now);
  template <class Request, class Reply>
  Reply call(Status (&method)(Register&, const Request&, Reply&, const Call&), Request& request,
             int64_t now);
  void send(int64_t now);
  void go_on_from(const v1::Head& head);

  Server& server_;
  const Role& role_;
  Claims claims_;
  Budget budget_;
  std::optional<Runner> runner_;
  std::string name_;
  uint64_t counter_ = 0;
  int64_t last_call_ = 0;
  CommandLog log_;
  std::vector<Slice> slices_;
};

}  // namespace reprise::population
