#include "service/register/requests.h"

#include "service/rpc/crypto.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/schema/codec.h"

namespace reprise {

Status check_name(std::string_view field, std::string_view text, size_t least) {
  constexpr size_t kLongestName = 128;
  if (text.size() < least) return fail(field, ": it is missing");
  if (text.size() > kLongestName)
    return fail(field, ": it is longer than ", kLongestName, " bytes");
  if (printable(text) != text) return fail(field, ": ", quote(text), " holds a control character");
  return {};
}

std::string request_key(std::string_view id) { return to_base64(digest({id})); }

RequestId::RequestId(std::string id, const Message& body)
    : id_(std::move(id)),
      key_(request_key(id_)),
      digest_(digest({body.GetTypeName(), body.SerializeAsString()})) {}

uint64_t RequestId::mark() const { return hash_bytes(digest_, hash_bytes(id_)) | 1U; }

Result<HistoryEntry> RequestId::entry_made(Sql& sql, std::string_view player,
                                           const WriteResult& outcome) const {
  REPRISE_LET(std::vector<HistoryEntry> found,
              read_history(sql, player, static_cast<uint64_t>(outcome.number), 1));
  const auto is_ours = [&](const HistoryEntry& entry) {
    // Entries from before tables 3 have no mark.
    return entry.request == 0 ? outcome.now == 0 || outcome.now == entry.time
                              : entry.request == mark();
  };
  if (!found.empty() && is_ours(found.front())) return std::move(found.front());
  return fail_with(ErrorCode::kNotFound, "the player that this request wrote to has been deleted");
}

Result<std::optional<WriteResult>> RequestId::recall(Sql& sql) const {
  Result<std::optional<WriteResult>> found = std::nullopt;
  if (id_.empty()) return found;
  REPRISE_TRY(sql.run("SELECT digest, outcome FROM requests WHERE id = $1", {key_}, [&](Row row) {
    if (row[0].bytes == digest_) {
      found = decode<WriteResult>(row[1].bytes).map([](WriteResult outcome) {
        return std::optional(outcome);
      });
    } else {
      found = fail("requestId: ", quote(id_), " has been used for a different request");
    }
  }));
  return found;
}

RequestRow RequestId::row(const WriteResult& outcome) const {
  return {key_, digest_, encode(outcome)};
}

Result<bool> RequestRow::claim(Sql& sql, int64_t time) const {
  if (key.empty()) return true;
  REPRISE_LET(const int64_t added,
              sql.run("INSERT INTO requests VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                      {key, Blob{digest}, time, Blob{outcome}}));
  return added == 1;
}

Result<WriteResult> RequestId::once(Store& store, int64_t time,
                                    const std::function<Result<WriteResult>(Sql&)>& work) const {
  WriteResult outcome;
  REPRISE_TRY(store.write([&](Sql& sql) -> Status {
    // A twin that is in flight on another replica makes this wait, and then lose.
    REPRISE_LET(const bool first, row(outcome).claim(sql, time));
    if (!first) {
      REPRISE_LET(const std::optional<WriteResult> earlier, recall(sql));
      if (!earlier) return fail_with(ErrorCode::kUnavailable, "the request's id has just expired");
      outcome = *earlier;
      return {};
    }
    REPRISE_LET(outcome, work(sql));
    if (!id_.empty())
      REPRISE_TRY(
          sql.run("UPDATE requests SET outcome = $2 WHERE id = $1", {key_, Blob{encode(outcome)}}));
    return {};
  }));
  return outcome;
}

Result<int64_t> expire_requests(Sql& sql, int64_t time, int64_t most) {
  return sql.run(
      "DELETE FROM requests WHERE id IN (SELECT id FROM requests WHERE time < $1 ORDER BY time "
      "LIMIT $2)",
      {time, most});
}

}  // namespace reprise
