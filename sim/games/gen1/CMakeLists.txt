reprise_builtin_game(gen1 SOURCES
  dex.cc battle.cc engine.cc effects.cc choices.cc teams.cc paste.cc
  content.cc game.cc field.cc town.cc fight.cc opponent.cc items.cc growth.cc
  bot.cc screens.cc typed.cc)
