#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "sim/kernel/game/game_table.h"
#include "sim/kernel/schema/codec.h"

namespace reprise {

// Owns an object of one of a native game's types, without knowing the type.
class NativeObject {
 public:
  explicit NativeObject(const Root& root) : root_(&root), object_(root.create()) {}
  NativeObject(const Root& root, const void* original) : NativeObject(root) {
    root.assign(object_, original);
  }
  NativeObject(const NativeObject& other) : NativeObject(*other.root_, other.object_) {}
  NativeObject(NativeObject&& other) noexcept
      : root_(other.root_), object_(std::exchange(other.object_, nullptr)) {}
  NativeObject& operator=(NativeObject other) noexcept {
    std::swap(root_, other.root_);
    std::swap(object_, other.object_);
    return *this;
  }
  ~NativeObject() { root_->destroy(object_); }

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
