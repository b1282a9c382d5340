#pragma once

#include <string_view>

namespace reprise {

// Whether an address to listen on, or a gRPC target such as `dns:///HOST:PORT` or
// `ipv4:HOST:PORT,HOST:PORT`, plainly leads nowhere but this machine. No name is looked up.
bool is_loopback(std::string_view address);

}  // namespace reprise
