target_sources(reprise_simulator PRIVATE bout_calls.cc)
target_sources(reprise_service PRIVATE extension.cc)
