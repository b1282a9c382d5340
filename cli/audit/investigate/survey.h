// An investigation's two passes: it reads every history once, and then holds each player to what is
// usual. What it learns of each waits on disk in between.
#pragma once

#include <map>
#include <mutex>

#include "cli/audit/investigate/copy_index.h"
#include "cli/audit/investigate/investigation.h"
#include "cli/audit/investigate/profiles.h"
#include "cli/audit/signs/population.h"

namespace reprise::cli {

class Survey {
 public:
  using Report = std::function<Status(const signs::Suspect& suspect)>;

  // It does what `investigation` asks, and fills in all but the suspects, whom `report` is given in
  // the order of their ids. With `is_alone`, only the player who is asked about is read.
  static Status run(App& app, Histories& histories, bool is_alone, Investigation& investigation,
                    const Report& report);

 private:
  struct Game {
    Clock clock = Clock::kNone;
    int64_t players = 0;
    signs::Population population;
  };

  Survey(App& app, Histories& histories, Investigation& investigation, CopyIndex copies,
         std::unique_ptr<Sql> scratch);

  Status read_everyone();
  Status read_players(std::span<const std::string> players, const std::function<void()>& on_read);
  Status keep(const std::string& player, const ProfiledPlayer& found);
  Status keep(const signs::Profile& profile);
  Status find_desyncs();
  Result<signs::Suspect> judge(signs::Profile profile);
  void add_notes(bool is_alone);

  App& app_;
  Histories& histories_;
  Investigation& investigation_;
  signs::Dates dates_;
  std::mutex mutex_;  // For the index of copies, while histories are read.
  CopyIndex copies_;
  std::unique_ptr<Sql> scratch_;
  std::map<std::string, Game> games_;
  int64_t players_begun_ = 0;
  int64_t rooms_ = 0;
};

}  // namespace reprise::cli
