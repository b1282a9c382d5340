// web/sdk/test/math.test.mjs works out the same digests, which holds TypeScript's Fixed and dice
// equal to these.
#include <array>
#include <map>

#include "sim/kernel/base/hash.h"
#include "sim/kernel/base/text.h"
#include "sim/kernel/math/decimal.h"
#include "sim/kernel/math/dice.h"
#include "sim/kernel/math/fixed_math.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

namespace reprise {
namespace {

// The results of each operation, as text.
using VectorResults = std::map<std::string, std::string>;

Fixed fixed_of_any_size(Dice& dice) {
  const uint64_t bits = dice.draw64();
  const uint64_t size = bits >> (1 + dice.pick(63));
  return {with_sign(size, dice.one_in(2))};
}

void add_fixed_results(VectorResults& results, Fixed a, Fixed b) {
  results["add"] += cat((a + b).raw, ' ', (a - b).raw, ' ');
  results["mul"] += cat((a * b).raw, ' ', (a * b.floor()).raw, ' ');
  results["div"] += cat((a / b).raw, ' ', (a / b.floor()).raw, ' ');
  results["round"] += cat(a.floor(), ' ', a.ceil(), ' ', a.round(), ' ');
  results["text"] += cat(format_fixed(a), ' ');
  results["sqrt"] += cat(sqrt(a).raw, ' ');
  results["sin"] += cat(sin(a).raw, ' ', cos(a).raw, ' ');
  results["atan2"] += cat(atan2(a, b).raw, ' ');
}

void add_dice_results(VectorResults& results, Dice& dice, const std::string& source) {
  const uint64_t seed = dice.draw64();
  const Stream stream{seed, stream_name("", source)};
  results["stream"] += cat(stream.draw(dice.draw64() >> 11U), ' ');
  results["pick"] += cat(dice.pick(stream.draw(0)), ' ');
  results["between"] += cat(dice.between(-5, stream.draw(1) / 2), ' ');
}

TEST_CASE("Fixed and the dice give the digests that the TypeScript SDK is held to") {
  VectorResults results;
  const std::array<int64_t, 7> sizes = {
      0, 1, Fixed::kOne / 2, Fixed::kOne, 3 * Fixed::kOne, kPi.raw, kMaxInt64};
  for (const int64_t a : sizes) {
    for (const int64_t b : sizes) {
      for (const int signs : {0, 1, 2, 3})
        add_fixed_results(results, {signs < 2 ? a : -a}, {signs % 2 == 0 ? b : -b});
    }
  }
  Dice dice(Stream{1, stream_name("vectors")});
  for (int i = 0; i < 5000; ++i) {
    const Fixed a = fixed_of_any_size(dice);
    add_fixed_results(results, a, fixed_of_any_size(dice));
  }
  // Names of every length that XXH3 treats apart.
  for (std::string source; source.size() < 1100;) {
    add_dice_results(results, dice, source);
    source += source.size() == 300 ? "é" : std::string(1, static_cast<char>('a' + dice.pick(26)));
  }

  std::string digests;
  for (const auto& [name, text] : results)
    digests += cat(name, ' ', to_hex(hash_bytes(text)), '\n');
  CHECK(digests == test::source_file("tests/kernel/math/vectors.txt"));
}

}  // namespace
}  // namespace reprise
