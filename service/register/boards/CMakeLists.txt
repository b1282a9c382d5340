target_sources(reprise_service PRIVATE
  board_audit.cc
  board_calls.cc
  posting.cc)
