// What clients see and send: the scene, the terminal's picture of it, and its keys.
#include "sim/games/platformer/rules.h"

namespace reprise::platformer {
namespace {

constexpr int32_t kViewColumns = 80;
constexpr int32_t kViewRows = 19;
constexpr int32_t kCharacterPixels = kTilePixels / 2;  // A character is twice as tall as wide.

struct UpgradeText {
  std::string_view name;
  std::string_view hint;
};
constexpr EnumArray<Upgrade, UpgradeText> kUpgradeTexts{{{
    {"double", "Double jump: press jump again in the air."},
    {"dash", "Dash: level and quick, once in the air. Jump out of one to keep its speed."},
    {"wall", "Wall jump: hold towards a wall to slide, and jump to kick off it."},
    {"break", "Branch break: down and jump from high above a branch, or a full heavy attack."},
    {"vine", "Magic vine: aim at a blossom (@) or an enemy, and cast."},
    {"mist", "Mist dash: a dash now passes through attacks and blight (%%)."},
}}};

char standing_symbol(const Content& content, const State& state, Cell cell) {
  const char here = content.map.symbol(cell);
  const size_t upgrade = symbol::kUpgrades.find(here);
  const bool gone = (here >= 'a' && here <= 'z') || cell == content.level.start ||
                    (here == symbol::kBranch && state.broken_branches[content.number(cell)]) ||
                    (here == symbol::kBud && state.taken_buds[content.number(cell)]) ||
                    (upgrade != std::string_view::npos && state.upgrades.values[upgrade]) ||
                    (here == symbol::kRope && state.hero.move == Move::kSwing &&
                     state.hero.swing.vine == content.number(cell));
  return gone ? symbol::kAir : here;
}

std::optional<Vec2> vine_end(const Content& content, const State& state) {
  const Hero& hero = state.hero;
  if (hero.move == Move::kSwing) return content.level.pivots[hero.swing.vine];
  if (hero.move != Move::kCast && hero.move != Move::kPull) return std::nullopt;
  const Vec2 target = position_of(content, state, hero.target);
  const Fixed flown = content.tuning.grapple.tip_speed * hero.move_ticks;
  if (hero.move == Move::kPull || within(hero.position, target, flown)) return target;
  return hero.position + with_length(target - hero.position, flown);
}

// Plays on from a copy of the state, and gives the ticks until an enemy's attack is parried, or 0.
// Either parry is pressed now, or the hero is kept on guard throughout.
uint16_t ticks_until_parried(const Content& content, State state, size_t enemy, bool pressed) {
  Game::Context unheard{content};
  EnumArray<Timer, uint16_t>& timers = state.hero.timers;
  for (uint32_t ticks = 1; ticks <= Game::kInfo.ticks_per_second; ++ticks) {
    if (ticks == 1 || !pressed) timers[pressed ? Timer::kParryPress : Timer::kParry] = 1;
    Game::step(unheard, state);
    const Phase phase = state.enemies[enemy].phase;
    if (phase == Phase::kRecoil || phase == Phase::kStagger) return static_cast<uint16_t>(ticks);
    if (phase != Phase::kSignal && phase != Phase::kAttack) break;
  }
  return 0;
}

// The window of the level that the camera shows, as characters.
class Canvas {
 public:
  Canvas(const TileMap& map, Vec2 focus)
      : left_(std::clamp(column_of(focus.x) - (kViewColumns / 2), 0,
                         std::max(0, (2 * map.columns) - kViewColumns))),
        top_(std::clamp(row_of(focus.y) - (kViewRows * 3 / 5), 0,
                        std::max(0, map.rows - kViewRows))),
        rows_(kViewRows, std::string(kViewColumns, ' ')) {}

  static int32_t column_of(Fixed x) { return static_cast<int32_t>(x.floor() / kCharacterPixels); }
  static int32_t row_of(Fixed y) { return static_cast<int32_t>(y.floor() / kTilePixels); }

  void write(int32_t column, int32_t row, std::string_view text) {
    if (row < top_ || row >= top_ + kViewRows) return;
    for (const char character : text) {
      if (column >= left_ && column < left_ + kViewColumns)
        rows_[static_cast<size_t>(row - top_)][static_cast<size_t>(column - left_)] = character;
      ++column;
    }
  }

  void write_centred(Vec2 point, std::string_view text) {
    const Fixed half = Fixed::whole(static_cast<int64_t>(text.size() - 1) * kCharacterPixels / 2);
    write(column_of(point.x - half), row_of(point.y), text);
  }

  // Fills the characters that a box mostly covers.
  void fill(const Box& box, char character) {
    const Fixed inset = Fixed::whole(kCharacterPixels / 2);
    const Vec2 half{std::max(box.half.x - inset, {}), std::max(box.half.y - inset, {})};
    const Vec2 least = box.centre - half;
    const Vec2 most = box.centre + half;
    const std::string run(static_cast<size_t>(column_of(most.x) - column_of(least.x) + 1),
                          character);
    for (int32_t row = row_of(least.y); row <= row_of(most.y); ++row)
      write(column_of(least.x), row, run);
  }

  void line(Vec2 from, Vec2 to, std::string_view mark) {
    constexpr int64_t kMarks = 32;
    for (int64_t i = 1; i <= kMarks; ++i)
      write_centred(from + (to - from) * Fixed::ratio(i, kMarks), mark);
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    for (const std::string& row : rows_)
      text += cat(std::string_view(row).substr(0, row.find_last_not_of(' ') + 1), '\n');
    return text;
  }

 private:
  int32_t left_;
  int32_t top_;
  std::vector<std::string> rows_;
};

// Rock is drawn solid only where it meets the air.
bool is_buried(const TileMap& map, Cell cell) {
  const Box tile = map.box(cell);
  return !any_tile(map, {tile.centre, tile.half + tile.half},
                   [&](Cell near) { return !map.solid(near); });
}

std::string tile_text(const TileMap& map, Cell cell, char shown) {
  switch (shown) {
    case symbol::kAir: return "";
    case symbol::kRock: return is_buried(map, cell) ? "::" : "##";
    case symbol::kRope: return " |";
    case symbol::kBud: return " *";
    case symbol::kAnchor: return "(@";
    case symbol::kShrine: return "&&";
    default: return (map.flags(cell) & kPrizeTile) != 0 ? cat(shown, '?') : cat(shown, shown);
  }
}

void draw_enemy(Canvas& canvas, const Content& content, const Enemy& enemy, const Figure& figure) {
  const char letter = content.enemies[enemy.kind].symbol[0];
  if (enemy.phase == Phase::kAttack) canvas.fill(*figure.threat, 'x');
  const bool riled = enemy.phase == Phase::kSignal || enemy.phase == Phase::kAttack;
  canvas.fill(figure.body, riled ? static_cast<char>(letter - 'a' + 'A') : letter);
  const Vec2 above = figure.body.centre - Vec2{{}, figure.body.half.y + Fixed::whole(12)};
  if (enemy.phase == Phase::kSignal) canvas.write_centred(above, "!!");
  if (figure.parry_now) canvas.write_centred(above, "PARRY");
  if (enemy.phase == Phase::kRecoil || enemy.phase == Phase::kStagger)
    canvas.write_centred(above, "??");
}

std::string_view legs(const Hero& hero, Tick tick) {
  if (hero.timers[Timer::kParry] != 0) return "[]";
  if (hero.action == Action::kHeal) return "++";
  if (hero.move == Move::kMistDash) return "~~";
  if (hero.move == Move::kDash) return hero.facing > 0 ? ">>" : "<<";
  if (hero.move == Move::kSmashFall || hero.move == Move::kSmashPause) return "\\/";
  if (hero.move == Move::kStunned) return "><";
  const bool mid_stride = hero.grounded && hero.velocity.x != Fixed{} && tick.count % 12 < 6;
  return mid_stride ? "||" : "/\\";
}

void draw_hero(Canvas& canvas, const Hero& hero, const Scene& view, Tick tick) {
  const Vec2 feet = hero.position + Vec2{{}, view.hero.half.y - Fixed::whole(kTilePixels / 2)};
  if (hero.move == Move::kDead) {
    canvas.write_centred(feet, "..");
    return;
  }
  if (view.vine_end) canvas.line(hero.position, *view.vine_end, "~");
  if (view.blade) canvas.fill(*view.blade, hero.facing > 0 ? ')' : '(');
  const bool winding = hero.action == Action::kHeavy && !view.blade;
  const std::string_view right = winding ? "\\o" : "o>";
  const std::string_view left = winding ? "o/" : "<o";
  canvas.write_centred(feet - Vec2{{}, Fixed::whole(kTilePixels)}, hero.facing > 0 ? right : left);
  canvas.write_centred(feet, legs(hero, tick));
}

std::string bar(int value, int most, size_t width) {
  const size_t filled =
      most == 0 ? 0 : ((static_cast<size_t>(value) * width) + most - 1) / static_cast<size_t>(most);
  return cat('[', std::string(filled, '#'), std::string(width - filled, '.'), "] ", value);
}

std::string clock_time(Tick tick) {
  const int64_t seconds = tick.count / Game::kInfo.ticks_per_second;
  return cat(seconds / 60, seconds % 60 < 10 ? ":0" : ":", seconds % 60);
}

std::string cut_to_width(const std::string& line) {
  return cat(std::string_view(line).substr(0, kViewColumns), '\n');
}

std::string gauges(const Content& content, Saved<State> save) {
  const State& state = save.state;
  const Tuning& tuning = content.tuning;
  std::string found;
  for (const Upgrade upgrade : kEnumValues<Upgrade>) {
    const std::string_view name = kUpgradeTexts[upgrade].name;
    found += cat(state.upgrades[upgrade] ? std::string(name) : std::string(name.size(), '-'), ' ');
  }
  return cut_to_width(cat("Health ", bar(state.hero.health, tuning.body.health, 20), "   Mana ",
                          bar(state.hero.mana, tuning.mana.most, 20), "   ",
                          clock_time(save.tick))) +
         cut_to_width(cat(found, "  Essence ", state.essence, "   XP ", state.xp));
}

std::string ascii(std::string text) {
  std::erase_if(text, [](char c) { return c < ' ' || c > '~'; });
  return text;
}

std::string caption(const Content& content, const State& state) {
  if (state.hero.move == Move::kDead) return "You fall. The forest keeps your essence...";
  if (Game::finished(state))
    return cat("The forest is free. Finished in ", clock_time(state.finished_tick), '.');
  for (const Enemy& enemy : state.enemies) {
    const EnemyKind& kind = content.enemies[enemy.kind];
    if (!kind.boss || !within(enemy.position, state.hero.position, kind.sight.x)) continue;
    return cat(ascii(kind.name), ' ', bar(enemy.health, kind.health, 30), "   ",
               enemy.phase == Phase::kStagger
                   ? "Staggered!"
                   : cat("Parries ", state.boss_parries, '/', content.tuning.stagger.parries));
  }
  std::string_view hint =
      state.shrine == content.level.start
          ? "Find the upgrades (?), which open the way to the forest's guardian."
          : "Hold up in the air to grab a hanging vine, and jump to let go.";
  for (const Upgrade upgrade : kEnumValues<Upgrade>) {
    if (state.upgrades[upgrade]) hint = kUpgradeTexts[upgrade].hint;
  }
  return std::string(hint);
}

}  // namespace

Result<Scene> scene(const Content& content, const SceneRequest& /*request*/, Saved<State> save) {
  const State& state = save.state;
  Scene view{.hero = {state.hero.position, content.hero_half},
             .blade = blade(content, state.hero),
             .vine_end = vine_end(content, state),
             .tuning = content.tuning};
  for (int32_t row = 0; row < content.map.rows; ++row) {
    std::string& text = view.rows.emplace_back();
    for (int32_t column = 0; column < content.map.columns; ++column)
      text += standing_symbol(content, state, {column, row});
  }
  for (size_t i = 0; i < state.enemies.size(); ++i) {
    const Enemy& enemy = state.enemies[i];
    if (enemy.health == 0) continue;
    const EnemyKind& kind = content.enemies[enemy.kind];
    Figure figure{static_cast<uint8_t>(i), {enemy.position, kind.half}, kind.health};
    if (enemy.phase == Phase::kSignal || enemy.phase == Phase::kAttack) {
      figure.threat = threat(content, enemy);
      figure.blow_ticks = ticks_until_parried(content, state, i, false);
      figure.parry_now = ticks_until_parried(content, state, i, true) != 0;
    }
    view.enemies.push_back(figure);
  }
  return view;
}

std::string Game::picture(const Content& content, Saved<State> save) {
  const State& state = save.state;
  const Scene view = *scene(content, {}, save);
  Canvas canvas(content.map, state.hero.position);
  const Box camera{state.hero.position,
                   {content.map.edge(kViewColumns / 2), content.map.edge(kViewRows)}};
  any_tile(content.map, camera, [&](Cell cell) {
    if (!content.map.contains(cell)) return false;
    const char shown = view.rows[static_cast<size_t>(cell.row)][static_cast<size_t>(cell.column)];
    canvas.write(2 * cell.column, cell.row, tile_text(content.map, cell, shown));
    return false;
  });
  if (state.seed.essence != 0) canvas.write_centred(state.seed.position, "(*)");
  for (const Figure& figure : view.enemies)
    draw_enemy(canvas, content, state.enemies[figure.enemy], figure);
  draw_hero(canvas, state.hero, view, save.tick);
  return gauges(content, save) + canvas.text() + cut_to_width(caption(content, state));
}

std::optional<Command> Game::press(const Content& /*content*/, const State& state, Keys keys) {
  const auto way = [&](char key) { return keys.holds(key) || keys.hit(key); };
  // A button pressed afresh while it counts as down is let go for a tick, so that the press shows.
  const auto button = [&](char key, bool down) { return keys.hit(key) ? !down : keys.holds(key); };
  const Buttons& held = state.held;
  const Buttons now{.left = way('a'),
                    .right = way('d'),
                    .up = way('w'),
                    .down = way('s'),
                    .jump = button(' ', held.jump),
                    .dash = button('o', held.dash),
                    .light = button('j', held.light),
                    .heavy = button('k', held.heavy),
                    .parry = button('l', held.parry),
                    .vine = button('i', held.vine),
                    .heal = button('h', held.heal),
                    .sprint = way('u')};
  if (now == held) return std::nullopt;
  return now;
}

}  // namespace reprise::platformer
