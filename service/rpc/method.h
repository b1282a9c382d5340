// An RPC as a plain function from its request to its reply. gRPC's handlers and the command line
// are both thin callers of these.
#pragma once

#include <google/protobuf/message.h>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/file/byte_source.h"
#include "service/rpc/worker_pool.h"
#include "sim/kernel/base/result.h"

namespace reprise {

using Message = google::protobuf::Message;

// As ListGames gives it. Raise it in each release that adds a call or a field.
inline constexpr uint32_t kApiRevision = 1;

// A set of roles.
using Roles = unsigned;
inline constexpr Roles kGameServer = 1;
inline constexpr Roles kSupport = 2;
inline constexpr Roles kAuditor = 4;
inline constexpr Roles kAnyRole = kGameServer | kSupport | kAuditor;

struct Caller {
  std::string name = {};  // Of their token.
  Roles roles = kAnyRole;
};

// Each lane has threads and a queue of its own, so that short calls do not wait behind long ones.
enum class Lane : uint8_t {
  kAtOnce,  // Less work than handing it to another thread.
  kShort,
  kLong,
  kCommit,  // Plays from memory, and waits for no store.
  kStore,
  kStoreRead,  // Goes on while writes are stalled.
};

// What one call runs with.
struct Call {
  WorkerPool& pool;
  std::function<bool()> cancelled = {};
  Caller caller = {};
  // In place of a CheckReplayRequest's own `replay`, one that need not fit in memory.
  const ByteSource* replay = nullptr;
};

// The replies of one call that streams them. It holds no thread: the server asks a unary call now
// and then, on the caller's behalf and under that call's roles, and the feed says what is new.
class Feed {
 public:
  virtual ~Feed() = default;

  // Before the first poll. Until it is destroyed, the feed may call `wake` on any thread to have
  // another poll begun after that moment.
  virtual void wake_by(std::function<void()> /*wake*/) {}

  // The unary call's request.
  [[nodiscard]] virtual const Message& poll() const = 0;
  // The next reply that `polled` gives rise to, valid until the next call. Null once there is none.
  virtual const Message* next(const Message& polled) = 0;
  // After that: whether the call has ended well, and if not, how long to wait unless woken.
  [[nodiscard]] virtual bool is_over(const Message& /*polled*/) const { return false; }
  [[nodiscard]] virtual std::chrono::milliseconds quiet_time(const Message& polled) const = 0;
};

// How a quick way ends: with the call's status, or with none if the call must be run after all.
using QuickEnd = std::function<void(std::optional<Status>)>;

// A quicker way to make a unary call, which holds no thread while it waits.
struct QuickWay {
  std::function<Lane(const Message& request)> lane;
  // `call` lasts only until it returns. It calls `end` once, then or later, on any thread.
  std::function<void(const Message& request, Message& response, const Call& call, QuickEnd end)>
      take;
};

struct Method {
  enum class Form : uint8_t {
    kUnary,
    kFeed,
    kPieces,  // StreamCall, which carries any unary call in pieces.
  };

  const google::protobuf::MethodDescriptor* descriptor = nullptr;
  const Message* request = nullptr;  // Prototypes.
  const Message* response = nullptr;
  Form form = Form::kUnary;

  // Of a unary call.
  std::function<Status(const Message& request, Message& response, const Call& call)> run = {};
  std::function<Lane(const Message& request)> lane = {};
  std::optional<QuickWay> quick_way = {};
  Roles roles = 0;
  bool uses_arena = false;  // For a reply of many small messages.

  std::function<std::unique_ptr<Feed>(const Message& request)> open_feed = {};
};

// The RPC that takes this request. Each has a request type of its own.
const google::protobuf::MethodDescriptor& method_taking(
    const google::protobuf::Descriptor& request);

// What gRPC calls it: /PACKAGE.SERVICE/NAME.
std::string path_of(const google::protobuf::MethodDescriptor& method);

// The full name of the one service that needs no store.
std::string_view simulator_service();

// The `request_id` field of a write that has left it empty, and is so not safe to send twice. Null
// for any other request.
const google::protobuf::FieldDescriptor* unset_request_id(const Message& request);

// Every call that a process answers. A server serves exactly these.
class Methods {
 public:
  // `lane` is a Lane, or a function that chooses one for a request. The result is valid until the
  // next method is added.
  template <class Service, class Request, class Response, class Choice>
  Method& add(Service& service,
              Status (*function)(Service&, const Request&, Response&, const Call&), Choice lane,
              Roles roles = kAnyRole) {
    const auto run = [&service, function](const Message& request, Message& response,
                                          const Call& call) {
      return function(service, static_cast<const Request&>(request),
                      static_cast<Response&>(response), call);
    };
    const auto choose = [lane]([[maybe_unused]] const Message& request) {
      if constexpr (std::is_same_v<Choice, Lane>) {
        return lane;
      } else {
        return lane(static_cast<const Request&>(request));
      }
    };
    Method& method = add(Request::default_instance(), Method::Form::kUnary);
    method.run = run;
    method.lane = choose;
    method.roles = roles;
    return method;
  }

  // The call that the feed polls must be added too.
  template <class Request>
  void add_feed(std::function<std::unique_ptr<Feed>(const Request&)> open) {
    add(Request::default_instance(), Method::Form::kFeed).open_feed =
        [open](const Message& request) { return open(static_cast<const Request&>(request)); };
  }

  void add_stream_call();

  [[nodiscard]] const std::vector<Method>& all() const { return methods_; }

  // Each finds only a unary call.
  [[nodiscard]] const Method* find(const Message& request) const;
  [[nodiscard]] const Method* find(std::string_view name) const;

 private:
  Method& add(const Message& request, Method::Form form);

  std::vector<Method> methods_;
};

// Somewhere to send a request: this process, or a server.
class Backend {
 public:
  virtual ~Backend() = default;
  // Several threads may call at once.
  Status call(const Message& request, Message& response) {
    return send(request, response, nullptr);
  }
  // Likewise, with a `replay` as a Call has.
  virtual Status send(const Message& request, Message& response, const ByteSource* replay) = 0;
};

class LocalBackend final : public Backend {
 public:
  LocalBackend(const Methods& methods, WorkerPool& pool) : methods_(methods), pool_(pool) {}
  Status send(const Message& request, Message& response, const ByteSource* replay) override;

 private:
  const Methods& methods_;
  WorkerPool& pool_;
};

// To and from gRPC's status codes.
int status_code(ErrorCode code);
ErrorCode error_code(int status_code);

}  // namespace reprise
