// An idle RPG: gathering, crafting and fighting that go on while the player is away.
#pragma once

#include "sim/games/idle/commands.h"
#include "sim/games/idle/questions.h"
#include "sim/games/idle/recap.h"
#include "sim/games/idle/rules.h"
#include "sim/games/idle/screens.h"
#include "sim/games/idle/take_back.h"

namespace reprise::idle {

// What an import says of an id that it cannot find, before its kind and its name.
inline constexpr std::string_view kNotInPack = "dropped, as the pack has no ";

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
      .rules_version = 2,
      .clock = Clock::kAlwaysOn,
      .ticks_per_second = kTicksPerSecond,
      .keyframe_ticks = kTicksPerHour,
      .keys = "1-9 train a skill, f fight, x stop, e eat, o offer, g put on better gear"};
  static constexpr uint32_t kOldestRules = 1;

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

  static std::string picture(const Content& content, Saved<State> save);
  static std::optional<Command> press(const Content& content, const State& state, Keys keys);

  static std::vector<Problem> audit(const Content& content);
  static Result<Imported<State>> import_save(const Content& content, const Json& json,
                                             uint64_t seed);
  static Status refund(const Content& old, State& state, const Content& next);
  static void settle(const Content& content, State& state, Tick tick);

  static constexpr std::array kQuestions = {
      question<&ask_rates>("rates",
                           "An activity's rates in this save, and what lifts them. With none "
                           "named, those of all that are open."),
      question<&ask_best_xp>("best-xp", "The best xp an hour open to this save in each skill."),
      question<&ask_best_coins>("best-coins",
                                "The best coins an hour open to this save in each skill."),
      question<&ask_next_unlock>("next-unlock",
                                 "The next level that opens anything, in each skill."),
      question<&ask_hours_to_top>("hours-to-99",
                                  "The model's hours to the top level in each skill."),
      question<&ask_coins_per_hour>("coins-per-hour",
                                    "The model's coins an hour in each skill at a level."),
      question<&ask_room_hours>("room-hours",
                                "The hours of one hero's work that each tier of a room costs."),
      question<&ask_boons>("boons",
                           "What each god's boon is worth to this save against a monster: by "
                           "default, the one with the best xp."),
      question<&ask_gear>("gear",
                          "What each piece of gear is worth to this save, against an empty slot: "
                          "by default in its present activity, or else its best fight."),
      question<&ask_sheet>("sheet", "This save's levels, bank, debt and fighting figures."),
      question<&ask_preview>("preview",
                             "Whether a command would be refused, and what it would do."),
      question<&ask_bank>("bank", "Each stack's worth and use."),
      question<&ask_first_steps>("first-steps", "How far each first step has come."),
      question<&ask_slab>("slab", "Each fish's record, reach and trophy line."),
      question<&ask_wares>("wares", "The trader's terms for this save."),
      question<&ask_danger>("danger", "What each monster, a death and the road would cost."),
      question<&ask_fighter>("fighter", "This save as the ring takes it."),
      question<&ask_scores>("scores", "This save's scores."),
      question<&ask_ceiling>(
          "ceiling",
          "Whether the second save is a plausible sequel to the first. It never verifies."),
      question<&ask_take_back>("take-back",
                               "What the first save has gained over the second, and the "
                               "revocation that undoes it.")};
};

}  // namespace reprise::idle
