// What one player gained by an exploit.
#pragma once

#include <string>
#include <vector>

#include "cli/audit/remedy/two_runs.h"

namespace reprise::cli {

struct Gain {
  int64_t time = 0;  // How far their history was played. The scores are of then.
  uint64_t seed = 0;
  std::vector<Score> scores;
  Departures departures;

  std::vector<Score> gained;  // Those that differ. Below 0 if the exploit cost them.
  // As the game says. Each is null if there is none.
  Json goods;
  Json command;
  // If it cannot say: where the played save and the mended one differ.
  std::vector<Difference> fields;
  std::string receipt;
  std::vector<std::string> doubts;  // Why the command may take too much.
  std::vector<std::string> notes;

  [[nodiscard]] bool changed() const {
    return !gained.empty() || !fields.empty() || goods.form != Json::Form::kNull ||
           command.form != Json::Form::kNull || departures.illegal_count > 0 ||
           departures.unposted_mail > 0;
  }
};

// Several threads may call at once.
Result<Gain> gain_of(App& app, Mend& mend, PricedPeriod period, const std::string& player);

}  // namespace reprise::cli
