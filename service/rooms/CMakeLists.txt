target_sources(reprise_service PRIVATE
  acting_calls.cc
  heartbeat.cc
  joining_calls.cc
  pruning.cc
  room_history.cc
  room_turn.cc
  room_write.cc
  rooms.cc
  stored_room.cc
  timekeeper.cc
  view_calls.cc
  visit.cc
  watch_feed.cc)
