#include "replay/analysis/trust.h"

namespace reprise {

Result<JudgedReplay> judge_replay(const Replay& replay, const TrustTerms& terms) {
  JudgedReplay judged{{.origin = Origin::kUnproven}};
  if (!terms.sealed) judged.doubts.push_back(terms.sealed.error().message);
  const std::optional<RoomTerms>& room = replay.file.header().start.room;
  if (terms.commitment && (!room || room->commitment != *terms.commitment)) {
    judged.doubts.emplace_back(room ? "its commitment is not the one given"
                                    : "it has no commitment, since it is not a room's");
  }
  Result<Checked> run = check(replay, terms.sealed.value_or(false));
  if (!run) {
    const bool is_suspect = terms.untrusted || terms.commitment;
    if (!is_suspect || run.error().code != ErrorCode::kInvalid) return Failure(run.error());
    // The checksums held, so someone wrote this on purpose: a start or a pack that cannot be.
    judged.doubts.push_back(cat("it cannot have been played: ", printable(run.error().message)));
    return judged;
  }

  const Checked& checked = judged.checked = std::move(*run);
  std::vector<std::string>& against = terms.untrusted ? judged.doubts : judged.untrusted_doubts;
  if (!is_proven(checked.origin)) {
    against.emplace_back(
        "its start is unproven: it is neither fresh from its seed nor sealed by a trusted key");
  }
  if (checked.content_source == ContentSource::kReplay)
    against.emplace_back("its content is known only from the file itself");
  if (checked.server_command_count > 0)
    against.push_back(cat("it holds server commands (", checked.server_command_count, ')'));
  // A player could otherwise pick the best pack for each part of a run, and collect its refunds.
  if (checked.upgrade_count > 0)
    against.push_back(cat("it moves to other content or rules (", checked.upgrade_count, ')'));
  // Its epoch is from the player's own clock, which may be hours wrong.
  constexpr int64_t kClockSlackMs = 86'400'000;
  if (terms.now && checked.end_time > *terms.now + kClockSlackMs) {
    against.push_back(cat("it ends in the future, at ",
                          format_timestamp(Timestamp::from_millis(checked.end_time))));
  }
  return judged;
}

}  // namespace reprise
