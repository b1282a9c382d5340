#include "sim/games/mossvale/view.h"

#include "sim/games/mossvale/rules.h"

namespace reprise::mossvale {
namespace {

std::string filled(std::string text, std::string_view blank, std::string_view value) {
  for (size_t at = text.find(blank); at != std::string::npos;
       at = text.find(blank, at + value.size())) {
    text.replace(at, blank.size(), value);
  }
  return text;
}

template <class Kind, class T>
std::string_view name_in(const IdMap<Kind, T>& map, Id<Kind> id) {
  return id ? std::string_view(map[id].name) : std::string_view();
}

}  // namespace

Result<Hud> hud(const Content& content, const HudRequest& /*request*/, Saved<State> save) {
  const State& state = save.state;
  const Hero& hero = state.world.hero;
  const Tuning& tuning = content.tuning;
  const Wording& words = content.wording;
  const int32_t since_attack = tuning.attack_cooldown_ticks - hero.cooldown_ticks;
  Hud shown{.region = content.regions[state.region].name,
            .quest = words.steps[state.world.quest],
            .hint = filled(words.hints[state.hint.kind], "{name}",
                           name_in(content.villagers, state.hint.villager)),
            .max_hp = max_hp(tuning, hero),
            .xp_needed = xp_needed(tuning, hero),
            .attack_hp = attack_damage(content, hero),
            .armour_hp = gear_bonus(content, hero, GearSlot::kArmour),
            .sweep_ticks = std::max(tuning.sweep_ticks - since_attack, 0)};
  for (const Toast& toast : state.toasts) {
    shown.toasts.push_back(filled(filled(words.notices[toast.notice], "{n}", cat(toast.amount)),
                                  "{name}", name_in(content.enemies, toast.enemy)));
  }
  if (state.modal == Modal::kDialogue) {
    const Villager& villager = content.villagers[state.dialogue.villager];
    shown.speech = {villager.name, villager.lines[state.dialogue.topic]};
  }
  return shown;
}

Result<Scene> scene(const Content& content, const SceneRequest& /*request*/) {
  Scene shown{.tile_px = kTilePx, .wording = content.wording};
  const TileMap& map = content.map;
  for (int32_t row = 0; row < map.rows; ++row) {
    shown.tiles.push_back(
        map.symbols.substr(map.index({0, row}), static_cast<size_t>(map.columns)));
  }
  for (const RegionId id : content.regions.ids()) {
    const Region& region = content.regions[id];
    shown.regions.push_back({id, region.name, region.corner, region.columns, region.rows});
  }
  for (const VillagerId id : content.villagers.ids()) {
    shown.villagers.push_back({id, content.villagers[id].name, content.villagers[id].position});
  }
  for (const PickupId id : content.pickups.ids()) {
    shown.pickups.push_back({id, content.pickups[id].item, content.pickups[id].position});
  }
  for (const EnemyId id : content.enemies.ids()) {
    const EnemyType& type = content.enemies[id];
    shown.enemies.push_back({id, type.name, type.hp, type.half_px, id == content.quest.guardian});
  }
  for (const GearId id : content.gear.ids()) {
    const Gear& gear = content.gear[id];
    shown.gear.push_back({id, gear.name, gear.slot, gear.bonus_hp});
  }
  return shown;
}

}  // namespace reprise::mossvale
