#include "cli/terminal/parse_command.h"

#include <absl/strings/match.h>

#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/script_json.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise::cli {
namespace {

std::string_view take_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find(' '));
  line = trim(line.substr(word.size()));
  return word;
}

// `plant 3` is {"plant": 3}, and `e4` is "e4".
Result<std::string> parse_script_command(std::string_view line) {
  const auto value_of = [](std::string_view text) -> Result<Json> {
    Result<Json> json = parse_json(text);
    return json || looks_like_json(text) ? json : Json::string(std::string(text));
  };
  if (looks_like_json(line) || line.starts_with('"') || line.find(' ') == std::string_view::npos)
    return value_of(line).map(script_text);
  const std::string_view key = take_word(line);
  REPRISE_LET(Json value, value_of(line));
  Json json = Json::object();
  json.add(std::string(key), std::move(value));
  return script_text(json);
}

}  // namespace

Result<std::string> parse_command(const Type& command, std::string_view line) {
  if (!is_utf8(line)) return fail(quote(line), " is not UTF-8 text");
  line = trim(line);
  if (command.kind == Kind::kJson) return parse_script_command(line);
  if (line.starts_with('{'))
    return parse_json(line).and_then(
        [&](const Json& json) { return json_to_bytes(command, json); });
  const std::string_view name = take_word(line);
  REPRISE_LET(const size_t index, require_field(command, name));
  const Type& arguments = *command.fields()[index].type;
  Json json = Json::object();
  Json& given = json.add(std::string(name), Json::object());
  for (size_t position = 0; !line.empty(); ++position) {
    // The last argument may have spaces in it, as a name does.
    const bool is_last = position + 1 == arguments.field_count;
    const std::string_view word = is_last ? std::exchange(line, {}) : take_word(line);
    if (const size_t equals = word.find('='); equals != std::string_view::npos) {
      given.add(std::string(word.substr(0, equals)),
                Json::string(std::string(word.substr(equals + 1))));
    } else if (position < arguments.field_count) {
      given.add(arguments.fields()[position].name, Json::string(std::string(word)));
    } else {
      return fail(name, " takes no ", quote(word));
    }
  }
  return json_to_bytes(command, json);
}

std::string command_usage(const Field& command) {
  std::string usage = command.name;
  for (const Field& argument : command.type->fields()) usage += cat(' ', argument.name, "=VALUE");
  return usage;
}

bool asks_for_help(std::string_view line) {
  line = trim(line);
  if (line.starts_with(':')) line.remove_prefix(1);
  return line == "?" || absl::EqualsIgnoreCase(std::string(line), "help");
}

}  // namespace reprise::cli
