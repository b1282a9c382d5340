# Makes reprise_game_NAME from reprise::NAME::Game in the current folder. CONTENT names another
# folder than content/, for a game that shares its pack.
#
# COLD_SOURCES are those where little time is spent: loading content, importers, audits, questions
# and text. GCC spends little time optimising them.
function(reprise_builtin_game game)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CONTENT" "SOURCES;COLD_SOURCES;VECTOR_SOURCES")
  if(NOT arg_CONTENT)
    set(arg_CONTENT content)
  endif()
  cmake_path(ABSOLUTE_PATH arg_CONTENT NORMALIZE)
  set(rules reprise_game_${game})
  reprise_rules_library(${rules} NAMESPACE reprise::${game}
    HEADER sim/games/${game}/game.h CONTENT ${arg_CONTENT} SOURCES ${arg_SOURCES})
  reprise_vector_sources(${rules} ${arg_VECTOR_SOURCES})
  if(arg_COLD_SOURCES)
    set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    target_sources(${rules} PRIVATE ${here}/cold_begin.cc ${arg_COLD_SOURCES} ${here}/cold_end.cc)
  endif()
  # One batch, since another would read the game's headers and instantiate its templates again.
  set_target_properties(${rules} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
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
