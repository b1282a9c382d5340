// Carrying a message from its type under one version of a game's rules to its type under another.
//
// Fields go by number, so a member may be renamed, a number may be widened, and a field or an
// enumerator may be added at the end. Whatever else would give old data a new meaning is an error
// that names its path, both versions and the remedy.
#pragma once

#include <cstdint>

#include "sim/kernel/base/result.h"
#include "sim/kernel/schema/value.h"

namespace reprise {

struct VersionedType {
  const Type& type;
  uint32_t rules_version = 0;
};

// Whether every value of `from` can be carried, whatever any one of them holds.
Status check_carries(VersionedType from, VersionedType to);

enum class Carrying : uint8_t {
  kSaved,    // The data of retired fields is dropped.
  kCommand,  // Nothing is dropped, since the rest would then mean something else.
  // Into a type that `migrate` has chosen. That may leave fields out, but can have none that the
  // value lacks. It may take an id or an enumerator as a string, and a number with any sign.
  kReading,
};

// It looks only at the parts of the types that `value` uses.
Result<Value> carry_fields(VersionedType from, VersionedType to, const Value& value, Carrying how);

// Such as "a list", for errors.
std::string kind_name(const Type& type);

}  // namespace reprise
