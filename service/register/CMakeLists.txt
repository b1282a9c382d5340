pkg_check_modules(stores REQUIRED IMPORTED_TARGET sqlite3 libpq)

add_library(reprise_register STATIC
  ../store/connector.cc
  ../store/group_commit.cc
  ../store/postgres.cc
  ../store/postgres_link.cc
  ../store/sqlite.cc
  ../store/sqlite_blanking.cc
  ../store/sqlite_file.cc
  ../store/sqlite_handle.cc
  ../store/stall_guard.cc
  ../store/store.cc
  ../store/upkeep.cc
  allowance.cc
  catch_up_call.cc
  commit_call.cc
  content_calls.cc
  evidence.cc
  history.cc
  list_calls.cc
  opening.cc
  packs.cc
  player_calls.cc
  players.cc
  register.cc
  requests.cc
  store_audit.cc
  support_calls.cc
  tables.cc
  tables_3.cc
  turn.cc)
target_link_libraries(reprise_register PUBLIC reprise_calls PRIVATE PkgConfig::stores)
