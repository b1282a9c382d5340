# Catch2 2 cannot skip a test, but ctest can. So a test that reads outside cases is hidden from its
# program's plain run by a tag [.outside_NAME], and is the ctest test PROGRAM_outside_NAME. The tags
# are read when the build is configured.
function(reprise_add_outside_tests program)
  foreach(source IN LISTS ARGN)
    file(READ ${source} text)
    string(REGEX MATCHALL "\\.outside_[a-z_]+" tags "${text}")
    list(TRANSFORM tags REPLACE "^\\." "")
    foreach(tag IN LISTS tags)
      add_test(NAME ${program}_${tag} COMMAND test_${program} "[${tag}]")
      set_tests_properties(${program}_${tag} PROPERTIES
        FAIL_REGULAR_EXPRESSION "No test cases matched"
        SKIP_REGULAR_EXPRESSION "the outside cases [^ ]+ are absent")
    endforeach()
  endforeach()
endfunction()
