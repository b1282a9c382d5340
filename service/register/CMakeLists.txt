pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
target_link_libraries(reprise_service PRIVATE PkgConfig::zstd)

target_sources(reprise_service PRIVATE
  allowance.cc
  append.cc
  appender.cc
  bundles.cc
  catch_up_call.cc
  commit.cc
  commit_calls.cc
  compression.cc
  content_calls.cc
  delivery.cc
  evidence.cc
  head_cache.cc
  history.cc
  hooks.cc
  housekeeping.cc
  list_calls.cc
  log.cc
  move_call.cc
  newcomer.cc
  opening.cc
  packs.cc
  player_calls.cc
  players.cc
  register.cc
  requests.cc
  roster.cc
  roster_call.cc
  schema.cc
  segments.cc
  sent_command.cc
  settler.cc
  store_audit.cc
  support_calls.cc
  tables.cc
  trial.cc
  turn.cc)
add_subdirectory(boards)
add_subdirectory(mail)
