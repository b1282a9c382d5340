// Mossvale in a terminal: its picture and its keys.
#include "sim/games/mossvale/rules.h"

namespace reprise::mossvale {
namespace {

using Lines = std::vector<std::string>;

// A tile is two characters wide, which makes it about square.
constexpr int kPxPerColumn = kTilePx / 2;
constexpr int kFieldColumns = 54;
constexpr int kFieldRows = 17;
constexpr int kSideColumns = 23;
constexpr int kPanelColumns = 44;
constexpr size_t kScreenColumns = 80;

int width(std::string_view text) { return static_cast<int>(text.size()); }

std::string ascii(std::string_view text) {
  std::string plain;
  while (const std::optional<char32_t> code = text.empty() ? std::nullopt : take_code_point(text)) {
    if (*code >= ' ' && *code <= '~') {
      plain += static_cast<char>(*code);
    } else {
      plain += *code == U'\u2014' || *code == U'\u00B7' ? '-' : '?';
    }
  }
  return plain;
}

std::string capitals(std::string text) {
  for (char& c : text) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return text;
}

// Writes over a line, dropping whatever falls outside it.
void overwrite(std::string& line, int column, std::string_view text) {
  for (const char c : ascii(text)) {
    if (column >= 0 && column < width(line)) line[static_cast<size_t>(column)] = c;
    ++column;
  }
}

int centred(std::string_view text, int columns) {
  return std::max((columns - width(ascii(text))) / 2, 0);
}

std::string fitted(std::string_view text, int columns, char fill = ' ', int indent = 0) {
  std::string line(static_cast<size_t>(columns), fill);
  overwrite(line, indent, text);
  return line;
}

// Empty only at zero.
std::string bar(int64_t value, int64_t most, int columns) {
  const auto full = static_cast<size_t>(((value * columns) + most - 1) / most);
  return cat('[', fitted(std::string(full, '#'), columns, '-'), "] ", value, '/', most);
}

void wrap(std::string_view text, Lines& lines) {
  constexpr auto kMost = static_cast<size_t>(kPanelColumns);
  while (!text.empty()) {
    const size_t end = text.size() <= kMost ? text.size() : std::min(text.rfind(' ', kMost), kMost);
    lines.emplace_back(text.substr(0, end));
    text = trim(text.substr(end));
  }
}

// The playfield, seen by a camera that follows the hero and stops at the map's edges.
class Playfield {
 public:
  Playfield(const TileMap& map, Vec2 focus)
      : left_(follow(column_of(focus), kFieldColumns, map.columns * 2)),
        top_(follow(row_of(focus), kFieldRows, map.rows)),
        lines_(kFieldRows, std::string(kFieldColumns, ' ')) {
    for (int row = top_; row < top_ + kFieldRows; ++row) {
      for (int column = left_ / 2; column * 2 < left_ + kFieldColumns; ++column) {
        write((column * 2) - left_, row - top_, look_of(map.symbol({column, row})));
      }
    }
  }

  // Centres text on a point of the world, or some characters away from it.
  void draw(Vec2 point, std::string_view text, int right = 0, int down = 0) {
    write(column_of(point) - left_ - (width(ascii(text)) / 2) + right, row_of(point) - top_ + down,
          text);
  }

  void write_centred(int row, std::string_view text) {
    write(centred(text, kFieldColumns), row, text);
  }

  // Lays a box over the lower middle, clear of the toasts if it can be.
  void open_panel(const Lines& body) {
    const std::string edge = cat('+', std::string(kPanelColumns + 2, '='), '+');
    int row = std::max((kFieldRows - static_cast<int>(body.size()) + 1) / 2, 0);
    write_centred(row++, edge);
    for (const std::string& line : body)
      write_centred(row++, cat("| ", fitted(line, kPanelColumns), " |"));
    write_centred(row, edge);
  }

  [[nodiscard]] const Lines& lines() const { return lines_; }

 private:
  static int column_of(Vec2 point) { return static_cast<int>(point.x.floor() / kPxPerColumn); }
  static int row_of(Vec2 point) { return static_cast<int>(point.y.floor() / kTilePx); }
  static int follow(int focus, int view, int world) {
    return std::max(std::min(focus - (view / 2), world - view), 0);
  }

  static std::string_view look_of(char tile) {
    switch (tile) {
      case ',': return "' ";
      case ':': return ". ";
      case 'T': return "/\\";
      case '#': return "##";
      case 'H': return "[]";
      case '~': return "~~";
      default: return "  ";
    }
  }

  void write(int column, int row, std::string_view text) {
    if (row >= 0 && row < kFieldRows) overwrite(lines_[static_cast<size_t>(row)], column, text);
  }

  int left_;
  int top_;
  Lines lines_;
};

constexpr EnumArray<Item, const char*> kItemLooks = {{"!", "*", "$"}};
constexpr EnumArray<Direction, const char*> kSwordLooks = {
    {"", "|", "/", "-", "\\", "|", "/", "-", "\\"}};
constexpr EnumArray<Direction, const char*> kSweepLooks = {
    {"", "/^\\", "-\\", "))", "_/", "\\_/", "\\_", "((", "/-"}};

void draw_figures(const Content& content, const World& world, const Hud& shown, Playfield& field) {
  for (const PickupId id : content.pickups.ids()) {
    const Pickup& pickup = content.pickups[id];
    if (!is_collected(world, id)) field.draw(pickup.position, kItemLooks[pickup.item]);
  }
  for (const VillagerId id : content.villagers.ids()) {
    const Villager& villager = content.villagers[id];
    field.draw(villager.position, cat('<', villager.name, '>'), 0, -1);
    field.draw(villager.position, "&");
  }
  const Hero& hero = world.hero;
  const Heading heading = kHeadings[hero.facing];
  if (shown.sweep_ticks > 0) {
    field.draw(hero.position, kSweepLooks[hero.facing], heading.x > 0 ? 2 : heading.x, heading.y);
  } else {
    field.draw(hero.position, kSwordLooks[hero.facing], heading.x, heading.y);
  }
  for (const Enemy& enemy : world.enemies) {
    if (enemy.hp > 0)
      field.draw(enemy.position, enemy.id == content.quest.guardian ? "{OO}" : "oo");
  }
  field.draw(hero.position, "@");
}

Lines dialogue_panel(const Wording& words, const Hud& shown) {
  Lines body = {capitals(cat(shown.region, " - ", words.villager_label)), shown.speech->name, ""};
  wrap(ascii(shown.speech->text), body);
  body.insert(body.end(), {"", cat("[E] ", words.continue_label)});
  return body;
}

Lines inventory_panel(const Content& content, const Hero& hero, const Hud& shown) {
  Lines body = {cat("INVENTORY         Attack ", shown.attack_hp, "   Armour ", shown.armour_hp),
                ""};
  for (const GearId id : content.gear.ids()) {
    const Gear& gear = content.gear[id];
    const std::string effect = gear.slot == GearSlot::kWeapon ? cat('+', gear.bonus_hp, " attack")
                                                              : cat("blocks ", gear.bonus_hp);
    body.push_back(cat('[', id.index() + 1, "] ", fitted(gear.name, 18), fitted(effect, 14),
                       is_equipped(content, hero, id) ? "Unequip" : "Equip"));
  }
  body.insert(body.end(), {cat("[H] ", fitted(cat("Potions ", hero.items[Item::kPotion]), 18),
                               fitted(cat('+', content.tuning.potion_hp, " HP"), 14), "Use"),
                           cat("    Moon crystals ", hero.items[Item::kCrystal], "   Coins ",
                               hero.items[Item::kCoin]),
                           "", "[I] Close"});
  return body;
}

Lines defeat_panel(const Wording& words, const State& state) {
  return {words.defeat_title, "", cat("[R] ", words.rest_label),
          cat("[L] ", words.load_label, state.slot ? "" : " (there is none)")};
}

Lines side_lines(const Content& content, const World& world, const Hud& shown) {
  const Hero& hero = world.hero;
  const auto worn = [&](GearSlot slot, const char* otherwise) {
    return hero.equipped[slot] ? content.gear[hero.equipped[slot]].name : std::string(otherwise);
  };
  Lines lines = {cat("HP ", bar(hero.hp, shown.max_hp, 10)),
                 cat("XP ", bar(hero.xp, shown.xp_needed, 10)),
                 "",
                 cat(fitted(worn(GearSlot::kWeapon, "Bare hands"), 15), "ATK ", shown.attack_hp),
                 cat(fitted(worn(GearSlot::kArmour, "No armour"), 15), "ARM ", shown.armour_hp),
                 "",
                 cat("! Potions        ", hero.items[Item::kPotion]),
                 cat("* Moon crystals  ", hero.items[Item::kCrystal]),
                 cat("$ Coins          ", hero.items[Item::kCoin]),
                 ""};
  for (const Enemy& enemy : world.enemies) {
    if (!threatens(enemy, hero, content.tuning.sight_px)) continue;
    const EnemyType& type = content.enemies[enemy.id];
    lines.insert(lines.end(), {type.name, cat("   ", bar(enemy.hp, type.hp, 10))});
  }
  lines.resize(kFieldRows);
  return lines;
}

// What a key would ask for, allowed or not.
std::optional<Command> command_for(const Content& content, const State& state, char key) {
  switch (key) {
    case 'e':
    case '\n': return state.modal == Modal::kNone ? Command{Talk{}} : Command{Resume{}};
    case ' ': return state.modal == Modal::kDialogue ? Command{Resume{}} : Command{Attack{}};
    case 'i':
      return state.modal == Modal::kInventory ? Command{Resume{}} : Command{OpenInventory{}};
    case 'h': return UsePotion{};
    case 'r': return Rest{};
    case 'k': return SaveSlot{};
    case 'l': return LoadSlot{};
    default: break;
  }
  if (key < '1' || static_cast<size_t>(key - '1') >= content.gear.size()) return std::nullopt;
  const GearId gear = GearId::at(static_cast<size_t>(key - '1'));
  return is_equipped(content, state.world.hero, gear) ? Command{Unequip{gear}}
                                                      : Command{Equip{gear}};
}

}  // namespace

std::string Game::picture(const Content& content, Saved<State> save) {
  const State& state = save.state;
  const Wording& words = content.wording;
  const Hud shown = *hud(content, {}, save);

  Playfield field(content.map, state.world.hero.position);
  draw_figures(content, state.world, shown, field);
  if (state.modal == Modal::kDialogue) field.open_panel(dialogue_panel(words, shown));
  if (state.modal == Modal::kInventory)
    field.open_panel(inventory_panel(content, state.world.hero, shown));
  if (state.modal == Modal::kDefeat) field.open_panel(defeat_panel(words, state));
  int toast_row = 0;
  for (const std::string& toast : shown.toasts)
    field.write_centred(toast_row++, cat(" ( ", toast, " ) "));

  const std::string hint = cat(' ', shown.hint, ' ');
  const Lines side = side_lines(content, state.world, shown);
  Lines screen = {
      cat(words.setting, "  ", words.title, "  [LV ", state.world.hero.level, ']'),
      cat("Quest: ", shown.quest),
      cat('+', fitted(cat(" * ", capitals(shown.region), ' '), kFieldColumns, '-', 1), '+')};
  for (size_t row = 0; row < side.size(); ++row)
    screen.push_back(cat('|', field.lines()[row], "| ", fitted(side[row], kSideColumns)));
  screen.push_back(cat('+', fitted(hint, kFieldColumns, '-', centred(hint, kFieldColumns)), '+'));

  std::string text;
  for (const std::string& line : screen)
    text += cat(trim(ascii(line).substr(0, kScreenColumns)), '\n');
  return text;
}

std::optional<Command> Game::press(const Content& content, const State& state, Keys keys) {
  for (const char key : keys.pressed) {
    const std::optional<Command> command = command_for(content, state, key);
    if (command && check(content, state, *command)) return command;
  }
  const auto axis = [&](char less, char more) {
    return (keys.holds(more) ? 1 : 0) - (keys.holds(less) ? 1 : 0);
  };
  const Direction direction = direction_of(axis('a', 'd'), axis('w', 's'));
  if (direction != state.held) return Move{direction};
  if (keys.holds(' ') && check(content, state, Attack{})) return Attack{};
  return std::nullopt;
}

}  // namespace reprise::mossvale
