// The constant tables that describe a type to the codec. They hold C types alone, so they can cross
// a plug-in's boundary. fields.h builds them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace reprise {

enum class Kind : uint8_t {
  kBool,
  kUnsigned,
  kSigned,
  kFixed,
  kEnum,
  kId,
  kString,
  kBytes,
  kMessage,
  kOneOf,
  kOptional,
  kList,
  kMap,
  kJson,  // A script's message, whose bytes are its JSON. No native object holds one.
};

// In place of a field number, in content only. Neither is hashed.
inline constexpr uint32_t kDisplay = 0xFFFFFFFE;  // Read from files, but never by the rules.
inline constexpr uint32_t kDerived = 0xFFFFFFFF;  // Worked out from the other members.

struct Type;

struct Field {
  uint32_t number = 0;
  uint32_t offset = 0;
  const char* name = "";  // As C++ spells it; names.h gives the other spellings.
  const Type* type = nullptr;
  const char* doc = "";
};

// How to reach inside a container. For a one-of, the "size" is the index of the alternative.
struct Access {
  size_t (*size)(const void* container) = nullptr;
  void* (*data)(void* container) = nullptr;
  void (*resize)(void* container, size_t size) = nullptr;
};

struct Type {
  Kind kind = Kind::kBool;
  bool fixed_length = false;  // A list that always holds `capacity` elements.
  bool is_time = false;       // A google.protobuf.Timestamp.
  bool is_table = false;      // A message with one field per enumerator of `name`.
  bool saved_whole = true;    // No member, at any depth, is kDisplay or kDerived.
  uint32_t size = 0;          // In memory.
  uint32_t capacity = 0;      // The most elements of a list, or how many numbers are retired.
  uint32_t id_kind = 0;       // Of an id, or of a map's keys.
  const char* name = "";      // Of a message, an enum or a kind of id.
  const char* doc = "";
  const Type* element = nullptr;
  const Field* first_field = nullptr;  // Fields, alternatives or enumerators.
  uint32_t field_count = 0;
  Access access = {};

  [[nodiscard]] constexpr std::span<const Field> fields() const {
    return {first_field, field_count};
  }
  // Of a message or a one-of. They lie after its fields, and have nothing but their numbers.
  [[nodiscard]] constexpr std::span<const Field> retired() const {
    if (kind != Kind::kMessage && kind != Kind::kOneOf) return {};
    return {first_field + field_count, capacity};
  }
  [[nodiscard]] constexpr bool is_varint() const { return kind <= Kind::kEnum; }
  [[nodiscard]] constexpr bool is_signed() const {
    return kind == Kind::kSigned || kind == Kind::kFixed;
  }
  [[nodiscard]] constexpr bool is_container() const {
    return kind >= Kind::kOptional && kind <= Kind::kMap;
  }
  // Its Value holds no others.
  [[nodiscard]] constexpr bool is_leaf() const {
    return kind < Kind::kMessage || kind == Kind::kJson;
  }
};

inline constexpr Type kJsonType{.kind = Kind::kJson, .name = "JSON"};

}  // namespace reprise
