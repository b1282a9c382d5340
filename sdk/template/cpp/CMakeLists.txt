cmake_minimum_required(VERSION 3.25)
project(newgame LANGUAGES CXX)
enable_testing()

# A build for a phone would otherwise look only inside that phone's kit.
find_package(reprise REQUIRED NO_CMAKE_FIND_ROOT_PATH REPRISE_HINTS)
reprise_add_game(newgame NAMESPACE new_game SOURCES game.cc)

add_executable(newgame_test game_test.cc)
target_link_libraries(newgame_test PRIVATE newgame_rules)
add_test(NAME newgame_rules COMMAND newgame_test)
