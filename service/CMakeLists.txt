find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

# One unity batch for each library, since reading protobuf's headers is much of a batch's time.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Each may use those above it.
add_subdirectory(rpc)
add_subdirectory(store)
add_subdirectory(simulator)
add_subdirectory(register)
add_subdirectory(games)

# Every call of this build as a plain function, with no gRPC in it.
add_library(reprise_service STATIC extension.cc ${extension_list})
target_link_libraries(reprise_service PUBLIC reprise_register ${extension_libraries})
target_compile_options(reprise_service PRIVATE $<$<CONFIG:Release>:-Og>)
