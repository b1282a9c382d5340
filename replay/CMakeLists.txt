reprise_pure_library(reprise_replay
  bot.cc
  catch_up.cc
  check.cc
  clock.cc
  compare.cc
  cut.cc
  findings.cc
  forms.cc
  impact.cc
  import.cc
  inspect.cc
  library.cc
  log_player.cc
  playback.cc
  recorder.cc
  replay_file.cc
  replay_writer.cc
  rules.cc
  runner.cc
  schema.cc
  synctest.cc
  verify.cc)
add_library(reprise::replay ALIAS reprise_replay)
target_link_libraries(reprise_replay PUBLIC reprise_kernel)
target_compile_definitions(reprise_replay PRIVATE
  REPRISE_BUILD="reprise ${PROJECT_VERSION}, ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
  REPRISE_PLATFORM="${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_SYSTEM_NAME}")
