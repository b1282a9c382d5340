// What the commands print. All of it goes through `printable`, so a player's text cannot drive the
// terminal.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "reprise/v1/simulator.pb.h"
#include "sim/kernel/game/values.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise::cli {

void print_text(std::string_view text);

// One line on standard output.
template <class... Parts>
void say(const Parts&... parts) {
  print_text(cat(parts..., '\n'));
}

// One line on standard error.
void complain(std::string_view message);

// A payload of a reply, and the type that it holds.
struct Inline {
  std::string_view key;
  const Type* type;
};

// A message in proto3 JSON, with its defaults. Each payload named is replaced by the JSON of what
// it holds.
Result<Json> message_json(const google::protobuf::Message& message,
                          std::initializer_list<Inline> payloads = {});
Status print_reply(const google::protobuf::Message& message,
                   std::initializer_list<Inline> payloads = {});
void print_line(const Json& json);
// The line that stands for an input that could not be judged.
void print_error_line(std::string_view message);

// A described type in the same form.
template <class T>
Json json_of(const T& value) {
  return bytes_to_json(kTypeOf<T>, encode(value)).value_or(Json());
}

// An object of numbers by name. A cell of CSV holds it as JSON.
Json scores_json(std::span<const Score> scores);

// "VERDICT_AHEAD_OF_CLOCK", less its first `prefix_words`, becomes "ahead-of-clock".
std::string enum_word(std::string_view name, int prefix_words = 1);

// "1 tick", "2,000 ticks".
std::string counted(int64_t count, std::string_view noun);

// "+2,000", "-1", "0".
std::string signed_number(int64_t n);

std::string padded(std::string_view text, size_t width);

using Differences = google::protobuf::RepeatedPtrField<v1::Difference>;

void print_scores(const google::protobuf::RepeatedPtrField<v1::Score>& scores);
void print_differences(const Differences& fields, std::string_view left, std::string_view right);
std::string describe(const v1::Refusal& refusal);
// "at tick 12", or "between ticks 1 and 12".
std::string when(const v1::Divergence& divergence);
void print_divergence(const v1::Divergence& divergence, std::string_view left,
                      std::string_view right);

}  // namespace reprise::cli
