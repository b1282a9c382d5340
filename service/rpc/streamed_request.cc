#include "service/rpc/streamed_request.h"

#include "reprise/v1/simulator.pb.h"
#include "service/rpc/server.h"
#include "sim/kernel/schema/wire.h"

namespace reprise {
namespace {

constexpr uint64_t kReplayTag =
    wire::tag(v1::CheckReplayRequest::kReplayFieldNumber, wire::kDelimited);

struct ReplayField {
  size_t tag_at = 0;
  size_t first = 0;
  size_t size = 0;
};

// The request's other fields are numbers, so it is near the start if it is there at all.
std::optional<ReplayField> find_replay(std::string_view start, size_t total) {
  for (std::string_view rest = start;;) {
    const size_t tag_at = start.size() - rest.size();
    uint64_t tag = 0;
    uint64_t n = 0;
    if (!wire::take_varint(rest, tag) || !wire::take_varint(rest, n)) return std::nullopt;
    const size_t first = start.size() - rest.size();
    if (tag == kReplayTag && n <= total - first) return ReplayField{tag_at, first, n};
    if ((tag & 7U) != wire::kVarint) return std::nullopt;
  }
}

}  // namespace

Status StreamedRequest::expect(uint64_t size) {
  if (size > kLargestStream)
    return fail_with(ErrorCode::kTooLarge, "a request may be at most ", kLargestStream, " bytes");
  expected_ = size;
  return {};
}

Status StreamedRequest::append(std::string_view piece) {
  if (spool_.size() + piece.size() > expected_)
    return fail("size: the first piece gave ", expected_, ", and more bytes than that have come");
  return spool_.append(piece);
}

Status StreamedRequest::parse(Message& request) {
  if (spool_.size() < expected_)
    return fail("size: the stream ended after ", spool_.size(), " of its ", expected_, " bytes");
  const Spool spool = std::exchange(spool_, {});
  const ByteSource whole = spool.source(0, spool.size());
  std::string before;
  REPRISE_LET(const std::string_view start, whole.read(0, 256, before));
  auto* check = dynamic_cast<v1::CheckReplayRequest*>(&request);
  const std::optional<ReplayField> found =
      check == nullptr ? std::nullopt : find_replay(start, whole.size());
  const ReplayField field = found.value_or(ReplayField{});
  std::string after;
  REPRISE_TRY(whole.read(field.first + field.size, whole.size(), after));
  if (!request.ParseFromArray(start.data(), static_cast<int>(field.tag_at)) ||
      !request.MergeFromString(after))
    return fail("data: the pieces do not make a ", request.GetTypeName());
  // Of two replays in one request, the later stands.
  if (found && check->replay().empty()) replay_ = spool.source(field.first, field.size);
  return {};
}

std::string replay_field_head(size_t size) {
  wire::Writer head;
  head.varint(kReplayTag);
  head.varint(size);
  return std::move(head).take();
}

}  // namespace reprise
