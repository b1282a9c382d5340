#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "service/server.h"

namespace reprise {

struct ClientOptions {
  std::string address;
  std::optional<std::chrono::milliseconds> deadline = {};  // Of each call.
  std::string token = {};
  Tls tls = {};          // None of it means plain text.
  bool use_tls = false;  // With the system's own authorities, if `tls` names none.
};

// A backend that is a server. It connects at the first call.
std::unique_ptr<Backend> connect(const ClientOptions& options);

}  // namespace reprise
