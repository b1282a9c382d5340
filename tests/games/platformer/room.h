// Small levels with the built-in tuning, and a hand on the buttons.
#pragma once

#include <algorithm>
#include <memory>

#include "reprise/testing.h"
#include "sim/games/platformer/game.h"
#include "sim/kernel/math/decimal.h"
#include "tests/support/catch.h"

template <>
struct Catch::StringMaker<reprise::Fixed> {
  static std::string convert(reprise::Fixed value) { return reprise::format_fixed(value); }
};

template <>
struct Catch::StringMaker<reprise::Vec2> {
  static std::string convert(reprise::Vec2 v) {
    return reprise::cat('(', reprise::format_fixed(v.x), ", ", reprise::format_fixed(v.y), ')');
  }
};

namespace reprise::platformer {

const GameTable& table();

using Rows = std::vector<std::string>;

// Every figure in these tests is a whole number of small binary fractions, so this is exact.
inline Fixed px(double pixels) { return {static_cast<int64_t>(pixels * Fixed::kOne)}; }
inline Vec2 px(double x, double y) { return {px(x), px(y)}; }
inline double real(Fixed value) { return static_cast<double>(value.raw) / Fixed::kOne; }

inline std::string& file_text(std::vector<ContentFile>& files, std::string_view name) {
  return std::ranges::find(files, name, &ContentFile::name)->data.data;
}

inline const Content& builtin() {
  static const Content kContent = test::load_content<Game>(test::builtin_files(table()));
  return kContent;
}

// The built-in pack with another level. Enemies that never move are added to it: a dummy (d) and a
// flying one (f) that never attack, and a spearman (s) and a boss (k) that always do.
inline std::vector<ContentFile> pack_with(const Rows& rows) {
  std::vector<ContentFile> files = test::builtin_files(table());
  file_text(files, "level.txt") = join(rows, "\n");
  const auto kind = [](std::string_view id, char letter, std::string_view flags, int sight) {
    return cat(R"(, {"id": ")", id, R"(", "name": "", "symbol": ")", letter, R"(", )", flags,
               R"("width": 16, "height": 24, "health": 1000, "speed": 0, "patrol": 0, "xp": 7,
               "essence": 3, "sight": {"x": )",
               sight, R"(, "y": )", sight,
               R"(}, "attacks": [{"name": "", "range": 64, "signalTicks": 24, "activeTicks": 1,
               "recoveryTicks": 100, "damage": 10, "reach": 64, "lungeSpeed": 0}]})");
  };
  std::string& enemies = file_text(files, "enemies.json");
  enemies.insert(enemies.rfind(']'),
                 kind("dummy", 'd', "", 0) + kind("flier", 'f', R"("flies": true,)", 0) +
                     kind("spearman", 's', "", 64) + kind("king", 'k', R"("boss": true,)", 64));
  return files;
}

// Open air, `height` tiles of it, over `rows`.
inline Rows under_sky(size_t height, Rows rows) {
  rows.insert(rows.begin(), height, std::string(rows[0].size(), '.'));
  return rows;
}

inline Setup owning(std::initializer_list<Upgrade> upgrades) {
  Setup setup;
  for (const Upgrade upgrade : upgrades) setup.upgrades[upgrade] = true;
  return setup;
}

inline Setup owning_all() {
  Setup setup;
  setup.upgrades.values.fill(true);
  return setup;
}

struct RoomContent {
  std::shared_ptr<Content> pack;
};

// A copy shares its original's content.
struct Room : RoomContent, test::Play<Game> {
  explicit Room(const Rows& rows, const Setup& setup = {})
      : RoomContent{std::make_shared<Content>(test::load_content<Game>(pack_with(rows)))},
        Play(*pack, 1, setup) {}

  Hero& hero() { return state.hero; }
  Fixed& x() { return state.hero.position.x; }
  Fixed& y() { return state.hero.position.y; }
  Enemy& enemy(size_t number = 0) { return state.enemies[number]; }

  void hold(const Buttons& buttons, int64_t ticks = 1) {
    test::must(apply(buttons));
    step(ticks);
  }

  // Presses and lets go between two ticks.
  void tap(bool Buttons::* button) {
    const Buttons before = state.held;
    Buttons during = before;
    during.*button = true;
    hold(during, 0);
    hold(before, 0);
  }

  // Puts the hero in the air, at rest, this many pixels higher.
  void lift(double pixels) {
    y() -= px(pixels);
    hero().grounded = false;
  }

  // Steps until the test holds, and returns how many ticks that took.
  template <class Test>
  int64_t until(Test test) {
    const Tick from = tick;
    while (!test()) {
      if (tick - from > Tick{2000}) throw std::runtime_error("it never happened");
      step();
    }
    return (tick - from).count;
  }

  template <class E>
  int64_t until_event() {
    const size_t before = count<E>();
    return until([&] { return count<E>() > before; });
  }

  template <class E>
  [[nodiscard]] size_t count() const {
    return events<E>().size();
  }

  template <class E>
  [[nodiscard]] E last() const {
    return events<E>().at(count<E>() - 1);
  }
};

}  // namespace reprise::platformer
