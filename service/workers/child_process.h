// Another program, joined to this one by a socket.
#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/base/result.h"

namespace reprise {

// It has no input, and its other output goes to our standard error. Destroying this ends it.
class ChildProcess {
 public:
  // Neither `send` nor `receive` waits longer.
  static constexpr int64_t kWaitMs = 100;

  // The program is looked for on PATH. It gets its end of the socket as `descriptor`.
  static Result<std::unique_ptr<ChildProcess>> start(std::vector<std::string> command,
                                                     int descriptor);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Each says how many bytes went, which is 0 if the wait ran out, or nothing once it has gone.
  [[nodiscard]] std::optional<size_t> send(std::string_view bytes) const;
  [[nodiscard]] std::optional<size_t> receive(std::span<char> room) const;

  // Ends it if it has not ended, and says how it did, such as "signal 11 (Segmentation fault)".
  std::string end();

 private:
  ChildProcess(pid_t id, int socket) : id_(id), socket_(socket) {}

  pid_t id_;
  int socket_;
};

}  // namespace reprise
