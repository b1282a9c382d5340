#include "cli/io/payloads.h"

#include "replay/rules/forms.h"
#include "service/simulator/convert.h"
#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise::cli {
namespace {

// A JSON payload must be UTF-8, so a byte that is not is named here, with its place.
Result<v1::Payload> text_payload(std::string_view file) {
  v1::Payload payload;
  payload.set_json(normalise_text(file));
  if (is_utf8(payload.json())) return payload;
  std::string_view rest = payload.json();
  size_t number = 1;
  while (const std::optional<char32_t> point = take_code_point(rest))
    number += *point == '\n' ? 1U : 0U;
  return fail("line ", number, ": it is not UTF-8 text");
}

}  // namespace

bool names_json(std::string_view path) {
  const size_t dot = path.rfind('.');
  return dot != std::string_view::npos && same_name(path.substr(dot), ".json");
}

Result<v1::Payload> payload_of(std::string file) {
  if (is_json_save(file)) return text_payload(file);
  v1::Payload payload;
  payload.set_data(std::move(file));
  return payload;
}

Result<v1::Payload> read_payload(const std::string& path) {
  REPRISE_LET(std::string file, read_file(path));
  return at(payload_of(std::move(file)), printable(path));
}

Result<v1::Payload> read_log(const std::string& path) {
  v1::Payload payload;
  if (path.empty()) return payload;
  REPRISE_LET(std::string file, read_file(path));
  if (!decode<CommandLog>(file)) return at(text_payload(file), printable(path));
  payload.set_data(std::move(file));
  return payload;
}

Result<std::string> inline_or_file(const std::string& argument) {
  if (trim(argument).starts_with('{')) return argument;
  REPRISE_LET(std::string file, read_file(argument));
  // It would pass for a message with nothing set.
  if (file.empty()) return fail(input_name(argument), ": it is empty");
  return file;
}

Result<v1::Payload> inline_or_file_payload(const std::string& argument) {
  REPRISE_LET(std::string file, inline_or_file(argument));
  if (file == argument) return payload_of(std::move(file));
  return at(payload_of(std::move(file)), input_name(argument));
}

Result<const Rules*> rules_of(const Library& library, const v1::Payload& save) {
  REPRISE_LET(const Save read, save_from(library, save));
  return library.rules(read.game, read.rules_version);
}

Status add_save(Outputs& outputs, const std::string& path, const Library& library,
                const std::string& save) {
  if (!names_json(path)) return outputs.add(path, save);
  v1::Payload payload;
  payload.set_data(save);
  REPRISE_LET(const Rules* rules, rules_of(library, payload));
  REPRISE_LET(const Json json, bytes_to_json(rules->save_type(), save));
  return outputs.add(path, print_json(json, JsonLayout::kIndented) + '\n');
}

}  // namespace reprise::cli
