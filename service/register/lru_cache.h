#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

namespace reprise {

// Keeps the few values that were last used. Threads may share it.
template <class Key, class T>
class LruCache {
 public:
  explicit LruCache(size_t capacity) : capacity_(capacity) {}

  // Null if it is not here.
  std::shared_ptr<const T> find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto known = slots_.find(key);
    if (known == slots_.end()) return nullptr;
    known->second.last_use = ++uses_;
    return known->second.value;
  }

  // Returns the value that is kept, which is another thread's if that came first.
  std::shared_ptr<const T> add(const Key& key, std::shared_ptr<const T> value) {
    const std::scoped_lock lock(mutex_);
    if (slots_.size() == capacity_) {
      slots_.erase(std::ranges::min_element(slots_, {},
                                            [](const auto& slot) { return slot.second.last_use; }));
    }
    return slots_.emplace(key, Slot{std::move(value), ++uses_}).first->second.value;
  }

 private:
  struct Slot {
    std::shared_ptr<const T> value;
    uint64_t last_use = 0;
  };

  size_t capacity_;
  std::mutex mutex_;
  std::map<Key, Slot> slots_;
  uint64_t uses_ = 0;
};

}  // namespace reprise
