#include "service/register/head_cache.h"

namespace reprise {
namespace {

size_t bytes_of(const Player& player) {
  constexpr size_t kNamesAndLinks = 512;
  return sizeof(Player) + kNamesAndLinks + player.head_bytes.capacity();
}

}  // namespace

std::shared_ptr<const Player> HeadCache::find(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto place = places_.find(id);
  if (place == places_.end()) return nullptr;
  order_.splice(order_.begin(), order_, place->second);
  return order_.front();
}

void HeadCache::keep(Player player) {
  player.head = {.counter = player.head.counter};
  player.head_bytes.shrink_to_fit();
  // Memory is taken and given back outside the lock.
  Order added = {std::make_shared<const Player>(std::move(player))};
  Order dropped;
  const Player& kept = *added.front();
  const std::scoped_lock lock(mutex_);
  drop(kept.id, dropped);
  if (bytes_of(kept) > most_bytes_) return;
  order_.splice(order_.begin(), added);
  places_.emplace(kept.id, order_.begin());
  bytes_ += bytes_of(kept);
  while (bytes_ > most_bytes_) drop(order_.back()->id, dropped);
}

void HeadCache::forget(const std::string& id) {
  Order dropped;
  const std::scoped_lock lock(mutex_);
  drop(id, dropped);
}

void HeadCache::drop(std::string_view id, Order& dropped) {
  const auto place = places_.find(id);
  if (place == places_.end()) return;
  bytes_ -= bytes_of(**place->second);
  dropped.splice(dropped.end(), order_, place->second);
  places_.erase(place);
}

std::shared_ptr<const KnownActivations> HeadCache::activations(std::string_view game) {
  const std::scoped_lock lock(mutex_);
  const auto found = activations_.find(game);
  return found == activations_.end() ? nullptr : found->second;
}

void HeadCache::keep(const std::string& game, KnownActivations activations) {
  auto known = std::make_shared<const KnownActivations>(std::move(activations));
  const std::scoped_lock lock(mutex_);
  activations_[game] = std::move(known);
}

}  // namespace reprise
