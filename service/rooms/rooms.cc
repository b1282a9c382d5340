#include "service/rooms/rooms.h"

#include "service/rooms/watch_feed.h"

namespace reprise {

void add_room_methods(Register& reg, Methods& methods) {
  methods.add(reg, rpc::create_room, Lane::kStore, kGameServer);
  methods.add(reg, rpc::join_room, Lane::kStore, kGameServer);
  methods.add(reg, rpc::send_room_command, Lane::kStore, kGameServer);
  methods.add(reg, rpc::leave_room, Lane::kStore, kGameServer | kSupport);
  methods.add(reg, rpc::close_room, Lane::kStore, kGameServer | kSupport);
  methods.add(reg, rpc::get_room_view, Lane::kStoreRead, kGameServer);
  methods.add(reg, rpc::list_room_updates, Lane::kStoreRead, kGameServer);
  add_watch_room(reg, methods);
  methods.add(reg, rpc::list_rooms, Lane::kStoreRead, kAnyRole);
  methods.add(reg, rpc::get_room_replay, Lane::kLong, kAnyRole);
  methods.add(reg, rpc::prune_rooms, Lane::kLong, kSupport);
}

void put_room(const StoredRoom& room, std::span<const SeatedPlayer> seats, v1::Room& listed) {
  const RoomHead& head = room.head;
  listed.set_room(room.id);
  listed.set_game(head.save.game);
  listed.set_rules_version(head.save.rules_version);
  listed.set_content_hash(head.save.content_hash);
  for (const auto& [seat, player] : seats) {
    v1::RoomSeat& taken = *listed.add_seats();
    taken.set_seat(seat);
    taken.set_player(player);
  }
  listed.set_seat_limit(head.seat_limit);
  listed.set_commitment(head.save.room->commitment);
  set_millis(*listed.mutable_start_time(), head.save.epoch.millis());
  listed.set_ticks_per_second(head.save.room->ticks_per_second);
  if (head.ended_at != 0) set_millis(*listed.mutable_end_time(), head.ended_at);
  if (head.closes_at != 0) set_millis(*listed.mutable_close_time(), head.closes_at);
}

void put_update(const Library& library, std::string_view game, SeatUpdate update,
                const PayloadWriter& payloads, v1::RoomUpdate& listed) {
  const Rules* rules = library.rules(game, update.rules_version).value_or(nullptr);
  const auto put_bytes = [&](const Type* type, Bytes& bytes, v1::Payload& payload) {
    if (update.is_json) type = &kJsonType;
    if (!payloads.is_json() || type == nullptr || !payloads.write(*type, bytes.data, payload))
      payload.set_data(std::move(bytes.data));
  };
  listed.set_seat(update.seat);
  listed.set_number(static_cast<int64_t>(update.number));
  set_millis(*listed.mutable_time(), update.time);
  if (update.view)
    put_bytes(rules != nullptr ? rules->description().view : nullptr, *update.view,
              *listed.mutable_view());
  for (Bytes& event : update.events)
    put_bytes(rules != nullptr ? &rules->event_type() : nullptr, event, *listed.add_events());
  set_millis(*listed.mutable_start_time(), update.epoch);
  listed.set_last(update.last);
  listed.set_rules_version(update.rules_version);
  listed.set_content_hash(std::move(update.content_hash));
  listed.set_commitment(std::move(update.commitment));
}

}  // namespace reprise
