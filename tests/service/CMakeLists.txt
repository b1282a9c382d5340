reprise_add_tests(service simulator reprise_service reprise_grpc)
target_compile_definitions(test_service PRIVATE REPRISE_PROTOC="$<TARGET_FILE:protobuf::protoc>")

reprise_message_library(reprise_test_messages ROOT ${CMAKE_CURRENT_SOURCE_DIR} FILES visits)
target_compile_options(reprise_test_messages PRIVATE -O0)
reprise_add_tests(register "register;rooms;rpc;store"
  reprise_service reprise_grpc reprise_client reprise_test_messages sqlite3)
target_sources(test_register PRIVATE extension_test.cc)
target_compile_definitions(test_register PRIVATE REPRISE_FARM="${PROJECT_SOURCE_DIR}/tests/support/farm.js")

foreach(game IN LISTS REPRISE_EXTENSIONS)
  add_subdirectory(games/${game})
endforeach()

# A sanitized server is slow to start, and what is killed is the same either way.
if(sanitized)
  set(kills 5)
else()
  set(kills 200)
endif()
file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/operations/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM module)
  string(REPLACE test_ serve_ name ${module})
  add_test(NAME ${name} COMMAND ${REPRISE_PYTHON} -B -m unittest --verbose ${module}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/operations)
  reprise_disable_without_sample(${name})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "REPRISE_PROGRAM=$<TARGET_FILE:reprise>;REPRISE_KILLS=${kills}")
endforeach()
# It mostly waits, so it starts first.
set_tests_properties(serve_postgres_faults PROPERTIES COST 1000)
