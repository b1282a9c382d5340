# The C interface over a list of games, in each of its forms.

# Makes TARGET: libNAME.so, NAME.dll, libNAME.dylib or NAME.wasm, by what the build is for, unless
# that platform has no shared libraries. Where the SDK is compiled in this build, it also makes
# STATIC_TARGET, which is built only when named.
function(reprise_client_library target static_target name games)
  # CMake and Xcode want a source, and all the code is elsewhere.
  set(empty ${CMAKE_CURRENT_BINARY_DIR}/${target}.cc)
  file(CONFIGURE OUTPUT ${empty} CONTENT "")
  get_target_property(is_installed reprise::client IMPORTED)
  get_property(can_share GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)

  if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    reprise_wasm_module(${target} ${empty})
  elseif(can_share)
    reprise_shared_library(${target} ${empty})
  endif()
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} UNITY_BUILD OFF)
    if(is_installed OR CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
      target_link_libraries(${target} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,reprise::client> ${games})
    else()
      # CMake knows the flag for a whole archive on only some platforms.
      target_sources(${target} PRIVATE $<TARGET_OBJECTS:reprise_client>)
      target_link_libraries(${target} PRIVATE reprise::client ${games})
    endif()
  endif()

  if(NOT is_installed)
    reprise_static_library(${static_target} ${empty} ${games})
    # On Windows, NAME.lib is the DLL's.
    set_target_properties(${static_target} PROPERTIES OUTPUT_NAME ${name}-static UNITY_BUILD OFF)
  endif()
endfunction()

# Lists the functions of <reprise/reprise.h>.
function(reprise_c_functions variable)
  set(header_file ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../client/include/reprise/reprise.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header_file})
  file(READ ${header_file} header)
  string(REGEX MATCHALL "reprise_[a-z_]+\\(" names "${header}")
  list(TRANSFORM names REPLACE "\\(" "")
  set(${variable} ${names} PARENT_SCOPE)
endfunction()

function(reprise_offer_c_header target)
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:$<TARGET_PROPERTY:reprise::client,INTERFACE_INCLUDE_DIRECTORIES>>)
endfunction()

function(reprise_shared_library target source)
  add_library(${target} SHARED ${source})
  reprise_offer_c_header(${target})
  if(NOT WIN32)
    set_target_properties(${target} PROPERTIES SOVERSION 1)
    reprise_export_only_c(${target})
    return()
  endif()

  # With dllexport in the objects, a game that links the static form would export them too.
  reprise_c_functions(exports)
  list(JOIN exports "\n  " exports)
  file(CONFIGURE OUTPUT ${target}.def CONTENT "EXPORTS\n  ${exports}\n")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
  set_target_properties(${target} PROPERTIES PREFIX "")
  if(MINGW)
    # So that none of the compiler's own DLLs has to be shipped with it.
    target_link_options(${target} PRIVATE -static LINKER:--gc-sections)
  endif()
endfunction()

# One archive of everything, for iOS and consoles, whose builds are given files and not targets.
function(reprise_static_library target source games)
  get_target_property(rules ${games} LINK_LIBRARIES)
  set(parts reprise_kernel reprise_replay reprise_client ${games} ${rules})
  list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${source} ${objects})
  # In CMake, this brings along whatever else the rules link.
  target_link_libraries(${target} PRIVATE ${parts})
  reprise_offer_c_header(${target})
endfunction()

function(reprise_wasm_module target source)
  add_executable(${target} ${source})
  set_target_properties(${target} PROPERTIES SUFFIX .wasm)
  reprise_c_functions(exports)
  list(TRANSFORM exports PREPEND LINKER:--export=)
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
endfunction()

# Two builds of one game can then be loaded side by side, and neither sees the other's symbols.
function(reprise_export_only_c target)
  if(APPLE)
    target_link_options(${target} PRIVATE LINKER:-dead_strip)
  elseif(CMAKE_SYSTEM_NAME MATCHES "Linux|Android|BSD")
    target_link_options(${target} PRIVATE LINKER:--gc-sections
      LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  endif()
endfunction()
