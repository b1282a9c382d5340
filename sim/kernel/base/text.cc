#include "sim/kernel/base/text.h"

#include <utf8/unchecked.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace reprise {
namespace {

constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool is_control(char32_t point) {
  const bool reorders =
      (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
  return point < 0x20 || (point >= 0x7F && point < 0xA0) || reorders;
}

void append_escape(std::string& out, std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const char c : bytes) {
    const auto byte = static_cast<uint8_t>(c);
    out += cat("\\x", kDigits[byte / 16], kDigits[byte % 16]);
  }
}

// A byte that is not UTF-8 counts as one.
void skip_character(std::string_view& text) {
  if (!take_code_point(text)) text.remove_prefix(1);
}

}  // namespace

void Piece::append_to(std::string& out) const {
  switch (form_) {
    case Form::kLiteral: out += text_; break;
    case Form::kText: out.append(text_, static_cast<size_t>(number_)); break;
    case Form::kCharacter: out += static_cast<char>(number_); break;
    case Form::kSigned: out += std::to_string(static_cast<int64_t>(number_)); break;
    case Form::kUnsigned: out += std::to_string(number_); break;
  }
}

std::string concatenate(std::initializer_list<Piece> pieces) {
  std::string out;
  for (const Piece& piece : pieces) piece.append_to(out);
  return out;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string out;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) out += separator;
    out += parts[i];
  }
  return out;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

void replace_all(std::string& text, std::string_view mark, std::string_view with) {
  for (size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += with.size())
    text.replace(at, mark.size(), with);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string with_commas(int64_t number) {
  std::string out = std::to_string(number);
  const size_t sign = number < 0 ? 1 : 0;
  for (size_t at = out.size(); at > sign + 3;) {
    at -= 3;
    out.insert(at, 1, ',');
  }
  return out;
}

std::optional<char32_t> take_code_point(std::string_view& text) {
  constexpr size_t kLongestSequence = 4;
  if (text.empty()) return std::nullopt;
  const bool is_ascii = static_cast<uint8_t>(text[0]) < 0x80;
  const std::string_view head = text.substr(0, kLongestSequence);
  auto at = head.begin();
  if (!is_ascii && utf8::find_invalid(at, head.end()) == at) return std::nullopt;
  const char32_t point = utf8::unchecked::next(at);
  text.remove_prefix(static_cast<size_t>(at - head.begin()));
  return point;
}

bool is_utf8(std::string_view text) {
  // A script's whole state comes through here, and is mostly ASCII, which needs no decoding.
  constexpr uint64_t kHighBits = 0x8080808080808080;
  for (uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    if ((word & kHighBits) != 0) break;
  }
  return utf8::is_valid(text.begin(), text.end());
}

size_t count_characters(std::string_view text) {
  size_t count = 0;
  for (; !text.empty(); ++count) skip_character(text);
  return count;
}

std::string_view first_characters(std::string_view text, size_t count) {
  std::string_view rest = text;
  for (; count > 0 && !rest.empty(); --count) skip_character(rest);
  return text.substr(0, text.size() - rest.size());
}

std::string printable(std::string_view text, bool keep_lines) {
  std::string out;
  while (!text.empty()) {
    const std::string_view before = text;
    const std::optional<char32_t> point = take_code_point(text);
    if (!point) text.remove_prefix(1);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    if (point && (!is_control(*point) || (keep_lines && *point == '\n'))) {
      out += bytes;
    } else {
      append_escape(out, bytes);
    }
  }
  return out;
}

std::string quote(std::string_view text) {
  constexpr size_t kLongest = 80;
  return cat('"', printable(text.substr(0, kLongest)), text.size() > kLongest ? "...\"" : "\"");
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char c : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (c == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string suggestion(std::string_view word, std::span<const std::string> known) {
  constexpr size_t kLongest = 64;
  constexpr size_t kMostKnown = 4096;  // Each of many problems is held against them all.
  if (word.empty() || word.size() > kLongest || known.size() > kMostKnown) return {};
  size_t nearest = word.size() > 4 ? 3 : 2;
  std::string hint;
  for (const std::string& candidate : known) {
    const size_t distance = edit_distance(word, candidate);
    if (distance >= nearest) continue;
    nearest = distance;
    hint = cat("; did you mean ", quote(candidate), '?');
  }
  return hint;
}

std::string to_base64(std::string_view bytes) {
  std::string out;
  uint32_t pending = 0;
  unsigned bits = 0;
  for (const char c : bytes) {
    pending = (pending << 8U) | static_cast<uint8_t>(c);
    for (bits += 8; bits >= 6; bits -= 6) out += kBase64[(pending >> (bits - 6)) & 63U];
  }
  if (bits > 0) out += kBase64[(pending << (6 - bits)) & 63U];
  out.append((4 - (out.size() % 4)) % 4, '=');
  return out;
}

std::optional<std::string> from_base64(std::string_view text) {
  while (text.ends_with('=')) text.remove_suffix(1);
  if (text.size() % 4 == 1) return std::nullopt;
  std::string out;
  uint32_t pending = 0;
  unsigned bits = 0;
  for (char c : text) {
    // The proto3 mapping accepts the URL-safe alphabet too.
    if (c == '-') c = '+';
    if (c == '_') c = '/';
    const size_t digit = kBase64.find(c);
    if (digit == std::string_view::npos) return std::nullopt;
    pending = (pending << 6U) | static_cast<uint32_t>(digit);
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    out += static_cast<char>((pending >> bits) & 0xFFU);
  }
  return out;
}

}  // namespace reprise
