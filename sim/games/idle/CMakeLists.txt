reprise_add_game(idle SOURCES
  advance.cc bot.cc commands.cc fight.cc hauls.cc hero.cc load.cc load_world.cc model.cc recap.cc
  save.cc step.cc)
