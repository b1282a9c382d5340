#pragma once

#include <span>
#include <string>

#include "sim/kernel/schema/type.h"

namespace reprise {

// Those from which every message and enum of replay.proto is reached.
std::span<const Type* const> replay_messages();

// The text of proto/reprise/v1/replay.proto.
std::string replay_proto();

}  // namespace reprise
