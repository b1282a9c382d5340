reprise_builtin_game(mossvale
  SOURCES bot.cc commands.cc content.cc routes.cc rules.cc saves.cc terminal.cc view.cc)
