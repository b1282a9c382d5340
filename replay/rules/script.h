// Rules that run elsewhere, and answer the requests of docs/workers.md. Their messages are JSON.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "replay/rules/backend.h"

namespace reprise {

// The way to one bundle: a pool of processes, or a call out to the host of a client.
class ScriptLink {
 public:
  virtual ~ScriptLink() = default;

  // Gives the reply's text. It fails with kRulesFailed, or with kCancelled once `cancelled`, which
  // may be empty, says so. Whatever threads share the backend call it at once.
  [[nodiscard]] virtual Result<std::string> call(std::string_view request,
                                                 const std::function<bool()>& cancelled) const = 0;
};

// `bundle_hash` goes into the game's description.
Result<std::unique_ptr<RulesBackend>> script_backend(std::unique_ptr<const ScriptLink> link,
                                                     std::string bundle_hash);

}  // namespace reprise
