// Each command has an `allow`, which changes nothing, and an `act`, which cannot fail.
#include "sim/games/mossvale/rules.h"

namespace reprise::mossvale {
namespace {

using Context = Game::Context;

Status needs_modal(const State& state, Modal wanted) {
  if (state.modal == wanted) return {};
  if (state.modal == Modal::kDefeat) return fail("the hero is defeated: rest or load first");
  if (wanted == Modal::kDefeat) return fail("only a defeated hero can rest");
  if (state.modal == Modal::kDialogue) return fail("a dialogue is open: resume first");
  if (state.modal == Modal::kInventory) return fail("the inventory is open: resume first");
  return fail("the inventory is closed: open it first");
}

void gain_xp(const Context& context, State& state, int32_t xp) {
  const Tuning& tuning = context.content.tuning;
  Hero& hero = state.world.hero;
  hero.xp += xp;
  while (hero.xp >= xp_needed(tuning, hero) && hero.level < kTopLevel) {
    hero.xp -= xp_needed(tuning, hero);
    ++hero.level;
    hero.hp = max_hp(tuning, hero);
    show_toast(context, state, Notice::kLevelGained, hero.level);
  }
  hero.xp = std::min(hero.xp, xp_needed(tuning, hero) - 1);
}

void advance_quest(const Context& context, State& state, QuestStep step) {
  state.world.quest = step;
  context.emit(QuestAdvanced{step}, Listening::kNotable);
}

Status allow(const Content& /*content*/, const State& /*state*/, Move /*move*/) { return {}; }

void act(const Context& /*context*/, State& state, Move move) { state.held = move.direction; }

Status allow(const Content& /*content*/, const State& state, Attack /*attack*/) {
  REPRISE_TRY(needs_modal(state, Modal::kNone));
  const int32_t wait = state.world.hero.cooldown_ticks;
  if (wait > 0) return fail("the next attack is ready in ", wait, wait == 1 ? " tick" : " ticks");
  return {};
}

void knock_back(const Content& content, const Hero& hero, Enemy& enemy) {
  const Vec2 away = enemy.position == hero.position ? stride(content.tuning, hero.facing)
                                                    : enemy.position - hero.position;
  shift(content.map, enemy.position, content.enemies[enemy.id].half_px,
        with_length(away, content.tuning.knockback_px));
}

void defeat(const Context& context, State& state, Enemy& enemy) {
  enemy = {.id = enemy.id};
  const int32_t xp = context.content.enemies[enemy.id].xp;
  show_toast(context, state, Notice::kEnemyDefeated, xp, enemy.id);
  gain_xp(context, state, xp);
  if (enemy.id == context.content.quest.guardian &&
      state.world.quest == QuestStep::kRecoverCrystal) {
    advance_quest(context, state, QuestStep::kReturnCrystal);
  }
}

void act(const Context& context, State& state, Attack /*attack*/) {
  const Content& content = context.content;
  Hero& hero = state.world.hero;
  hero.cooldown_ticks = content.tuning.attack_cooldown_ticks;
  context.emit(Swung{hero.facing});
  // One swing is equally hard on all, even if the first to fall brings a new level.
  const int32_t damage = attack_damage(content, hero);
  for (Enemy& enemy : state.world.enemies) {
    if (!threatens(enemy, hero, content.tuning.attack_px)) continue;
    enemy.hp = std::max(enemy.hp - damage, 0);
    context.emit(EnemyHit{enemy.id, damage, enemy.hp, enemy.position});
    if (enemy.hp > 0) {
      knock_back(content, hero, enemy);
    } else {
      defeat(context, state, enemy);
    }
  }
  look_around(context, state);
}

Status allow(const Content& content, const State& state, Talk /*talk*/) {
  REPRISE_TRY(needs_modal(state, Modal::kNone));
  if (!villager_in_reach(content, state.world.hero))
    return fail("nobody is near enough to talk to");
  return {};
}

Topic topic_for(const Quest& quest, const World& world, VillagerId villager) {
  if (villager == quest.guide && world.quest == QuestStep::kSpeakWithOrin &&
      world.enemies[quest.guardian.index()].hp == 0) {
    return Topic::kGuardianGone;
  }
  if (villager == quest.giver && world.quest == QuestStep::kReturnCrystal &&
      world.hero.items[Item::kCrystal] == 0) {
    return Topic::kNoCrystal;
  }
  static_assert(static_cast<Topic>(QuestStep::kExplore) == Topic::kExplore);
  return static_cast<Topic>(world.quest);
}

void finish_quest(const Context& context, State& state) {
  const Quest& quest = context.content.quest;
  --state.world.hero.items[Item::kCrystal];
  carry(state.world.hero, Item::kPotion, quest.reward_potions);
  show_toast(context, state, Notice::kQuestRewarded, quest.reward_xp);
  gain_xp(context, state, quest.reward_xp);
  advance_quest(context, state, QuestStep::kExplore);
  if (!Game::finished(state)) state.finished_tick = std::max(context.tick, Tick{1});
}

void act(const Context& context, State& state, Talk /*talk*/) {
  const Quest& quest = context.content.quest;
  const VillagerId villager = villager_in_reach(context.content, state.world.hero);
  const Topic topic = topic_for(quest, state.world, villager);
  set_modal(context, state, Modal::kDialogue);
  state.dialogue = {villager, topic};
  context.emit(state.dialogue);
  if (villager == quest.giver && topic == Topic::kFindMira) {
    advance_quest(context, state, QuestStep::kSpeakWithOrin);
  } else if (villager == quest.guide && topic == Topic::kSpeakWithOrin) {
    advance_quest(context, state, QuestStep::kRecoverCrystal);
  } else if (topic == Topic::kGuardianGone) {
    advance_quest(context, state, QuestStep::kReturnCrystal);
  } else if (villager == quest.giver && topic == Topic::kReturnCrystal) {
    finish_quest(context, state);
  }
}

Status allow(const Content& /*content*/, const State& state, OpenInventory /*open*/) {
  if (state.modal == Modal::kInventory) return fail("the inventory is open already");
  return needs_modal(state, Modal::kNone);
}

void act(const Context& context, State& state, OpenInventory /*open*/) {
  set_modal(context, state, Modal::kInventory);
}

Status allow(const Content& /*content*/, const State& state, Resume /*resume*/) {
  if (state.modal == Modal::kNone) return fail("there is no dialogue or inventory to close");
  return state.modal == Modal::kDefeat ? needs_modal(state, Modal::kNone) : Status{};
}

void act(const Context& context, State& state, Resume /*resume*/) {
  set_modal(context, state, Modal::kNone);
}

Status allow(const Content& content, const State& state, UsePotion /*use*/) {
  REPRISE_TRY(needs_modal(state, Modal::kInventory));
  const Hero& hero = state.world.hero;
  if (hero.items[Item::kPotion] == 0) return fail("there are no potions left");
  if (hero.hp == max_hp(content.tuning, hero)) return fail("health is full already");
  return {};
}

void act(const Context& context, State& state, UsePotion /*use*/) {
  const Tuning& tuning = context.content.tuning;
  Hero& hero = state.world.hero;
  const int32_t restored = std::min(tuning.potion_hp, max_hp(tuning, hero) - hero.hp);
  hero.hp += restored;
  --hero.items[Item::kPotion];
  show_toast(context, state, Notice::kPotionUsed, restored);
}

Status allow_change(const Content& content, const State& state, GearId gear, bool wear) {
  REPRISE_TRY(needs_modal(state, Modal::kInventory));
  if (!gear) return fail("gear: name the piece by its id");
  if (is_equipped(content, state.world.hero, gear) != wear) return {};
  return fail(content.catalog.name(gear), wear ? " is equipped already" : " is not equipped");
}

Status allow(const Content& content, const State& state, Equip equip) {
  return allow_change(content, state, equip.gear, true);
}

void act(const Context& context, State& state, Equip equip) {
  state.world.hero.equipped[context.content.gear[equip.gear].slot] = equip.gear;
}

Status allow(const Content& content, const State& state, Unequip unequip) {
  return allow_change(content, state, unequip.gear, false);
}

void act(const Context& context, State& state, Unequip unequip) {
  state.world.hero.equipped[context.content.gear[unequip.gear].slot] = {};
}

Status allow(const Content& /*content*/, const State& state, Rest /*rest*/) {
  return needs_modal(state, Modal::kDefeat);
}

void come_back(const Context& context, State& state, Notice notice) {
  set_modal(context, state, Modal::kNone);
  show_toast(context, state, notice);
  look_around(context, state);
}

void act(const Context& context, State& state, Rest /*rest*/) {
  Hero& hero = state.world.hero;
  hero.hp = max_hp(context.content.tuning, hero);
  hero.position = context.content.start;
  hero.cooldown_ticks = 0;
  come_back(context, state, Notice::kRested);
}

Status allow(const Content& /*content*/, const State& state, SaveSlot /*save*/) {
  return state.modal == Modal::kDefeat ? needs_modal(state, Modal::kNone) : Status{};
}

void act(const Context& context, State& state, SaveSlot /*save*/) {
  state.slot = state.world;
  show_toast(context, state, Notice::kSaved);
}

Status allow(const Content& /*content*/, const State& state, LoadSlot /*load*/) {
  if (!state.slot) return fail("nothing has been saved yet");
  return {};
}

void act(const Context& context, State& state, LoadSlot /*load*/) {
  state.world = *state.slot;
  come_back(context, state, Notice::kLoaded);
}

}  // namespace

Status check(const Content& content, const State& state, const Command& command) {
  return std::visit([&](const auto& one) { return allow(content, state, one); }, command);
}

Status Game::apply(Context& context, State& state, const Command& command) {
  REPRISE_TRY(check(context.content, state, command));
  std::visit([&](const auto& one) { act(context, state, one); }, command);
  return {};
}

}  // namespace reprise::mossvale
