find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

# The calls as plain functions, with no gRPC in them.
add_library(reprise_calls STATIC
  games/ring/bout_calls.cc
  rpc/address.cc
  rpc/dispatcher.cc
  rpc/method.cc
  rpc/spool.cc
  rpc/streamed_request.cc
  rpc/tokens.cc
  rpc/worker_pool.cc
  simulator/convert.cc
  simulator/crypto.cc
  simulator/keyring.cc
  simulator/replay_calls.cc
  simulator/save_calls.cc
  simulator/simulator.cc)
target_link_libraries(reprise_calls PUBLIC reprise_messages reprise_replay reprise_games PRIVATE PkgConfig::sodium)

add_subdirectory(register)
add_subdirectory(games/idle)

find_package(spdlog CONFIG REQUIRED)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull)
add_library(reprise_service STATIC rpc/client.cc rpc/monitor.cc rpc/server.cc)
target_link_libraries(reprise_service PUBLIC reprise_dealings
  PRIVATE reprise_stubs gRPC::grpc++_reflection spdlog::spdlog PkgConfig::prometheus)
set(config_file ${PROJECT_SOURCE_DIR}/proto/reprise/service_config.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${config_file})
file(READ ${config_file} service_config)
configure_file(rpc/service_config.h.in service_config.h @ONLY)
target_include_directories(reprise_service PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Glue over large headers. A call's time goes inside the libraries on either side.
target_compile_options(reprise_service PRIVATE $<$<CONFIG:Release>:-Og>)
