reprise_builtin_game(idle
  SOURCES account.cc advance.cc audit.cc bot.cc ceiling.cc commands.cc fight.cc hauls.cc hero.cc
          import.cc load.cc load_world.cc melee.cc model.cc name.cc questions.cc recap.cc save.cc
          step.cc tally.cc view.cc
  VECTOR_SOURCES tally_vector.cc)
