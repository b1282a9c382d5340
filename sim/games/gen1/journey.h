// The rules of the journey, and the look-ups that the bot and the screens share with them.
#pragma once

#include "sim/games/gen1/engine.h"
#include "sim/games/gen1/state.h"

namespace reprise::gen1 {

// The name of an enumerator, as in "Boulder".
template <class E>
std::string_view label(E value) {
  return kTypeOf<E>.fields()[static_cast<size_t>(value)].name + 1;
}

template <class Kind>
int64_t count_set(const IdMap<Kind, bool>& flags) {
  int64_t count = 0;
  for (const Id<Kind> id : flags.ids()) count += flags[id] ? 1 : 0;
  return count;
}

bool has_skill(const Content& content, const State& state, Skill skill);
bool is_open(const Content& content, const State& state, const Gate& gate);
// What a gate that is shut is waiting for.
std::string gate_reason(const Content& content, const State& state, const Gate& gate);

// Whether they are there to be met, wherever the player is.
bool is_waiting(const Content& content, const State& state, const Trainer& trainer);
bool is_waiting(const Content& content, const State& state, const Offer& offer);

// Whether the player has what the offer costs, and room for what it gives.
Status check_terms(const Content& content, const State& state, const Offer& offer);

const Lineup& lineup_of(const State& state, const Trainer& trainer);

// An item in the bag that has this purpose, or none.
ItemId held(const Content& content, const State& state, Purpose purpose);

// Whether an HM teaches it, so that it can never be forgotten.
bool is_permanent(const Content& content, MoveId move);

bool on_safari(const Content& content, const State& state);
std::string_view music_of(const Content& content, const State& state);

// "{player}" and "{rival}" replaced by their names.
std::string with_names(const State& state, std::string_view text);

Status check_name(std::string_view name);

struct Throw {
  bool caught = false;
  uint32_t shakes = 0;  // Before it broke free.
};
// The odds that `roll_catch` catches, as a chance that has yet to be rolled.
Chance catch_chance(const Item& ball, const Monster& target, uint32_t catch_rate);
Throw roll_catch(const Item& ball, const Monster& target, uint32_t catch_rate, Rolls& rolls);
bool roll_escape(uint32_t speed, uint32_t foe_speed, uint32_t earlier_tries, Rolls& rolls);

// The move, from 1, of a wild Pokemon or else of one of this class's. 0 if there is none to pick.
uint8_t roll_foe_move(const Dex& dex, const Fight& fight, const TrainerClass* trainer,
                      Rolls& rolls);

// The shortest ways from where the player is.
struct Routes {
  IdMap<AreaKind, AreaId> from;  // None for an area that cannot be reached.
  std::vector<AreaId> nearest_first;
};
enum class Gates : uint8_t { kObeyed, kIgnored };
Routes find_routes(const Content& content, const State& state, Gates gates = Gates::kObeyed);

// Carries out one command. A refusal may leave the state half changed, so give it a copy.
class Journey final : Meddler {
 public:
  // `chances`, unless it is null, is given the rolls that an investigation hears of.
  Journey(const Content& content, State& state, Tick tick, Secret secret,
          std::vector<Chance>* chances);

  Status carry_out(const Command& command);
  [[nodiscard]] const std::vector<Event>& events() const { return events_; }

 private:
  // game.cc
  [[nodiscard]] Status check_moment(const Command& command) const;
  void tell(const News& news);
  void cue(CueKind kind, std::string_view name = {});
  void tell_of_battle();
  [[nodiscard]] bool in_room() const { return secret_.key != nullptr; }
  [[nodiscard]] uint32_t draw(uint64_t stream, uint64_t index) const;
  Result<Monster*> member(uint32_t place);
  [[nodiscard]] const Area& here() const { return content_.areas[state_.area]; }
  [[nodiscard]] const std::string& name_of(const Monster& monster) const {
    return dex_.species[monster.species].name;
  }
  Status on(const Name& command);

  // field.cc: getting about.
  Status on(const Go& command);
  Status on(const Fly& command);
  Status on(const Search& command);
  Status fish(const Item& rod);
  void arrive(AreaId area);
  bool walk(int steps, std::span<const Habitat* const> habitats);
  bool suffer_poison();
  void end_safari();
  void black_out();
  PhiloxBlock next_step();
  [[nodiscard]] std::vector<const Habitat*> open_habitats() const;

  // town.cc: people, shops and the box.
  Status on(const Take& command);
  Status on(const Heal& command);
  Status on(const Buy& command);
  Status on(const Sell& command);
  Status on(const Deposit& command);
  Status on(const Withdraw& command);
  Status on(const Release& command);
  void give(ItemId item, uint32_t count);
  void give_pokemon(const Offer& offer);
  void adopt(const Monster& monster);
  void earn(uint32_t money);
  void restore_party();

  // fight.cc
  Status on(const Challenge& command);
  Status on(const Attack& command);
  Status on(const Send& command);
  Status on(const Run& command);
  Status on(const Toss& command);
  [[nodiscard]] Monster generate(Wild wild, uint32_t dv_draw) const;
  void meet(Wild wild, uint32_t dv_draw, OfferId offer = {});
  void begin_fight(Fight fight);
  void pick_up_dice();
  Engine engine() { return {dex_, state_.fight->battle, rolls_, &log_, chances_}; }
  Side& own() { return state_.fight->battle.sides[0]; }
  Side& foe() { return state_.fight->battle.sides[1]; }
  [[nodiscard]] Status check_free_hand() const;
  void play_turn(Choice mine, Choice theirs);
  void face_new_foe();
  Status throw_ball(const Item& ball);
  void safari_foe_acts();
  void end_fight();
  void reward(const Trainer& trainer);

  // opponent.cc: what the player does not choose.
  Choice foe_choice();
  bool replaces_move(size_t side) override;
  bool disobeys();
  bool trainer_acts();

  // items.cc
  Status on(const Use& command);
  Status use_alone(const Item& item);
  Status use_on(const Item& item, Monster& monster, uint32_t move);
  Status train(const Item& item, Monster& monster, uint32_t move);
  Status teach(const Item& item, Monster& monster, uint32_t forget);
  bool treat(const Item& item, Monster& monster);
  bool restore_pp(const Item& item, Monster& monster, uint32_t move);
  bool use_on_battler(const Item& item, Side& side);
  Side* side_fielding(const Monster& monster);

  // growth.cc
  Status on(const Learn& command);
  Status on(const Evolve& command);
  Status on(const LinkTrade& command);
  void finish_trades();
  void award_experience();
  void gain(Monster& monster, const Stats& stat_experience, uint32_t experience);
  void grow(Monster& monster, int level);
  void offer_moves(Monster& monster);
  void refresh_stats(Monster& monster);
  Status learn(Monster& monster, MoveId move, uint32_t forget);
  void offer_evolution(const Monster& monster);
  void evolve(Monster& monster, SpeciesId into);
  [[nodiscard]] uint8_t place_of(const Monster& monster) const {
    return static_cast<uint8_t>(&monster - state_.team().begin());
  }

  const Content& content_;
  const Dex& dex_;
  State& state_;
  Tick turn_;
  Secret secret_;
  std::vector<Chance>* chances_;
  Rolls rolls_{Stream{}};
  std::vector<Happening> log_;
  std::vector<Event> events_;
};

}  // namespace reprise::gen1
