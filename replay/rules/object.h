#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "sim/kernel/game/game_table.h"
#include "sim/kernel/schema/codec.h"

namespace reprise {

// Owns an object of one of a game's types, without knowing the type.
class Object {
 public:
  explicit Object(const Root& root) : root_(&root), object_(root.create()) {}
  Object(const Root& root, const void* original) : Object(root) { root.assign(object_, original); }
  Object(const Object& other) : Object(*other.root_, other.object_) {}
  Object(Object&& other) noexcept
      : root_(other.root_), object_(std::exchange(other.object_, nullptr)) {}
  Object& operator=(Object other) noexcept {
    std::swap(root_, other.root_);
    std::swap(object_, other.object_);
    return *this;
  }
  ~Object() { root_->destroy(object_); }

  [[nodiscard]] void* get() { return object_; }
  [[nodiscard]] const void* get() const { return object_; }

  [[nodiscard]] std::string encode(const Catalog& catalog) const {
    return reprise::encode(*root_->type, catalog, object_);
  }
  // Says whether the bytes were canonical.
  Result<bool> decode(const Catalog& catalog, std::string_view bytes) {
    return reprise::decode(*root_->type, catalog, bytes, object_);
  }

 private:
  const Root* root_;
  void* object_;
};

}  // namespace reprise
