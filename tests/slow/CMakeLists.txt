# Run only by `scripts/test -C slow`.
add_test(NAME slow_gen1 CONFIGURATIONS slow COMMAND test_gen1 "[.long]")
add_test(NAME slow_scripts CONFIGURATIONS slow
  COMMAND ${REPRISE_PYTHON} -B -m unittest --verbose test_scripts
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(slow_gen1 slow_scripts PROPERTIES LABELS slow TIMEOUT 3600)
set_tests_properties(slow_scripts PROPERTIES ENVIRONMENT
  "REPRISE=$<TARGET_FILE:reprise>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
