# Run only by `scripts/test -C slow`.
add_test(NAME slow_gen1 CONFIGURATIONS slow COMMAND test_gen1 "[.long]")
add_test(NAME slow_signs CONFIGURATIONS slow COMMAND test_signs "[.long]")
set_tests_properties(slow_gen1 slow_signs PROPERTIES LABELS slow TIMEOUT 3600)
set(modules ${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/tests/population)
foreach(module platforms population scripts systems without_idle)
  add_test(NAME slow_${module} CONFIGURATIONS slow
    COMMAND ${REPRISE_PYTHON} -B -m unittest --verbose test_${module}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(slow_${module} PROPERTIES LABELS slow TIMEOUT 10800 ENVIRONMENT
    "REPRISE=$<TARGET_FILE:reprise>;PYTHONPATH=${modules}")
endforeach()
