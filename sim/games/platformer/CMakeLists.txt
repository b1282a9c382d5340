reprise_builtin_game(platformer
  SOURCES bot.cc combat.cc content.cc enemies.cc game.cc movement.cc validate.cc view.cc vine.cc)
