find_package(CLI11 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ncurses REQUIRED IMPORTED_TARGET ncursesw)

set(template ${CMAKE_CURRENT_BINARY_DIR}/template.cc)
add_executable(reprise
  app.cc
  audit.cc
  audit_players.cc
  audit_report.cc
  cases.cc
  dealings_commands.cc
  demo.cc
  draw_bout.cc
  files.cc
  game_commands.cc
  impact.cc
  init.cc
  lines.cc
  main.cc
  patch_commands.cc
  play.cc
  play_typed.cc
  plugins.cc
  print.cc
  register_commands.cc
  replay_commands.cc
  ring_commands.cc
  save_commands.cc
  seal_commands.cc
  serve.cc
  settings.cc
  show.cc
  sitting.cc
  speakers.cc
  terminal.cc
  version.cc
  view.cc
  watch.cc
  ${template})
reprise_embed(${template} ${PROJECT_SOURCE_DIR}/sdk/template ${CMAKE_CURRENT_SOURCE_DIR}/template.cc.in)
target_include_directories(reprise PRIVATE ${PROJECT_SOURCE_DIR}/client/include)
target_link_libraries(reprise PRIVATE reprise_service CLI11::CLI11 gRPC::gpr PkgConfig::ncurses
  ${CMAKE_DL_LIBS})
target_compile_definitions(reprise PRIVATE REPRISE_VERSION="${PROJECT_VERSION}")
# The time goes in the libraries, and a first build should be quick.
target_compile_options(reprise PRIVATE $<$<CONFIG:Release>:-Og>)
# These keep CLI11 and the macros of curses to themselves.
set_source_files_properties(main.cc terminal.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
