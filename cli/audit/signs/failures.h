// Failed claims, sorted by how they failed, so that a fault which many players share can be told
// from one player's forgery.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/audit/signs/sign.h"
#include "replay/run/findings.h"

namespace reprise::signs {

struct FailedClaim {
  Passage passage = {};
  std::vector<Difference> mismatches = {};  // Left is claimed, and right is simulated.
  std::optional<Refusal> refusal = {};
  std::string error = {};  // If it has neither.
};

enum class Motive : uint8_t { kUnspecified, kNone, kUnknown, kGain, kWindfall };
REPRISE_ENUM(Motive, "What a claim would have won, had it been believed.", kUnspecified, kNone,
             kUnknown, kGain, kWindfall);

// One player's claims that failed in one way.
struct Failures {
  std::string way;  // With nothing in it that differs between players.
  Motive motive = Motive::kUnspecified;
  std::string first_told = {};
  Passage first = {};
  int64_t last_time = 0;
  int64_t count = 1;
};
REPRISE_FIELDS(Failures, "Claims that failed alike.", (1, way), (2, motive), (3, first_told),
               (4, first), (5, last_time), (6, count));

Failures classify(const FailedClaim& claim);
void add_failure(const FailedClaim& claim, std::vector<Failures>& failures);

// The players of one game who failed in one way.
class SharedFailure {
 public:
  // Each player's come together.
  void add(std::string_view player, const Failures& failures);
  // If the game's client is a likelier cause than they are. `players` is how many the game has.
  [[nodiscard]] std::optional<Desync> desync(std::string_view game, int64_t players) const;

 private:
  struct Sharing {
    Desync desync;
    std::string last_player;

    void add(std::string_view player, const Failures& failures);
  };

  Motive motive_ = Motive::kUnspecified;
  Sharing all_;
  Sharing repeated_;  // Those to whom it kept happening.
};

// The desync, if any, that was failing claims in this way. If there was anything to win, it must
// have been doing so at the time.
const Desync* explanation(std::span<const Desync> desyncs, std::string_view game,
                          const Failures& failures);

// For the failures that no desync explains.
std::optional<Sign> sign_of(std::span<const Failures> unexplained);

}  // namespace reprise::signs
