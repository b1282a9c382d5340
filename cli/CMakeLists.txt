find_package(CLI11 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ncurses REQUIRED IMPORTED_TARGET ncursesw)

set(template ${CMAKE_CURRENT_BINARY_DIR}/template.cc)
add_executable(reprise
  app.cc
  audit/audit.cc
  audit/cases.cc
  audit/impact.cc
  audit/players.cc
  audit/report.cc
  commands/demo.cc
  commands/game_commands.cc
  commands/init.cc
  commands/patch_commands.cc
  commands/register_commands.cc
  commands/replay_commands.cc
  commands/save_commands.cc
  commands/seal_commands.cc
  commands/serve.cc
  commands/show.cc
  commands/version.cc
  commands/view.cc
  games/idle/dealings_commands.cc
  games/ring/draw_bout.cc
  games/ring/ring_commands.cc
  io/files.cc
  io/lines.cc
  io/plugins.cc
  io/print.cc
  io/settings.cc
  main.cc
  terminal/play.cc
  terminal/play_typed.cc
  terminal/session.cc
  terminal/sound.cc
  terminal/terminal.cc
  terminal/watch.cc
  ${template})
reprise_embed(${template} ${PROJECT_SOURCE_DIR}/sdk/template ${CMAKE_CURRENT_SOURCE_DIR}/commands/template.cc.in)
target_include_directories(reprise PRIVATE ${PROJECT_SOURCE_DIR}/client/include)
target_link_libraries(reprise PRIVATE reprise_service CLI11::CLI11 gRPC::gpr PkgConfig::ncurses
  ${CMAKE_DL_LIBS})
target_compile_definitions(reprise PRIVATE REPRISE_VERSION="${PROJECT_VERSION}")
# The time goes in the libraries, and a first build should be quick.
target_compile_options(reprise PRIVATE $<$<CONFIG:Release>:-Og>)
# These keep CLI11 and the macros of curses to themselves.
set_source_files_properties(main.cc terminal/terminal.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
