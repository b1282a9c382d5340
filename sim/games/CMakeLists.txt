# Every folder here is a game.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM lists REPLACE "/.*" "" OUTPUT_VARIABLE games)
set(REPRISE_GAMES ${games} CACHE INTERNAL "")

set(declarations "")
set(tables "")
foreach(game IN LISTS games)
  add_subdirectory(${game})
  string(APPEND declarations "namespace ${game} { const GameTable& table(); }\n")
  string(APPEND tables "&${game}::table(), ")
endforeach()

configure_file(${PROJECT_SOURCE_DIR}/cmake/builtin.cc.in builtin.cc @ONLY)
add_library(reprise_games STATIC ${CMAKE_CURRENT_BINARY_DIR}/builtin.cc)
list(TRANSFORM games PREPEND reprise_game_)
target_link_libraries(reprise_games PUBLIC ${games})
