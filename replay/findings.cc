#include "replay/findings.h"

namespace reprise {

Result<std::vector<Difference>> diff_bytes(const Type& type, std::string_view left,
                                           std::string_view right) {
  REPRISE_LET(const Value a, value_from_bytes(type, left));
  REPRISE_LET(const Value b, value_from_bytes(type, right));
  std::vector<Difference> fields = diff(type, a, b);
  fields.resize(std::min(fields.size(), kMostListed));
  return fields;
}

}  // namespace reprise
