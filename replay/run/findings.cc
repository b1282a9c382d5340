#include "replay/run/findings.h"

namespace reprise {

std::string clipped(std::string text) {
  constexpr size_t kLongest = 400;
  if (text.size() <= kLongest) return text;
  size_t end = kLongest;
  while ((static_cast<uint8_t>(text[end]) & 0xC0U) == 0x80U && end > 0) --end;  // Inside UTF-8.
  return text.substr(0, end) + "...";
}

Result<std::vector<Difference>> diff_bytes(const Type& type, std::string_view left,
                                           std::string_view right) {
  return diff_bytes(type, left, type, right);
}

Result<std::vector<Difference>> diff_bytes(const Type& left_type, std::string_view left,
                                           const Type& right_type, std::string_view right) {
  REPRISE_LET(const Value a, value_from_bytes(left_type, left));
  REPRISE_LET(const Value b, value_from_bytes(right_type, right));
  std::vector<Difference> fields = diff(left_type, a, right_type, b);
  fields.resize(std::min(fields.size(), kMostListed));
  return fields;
}

}  // namespace reprise
