#include "service/register/evidence.h"

#include "replay/run/findings.h"
#include "sim/kernel/base/hash.h"

namespace reprise {
namespace {

constexpr size_t kLargestPayload = size_t{512} << 10U;
// Beside a player's first of a kind.
constexpr int64_t kMostBytesKept = int64_t{2} << 20U;
constexpr size_t kMostRowsKept = 100;

// Returns whether it had to be clipped.
bool keep_payload(const v1::Payload& sent, v1::Payload& kept) {
  const std::string& bytes = sent.has_json() ? sent.json() : sent.data();
  if (bytes.size() <= kLargestPayload) {
    kept = sent;
    return false;
  }
  kept.set_data(bytes.substr(0, kLargestPayload));
  return true;
}

}  // namespace

Evidence::Evidence(const v1::CommitSaveRequest& request, v1::FailedClaim summary)
    : player_(request.player()), kind_(summary.kind()) {
  v1::FailedClaim sent;
  const bool log_clipped = keep_payload(request.log(), *sent.mutable_log());
  summary.set_clipped(keep_payload(request.claim(), *sent.mutable_claim()) || log_clipped);
  summary.set_device(request.device());
  if (const int extra = summary.handed_back_size() - int{kMostListed}; extra > 0)
    summary.mutable_handed_back()->DeleteSubrange(kMostListed, extra);
  summary_ = summary.SerializeAsString();
  sent_ = sent.SerializeAsString();
  // Never 0, which marks a row from before the record was bounded. Those are all kept.
  digest_ = hash_bytes(sent_, hash_bytes(request.device(), request.counter())) | 1U;
}

Status Evidence::keep(Sql& sql) const {
  std::vector<std::pair<int64_t, int64_t>> kept;  // Numbers and sizes, newest first.
  bool is_known = false;
  // `kind + 0` keeps the planner on the player's index, which is far the narrower.
  REPRISE_TRY(
      sql.run("SELECT number, CAST(LENGTH(summary) + LENGTH(evidence) AS BIGINT), digest FROM "
              "failed_claims "
              "WHERE player = $1 AND kind + 0 = $2 AND digest <> 0 ORDER BY number DESC",
              {player_, kind_}, [&](Row row) {
                kept.emplace_back(row[0].number, row[1].number);
                is_known = is_known || row[2].count() == digest_;
              }));
  if (is_known) return {};
  int64_t bytes = std::ssize(summary_) + std::ssize(sent_);
  for (size_t i = 0; i + 1 < kept.size(); ++i) {
    bytes += kept[i].second;
    if (bytes > kMostBytesKept || i + 1 >= kMostRowsKept)
      REPRISE_TRY(sql.run("DELETE FROM failed_claims WHERE number = $1", {kept[i].first}));
  }
  REPRISE_TRY(
      sql.run("INSERT INTO failed_claims (player, summary, evidence, kind, digest) VALUES ($1, $2, "
              "$3, $4, $5)",
              {player_, Blob{summary_}, Blob{sent_}, kind_, digest_}));
  return {};
}

}  // namespace reprise
