// What a game's `migrate` is given: a state of earlier rules, read by the names that it had then.
//
//   static Status migrate(const Content& content, OldState old, State& state) {
//     if (old.rules_version < 2) state.coins += 3 * old["hero"]["gems"].as<int64_t>();
//     return {};
//   }
//
// A name that the old state lacks, or a type that does not fit, gives zeros and reading goes on.
// The first such fault then refuses the move, with its path.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/base/json.h"
#include "sim/kernel/game/game_table.h"
#include "sim/kernel/schema/value.h"

namespace reprise {

namespace detail {
struct Migration;
}

// A part of the old state. It is valid until `migrate` returns.
class OldValue {
 public:
  // A struct's member, a one-of's alternative or a map's entry. It looks through an optional. What
  // the type has and this state does not hold is zeros.
  OldValue operator[](std::string_view name) const;
  // Whether there is such a member, and it is not an empty optional. Of a one-of or a map, whether
  // it holds that.
  [[nodiscard]] bool has(std::string_view name) const;
  // A list's elements, or a map's entries that are not zero.
  [[nodiscard]] std::vector<OldValue> items() const;
  // Of a map's entry: its id in the old pack.
  [[nodiscard]] std::string_view key() const;

  // As any type that a member may have. A struct goes by field number and may leave fields out. An
  // id gets its name in the new pack. As a std::string, an id or an enumerator is its old name.
  template <class T>
  [[nodiscard]] T as() const {
    T object{};
    read(kTypeOf<T>, &object);
    return object;
  }

 protected:
  // Of rules in C++, it has a type and a value. Of a script, JSON. After a fault, neither.
  struct Held {
    const Type* type = nullptr;
    const Value* value = nullptr;
    const Json* json = nullptr;
  };

  OldValue(detail::Migration& migration, Held held, std::string path)
      : migration_(&migration), held_(held), path_(std::move(path)) {}

  [[nodiscard]] detail::Migration& migration() const { return *migration_; }

 private:
  [[nodiscard]] Held unwrapped() const;
  [[nodiscard]] Result<OldValue> find(std::string_view name) const;
  [[nodiscard]] Result<Value> converted(const Type& type) const;
  void read(const Type& type, void* object) const;
  void note(const Error& fault) const;

  detail::Migration* migration_;
  Held held_;
  std::string path_;
};

class OldState : public OldValue {
 public:
  explicit OldState(detail::Migration& migration);

  // An id that the new pack neither has nor renames refuses the move, unless this says that
  // `migrate` has made it good. The new state has no map entry for it, and none wherever it was
  // named. Returns whether the pack does lack it.
  template <class Kind>
  bool drop(std::string_view id) const {  // NOLINT(modernize-use-nodiscard): the answer is extra.
    return drop_id(Kind::kIndex, id);
  }

  uint32_t rules_version = 0;
  Tick tick;

 private:
  [[nodiscard]] bool drop_id(uint32_t kind, std::string_view id) const;
};

// The object that a migration fills.
struct NewState {
  const Type& type;
  uint32_t rules_version = 0;
  const Catalog& catalog;
  void* object = nullptr;
};

// Carries every field over by its number, and then calls `migrate`, which may be empty.
Status migrate_state(const EarlierSave& old, const NewState& state,
                     const std::function<Status(OldState)>& migrate);

}  // namespace reprise
