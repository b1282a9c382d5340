target_sources(test_service PRIVATE bouts_test.cc)
