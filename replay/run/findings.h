// What the referee reports. These are messages of the API as well.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/kernel/schema/diff.h"
#include "sim/kernel/schema/fields.h"

namespace reprise {

// A report lists at most this many fields, commands or events of one kind.
inline constexpr size_t kMostListed = 200;

struct Refusal {
  uint64_t index = 0;
  Tick tick;
  std::string command;
  std::string reason;
};
REPRISE_FIELDS(Refusal, "A command that was not applied.",
               (1, index, "Its place in its log, from 0."), (2, tick),
               (3, command, "On one line, for a person."), (4, reason));

// A player's commands that could not be applied anywhere.
struct HandedBack {
  static constexpr size_t kMostListed = 4096;

  std::vector<Refusal> listed = {};
  uint64_t count = 0;
};

struct Moment {
  Tick tick;
  std::string text;
};
REPRISE_FIELDS(Moment, "A command, an event or a value at one tick, on one line for a person.",
               (1, tick), (2, text));

struct Divergence {
  Tick tick;
  Tick earliest_tick;
  Tick fields_tick;
  std::vector<Difference> fields;
  std::optional<Refusal> refusal;
  std::vector<Moment> commands_before;
  std::vector<Moment> events_before;
  std::string advice;
};
REPRISE_FIELDS(Divergence, "Where two accounts of a game part.",
               (1, tick, "The first tick at which they are known to differ."),
               (2, earliest_tick,
                "The first at which they may. It equals `tick` when that is exact."),
               (3, fields_tick,
                "The tick at which `fields` were compared, which may be a later keyframe's."),
               (4, fields, "In a check, left is the recording and right is this build."),
               (5, refusal, "Set if the rules refuse a recorded command."),
               (6, commands_before, "The last few up to `tick`."),
               (7, events_before, "Likewise, as this build makes them."),
               (8, advice, "What the recordings cannot tell, and how to record more."));

// The start of a text that a player may have made as long as they liked.
std::string clipped(std::string text);

// The fields that differ between two encodings of one type, at most kMostListed.
Result<std::vector<Difference>> diff_bytes(const Type& type, std::string_view left,
                                           std::string_view right);
// Likewise between two versions of a type.
Result<std::vector<Difference>> diff_bytes(const Type& left_type, std::string_view left,
                                           const Type& right_type, std::string_view right);

}  // namespace reprise
