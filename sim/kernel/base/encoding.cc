#include "sim/kernel/base/encoding.h"

#include <utf8/unchecked.h>

#include <array>
#include <iterator>
#include <utility>

namespace reprise {
namespace {

std::string utf16_to_utf8(std::string_view bytes, Encoding encoding) {
  constexpr char16_t kLeads = 0xD800;
  constexpr char16_t kTrails = 0xDC00;
  constexpr char16_t kSurrogateMask = 0xFC00;
  const size_t high = encoding == Encoding::kUtf16Big ? 0 : 1;
  std::u16string units(bytes.size() / 2, 0);
  for (size_t i = 0; i < units.size(); ++i) {
    units[i] = static_cast<char16_t>((static_cast<uint8_t>(bytes[(2 * i) + high]) * 256) +
                                     static_cast<uint8_t>(bytes[(2 * i) + 1 - high]));
  }
  // The converter that does not throw pairs a lead surrogate with whatever follows, even the end.
  // A lone trail is safe, and comes out as malformed UTF-8.
  for (size_t i = 0; i < units.size(); ++i) {
    if ((units[i] & kSurrogateMask) == kLeads && (units[i + 1] & kSurrogateMask) != kTrails)
      units[i] = kTrails;
  }
  std::string text;
  utf8::unchecked::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  if (bytes.size() % 2 != 0) text += '\xFF';
  return text;
}

}  // namespace

Encoding take_encoding(std::string_view& file) {
  constexpr std::array<std::pair<std::string_view, Encoding>, 3> kMarks = {
      {{"\xEF\xBB\xBF", Encoding::kUtf8},
       {"\xFF\xFE", Encoding::kUtf16Little},
       {"\xFE\xFF", Encoding::kUtf16Big}}};
  for (const auto& [mark, encoding] : kMarks) {
    if (!file.starts_with(mark)) continue;
    file.remove_prefix(mark.size());
    return encoding;
  }
  if (file.size() < 2 || (file[0] == '\0') == (file[1] == '\0')) return Encoding::kUtf8;
  return file[0] == '\0' ? Encoding::kUtf16Big : Encoding::kUtf16Little;
}

void normalise_line_endings(std::string& text) {
  size_t size = text.find('\r');
  if (size == std::string::npos) return;
  for (size_t at = size; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[size++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(size);
}

std::string normalise_text(std::string_view file) {
  const Encoding encoding = take_encoding(file);
  std::string text =
      encoding == Encoding::kUtf8 ? std::string(file) : utf16_to_utf8(file, encoding);
  normalise_line_endings(text);
  return text;
}

}  // namespace reprise
