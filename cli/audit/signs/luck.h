// A test for luck past belief, which is valid for any strategy that cannot see the dice. It bets
// that the player will be lucky, at the odds that the game gave. docs/luck.md derives its bound.
#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "cli/audit/signs/sign.h"
#include "sim/kernel/math/integer.h"

namespace reprise::signs {

class LuckTest {
 public:
  // Kinds after so many are bet on only with all the rest. A kind is known by its first characters.
  static constexpr size_t kMostKinds = 15;
  static constexpr size_t kLongestKind = 64;

  // At most one honest history in `one_in` ever shows the sign, however long it goes on.
  explicit LuckTest(uint32_t one_in = 100'000);

  // Chances in the order in which they were rolled.
  void add(const Chance& chance, const Bookmark& where);
  // Nothing unless the luck has, at some point, been past belief.
  [[nodiscard]] std::optional<Sign> sign() const;

 private:
  // The first bet of a book is that half of the chances had a second try. Each of the others is
  // that so many chances in 256 were made to fall lucky.
  static constexpr std::array<uint64_t, 4> kForcedShares = {192, 85, 24, 6};
  static constexpr size_t kBets = 1 + kForcedShares.size();

  // digits * 2^exponent, with 32 significant bits or else zero. Whatever makes one rounds down.
  struct Amount {
    int64_t exponent = kMinInt64;
    uint64_t digits = 0;

    static Amount of(uint64_t digits, int64_t exponent);
    Amount operator*(Amount other) const;
    auto operator<=>(const Amount&) const = default;
  };

  // Of all the stakes that were laid on one bet, the one that is now worth most.
  struct Bet {
    Amount worth;
    Bookmark laid;
    int64_t chances = 0;
    int64_t lucky = 0;
    uint64_t expected = 0;  // In units of 2^-32.
  };

  // The bets on one kind, or on all.
  struct Book {
    std::optional<std::string> kind;
    uint64_t chances = 0;
    std::array<Amount, kBets> stakes = {};  // That are laid at each chance, for now.
    std::array<Bet, kBets> bets = {};
  };

  struct Peak {
    std::optional<std::string> kind;
    Bet bet;
    Bookmark where;
  };

  // How one chance fell, and what that multiplies each bet by.
  struct Payout {
    bool lucky = false;
    uint64_t probability = 0;  // In units of 2^-32.
    std::array<Amount, kBets> factors = {};
  };

  static Payout payout_of(const Chance& chance);
  static void set_stakes(Book& book);
  static std::string in_figures(Amount amount);
  Book* book_for(std::string_view kind);
  void settle(Book& book, const Payout& payout, const Bookmark& where);

  Book all_;
  std::vector<Book> kinds_;
  Amount to_beat_;  // The threshold, and then the peak's worth.
  std::optional<Peak> peak_;
};

}  // namespace reprise::signs
