// Judging a claim by playing its log again.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replay/run/log_player.h"

namespace reprise {

enum class Verdict : uint8_t { kUnspecified, kAccepted, kMismatch, kIllegalCommand, kAheadOfClock };
REPRISE_ENUM(Verdict, "What playing a log again says of a claim.", kUnspecified, kAccepted,
             kMismatch, kIllegalCommand, kAheadOfClock);

struct Judgement {
  Verdict verdict = Verdict::kUnspecified;
  std::vector<Difference> mismatches = {};  // Left is claimed, and right is simulated.
  std::optional<Refusal> refusal = {};
  LogOutcome log = {};
  Save true_save = {};
};

struct Claim {
  Tick tick;
  std::optional<Bytes> state;
  std::string state_hash;         // Read only if there is no state.
  std::string content_hash = {};  // What it says that it was played under. No verdict rests on it.
  std::string fault = {};         // Why it can be no save of this game, if it cannot.
  uint32_t rules_version = 0;     // As with the content hash.
};

// Each takes just those fields from a save. Whatever names a tick and a state is a claim, even with
// keys or values that no save has: it is a mismatch, and must not escape as an error.
Result<Claim> read_claim(std::string_view save);
Result<Claim> read_json_claim(const Rules& rules, std::string_view text);

// Plays `runner`, which was opened from `parent`, as far as the log is legal and the clock allows.
// Server commands land after that, whatever the verdict. `also_wanted` is read with the state.
Result<Judgement> verify(Runner& runner, const Save& parent, const CommandLog& log,
                         const Claim& claim, VerifyClock clock,
                         std::span<const std::string> server_commands = {},
                         Reading::Parts also_wanted = 0);

Status apply_server_commands(Runner& runner, std::span<const std::string> commands);

}  // namespace reprise
