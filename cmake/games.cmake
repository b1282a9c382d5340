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
  target_compile_options(${target} PRIVATE -fno-exceptions -ffunction-sections -fdata-sections)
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

# The C interface over a game list: libNAME.so, or NAME.wasm where the build is for WebAssembly.
function(reprise_client_library target name games)
  # CMake wants a source, and all the code is in the archives.
  set(empty ${CMAKE_CURRENT_BINARY_DIR}/${target}.cc)
  file(CONFIGURE OUTPUT ${empty} CONTENT "")
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    add_executable(${target} ${empty})
    set_target_properties(${target} PROPERTIES SUFFIX .wasm)
    set(header_file ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../client/include/reprise/reprise.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header_file})
    file(READ ${header_file} header)
    string(REGEX MATCHALL "reprise_[a-z_]+\\(" exports "${header}")
    list(TRANSFORM exports REPLACE "(.*)\\(" "LINKER:--export=\\1")
    target_link_options(${target} PRIVATE -mexec-model=reactor ${exports} LINKER:--wrap=strtod
      # A host puts its callback in the table, so that the module need import nothing.
      LINKER:--export-table,--growable-table
      # Little is inlined here either, or in wasm-opt.
      $<$<CONFIG:MinSizeRel>:LINKER:-mllvm,-inline-threshold=-40>
      # These passes spend code on what an engine's own compiler does again.
      $<$<CONFIG:MinSizeRel>:LINKER:-mllvm,-disable-lsr,-mllvm,-enable-pre=false>
      $<$<CONFIG:MinSizeRel>:LINKER:-mllvm,-enable-load-pre=false,-mllvm,-disable-licm-promotion>
      $<$<NOT:$<CONFIG:Debug>>:LINKER:--strip-all,--compress-relocations>)
    find_program(REPRISE_WASM_OPT wasm-opt)
    if(REPRISE_WASM_OPT AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
      # A second pass finds what the first one's inlining laid open. The first KiB of memory is the
      # unreached end of the stack, so small additions to an address can become offsets.
      add_custom_command(TARGET ${target} POST_BUILD
        COMMAND ${REPRISE_WASM_OPT} --low-memory-unused -Oz -Oz
                --one-caller-inline-max-function-size 15 --always-inline-max-function-size 6
                --enable-bulk-memory --enable-sign-ext
                $<TARGET_FILE:${target}> -o $<TARGET_FILE:${target}>
        VERBATIM)
    endif()
  else()
    add_library(${target} SHARED ${empty})
    set_target_properties(${target} PROPERTIES SOVERSION 1)
    target_include_directories(${target} INTERFACE
      $<BUILD_INTERFACE:$<TARGET_PROPERTY:reprise::client,INTERFACE_INCLUDE_DIRECTORIES>>)
    reprise_export_only_c(${target})
  endif()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} UNITY_BUILD OFF)
  target_link_libraries(${target} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,reprise::client> ${games})
endfunction()

# Two builds of one game can then be loaded side by side, and neither sees the other's symbols.
function(reprise_export_only_c target)
  if(CMAKE_SYSTEM_NAME MATCHES "Linux|Android|BSD")
    target_link_options(${target} PRIVATE LINKER:--gc-sections
      LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  endif()
endfunction()
