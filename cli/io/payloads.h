// Between files and the payloads of requests and replies.
#pragma once

#include <string>

#include "cli/io/files.h"
#include "replay/rules/library.h"
#include "reprise/v1/simulator.pb.h"

namespace reprise::cli {

// Whether its name ends in .json.
bool names_json(std::string_view path);

// A file as a payload: JSON if it is text, and otherwise bytes.
Result<v1::Payload> payload_of(std::string file);
Result<v1::Payload> read_payload(const std::string& path);
// A log is text unless it is plainly the bytes of a CommandLog.
Result<v1::Payload> read_log(const std::string& path);

// An argument that is JSON itself, or else names a file.
Result<std::string> inline_or_file(const std::string& argument);
Result<v1::Payload> inline_or_file_payload(const std::string& argument);

// The rules that a reply's save is under.
Result<const Rules*> rules_of(const Library& library, const v1::Payload& save);
// Stages a save's bytes, as JSON if the name ends in .json.
Status add_save(Outputs& outputs, const std::string& path, const Library& library,
                const std::string& save);

}  // namespace reprise::cli
