# A game's commands are tested in games/NAME/.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts ITEMS ${PROJECT_SOURCE_DIR}/tests/released/test_released.py)
  cmake_path(GET script STEM module)
  cmake_path(GET script PARENT_PATH folder)
  string(REPLACE test_ cli_ name ${module})
  add_test(NAME ${name} COMMAND ${REPRISE_PYTHON} -B -m unittest --verbose ${module}
           WORKING_DIRECTORY ${folder})
  reprise_disable_without_sample(${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "REPRISE=$<TARGET_FILE:reprise>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
