add_library(reprise_dealings STATIC books.cc dealer.cc dealings.cc hall_calls.cc halls.cc ring.cc
  settlement_names.cc wheel.cc)
target_link_libraries(reprise_dealings PUBLIC reprise_register PRIVATE PkgConfig::sodium)
# The time goes in the store.
target_compile_options(reprise_dealings PRIVATE $<$<CONFIG:Release>:-O1>)
