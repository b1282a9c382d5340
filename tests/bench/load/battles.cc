#include "tests/bench/load/battles.h"

#include <grpcpp/impl/codegen/proto_utils.h>

#include "reprise/testing.h"
#include "service/simulator/simulator.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/bench/load/players.h"

namespace reprise::bench {
namespace {

using test::must;

constexpr const char* kBattleGame = "gen1-battle";
constexpr std::string_view kTeam =
    R"({"paste": "Onix\n- Tackle\n- Earthquake\n- Rock Slide\n- Explosion\n\n)"
    R"(Tauros\n- Body Slam\n- Hyper Beam\n- Earthquake\n- Blizzard\n\n)"
    R"(Chansey\n- Ice Beam\n- Thunderbolt\n- Thunder Wave\n- Reflect\n\n)"
    R"(Snorlax\n- Body Slam\n- Hyper Beam\n- Earthquake\n- Rest\n\n)"
    R"(Starmie\n- Surf\n- Blizzard\n- Thunder Wave\n- Recover\n\n)"
    R"(Zapdos\n- Thunderbolt\n- Drill Peck\n- Thunder Wave\n- Agility\n"})";

std::string room_name(size_t room) { return cat("room-", 100'000'000 + room); }
std::string seated(size_t room, uint32_t side) { return player_name((2 * room) + side); }

class Creations final : public Traffic {
 public:
  static constexpr size_t kSlots = 64;

  Outgoing next(size_t slot) override {
    v1::CreateRoomRequest& request = requests_[slot];
    request.Clear();
    request.set_room(room_name(made_));
    request.set_game(kBattleGame);
    for (const uint32_t side : {0U, 1U}) request.add_players(seated(made_, side));
    request.mutable_setup()->set_json(
        cat(R"({"turnSeconds": 3600, "side1": )", kTeam, R"(, "side2": )", kTeam, '}'));
    ++made_;
    return {&request, &replies_[slot]};
  }

  void check(size_t slot) override {
    if (!replies_[slot].refusal_reason().empty())
      throw std::runtime_error(replies_[slot].refusal_reason());
  }

 private:
  std::array<v1::CreateRoomRequest, kSlots> requests_;
  std::array<v1::CreateRoomResponse, kSlots> replies_;
  size_t made_ = 0;
};

}  // namespace

Battles::Battles(Driver& driver, size_t count) : sent_(count) {
  Simulator sim;
  must(sim.add_builtin_games());
  attack_ = must(json_to_bytes(must(sim.library.rules(kBattleGame))->command_type(),
                               must(parse_json(R"({"attack": {"move": 1}})"))));
  Creations creations;
  driver.run(creations, count, Creations::kSlots);
}

v1::SendRoomCommandRequest Battles::next_command(size_t room) {
  v1::SendRoomCommandRequest request;
  request.set_request_id(cat(to_hex(dice_()), "----", to_hex(dice_())));
  request.set_room(room_name(room));
  request.set_player(seated(room, sent_[room]++ % 2));
  request.mutable_command()->set_data(attack_);
  return request;
}

void check_accepted(const v1::SendRoomCommandResponse& reply) {
  if (!reply.has_update())
    throw std::runtime_error("a command was refused: " + reply.refusal_reason());
}

BattleCommands::BattleCommands(Battles& battles, size_t slots, size_t replicas, bool alternates)
    : battles_(battles),
      slots_(slots),
      is_busy_(battles.count()),
      replicas_(replicas),
      alternates_(alternates) {}

size_t BattleCommands::draw() {
  if (calls_ < battles_.count()) return calls_;
  for (size_t tried = 0; tried < 100 * battles_.count(); ++tried) {
    const size_t room = battles_.draw_room();
    if (!is_busy_[room] && battles_.has_more(room)) return room;
  }
  throw std::runtime_error("no room is free for a command; give more --rooms");
}

Traffic::Outgoing BattleCommands::next(size_t slot) {
  auto& [room, request, reply] = slots_[slot];
  room = draw();
  ++calls_;
  is_busy_[room] = true;
  request = battles_.next_command(room);
  const bool crosses = alternates_ && request.player() == seated(room, 1);
  return {&request, &reply, (room + (crosses ? 1 : 0)) % replicas_};
}

void BattleCommands::check(size_t slot) {
  is_busy_[slots_[slot].room] = false;
  check_accepted(slots_[slot].reply);
}

SeatStream::SeatStream(grpc::Channel& channel, size_t room) {
  v1::WatchRoomRequest request;
  request.set_room(room_name(room));
  request.set_player(seated(room, 0));
  static const std::string kPath = path_of(method_taking(*v1::WatchRoomRequest::descriptor()));
  context_.set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(30));
  reader_.reset(grpc::internal::ClientReaderFactory<v1::WatchRoomResponse>::Create(
      &channel, {kPath.c_str(), grpc::internal::RpcMethod::SERVER_STREAMING}, &context_, request));
}

SeatStream::~SeatStream() { context_.TryCancel(); }

void SeatStream::read_to(int64_t number) {
  while (last_.update().number() < number) {
    if (!reader_->Read(&last_))
      throw std::runtime_error("a stream ended: " + reader_->Finish().error_message());
  }
}

}  // namespace reprise::bench
