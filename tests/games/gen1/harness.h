#pragma once

#include "reprise/testing.h"
#include "sim/games/gen1/game.h"
#include "sim/games/gen1/journey.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

namespace reprise::gen1 {

const GameTable& table();

using Catch::Contains;
using test::must;
using test::why;

inline const Content& pack() {
  static const Content kPack = test::load_content<Game>(test::builtin_files(table()));
  return kPack;
}

// The same files under rules 1.
inline const Content& first_pack() {
  static const Content kPack = test::load_content<Game>(test::builtin_files(table()), 1);
  return kPack;
}

template <class Kind>
Id<Kind> named(std::string_view name) {
  return must(find_id<Kind>(pack().catalog, name));
}

template <class T>
T read_json(const Json& json) {
  return must(decode<T>(must(json_to_bytes(kTypeOf<T>, json)), pack().catalog));
}

// With the best DVs and no stat experience.
inline Monster trained(std::string species, uint32_t level, std::vector<std::string> moves) {
  const Build build{.species = std::move(species), .level = level, .moves = std::move(moves)};
  return must(build_team(pack().dex, pack().catalog, {&build, 1}, Legality::kAnyMoves))[0];
}

using Script = std::vector<uint32_t>;

// The draw that comes out as `value` among `count`.
constexpr uint32_t drawn(uint32_t value, uint32_t count = 256) {
  return static_cast<uint32_t>(((uint64_t{value} << 32U) + count - 1) / count);
}

// Runs `action` on scripted dice, and fails if it draws more or fewer than the script holds.
template <class Action>
void scripted(const Script& script, Action action) {
  Rolls rolls(script);
  action(rolls);
  CHECK(rolls.position() == script.size());
}

}  // namespace reprise::gen1
