pkg_check_modules(stores REQUIRED IMPORTED_TARGET sqlite3 libpq)

add_library(reprise_register STATIC
  allowance.cc
  catch_up_call.cc
  commit_call.cc
  content_calls.cc
  evidence.cc
  group_commit.cc
  history.cc
  list_calls.cc
  packs.cc
  player_calls.cc
  players.cc
  postgres.cc
  register.cc
  requests.cc
  sqlite.cc
  store.cc
  store_audit.cc
  support_calls.cc
  tables.cc
  tables_3.cc
  turn.cc)
target_link_libraries(reprise_register PUBLIC reprise_calls PRIVATE PkgConfig::stores)
