#include "service/rpc/tokens.h"

#include <sstream>

#include "service/rpc/crypto.h"
#include "sim/kernel/base/encoding.h"
#include "sim/kernel/schema/names.h"

namespace reprise {

Result<Tokens> Tokens::parse(std::string_view file) {
  constexpr size_t kShortestToken = 16;
  const std::map<std::string, Roles> roles = {
      {"game-server", kGameServer}, {"support", kSupport}, {"auditor", kAuditor}};
  Tokens tokens;
  size_t number = 0;
  const std::string text = normalise_text(file);
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    std::string role;
    std::string name;
    std::string token;
    std::string more;
    std::istringstream(std::string(line)) >> role >> name >> token >> more;
    if (!roles.contains(role) || token.empty() || !(more.empty() || more.starts_with('#'))) {
      return fail("line ", number,
                  ": expected ROLE NAME TOKEN, where ROLE is game-server, support or auditor");
    }
    if (token.size() < kShortestToken)
      return fail("line ", number, ": a token must be at least ", kShortestToken, " characters");
    if (!tokens.callers_.emplace(digest({token}), Caller{printable(name), roles.at(role)}).second)
      return fail("line ", number, ": this token is listed already");
  }
  if (tokens.empty()) return fail("it lists no tokens");
  return tokens;
}

Result<Caller> Tokens::identify(std::string_view header) const {
  constexpr std::string_view kScheme = "bearer ";
  if (empty()) return Caller{};
  if (!same_name(header.substr(0, kScheme.size()), kScheme))
    return fail_with(ErrorCode::kUnknownCaller,
                     "this server needs the header `authorization: Bearer TOKEN`");
  const auto found = callers_.find(digest({trim(header.substr(kScheme.size()))}));
  if (found == callers_.end())
    return fail_with(ErrorCode::kUnknownCaller, "the token is not one of this server's");
  return found->second;
}

}  // namespace reprise
