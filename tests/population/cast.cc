#include "tests/population/cast.h"

#include <array>
#include <stdexcept>

namespace reprise::population {
namespace {

constexpr std::array<Habit, 21> kHabits = {{
    {"platformer", "calm", 110},
    {"platformer", "frantic", 70},
    {"platformer", "rhythmic", 50},
    {"platformer", "pausing", 60},
    {"platformer", "bad-network", 60},
    {"platformer", "lagging", 40},
    {"platformer", "train", 30},
    {"platformer", "quitter", 30},
    {"idle", "casual", 150},
    {"idle", "heavy", 40},
    {"idle", "night-waker", 25},
    {"idle", "all-nighter", 15},
    {"idle", "clicker", 30},
    {"idle", "open-tab", 10},
    {"idle", "flight", 20},
    {"idle", "days-away", 20},
    {"idle", "two-devices", 20},
    {"idle", "wrong-clock", 20},
    {"gen1", "brisk", 80},
    {"gen1", "leisurely", 80},
    {"gen1", "erratic", 40},
}};

constexpr FaultyRelease kWideFault{"idle", "wide-desync",         "coins",
                                   1,      kLaunch + (20 * kDay), kLaunch + (23 * kDay)};
constexpr FaultyRelease kNarrowFault{"platformer", "narrow-desync",       "essence",
                                     10,           kLaunch + (37 * kDay), kLaunch + (39 * kDay)};

bool suits(Cheat cheat, const Habit& habit) {
  // They leave before there is anything to cheat at.
  if (habit.name == "quitter") return cheat == kHonest;
  switch (cheat) {
    case Cheat::kUnspecified: return true;
    // A claim that is cut is never compared.
    case Cheat::kFailedClaim: return habit.name != "wrong-clock";
    case Cheat::kCopied: return habit.game == "platformer";
    // With no connection, slow motion leaves no trace.
    case Cheat::kSlowMotion: return habit.game == "platformer" && habit.name != "train";
    case Cheat::kFastInput:
    case Cheat::kEvenInput: return habit.game != "gen1";
    case Cheat::kForesight: return habit.game == "gen1";
    default: return habit.game == "idle";
  }
}

Habit draw_habit(Whims& whims, Cheat cheat) {
  for (;;) {
    const Habit& habit = kHabits[whims.pick(kHabits.size())];
    if (whims.pick(1000) < habit.share && suits(cheat, habit)) return habit;
  }
}

// An honest player of the game who has no other part yet.
Role& draw_extra(Whims& whims, std::vector<Role>& roles, std::string_view game) {
  for (int tries = 0; tries < 10'000; ++tries) {
    Role& role = roles[whims.pick(roles.size())];
    if (role.habit.game == game && role.cheat == kHonest && role.release == nullptr &&
        !role.is("quitter"))
      return role;
  }
  throw std::runtime_error("--players: too few of them are honest");
}

void hand_out(const FaultyRelease& release, size_t count, Whims& whims, std::vector<Role>& roles) {
  for (size_t i = 0; i < count; ++i) {
    Role& role = draw_extra(whims, roles, release.game);
    role.release = &release;
    role.first_day = release.from + (whims.between(0, 1) * kDay);
  }
}

}  // namespace

std::vector<Role> cast_roles(uint64_t seed, size_t players, size_t cheats) {
  Whims whims(seed, "cast");
  std::vector<Cheat> kinds;
  for (const Cheat kind : kEnumValues<Cheat>)
    kinds.insert(kinds.end(), kind == kHonest ? 0 : cheats, kind);
  if (kinds.size() > players / 2)
    throw std::runtime_error("--cheats: all kinds together may be at most half of the players");
  kinds.resize(players, kHonest);
  whims.shuffle(kinds);

  std::vector<Role> roles;
  roles.reserve(players);
  for (const Cheat kind : kinds) {
    roles.push_back({seed, cat("player-", 1'000'000 + roles.size()), draw_habit(whims, kind),
                     kLaunch + (whims.between(0, kJoiningDays - 1) * kDay), kind});
  }
  hand_out(kWideFault, players * 3 / 100, whims, roles);
  hand_out(kNarrowFault, whims.between(12, 24), whims, roles);
  for (Role& role : roles) {
    if (role.cheat != Cheat::kCopied) continue;
    role.original = &draw_extra(whims, roles, role.habit.game);
    // By then the original's last sitting is over.
    role.first_day = role.original->first_day + (whims.between(5, 12) * kDay);
  }
  return roles;
}

std::string truth_of(const std::vector<Role>& roles) {
  std::string rows = "player,game,kind,habit\n";
  for (const Role& role : roles) {
    rows += cat(role.id, ',', role.habit.game, ',',
                role.cheat == kHonest ? "honest" : signs::words_for(role.cheat).name, ',',
                role.release == nullptr ? role.habit.name : role.release->name, '\n');
  }
  return rows;
}

}  // namespace reprise::population
