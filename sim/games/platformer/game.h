// A side-on action game in a forest. docs/platformer.md gives its rules.
#pragma once

#include "sim/games/platformer/state.h"
#include "sim/kernel/game/game.h"

namespace reprise::platformer {

struct SceneRequest {};
REPRISE_FIELDS(SceneRequest, "The scene needs nothing but a save.");

struct Figure {
  uint8_t enemy = 0;
  Box body;
  uint16_t full_health = 0;
  std::optional<Box> threat;
  uint16_t blow_ticks = 0;
  bool parry_now = false;
};
REPRISE_FIELDS(
    Figure, "A living enemy, to be drawn.", (1, enemy, "Its number."), (2, body), (3, full_health),
    (4, threat, "What its attack covers, from the signal on."),
    (5, blow_ticks,
     "Until its attack reaches the hero, if no button changes; 0 if not within a second."),
    (6, parry_now, "A parry pressed now would turn that attack aside."));

struct Scene {
  std::vector<std::string> rows;
  Box hero;
  std::optional<Box> blade;
  std::optional<Vec2> vine_end;
  std::vector<Figure> enemies;
  Tuning tuning;
};
REPRISE_FIELDS(Scene, "What a client needs beside the state to draw it without knowing the rules.",
               (1, rows, "The level's text, less enemies, the start, and what is broken or taken."),
               (2, hero), (3, blade, "What the hero's attack covers while it is active."),
               (4, vine_end, "The far end of a vine that the hero holds, in pixels."), (5, enemies),
               (6, tuning));

Result<Scene> scene(const Content& content, const SceneRequest& request, Saved<State> save);

struct Game {
  using Content = platformer::Content;
  using Setup = platformer::Setup;
  using State = platformer::State;
  using Command = platformer::Command;
  using Event = platformer::Event;
  using Context = reprise::Context<Content, Event>;

  static constexpr GameInfo kInfo{
      .name = "platformer",
      .summary = "Run, swing and parry through a forest to its guardian",
      .rules_version = 2,
      .clock = Clock::kRealTime,
      .ticks_per_second = 60,
      .keyframe_ticks = 3600,
      .keys = "wasd move  space jump  j light  k heavy  l parry  i vine  o dash  h heal"};
  static constexpr uint32_t kOldestRules = 1;
  static constexpr std::array kQuestions = {
      question<&scene>("scene", "The level as it stands, and the boxes that hit and are hit.")};

  static Content load(ContentReader& files) { return read_content(files); }
  static Result<State> start(const Content& content, const Setup& setup, uint64_t seed);
  static Status validate(const Content& content, Saved<State> save);
  static Status apply(Context& context, State& state, const Command& command);
  static void step(Context& context, State& state);
  static BotMove<Command> bot(const Content& content, Saved<State> save, Dice& dice);

  static Tick cap(const Content& content, const State& /*state*/) {
    return Tick{content.tuning.world.cap_minutes} * 60 * kInfo.ticks_per_second;
  }
  static bool finished(const State& state) { return state.finished_tick != Tick{}; }
  static std::vector<Score> scores(const Content& content, Saved<State> save);
  static std::string picture(const Content& content, Saved<State> save);
  static std::optional<Command> press(const Content& content, const State& state, Keys keys);
  static void settle(const Content& content, State& state, Tick tick);
};

}  // namespace reprise::platformer
