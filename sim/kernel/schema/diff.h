// Field-level differences between two values of one type.
#pragma once

#include <string>
#include <vector>

#include "sim/kernel/schema/fields.h"
#include "sim/kernel/schema/value.h"

namespace reprise {

struct Difference {
  std::string path;
  std::string left;
  std::string right;
};
REPRISE_FIELDS(Difference, "One field that differs.",
               (1, path, "Such as `bank[copper-ore]` or `queue.length`."),
               (2, left, "The first value, or the value before."),
               (3, right, "The second value, or the value after."));

// Every differing leaf in field order. What one side lacks is compared as zero.
std::vector<Difference> diff(const Type& type, const Value& left, const Value& right);

// The same between two versions of a type. If they are not one, leaves go by path, and what one
// side lacks is `absent`.
std::vector<Difference> diff(const Type& left_type, const Value& left, const Type& right_type,
                             const Value& right);

// Every leaf of a value, zeros too, as `right`.
std::vector<Difference> flatten(const Type& type, const Value& value);

// A value on one line, without its zeros: `start{activity: copper-vein}`.
std::string summarise(const Type& type, const Value& value);

}  // namespace reprise
