include(${CMAKE_CURRENT_LIST_DIR}/client_library.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/games.cmake)

# reprise_add_game(NAME [SOURCES file...] [NAMESPACE name] [HEADER game.h] [CONTENT content]
#                  [BRING file...])
#
# From the struct NAMESPACE::Game in HEADER it makes these. docs/sdk.md says how to use each.
#
#   NAME_rules    a static library, for your own tests and programs
#   NAME_plugin   NAME-plugin.so, for `reprise --plugin`
#   NAME_client   libNAME.so or NAME.dll, with the interface of <reprise/reprise.h>
#   NAME_static   libNAME-static.a, the same as one archive, unless the SDK is an installed one
#   NAME_proto    NAME.proto
#   NAME_wasm     NAME.wasm. It needs clang, and so is built only when asked for
#
# and the test NAME_synctest, whose players bring the files of BRING to a room. A cross build has
# only NAME_rules, NAME_client and NAME_static.
function(reprise_add_game name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE;HEADER;CONTENT" "SOURCES;BRING")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "reprise_add_game: put SOURCES before ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_NAMESPACE)
    string(MAKE_C_IDENTIFIER ${name} arg_NAMESPACE)
  endif()
  if(NOT arg_HEADER)
    set(arg_HEADER game.h)
  endif()
  if(NOT arg_CONTENT)
    set(arg_CONTENT content)
  endif()
  cmake_path(ABSOLUTE_PATH arg_HEADER)
  cmake_path(ABSOLUTE_PATH arg_CONTENT)
  if(NOT EXISTS ${arg_HEADER})
    message(FATAL_ERROR "reprise_add_game: there is no ${arg_HEADER}; name the game's with HEADER")
  endif()

  reprise_rules_library(${name}_rules NAMESPACE ${arg_NAMESPACE} HEADER ${arg_HEADER}
    CONTENT ${arg_CONTENT} SOURCES ${arg_SOURCES})
  target_include_directories(${name}_rules PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  reprise_game_list(${name}_list ${name}_rules)
  reprise_client_library(${name}_client ${name}_static ${name} ${name}_list)
  if(CMAKE_CROSSCOMPILING)
    return()
  endif()

  get_property(sdk GLOBAL PROPERTY REPRISE_SDK_SOURCE)
  add_library(${name}_plugin MODULE ${sdk}/sdk/plugin.cc)
  target_link_libraries(${name}_plugin PRIVATE ${name}_list)
  set_target_properties(${name}_plugin PROPERTIES PREFIX "" OUTPUT_NAME ${name}-plugin SUFFIX .so)
  reprise_export_only_c(${name}_plugin)

  add_executable(${name}_tool ${sdk}/sdk/tool.cc)
  target_link_libraries(${name}_tool PRIVATE ${name}_list reprise::replay)
  # Only the synctest of a game with rooms needs libsodium, and it says so if that is missing.
  find_library(REPRISE_SODIUM_LIBRARY sodium)
  find_path(REPRISE_SODIUM_HEADERS sodium.h)
  if(REPRISE_SODIUM_LIBRARY AND REPRISE_SODIUM_HEADERS)
    target_compile_definitions(${name}_tool PRIVATE REPRISE_SODIUM)
    target_include_directories(${name}_tool SYSTEM PRIVATE ${REPRISE_SODIUM_HEADERS})
    target_link_libraries(${name}_tool PRIVATE ${REPRISE_SODIUM_LIBRARY})
  endif()
  add_custom_command(OUTPUT ${name}.proto COMMAND ${name}_tool schema ${name}.proto
    DEPENDS ${name}_tool VERBATIM)
  add_custom_target(${name}_proto ALL DEPENDS ${name}.proto)
  list(TRANSFORM arg_BRING PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]")
  add_test(NAME ${name}_synctest COMMAND ${name}_tool synctest ${arg_BRING})

  # A build has one compiler, so the module is a project of its own, with the SDK from source.
  set(wasm ${CMAKE_CURRENT_BINARY_DIR}/${name}_wasm.dir)
  set(header_hints ${REPRISE_HEADER_HINTS} ${REPRISE_tl_expected_hpp} ${REPRISE_xxhash_h}
    ${REPRISE_nlohmann_json_hpp} ${REPRISE_utf8_unchecked_h})
  file(READ ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/wasm_project.cmake.in project)
  string(CONFIGURE "${project}" project @ONLY)
  file(GENERATE OUTPUT ${wasm}/CMakeLists.txt CONTENT "${project}")
  add_custom_target(${name}_wasm
    COMMAND ${CMAKE_COMMAND} -S ${wasm} -B ${wasm}/build -G ${CMAKE_GENERATOR} --log-level=WARNING
            -DCMAKE_TOOLCHAIN_FILE=${sdk}/cmake/toolchains/wasm32.cmake
            -DCMAKE_BUILD_TYPE=$<IF:$<CONFIG:Debug>,Debug,MinSizeRel>
    COMMAND ${CMAKE_COMMAND} --build ${wasm}/build
    BYPRODUCTS ${name}.wasm
    USES_TERMINAL VERBATIM)
endfunction()
