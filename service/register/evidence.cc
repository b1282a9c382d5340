#include "service/register/evidence.h"

#include "service/register/register.h"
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
  if (const int extra = summary.returned_size() - int{kMostListed}; extra > 0)
    summary.mutable_returned()->DeleteSubrange(kMostListed, extra);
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

Status rpc::list_failed_claims(Register& reg, const v1::ListFailedClaimsRequest& request,
                               v1::ListFailedClaimsResponse& reply, const Call& /*call*/) {
  constexpr size_t kPageBytes = size_t{2} << 20U;
  REPRISE_TRY(check_name("player", request.player(), 0));
  REPRISE_LET(const Page page, Page::of(request.page_token(), request.page_size()));
  if (!v1::ClaimKind_IsValid(request.kind()))
    return fail("kind: there is no kind ", int{request.kind()});
  const v1::ClaimKind kind = std::max(request.kind(), v1::CLAIM_KIND_FAILED);
  const std::string choose =
      cat("SELECT number FROM failed_claims WHERE number > $1 AND ",
          request.player().empty() ? "$3 = '' AND kind" : "player = $3 AND kind + 0",
          " = $4 ORDER BY number LIMIT $2");
  const std::string fetch =
      cat("SELECT player, summary", request.return_evidence() ? ", evidence" : "",
          " FROM failed_claims WHERE number = $1");
  return reg.store->read([&](Sql& sql) -> Status {
    // Row by row, since a store's client holds all of an answer at once.
    std::vector<int64_t> numbers;
    REPRISE_TRY(sql.run(choose, {page.after, page.size, request.player(), int{kind}},
                        [&](Row row) { numbers.push_back(row[0].number); }));
    size_t bytes = 0;
    for (const int64_t number : numbers) {
      REPRISE_TRY(sql.run(fetch, {number}, [&](Row row) {
        // Messages that follow one another merge.
        const std::string parts = row[1].text() + (row.size() > 2 ? row[2].text() : "");
        bytes += parts.size();
        v1::FailedClaim& claim = *reply.add_claims();
        claim.ParseFromString(parts);
        claim.set_player(row[0].text());
        claim.set_kind(kind);
      }));
      if (bytes <= kPageBytes && reply.claims_size() < page.size) continue;
      reply.set_next_page_token(cat(number));
      break;
    }
    return {};
  });
}

}  // namespace reprise
