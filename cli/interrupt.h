#pragma once

#include <csignal>

namespace reprise::cli {

// While one of these lives, an interrupt, a hang-up or a request to end only sets a flag, so that
// the command can stop with its files and its terminal in order.
class Interrupts {
 public:
  Interrupts() {
    handle([](int /*signal*/) { raised_ = 1; });
  }
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts() { handle(SIG_DFL); }

  static bool raised() { return raised_ != 0; }

 private:
  static void handle(void (*handler)(int)) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, handler);
  }

  static inline volatile std::sig_atomic_t raised_ = 0;
};

}  // namespace reprise::cli
