reprise_message_library(reprise_dealings_messages ROOT ${PROJECT_SOURCE_DIR}/proto
  FILES reprise/v1/dealings)
target_link_libraries(reprise_dealings_messages PUBLIC reprise_messages)

add_library(reprise_extension_idle STATIC
  book_calls.cc
  books.cc
  check_rules.cc
  extension.cc
  hall_calls.cc
  halls.cc
  player_account.cc
  restore_booking.cc
  ring_calls.cc
  save_view.cc
  settlement_names.cc
  turn_booking.cc
  wheel.cc
  wheel_calls.cc
  winnings.cc)
# Its players' bouts are fought by the ring's extension.
target_link_libraries(reprise_extension_idle
  PUBLIC reprise_register reprise_dealings_messages reprise_game_idle
  PRIVATE reprise_extension_ring PkgConfig::sodium)
# The time goes in the store.
target_compile_options(reprise_extension_idle PRIVATE $<$<CONFIG:Release>:-Og>)
