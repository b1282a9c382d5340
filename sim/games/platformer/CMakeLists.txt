reprise_builtin_game(platformer
  SOURCES bot.cc combat.cc enemies.cc game.cc movement.cc validate.cc vine.cc
  COLD_SOURCES content.cc view.cc)
