// Looking into a replay.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "replay/file/playback.h"

namespace reprise {

// A moment, with what it tells of: an action, a field, or else an event. Those are valid only while
// a sink has it.
struct Sighting : Moment {
  Timestamp epoch;               // That was then in force.
  const Rules* rules = nullptr;  // Likewise. An action's may not be loaded.
  const Step* action = nullptr;
  const Difference* field = nullptr;  // Its value is `right`.
  std::string_view event = {};
  std::optional<Audience> audience = {};  // Of an event that was told.
};

using MomentSink = std::function<void(const Sighting&)>;

// A command, a server command, an epoch move or an upgrade, on one line.
std::string describe_action(const Replay& replay, const Steps& steps);

// An event that was told or mail that was posted, and to whom, on one line.
std::string describe_sent(const Rules& rules, const ToldEvent& told);
std::string describe_sent(const Rules& rules, const PostedMail& mail);

// Each gives what falls from tick `from` to tick `to`, in order.

// Needs no content.
Status list_actions(const Replay& replay, Tick from, Tick to, const MomentSink& sink);
Status list_events(const Replay& replay, Tick from, Tick to, const MomentSink& sink);
// The events that a room's seats were told.
Status list_told(const Replay& replay, Tick from, Tick to, const MomentSink& sink);
// The values at and under `path`: all at `from`, and then each as it changes.
Status list_history(const Replay& replay, std::string_view path, Tick from, Tick to,
                    const MomentSink& sink);

// Fills in the commands and events that led up to a divergence.
Status add_context(const Replay& replay, Divergence& divergence);

}  // namespace reprise
