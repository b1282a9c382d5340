#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "service/method.h"

namespace reprise {

struct ClientOptions {
  std::string address;
  std::optional<std::chrono::milliseconds> deadline = {};  // Of each call.
};

// A backend that is a server. It connects at the first call.
std::unique_ptr<Backend> connect(const ClientOptions& options);

}  // namespace reprise
