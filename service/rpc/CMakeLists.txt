# Methods, callers and threads, with no gRPC in them.
target_sources(reprise_simulator PRIVATE address.cc crypto.cc dispatcher.cc method.cc pacer.cc
  spool.cc streamed_request.cc tokens.cc worker_pool.cc)

# gRPC's standard services, as far as the library lacks them.
set(lacking health)
if(gRPC_VERSION VERSION_LESS 1.60)
  list(APPEND lacking reflection)
endif()
reprise_message_library(reprise_standard_messages ROOT ${CMAKE_CURRENT_SOURCE_DIR} FILES ${lacking})
if(reflection IN_LIST lacking)
  target_compile_definitions(reprise_standard_messages INTERFACE REPRISE_OWN_REFLECTION)
endif()
target_compile_options(reprise_standard_messages PRIVATE -O0)

# The server and the client. No other library reads gRPC's headers, which are slow to compile.
find_package(spdlog CONFIG REQUIRED)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull)
add_library(reprise_grpc STATIC client.cc grpc_services.cc monitor.cc server.cc)
target_link_libraries(reprise_grpc PUBLIC reprise_simulator
  PRIVATE reprise_standard_messages gRPC::grpc++ gRPC::grpc++_reflection spdlog::spdlog
          PkgConfig::prometheus)
set(config_file ${PROJECT_SOURCE_DIR}/proto/reprise/service_config.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${config_file})
file(READ ${config_file} service_config)
configure_file(service_config.h.in service_config.h @ONLY)
target_include_directories(reprise_grpc PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# A call's time goes inside the libraries on either side.
target_compile_options(reprise_grpc PRIVATE $<$<CONFIG:Release>:-Og>)
