#include "service/rpc/address.h"

#include <arpa/inet.h>

#include <string>

namespace reprise {
namespace {

bool is_loopback_host(std::string_view host_and_port) {
  const std::string host(host_and_port.substr(0, host_and_port.rfind(':')));
  in_addr number{};
  if (inet_pton(AF_INET, host.c_str(), &number) == 1)
    return ntohl(number.s_addr) >> 24U == IN_LOOPBACKNET;
  return host == "localhost" || host == "[::1]";
}

}  // namespace

bool is_loopback(std::string_view address) {
  if (address.starts_with("unix:") || address.starts_with("unix-abstract:")) return true;
  for (const std::string_view scheme : {"dns:///", "dns:", "ipv4:", "ipv6:"}) {
    if (address.starts_with(scheme)) address.remove_prefix(scheme.size());
  }
  for (size_t comma = 0; (comma = address.find(',')) != std::string_view::npos;) {
    if (!is_loopback_host(address.substr(0, comma))) return false;
    address.remove_prefix(comma + 1);
  }
  return is_loopback_host(address);
}

}  // namespace reprise
