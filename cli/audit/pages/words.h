// Dates, commands and names as the pages put them, for a reader who is no programmer.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "service/simulator/convert.h"
#include "sim/kernel/base/json.h"

namespace reprise::cli::pages {

// Of a message that the engine made, whose times are sound.
template <class Time>
int64_t millis_of(const Time& time) {
  return millis_from(time).value_or(0);
}

// In UTC, by a format of `strftime`.
std::string date_words(int64_t time, std::string_view format = "%-d %b %Y, %H:%M");
// "2 Mar 2026, 09:00 to 11:30", with the second date only if it is another.
std::string span_words(int64_t from, int64_t to);
// "45 min": as `format_duration`, but no finer than a reader cares for.
std::string length_words(int64_t millis);

// Someone else's text, in quotes and no longer than a few lines.
std::string in_quotes(std::string_view text);
// The same, except that a number or a plain word has no quotes.
std::string text_words(std::string_view text);

// Who did something, under the name of which token, and why. Any may be empty.
std::string attribution_words(std::string_view actor, std::string_view token,
                              std::string_view reason);

// "settleBout" and "total-xp" become "Settle bout" and "Total xp".
std::string title_words(std::string_view name);

// Any game's command, event or mail. `{"grant": {"coins": 90}}` becomes "Grant: 90 coins".
std::string json_words(std::string_view json);

// One word of a shell's command line, whatever it holds.
std::string shell_word(std::string_view text);

// Values for a template. An empty text is false there, so that its section is left out.
Json text_values(std::initializer_list<std::pair<const char*, std::string_view>> members);
Json text_list(std::span<const std::string> texts);

}  // namespace reprise::cli::pages
