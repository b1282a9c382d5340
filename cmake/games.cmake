# The parts that reprise_add_game() and this project's own games are both made from.

# A static library that can go into a plug-in or a C library, and exports nothing from it.
function(reprise_pure_library target)
  add_library(${target} STATIC ${ARGN})
  set_target_properties(${target} PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  elseif(CMAKE_BUILD_TYPE STREQUAL MinSizeRel)
    # Calls compress better than inlined copies, and a module never exits.
    target_compile_options(${target} PRIVATE
      "SHELL:-mllvm -inline-threshold=-5" -fno-c++-static-destructors)
  endif()
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-exceptions -ffunction-sections -fdata-sections)
  endif()
  if(REPRISE_FLOAT_GUARD)
    target_compile_options(${target} PRIVATE -mgeneral-regs-only)
  endif()
endfunction()

# Writes a source file from a template and the files of a folder. Further arguments define more of
# the template's variables.
function(reprise_embed output folder template)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  # Through this list it is written again when a file is removed, too.
  file(CONFIGURE OUTPUT ${output}.files CONTENT "${files}")
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DTEMPLATE=${template} -DOUTPUT=${output} ${ARGN}
            -P ${script}
    DEPENDS ${files} ${output}.files ${script} ${template}
    VERBATIM)
endfunction()

# The struct NAMESPACE::Game in HEADER, with the files under CONTENT as its built-in pack.
function(reprise_rules_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE;HEADER;CONTENT" "SOURCES")
  set(table ${CMAKE_CURRENT_BINARY_DIR}/${target}_table.cc)
  reprise_embed(${table} ${arg_CONTENT} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/table.cc.in
    -DNAMESPACE=${arg_NAMESPACE} -DHEADER=${arg_HEADER})
  reprise_pure_library(${target} ${arg_SOURCES} ${table})
  target_link_libraries(${target} PUBLIC reprise::kernel)
  set_target_properties(${target} PROPERTIES REPRISE_NAMESPACE ${arg_NAMESPACE})
endfunction()

# Defines builtin_games() as the games of these rules libraries.
function(reprise_game_list target)
  set(declarations "")
  set(tables "")
  set(older_tables "")
  foreach(rules IN LISTS ARGN)
    get_target_property(namespace ${rules} REPRISE_NAMESPACE)
    string(APPEND declarations "namespace ${namespace} {\nconst ::reprise::GameTable& table();\n"
      "std::span<const ::reprise::GameTable> older_tables();\n}\n")
    string(APPEND older_tables "::${namespace}::older_tables(), ")
    string(APPEND tables "&::${namespace}::table(), ")
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/builtin.cc.in ${target}.cc @ONLY)
  reprise_pure_library(${target} ${CMAKE_CURRENT_BINARY_DIR}/${target}.cc)
  target_link_libraries(${target} PUBLIC ${ARGN})
endfunction()
