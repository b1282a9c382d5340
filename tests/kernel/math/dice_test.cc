#include "sim/kernel/math/dice.h"

#include "sim/kernel/base/hash.h"
#include "sim/kernel/math/integer.h"
#include "tests/support/catch.h"
#include "tests/support/every_target.h"

namespace reprise {
namespace {

// The known answers that Random123 publishes for Philox4x32-10.
TEST_CASE("Philox gives the published outputs") {
  constexpr uint32_t kOnes = 0xFFFFFFFF;
  CHECK(philox({0, 0, 0, 0}, 0, 0) == PhiloxBlock{0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8});
  CHECK(philox({kOnes, kOnes, kOnes, kOnes}, kOnes, kOnes) ==
        PhiloxBlock{0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD});
  CHECK(philox({0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344}, 0xA4093822, 0x299F31D0) ==
        PhiloxBlock{0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1});
}

TEST_CASE("a stream lays out its key and its counter low word first") {
  CHECK(Stream{0x299F31D0A4093822, 0x0370734413198A2E}.block(0x85A308D3243F6A88) ==
        PhiloxBlock{0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1});
  CHECK(Stream{}.draw(2) == 0xBC57AC4C);
  CHECK(Stream{}.draw(5) == philox({1, 0, 0, 0}, 0, 0)[1]);
  CHECK(stream_name("success", "copper-vein") == hash_bytes("success/copper-vein"));
  CHECK(to_hex(hash_bytes("")) == "2d06800538d394c2");  // XXH3's own known answer.
}

TEST_CASE("a bounded draw reaches both ends of its range and no further") {
  CHECK(below(0, 6) == 0);
  CHECK(below(0x7FFFFFFF, 6) == 2);
  CHECK(below(0x80000000, 6) == 3);
  CHECK(below(0xFFFFFFFF, 6) == 5);
}

void check_batch(Dice& dice) {
  const Stream stream{dice.draw64(), dice.draw64()};
  std::vector<uint32_t> fast(dice.pick(300));
  // Anywhere, across the carry between the counter's words, and at the very end.
  const std::array<uint64_t, 3> firsts = {
      dice.draw64() >> 1U, (uint64_t{1} << 34U) - dice.pick(200), kMaxUint64 - fast.size()};
  const uint64_t first = firsts[dice.pick(firsts.size())];
  std::vector<uint32_t> plain = fast;
  draw_many(stream, first, fast);
  portable::draw_many(stream, first, plain);
  REQUIRE(fast == plain);
  if (plain.empty()) return;
  REQUIRE(plain.back() == stream.draw(first + plain.size() - 1));
  for (const uint32_t bound : {0U, 0x80000000U, 0xFD000000U, 0xFFFFFFFFU, plain.back()}) {
    REQUIRE(count_below(plain, bound) == portable::count_below(plain, bound));
    REQUIRE(find_at_least(plain, bound) == portable::find_at_least(plain, bound));
  }
}

TEST_CASE("batches of dice equal the plain loops on every target") {
  test::on_every_target([] {
    Dice dice(Stream{8, 8});
    for (int round = 0; round < 500; ++round) check_batch(dice);
  });
}

}  // namespace
}  // namespace reprise
