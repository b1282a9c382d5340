add_library(reprise_register STATIC
  allowance.cc
  catch_up_call.cc
  commit_call.cc
  content_calls.cc
  evidence.cc
  history.cc
  hooks.cc
  list_calls.cc
  opening.cc
  packs.cc
  player_calls.cc
  players.cc
  register.cc
  requests.cc
  schema.cc
  store_audit.cc
  support_calls.cc
  tables.cc
  turn.cc)
target_link_libraries(reprise_register PUBLIC reprise_simulator reprise_store)
# The time goes in the store, the rules and the codec.
target_compile_options(reprise_register PRIVATE $<$<CONFIG:Release>:-Og>)
