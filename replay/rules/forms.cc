#include "replay/rules/forms.h"

#include <algorithm>

#include "replay/rules/magic.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/content/rename.h"
#include "sim/kernel/math/decimal.h"
#include "sim/kernel/schema/diff.h"
#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise {
namespace {

const Json* member(const Json& object, std::string_view name) {
  for (const Json& item : object.items) {
    if (same_name(item.key, name)) return &item;
  }
  return nullptr;
}

Result<LoggedCommand> logged_command(const Rules& rules, const Json& json) {
  REPRISE_LET(const std::string bytes, json_to_bytes(rules.logged_command_type(), json));
  if (member(json, "command") == nullptr) return fail("the key \"command\" is missing");
  return decode<LoggedCommand>(bytes);
}

bool is_whole_log(const Json& json) {
  return member(json, "commands") != nullptr || member(json, "marks") != nullptr ||
         member(json, "firstIndex") != nullptr;
}

}  // namespace

bool is_json_save(std::string_view file) {
  // Other text is taken for JSON too, so that its error gives a line and a column.
  const bool is_text = !file.empty() && std::ranges::all_of(file, [](char c) {
    return static_cast<uint8_t>(c) >= ' ' || c == '\n' || c == '\r' || c == '\t';
  });
  return (is_text || looks_like_json(file)) && !decode<Save>(file);
}

Result<Save> save_from_bytes(std::string_view bytes) {
  if (bytes.empty()) return fail("it is empty");
  if (is_replay(bytes)) return fail("it is a replay, not a save");
  return at(decode<Save>(bytes), "it is not a whole save");
}

Result<Save> save_from_json(const Library& library, std::string_view text) {
  REPRISE_LET(const Json json, parse_json(text));
  const Json* game = member(json, "game");
  if (game == nullptr) return fail("this is not a save: it has no key \"game\"");
  const Json* version = member(json, "rulesVersion");
  const uint64_t number = version == nullptr ? 0 : parse_unsigned(version->text).value_or(0);
  REPRISE_LET(const Rules* rules, library.rules(game->text, static_cast<uint32_t>(number)));
  REPRISE_LET(const std::string bytes, json_to_bytes(rules->save_type(), json));
  return decode<Save>(bytes);
}

Result<Save> read_save(const Library& library, std::string_view file) {
  return is_json_save(file) ? save_from_json(library, file) : save_from_bytes(file);
}

Result<Json> save_to_json(const Rules& rules, const Save& save) {
  return bytes_to_json(rules.save_type(), encode(save));
}

Result<CommandLog> log_from_json(const Rules& rules, std::string_view text) {
  CommandLog log;
  REPRISE_TRY(for_each_json_line(text, [&](const JsonLine& line, size_t count) -> Status {
    if (count == 1 && is_whole_log(line.json)) {
      REPRISE_LET(const std::string bytes, json_to_bytes(rules.log_type(), line.json));
      REPRISE_LET(log, decode<CommandLog>(bytes));
    } else if (const Json* mark = member(line.json, "mark");
               mark != nullptr && line.json.items.size() == 1) {
      REPRISE_LET(log.marks.emplace_back().count,
                  at(parse_scaled(mark->text, 0), "line ", line.number, ": mark"));
    } else {
      REPRISE_LET(log.commands.emplace_back(),
                  at(logged_command(rules, line.json), "line ", line.number));
    }
    return {};
  }));
  return log;
}

Result<std::string> log_to_json_lines(const Rules& rules, const CommandLog& log) {
  std::string lines;
  for (const LoggedCommand& entry : log.commands) {
    Json line = Json::object();
    line.add("tick", Json::number(entry.tick.count));
    REPRISE_LET(Json command,
                bytes_to_json(rules.command_type(), entry.command.data, Zeros::kLeftOut));
    line.add("command", std::move(command));
    lines += print_json(line) + '\n';
  }
  for (const Tick mark : log.marks) lines += cat(R"({"mark":)", mark.count, "}\n");
  return lines;
}

std::string save_hash(const Save& save) {
  if (!save.seal) return to_hex(hash_bytes(encode(save)));
  Save bare = save;
  bare.seal.reset();
  return save_hash(bare);
}

std::string summarise_bytes(const Type& type, std::string_view bytes) {
  const Result<Value> value = value_from_bytes(type, bytes);
  return value ? summarise(type, *value) : cat("(unreadable: ", value.error().message, ')');
}

std::string with_renames(const Type& type, const Catalog& catalog, std::string_view bytes) {
  const auto renames = [](const IdTable& ids) { return !ids.renames.empty(); };
  if (std::ranges::any_of(catalog.kinds, renames)) {
    Result<Value> value = value_from_bytes(type, bytes);
    if (value && carry_ids(type, catalog, *value)) return value_to_bytes(type, *value);
  }
  return std::string(bytes);
}

}  // namespace reprise
