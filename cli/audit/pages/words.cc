#include "cli/audit/pages/words.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>

#include <algorithm>
#include <array>

#include "service/simulator/simulator.h"
#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/timestamp.h"

namespace reprise::cli::pages {
namespace {

constexpr size_t kMostCharacters = 300;

std::string shortened(std::string_view text) {
  const std::string_view kept = first_characters(text, kMostCharacters);
  return cat(kept, kept.size() < text.size() ? "…" : "");
}

// Whether it has only letters, digits and these marks, and so cannot pass for the words around it.
bool is_one_word(std::string_view text, std::string_view marks) {
  return !text.empty() && std::ranges::all_of(text, [&](char c) {
    return absl::ascii_isalnum(static_cast<unsigned char>(c)) || marks.find(c) != marks.npos;
  });
}

std::string spaced(std::string_view name) {
  if (!is_one_word(name, "-_")) return in_quotes(name);
  return absl::StrReplaceAll(snake_name(name), {{"_", " "}, {"-", " "}});
}

// The JSON of a message has its larger integers as strings.
std::optional<int64_t> integer_in(std::string_view text) {
  int64_t number = 0;
  if (absl::SimpleAtoi(std::string(text), &number) && cat(number) == text) return number;
  return std::nullopt;
}

bool says_nothing(const Json& json) {
  return (json.text.empty() || json.text == "0") && std::ranges::all_of(json.items, says_nothing);
}

std::string scalar_words(const Json& json) {
  // An enumerator begins with its type's name, which is most often its field's too.
  const std::string prefix = absl::AsciiStrToUpper(snake_name(json.key)) + '_';
  if (!json.text.starts_with(prefix)) return text_words(json.text);
  return spaced(absl::AsciiStrToLower(json.text.substr(prefix.size())));
}

// "3 × copper-ore", of an object that has only a name and how many.
std::optional<std::string> stack_words(const Json& json) {
  constexpr std::array<std::string_view, 4> kCounts = {"qty", "quantity", "count", "amount"};
  if (json.form != Json::Form::kObject || json.items.size() != 2) return std::nullopt;
  for (const size_t i : {0U, 1U}) {
    const Json& name = json.items[1 - i];
    if (std::ranges::count(kCounts, json.items[i].key) > 0 && integer_in(json.items[i].text) &&
        name.form == Json::Form::kString && !integer_in(name.text))
      return cat(scalar_words(json.items[i]), " × ", scalar_words(name));
  }
  return std::nullopt;
}

std::string member_words(const Json& member);

std::string value_words(const Json& json) {
  if (json.form != Json::Form::kObject && json.form != Json::Form::kArray)
    return scalar_words(json);
  if (std::optional<std::string> stack = stack_words(json)) return std::move(*stack);
  const bool is_list = json.form == Json::Form::kArray;
  std::vector<std::string> parts;
  for (const Json& item : json.items) {
    if (is_list) parts.push_back(value_words(item));
    if (!is_list && !says_nothing(item)) parts.push_back(member_words(item));
  }
  return join(parts, is_list ? " and " : ", ");
}

std::string member_words(const Json& member) {
  const std::string name = spaced(member.key);
  if (member.form == Json::Form::kBool) return member.text == "true" ? name : "not " + name;
  std::string value = value_words(member);
  const bool is_plural = name.ends_with('s') && !name.ends_with("ss") && !name.ends_with("us");
  if (is_plural && integer_in(member.text)) return cat(value, ' ', name);
  if (member.items.empty()) return cat(name, ' ', value);
  if (member.form == Json::Form::kArray && stack_words(member.items[0])) return value;
  return cat(name, " (", value, ')');
}

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = absl::ascii_toupper(static_cast<unsigned char>(text[0]));
  return text;
}

}  // namespace

std::string date_words(int64_t time, std::string_view format) {
  return absl::FormatTime(std::string(format), absl::FromUnixMillis(time), absl::UTCTimeZone());
}

std::string span_words(int64_t from, int64_t to) {
  std::string first = date_words(from);
  const std::string last = date_words(to);
  if (first == last) return first;
  return cat(first, " to ", from / kDayMs == to / kDayMs ? date_words(to, "%H:%M") : last);
}

std::string length_words(int64_t millis) {
  const int64_t unit = millis < 120'000 ? 1000 : 60'000;
  return format_duration(millis < unit ? millis : millis / unit * unit);
}

std::string in_quotes(std::string_view text) { return cat("“", shortened(text), "”"); }

std::string text_words(std::string_view text) {
  if (const std::optional<int64_t> number = integer_in(text)) return with_commas(*number);
  return is_one_word(text, "-_.") ? shortened(text) : in_quotes(text);
}

std::string attribution_words(std::string_view actor, std::string_view token,
                              std::string_view reason) {
  return cat(actor.empty() ? "By someone who gave no name" : "By " + in_quotes(actor),
             token.empty() ? "" : ", signed in as " + in_quotes(token),
             reason.empty() ? "" : ". Reason: " + in_quotes(reason), '.');
}

std::string title_words(std::string_view name) { return capitalised(spaced(name)); }

std::string json_words(std::string_view json) {
  const Result<Json> parsed = parse_json(json);
  if (!parsed) return in_quotes(json);
  const bool is_choice = parsed->form == Json::Form::kObject && parsed->items.size() == 1 &&
                         parsed->items[0].form == Json::Form::kObject;
  const std::string words = shortened(value_words(is_choice ? parsed->items[0] : *parsed));
  if (!is_choice) return words.empty() ? "nothing" : words;
  return cat(title_words(parsed->items[0].key), words.empty() ? "" : ": ", words);
}

std::string shell_word(std::string_view text) {
  if (is_one_word(text, "-_./:@")) return std::string(text);
  return cat('\'', absl::StrReplaceAll(std::string(text), {{"'", R"('\'')"}}), '\'');
}

Json text_values(std::initializer_list<std::pair<const char*, std::string_view>> members) {
  Json json = Json::object();
  for (const auto& [name, text] : members)
    json.add(name, text.empty() ? Json::boolean(false) : Json::string(std::string(text)));
  return json;
}

Json text_list(std::span<const std::string> texts) {
  Json json = Json::array();
  for (const std::string& text : texts) json.items.push_back(Json::string(text));
  return json;
}

}  // namespace reprise::cli::pages
