#include "sim/kernel/math/dice.h"
#include "tests/replay/mill.h"

namespace reprise::mill {
namespace {

// What Runner::play stands for.
PlayResult play_one_by_one(Runner& runner, std::span<const TimedCommand> commands, Tick until) {
  PlayResult played;
  for (const TimedCommand& command : commands) {
    must(runner.run_to(command.tick));
    played.refusal = must(runner.offer(command.bytes, command.issuer));
    if (played.refusal) return played;
    ++played.applied;
  }
  must(runner.run_to(until));
  return played;
}

TEST_CASE("commands played together do what they do one by one") {
  Referee referee;
  // The same command with a field of zero after it, which is not canonical.
  const std::string long_grant("\x1a\x04\x08\x00\x08\x07", 6);
  const std::array legal = {command_bytes(kWorkOre), command_bytes(kWorkWool), long_grant};
  const std::string refused = command_bytes(R"({"sell": {"good": "ore", "qty": -1}})");
  for (uint64_t seed = 1; seed <= 24; ++seed) {
    INFO("seed " << seed);
    Dice dice(Stream{seed, 0});
    referee.budget.plain = dice.one_in(2);
    const bool is_recorded = dice.one_in(2);
    std::vector<TimedCommand> commands(dice.pick(2000));
    Tick tick;
    for (TimedCommand& command : commands) {
      tick += Tick{dice.one_in(1000) && !is_recorded ? 70'000 : dice.between(0, 2)};
      const size_t pick = dice.pick(legal.size());
      command = {tick, legal[pick], pick == 2 ? Issuer::kServer : Issuer::kPlayer};
      if (dice.one_in(2500)) command = {tick, refused};
    }
    const Tick until = tick + Tick{dice.between(0, 30)};

    const auto outcome = [&](auto play) {
      Runner runner = referee.open(referee.fresh());
      std::optional<Recorder> recorder;
      if (is_recorded) recorder.emplace(runner, referee.fresh(), Recording{});
      const PlayResult played = play(runner);
      return std::tuple(played.applied, played.refusal.value_or(""), runner.work(),
                        encode(must(runner.snapshot())),
                        recorder ? must(recorder->finish(runner)) : "");
    };
    const bool is_same =
        outcome([&](Runner& runner) {
          return must(runner.play(commands, until, Reading::kState));
        }) == outcome([&](Runner& runner) { return play_one_by_one(runner, commands, until); });
    CHECK(is_same);
  }
}

TEST_CASE("a refusal comes before a later command's tick is found to be past the budget") {
  Referee referee;
  referee.budget.most_ticks = Tick{100};
  const std::string work = command_bytes(kWorkOre);
  const std::string sell = command_bytes(kSellOre);
  Runner runner = referee.open(referee.fresh());
  const std::array commands = {TimedCommand{Tick{5}, sell}, TimedCommand{Tick{101}, work}};
  CHECK(must(runner.play(commands, Tick{200})).refusal == "there are too few");
  CHECK(runner.tick() == Tick{5});
  CHECK_THAT(why(runner.play(std::span(commands).last(1), Tick{200})),
             Contains("reaching tick 101 would take more than the 100 ticks"));
}

}  // namespace
}  // namespace reprise::mill
