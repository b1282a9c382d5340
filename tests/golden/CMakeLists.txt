add_executable(check_golden check_golden.cc)
target_link_libraries(check_golden PRIVATE reprise_replay reprise_games)

file(GLOB replays CONFIGURE_DEPENDS *.replay)
add_test(NAME golden COMMAND check_golden ${replays})
