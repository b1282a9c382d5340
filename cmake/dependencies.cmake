# What the SDK needs: four libraries of headers, which serve a cross build as they are.
set(reprise_header_folders "")
foreach(need tl/expected.hpp:libexpected-dev xxhash.h:libxxhash-dev nlohmann/json.hpp:nlohmann-json3-dev
    utf8/unchecked.h:libutfcpp-dev)
  string(REPLACE : ";" need ${need})
  list(GET need 0 header)
  list(GET need 1 package)
  string(MAKE_C_IDENTIFIER REPRISE_${header} variable)
  find_path(${variable} ${header} PATHS ${REPRISE_HEADER_HINTS} /usr/include PATH_SUFFIXES utf8cpp
    NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ${variable})
    message(FATAL_ERROR "Reprise needs <${header}>. On Debian, install ${package}. "
      "Elsewhere, name its prefix in CMAKE_PREFIX_PATH.")
  endif()
  set(folder ${${variable}})
  if(CMAKE_CROSSCOMPILING)
    # Where they are, they lie among this machine's own headers, which a target must not see.
    string(REGEX REPLACE "/.*" "" library ${header})
    file(REAL_PATH ${folder}/${library} library)
    set(folder ${PROJECT_BINARY_DIR}/headers)
    file(COPY ${library} DESTINATION ${folder})
  endif()
  list(APPEND reprise_header_folders ${folder})
endforeach()
list(REMOVE_DUPLICATES reprise_header_folders)

if(REPRISE_VECTORS)
  find_package(hwy CONFIG REQUIRED GLOBAL)
endif()

# Adds sources that Highway compiles again for every instruction set.
function(reprise_vector_sources target)
  if(REPRISE_VECTORS AND ARGN)
    target_sources(${target} PRIVATE ${ARGN})
    set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    # Hardly a processor in use has SSSE3 and not SSE4.
    target_compile_definitions(${target} PRIVATE REPRISE_VECTORS HWY_DISABLED_TARGETS=HWY_SSSE3)
    target_link_libraries(${target} PRIVATE hwy::hwy)
  endif()
endfunction()
