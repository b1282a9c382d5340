// What a game of the platformer saves, takes and tells. Lengths are in pixels, with y down.
#pragma once

#include <array>
#include <optional>
#include <type_traits>
#include <variant>

#include "sim/games/platformer/content.h"

namespace reprise::platformer {

struct Setup {
  EnumArray<Upgrade, bool> upgrades;
};
REPRISE_FIELDS(Setup, "How a game begins.", (1, upgrades, "Owned from the start, for practice."));

struct Buttons {
  bool left = false;
  bool right = false;
  bool up = false;
  bool down = false;
  bool jump = false;
  bool dash = false;
  bool light = false;
  bool heavy = false;
  bool parry = false;
  bool vine = false;
  bool heal = false;
  bool sprint = false;

  friend bool operator==(const Buttons&, const Buttons&) = default;
  [[nodiscard]] int across() const { return static_cast<int>(right) - static_cast<int>(left); }
  [[nodiscard]] int downward() const { return static_cast<int>(down) - static_cast<int>(up); }
};
REPRISE_FIELDS(Buttons, "The buttons that are down. Opposite directions cancel.", (1, left),
               (2, right), (3, up), (4, down), (5, jump), (6, dash), (7, light), (8, heavy),
               (9, parry), (10, vine), (11, heal), (12, sprint));

using Command = std::variant<Buttons>;
REPRISE_ONE_OF(Command, "What a player does.",
               (1, hold, "From now on these buttons are down, and no others."));

enum class Move : uint8_t {
  kFree,
  kDash,
  kMistDash,
  kSmashPause,
  kSmashFall,
  kSmashRecovery,
  kSwing,
  kCast,
  kPull,
  kStunned,
  kDead,
};
REPRISE_ENUM(Move, "What moves the hero's body.", kFree, kDash, kMistDash, kSmashPause, kSmashFall,
             kSmashRecovery, kSwing, kCast, kPull, kStunned, kDead);

enum class Action : uint8_t { kNone, kLight, kHeavy, kHeal };
REPRISE_ENUM(Action, "What the hero's hands are doing.", kNone, kLight, kHeavy, kHeal);

enum class Timer : uint8_t {
  kJumpPress,
  kDashPress,
  kLightPress,
  kHeavyPress,
  kParryPress,
  kVinePress,
  kHealPress,
  kCoyote,
  kSteeringLock,
  kDashCooldown,
  kMistRecharge,
  kVineCooldown,
  kRegrab,
  kBash,
  kParry,
  kParryRestore,
  kImmune,
};
REPRISE_ENUM(Timer, "A window or a wait. Its value is the number of coming ticks that it covers.",
             kJumpPress, kDashPress, kLightPress, kHeavyPress, kParryPress, kVinePress, kHealPress,
             kCoyote, kSteeringLock, kDashCooldown, kMistRecharge, kVineCooldown, kRegrab, kBash,
             kParry, kParryRestore, kImmune);

struct Swing {
  uint8_t vine = 0;
  Fixed length;
  Fixed angle;
  Fixed speed;
};
REPRISE_FIELDS(Swing, "The hero as a pendulum.", (1, vine, "The hanging vine's number."),
               (2, length, "Pixels."), (3, angle, "Radians to the right of straight down."),
               (4, speed, "Pixels a tick along the arc."));

struct Target {
  bool enemy = false;
  uint8_t number = 0;
};
REPRISE_FIELDS(Target, "What the magic vine is cast at.", (1, enemy, "If not, it is an anchor."),
               (2, number));

struct Hero {
  Vec2 position;
  Vec2 velocity;
  int8_t facing = 0;
  bool grounded = false;
  bool jumping = false;
  bool sliding = false;
  bool double_jump_spent = false;
  bool air_dash_spent = false;
  Move move = Move::kFree;
  uint16_t move_ticks = 0;
  Action action = Action::kNone;
  uint16_t action_ticks = 0;
  uint16_t charge_ticks = 0;
  uint8_t parry_misses = 0;
  uint16_t health = 0;
  uint16_t mana = 0;
  EnumArray<Timer, uint16_t> timers;
  Fixed smash_top;
  Swing swing;
  Target target;
  Vec2 footing;
  std::optional<bool> wary;
};
REPRISE_FIELDS(Hero, "The player's character.", (1, position, "Of its centre, in pixels."),
               (2, velocity, "Pixels a tick."), (3, facing, "1 is right and -1 is left."),
               (4, grounded), (5, jumping, "Rising from a jump, which letting go cuts short."),
               (6, sliding, "Down a wall."), (7, double_jump_spent), (8, air_dash_spent), (9, move),
               (10, move_ticks, "Spent in this move, up to 10,000; 0 while free."), (11, action),
               (12, action_ticks, "Spent in this action, charging aside."),
               (13, charge_ticks, "For which this heavy attack has been held."),
               (14, parry_misses, "Recent parries that have caught nothing, up to 2."),
               (15, health), (16, mana), (17, timers),
               (18, smash_top, "The y, in pixels, at which this smash began."), (19, swing),
               (20, target, "Of this cast or pull, or of the bash that may follow."),
               (21, footing, "The last firm ground stood on, to which hazards return the hero."),
               (22, wary,
                "From rules 2: a hazard has returned it, and it stands until the player steers or "
                "jumps afresh."));

enum class Phase : uint8_t { kRoam, kSignal, kAttack, kRecover, kRecoil, kStagger };
REPRISE_ENUM(Phase, "What an enemy is doing.", kRoam, kSignal, kAttack, kRecover, kRecoil,
             kStagger);

struct Enemy {
  Id<EnemyTag> kind;
  uint16_t health = 0;
  Vec2 position;
  Vec2 velocity;
  int8_t facing = 0;
  Phase phase = Phase::kRoam;
  uint16_t phase_ticks = 0;
  uint8_t attack = 0;
  uint16_t pushed_ticks = 0;
  bool falling = false;
  bool struck = false;
};
REPRISE_FIELDS(Enemy, "One enemy. A slain one keeps only its kind.", (1, kind), (2, health),
               (3, position, "Of its centre, in pixels."), (4, velocity, "Pixels a tick."),
               (5, facing, "1 is right and -1 is left."), (6, phase),
               (7, phase_ticks, "Until the phase ends."),
               (8, attack, "Which of its kind's attacks is under way or next, from 0."),
               (9, pushed_ticks, "Until a bash stops carrying it."), (10, falling),
               (11, struck, "The hero's current attack has hit it already."));

struct Seed {
  Vec2 position;
  int64_t essence = 0;
};
REPRISE_FIELDS(Seed, "Essence waiting where the hero fell. With none, there is no seed.",
               (1, position, "In pixels."), (2, essence));

struct State {
  Buttons held;
  Hero hero;
  EnumArray<Upgrade, bool> upgrades;
  int64_t xp = 0;
  int64_t essence = 0;
  int64_t deaths = 0;
  Seed seed;
  Cell shrine;
  uint16_t boss_parries = 0;
  Tick boss_parried_tick;
  Tick finished_tick;
  std::array<bool, kMostMarks> broken_branches{};
  std::array<bool, kMostMarks> taken_buds{};
  InlineList<Enemy, kMostEnemies> enemies;
  std::optional<bool> practice;
};
REPRISE_FIELDS(State, "A game of the platformer.", (1, held), (2, hero), (3, upgrades), (4, xp),
               (5, essence, "Carried."), (6, deaths), (7, seed),
               (8, shrine, "Where the hero regrows: the last shrine touched, or the start."),
               (9, boss_parries, "Towards the next stagger."),
               (10, boss_parried_tick, "Of the last of them."),
               (11, finished_tick, "On which the boss fell, or 0."),
               (12, broken_branches, "By number."), (13, taken_buds, "By number."),
               (14, enemies, "By number."),
               (15, practice, "From rules 2: it began with upgrades, and so has no scores."));
static_assert(std::is_trivially_copyable_v<State>, "Nothing in the state may allocate.");

enum class Leap : uint8_t { kGround, kDouble, kWall, kDash, kBash, kVine };
REPRISE_ENUM(Leap, "What a jump pushed off from.", kGround, kDouble, kWall, kDash, kBash, kVine);

enum class Weapon : uint8_t { kLight, kHeavy, kSmash, kVineTip, kVineStrike };
REPRISE_ENUM(Weapon, "What hit an enemy.", kLight, kHeavy, kSmash, kVineTip, kVineStrike);

struct Jumped {
  Leap leap = Leap::kGround;
};
REPRISE_FIELDS(Jumped, "The hero jumped.", (1, leap));

struct Landed {
  bool smash = false;
};
REPRISE_FIELDS(Landed, "The hero came down on a floor.", (1, smash));

struct Dashed {
  bool mist = false;
};
REPRISE_FIELDS(Dashed, "The hero began a dash.", (1, mist, "It is immune to attacks."));

struct VineCast {
  Target target;
};
REPRISE_FIELDS(VineCast, "The hero cast the magic vine.", (1, target));

struct BranchBroken {
  uint8_t branch = 0;
  Cell cell;
};
REPRISE_FIELDS(BranchBroken, "A branch broke for good.", (1, branch),
               (2, cell, "Where it was hit."));

struct EnemySignalled {
  uint8_t enemy = 0;
  uint8_t attack = 0;
};
REPRISE_FIELDS(EnemySignalled, "An enemy gave warning of an attack.", (1, enemy), (2, attack));

struct EnemyHit {
  uint8_t enemy = 0;
  Weapon weapon = Weapon::kLight;
  int32_t damage = 0;
  Vec2 position;
  bool slain = false;
};
REPRISE_FIELDS(EnemyHit, "The hero hit an enemy.", (1, enemy), (2, weapon),
               (3, damage, "Points, which may be more than it had."), (4, position, "In pixels."),
               (5, slain));

struct Parried {
  uint8_t enemy = 0;
  bool staggered = false;
};
REPRISE_FIELDS(Parried, "The hero turned an attack aside.", (1, enemy), (2, staggered));

struct Hurt {
  int32_t damage = 0;
  std::optional<uint8_t> enemy;
  Vec2 position;
};
REPRISE_FIELDS(Hurt, "The hero was hit.", (1, damage, "Points."),
               (2, enemy, "Absent for thorns and blight."), (3, position, "In pixels."));

struct Healed {
  int32_t health = 0;
};
REPRISE_FIELDS(Healed, "Mana or a shrine healed the hero.", (1, health, "Points gained."));

struct Died {
  Seed seed;
};
REPRISE_FIELDS(Died, "The hero fell.", (1, seed));

struct Regrown {};
REPRISE_FIELDS(Regrown, "The hero came back at the last shrine, and so did the enemies.");

struct ShrineReached {
  Cell shrine;
};
REPRISE_FIELDS(ShrineReached, "The hero will regrow at another shrine.", (1, shrine));

struct UpgradeFound {
  Upgrade upgrade = Upgrade::kDoubleJump;
};
REPRISE_FIELDS(UpgradeFound, "The hero gained an ability.", (1, upgrade));

struct EssenceGathered {
  int64_t essence = 0;
  bool from_seed = false;
};
REPRISE_FIELDS(EssenceGathered, "The hero picked up a bud or a seed.", (1, essence),
               (2, from_seed));

struct BossFell {};
REPRISE_FIELDS(BossFell, "The game is finished.");

using Event = std::variant<Jumped, Landed, Dashed, VineCast, BranchBroken, EnemySignalled, EnemyHit,
                           Parried, Hurt, Healed, Died, Regrown, ShrineReached, UpgradeFound,
                           EssenceGathered, BossFell>;
REPRISE_ONE_OF(Event, "What happens in the platformer.", (1, jumped), (2, landed), (3, dashed),
               (4, vine_cast), (5, branch_broken), (6, enemy_signalled), (7, enemy_hit),
               (8, parried), (9, hurt), (10, healed), (11, died), (12, regrown),
               (13, shrine_reached), (14, upgrade_found), (15, essence_gathered), (16, boss_fell));

}  // namespace reprise::platformer
