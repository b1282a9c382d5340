find_package(absl CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(reprise_population EXCLUDE_FROM_ALL ${sources})
target_link_libraries(reprise_population
  PRIVATE reprise_service reprise_signs reprise_games absl::flags_parse)
# Its time goes on the register and the rules.
target_compile_options(reprise_population PRIVATE -Og)
