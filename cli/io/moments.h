// Commands and events as data, for output that would otherwise have only their one-line summaries.
#pragma once

#include "replay/analysis/inspect.h"
#include "reprise/v1/simulator.pb.h"
#include "sim/kernel/base/json.h"

namespace reprise::cli {

// As a log has it. Null if it does not read.
Json command_json(const Rules& rules, std::string_view command);

// The value of a text that is JSON, or else the text.
Json json_or_text(const std::string& text);

// Adds its `time`, its `kind` and what it holds to a row.
void add_data(Json& row, const Replay& replay, const Sighting& seen);

// The command that a refusal is about. Null if it is not there, or is over 16 KiB.
Json refused_command(const Replay& replay, const v1::Refusal& refusal);
Json refused_command(const Rules& rules, const CommandLog& log, const v1::Refusal& refusal);

// Finds each of a reply's moments in the replay, in order, and adds what it holds to its row.
void add_data_of(Json& rows, const google::protobuf::RepeatedPtrField<v1::Moment>& moments,
                 const Replay& replay, decltype(list_actions) list);
// Likewise for all that a divergence tells of. `parted` is its JSON.
void add_data_of(Json& parted, const v1::Divergence& divergence, const Replay& replay);

}  // namespace reprise::cli
