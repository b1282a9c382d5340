target_sources(test_service PRIVATE bouts_test.cc)
reprise_add_outside_tests(service bouts_test.cc)
