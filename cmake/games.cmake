# Gives a library the settings of sim/ and replay/: no exceptions, and optionally vector sources.
function(reprise_pure_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;VECTOR_SOURCES")
  add_library(${target} STATIC ${arg_SOURCES})
  target_compile_options(${target} PRIVATE -fno-exceptions)
  if(REPRISE_VECTORS AND arg_VECTOR_SOURCES)
    target_sources(${target} PRIVATE ${arg_VECTOR_SOURCES})
    # Highway includes each of these again for every instruction set.
    set_source_files_properties(${arg_VECTOR_SOURCES} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_compile_definitions(${target} PRIVATE REPRISE_VECTORS)
    target_link_libraries(${target} PRIVATE hwy::hwy)
  endif()
  if(REPRISE_FLOAT_GUARD)
    target_compile_options(${target} PRIVATE -mgeneral-regs-only)
  endif()
endfunction()

# Makes the library reprise_game_NAME from the current folder: the struct reprise::NAME::Game in
# game.h, the sources given, and the files under content/ as its built-in pack. CONTENT names
# another folder, for a game that shares its pack.
function(reprise_add_game game)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CONTENT" "SOURCES;VECTOR_SOURCES")
  set(content ${CMAKE_CURRENT_SOURCE_DIR}/content)
  if(arg_CONTENT)
    get_filename_component(content ${arg_CONTENT} ABSOLUTE)
  endif()
  set(table ${CMAKE_CURRENT_BINARY_DIR}/table.cc)
  set(writer ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_table.cmake)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${content}/*)
  add_custom_command(
    OUTPUT ${table}
    COMMAND ${CMAKE_COMMAND} -DGAME=${game} -DCONTENT=${content} -DOUTPUT=${table} -P ${writer}
    DEPENDS ${files} ${writer} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/table.cc.in
    VERBATIM)
  reprise_pure_library(reprise_game_${game}
    SOURCES ${arg_SOURCES} ${table} VECTOR_SOURCES ${arg_VECTOR_SOURCES})
  target_link_libraries(reprise_game_${game} PUBLIC reprise_kernel)
endfunction()
