// The rules of battle. The engine trusts its caller: it is given a battle that `check_battle`
// passes and choices that `check_choice` does.
#pragma once

#include "sim/games/gen1/battle.h"
#include "sim/games/gen1/rolls.h"
#include "sim/kernel/game/values.h"

namespace reprise::gen1 {

enum class Action : uint8_t { kMove, kSwitch, kPass };
REPRISE_ENUM(Action, "What a side does with its turn.", kMove, kSwitch, kPass);

// Aligned to be passed as one word. Three bytes go by way of memory, which stalls every turn.
struct alignas(4) Choice {
  Action action = Action::kMove;
  uint8_t slot = 0;
  uint8_t copy = 0;
};
REPRISE_FIELDS(Choice, "A side's choice for a turn.", (1, action),
               (2, slot, "The move or team member, from 1. Move 0 is whatever it is left with."),
               (3, copy, "The foe's move, from 1, that Mimic takes outside link play."));

// The legal choices of a side, as bits.
struct Options {
  uint32_t moves = 0;     // Bit n is Choice::slot n.
  uint32_t switches = 0;  // Bit n is team[n].
};

// Nothing at all for a side that waits while the other replaces a fainted Pokemon.
Options options(const Battle& battle, size_t side);

// The same rule in its plain form, with reasons.
Status check_choice(const Dex& dex, const Battle& battle, size_t side, Choice choice);

// One of the options, each as likely as another. There must be one.
Choice pick_choice(Options options, uint32_t draw);

inline constexpr uint32_t kLeastRoll = 217;
inline constexpr uint32_t kMostRoll = 255;

constexpr uint32_t rolled_damage(uint32_t damage, uint32_t roll) {
  return damage > 1 ? damage * roll / kMostRoll : damage;
}

// One hit of a move that uses the formula, before the roll. 0 is a miss.
uint32_t formula_damage(const Dex& dex, const Side& user, const Side& target, const Move& move,
                        bool critical);

// The percentage by which a stage scales its stat.
constexpr uint32_t stage_percent(int stage) {
  constexpr std::array<uint16_t, 13> kPercent{25,  28,  33,  40,  50,  66, 100,
                                              150, 200, 250, 300, 350, 400};
  return kPercent[stage + kTopStage];
}

// Sets a stage, and the working stat that it scales.
void set_stage(Battler& battler, Stage stage, int value, int most = kTopStat);

// Quarters Speed for paralysis and halves Attack for a burn, however often it has been done.
inline void apply_penalty(Side& side) {
  const Ailment ailment = side.monster().ailment;
  Stats& working = side.battler.working;
  if (ailment == Ailment::kParalysis) {
    working[Stat::kSpeed] = static_cast<uint16_t>(std::max(1, working[Stat::kSpeed] / 4));
  } else if (ailment == Ailment::kBurn) {
    working[Stat::kAttack] = static_cast<uint16_t>(std::max(1, working[Stat::kAttack] / 2));
  }
}

// Has a say when a side's move is due: a trainer with an item, or a Pokemon that will not obey.
class Meddler {
 public:
  // Whether something else took the place of the move.
  virtual bool replaces_move(size_t side) = 0;

 protected:
  ~Meddler() = default;
};

enum class Policy : uint8_t { kMovesOnly, kMovesAndSwitches };

class Engine {
 public:
  // `chances` is given each roll for a hit or a critical hit, as the first side sees it.
  Engine(const Dex& dex, Battle& battle, Rolls& rolls, std::vector<Happening>* log = nullptr,
         std::vector<Chance>* chances = nullptr)
      : dex_(dex), battle_(battle), rolls_(rolls), log_(log), chances_(chances) {}

  // Sends out the first Pokemon standing on each side.
  void begin();
  void send_out(Side& side, size_t member);
  void play_turn(Choice first, Choice second, Meddler* meddler = nullptr);

  // Plays to the end with uniformly random legal choices. Without switches, each fainted Pokemon is
  // replaced by the next in its team.
  void play_out(Policy policy);

  // Whether the stage could move. `user` is whose move or item it is.
  bool change_stage(Side& user, Side& target, Stage stage, int by);
  // Gives the battler its Pokemon's stats as they now are, with stages, penalty and badges.
  void reload_stats(Side& side);

 private:
  enum class Landing : uint8_t { kOnPokemon, kOnSubstitute, kBrokeSubstitute };
  enum class Aim : uint8_t { kHit, kCritical };

  // What lasts for one turn only.
  struct Passing {
    bool flinched = false;
    bool idle = false;
    bool held = false;
    bool unleashed = false;
  };

  [[nodiscard]] size_t index(const Side& side) const { return &side == &battle_.sides[1] ? 1 : 0; }
  [[nodiscard]] Side& foe_of(const Side& side) {
    auto& [first, second] = battle_.sides;
    return &side == &first ? second : first;
  }
  [[nodiscard]] bool is_computer(const Side& side) const {
    return battle_.mode != Mode::kLink && index(side) == 1;
  }
  void tell(Beat beat, const Side& side, uint32_t amount = 0, MoveId move = {}, Stage stage = {}) {
    if (log_ != nullptr) [[unlikely]]
      record(beat, side, amount, move, stage);
  }
  [[gnu::cold]] void record(Beat beat, const Side& side, uint32_t amount, MoveId move, Stage stage);
  bool roll_for(Aim aim, const Side& user, uint32_t in_256) {
    const bool succeeded = rolls_.chance(in_256);
    if (!kClientOnly && chances_ != nullptr) [[unlikely]]
      report(aim, user, in_256, succeeded);
    return succeeded;
  }
  [[gnu::cold]] void report(Aim aim, const Side& user, uint32_t in_256, bool succeeded);

  // engine.cc: the turn and the attack.
  void select(size_t side, Choice choice);
  bool recall_choice(Side& side) const;
  void stall(Side& side);
  bool first_side_leads(Choice first, Choice second);
  bool act(Side& user, Side& foe, Choice choice, Meddler* meddler);
  void switch_to(Side& user, Side& foe, size_t member);
  void take_residual_damage(Side& side, Side& foe);
  void settle_faints();
  bool can_move(Side& user, Side& foe);
  void lie_dormant(Side& user);
  [[nodiscard]] bool picked_disabled_move(const Side& user) const;
  bool overcomes_confusion(Side& user, Side& foe);
  bool continue_locked_move(Side& user, Side& foe);
  void continue_bide(Side& user, Side& foe);
  void use_move(Side& user, Side& foe);
  void give_back_pp(Side& user);
  MoveId called_move(const Move& move, const Side& foe);
  void spend_pp(Side& user);
  void attack(Side& user, Side& foe, const Move& move, uint32_t accuracy);
  void tell_of_blow(const Side& foe, bool critical, int quarters);
  uint32_t roll_damage(const Side& user, const Side& foe, const Move& move, bool& critical);
  bool hits(Side& user, const Side& foe, const Move& move, uint32_t accuracy);
  void miss(Side& user, Side& foe, const Move& move, Beat how);
  Landing land(Side& target, Side& shield, uint32_t damage);
  Landing strike(Side& target, uint32_t damage);
  void build_rage(Side& side);
  uint8_t roll_hit_count();
  void boost_by_badges(Side& side);

  // effects.cc: what particular moves do.
  uint32_t special_damage(const Side& user, const Side& foe, const Move& move);
  uint32_t knockout_damage(const Side& user, const Side& foe, const Move& move);
  void after_hit(Side& user, Side& foe, const Move& move);
  void side_effect(Side& user, Side& foe, const Move& move);
  void ailment_chance(Side& foe, const Move& move, Ailment ailment);
  void inflict(Side& target, Ailment ailment);
  void confuse(Side& target);
  void explode(Side& user);
  bool status_move(Side& user, Side& foe, const Move& move);
  bool aimed_move(Side& user, Side& foe, const Move& move);
  [[nodiscard]] bool can_affect(const Side& foe, const Move& move) const;
  bool computer_fumbles(const Side& user);
  bool raise_guard(Side& user, bool& guard, const Move& move);
  bool heal(Side& user, bool rest);
  void haze(Side& user, Side& foe);
  bool disable(Side& foe);
  bool mimic(Side& user, const Side& foe);
  void transform(Side& user, const Side& foe);
  bool escape(Side& user, const Side& foe);
  bool make_substitute(Side& user);

  const Dex& dex_;
  Battle& battle_;
  Rolls& rolls_;
  std::vector<Happening>* log_;
  std::vector<Chance>* chances_;
  std::array<Passing, 2> passing_{};
  uint8_t copy_ = 0;
};

}  // namespace reprise::gen1
