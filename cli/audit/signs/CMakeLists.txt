# What the signs are, apart from where histories come from.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(reprise_signs STATIC ${sources})
target_link_libraries(reprise_signs PUBLIC reprise_replay)
set_target_properties(reprise_signs PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(reprise_signs PRIVATE $<$<CONFIG:Release>:-O1>)
