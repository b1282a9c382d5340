#include "cli/io/print.h"

#include <google/protobuf/stubs/common.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <cstdio>

namespace reprise::cli {
namespace {

constexpr int kMostShown = 20;

Result<Json> payload_json(const Json& payload, const Type& type) {
  if (payload.find("json") != nullptr) return payload;
  const Json* data = payload.find("data");
  return bytes_to_json(type, from_base64(data == nullptr ? "" : data->text).value_or(""));
}

// A payload that is JSON already needs no type.
void inline_json_payloads(Json& json) {
  const Json* text =
      json.form == Json::Form::kObject && json.items.size() == 1 ? json.find("json") : nullptr;
  if (Result<Json> held = text == nullptr ? fail("") : parse_json(text->text)) {
    held->key = std::move(json.key);
    json = std::move(*held);
    return;
  }
  for (Json& item : json.items) inline_json_payloads(item);
}

void print_moments(std::string_view title,
                   const google::protobuf::RepeatedPtrField<v1::Moment>& moments) {
  if (!moments.empty()) say("  ", title);
  for (const v1::Moment& moment : moments)
    say("    ", padded(cat(moment.tick()), 8), ' ', moment.text());
}

}  // namespace

void print_text(std::string_view text) { std::fputs(printable(text, true).c_str(), stdout); }

void complain(std::string_view message) {
  std::fflush(stdout);
  std::fputs(cat("reprise: ", printable(message, true), '\n').c_str(), stderr);
}

Result<Json> message_json(const google::protobuf::Message& message,
                          std::initializer_list<Inline> payloads) {
  google::protobuf::util::JsonPrintOptions style;
#if GOOGLE_PROTOBUF_VERSION >= 5026000
  style.always_print_fields_with_no_presence = true;
#else
  style.always_print_primitive_fields = true;
#endif
  std::string text;
  if (!google::protobuf::util::MessageToJsonString(message, &text, style).ok())
    return fail("the reply has no JSON form");
  REPRISE_LET(Json json, parse_json(text));
  for (const Inline& payload : payloads) {
    Json* member = json.find(payload.key);
    if (member == nullptr || payload.type == nullptr) continue;
    REPRISE_LET(*member, payload_json(*member, *payload.type));
    member->key = payload.key;
  }
  inline_json_payloads(json);
  return json;
}

Status print_reply(const google::protobuf::Message& message,
                   std::initializer_list<Inline> payloads) {
  return message_json(message, payloads).map(print_line);
}

void print_line(const Json& json) { std::puts(print_json(json).c_str()); }

void print_error_line(std::string_view message) {
  Json json = Json::object();
  json.add("error", Json::string(std::string(message)));
  print_line(json);
}

Json scores_json(std::span<const Score> scores) {
  Json json = Json::object();
  for (const Score& score : scores) json.add(score.name, Json::number(score.value));
  return json;
}

std::string enum_word(std::string_view name, int prefix_words) {
  for (; prefix_words > 0; --prefix_words) name.remove_prefix(name.find('_') + 1);
  std::string word;
  for (const char c : name) word += c == '_' ? '-' : static_cast<char>(std::tolower(c));
  return word;
}

std::string counted(int64_t count, std::string_view noun) {
  return cat(with_commas(count), ' ', noun, count == 1 ? "" : "s");
}

std::string signed_number(int64_t n) { return cat(n > 0 ? "+" : "", with_commas(n)); }

std::string padded(std::string_view text, size_t width) {
  return cat(text, std::string(width - std::min(width, count_characters(text)), ' '));
}

void print_scores(const google::protobuf::RepeatedPtrField<v1::Score>& scores) {
  constexpr size_t kWidth = 88;
  std::string line;
  for (const v1::Score& score : scores) {
    const std::string part = cat(score.name(), ' ', score.value());
    if (line.size() + part.size() > kWidth) {
      say(line, ',');
      line = cat("          ", part);
    } else {
      line += cat(line.empty() ? "  scores: " : ", ", part);
    }
  }
  if (!line.empty()) say(line);
}

void print_differences(const Differences& fields, std::string_view left, std::string_view right) {
  for (int i = 0; i < std::min(fields.size(), kMostShown); ++i) {
    say("    ", fields[i].path(), ": ", left, ' ', fields[i].left(), ", ", right, ' ',
        fields[i].right());
  }
  if (fields.size() > kMostShown) say("    and more, which --json lists");
}

std::string describe(const v1::Refusal& refusal) {
  return cat("command ", refusal.index(), " at tick ", refusal.tick(), ", ", refusal.command(),
             ": ", refusal.reason());
}

std::string when(const v1::Divergence& divergence) {
  if (divergence.earliest_tick() == divergence.tick()) return cat("at tick ", divergence.tick());
  return cat("between ticks ", divergence.earliest_tick(), " and ", divergence.tick());
}

void print_divergence(const v1::Divergence& divergence, std::string_view left,
                      std::string_view right) {
  if (divergence.has_refusal()) say("  the rules refuse ", describe(divergence.refusal()));
  if (!divergence.fields().empty()) say("  fields at tick ", divergence.fields_tick(), ':');
  print_differences(divergence.fields(), left, right);
  print_moments("commands before:", divergence.commands_before());
  print_moments("events before:", divergence.events_before());
  if (!divergence.advice().empty()) say("  ", divergence.advice());
}

}  // namespace reprise::cli
