find_package(Catch2 2 CONFIG REQUIRED)
find_package(benchmark CONFIG REQUIRED)

add_library(reprise_test_main STATIC support/main.cc)
target_link_libraries(reprise_test_main PUBLIC Catch2::Catch2 hwy::hwy reprise_kernel)
target_compile_definitions(reprise_test_main
  PUBLIC CATCH_CONFIG_FAST_COMPILE PRIVATE REPRISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(reprise_test_main PRIVATE -O0)

# Makes the program test_NAME from the .cc files of a folder.
function(reprise_add_tests name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE reprise_test_main ${ARGN})
  # Tests spend their time in the libraries, and Catch2's macros are slow to optimise.
  target_compile_options(test_${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

reprise_add_tests(kernel kernel)
foreach(game IN LISTS REPRISE_GAMES)
  reprise_add_tests(${game} games/${game} reprise_game_${game})
endforeach()

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cc)
add_executable(reprise_bench ${benchmarks})
target_link_libraries(reprise_bench PRIVATE benchmark::benchmark reprise_games)
target_compile_definitions(reprise_bench PRIVATE REPRISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
