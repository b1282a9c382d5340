add_library(reprise_simulator STATIC convert.cc keyring.cc replay_calls.cc save_calls.cc
  simulator.cc)
target_link_libraries(reprise_simulator PUBLIC reprise_rpc reprise_games PRIVATE PkgConfig::sodium)
# The time goes in the rules and the codec.
target_compile_options(reprise_simulator PRIVATE $<$<CONFIG:Release>:-O1>)
