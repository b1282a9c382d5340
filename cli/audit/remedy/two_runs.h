// One player's history, played as it was and, within a period, under a mend.
#pragma once

#include <optional>
#include <vector>

#include "cli/audit/remedy/lineage.h"
#include "cli/audit/remedy/mend.h"
#include "cli/audit/remedy/receipt.h"
#include "replay/file/playback.h"

namespace reprise::cli {

// A command that was applied, and that the mended run refuses.
struct LostCommand {
  Tick tick;
  Json command;
  std::string reason;
};

// How the mended run went otherwise, apart from its save.
struct Departures {
  std::vector<const StandIn*> stand_ins;  // Those that were played under.
  int64_t illegal_count = 0;
  std::optional<LostCommand> first_illegal;
  int64_t undelivered = 0;    // How many of those were server commands or mail.
  int64_t unposted_mail = 0;  // Pieces that only the played run posts.
};

// An always-on game is in the period by its save's own time, since a catch-up plays time that is
// long past. Any other is in it by the time of each entry. At an instant where two periods meet, an
// always-on game's commands are the later one's, and any other's entry is the earlier one's.
class TwoRuns {
 public:
  // `take_backs` are the earlier ones of this same gain. Only the played run is given them.
  TwoRuns(const Library& library, Mend& mend, PricedPeriod period, const Lineage& lineage,
          std::vector<v1::QueuedCommand> take_backs);
  TwoRuns(const TwoRuns&) = delete;
  TwoRuns& operator=(const TwoRuns&) = delete;

  // Pages come in order, from any that starts before the period.
  Status follow(const v1::ListHistoryResponse& page);
  [[nodiscard]] bool is_over() const { return stage_ == Stage::kAfter; }

  // Null until a page of the lineage has come.
  [[nodiscard]] const Runner* played() const { return played_ ? &*played_ : nullptr; }
  // How far it has got.
  [[nodiscard]] int64_t time() const;
  // The part of the period from the first play that was mended to the last that there was.
  [[nodiscard]] PricedPeriod priced() const;
  [[nodiscard]] const Departures& departures() const { return departures_; }

  // The played save, less every take-back, and then the mended one. Both are under one pack, so
  // that a changed price is no gain to someone who only holds the goods. There are none if no play
  // was mended.
  [[nodiscard]] Result<std::vector<Runner>> saves_to_compare() const;

 private:
  enum class Stage : uint8_t { kBefore, kWithin, kAfter };

  struct StageEnd {
    Tick tick;
    bool has_its_commands = false;  // Or else they are the next stage's.
  };

  [[nodiscard]] bool is_always_on() const {
    return played_ && played_->info().clock == Clock::kAlwaysOn;
  }
  Status start_page(Save start, const v1::HistoryEntry& first);
  Status take(const Step& step);
  Status play_to(Tick until);
  [[nodiscard]] std::optional<StageEnd> end_of_stage(Tick until) const;
  Status play_both(std::span<const Action> commands, Tick until);
  Status follow_pack();
  Status play_mended(std::span<const Action> commands, Tick until);
  bool is_take_back(const Action& command);
  void note_refusal(const Action& command, std::string reason);

  const Library& library_;
  Mend& mend_;
  PricedPeriod period_;
  const Lineage& lineage_;
  std::vector<v1::QueuedCommand> take_backs_;  // Those that the played run has not had yet.
  const Budget budget_{.most_ticks = kLastTick};

  Stage stage_ = Stage::kBefore;
  uint64_t counter_ = 0;  // Of the entry that is being played, as is the next.
  int64_t entry_time_ = 0;
  std::vector<Action> commands_;  // Read, and not yet played.
  std::optional<Runner> played_;
  std::optional<Runner> mended_;     // From the first play under a faulty pack.
  int64_t mended_from_ = 0;          // A time.
  std::optional<Tick> last_shared_;  // Of the last command that both runs were given.
  Departures departures_;
};

}  // namespace reprise::cli
