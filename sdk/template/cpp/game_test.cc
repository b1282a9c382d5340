// Tests of the rules. They need no framework, and work the same under yours.
#include "game.h"

#include <reprise/testing.h>

#include <cstdio>

namespace new_game {
namespace {

void expect(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

void test_a_sure_bite_pays_on_the_casts_last_tick() {
  const Content content = test::load_content<Game>(
      {{"spots.json", {R"([{"id": "barrel", "castTicks": 4, "bitePercent": 100, "coins": 3}])"}}});
  test::Play<Game> play(content);
  test::must(play.apply(Fish{content.catalog.find<SpotKind>("barrel")}));
  play.step(3);
  expect(play.state.coins == 0, "a cast paid early");
  play.step(1);
  expect(play.state.coins == 3, "a cast did not pay");
  expect(play.events<Caught>().size() == 1, "a catch was not told of");
}

void test_fishing_nowhere_is_refused() {
  const Content content = test::load_content<Game>(test::builtin_files(table()));
  test::Play<Game> play(content);
  expect(test::why(play.apply(Fish{})) == "say where to fish", "fishing nowhere was allowed");
}

}  // namespace
}  // namespace new_game

int main() try {
  new_game::test_a_sure_bite_pays_on_the_casts_last_tick();
  new_game::test_fishing_nowhere_is_refused();
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
