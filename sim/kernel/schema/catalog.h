// The string ids of a content pack, by kind.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/schema/fields.h"

namespace reprise {

struct Rename {
  std::string from;
  std::string to;
};
REPRISE_FIELDS(Rename, "An id of an earlier pack, and what it is called now.", (1, from), (2, to));

struct IdTable {
  std::vector<std::string> names;  // Sorted by byte, each once.
  std::vector<Rename> renames;     // Sorted by `from`.

  // An Id's number: one more than the name's place, or 0 if it is not here.
  [[nodiscard]] uint16_t find(std::string_view name) const;
  // What an earlier pack's id is called in this one. Empty if it is gone.
  [[nodiscard]] std::string_view successor(std::string_view name) const;
};
REPRISE_FIELDS(IdTable, "The ids of one kind.", (1, names), (2, renames));

struct Catalog {
  std::vector<IdTable> kinds;

  [[nodiscard]] const IdTable& table(uint32_t kind) const;

  // Sorts the names and drops repeats. ContentReader::define_ids also reports what is wrong.
  void define(uint32_t kind, std::vector<std::string> names);

  template <class Kind>
  [[nodiscard]] size_t size() const {
    return table(Kind::kIndex).names.size();
  }

  template <class Kind>
  [[nodiscard]] Id<Kind> find(std::string_view name) const {
    return {table(Kind::kIndex).find(name)};
  }

  // What an earlier pack's id becomes in an upgrade to this one. None if it is gone.
  template <class Kind>
  [[nodiscard]] Id<Kind> successor(std::string_view name) const {
    return find<Kind>(table(Kind::kIndex).successor(name));
  }

  // Empty for none.
  template <class Kind>
  [[nodiscard]] std::string_view name(Id<Kind> id) const {
    return id ? std::string_view(table(Kind::kIndex).names[id.index()]) : std::string_view();
  }

  // Gives a map its zero for every id.
  template <class Kind, class T>
  void fit(IdMap<Kind, T>& map) const {
    map.resize(size<Kind>());
  }
};
REPRISE_FIELDS(Catalog, "Every id of a content pack.", (1, kinds));

}  // namespace reprise
