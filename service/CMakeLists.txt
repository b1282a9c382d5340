find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

# The calls as plain functions, with no gRPC in them.
add_library(reprise_calls STATIC
  bout_calls.cc
  convert.cc
  keyring.cc
  method.cc
  replay_calls.cc
  save_calls.cc
  simulator.cc
  worker_pool.cc)
target_link_libraries(reprise_calls PUBLIC reprise_messages reprise_replay reprise_games PRIVATE PkgConfig::sodium)

add_library(reprise_service STATIC client.cc server.cc)
target_link_libraries(reprise_service PUBLIC reprise_calls PRIVATE reprise_stubs gRPC::grpc++_reflection)
