find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

# The calls as plain functions, with no gRPC in them.
add_library(reprise_calls STATIC
  bout_calls.cc
  convert.cc
  crypto.cc
  dispatcher.cc
  keyring.cc
  method.cc
  replay_calls.cc
  save_calls.cc
  simulator.cc
  spool.cc
  streamed_request.cc
  tokens.cc
  worker_pool.cc)
target_link_libraries(reprise_calls PUBLIC reprise_messages reprise_replay reprise_games PRIVATE PkgConfig::sodium)

add_subdirectory(register)
add_subdirectory(dealings)

find_package(spdlog CONFIG REQUIRED)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull)
add_library(reprise_service STATIC client.cc monitor.cc server.cc)
target_link_libraries(reprise_service PUBLIC reprise_dealings
  PRIVATE reprise_stubs gRPC::grpc++_reflection spdlog::spdlog PkgConfig::prometheus)
# Glue over large headers. A call's time goes inside the libraries on either side.
target_compile_options(reprise_service PRIVATE $<$<CONFIG:Release>:-Og>)
