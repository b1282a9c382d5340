#pragma once

#include <string>

#include "cli/audit/signs/sign.h"

namespace reprise::signs {

enum class Measure : uint8_t {
  kUnspecified,
  kCuts,
  kQuickCuts,
  kUnconnected,
  kUnattended,
  kInputRate,
  kBeat,
  kAwake,
  kRise
};
REPRISE_ENUM(Measure, "What is measured.", kUnspecified, kCuts, kQuickCuts, kUnconnected,
             kUnattended, kInputRate, kBeat, kAwake, kRise);

// The most that one player reached of some measure. It means something only beside other players'.
struct Peak {
  Measure measure = Measure::kUnspecified;
  int64_t value = -1;  // Below 0 if there was too little to measure.
  Passage passage = {};
  // Of a rise: which score, and how many bits it had before.
  std::string score = {};
  uint32_t stage = 0;

  void raise(int64_t reached, const Bookmark& from, const Bookmark& to) {
    if (reached <= value) return;
    value = reached;
    passage.from = from;
    passage.to = to;
  }
};
REPRISE_FIELDS(Peak, "The most of a measure.", (1, measure), (2, value), (3, passage), (4, score),
               (5, stage));

}  // namespace reprise::signs
