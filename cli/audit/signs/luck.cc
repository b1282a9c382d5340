#include "cli/audit/signs/luck.h"

#include <algorithm>
#include <bit>

#include "replay/rules/chances.h"
#include "sim/kernel/base/text.h"

namespace reprise::signs {
namespace {

constexpr uint64_t kCertainty = uint64_t{1} << 32U;

}  // namespace

LuckTest::Amount LuckTest::Amount::of(uint64_t digits, int64_t exponent) {
  if (digits == 0) return {};
  const int spare = std::countl_zero(digits);
  return {exponent + 32 - spare, (digits << static_cast<unsigned>(spare)) >> 32U};
}

LuckTest::Amount LuckTest::Amount::operator*(Amount other) const {
  return of(digits * other.digits, exponent + other.exponent);
}

LuckTest::LuckTest(uint32_t one_in) : to_beat_(Amount::of(one_in, 0)) {}

// With probability p, the first bet pays 1 - p/2, and 1/2 more for a lucky chance. That on a share
// f pays 1 - f, and f/p more.
LuckTest::Payout LuckTest::payout_of(const Chance& chance) {
  // One unit rounds up. The other is for the dice, whose picks are up to 2^-32 from even.
  const uint64_t probability = std::min(kCertainty, (chance.ways * kCertainty / chance.of) + 2);
  const uint64_t winnings = chance.lucky ? (kCertainty << 24U) / probability : 0;
  Payout payout{chance.lucky, probability};
  payout.factors[0] = Amount::of(((chance.lucky ? 3 : 2) * kCertainty) - probability, -33);
  for (size_t i = 0; i < kForcedShares.size(); ++i) {
    const uint64_t share = kForcedShares[i];
    payout.factors[i + 1] = Amount::of(((256 - share) << 24U) + (share * winnings), -32);
  }
  return payout;
}

// Of a purse of 1, the book of all kinds has 3/4 and the others share the rest. Of a book's part,
// the first bet has half and the others share the rest. Each bet spreads 1/(k+1)(k+2) of its part
// over the 2^k chances from number 2^k on, and those fractions add up to 1.
void LuckTest::set_stakes(Book& book) {
  constexpr uint64_t kQuarter = uint64_t{1} << 61U;
  const int k = std::countr_zero(book.chances);
  const uint64_t half = (book.kind ? kQuarter / kMostKinds : 3 * kQuarter) / 2 / (k + 1) / (k + 2);
  book.stakes.fill(Amount::of(half / kForcedShares.size(), -63 - k));
  book.stakes[0] = Amount::of(half, -63 - k);
}

LuckTest::Book* LuckTest::book_for(std::string_view kind) {
  const auto known =
      std::ranges::find_if(kinds_, [&](const Book& book) { return book.kind == kind; });
  if (known != kinds_.end()) return &*known;
  return kinds_.size() < kMostKinds ? &kinds_.emplace_back(Book{std::string(kind)}) : nullptr;
}

void LuckTest::add(const Chance& chance, const Bookmark& where) {
  // What was certain shows nothing, and if it did not happen then the rules are at fault.
  if (!has_sound_odds(chance) || chance.ways == 0 || chance.ways == chance.of) return;
  const Payout payout = payout_of(chance);
  if (Book* book = book_for(first_characters(chance.kind.view(), kLongestKind)))
    settle(*book, payout, where);
  settle(all_, payout, where);
}

void LuckTest::settle(Book& book, const Payout& payout, const Bookmark& where) {
  if (std::has_single_bit(++book.chances)) set_stakes(book);
  for (size_t i = 0; i < book.bets.size(); ++i) {
    Bet& bet = book.bets[i];
    if (bet.worth < book.stakes[i]) {
      if (!payout.lucky) {  // A stake that loses at once is not worth following.
        bet.worth = {};
        continue;
      }
      bet.worth = book.stakes[i];
      bet.laid = where;
      bet.chances = bet.lucky = 0;
      bet.expected = 0;
    }
    bet.worth = bet.worth * payout.factors[i];
    ++bet.chances;
    bet.lucky += payout.lucky ? 1 : 0;
    bet.expected += payout.probability;
    if (bet.worth > to_beat_) {
      to_beat_ = bet.worth;
      peak_ = {book.kind, bet, where};
    }
  }
}

// Rounded down. The amount is at least 1.
std::string LuckTest::in_figures(Amount amount) {
  if (amount.exponent <= 0)
    return with_commas(static_cast<int64_t>(amount.digits >> magnitude(amount.exponent)));
  return cat("10^", (amount.exponent + 31) * 30'102 / 100'000);
}

std::optional<Sign> LuckTest::sign() const {
  if (!peak_) return std::nullopt;
  const auto& [its_kind, bet, where] = *peak_;
  const std::optional<std::string>& kind = kinds_.size() == 1 ? kinds_[0].kind : its_kind;
  const int64_t tenths = mul_div_nearest(static_cast<int64_t>(bet.expected), 10, kCertainty);
  return Sign{
      SignKind::kForesight,
      cat("Of ", with_commas(bet.chances), bet.chances == 1 ? " chance of " : " chances of ",
          kind ? cat("the kind ", quote(*kind)) : "all kinds", ", ", with_commas(bet.lucky),
          " fell the player's way, where ", with_commas(tenths / 10), '.', tenths % 10,
          " were expected. Of players who cannot see the dice, at most 1 in ",
          in_figures(bet.worth), " is ever so lucky."),
      {bet.laid, where}};
}

}  // namespace reprise::signs
