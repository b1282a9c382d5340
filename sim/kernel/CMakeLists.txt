reprise_pure_library(reprise_kernel
  catalog.cc
  content.cc
  content_unread.cc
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
  result.cc
  schema.cc
  text.cc
  tiles.cc
  timestamp.cc
  value.cc
  value_json.cc
  vec2.cc)
reprise_vector_sources(reprise_kernel dice_vector.cc)
add_library(reprise::kernel ALIAS reprise_kernel)
target_compile_features(reprise_kernel PUBLIC cxx_std_20)
target_include_directories(reprise_kernel PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sdk/include>
  $<INSTALL_INTERFACE:include> $<INSTALL_INTERFACE:include/reprise/detail>)
target_include_directories(reprise_kernel SYSTEM PUBLIC ${reprise_header_folders})
# Field lists take the offsets of members such as std::optional, which both compilers support.
target_compile_options(reprise_kernel PUBLIC -Wno-invalid-offsetof)

# These keep their libraries' headers to themselves.
set_source_files_properties(hash.cc json_parse.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  # The rest is left unoptimised to compile quickly, but the tests spend their time here.
  target_compile_options(reprise_kernel PRIVATE -O1)
endif()

if(REPRISE_FLOAT_GUARD)
  # The file's first comment says why it is exempt.
  set_source_files_properties(json_parse.cc PROPERTIES COMPILE_OPTIONS -msse2)
endif()
