// Judging a claim by playing its log again.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replay/clock.h"
#include "replay/findings.h"
#include "replay/runner.h"

namespace reprise {

enum class Verdict : uint8_t { kUnspecified, kAccepted, kMismatch, kIllegalCommand, kAheadOfClock };
REPRISE_ENUM(Verdict, "What playing a log again says of a claim.", kUnspecified, kAccepted,
             kMismatch, kIllegalCommand, kAheadOfClock);

struct Judgement {
  Verdict verdict = Verdict::kUnspecified;
  std::vector<Difference> mismatches = {};  // Left is claimed, and right is simulated.
  std::optional<Refusal> refusal = {};
  Tick allowed_tick = {};
  int64_t lost_ms = 0;
  Save true_save = {};
};

struct Claim {
  Tick tick;
  std::optional<Bytes> state;
  std::string state_hash;  // Read only if there is no state.
  std::string content_hash =
      {};  // What it says that it was played under. No verdict rests on this.
};

// Takes just those fields from a save's bytes.
Result<Claim> read_claim(std::string_view save);

struct VerifyClock {
  int64_t now = 0;
  int64_t tolerance = kDefaultToleranceMs;
};

// Plays `runner`, which was opened from `parent`, as far as the log is legal and the clock allows.
// Server commands land after that, whatever the verdict.
Result<Judgement> verify(Runner& runner, const Save& parent, const CommandLog& log,
                         const Claim& claim, VerifyClock clock,
                         std::span<const std::string> server_commands = {});

// Where in the log the runner resumes.
Result<size_t> resume_index(const Runner& runner, const CommandLog& log);

// Applies commands from `first` until one is refused or is stamped after `last_tick`, and returns
// the refusal. `first` is left at the command that it stopped on.
Result<std::optional<Refusal>> play_log(Runner& runner, const CommandLog& log, size_t& first,
                                        Tick last_tick, bool from_server = false);

Status apply_server_commands(Runner& runner, std::span<const std::string> commands);

Refusal refusal_of(const Runner& runner, uint64_t index, Tick tick, std::string_view command,
                   std::string reason);

}  // namespace reprise
