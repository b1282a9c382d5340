#pragma once

#include <atomic>
#include <csignal>

#include "sim/kernel/base/result.h"

namespace reprise::cli {

// While one of these lives, an interrupt, a hang-up or a request to end only sets a flag, so that
// the command can stop with its files and its terminal in order.
class Interrupts {
 public:
  Interrupts() {
    handle([](int /*signal*/) { raised_ = true; });
  }
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts() { handle(SIG_DFL); }

  static bool raised() { return raised_; }
  static Status check() {
    return raised() ? fail_with(ErrorCode::kCancelled, "interrupted") : Status();
  }

 private:
  static void handle(void (*handler)(int)) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, handler);
  }

  // Set in a signal handler, and read on every thread.
  static_assert(std::atomic<bool>::is_always_lock_free);
  static inline std::atomic<bool> raised_ = false;
};

}  // namespace reprise::cli
