// What support's calls ask of their requests.
#pragma once

#include "replay/rules/forms.h"
#include "service/register/requests.h"
#include "service/simulator/convert.h"

namespace reprise::rpc {

// With a `least` of 0, either may be left out.
template <class Request>
Status check_actor_and_reason(const Request& request, size_t least = 1) {
  constexpr size_t kLongestReason = 2000;
  REPRISE_TRY(check_name("actor", request.actor(), least));
  if (request.reason().size() < least || request.reason().size() > kLongestReason)
    return fail("reason: give one, of up to ", kLongestReason, " bytes");
  return {};
}

// Of a request that holds a server command.
template <class Request>
Status check_sending(const Request& request) {
  constexpr size_t kLargest = size_t{64} << 10U;
  REPRISE_TRY(check_actor_and_reason(request));
  if (request.ByteSizeLong() <= kLargest) return {};
  return fail_with(ErrorCode::kTooLarge, "the request may be at most ", kLargest, " bytes");
}

inline Result<std::string> canonical_command(const Pack& pack, const v1::Payload& command) {
  const Type& type = pack.rules.command_type();
  return at(bytes_from(type, command).and_then([&](const std::string& bytes) {
    return canonicalise(type, bytes);
  }),
            "command");
}

inline Status check_server_command(const Pack& pack, std::string_view bytes) {
  REPRISE_LET(const Issuer issuer, at(pack.content->issuer_of(bytes), "command"));
  return issuer == Issuer::kServer ? Status()
                                   : at<void>(fail("it is not a server command"), "command");
}

}  // namespace reprise::rpc
