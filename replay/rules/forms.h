// Saves, claims and command logs in their two forms, bytes and JSON.
#pragma once

#include <string>
#include <string_view>

#include "replay/rules/library.h"
#include "replay/rules/save.h"
#include "sim/kernel/base/json.h"

namespace reprise {

// For a file whose form is not known. A few binary messages begin as JSON does.
bool is_json_save(std::string_view file);

Result<Save> save_from_bytes(std::string_view bytes);
Result<Save> save_from_json(const Library& library, std::string_view text);
// In whichever form it is.
Result<Save> read_save(const Library& library, std::string_view file);

Result<Json> save_to_json(const Rules& rules, const Save& save);

// JSON Lines of LoggedCommand and of `{"mark": TICK}`, or one CommandLog. Ids are not looked up: an
// unknown one makes a command illegal, not its log unreadable.
Result<CommandLog> log_from_json(const Rules& rules, std::string_view text);
Result<std::string> log_to_json_lines(const Rules& rules, const CommandLog& log);

// XXH3 of a canonical save without its seal, in hex.
std::string save_hash(const Save& save);

// A message's bytes on one line, for a person.
std::string summarise_bytes(const Type& type, std::string_view bytes);

// A message with each id under its name in `catalog`. One that cannot be carried stays as it is.
std::string with_renames(const Type& type, const Catalog& catalog, std::string_view bytes);

}  // namespace reprise
