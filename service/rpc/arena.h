// The arena that holds one call's messages.
#pragma once

#include <google/protobuf/arena.h>

namespace reprise {

// Blocks double in size up to a limit. At the default of 8 KiB a large batch takes a thousand,
// and one thread walks and frees them all while the others wait.
inline google::protobuf::ArenaOptions call_arena_options() {
  google::protobuf::ArenaOptions options;
  options.max_block_size = size_t{256} << 10U;
  return options;
}

}  // namespace reprise
