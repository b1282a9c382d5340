// What a hero or a hall may be called.
#include "sim/games/idle/name_characters.h"
#include "sim/games/idle/rules.h"

namespace reprise::idle {
namespace {

constexpr size_t kShortestName = 3;
constexpr size_t kLongestName = 16;
// A Burmese syllable or a Tibetan stack can have six.
constexpr size_t kMostMarksOnALetter = 6;
// With the marks. At four bytes each, that is all that a save holds.
constexpr size_t kMostCodePoints = 64;

// All that version 1 takes, by block.
constexpr auto kFirstCharacters = std::to_array<char32_t>(
    {' ',    '!',    '\'',   '(',    '-',    '/',    '0',    ':',    'A',    '[',
     '_',    '`',    'a',    '{',    0xC0,   0xD7,   0xD8,   0xF7,   0xF8,   0x2B0,
     0x386,  0x387,  0x388,  0x3F6,  0x3F7,  0x482,  0x48A,  0x530,  0x531,  0x557,
     0x561,  0x588,  0x5D0,  0x5EB,  0x620,  0x64B,  0x660,  0x66A,  0x671,  0x6D4,
     0x900,  0xDF0,  0xE01,  0xE3B,  0xE40,  0xE4F,  0x10A0, 0x10FB, 0x1E00, 0x1FBD,
     0x3041, 0x3097, 0x30A1, 0x30FB, 0x30FC, 0x3100, 0x3400, 0xA000, 0xAC00, 0xD7A4});

// Beside ASCII's: a phone's apostrophe, the Catalan and Japanese middle dots, the Hebrew hyphen and
// geresh, and what parts Tibetan syllables and Ethiopic and Japanese words.
constexpr std::u32string_view kSeparators =
    U" '._-\u2019\u00B7\u30FB\u05BE\u05F3\u05F4\u0F0B\u0F0C\u1361\u3000";
// Persian, Sinhala and Mongolian spelling needs these.
constexpr std::u32string_view kJoiners = U"\u200C\u200D\u180E";
// Letters by category, which show nothing.
constexpr std::u32string_view kFillers = U"\u115F\u1160\u3164\uFFA0";
// The vowels and finals of decomposed Hangul, which add to a syllable as marks do.
constexpr auto kTrailingJamo =
    std::to_array<char32_t>({0x1161, 0x1200, 0xD7B0, 0xD7C7, 0xD7CB, 0xD7FC});

bool in_runs(std::span<const char32_t> edges, char32_t c) {
  return (std::ranges::upper_bound(edges, c) - edges.begin()) % 2 == 1;
}

bool is_among(std::u32string_view listed, char32_t c) {
  return listed.find(c) != std::u32string_view::npos;
}

// How long a name is, without its marks and with them.
struct Length {
  size_t characters = 0;
  size_t code_points = 0;
};

std::optional<Length> measure_by_blocks(std::string_view name) {
  size_t length = 0;
  for (; !name.empty(); ++length) {
    const std::optional<char32_t> c = take_code_point(name);
    if (!c || !in_runs(kFirstCharacters, *c)) return std::nullopt;
  }
  return Length{length, length};
}

std::optional<Length> measure_by_categories(std::string_view name) {
  Length length;
  size_t room_for_marks = 0;
  bool lettered = false;
  for (; !name.empty(); ++length.code_points) {
    const std::optional<char32_t> c = take_code_point(name);
    if (!c || is_among(kFillers, *c)) return std::nullopt;
    if (in_runs(kCombiningMarks, *c) || in_runs(kTrailingJamo, *c) || is_among(kJoiners, *c)) {
      if (room_for_marks == 0) return std::nullopt;
      --room_for_marks;
      continue;
    }
    const bool letter = in_runs(kLettersAndDigits, *c);
    if (!letter && !is_among(kSeparators, *c)) return std::nullopt;
    room_for_marks = letter ? kMostMarksOnALetter : 0;
    lettered = lettered || letter;
    ++length.characters;
  }
  return lettered ? std::optional(length) : std::nullopt;
}

bool fits(const std::optional<Length>& length) {
  return length && length->code_points >= kShortestName && length->characters <= kLongestName &&
         length->code_points <= kMostCodePoints;
}

}  // namespace

Result<std::string> checked_name(std::string_view name, uint32_t rules_version) {
  const std::string_view trimmed = trim(name);
  const std::optional<Length> first = measure_by_blocks(trimmed);
  const std::optional<Length> later =
      rules_version >= 2 ? measure_by_categories(trimmed) : std::nullopt;
  if (fits(first) || fits(later)) return std::string(trimmed);
  if (!first && !later)
    return fail(quote(name), " is not a name: use letters, digits, spaces and ' . _ -");
  return fail(quote(name), " is not a name: use ", kShortestName, " to ", kLongestName,
              " characters");
}

}  // namespace reprise::idle
