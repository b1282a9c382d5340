// A request that comes in the pieces of a StreamCall.
#pragma once

#include <optional>

#include "service/rpc/method.h"
#include "service/rpc/spool.h"

namespace reprise {

class StreamedRequest {
 public:
  // Comes first, with the size of the whole.
  Status expect(uint64_t size);
  Status append(std::string_view piece);

  // A replay that is to be checked is left where it is, and out of `request`.
  Status parse(Message& request);
  [[nodiscard]] const ByteSource* replay() const { return replay_ ? &*replay_ : nullptr; }

 private:
  uint64_t expected_ = 0;
  Spool spool_;
  std::optional<ByteSource> replay_;
};

// The bytes that go before a replay of this size, to make it a CheckReplayRequest's.
std::string replay_field_head(size_t size);

}  // namespace reprise
