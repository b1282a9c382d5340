reprise_message_library(reprise_dealings_messages ROOT ${PROJECT_SOURCE_DIR}/proto
  FILES reprise/v1/dealings)
target_link_libraries(reprise_dealings_messages PUBLIC reprise_messages)

# Its players' bouts are fought by the ring's extension, which it therefore needs.
target_sources(reprise_service PRIVATE
  book_calls.cc
  books.cc
  check_rules.cc
  extension.cc
  hall_calls.cc
  hall_gifts.cc
  halls.cc
  moving/bouts.cc
  moving/halls.cc
  moving/move_in.cc
  moving/old_register.cc
  moving/reconcile.cc
  obstacles.cc
  old_revocation.cc
  player_account.cc
  restore_booking.cc
  ring_calls.cc
  save_view.cc
  settlement_names.cc
  turn_booking.cc
  wheel.cc
  wheel_calls.cc
  winnings.cc)
target_link_libraries(reprise_service PUBLIC reprise_dealings_messages)
