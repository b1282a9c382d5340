// What a player of the idle game does while it is open.
#pragma once

#include "tests/population/device.h"

namespace reprise::population {

class IdleVisits {
 public:
  IdleVisits(Server& server, const Role& role, int64_t now);

  [[nodiscard]] int64_t now() const { return now_; }
  [[nodiscard]] Device& device() { return device_; }

  // Opens the game, at `time` or when the last visit has ended.
  void arrive(int64_t time, bool is_connected);
  void leave();

  void do_chores();
  // Sets the work that goes on while they are away.
  void choose_work();
  void use_exploit();
  // Clicks on one activity over and over, `period` apart give or take `deviation`.
  void click(int64_t length, int64_t period, int64_t deviation);
  void run_macro();
  // Leaves the game open, with a mark after each `gap`.
  void stay(int64_t length, int64_t gap = 5 * kMinute);

  // Until the next commit.
  void set_clock_ahead(int64_t ms) { ahead_ = ms; }
  // For this visit.
  void set_clock_speed(int64_t percent) { speed_ = percent; }

 private:
  void pass(int64_t ms);
  void think();
  void commit();
  void click_once();
  void give_from_menu(const std::optional<std::string>& command);
  [[nodiscard]] std::optional<std::string> best_training(char key);

  const Role& role_;
  Whims whims_;
  int64_t now_;
  Device device_;
  bool is_efficient_;
  char favourite_;  // The key of a skill.
  bool is_connected_ = true;
  int64_t lost_ = 0;  // To the cap, since the connection went.
  int64_t ahead_ = 0;
  int64_t speed_ = 100;
  int64_t committed_at_ = 0;
};

}  // namespace reprise::population
