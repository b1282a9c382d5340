#include "cli/commands/as_text.h"

#include <google/protobuf/text_format.h>
#include <google/protobuf/unknown_field_set.h>

#include "cli/io/print.h"
#include "replay/analysis/inspect.h"
#include "replay/rules/forms.h"
#include "service/simulator/convert.h"
#include "sim/kernel/base/hash.h"

namespace reprise::cli {
namespace {

// A script's message is JSON, and one from C++ has only its fields' numbers.
std::string unnamed_message(std::string_view bytes, JsonLayout layout) {
  if (const Result<Json> json = parse_json(bytes); json && trim(bytes) == bytes)
    return print_json(*json, layout);
  google::protobuf::UnknownFieldSet fields;
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(layout == JsonLayout::kOneLine);
  std::string text;
  const bool is_read = fields.ParseFromString(std::string(bytes)) &&
                       printer.PrintUnknownFieldsToString(fields, &text);
  return is_read ? std::string(trim(text)) : to_base64(bytes);
}

void print_unnamed_fields(std::string_view bytes, std::string_view prefix) {
  const std::string text = unnamed_message(bytes, JsonLayout::kIndented);
  for (const std::string_view line : split_lines(text)) say(prefix, line);
}

void print_envelope(const Save& save) {
  say("game ", save.game, ", rules ", save.rules_version, ", content ", save.content_hash);
  say("tick ", save.tick.count, ", epoch ", format_timestamp(save.epoch), ", ",
      counted(static_cast<int64_t>(save.commands_applied), "command"), " applied");
  say("counter ", save.counter, ", parent ", save.parent_hash.empty() ? "none" : save.parent_hash,
      ", seed ", save.seed, save.imported ? ", imported" : "",
      save.seal ? ", sealed by " + save.seal->key_id : "");
  if (save.room) print_room_terms(*save.room, "");
}

void print_unnamed_save(const Save& save) {
  print_envelope(save);
  if (!save.setup.data.empty())
    say("setup ", unnamed_message(save.setup.data, JsonLayout::kOneLine));
  say("state, as far as it can be read without these rules; give them with --plugin");
  if (save.state) print_unnamed_fields(save.state->data, "  ");
}

void print_action(const Replay& replay, const Steps& steps) {
  const Step& step = steps.get();
  const bool is_command = step.is == Step::Is::kCommand || step.is == Step::Is::kServerCommand;
  const bool is_unnamed = is_command && !replay.rules_at(steps);
  say(step.tick.count, ' ', describe_action(replay, steps),
      is_unnamed ? ' ' + unnamed_message(step.command, JsonLayout::kOneLine) : "");
}

Status print_keyframe(const Replay& replay, const Steps& steps) {
  const std::string& state = std::get<Keyframe>(*steps.get().record).save.state->data;
  const std::string prefix = cat(steps.get().tick.count, " keyframe ");
  if (const auto rules = replay.rules_at(steps))
    return print_fields((*rules)->state_type(), state, prefix);
  print_unnamed_fields(state, prefix);
  return {};
}

}  // namespace

Status print_fields(const Type& type, std::string_view bytes, std::string_view prefix) {
  REPRISE_LET(const Value value, value_from_bytes(type, bytes));
  for (const Difference& field : flatten(type, value)) say(prefix, field.path, " = ", field.right);
  return {};
}

void print_room_terms(const RoomTerms& room, std::string_view indent) {
  say(indent, "a room of ", counted(room.ticks_per_second, "tick"), " a second, commitment ",
      printable(room.commitment));
}

Status print_save(const Rules& rules, const Save& save) {
  if (!save.state) return fail("the save holds no state");
  REPRISE_LET(const std::string state,
              at(canonicalise(rules.state_type(), save.state->data), "state"));
  print_envelope(save);
  if (!save.setup.data.empty()) say("setup ", summarise_bytes(rules.setup_type(), save.setup.data));
  say("state ", to_hex(hash_bytes(state)));
  return print_fields(rules.state_type(), state, "  ");
}

bool print_save_without_rules(const Library& library, const v1::Payload& payload) {
  const Result<Save> save = save_from(library, payload);
  if (save && !save->game.empty() && !library.rules(save->game, save->rules_version)) {
    print_unnamed_save(*save);
    return true;
  }
  // JSON is read by its rules' types.
  if (save || !payload.has_json() || save.error().code != ErrorCode::kNotFound) return false;
  print_unnamed_fields(trim(payload.json()), "");
  return true;
}

Status print_replay(const Replay& replay) {
  const Save& start = replay.file.header().start;
  if (const Result<const Rules*> rules = replay.rules()) {
    REPRISE_TRY(print_save(**rules, start));
  } else {
    print_unnamed_save(start);
  }
  REPRISE_LET(Steps steps, Steps::from(replay.file));
  while (!steps.done()) {
    const Step& step = steps.get();
    if (step.is_action()) print_action(replay, steps);
    if (step.is == Step::Is::kHash) say(step.tick.count, " hash ", to_hex(step.hash));
    if (step.is == Step::Is::kKeyframe) REPRISE_TRY(print_keyframe(replay, steps));
    if (step.changes != nullptr) {
      for (const Difference& field : step.changes->fields)
        say(step.tick.count, "   ", field.path, " = ", field.right);
    }
    REPRISE_TRY(steps.next());
  }
  return {};
}

}  // namespace reprise::cli
