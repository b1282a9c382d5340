# Makes reprise_game_NAME from reprise::NAME::Game in the current folder. CONTENT names another
# folder than content/, for a game that shares its pack.
function(reprise_builtin_game game)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CONTENT" "SOURCES;VECTOR_SOURCES")
  if(NOT arg_CONTENT)
    set(arg_CONTENT content)
  endif()
  cmake_path(ABSOLUTE_PATH arg_CONTENT NORMALIZE)
  reprise_rules_library(reprise_game_${game} NAMESPACE reprise::${game}
    HEADER sim/games/${game}/game.h CONTENT ${arg_CONTENT} SOURCES ${arg_SOURCES})
  reprise_vector_sources(reprise_game_${game} ${arg_VECTOR_SOURCES})
endfunction()

# Every folder here is a game.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM lists REPLACE "/.*" "" OUTPUT_VARIABLE games)
set(REPRISE_GAMES ${games} CACHE INTERNAL "")
foreach(game IN LISTS games)
  add_subdirectory(${game})
endforeach()

list(TRANSFORM games PREPEND reprise_game_)
reprise_game_list(reprise_games ${games})
