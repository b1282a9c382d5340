#pragma once

#include <string>

namespace reprise {

// The text of proto/reprise/v1/replay.proto.
std::string replay_proto();

}  // namespace reprise
