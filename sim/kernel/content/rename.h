// Carrying a state from one pack to another whose ids have changed.
#pragma once

#include <functional>

#include "sim/kernel/content/content.h"
#include "sim/kernel/schema/value.h"

namespace reprise {

// Reads a pack's optional renamed.json, `{"item": {"old-id": "new-id"}}`, into its catalog. The
// keys are the kinds of id that `state` can hold.
void read_renames(ContentReader& files, const Type& state, Catalog& catalog);

// Gives each id its name in `next`. Where two keys of a map become one, their numbers add up. An id
// that `next` neither has nor renames is an error that gives its path, unless `may_drop` lets it
// go. Then it becomes none, and a map loses its entry.
using IdFilter = std::function<bool(uint32_t kind, std::string_view id)>;
Status carry_ids(const Type& type, const Catalog& next, Value& value,
                 const IdFilter& may_drop = {});

}  // namespace reprise
