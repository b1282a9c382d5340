// One seat of a room, as a terminal has it: updates come out as text, and typed lines go in.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/app.h"
#include "reprise/v1/rooms.pb.h"

namespace reprise::cli {

inline constexpr int kRoomPollMs = 100;

// It uses the game's rules if this process has them, and otherwise speaks only JSON.
class Seat {
 public:
  // Reads what the player sees now. With no player, it is a spectator's.
  static Result<Seat> find(App& app, const v1::GetRoomViewRequest& request);

  [[nodiscard]] const v1::GetRoomViewResponse& latest() const { return latest_; }
  // No update follows the last that was shown.
  [[nodiscard]] bool is_over() const { return is_over_; }

  // Prints the latest update.
  Status show();
  // Prints those that have not been, and says whether there were any.
  Result<bool> show_news();
  void go_back_to(int64_t number) { shown_ = number; }

  // The request that a line stands for, unless the game has answered it here and now.
  Result<std::optional<v1::SendRoomCommandRequest>> read(std::string_view line);
  // What may be typed. Empty if the game reads lines itself.
  [[nodiscard]] Result<std::string> help() const;

 private:
  Seat(App& app, std::string player, v1::GetRoomViewResponse latest)
      : app_(app), player_(std::move(player)), latest_(std::move(latest)) {}

  // Null if it is not here.
  [[nodiscard]] Result<PackRef> pack() const;
  [[nodiscard]] Tick tick() const;
  [[nodiscard]] Result<OpenReply> view_as_state(const Pack& pack) const;
  [[nodiscard]] Result<Telling> tell() const;
  void perform(Telling telling);

  App& app_;
  std::string player_;
  v1::GetRoomViewResponse latest_;
  int64_t shown_ = 0;
  bool is_over_ = false;
  std::vector<Shortcut> shortcuts_;
};

// "duel: gen1-battle, open; seats 1 ada, 2 bob".
std::string describe(const v1::Room& room);

}  // namespace reprise::cli
