#include "service/workers/node_worker.h"

#include <unistd.h>

#include <array>
#include <chrono>

#include "replay/rules/script_reply.h"
#include "sim/kernel/math/decimal.h"
#include "worker_source.h"

namespace reprise {
namespace {

constexpr uint64_t kOldestNode = 18;
constexpr int kWorkerSocket = 3;
constexpr size_t kFrameHead = 5;
constexpr size_t kLargestFrame = size_t{256} << 20U;

enum class FrameKind : uint8_t { kReply, kLastReply, kStillWorking };

Result<std::string> node_version(const std::string& node) {
  constexpr int kMostWaits = 300;
  REPRISE_LET(const auto process, ChildProcess::start({node, "--version"}, STDOUT_FILENO));
  std::string printed;
  std::array<char, 64> chunk{};
  for (int waits = 0; waits < kMostWaits && printed.find('\n') == std::string::npos; ++waits) {
    const std::optional<size_t> count = process->receive(chunk);
    if (!count) break;
    printed.append(chunk.data(), *count);
  }
  return std::string(trim(printed));
}

}  // namespace

Status check_node(const std::string& node) {
  const auto refuse = [](const std::string& why) {
    return fail_with(ErrorCode::kUnavailable, "rules in a .js file need Node.js ", kOldestNode,
                     " or later, but ", why, "; install it, or name it in REPRISE_NODE");
  };
  const Result<std::string> version = node_version(node);
  if (!version) return refuse("Reprise " + version.error().message);
  const Result<uint64_t> major =
      parse_unsigned(version->starts_with('v') ? version->substr(1, version->find('.') - 1) : "");
  if (!major) return refuse(cat(quote(node), " does not give Node's version"));
  if (*major < kOldestNode) return refuse(cat(quote(node), " is ", printable(*version)));
  return {};
}

// A worker keeps to its own limits. This is for one that cannot, such as one that was stopped.
class NodeWorker::Patience {
 public:
  Patience(int64_t timeout_ms, const std::function<bool()>& cancelled)
      : longest_((6 * timeout_ms) + 10'000), cancelled_(cancelled) {}

  Status after_silence() {
    if (std::chrono::steady_clock::now() - last_heard_ <= longest_) return heed_cancellation();
    return fail_with(ErrorCode::kRulesFailed, "the rules failed: their worker said nothing for ",
                     longest_.count() / 1000, " s");
  }

  Status after_sign_of_life() {
    last_heard_ = std::chrono::steady_clock::now();
    return heed_cancellation();
  }

 private:
  [[nodiscard]] Status heed_cancellation() const {
    if (cancelled_ && cancelled_()) return fail_with(ErrorCode::kCancelled, "it was cancelled");
    return {};
  }

  std::chrono::milliseconds longest_;
  const std::function<bool()>& cancelled_;
  std::chrono::steady_clock::time_point last_heard_ = std::chrono::steady_clock::now();
};

Result<std::unique_ptr<NodeWorker>> NodeWorker::start(const WorkerOptions& options,
                                                      std::string_view bundle) {
  // V8 aborts at its own limit, with no line to name, so the worker's must be met first.
  const uint64_t heap_mib = 2 * options.memory_mib;
  auto process =
      ChildProcess::start({options.node, cat("--max-old-space-size=", heap_mib), "-e",
                           kWorkerSource, cat(options.timeout_ms), cat(options.memory_mib << 20U)},
                          kWorkerSocket);
  if (!process) return fail_with(ErrorCode::kRulesFailed, process.error().message);
  std::unique_ptr<NodeWorker> worker(new NodeWorker(std::move(*process), options.timeout_ms));
  REPRISE_TRY(worker->call(bundle, {}).and_then(ScriptReply::parse));
  if (worker->is_usable()) return worker;
  return fail_with(ErrorCode::kRulesFailed,
                   "the rules take most of a worker's memory to load; --worker-memory raises it");
}

Failure NodeWorker::crash() {
  return fail_with(ErrorCode::kRulesFailed, "the rules failed: their worker ended with ",
                   process_->end());
}

Status NodeWorker::send(std::string_view request, Patience& patience) {
  std::string frame(kFrameHead, '\0');
  for (size_t i = 0; i < 4; ++i) frame[i] = static_cast<char>(request.size() >> (8 * i));
  frame += request;
  for (std::string_view rest = frame; !rest.empty();) {
    const std::optional<size_t> count = process_->send(rest);
    was_gone_ = !count && rest.size() == frame.size();
    if (!count) return crash();
    if (*count == 0) REPRISE_TRY(patience.after_silence());
    rest.remove_prefix(*count);
  }
  return {};
}

Status NodeWorker::receive(size_t size, Patience& patience) {
  while (received_.size() < size) {
    const std::optional<size_t> count = process_->receive(chunk_);
    if (!count) return crash();
    if (*count == 0) REPRISE_TRY(patience.after_silence());
    received_.append(chunk_.data(), *count);
  }
  return {};
}

Result<std::string> NodeWorker::call(std::string_view request,
                                     const std::function<bool()>& cancelled) {
  if (request.size() > kLargestFrame)
    return fail_with(ErrorCode::kTooLarge, "a worker takes at most ", kLargestFrame >> 20U, " MiB");
  is_usable_ = false;
  Patience patience(timeout_ms_, cancelled);
  REPRISE_TRY(send(request, patience));
  for (;;) {
    REPRISE_TRY(receive(kFrameHead, patience));
    size_t size = 0;
    for (size_t i = 0; i < 4; ++i) size |= size_t{static_cast<uint8_t>(received_[i])} << (8 * i);
    if (size > kLargestFrame) return malformed_reply(cat("over ", kLargestFrame >> 20U, " MiB"));
    const auto kind = static_cast<FrameKind>(received_[4]);
    REPRISE_TRY(receive(kFrameHead + size, patience));
    if (kind != FrameKind::kStillWorking) {
      is_usable_ = kind == FrameKind::kReply && received_.size() == kFrameHead + size;
      received_.resize(kFrameHead + size);
      return std::move(std::exchange(received_, {}).erase(0, kFrameHead));
    }
    received_.erase(0, kFrameHead + size);
    REPRISE_TRY(patience.after_sign_of_life());
  }
}

}  // namespace reprise
