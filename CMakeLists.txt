cmake_minimum_required(VERSION 3.25)
project(reprise VERSION 0.1.0 LANGUAGES CXX)

option(REPRISE_PROGRAM "Build the service and the reprise program, which need gRPC" ON)
option(REPRISE_TESTS "Build the tests and the benchmarks" ON)
option(REPRISE_VECTORS "Build the vector paths, which need Highway" ON)
option(REPRISE_FLOAT_GUARD "Make floating point in sim/ and replay/ a compile error (GCC, x86-64)" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

if(REPRISE_VECTORS)
  find_package(hwy CONFIG REQUIRED)
endif()

include(cmake/games.cmake)
add_subdirectory(sim/kernel)
add_subdirectory(sim/games)
add_subdirectory(replay)

if(REPRISE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
