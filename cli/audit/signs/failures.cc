#include "cli/audit/signs/failures.h"

#include <algorithm>
#include <bit>

#include "sim/kernel/math/decimal.h"

namespace reprise::signs {
namespace {

constexpr int64_t kDayMs = 86'400'000;
constexpr std::string_view kHashDiffers = "the state's hash differs";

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

// How far a claimed number is over the true one.
std::optional<int64_t> excess_in(const Difference& field) {
  const Result<int64_t> claimed = parse_rounded(field.left, 0);
  const Result<int64_t> simulated = parse_rounded(field.right, 0);
  if (!claimed || !simulated) return std::nullopt;
  return saturating_sub(*claimed, *simulated);
}

Motive motive_of(const Difference& field) {
  constexpr uint64_t kSlight = 3;
  constexpr uint64_t kModest = 100;
  const std::optional<int64_t> excess = excess_in(field);
  if (!excess) return Motive::kUnknown;
  const uint64_t truth = magnitude(parse_rounded(field.right, 0).value_or(0));
  if (magnitude(*excess) <= std::max(truth / 100, kSlight)) return Motive::kNone;
  if (*excess < 0) return Motive::kUnknown;
  return magnitude(*excess) > std::max(truth, kModest) ? Motive::kWindfall : Motive::kGain;
}

std::string how_wrong(const Difference& field, Motive motive) {
  if (motive == Motive::kWindfall) return " is far too high";
  if (motive != Motive::kGain) return motive == Motive::kNone ? " is a little off" : " differs";
  const auto least = static_cast<int64_t>(std::bit_floor(magnitude(excess_in(field).value_or(0))));
  return cat(" is too high by ", with_commas(least), " to ", with_commas(least + (least - 1)));
}

std::string shown(const std::string& value) {
  return parse_scaled(value, 0).map(with_commas).value_or(value);
}

Failures classify_mismatch(std::span<const Difference> fields) {
  // A forgery made during a desync has the desync's fields too.
  const Difference& worst = *std::ranges::max_element(fields, {}, motive_of);
  if (worst.path == "stateHash")
    return {std::string(kHashDiffers), Motive::kUnknown, "its hash was not that of the true save"};
  const Motive motive = motive_of(worst);
  return {cat(without_particulars(worst.path), how_wrong(worst, motive)), motive,
          cat("it claimed ", shown(worst.left), " for ", worst.path, ", where play gives ",
              shown(worst.right))};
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
  // Those that are days apart may have different causes.
  const auto known = std::ranges::find_if(failures, [&](const Failures& earlier) {
    return earlier.way == found.way && found.last_time - earlier.last_time <= 3 * kDayMs;
  });
  if (known != failures.end()) {
    ++known->count;
    known->last_time = std::max(known->last_time, found.last_time);
  } else if (failures.size() < kMostListed) {
    failures.push_back(std::move(found));
  }
}

void SharedFailure::Sharing::add(std::string_view player, const Failures& failures) {
  if (desync.players == 0 || failures.first.to.time < desync.first.time) {
    desync.first_player = player;
    desync.first = failures.first.to;
  }
  if (std::exchange(last_player, player) != player) ++desync.players;
  desync.failure = failures.way;
  desync.last_time = std::max(desync.last_time, failures.last_time);
}

void SharedFailure::add(std::string_view player, const Failures& failures) {
  constexpr int64_t kRepeats = 3;
  motive_ = failures.motive;
  all_.add(player, failures);
  if (failures.count >= kRepeats) repeated_.add(player, failures);
}

// A faulty client fails again and again. A forger, who sees the save put right, soon stops. And
// since cheats share their tools, the more there was to win, the more players it takes.
std::optional<Desync> SharedFailure::desync(std::string_view game, int64_t players) const {
  const int64_t fewest = motive_ == Motive::kWindfall ? 20 : 5;
  int64_t percent = 10;
  if (motive_ == Motive::kNone) percent = 0;
  if (motive_ == Motive::kUnknown) percent = 2;
  const int64_t sharing = all_.desync.players;
  const int64_t repeating = repeated_.desync.players;
  const bool is_repeated =
      motive_ != Motive::kWindfall && repeating >= fewest && repeating * 3 >= sharing;
  if (!is_repeated && (sharing < fewest || sharing * 100 < players * percent)) return std::nullopt;
  // A stray forgery must not stretch its dates.
  Desync found = (is_repeated ? repeated_ : all_).desync;
  found.game = game;
  found.players = sharing;
  return found;
}

const Desync* explanation(std::span<const Desync> desyncs, std::string_view game,
                          const Failures& failures) {
  const auto found = std::ranges::find_if(desyncs, [&](const Desync& desync) {
    if (desync.game != game) return false;
    if (failures.motive == Motive::kNone) return desync.failure == failures.way;
    // A hash names no field, so it may be any desync's.
    return (desync.failure == failures.way || failures.way == kHashDiffers) &&
           failures.first.to.time >= desync.first.time - kDayMs &&
           failures.last_time <= desync.last_time + kDayMs;
  });
  return found == desyncs.end() ? nullptr : &*found;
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
