find_package(absl CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ncurses REQUIRED IMPORTED_TARGET ncursesw)

set(template ${CMAKE_CURRENT_BINARY_DIR}/template.cc)
add_executable(reprise
  app.cc
  app_command.cc
  audit/audit.cc
  audit/audit_command.cc
  audit/cases.cc
  audit/finding.cc
  audit/impact.cc
  audit/investigate/copy_index.cc
  audit/investigate/file_histories.cc
  audit/investigate/investigate.cc
  audit/investigate/profiles.cc
  audit/investigate/register_histories.cc
  audit/investigate/scratch.cc
  audit/investigate/sign_rows.cc
  audit/investigate/survey.cc
  audit/journal.cc
  audit/judge.cc
  audit/pages/chart.cc
  audit/pages/claims.cc
  audit/pages/clip.cc
  audit/pages/dossier.cc
  audit/pages/findings.cc
  audit/pages/paperwork.cc
  audit/pages/scores.cc
  audit/pages/sittings.cc
  audit/pages/summary.cc
  audit/pages/templates.cc
  audit/pages/timeline.cc
  audit/pages/words.cc
  audit/players.cc
  audit/progress_bar.cc
  audit/remedy/faulty_packs.cc
  audit/remedy/gain.cc
  audit/remedy/lineage.cc
  audit/remedy/mend.cc
  audit/remedy/pack_differences.cc
  audit/remedy/pricing.cc
  audit/remedy/receipt.cc
  audit/remedy/take_back.cc
  audit/remedy/take_back_table.cc
  audit/remedy/taking.cc
  audit/remedy/two_runs.cc
  audit/report.cc
  audit/report_html.cc
  audit/run_impacts.cc
  commands/as_text.cc
  commands/ask.cc
  commands/check.cc
  commands/completion.cc
  commands/cut.cc
  commands/demo.cc
  commands/diff.cc
  commands/game_commands.cc
  commands/hiding_commands.cc
  commands/history_commands.cc
  commands/import_players.cc
  commands/old_files.cc
  commands/init.cc
  commands/listing.cc
  commands/mail_commands.cc
  commands/patch_commands.cc
  commands/player_commands.cc
  commands/plugin_watch.cc
  commands/register_calls.cc
  commands/register_commands.cc
  commands/register_rows.cc
  commands/roster_commands.cc
  commands/save_commands.cc
  commands/seal_commands.cc
  commands/serve.cc
  commands/show.cc
  commands/support_commands.cc
  commands/synctest.cc
  commands/version.cc
  commands/view.cc
  execute.cc
  flags.cc
  io/csv.cc
  io/csv_reader.cc
  io/decoder.cc
  io/files.cc
  io/how_made.cc
  io/html.cc
  io/lines.cc
  io/moments.cc
  io/payloads.cc
  io/plugin_files.cc
  io/plugins.cc
  io/print.cc
  io/replay_dates.cc
  io/row_writer.cc
  io/times.cc
  io/viewer.cc
  main.cc
  parser.cc
  rooms/live_commands.cc
  rooms/room_commands.cc
  rooms/seat.cc
  shared_flags.cc
  terminal/game_clock.cc
  terminal/parse_command.cc
  terminal/play.cc
  terminal/play_by_keys.cc
  terminal/play_typed.cc
  terminal/save_slots.cc
  terminal/session.cc
  terminal/sound.cc
  terminal/terminal.cc
  terminal/watch.cc
  ${template})
add_subdirectory(audit/signs)
add_subdirectory(games)
reprise_embed(${template} ${PROJECT_SOURCE_DIR}/sdk/template ${CMAKE_CURRENT_SOURCE_DIR}/commands/template.cc.in)
target_include_directories(reprise PRIVATE ${PROJECT_SOURCE_DIR}/client/include)
target_link_libraries(reprise PRIVATE reprise_signs reprise_service reprise_grpc CLI11::CLI11
  Iconv::Iconv PkgConfig::ncurses absl::strings absl::time ${CMAKE_DL_LIBS})
target_compile_definitions(reprise PRIVATE REPRISE_VERSION="${PROJECT_VERSION}")
# The time goes in the libraries, and a first build should be quick.
target_compile_options(reprise PRIVATE $<$<CONFIG:Release>:-Og>)
# Every batch would parse protobuf's headers again.
set_target_properties(reprise PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# These keep CLI11 and the macros of curses to themselves.
set_source_files_properties(parser.cc terminal/terminal.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# So that a change to a template does not compile the whole program again.
set_source_files_properties(${template} audit/pages/templates.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Makes NAME.h of a template called NAME, with its text in a constant.
function(reprise_page file constant)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  cmake_path(GET file STEM name)
  configure_file(io/page.h.in ${name}.h @ONLY)
endfunction()
reprise_page(audit/report_page.mustache kReportPage)
reprise_page(audit/pages/templates/dossier_chart.mustache kDossierChart)
reprise_page(audit/pages/templates/dossier_page.mustache kDossierPage)
reprise_page(audit/pages/templates/dossier_sign.mustache kDossierSign)
reprise_page(audit/pages/templates/dossier_style.mustache kDossierStyle)
reprise_page(audit/pages/templates/dossier_watch.js kDossierWatch)
reprise_page(audit/pages/templates/summary_page.mustache kSummaryPage)
reprise_page(io/page_made.mustache kPageMade)
reprise_page(io/page_style.mustache kPageStyle)
target_include_directories(reprise PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
