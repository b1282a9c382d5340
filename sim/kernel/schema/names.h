// The spellings of a name from a field list, which is `swing_ticks`, `kSwingTicks` or `SwingTicks`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/base/result.h"
#include "sim/kernel/schema/type.h"

namespace reprise {

std::string snake_name(std::string_view name);   // swing_ticks, as in a .proto.
std::string json_name(std::string_view name);    // swingTicks, as in JSON and paths.
std::string pascal_name(std::string_view name);  // SwingTicks.

// Whether two names differ only in case, hyphens and underscores.
bool same_name(std::string_view a, std::string_view b);

// STYLE_MELEE, for enumerator `index` of Style.
std::string enumerator_name(const Type& type, size_t index);

// The field or enumerator that `word` names, in any of its spellings.
std::optional<size_t> find_field(const Type& type, std::string_view word);

// The same, or an error that says what would have been understood.
Result<size_t> require_field(const Type& type, std::string_view word);

// Paths read `hero.bank[copper-ore]`.
std::string field_path(std::string_view parent, std::string_view field);
std::string item_path(std::string_view parent, std::string_view key);

// An error raised deep in a value gathers its path as it returns.
struct PathError {
  std::string path;
  std::string message;

  // Each returns false, for the caller to return in turn.
  bool raise(std::string why);
  bool in_field(const Field& field);
  bool in_item(std::string_view key);

  [[nodiscard]] Failure failure() const;
};

}  // namespace reprise
