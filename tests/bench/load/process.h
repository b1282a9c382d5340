// Servers as child processes, and what the system has counted against a process.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace reprise::bench {

struct Usage {
  double cpu_seconds = 0;
  // Given to write(2) and its kin, which gRPC and PostgreSQL do not use for sockets. The kernel's
  // count of bytes for the disk is no use: it charges a whole large folio for each small write.
  double written_bytes = 0;

  Usage operator+(const Usage& other) const {
    return {cpu_seconds + other.cpu_seconds, written_bytes + other.written_bytes};
  }
  Usage operator-(const Usage& other) const {
    return {cpu_seconds - other.cpu_seconds, written_bytes - other.written_bytes};
  }
};

// So far, with the children that it has waited for.
Usage usage_of(pid_t process);
// The same, and its living children's too.
Usage usage_of_family(pid_t parent);
pid_t parent_of(pid_t process);

// A program whose first line of output is {"address": ...}. It is stopped with this object.
class ChildServer {
 public:
  explicit ChildServer(std::vector<std::string> command);
  ChildServer(const ChildServer&) = delete;
  ChildServer& operator=(const ChildServer&) = delete;
  ~ChildServer() { stop(); }

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] const std::string& address() const { return address_; }
  // The most that has been resident, its children's not counted.
  [[nodiscard]] double peak_bytes() const;

 private:
  void stop() const;

  pid_t pid_ = 0;
  std::string address_;
};

}  // namespace reprise::bench
