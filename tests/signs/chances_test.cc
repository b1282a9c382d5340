// The way from a game's rules to whoever listens for chances.

#include "replay/rules/native.h"
#include "replay/rules/script.h"
#include "replay/run/runner.h"
#include "reprise/testing.h"
#include "tests/support/cards.h"
#include "tests/support/catch.h"

namespace reprise::signs {
namespace {

// A gift reports `card` ways in `note_size`, under its player's name, and then may be refused.
struct Raffle : cards::Game {
  static Status apply(Context& context, State& state, const Command& command) {
    const auto& give = std::get<cards::Give>(command);
    context.report_chance(cat(give.player), give.card, give.note_size, true);
    ++state.hand[0];
    return give.is_free ? Status() : fail("it is not free");
  }
  static void step(Context& context, State& /*state*/) {
    context.report_chance("step", 1, 6, false);
  }
  static void advance(Context& context, State& /*state*/, Tick count) {
    context.tick = context.tick + count;
    context.report_chance("advance", 1, 6, false);
  }
};

struct Raffling {
  Rules rules;
  Budget budget;
  Runner runner;
  std::string heard;

  explicit Raffling(std::unique_ptr<RulesBackend> backend = native_backend(make_table<Raffle>({})))
      : rules(std::move(backend)),
        runner(test::must(Runner::start(test::must(load_pack(rules, {}, ContentSource::kBuiltIn)),
                                        1, "", {}, budget))) {
    runner.listen({.hear_chance = [this](Tick tick, const Chance& chance) {
      heard += cat(tick.count, ' ', chance.kind.view(), ' ', chance.ways, '/', chance.of,
                   chance.lucky ? " won; " : " lost; ");
    }});
  }

  bool draw(uint32_t ways, uint32_t of, bool is_taken = true) {
    const cards::Command command = cards::Give{"prize", "", ways, of, 0, is_taken};
    return runner.apply(encode(command)).has_value();
  }
};

TEST_CASE("chances are heard from commands, from the fast path and from steps") {
  Raffling game;
  test::must(game.runner.run_to(Tick{5}));
  CHECK(game.draw(2, 7));
  game.budget.plain = true;
  Runner copy = game.runner;
  test::must(copy.run_to(Tick{7}));
  CHECK(game.heard == "5 advance 1/6 lost; 5 prize 2/7 won; 6 step 1/6 lost; 7 step 1/6 lost; ");
}

TEST_CASE("the chances of a refused command are not heard") {
  Raffling game;
  CHECK_FALSE(game.draw(1, 2, false));
  CHECK(game.draw(1, 3));
  CHECK(game.heard == "0 prize 1/3 won; ");
}

TEST_CASE("odds that cannot be are not heard, and fail nothing") {
  Raffling game;
  CHECK(game.draw(0, 0));
  CHECK(game.draw(3, 2));
  CHECK(game.heard.empty());
}

TEST_CASE("a table with no scenes, as release 1.0.0 made them, plays on and reports nothing") {
  GameTable table = make_table<Raffle>({});
  table.apply_in_scene = nullptr;
  table.run_in_scene = nullptr;
  Raffling game(native_backend(table));
  CHECK(game.draw(1, 2));
  test::must(game.runner.run_to(Tick{5}));
  CHECK(game.heard.empty());
}

// A script that replies to `play` with these chances, and notes whether they were asked for.
struct Croupier final : ScriptLink {
  std::string chances;
  mutable bool was_asked = false;

  Result<std::string> call(std::string_view request,
                           const std::function<bool()>& /*cancelled*/) const override {
    was_asked = request.find(R"("chances":true)") != std::string_view::npos;
    return cat(R"({"protocol":1,"name":"wheel","clock":"none","rulesVersion":1,"keyframeTicks":1,)",
               R"("chances":[)", chances, "]}\n{}");
  }
};

TEST_CASE("a script is asked for chances only while someone listens") {
  auto link = std::make_unique<Croupier>();
  Croupier& script = *link;
  Raffling game(test::must(script_backend(std::move(link), "")));
  script.chances = R"([1,"red",18,37,true],[1,"bent",38,37,true],[2,"zero",1,37,false])";
  test::must(game.runner.run_to(Tick{2}));
  CHECK(script.was_asked);
  CHECK(game.heard == "1 red 18/37 won; 2 zero 1/37 lost; ");

  Runner unheard = game.runner;
  unheard.listen({});
  test::must(unheard.run_to(Tick{3}));
  CHECK_FALSE(script.was_asked);

  script.chances = R"([3,"red",-1,37,true])";
  CHECK_THAT(test::why(game.runner.run_to(Tick{3})), Catch::Contains("malformed reply: chances"));
}

}  // namespace
}  // namespace reprise::signs
