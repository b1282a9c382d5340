// A type with a member of every kind, and random values of any type.
#pragma once

#include "sim/kernel/math/dice.h"
#include "sim/kernel/schema/catalog.h"
#include "sim/kernel/schema/timestamp.h"
#include "sim/kernel/schema/value.h"

namespace reprise::test {

struct OreKind {
  static constexpr uint32_t kIndex = 0;
  static constexpr const char* kName = "ore";
};

enum class Hand : uint8_t { kLeft, kRightHand };
REPRISE_ENUM(Hand, "A hand.", kLeft, kRightHand);

struct Pile {
  Id<OreKind> ore;
  int32_t count = 7;
};
REPRISE_FIELDS(Pile, "Some ore.", (1, ore), (2, count));

struct Rest {};
REPRISE_FIELDS(Rest, "Nothing.");

using Job = std::variant<Rest, Pile>;
REPRISE_ONE_OF(Job, "Something to do.", (1, rest), (5, dig));

struct Sample {
  bool flag = true;
  uint8_t small = 0;
  int16_t signed_small = 0;
  uint64_t big = 0;
  Tick tick;
  Fixed speed;
  Hand hand = Hand::kLeft;
  std::string name;
  Bytes blob;
  Timestamp time;
  Pile pile;
  std::optional<int32_t> limit;
  std::optional<Pile> spare;
  std::vector<int64_t> numbers;
  std::vector<Job> jobs;
  InlineList<Id<OreKind>, 3> recent;
  std::array<uint32_t, 3> dice{};
  std::array<Pile, 2> pockets{};
  IdMap<OreKind, int64_t> bank;
  IdMap<OreKind, Pile> veins;
  IdMap<OreKind, bool> seen;
  EnumArray<Hand, Id<OreKind>> held;
};
REPRISE_FIELDS(Sample, "One of everything.", (1, flag), (2, small), (3, signed_small), (4, big),
               (5, tick), (6, speed), (7, hand), (8, name), (9, blob), (10, time), (11, pile),
               (12, limit), (13, spare), (14, numbers), (15, jobs), (16, recent), (17, dice),
               (18, pockets), (19, bank), (20, veins), (21, seen), (300, held));

inline Catalog sample_catalog() {
  Catalog catalog;
  catalog.define(OreKind::kIndex, {"tin", "copper", "iron"});
  return catalog;
}

inline uint64_t random_number(const Type& type, Dice& dice) {
  if (type.kind == Kind::kBool) return dice.pick(2);
  if (type.kind == Kind::kEnum) return dice.pick(type.field_count);
  const uint32_t spare = 64 - (type.size * 8) + dice.pick(size_t{type.size} * 8);
  const uint64_t bits = dice.draw64();
  return type.is_signed() ? static_cast<uint64_t>(static_cast<int64_t>(bits) >> spare)
                          : bits >> spare;
}

Value random_value(const Type& type, const Catalog& catalog, Dice& dice);

inline Value random_container(const Type& type, const Catalog& catalog, Dice& dice) {
  const std::vector<std::string>& ids = catalog.table(type.id_kind).names;
  Value value;
  for (uint32_t n = dice.pick(std::min(type.capacity, 4U) + 1); n > 0; --n) {
    if (type.kind == Kind::kMap && ids.empty()) break;
    value.items.push_back(random_value(*type.element, catalog, dice));
    if (type.kind == Kind::kMap) value.items.back().key = ids[dice.pick(ids.size())];
  }
  if (type.kind == Kind::kMap) sort_entries(value);
  return value;
}

// Fits the type in memory, but is not likely to pass a game's `validate`.
inline Value random_value(const Type& type, const Catalog& catalog, Dice& dice) {
  if (type.kind == Kind::kOneOf) {
    const uint32_t held = dice.pick(type.field_count);
    return {.number = held, .items = {random_value(*type.fields()[held].type, catalog, dice)}};
  }
  if (dice.one_in(4)) return {};
  if (type.is_varint()) return {.number = random_number(type, dice)};
  if (type.is_container()) return random_container(type, catalog, dice);
  if (type.is_time)
    return {.items = {{.number = dice.draw()}, {.number = dice.pick(1'000'000'000)}}};
  if (type.kind == Kind::kId) {
    const std::vector<std::string>& ids = catalog.table(type.id_kind).names;
    return {.text = ids.empty() ? "" : ids[dice.pick(ids.size())]};
  }
  if (type.kind != Kind::kMessage)
    return {.text = std::string(dice.pick(200), 'x') + "\"\n\x01\xC3\xA9"};
  Value value;
  for (const Field& field : type.fields())
    value.items.push_back(random_value(*field.type, catalog, dice));
  return value;
}

}  // namespace reprise::test
