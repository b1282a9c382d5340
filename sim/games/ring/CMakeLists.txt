reprise_builtin_game(ring SOURCES bout.cc game.cc VECTOR_SOURCES odds_vector.cc)
