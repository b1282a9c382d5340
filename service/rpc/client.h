#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "service/rpc/server.h"

namespace reprise {

struct ClientOptions {
  std::string address;
  std::optional<std::chrono::milliseconds> deadline = {};  // Of each call.
  std::string token = {};
  Tls tls = {};                // None of it means plain text.
  bool use_tls = false;        // With the system's own authorities, if `tls` names none.
  bool insecure = false;       // Send the token beyond loopback even in plain text.
  bool refuses_older = false;  // Call no server that would pass over some of a request's fields.
};

// Refuses options that would show the token to strangers.
Status check_exposure(const ClientOptions& options);

// A backend that is a server, or every replica that its address stands for. It connects at the
// first call, spreads calls over the replicas that are healthy, and tries each a few times.
std::unique_ptr<Backend> connect(const ClientOptions& options);

}  // namespace reprise
