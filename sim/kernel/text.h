// Building and checking text, with no locale and no floating point.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reprise {

template <class Part>
void append(std::string& out, const Part& part) {
  if constexpr (std::integral<Part> && !std::same_as<Part, char>) {
    out += std::to_string(part);
  } else {
    out += part;
  }
}

// Joins strings, characters and integers.
template <class... Parts>
std::string cat(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

std::string join(std::span<const std::string> parts, std::string_view separator);

// Splits at line feeds. A final line feed starts no further line.
std::vector<std::string_view> split_lines(std::string_view text);

std::string_view trim(std::string_view text);

// 1234567 becomes "1,234,567".
std::string with_commas(int64_t number);

// Takes one code point off the front of `text`, or nothing if what is there is not UTF-8.
std::optional<char32_t> take_code_point(std::string_view& text);

bool is_utf8(std::string_view text);

// A file as an editor may have saved it (UTF-8 or UTF-16, with or without a byte-order mark, with
// any line ending) as UTF-8 with line feeds.
std::string normalise_text(std::string_view file);

// Escapes whatever a terminal would obey rather than show. Line feeds are kept only on request.
std::string printable(std::string_view text, bool keep_lines = false);

// Someone else's text, fit for an error message: printable, short and in quotes.
std::string quote(std::string_view text);

// "; did you mean ...?" if one of `known` is a slip of the finger away from `word`, or nothing.
std::string suggestion(std::string_view word, std::span<const std::string> known);

std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

}  // namespace reprise
