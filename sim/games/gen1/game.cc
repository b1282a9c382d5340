#include "sim/games/gen1/game.h"

#include "sim/games/gen1/journey.h"
#include "sim/games/gen1/sight.h"

namespace reprise::gen1 {
namespace {

constexpr size_t kMostPrompts = 1000;

template <class... Ts>
bool is_one_of(const Command& command) {
  return (std::holds_alternative<Ts>(command) || ...);
}

Status check_monsters(const Dex& dex, std::string_view list, std::span<const Monster> monsters) {
  for (size_t i = 0; i < monsters.size(); ++i) {
    REPRISE_TRY(at(check_monster(dex, monsters[i]), list, '[', i, ']'));
  }
  return {};
}

Status check_fight(const Content& content, const Fight& fight) {
  const Battle& battle = fight.battle;
  REPRISE_TRY(at(check_battle(content.dex, battle), "battle"));
  if (battle.outcome != Outcome::kUndecided) return fail("battle: outcome is decided");
  if (battle.mode != (fight.trainer ? Mode::kTrainer : Mode::kWild))
    return fail("battle: mode does not agree with trainer");
  if (battle.sides[1].monster().hp == 0) return fail("battle: the foe on the field has fainted");
  if (!fight.trainer && battle.sides[1].team.size() != 1)
    return fail("battle: a wild Pokemon comes alone");
  if (fight.trainer && fight.ghost) return fail("ghost is set against a trainer");
  return {};
}

Status check_prompts(const State& state) {
  if (state.prompts.size() > kMostPrompts) return fail("prompts has more than ", kMostPrompts);
  for (const Prompt& prompt : state.prompts) {
    if (prompt.member >= state.team().size()) return fail("prompts: member is not in the party");
    if (!prompt.move == !prompt.into) return fail("prompts: each has just one of move and into");
  }
  return {};
}

// A player chooses the stamps of their commands, so turns are counted. A journey that began under
// rules 1 takes up the count from its tick.
Tick turns_taken(const State& state, Tick tick) { return state.turns.value_or(tick); }

Status check_turns(const Dex& dex, const State& state, Tick tick) {
  if (dex.first_rules()) {
    if (state.turns && !state.in_room) return fail("turns is not part of rules 1");
    if (state.trades_due) return fail("tradesDue is not part of rules 1");
  }
  if (state.turns) REPRISE_TRY(within("turns", state.turns->count, 0, kLastTick.count));
  if (state.trades_due && !state.busy()) return fail("tradesDue is set with nothing to wait for");
  return within("championTick", state.champion_tick.count, 0, turns_taken(state, tick).count);
}

}  // namespace

Status check_name(std::string_view name) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '{' && c != '}'; };
  if (name.empty() || name.size() > kLongestName || trim(name) != name ||
      !std::ranges::all_of(name, plain)) {
    return fail("a name is 1 to ", kLongestName, " plain letters, digits or marks");
  }
  return {};
}

std::string with_names(const State& state, std::string_view text) {
  std::string named(text);
  replace_all(named, "{player}", state.player);
  replace_all(named, "{rival}", state.rival);
  return named;
}

Journey::Journey(const Content& content, State& state, Tick tick, Secret secret,
                 std::vector<Chance>* chances)
    : content_(content),
      dex_(content.dex),
      state_(state),
      turn_(turns_taken(state, tick)),
      secret_(secret),
      chances_(chances) {
  if (state.fight) pick_up_dice();
}

Status Journey::carry_out(const Command& command) {
  REPRISE_TRY(check_moment(command));
  REPRISE_TRY(std::visit([this](const auto& held) { return this->on(held); }, command));
  finish_trades();
  tell_of_battle();
  if ((!dex_.first_rules() || state_.in_room) && !Game::is_server_command(command))
    state_.turns = std::min(turn_ + Tick{1}, kLastTick);
  if (state_.fight) state_.fight->draws = rolls_.position();
  return {};
}

Status Journey::check_moment(const Command& command) const {
  if (is_one_of<LinkTrade, Name, Learn, Evolve>(command)) return {};
  if (!state_.named()) return fail("first name the ", state_.player.empty() ? "player" : "rival");
  if (!state_.prompts.empty()) {
    const Prompt& prompt = state_.prompts[0];
    return fail("first say whether ", name_of(state_.team()[prompt.member]), " is to ",
                prompt.move ? cat("learn ", dex_.moves[prompt.move].name) : "evolve");
  }
  if (is_one_of<Use, Send>(command)) return {};
  if (is_one_of<Attack, Run, Toss>(command) == state_.fight.has_value()) return {};
  return fail(state_.fight ? "that cannot be done in a battle" : "you are not in a battle");
}

void Journey::tell_of_battle() {
  const Catalog& catalog = content_.catalog;
  for (const Happening& happening : std::exchange(log_, {})) {
    events_.emplace_back(happening);
    if (happening.beat == Beat::kSentOut) {
      events_.emplace_back(Cue{CueKind::kCry, std::string(catalog.name(happening.species))});
    } else if (happening.beat == Beat::kUsed || happening.beat == Beat::kContinued) {
      events_.emplace_back(Cue{CueKind::kMove, std::string(catalog.name(happening.move))});
    }
  }
}

void Journey::tell(const News& news) {
  tell_of_battle();
  events_.emplace_back(news);
}

void Journey::cue(CueKind kind, std::string_view name) {
  tell_of_battle();
  events_.emplace_back(Cue{kind, std::string(name)});
}

uint32_t Journey::draw(uint64_t stream, uint64_t index) const {
  return in_room() ? SecretStream{secret_, stream}.draw(index)
                   : Stream{state_.seed, stream}.draw(index);
}

Result<Monster*> Journey::member(uint32_t place) {
  if (place < 1 || place > state_.team().size()) return fail("the party has no member ", place);
  return &state_.team()[place - 1];
}

Status Journey::on(const Name& command) {
  if (state_.named()) return fail("the names have been given");
  REPRISE_TRY(check_name(command.name));
  (state_.player.empty() ? state_.player : state_.rival) = command.name;
  cue(CueKind::kMusic, music_of(content_, state_));
  return {};
}

Result<State> Game::start(const Content& content, const Setup& setup, uint64_t seed) {
  const World& world = content.world;
  State state{.seed = seed,
              .player = setup.player,
              .rival = setup.rival,
              .area = world.start,
              .last_centre = world.start,
              .money = world.money};
  const auto fit = [&](auto&... maps) { (content.catalog.fit(maps), ...); };
  fit(state.bag, state.seen, state.owned, state.obtained, state.visited, state.beaten,
      state.attempts, state.taken, state.steps);
  state.visited[world.start] = true;
  if (!content.dex.first_rules()) state.turns = Tick{};
  REPRISE_TRY(validate(content, {state, Tick{}}));
  return state;
}

Status Game::validate(const Content& content, Saved<State> save) {
  const State& state = save.state;
  if (!state.player.empty()) REPRISE_TRY(at(check_name(state.player), "player"));
  if (!state.rival.empty()) REPRISE_TRY(at(check_name(state.rival), "rival"));
  if (!state.area || !state.last_centre)
    return fail(state.area ? "lastCentre" : "area", " is missing");
  REPRISE_TRY(within("money", state.money, 0, kMostMoney));
  REPRISE_TRY(within("coins", state.coins, 0, kMostCoins));
  REPRISE_TRY(check_turns(content.dex, state, save.tick));
  for (const ItemId item : state.bag.ids()) {
    if (state.bag[item] > kMostOfAnItem)
      return fail("bag[", content.catalog.name(item), "] is more than ", kMostOfAnItem);
  }
  if (state.box.size() > kBoxPlaces) return fail("box has more than ", kBoxPlaces, " Pokemon");
  REPRISE_TRY(check_monsters(content.dex, "party", {state.party.begin(), state.party.end()}));
  REPRISE_TRY(check_monsters(content.dex, "box", state.box));
  if (!state.party.empty()) {
    if (state.fight) return fail("party is not empty during a fight");
    if (std::ranges::none_of(state.party, &Monster::hp)) return fail("party has nobody standing");
  }
  if (state.fight) REPRISE_TRY(at(check_fight(content, *state.fight), "fight"));
  return check_prompts(state);
}

Status Game::apply(Context& context, State& state, const Command& command) {
  State next = state;
  std::vector<Chance> chances;
  Journey journey(context.content, next, context.tick, context.scene.secret,
                  context.hears_chances() ? &chances : nullptr);
  REPRISE_TRY(journey.carry_out(command));
  state = std::move(next);
  for (const auto& [kind, ways, of, lucky] : chances)
    context.report_chance(kind.view(), ways, of, lucky);
  for (const Event& event : journey.events()) {
    context.emit(event);
    if (!context.in_room()) continue;
    const Happening* happening = std::get_if<Happening>(&event);
    context.tell(Audience::only(kSeat), happening != nullptr ? Event(as_shown(*happening)) : event);
  }
  return {};
}

std::vector<Score> Game::scores(const Content& /*content*/, Saved<State> save) {
  const State& state = save.state;
  return {{"badges", std::ranges::count(state.badges.values, true)},
          {"pokedex-owned", count_set(state.owned)},
          {"pokedex-seen", count_set(state.seen)},
          {"money", state.money},
          {"championships", state.championships},
          {"champion-tick", state.champion_tick.count}};
}

}  // namespace reprise::gen1
