#include "cli/audit/pages/claims.h"

#include <algorithm>

#include "cli/audit/pages/words.h"
#include "cli/io/print.h"

namespace reprise::cli::pages {
namespace {

std::string fault_words(const v1::FailedClaim& claim) {
  if (claim.has_illegal_command()) return "held a command that the rules refuse";
  return claim.mismatches().empty() ? "could not be checked" : "did not follow from the play";
}

std::vector<std::string> particulars_of(const v1::FailedClaim& claim) {
  constexpr int kMostFields = 3;
  std::vector<std::string> lines;
  if (claim.has_illegal_command()) {
    lines.push_back(cat("The command was ", in_quotes(claim.illegal_command().command()),
                        ", and the rules said ", in_quotes(claim.illegal_command().reason()), '.'));
  }
  for (int i = 0; i < std::min(claim.mismatches_size(), kMostFields); ++i) {
    const v1::Mismatch& field = claim.mismatches(i);
    lines.push_back(field.path() == "stateHash"
                        ? "Only its fingerprint was sent, so what differed is not known."
                        : cat("For ", in_quotes(field.path()), " it claimed ",
                              text_words(field.claimed()), ", where the play gives ",
                              text_words(field.simulated()), '.'));
  }
  if (const int more = claim.mismatches_size() - kMostFields; more > 0)
    lines.push_back(cat("And ", counted(more, "more difference"), '.'));
  if (!claim.error().empty()) lines.push_back(in_quotes(claim.error()));
  return lines;
}

// `claim` is the first of `count` that failed alike.
TimelineRow claim_row(const v1::FailedClaim& claim, int64_t count, const signs::Desync* desync) {
  TimelineRow row{desync != nullptr ? Happening::kDesync : Happening::kFailedClaim,
                  millis_of(claim.time()),
                  cat(count == 1 ? "A save" : counted(count, "save"),
                      claim.device().empty() ? "" : " from " + in_quotes(claim.device()), ' ',
                      fault_words(claim)),
                  particulars_of(claim)};
  row.details.push_back(desync != nullptr
                            ? cat(counted(desync->players, "player"),
                                  " had saves fail in this way. That suggests a fault in the game, "
                                  "though a cheating tool that many use would look the same.")
                            : "The claim was not believed, and won nothing.");
  return row;
}

}  // namespace

void add_failed_claims(const Repeated<v1::FailedClaim>& claims, std::string_view game,
                       std::span<const signs::Desync> desyncs, Timeline& timeline) {
  std::vector<std::pair<const v1::FailedClaim*, signs::Failures>> failed;
  for (const v1::FailedClaim& claim : claims) {
    if (timeline.period().holds(millis_of(claim.time())))
      failed.emplace_back(&claim, failure_of(claim));
  }
  for (auto first = failed.begin(); first != failed.end();) {
    const auto last = std::adjacent_find(first, failed.end(), [](const auto& a, const auto& b) {
      return a.second.way != b.second.way || a.first->device() != b.first->device() ||
             millis_of(b.first->time()) - millis_of(a.first->time()) > kLongestPauseMs;
    });
    const auto next = last == failed.end() ? last : last + 1;
    timeline.add(claim_row(*first->first, next - first, explanation(desyncs, game, first->second)));
    first = next;
  }
}

}  // namespace reprise::cli::pages
