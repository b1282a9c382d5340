#include "cli/games/ring/draw_bout.h"

#include "cli/io/print.h"

namespace reprise::cli {
namespace {

constexpr int64_t kBar = 20;

std::string bar(int32_t hp, int32_t max_hp, bool from_right) {
  const auto filled = static_cast<size_t>(
      std::clamp<int64_t>(((hp * kBar) + max_hp - 1) / std::max(max_hp, 1), 0, kBar));
  const std::string full(filled, '#');
  const std::string lost(kBar - filled, '.');
  return from_right ? lost + full : full + lost;
}

std::string right_aligned(int32_t number, size_t width) {
  return padded("", width - std::min(width, cat(number).size())) + cat(number);
}

void draw_fighter(std::string_view name, const v1::Fighter& f) {
  say(name, ": attack ", f.attack(), ", strength ", f.strength(), ", defence ", f.defence(), ", ",
      f.max_hp(), " hp, swings every ", f.swing_ticks(), " ticks");
}

}  // namespace

void draw_bout(const v1::ResolveBoutResponse& bout) {
  draw_fighter("caller", bout.caller());
  draw_fighter("called", bout.called());
  say(" tick  ", padded("caller", kBar + 18), padded("", kBar - 1), "called");
  int32_t caller_hp = bout.caller().max_hp();
  int32_t called_hp = bout.called().max_hp();
  for (const v1::Blow& blow : bout.blows()) {
    const bool by_caller = blow.side() == v1::SIDE_CALLER;
    (by_caller ? called_hp : caller_hp) -= blow.damage();
    const std::string what = padded(blow.damage() == 0 ? "miss" : cat("hit ", blow.damage()), 7);
    say(right_aligned(blow.tick(), 5), "  ", bar(caller_hp, bout.caller().max_hp(), false),
        right_aligned(caller_hp, 4), by_caller ? "     " : "  <- ", what,
        by_caller ? "->  " : "    ", padded(cat(called_hp), 3),
        bar(called_hp, bout.called().max_hp(), true));
  }
  say(describe_ending(bout));
}

std::string describe_ending(const v1::ResolveBoutResponse& bout) {
  const bool caller_won = bout.winner() == v1::SIDE_CALLER;
  std::string result = cat("the ", caller_won ? "caller" : "called", " wins ",
                           bout.on_points() ? "on points" : "by a knockout");
  if (!bout.has_caller()) return result;  // It was fought on another server.
  return cat(result, " on tick ", bout.ticks(), ", with ",
             caller_won ? bout.caller_hp() : bout.called_hp(), " hp left");
}

}  // namespace reprise::cli
