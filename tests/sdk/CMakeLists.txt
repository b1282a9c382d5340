# These are built outside the tree, by the tests. They are targets here for the linter's sake.
add_library(sdk_sources OBJECT EXCLUDE_FROM_ALL
  ${PROJECT_SOURCE_DIR}/examples/bids/game.cc
  ${PROJECT_SOURCE_DIR}/sdk/plugin.cc
  ${PROJECT_SOURCE_DIR}/sdk/template/cpp/game.cc
  ${PROJECT_SOURCE_DIR}/sdk/template/cpp/game_test.cc
  ${PROJECT_SOURCE_DIR}/sdk/tool.cc)
set_source_files_properties(${PROJECT_SOURCE_DIR}/sdk/tool.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(sdk_sources PRIVATE reprise_replay)

# What is installed from a sanitized build links only into another.
if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
  add_test(NAME sdk
    COMMAND ${REPRISE_PYTHON} -B -m unittest --verbose test_clients test_installing
            test_languages test_manual test_released_builds test_sdk
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  reprise_disable_without_sample(sdk)
  set_tests_properties(sdk PROPERTIES COST 100 ENVIRONMENT
    "REPRISE=$<TARGET_FILE:reprise>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endif()
