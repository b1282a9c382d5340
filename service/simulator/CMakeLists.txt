target_sources(reprise_simulator PRIVATE convert.cc keyring.cc replay_calls.cc save_calls.cc
  simulator.cc)
