// What goes from one version of a game's rules to another, apart from the state, which the newer
// rules migrate themselves.
#pragma once

#include <string>
#include <string_view>

#include "replay/rules/rules.h"

namespace reprise {

// Refuses a pair of rules between which no save could move, whatever it holds.
Status check_succession(const Rules& from, const Rules& to);

// A save's setup in the type of the new rules, without its retired fields.
Result<std::string> carry_setup(const Rules& from, const Rules& to, std::string_view setup);

// A command that was written under `from`, as `to` names its fields and ids. It fails, with a
// reason for the player, if any part would be lost or would mean something else.
Result<std::string> carry_command(const Rules& from, const Pack& to, std::string_view command);

}  // namespace reprise
