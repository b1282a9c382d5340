#include "cli/audit/signs/sign.h"

#include <array>

#include "sim/kernel/schema/timestamp.h"

namespace reprise::signs {

const SignWords& words_for(SignKind kind) {
  static constexpr std::array<SignWords, 11> kWords = {{
      {},
      {"failed-claim", "A failed claim",
       "A rare fault in the game's client, or a damaged save, fails in the same way."},
      {"copied", "A copied log",
       "It shows who reached us first, not who made the log. One person may have both accounts."},
      {"slow-motion", "Slow motion",
       "A device that is too slow for the game, and does not make up the time, looks the same."},
      {"often-cut", "Claims often ahead of the clock",
       "A device whose clock runs fast looks the same. The time that was cut earned nothing."},
      {"unconnected", "A long stretch with no connection",
       "A game left open with no network looks the same, and earns the same."},
      {"fast-input", "Fast input",
       "A turbo button, an aid to access or a worn switch looks the same."},
      {"even-input", "Even input", "A key that repeats, or an aid to access, looks the same."},
      {"no-sleep", "Play with no sleep", "People who share an account look the same."},
      {"foresight", "Luck past belief",
       "Going back to an earlier save, or a game that reports the wrong odds, looks the same."},
      {"fast-score", "A score that rose very fast",
       "A rare windfall, or a fair way to play that few have found, looks the same."},
  }};
  return kWords[static_cast<size_t>(kind)];
}

std::string date_of(const Bookmark& place) {
  const std::string time = format_timestamp(Timestamp::from_millis(place.time));
  return cat(time.substr(0, 10), ' ', time.substr(11, 5), " UTC");
}

}  // namespace reprise::signs
