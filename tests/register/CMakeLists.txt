reprise_add_tests(register ${CMAKE_CURRENT_SOURCE_DIR} reprise_service reprise_client)

add_test(NAME operations COMMAND ${REPRISE_PYTHON} -B ${PROJECT_SOURCE_DIR}/tests/operations/test_operations.py -v)
# A sanitized server is slow to start, and what is killed is the same either way.
if(sanitized)
  set(kills 5)
else()
  set(kills 200)
endif()
set_tests_properties(operations PROPERTIES
  ENVIRONMENT "REPRISE_PROGRAM=$<TARGET_FILE:reprise>;REPRISE_KILLS=${kills}")
