// The gRPC server. This header keeps gRPC's own, which are slow to compile, out of other files.
#pragma once

#include <memory>
#include <string>

#include "service/method.h"

namespace reprise {

inline constexpr size_t kLargestMessage = size_t{64} << 20U;
inline constexpr size_t kLargestStream = size_t{1} << 30U;
inline constexpr size_t kStreamPiece = size_t{1} << 20U;

struct ServerOptions {
  std::string listen = "127.0.0.1:7420";  // Port 0 is any that is free.
  size_t threads = 0;
  size_t longest_queue = 1024;
};

// Serves from `start` until it is destroyed, when calls in progress get a few seconds to end.
class Server {
 public:
  // `methods` must outlive it.
  static Result<std::unique_ptr<Server>> start(const Methods& methods,
                                               const ServerOptions& options);
  virtual ~Server() = default;

  // With the port that it got.
  [[nodiscard]] virtual std::string address() const = 0;
};

}  // namespace reprise
