#include "sim/kernel/base/text.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace reprise {
namespace {

constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void append_utf8(std::string& out, char32_t point) {
  if (point < 0x80) {
    out += static_cast<char>(point);
    return;
  }
  const unsigned trailing = 1U + (point >= 0x800 ? 1U : 0U) + (point >= 0x10000 ? 1U : 0U);
  constexpr std::array<char32_t, 4> kLead = {0, 0xC0, 0xE0, 0xF0};
  out += static_cast<char>(kLead[trailing] | (point >> (6 * trailing)));
  for (unsigned i = trailing; i-- > 0;) {
    out += static_cast<char>(0x80U | ((point >> (6 * i)) & 0x3FU));
  }
}

// A lone surrogate or a stray last byte comes out as bad UTF-8, for the reader to refuse.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](size_t at) {
    const char32_t high = static_cast<uint8_t>(bytes[big_endian ? at : at + 1]);
    const char32_t low = static_cast<uint8_t>(bytes[big_endian ? at + 1 : at]);
    return static_cast<char32_t>((high << 8U) | low);
  };
  std::string out;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t point = unit(at);
    if (point >> 10U == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10U == 0x37) {
      at += 2;
      point = 0x10000 + ((point & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
    }
    append_utf8(out, point);
  }
  if (bytes.size() % 2 != 0) out += '\xFF';
  return out;
}

std::string to_utf8(std::string_view file) {
  if (file.starts_with("\xEF\xBB\xBF")) return std::string(file.substr(3));
  if (file.starts_with("\xFF\xFE")) return from_utf16(file.substr(2), false);
  if (file.starts_with("\xFE\xFF")) return from_utf16(file.substr(2), true);
  if (file.size() >= 2 && (file[0] == '\0') != (file[1] == '\0')) {
    return from_utf16(file, file[0] == '\0');
  }
  return std::string(file);
}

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

bool starts_character(char byte) { return (static_cast<uint8_t>(byte) & 0xC0U) != 0x80; }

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
  if (text.empty()) return std::nullopt;
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) {
    text.remove_prefix(1);
    return lead;
  }
  const size_t trailing = 1U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
  if (lead < 0xC0 || lead > 0xF4 || text.size() <= trailing) return std::nullopt;
  char32_t point = lead & (0x3FU >> trailing);
  for (size_t i = 1; i <= trailing; ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    if ((byte & 0xC0U) != 0x80) return std::nullopt;
    point = (point << 6U) | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 4> kLeast = {0, 0x80, 0x800, 0x10000};
  const bool surrogate = point >= 0xD800 && point <= 0xDFFF;
  if (point < kLeast[trailing] || point > 0x10FFFF || surrogate) return std::nullopt;
  text.remove_prefix(trailing + 1);
  return point;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (!take_code_point(text)) return false;
  }
  return true;
}

size_t count_characters(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(text, starts_character));
}

std::string_view first_characters(std::string_view text, size_t count) {
  for (size_t i = 0; i < text.size(); ++i) {
    if (starts_character(text[i]) && count-- == 0) return text.substr(0, i);
  }
  return text;
}

std::string normalise_text(std::string_view file) {
  std::string text = to_utf8(file);
  size_t size = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && at + 1 < text.size() && text[at + 1] == '\n') continue;
    text[size++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(size);
  return text;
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
