find_package(absl CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

# The command line's readers, without the program and its gRPC.
set(readers cli/io/csv.cc cli/io/csv_reader.cc cli/io/decoder.cc cli/io/files.cc cli/io/lines.cc
  cli/io/times.cc cli/terminal/parse_command.cc service/rpc/spool.cc)
list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/)

add_library(reprise_fuzz_targets OBJECT c_interface.cc edits.cc exercise.cc samples.cc
  sync_replies.cc targets.cc typed_input.cc worker_replies.cc ${readers})
target_link_libraries(reprise_fuzz_targets PUBLIC reprise_client reprise_replay reprise_games
  absl::strings absl::time Iconv::Iconv PkgConfig::sodium)
set_target_properties(reprise_fuzz_targets PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(reprise_fuzz_targets PRIVATE REPRISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

if(CMAKE_CXX_FLAGS MATCHES fuzzer)
  add_executable(fuzz libfuzzer.cc)
  target_link_libraries(fuzz PRIVATE reprise_fuzz_targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
  # Its entry points are plain functions, so every build compiles and lints them.
  target_sources(reprise_fuzz_targets PRIVATE libfuzzer.cc)
  target_compile_options(reprise_fuzz_targets PRIVATE -O0)
  add_executable(test_fuzz_corpus corpus_test.cc)
  target_link_libraries(test_fuzz_corpus PRIVATE reprise_fuzz_targets)
  add_test(NAME fuzz_corpus COMMAND test_fuzz_corpus)
  reprise_disable_without_sample(fuzz_corpus)
  add_dependencies(unit_tests test_fuzz_corpus)
endif()
