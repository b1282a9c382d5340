reprise_builtin_game(gen1_battle SOURCES game.cc COLD_SOURCES room.cc view.cc seat_picture.cc
  CONTENT ../gen1/content/dex)
target_link_libraries(reprise_game_gen1_battle PUBLIC reprise_game_gen1)
