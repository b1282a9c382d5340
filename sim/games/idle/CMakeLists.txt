reprise_builtin_game(idle
  SOURCES account.cc advance.cc bot.cc commands.cc fight.cc hauls.cc hero.cc melee.cc model.cc
          name.cc save.cc step.cc tally.cc
  COLD_SOURCES audit.cc ceiling.cc import.cc load.cc load_world.cc questions.cc recap.cc
               screens.cc take_back.cc view.cc
  VECTOR_SOURCES tally_vector.cc)
