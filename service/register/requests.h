// Retries. A write leaves a few numbers under its request id, from which its reply can be made
// again.
#pragma once

#include <optional>
#include <string>

#include "service/register/history.h"
#include "service/rpc/method.h"
#include "sim/kernel/schema/fields.h"

namespace reprise {

struct WriteResult {
  int64_t number = 0;  // A counter, or a place in a queue.
  int64_t now = 0;
  uint64_t activations = 0;  // How many its game had had.
  bool repeated = false;     // It found its work already done.
  uint32_t seat = 0;         // In a room, as is the next.
  std::string refusal_reason = {};
};
REPRISE_FIELDS(WriteResult, "What a write did.", (1, number), (2, now), (3, activations),
               (4, repeated), (5, seat), (6, refusal_reason));

// Text that is stored and shown: from `least` to 128 bytes, all of it printable.
Status check_name(std::string_view field, std::string_view text, size_t least = 1);

// What is stored of a request id. The id itself may hold the name of a player who is later deleted.
std::string request_key(std::string_view id);

// What is kept under a request's id.
struct RequestRow {
  std::string key;  // Empty if it gave none.
  std::string digest;
  std::string outcome;

  // Returns false if the id is taken. `time` is the server's own, by which it expires.
  Result<bool> claim(Sql& sql, int64_t time) const;
};

class RequestId {
 public:
  // The body is all of the request but what a retry may change.
  template <class Request>
  static Result<RequestId> of(const Request& request) {
    REPRISE_TRY(check_name("requestId", request.request_id(), 0));
    if (request.request_id().empty()) return none();
    if constexpr (requires { request.now(); }) {
      Request body = request;
      body.clear_now();
      if constexpr (requires { body.omit_known_state(); }) body.clear_omit_known_state();
      if constexpr (requires { body.partial(); }) body.clear_partial();
      return RequestId(request.request_id(), body);
    } else {
      return RequestId(request.request_id(), request);
    }
  }

  static RequestId none() { return {}; }
  [[nodiscard]] bool is_given() const { return !id_.empty(); }
  // For the history entry that the request makes. It is never 0.
  [[nodiscard]] uint64_t mark() const;
  // The entry that `outcome` tells of. It is an error if the player has been deleted since, even if
  // another has been made under the same id.
  Result<HistoryEntry> entry_made(Sql& sql, std::string_view player,
                                  const WriteResult& outcome) const;

  // The first outcome, if this is a retry.
  Result<std::optional<WriteResult>> recall(Sql& sql) const;

  [[nodiscard]] RequestRow row(const WriteResult& outcome) const;

  // Runs `work` in one write, unless this is a retry.
  Result<WriteResult> once(Store& store, int64_t time,
                           const std::function<Result<WriteResult>(Sql&)>& work) const;

 private:
  RequestId() = default;
  RequestId(std::string id, const Message& body);

  std::string id_;
  std::string key_;
  std::string digest_;
};

// Forgets up to `most` ids from before `time`, and says how many.
Result<int64_t> expire_requests(Sql& sql, int64_t time, int64_t most);

}  // namespace reprise
