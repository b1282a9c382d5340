reprise_add_tests(dealings ${CMAKE_CURRENT_SOURCE_DIR} reprise_service)
