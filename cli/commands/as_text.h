// Saves and replays as lines of text, in a stable order.
//
// Git gives up a whole diff or log if one file cannot be turned into text. So where a file's rules
// are not loaded, the game's own messages are shown as far as they can be read without them.
#pragma once

#include <string_view>

#include "replay/file/playback.h"
#include "reprise/v1/simulator.pb.h"

namespace reprise::cli {

// One `path = value` to a line, in the order of the schema.
Status print_fields(const Type& type, std::string_view bytes, std::string_view prefix = "");
void print_room_terms(const RoomTerms& room, std::string_view indent);

Status print_save(const Rules& rules, const Save& save);
// It prints nothing, and gives false, unless this is a save whose rules are not loaded.
bool print_save_without_rules(const Library& library, const v1::Payload& payload);

// All that was recorded but the build and the platform, so that equal runs read the same.
Status print_replay(const Replay& replay);

}  // namespace reprise::cli
