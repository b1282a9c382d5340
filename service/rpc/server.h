// The gRPC server. This header keeps gRPC's own, which are slow to compile, out of other files.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "service/rpc/dispatcher.h"

namespace reprise {

inline constexpr size_t kLargestMessage = size_t{64} << 20U;
inline constexpr size_t kLargestStream = size_t{1} << 30U;
inline constexpr size_t kStreamPiece = size_t{1} << 20U;
// The trailing metadata that carries an Error's `place_size`.
inline constexpr const char* kPlaceSizeKey = "reprise-place-size";

// In PEM.
struct Tls {
  std::string certificate = {};
  std::string key = {};
  std::string authority = {};  // That the other side's certificate must come from.
};

struct ServerOptions {
  std::string listen = "127.0.0.1:7420";  // Port 0 is any that is free.
  DispatchOptions dispatch = {};
  Tls tls = {};
  bool insecure = false;  // Listen beyond loopback even with no TLS, or no way to know a caller.
  // A client looks for new replicas only when it has to connect again.
  std::chrono::milliseconds connection_age = std::chrono::minutes(5);
};

// Refuses options that would leave the server open to strangers.
Status check_exposure(const ServerOptions& options);

// Serves from `start` until it is destroyed. Then it takes no new calls, and gives those in
// progress up to ten seconds to end.
class Server {
 public:
  // `methods` must outlive it, and not change.
  static Result<std::unique_ptr<Server>> start(const Methods& methods,
                                               const ServerOptions& options);
  virtual ~Server() = default;

  // With the port that it got.
  [[nodiscard]] virtual std::string address() const = 0;

  // What the health service says of the whole server, and of every service but Simulator.
  virtual void set_store_healthy(bool healthy) = 0;
};

}  // namespace reprise
