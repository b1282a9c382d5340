// Bearer tokens, and the roles that they carry.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "service/rpc/method.h"

namespace reprise {

class Tokens {
 public:
  // Lines of `ROLE NAME TOKEN`, where ROLE is game-server, support or auditor. `#` begins a
  // comment. No error repeats any part of a line.
  static Result<Tokens> parse(std::string_view file);

  [[nodiscard]] bool empty() const { return callers_.empty(); }

  // From the value of an `authorization` header. With no tokens at all, anyone has every role.
  [[nodiscard]] Result<Caller> identify(std::string_view header) const;

 private:
  // By digest, so that the time a look-up takes says nothing of a token.
  std::map<std::string, Caller> callers_;
};

}  // namespace reprise
