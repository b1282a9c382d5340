reprise_pure_library(reprise_kernel
  base/encoding.cc
  base/hash.cc
  base/json.cc
  base/json_parse.cc
  base/result.cc
  base/text.cc
  content/content.cc
  content/content_unread.cc
  content/rename.cc
  game/old_state.cc
  math/decimal.cc
  math/dice.cc
  math/fixed_math.cc
  math/tiles.cc
  math/vec2.cc
  schema/carry.cc
  schema/catalog.cc
  schema/decode.cc
  schema/diff.cc
  schema/encode.cc
  schema/memory.cc
  schema/names.cc
  schema/proto_writer.cc
  schema/script_json.cc
  schema/timestamp.cc
  schema/value.cc
  schema/value_json.cc)
reprise_vector_sources(reprise_kernel math/dice_vector.cc)
set_target_properties(reprise_kernel PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
add_library(reprise::kernel ALIAS reprise_kernel)
target_compile_features(reprise_kernel PUBLIC cxx_std_20)
target_include_directories(reprise_kernel PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sdk/include>
  $<INSTALL_INTERFACE:include> $<INSTALL_INTERFACE:include/reprise/detail>)
target_include_directories(reprise_kernel SYSTEM PUBLIC "$<BUILD_INTERFACE:${reprise_header_folders}>")
if(MSVC)
  # The standard's preprocessor and encoding, and no warning for attributes and pragmas meant for GCC.
  target_compile_options(reprise_kernel PUBLIC /utf-8 /bigobj /wd4068 /wd5030
    $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
else()
  # Field lists take the offsets of members such as std::optional, which GCC and Clang support.
  target_compile_options(reprise_kernel PUBLIC -Wno-invalid-offsetof)
endif()

# These keep their libraries' headers to themselves.
set_source_files_properties(base/hash.cc base/json_parse.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  # The rest is left unoptimised to compile quickly, but the tests spend their time here.
  target_compile_options(reprise_kernel PRIVATE -O1)
endif()

if(REPRISE_FLOAT_GUARD)
  # The file's first comment says why it is exempt.
  set_source_files_properties(base/json_parse.cc PROPERTIES COMPILE_OPTIONS -msse2)
endif()
