reprise_builtin_game(mossvale
  SOURCES bot.cc commands.cc routes.cc rules.cc saves.cc
  COLD_SOURCES content.cc terminal.cc view.cc)
