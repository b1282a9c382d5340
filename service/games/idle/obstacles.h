// What stands in the way of a bout. A call-out and a card both ask here, so they cannot disagree.
#pragma once

#include "service/games/idle/player_account.h"

namespace reprise::dealings {

inline constexpr int64_t kLongestAbsenceMs = 7 * kDayMs;

// A player's account and their stored save, brought to the active pack in memory alone.
struct Contender : SaveView {
  static Result<Contender> of(Register& reg, const PlayerAccount& account,
                              std::span<const Activation> activations);

  [[nodiscard]] std::string worn(idle::Slot slot) const {
    return std::string(content->catalog.name(state.worn[slot]));
  }
  [[nodiscard]] int64_t worth(idle::Slot slot) const {
    return content->items[state.worn[slot]].value;
  }
  // The slots that hold something which can be played for.
  [[nodiscard]] std::vector<idle::Slot> stakes() const;

  const PlayerAccount* account = nullptr;
  v1::Fighter fighter;
  bool hidden = false;
};

struct Obstacle {
  v1::Obstacle kind = v1::OBSTACLE_UNSPECIFIED;
  std::string reason;
};

// The first that there is to any bout between them.
std::optional<Obstacle> obstacle_between(const Contender& caller, const Contender& called);
// The first that there is to playing for one of the called's stakes, if that finds none.
std::optional<Obstacle> obstacle_in(idle::Slot slot, const Contender& caller,
                                    const Contender& called);

}  // namespace reprise::dealings
