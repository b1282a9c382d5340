find_package(Catch2 CONFIG REQUIRED)
include(support/outside_cases.cmake)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(sanitized ON)
  add_compile_definitions(REPRISE_SANITIZED)
endif()

add_library(reprise_test_main STATIC support/main.cc)
target_link_libraries(reprise_test_main PUBLIC Catch2::Catch2 hwy::hwy reprise_kernel)
target_compile_definitions(reprise_test_main
  PUBLIC CATCH_CONFIG_FAST_COMPILE PRIVATE REPRISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(reprise_test_main PRIVATE -O0)

# These tests of the platform play the idle game as their sample. In a tree without it, ctest lists
# them as disabled.
function(reprise_disable_without_sample test)
  set(tests_that_play_idle client fuzz_corpus register replay sdk service
    cli_audit cli_boards cli_dates cli_defaults cli_dossier cli_interface cli_investigate
    cli_known_faults cli_limits cli_messy_input cli_released cli_rows cli_terminal cli_tools
    serve_operations serve_postgres_faults serve_replicas serve_sqlite_files)
  if(test IN_LIST tests_that_play_idle AND NOT idle IN_LIST REPRISE_GAMES)
    set_tests_properties(${test} PROPERTIES DISABLED ON)
  endif()
endfunction()

# Every test in C++.
add_custom_target(unit_tests)
add_dependencies(unit_tests check_golden)

# Makes the program test_NAME from the .cc files of a folder, or of a list of folders.
function(reprise_add_tests name folders)
  list(TRANSFORM folders APPEND /*.cc)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders})
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE reprise_test_main ${ARGN})
  # Tests spend their time in the libraries, and Catch2's macros are slow to optimise.
  target_compile_options(test_${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND test_${name})
  reprise_disable_without_sample(${name})
  reprise_add_outside_tests(${name} ${sources})
  add_dependencies(unit_tests test_${name})
endfunction()

reprise_add_tests(kernel kernel)
foreach(game IN LISTS REPRISE_GAMES)
  reprise_add_tests(${game} games/${game} reprise_game_${game})
endforeach()
find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
foreach(game gen1 gen1_battle)
  if(TARGET test_${game})
    target_link_libraries(test_${game} PRIVATE reprise_replay PkgConfig::sodium)
  endif()
endforeach()
add_subdirectory(sdk/stakes)
add_dependencies(unit_tests stakes_tool)
reprise_add_tests(replay replay reprise_replay reprise_games stakes_rules PkgConfig::sodium)

reprise_add_tests(client client reprise_client reprise_replay reprise_games PkgConfig::sodium)

# With nothing of gRPC's in it, so that it can run under ThreadSanitizer.
find_package(Threads REQUIRED)
reprise_add_tests(concurrency concurrency Threads::Threads)
target_sources(test_concurrency PRIVATE ${PROJECT_SOURCE_DIR}/service/rpc/worker_pool.cc
                                        ${PROJECT_SOURCE_DIR}/service/rpc/pacer.cc
                                        ${PROJECT_SOURCE_DIR}/service/store/bell.cc
                                        ${PROJECT_SOURCE_DIR}/service/store/sqlite_line.cc
                                        ${PROJECT_SOURCE_DIR}/service/store/group_commit.cc
                                        ${PROJECT_SOURCE_DIR}/service/store/stall_guard.cc
                                        ${PROJECT_SOURCE_DIR}/service/store/upkeep.cc
                                        ${PROJECT_SOURCE_DIR}/replay/rules/cipher.cc
                                        ${PROJECT_SOURCE_DIR}/replay/rules/forms.cc
                                        ${PROJECT_SOURCE_DIR}/replay/rules/library.cc
                                        ${PROJECT_SOURCE_DIR}/replay/rules/native.cc
                                        ${PROJECT_SOURCE_DIR}/replay/rules/native_scene.cc
                                        ${PROJECT_SOURCE_DIR}/replay/rules/rules.cc)
# So that what it never calls needs none of the rest of the engine.
target_compile_options(test_concurrency PRIVATE -ffunction-sections)
target_link_options(test_concurrency PRIVATE LINKER:--gc-sections)

add_subdirectory(bench)

if(REPRISE_PROGRAM)
  # Debian's python3-grpcio is installed for this interpreter, which may not be the first on PATH.
  find_program(REPRISE_PYTHON python3 HINTS /usr/bin DOC "Runs the tests of the built program")
  reprise_add_tests(signs signs reprise_signs reprise_games)
  add_subdirectory(cli)
  add_subdirectory(service)
  add_subdirectory(sdk)
  add_subdirectory(population)
  add_subdirectory(slow)
endif()
