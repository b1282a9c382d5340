reprise_pure_library(reprise_kernel
  SOURCES
    catalog.cc
    content.cc
    decimal.cc
    decode.cc
    dice.cc
    diff.cc
    encode.cc
    fixed_math.cc
    hash.cc
    json.cc
    json_parse.cc
    memory.cc
    names.cc
    rename.cc
    schema.cc
    text.cc
    tiles.cc
    timestamp.cc
    value.cc
    value_json.cc
    vec2.cc
  VECTOR_SOURCES dice_vector.cc)
target_include_directories(reprise_kernel PUBLIC ${PROJECT_SOURCE_DIR})
# Field lists take the offsets of members such as std::optional, which both compilers support.
target_compile_options(reprise_kernel PUBLIC -Wno-invalid-offsetof)

# These keep their libraries' headers to themselves.
set_source_files_properties(hash.cc json_parse.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(REPRISE_FLOAT_GUARD)
  # The file's first comment says why it is exempt.
  set_source_files_properties(json_parse.cc PROPERTIES COMPILE_OPTIONS -msse2)
endif()
