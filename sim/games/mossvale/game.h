// Mossvale, a top-down action RPG. docs/mossvale.md gives its rules.
#pragma once

#include "sim/games/mossvale/state.h"
#include "sim/games/mossvale/view.h"
#include "sim/kernel/game/game.h"

namespace reprise::mossvale {

struct Game {
  using Content = mossvale::Content;
  using Setup = mossvale::Setup;
  using State = mossvale::State;
  using Command = mossvale::Command;
  using Event = mossvale::Event;
  using Context = reprise::Context<Content, Event>;

  static constexpr GameInfo kInfo{
      .name = "mossvale",
      .summary = "A top-down action RPG with a five-step quest",
      .clock = Clock::kRealTime,
      .ticks_per_second = 60,
      .keyframe_ticks = 3600,
      .keys = "WASD / Arrows move, Space attack, E talk, I inventory, K save, L load"};

  static constexpr std::array kQuestions = {
      question<&hud>("hud", "The words and worked-out figures of a save's interface."),
      question<&scene>("scene", "The map, and who and what stands on it.")};

  static Content load(ContentReader& files);
  static std::vector<Problem> audit(const Content& content);
  static Result<State> start(const Content& content, const Setup& setup, uint64_t seed);
  static Status validate(const Content& content, Saved<State> save);
  static void settle(const Content& content, State& state, Tick tick);
  static Status apply(Context& context, State& state, const Command& command);
  static void step(Context& context, State& state);
  static BotMove<Command> bot(const Content& content, Saved<State> save, Dice& dice);

  static Tick cap(const Content& content, const State& /*state*/) {
    return Tick{content.tuning.cap_ticks};
  }
  // The world stays open afterwards.
  static bool finished(const State& state) { return state.finished_tick != Tick{}; }
  static std::vector<Score> scores(const Content& content, Saved<State> save);
  static std::string picture(const Content& content, Saved<State> save);
  static std::optional<Command> press(const Content& content, const State& state, Keys keys);
};

}  // namespace reprise::mossvale
