// The list of methods, as the services that gRPC's server takes.
#pragma once

#include <grpcpp/impl/service_type.h>

#include <atomic>
#include <memory>
#include <vector>

#include "service/rpc/dispatcher.h"

namespace reprise {

// One for each service that the dispatcher has a method of. A feed never ends by itself, so each
// ends soon after `stopping` is set. Both arguments must outlive the services.
std::vector<std::unique_ptr<grpc::Service>> grpc_services(Dispatcher& dispatcher,
                                                          const std::atomic<bool>& stopping);

}  // namespace reprise
