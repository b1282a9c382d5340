find_package(benchmark CONFIG REQUIRED)

add_library(reprise_bench_main STATIC main.cc samples.cc)
# Apart, so that a program with a `main` of its own can have the samples.
set_target_properties(reprise_bench_main PROPERTIES UNITY_BUILD OFF)
target_link_libraries(reprise_bench_main PUBLIC benchmark::benchmark reprise_replay reprise_games)
target_compile_definitions(reprise_bench_main PUBLIC REPRISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(GLOB sources CONFIGURE_DEPENDS *_bench.cc games/*/*_bench.cc)
add_executable(reprise_bench ${sources})
target_link_libraries(reprise_bench PRIVATE reprise_bench_main)
if(sanitized)
  set_target_properties(reprise_bench_main reprise_bench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(REPRISE_PROGRAM)
  # The idle game's messages as libprotobuf's own classes, to measure our codec against.
  set(idle reprise/games/idle/v1/idle)
  add_custom_command(
    OUTPUT ${idle}.pb.cc ${idle}.pb.h
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --cpp_out=. ${idle}.proto
    DEPENDS ${PROJECT_SOURCE_DIR}/proto/${idle}.proto
    VERBATIM)
  add_library(reprise_idle_messages STATIC EXCLUDE_FROM_ALL ${idle}.pb.cc)
  target_include_directories(reprise_idle_messages SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(reprise_idle_messages PUBLIC protobuf::libprotobuf)
  target_compile_options(reprise_idle_messages PRIVATE -w)
  set_target_properties(reprise_idle_messages PROPERTIES UNITY_BUILD OFF)

  # It is slow to compile, so only scripts/bench builds it.
  file(GLOB sources CONFIGURE_DEPENDS service/*.cc games/*/service/*.cc)
  add_executable(reprise_service_bench EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(reprise_service_bench
    PRIVATE reprise_bench_main reprise_idle_messages reprise_service)
  target_compile_options(reprise_service_bench PRIVATE -Og)

  find_package(CLI11 CONFIG REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS load/*.cc)
  add_executable(reprise_load EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(reprise_load
    PRIVATE reprise_bench_main reprise_service reprise_grpc gRPC::grpc++ CLI11::CLI11)
  # Like the server's own glue, so that the baselines are built as it is.
  target_compile_options(reprise_load PRIVATE -Og)
  set_target_properties(reprise_load PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

  add_executable(reprise_script_bench EXCLUDE_FROM_ALL script/calls.cc)
  target_link_libraries(reprise_script_bench PRIVATE reprise_simulator)
endif()
