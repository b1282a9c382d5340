pkg_check_modules(stores REQUIRED IMPORTED_TARGET sqlite3 libpq)

add_library(reprise_register STATIC
  allowance.cc
  catch_up_call.cc
  commit_call.cc
  connector.cc
  content_calls.cc
  evidence.cc
  group_commit.cc
  history.cc
  list_calls.cc
  opening.cc
  packs.cc
  player_calls.cc
  players.cc
  postgres.cc
  postgres_link.cc
  register.cc
  requests.cc
  sqlite.cc
  sqlite_blanking.cc
  sqlite_file.cc
  sqlite_handle.cc
  stall_guard.cc
  store.cc
  store_audit.cc
  support_calls.cc
  tables.cc
  tables_3.cc
  turn.cc
  upkeep.cc)
target_link_libraries(reprise_register PUBLIC reprise_calls PRIVATE PkgConfig::stores)
