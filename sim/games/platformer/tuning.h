// Every figure of the hero's movement and combat, as tuning.json gives them.
#pragma once

#include <cstdint>

#include "sim/kernel/math/vec2.h"

namespace reprise::platformer {

struct BodyTuning {
  uint16_t width = 0;
  uint16_t height = 0;
  uint16_t health = 0;
  Fixed corner_nudge;
};
REPRISE_FIELDS(BodyTuning, "The hero's body.", (1, width, "Pixels."), (2, height, "Pixels."),
               (3, health, "Points when unhurt."),
               (4, corner_nudge, "Pixels that a head bump or a dash is shifted round a corner."));

struct RunTuning {
  Fixed speed;
  Fixed sprint_speed;
  Fixed ground_acceleration;
  Fixed air_acceleration;
  Fixed ground_drag;
  Fixed air_drag;
};
REPRISE_FIELDS(RunTuning, "Running and steering.", (1, speed, "Pixels a tick."),
               (2, sprint_speed, "Pixels a tick with sprint held; 0 turns the button off."),
               (3, ground_acceleration, "Pixels a tick, each tick."),
               (4, air_acceleration, "Pixels a tick, each tick."),
               (5, ground_drag, "Pixels a tick lost each tick above top speed, holding forward."),
               (6, air_drag, "The same in the air."));

struct JumpTuning {
  Fixed speed;
  Fixed double_speed;
  Fixed rise_gravity;
  Fixed released_gravity;
  Fixed hang_gravity;
  Fixed hang_speed;
  Fixed fall_gravity;
  Fixed fall_speed;
  uint16_t coyote_ticks = 0;
  uint16_t buffer_ticks = 0;
};
REPRISE_FIELDS(JumpTuning, "Jumping and falling.", (1, speed, "Pixels a tick at launch."),
               (2, double_speed, "Pixels a tick at the launch of a double jump."),
               (3, rise_gravity, "Pixels a tick, each tick, on the way up."),
               (4, released_gravity, "The same once the button is let go."),
               (5, hang_gravity, "The same near the top, with the button held."),
               (6, hang_speed, "Pixels a tick below which the hero hangs."),
               (7, fall_gravity, "Pixels a tick, each tick, on the way down."),
               (8, fall_speed, "The most pixels a tick of a fall."),
               (9, coyote_ticks, "How long after leaving a ledge a jump still works."),
               (10, buffer_ticks, "How long a press of jump, dash or an attack is remembered."));

struct WallTuning {
  Fixed slide_speed;
  Fixed reach;
  Fixed out_speed;
  Fixed up_speed;
  uint16_t lock_ticks = 0;
};
REPRISE_FIELDS(WallTuning, "Wall slides and wall jumps.",
               (1, slide_speed, "The most pixels a tick of a slide."),
               (2, reach, "Pixels from a wall within which a jump kicks off it."),
               (3, out_speed, "Pixels a tick."), (4, up_speed, "Pixels a tick."),
               (5, lock_ticks, "How long steering is ignored after the kick."));

struct DashTuning {
  Fixed speed;
  uint16_t ticks = 0;
  uint16_t cooldown_ticks = 0;
  uint16_t mist_recharge_ticks = 0;
  Fixed jump_speed;
};
REPRISE_FIELDS(DashTuning, "The dash.", (1, speed, "Pixels a tick."), (2, ticks, "Its length."),
               (3, cooldown_ticks, "From its end to the next."),
               (4, mist_recharge_ticks, "From the end of a mist dash to the next."),
               (5, jump_speed, "Pixels a tick kept by a jump out of a ground dash."));

struct SmashTuning {
  uint16_t pause_ticks = 0;
  Fixed speed;
  uint16_t damage = 0;
  uint16_t damage_per_tile = 0;
  uint16_t most_damage = 0;
  Fixed radius;
  uint16_t recovery_ticks = 0;
  uint16_t break_tiles = 0;
};
REPRISE_FIELDS(SmashTuning, "The smash fall.", (1, pause_ticks, "In the air before it drops."),
               (2, speed, "Pixels a tick."), (3, damage, "Points from no height."),
               (4, damage_per_tile, "Points more for each whole tile fallen."),
               (5, most_damage, "Points."), (6, radius, "Pixels from the hero's feet."),
               (7, recovery_ticks, "On the ground afterwards."),
               (8, break_tiles, "The least fall that breaks a branch."));

struct SwingTuning {
  Fixed gravity;
  Fixed pump;
  Fixed top_speed;
  Fixed widest_angle;
  uint16_t regrab_ticks = 0;
};
REPRISE_FIELDS(SwingTuning, "Swinging on a hanging vine.",
               (1, gravity, "Pixels a tick, each tick."),
               (2, pump, "Pixels a tick, each tick, from holding a direction."),
               (3, top_speed, "Pixels a tick along the arc."),
               (4, widest_angle, "Radians from straight down."),
               (5, regrab_ticks, "From letting go to the next grab."));

struct GrappleTuning {
  Fixed range;
  Fixed tip_speed;
  Fixed pull_speed;
  Fixed stop_short;
  uint16_t pull_ticks = 0;
  uint16_t kept_percent = 0;
  uint16_t cooldown_ticks = 0;
};
REPRISE_FIELDS(GrappleTuning, "The magic vine.", (1, range, "Pixels, centre to centre."),
               (2, tip_speed, "Pixels a tick."), (3, pull_speed, "Pixels a tick."),
               (4, stop_short, "Pixels from the target's centre at which the pull ends."),
               (5, pull_ticks, "The longest pull."),
               (6, kept_percent, "Of the pull's speed, on letting go."),
               (7, cooldown_ticks, "From letting go to the next cast."));

struct StrikeTuning {
  uint16_t mana = 0;
  uint16_t tip_damage = 0;
  uint16_t damage = 0;
  uint16_t bash_ticks = 0;
  Fixed bash_speed;
  Fixed push_speed;
  uint16_t push_ticks = 0;
};
REPRISE_FIELDS(StrikeTuning, "The magic vine cast at an enemy, and the bash after it.",
               (1, mana, "Points that a cast costs."), (2, tip_damage, "Points."),
               (3, damage, "Points on arriving."),
               (4, bash_ticks, "How long after arriving a jump is a bash."),
               (5, bash_speed, "Pixels a tick for the hero."),
               (6, push_speed, "Pixels a tick for the target."),
               (7, push_ticks, "How long the target is pushed."));

struct MeleeTuning {
  uint16_t wind_up_ticks = 0;
  uint16_t active_ticks = 0;
  uint16_t recovery_ticks = 0;
  uint16_t damage = 0;
  Fixed reach;
};
REPRISE_FIELDS(MeleeTuning, "One of the hero's attacks.", (1, wind_up_ticks), (2, active_ticks),
               (3, recovery_ticks), (4, damage, "Points."), (5, reach, "Pixels beyond the body."));

struct ChargeTuning {
  uint16_t ticks = 0;
  uint16_t damage = 0;
};
REPRISE_FIELDS(ChargeTuning, "Holding a heavy attack.",
               (1, ticks, "The longest hold beyond the wind-up."),
               (2, damage, "Points at full charge."));

struct ParryTuning {
  std::array<uint16_t, 3> window_ticks{};
  uint16_t restore_ticks = 0;
  uint16_t recoil_ticks = 0;
};
REPRISE_FIELDS(ParryTuning, "The parry.",
               (1, window_ticks, "When fresh, after one miss, and after more."),
               (2, restore_ticks, "From a window's end until misses are forgotten."),
               (3, recoil_ticks, "How long the attacker reels."));

struct StaggerTuning {
  uint16_t parries = 0;
  uint16_t memory_ticks = 0;
  uint16_t ticks = 0;
  uint16_t damage_percent = 0;
};
REPRISE_FIELDS(StaggerTuning, "Staggering the boss.", (1, parries, "How many it takes."),
               (2, memory_ticks, "The longest gap between two that count together."),
               (3, ticks, "Its length."), (4, damage_percent, "Of the usual, while it lasts."));

struct HurtTuning {
  uint16_t stun_ticks = 0;
  uint16_t immune_ticks = 0;
  Fixed knockback_speed;
  uint16_t hazard_damage = 0;
  uint16_t regrow_ticks = 0;
  uint16_t seed_percent = 0;
};
REPRISE_FIELDS(HurtTuning, "Being hit, and dying.", (1, stun_ticks),
               (2, immune_ticks, "To enemies' attacks."), (3, knockback_speed, "Pixels a tick."),
               (4, hazard_damage, "Points from thorns or blight."),
               (5, regrow_ticks, "From death to regrowth."),
               (6, seed_percent, "Of carried essence, left as a seed."));

struct ManaTuning {
  uint16_t most = 0;
  uint16_t per_hit = 0;
  uint16_t per_parry = 0;
};
REPRISE_FIELDS(ManaTuning, "Mana.", (1, most, "Points."),
               (2, per_hit, "Points for each enemy that a light or heavy attack hits."),
               (3, per_parry, "Points."));

struct HealTuning {
  uint16_t ticks = 0;
  uint16_t mana = 0;
  uint16_t health = 0;
};
REPRISE_FIELDS(HealTuning, "Healing.", (1, ticks, "Of standing still."), (2, mana, "Points spent."),
               (3, health, "Points gained."));

struct WorldTuning {
  uint16_t bud_essence = 0;
  Fixed wake_distance;
  uint16_t cap_minutes = 0;
};
REPRISE_FIELDS(WorldTuning, "The rest.", (1, bud_essence, "Essence in each bud on the map."),
               (2, wake_distance, "Pixels from the hero, on each axis, within which enemies act."),
               (3, cap_minutes, "The most play that can be saved up before it is verified."));

struct Tuning {
  BodyTuning body;
  RunTuning run;
  JumpTuning jump;
  WallTuning wall;
  DashTuning dash;
  SmashTuning smash;
  SwingTuning swing;
  GrappleTuning grapple;
  StrikeTuning strike;
  MeleeTuning light;
  MeleeTuning heavy;
  ChargeTuning charge;
  ParryTuning parry;
  StaggerTuning stagger;
  HurtTuning hurt;
  ManaTuning mana;
  HealTuning heal;
  WorldTuning world;
};
REPRISE_FIELDS(Tuning,
               "The hero's figures. There are 60 ticks in a second and 16 pixels in a tile.",
               (1, body), (2, run), (3, jump), (4, wall), (5, dash), (6, smash), (7, swing),
               (8, grapple), (9, strike), (10, light), (11, heavy), (12, charge), (13, parry),
               (14, stagger), (15, hurt), (16, mana), (17, heal), (18, world));

}  // namespace reprise::platformer
