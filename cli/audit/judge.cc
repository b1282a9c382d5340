#include "cli/audit/judge.h"

#include "cli/io/moments.h"
#include "cli/io/print.h"
#include "cli/io/replay_dates.h"
#include "replay/analysis/trust.h"

namespace reprise::cli {
namespace {

constexpr size_t kBatchBytes = size_t{2} << 20U;

void set_verdict(Finding& finding, const v1::CheckReplayResponse& reply,
                 const JudgingTerms& /*terms*/) {
  finding.verdict = enum_word(v1::ReplayVerdict_Name(reply.verdict()), 2);
  finding.origin = enum_word(v1::Origin_Name(reply.origin()));
  const v1::Divergence& divergence = reply.divergence();
  finding.tick = Tick{reply.has_divergence() ? divergence.tick() : reply.last_tick()};
  std::vector<std::string> reasons(reply.doubts().begin(), reply.doubts().end());
  if (divergence.has_refusal()) reasons.push_back("illegal " + describe(divergence.refusal()));
  finding.message = join(reasons, "; ");
  if (divergence.fields().empty() || divergence.has_refusal()) return;
  finding.field = divergence.fields(0).path();
  finding.claimed = divergence.fields(0).left();
  finding.simulated = divergence.fields(0).right();
}

void set_verdict(Finding& finding, const v1::VerifySaveResponse& reply, const JudgingTerms& terms) {
  finding.verdict = enum_word(v1::Verdict_Name(reply.verdict()));
  finding.origin = enum_word(v1::Origin_Name(reply.origin()));
  finding.tick = Tick{reply.tick()};
  if (reply.has_illegal_command()) finding.message = describe(reply.illegal_command());
  if (reply.verdict() == v1::VERDICT_AHEAD_OF_CLOCK)
    finding.message = cat("it claims tick ", reply.claimed_tick(), ", and the clock allows ",
                          reply.allowed_tick());
  if (terms.rejects_unproven_saves && finding.accepted() &&
      !is_proven(static_cast<Origin>(reply.origin()))) {
    finding.verdict = "untrusted";
    finding.message = "its start is unproven";
  }
  if (reply.mismatches().empty()) return;
  finding.field = reply.mismatches(0).path();
  finding.claimed = reply.mismatches(0).claimed();
  finding.simulated = reply.mismatches(0).simulated();
}

Json listed_scores_json(const Repeated<v1::Score>& listed) {
  std::vector<Score> scores;
  for (const v1::Score& score : listed) scores.push_back({score.name(), score.value()});
  return scores_json(scores);
}

void set_game(Finding& finding, const Save& save) {
  finding.game = save.game;
  finding.seed = cat(save.seed);
}

// With no reply, it gives what the case says of itself.
void describe_case(Finding& finding, const App& app, const v1::CheckReplayRequest& request,
                   const v1::CheckReplayResponse* reply) {
  const Result<ReplayFile> file = ReplayFile::open(request.replay());
  if (!file) return;
  const Budget budget;
  const Replay replay{*file, app.library(), budget};
  set_game(finding, file->header().start);
  if (finding.time.empty()) finding.time = date_text(end_date_of(replay));
  if (reply == nullptr) return;
  if (!reply->state_hash().empty()) finding.scores = listed_scores_json(reply->scores());
  if (reply->divergence().has_refusal())
    finding.command = refused_command(replay, reply->divergence().refusal());
}

void describe_case(Finding& finding, const App& app, const v1::VerifySaveRequest& request,
                   const v1::VerifySaveResponse* reply) {
  const Result<Save> save =
      save_from(app.library(), reply == nullptr ? request.save() : reply->save());
  if (!save) return;
  set_game(finding, *save);
  if (reply == nullptr) return;
  if (finding.time.empty()) finding.time = date_text(date_of(app.library(), *save));
  finding.scores = listed_scores_json(reply->scores());
  if (!reply->has_illegal_command()) return;
  const Result<const Rules*> rules = app.library().rules(save->game, save->rules_version);
  if (!rules) return;
  if (const Result<CommandLog> log = log_from(**rules, request.log()))
    finding.command = refused_command(**rules, *log, reply->illegal_command());
}

// Gathers requests of one kind, and sends them when they are large enough.
template <class Request, class Response>
class RequestBatch {
 public:
  RequestBatch(App& app, const JudgingTerms& terms) : app_(app), terms_(terms) {}

  template <class Item>
  Status add(Result<Item> item, Finding& finding) {
    if (!item) {
      finding.set_error(item.error().message);
      return {};
    }
    bytes_ += item->ByteSizeLong();
    *request_.add_requests() = std::move(*item);
    findings_.push_back(&finding);
    return bytes_ > kBatchBytes ? send() : Status();
  }

  Status send() {
    if (findings_.empty()) return {};
    REPRISE_LET(const Response reply, app_.call<Response>(request_));
    if (reply.results_size() != request_.requests_size())
      return fail("the server's reply is incomplete");
    for (int i = 0; i < reply.results_size(); ++i) {
      const auto& result = reply.results(i);
      Finding& finding = *findings_[static_cast<size_t>(i)];
      const auto* judged = result.status().code() == 0 ? &result.response() : nullptr;
      judged == nullptr ? finding.set_error(result.status().message())
                        : set_verdict(finding, *judged, terms_);
      if (terms_.describes_accepted || !finding.accepted())
        describe_case(finding, app_, request_.requests(i), judged);
    }
    request_.Clear();
    findings_.clear();
    bytes_ = 0;
    return {};
  }

 private:
  App& app_;
  const JudgingTerms& terms_;
  Request request_;
  std::vector<Finding*> findings_;
  size_t bytes_ = 0;
};

Result<v1::CheckReplayRequest> replay_request(const CaseParts& parts, bool untrusted) {
  v1::CheckReplayRequest request;
  REPRISE_LET(*request.mutable_replay(), replay_bytes_of(parts));
  if (parts.now) set_millis(*request.mutable_now(), parts.now->millis());
  request.set_untrusted(untrusted);
  return request;
}

}  // namespace

Status judge_cases(App& app, const JudgingTerms& terms, std::span<const Case> cases,
                   std::span<Finding> findings) {
  RequestBatch<v1::BatchCheckReplaysRequest, v1::BatchCheckReplaysResponse> replays(app, terms);
  RequestBatch<v1::BatchVerifySavesRequest, v1::BatchVerifySavesResponse> claims(app, terms);
  for (size_t i = 0; i < cases.size(); ++i) {
    Finding& finding = findings[i];
    finding.name = printable(cases[i].name);
    const Result<CaseParts> parts = parts_of(cases[i]);
    if (!parts) {
      finding.set_error(parts.error().message);
      continue;
    }
    finding.player = parts->player;
    if (parts->now) finding.time = format_timestamp(*parts->now);
    REPRISE_TRY(parts->is_replay()
                    ? replays.add(replay_request(*parts, !terms.trusts_replays), finding)
                    : claims.add(claim_request(*parts), finding));
  }
  REPRISE_TRY(replays.send());
  return claims.send();
}

}  // namespace reprise::cli
