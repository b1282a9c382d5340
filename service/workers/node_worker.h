// One Node process that answers requests with one bundle. docs/workers.md gives the frames.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "service/workers/child_process.h"

namespace reprise {

struct WorkerOptions {
  std::string node = "node";
  int64_t timeout_ms = 5000;  // Of a processor's time, in which the rules get no further.
  uint64_t memory_mib = 512;
};

// Fails, saying what to install, unless that program is a Node that is new enough.
Status check_node(const std::string& node);

class NodeWorker {
 public:
  static Result<std::unique_ptr<NodeWorker>> start(const WorkerOptions& options,
                                                   std::string_view bundle);

  // Fails as ScriptLink::call does.
  Result<std::string> call(std::string_view request, const std::function<bool()>& cancelled);

  // It will take another call, as far as is known.
  [[nodiscard]] bool is_usable() const { return is_usable_; }
  // The last call found it gone already, and so was not the cause.
  [[nodiscard]] bool was_gone() const { return was_gone_; }

 private:
  class Patience;

  NodeWorker(std::unique_ptr<ChildProcess> process, int64_t timeout_ms)
      : process_(std::move(process)), timeout_ms_(timeout_ms) {}

  Status send(std::string_view request, Patience& patience);
  // Until `received_` holds that much.
  Status receive(size_t size, Patience& patience);
  Failure crash();

  std::unique_ptr<ChildProcess> process_;
  int64_t timeout_ms_;
  std::string received_;
  std::vector<char> chunk_ = std::vector<char>(size_t{1} << 16U);
  bool is_usable_ = true;
  bool was_gone_ = false;
};

}  // namespace reprise
