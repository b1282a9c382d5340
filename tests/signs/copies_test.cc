#include "cli/audit/signs/copies.h"

#include <algorithm>

#include "sim/kernel/math/dice.h"
#include "tests/support/catch.h"

namespace reprise::signs {
namespace {

// One of eight commands, every `least` to `most` ticks.
Sheet played(const char* player, uint64_t seed, size_t commands, int64_t least = 3,
             int64_t most = 30) {
  Dice dice(Stream{seed, 0});
  Sheet sheet{player, "game", seed, 60, seed, true};
  Tick tick;
  for (size_t i = 0; i < commands; ++i) {
    sheet.ticks.push_back(tick += Tick{dice.between(least, most)});
    sheet.commands.push_back(dice.pick(8));
  }
  sheet.batches = {{0, {.time = 1000}}};
  return sheet;
}

Sheet taken_from(Sheet sheet) {
  sheet.player = "mallory";
  sheet.whole_run = sheet.seed += 1000;
  sheet.batches[0].save.time += 60'000;
  return sheet;
}

bool share_a_fingerprint(const Sheet& a, const Sheet& b) {
  const std::vector<Fingerprint> theirs = fingerprints_of(b);
  return std::ranges::any_of(fingerprints_of(a), [&](const Fingerprint& print) {
    return std::ranges::count(theirs, print.hash, &Fingerprint::hash) > 0;
  });
}

}  // namespace

TEST_CASE("a copy is found within other play, and both places are named") {
  const Sheet original = played("ada", 1, 300);
  Sheet copy = taken_from(played("", 2, 100));
  const Tick shift = copy.ticks.back();
  for (size_t i = 150; i < 250; ++i) {
    copy.ticks.push_back(original.ticks[i] + shift);
    copy.commands.push_back(original.commands[i]);
  }
  CHECK(share_a_fingerprint(copy, original));
  const Sign sign = find_copy(copy, original).value_or(Copy()).sign;
  CHECK(sign.original_player == "ada");
  CHECK(sign.passage.from.tick == copy.ticks[100]);
  CHECK(sign.passage.to.tick == copy.ticks[199]);
  CHECK(sign.original.from.tick == original.ticks[150]);
  CHECK_THAT(sign.evidence, Catch::StartsWith("100 of 100 commands") && Catch::Contains("1 min"));
}

TEST_CASE("a copy is found with every tenth command altered, in any way") {
  enum Way : uint8_t { kChanged, kMoved, kDelayedWithTheRest, kDropped };
  const Way way = GENERATE(kChanged, kMoved, kDelayedWithTheRest, kDropped);
  const Sheet original = played("ada", GENERATE(1U, 2U, 3U), 200);
  Sheet copy = taken_from(original);
  for (size_t i = 195; i < 200; i -= 10) {
    if (way == kChanged) copy.commands[i] += 8;
    if (way == kMoved) copy.ticks[i] += Tick{2};
    for (size_t j = i; way == kDelayedWithTheRest && j < 200; ++j) copy.ticks[j] += Tick{3};
    if (way != kDropped) continue;
    copy.ticks.erase(copy.ticks.begin() + static_cast<ptrdiff_t>(i));
    copy.commands.erase(copy.commands.begin() + static_cast<ptrdiff_t>(i));
  }
  CHECK(share_a_fingerprint(copy, original));
  CHECK(find_copy(copy, original).value_or(Copy()).same >= 170);
}

TEST_CASE("a copier who had the opening first cannot turn the sign on the author") {
  const Sheet author = played("ada", 1, 200);
  Sheet copier = taken_from(author);
  copier.batches = {{0, {.time = 500}}, {20, {.time = 9000}}};
  CHECK(!find_copy(author, copier));
  CHECK(find_copy(copier, author).value_or(Copy()).same == 180);
}

TEST_CASE("players who tap alike are not copies") {
  const int64_t spread = GENERATE(0, 1, 2);
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    Sheet first = played("ada", seed, 1000, 14, 14 + spread);
    Sheet second = played("bob", seed + 100, 1000, 14, 14 + spread);
    for (size_t i = 0; i < 1000; ++i) first.commands[i] = second.commands[i] = i % 2;
    CHECK(!find_copy(second, first));
  }
}

TEST_CASE("a short log is a copy only if it is the very same replay") {
  const Sheet original = played("ada", 1, 2);
  Sheet copy = taken_from(original);
  CHECK(!find_copy(copy, original));
  copy.whole_run = original.whole_run;
  CHECK(share_a_fingerprint(copy, original));
  CHECK(find_copy(copy, original));
  copy.ticks_per_second = 0;
  CHECK(!find_copy(copy, original));
}

TEST_CASE("with no clock, one route under two seeds is a copy only if it is most of the log") {
  Sheet original = played("ada", 1, 600, 1, 1);
  Sheet other = played("bob", 2, 600, 1, 1);
  original.ticks_per_second = other.ticks_per_second = 0;
  std::copy_n(original.commands.begin(), 300, other.commands.begin());
  CHECK(!find_copy(other, original));
  other.seed = original.seed;
  CHECK(find_copy(other, original));
  CHECK(find_copy(taken_from(original), original));
}

}  // namespace reprise::signs
