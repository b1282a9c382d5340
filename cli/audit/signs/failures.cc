#include "cli/audit/signs/failures.h"

#include <algorithm>

#include "sim/kernel/math/decimal.h"

namespace reprise::signs {
namespace {

// `bank[copper-ore]` becomes `bank[]`, and "needs 12 coins" becomes "needs N coins".
std::string without_particulars(std::string_view text) {
  std::string general;
  char closing = 0;
  for (const char c : text) {
    const bool is_digit = c >= '0' && c <= '9';
    if (closing != 0 && c != closing) continue;
    if (!is_digit || !general.ends_with('N')) general += is_digit ? 'N' : c;
    if (closing != 0) {
      closing = 0;
    } else if (c == '[' || c == '"') {
      closing = c == '[' ? ']' : c;
    }
  }
  return general;
}

Motive motive_of(const Difference& field) {
  const Result<int64_t> claimed = parse_rounded(field.left, 0);
  const Result<int64_t> simulated = parse_rounded(field.right, 0);
  if (!claimed || !simulated) return Motive::kUnknown;
  const uint64_t slight = std::max<uint64_t>(magnitude(*simulated) / 10, 3);
  if (magnitude(saturating_sub(*claimed, *simulated)) <= slight) return Motive::kNone;
  return *claimed > *simulated ? Motive::kGain : Motive::kUnknown;
}

Failures classify_mismatch(std::span<const Difference> fields) {
  // A forgery made during a desync has the desync's fields too.
  const Difference& worst = *std::ranges::max_element(fields, {}, motive_of);
  if (worst.path == "stateHash")
    return {"the state's hash differs", Motive::kUnknown, "its hash was not that of the true save"};
  const Motive motive = motive_of(worst);
  std::string_view how = " differs";
  if (motive == Motive::kNone) how = " is a little off";
  if (motive == Motive::kGain) how = " is far too high";
  return {cat(without_particulars(worst.path), how), motive,
          cat("it claimed ", worst.left, " for ", worst.path, ", where play gives ", worst.right)};
}

}  // namespace

Failures classify(const FailedClaim& claim) {
  Failures found{without_particulars(claim.error), Motive::kUnknown, claim.error};
  if (claim.refusal) {
    found = {"a command is refused: " + without_particulars(claim.refusal->reason),
             Motive::kUnknown,
             cat("the rules refuse ", claim.refusal->command, ": ", claim.refusal->reason)};
  } else if (!claim.mismatches.empty()) {
    found = classify_mismatch(claim.mismatches);
  }
  found.first = claim.passage;
  found.last_time = claim.passage.to.time;
  return found;
}

void add_failure(const FailedClaim& claim, std::vector<Failures>& failures) {
  Failures found = classify(claim);
  const auto known = std::ranges::find(failures, found.way, &Failures::way);
  if (known != failures.end()) {
    ++known->count;
    known->last_time = std::max(known->last_time, found.last_time);
  } else if (failures.size() < kMostListed) {
    failures.push_back(std::move(found));
  }
}

bool is_desync(Motive motive, int64_t sharing, int64_t players) {
  constexpr int64_t kFewestSharing = 5;
  // Cheats share their tools, so the more there was to win, the more players it takes.
  int64_t percent = 0;
  if (motive == Motive::kUnknown) percent = 2;
  if (motive == Motive::kGain) percent = 10;
  return sharing >= kFewestSharing && sharing * 100 >= players * percent;
}

std::optional<Sign> sign_of(std::span<const Failures> unexplained) {
  if (unexplained.empty()) return std::nullopt;
  const Failures& worst = *std::ranges::max_element(unexplained, {}, &Failures::motive);
  int64_t count = 0;
  for (const Failures& failures : unexplained) count += failures.count;
  return Sign{SignKind::kFailedClaim,
              cat(count == 1 ? "A claim failed in a way that few players share: "
                             : cat(with_commas(count),
                                   " claims failed in ways that few players share. In one, "),
                  worst.first_told, '.'),
              worst.first};
}

}  // namespace reprise::signs
