// Rooms of gen1-battle, and the calls that a load makes of them.
#pragma once

#include <grpcpp/grpcpp.h>
#include <grpcpp/support/sync_stream.h>

#include <random>

#include "reprise/v1/rooms.pb.h"
#include "tests/bench/load/driver.h"

namespace reprise::bench {

// In each, the leaders trade blows that are too weak to end in a faint within this many commands.
inline constexpr uint32_t kCommandsInABattle = 30;

class Battles {
 public:
  // Creates them, with both seats taken.
  Battles(Driver& driver, size_t count);

  [[nodiscard]] size_t count() const { return sent_.size(); }
  [[nodiscard]] bool has_more(size_t room) const { return sent_[room] < kCommandsInABattle; }
  // From seat 1 and seat 2 in turn. The second's plays a turn.
  v1::SendRoomCommandRequest next_command(size_t room);
  size_t draw_room() { return dice_() % count(); }

 private:
  std::vector<uint32_t> sent_;
  std::string attack_;
  std::mt19937_64 dice_{1};
};

// It throws if the command was refused.
void check_accepted(const v1::SendRoomCommandResponse& reply);

// Commands to rooms drawn uniformly from those that have none in flight, after one to each in turn.
class BattleCommands final : public Traffic {
 public:
  BattleCommands(Battles& battles, size_t slots, size_t replicas, bool alternates);

  Outgoing next(size_t slot) override;
  void check(size_t slot) override;

 private:
  struct Slot {
    size_t room = 0;
    v1::SendRoomCommandRequest request;
    v1::SendRoomCommandResponse reply;
  };

  size_t draw();

  Battles& battles_;
  std::vector<Slot> slots_;
  std::vector<bool> is_busy_;
  size_t replicas_;
  bool alternates_;
  size_t calls_ = 0;
};

// Seat 1's stream in a room.
class SeatStream {
 public:
  SeatStream(grpc::Channel& channel, size_t room);
  SeatStream(const SeatStream&) = delete;
  SeatStream& operator=(const SeatStream&) = delete;
  ~SeatStream();

  // Waits for the update of that number.
  void read_to(int64_t number);

 private:
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReader<v1::WatchRoomResponse>> reader_;
  v1::WatchRoomResponse last_;
};

}  // namespace reprise::bench
