// An idle RPG: gathering, crafting and fighting that go on while the player is away.
#pragma once

#include "sim/games/idle/commands.h"
#include "sim/games/idle/recap.h"
#include "sim/games/idle/rules.h"

namespace reprise::idle {

struct Game {
  using Content = idle::Content;
  using Setup = idle::Setup;
  using State = idle::State;
  using Command = idle::Command;
  using Event = idle::Event;
  using Recap = idle::Recap;
  using Context = idle::Context;

  static constexpr GameInfo kInfo{
      .name = "idle",
      .summary = "An idle RPG of gathering, crafting and fighting, with exact offline progress",
      .clock = Clock::kAlwaysOn,
      .ticks_per_second = kTicksPerSecond,
      .keyframe_ticks = kTicksPerHour,
      .keys = "1-9 train a skill, f fight, x stop, e eat, o offer, g put on better gear"};

  static Content load(ContentReader& files);
  static Result<State> start(const Content& content, const Setup& setup, uint64_t seed);
  static Status validate(const Content& content, Saved<State> save);
  static Status apply(Context& context, State& state, const Command& command);
  static bool is_server_command(const Command& command);
  static void step(Context& context, State& state);
  static void advance(Context& context, State& state, Tick count);
  static BotMove<Command> bot(const Content& content, Saved<State> save, Dice& dice);

  static Tick cap(const Content& content, const State& state);
  static Fighter fighter(const Content& content, const State& state);
  static std::vector<Score> scores(const Content& content, Saved<State> save);
  static Recapped<Recap> recap(const Content& content, Saved<State> before, Saved<State> after,
                               std::span<const Timed<Event>> notable);

  static Status refund(const Content& old, State& state, const Content& next);
  static void settle(const Content& content, State& state, Tick tick);
};

}  // namespace reprise::idle
