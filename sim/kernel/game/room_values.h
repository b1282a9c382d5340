// The plain values of rooms and mail. Their layouts are part of the plug-in interface.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "sim/kernel/game/values.h"

namespace reprise {

// Seats are numbered from 1 as players join, and no number is given twice. This is in place of one.
inline constexpr uint32_t kSpectator = 0;
inline constexpr uint32_t kMostSeats = 100;

struct RoomInfo {
  uint32_t seats = 1;             // The most who sit at once.
  uint32_t ticks_per_second = 1;  // In a room of a game that has no clock of its own.
  // "GAME/QUESTION", if only that game's players may join. The question is asked of their stored
  // save, and its answer is what they bring.
  const char* brings = "";
  // A day or a week, if all of the game's rooms that begin in one are to have the same dice.
  ScorePeriod shared_dice = ScorePeriod::kUnspecified;
  bool spectators = false;       // Whether `view` is asked what kSpectator may see.
  bool follows_patches = false;  // If not, a room ends under the rules that it began with.
  bool also_alone = false;  // It has one seat, and its players' own saves reach its boards too.
};

// The two halves of RoomInfo::brings. Both are empty unless it has both.
struct Brings {
  std::string_view game = {};
  std::string_view question = {};

  static constexpr Brings of(std::string_view text) {
    const size_t slash = text.find('/');
    if (slash == 0 || slash == std::string_view::npos || slash + 1 == text.size()) return {};
    return {text.substr(0, slash), text.substr(slash + 1)};
  }
};

// Who is told of an event.
struct Audience {
  uint32_t seat = kSpectator;
  bool is_left_out = false;

  static constexpr Audience only(uint32_t seat) { return {seat, false}; }
  static constexpr Audience all_but(uint32_t seat) { return {seat, true}; }
  static constexpr Audience everyone() { return all_but(std::numeric_limits<uint32_t>::max()); }

  // `only(0)` is nobody. It is what a slip gives, which must not reach spectators.
  [[nodiscard]] constexpr bool has(uint32_t one) const {
    return is_left_out ? one != seat : one == seat && seat != kSpectator;
  }
};

enum class AddressKind : uint8_t { kPlayer, kRoom, kSeat };

// Where mail goes. It only views its id.
struct Address {
  AddressKind kind = AddressKind::kPlayer;
  uint32_t seat = 0;
  Slice id = {};

  static constexpr Address of_player(std::string_view id) {
    return {AddressKind::kPlayer, 0, Slice::of(id)};
  }
  static constexpr Address of_room(std::string_view id) {
    return {AddressKind::kRoom, 0, Slice::of(id)};
  }
  // From a room: to the player who has or had that seat in it.
  static constexpr Address of_seat(uint32_t seat) { return {AddressKind::kSeat, seat}; }
};

// Where mail came from, as the server knows it. Rules are never told a player's id.
struct Sender {
  Slice game = {};
  Slice room = {};         // Empty if it is from a player.
  uint32_t seat = 0;       // In a room: the sender's seat there, or 0 if they have none.
  bool is_return = false;  // It is the save's own mail, come back.
};

}  // namespace reprise
