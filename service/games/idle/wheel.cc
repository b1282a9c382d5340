#include "service/games/idle/wheel.h"

#include <sodium.h>

#include <bit>
#include <map>

#include "service/simulator/convert.h"

namespace reprise::dealings {
namespace {

constexpr int kNumbers = 36;
constexpr size_t kNonceBytes = 32;

std::string colour_of(int pocket) {
  constexpr std::array kRed = {1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36};
  if (pocket == 0 || pocket > kNumbers) return "green";
  return std::ranges::count(kRed, pocket) > 0 ? "red" : "black";
}

std::map<std::string, uint64_t, std::less<>> lay_out_spots() {
  std::map<std::string, uint64_t, std::less<>> spots;
  for (int pocket = 0; pocket < kPockets; ++pocket) {
    const uint64_t bit = uint64_t{1} << pocket;
    spots[cat("straight:", pocket)] = bit;
    if (pocket == 0 || pocket > kNumbers) continue;
    spots[colour_of(pocket)] |= bit;
    spots[pocket % 2 == 1 ? "odd" : "even"] |= bit;
    spots[pocket <= kNumbers / 2 ? "low" : "high"] |= bit;
    spots[cat("dozen:", (pocket + 11) / 12)] |= bit;
    spots[cat("column:", ((pocket - 1) % 3) + 1)] |= bit;
  }
  return spots;
}

void append_big_endian(std::string& bytes, uint64_t word) {
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(word >> shift);
}

}  // namespace

Result<Spot> Spot::named(std::string_view name) {
  static const auto spots = lay_out_spots();
  const auto found = spots.find(name);
  if (found != spots.end()) return Spot{found->second};
  return fail(quote(name), " is not red, black, odd, even, low, high, dozen:1 to 3, column:1 to 3 ",
              "or straight:0 to 37");
}

int64_t Spot::returns(int pocket) const {
  const bool wins = pocket >= 0 && pocket < kPockets && ((pockets >> pocket) & 1U) != 0;
  return wins ? kNumbers / std::popcount(pockets) : 0;
}

void put_layout(v1::GetLayoutResponse& layout) {
  constexpr std::array<int, kPockets> kClockwise = {
      0,  28, 9,  26, 30, 11, 7, 20, 32, 17, 5, 22, 34, 15, 3, 24, 36, 13, 1,
      37, 27, 10, 25, 29, 12, 8, 19, 31, 18, 6, 21, 33, 16, 4, 23, 35, 14, 2};
  for (const int number : kClockwise) {
    v1::GetLayoutResponse::Pocket& pocket = *layout.add_pockets();
    pocket.set_number(number);
    pocket.set_label(number > kNumbers ? "00" : cat(number));
    pocket.set_colour(colour_of(number));
  }
  for (const auto& [name, pockets] : lay_out_spots()) {
    v1::GetLayoutResponse::Spot& spot = *layout.add_spots();
    spot.set_spot(name);
    for (int pocket = 0; pocket < kPockets; ++pocket) {
      const int64_t returns = Spot{pockets}.returns(pocket);
      if (returns == 0) continue;
      spot.add_pockets(pocket);
      spot.set_returns(returns);
    }
  }
}

// The bias of a 64-bit draw is under 1 in 10^17.
int draw_pocket(const std::function<uint64_t()>& draw) {
  return static_cast<int>(draw() % kPockets);
}

std::string draw_nonce(const std::function<uint64_t()>& draw) {
  std::string nonce;
  while (nonce.size() < kNonceBytes) append_big_endian(nonce, draw());
  return nonce;
}

std::string commitment_to(int64_t round, int pocket, std::string_view nonce) {
  std::string text;
  append_big_endian(text, static_cast<uint64_t>(round));
  text += static_cast<char>(pocket);
  text += nonce;
  std::string hash(crypto_generichash_BYTES, '\0');
  crypto_generichash(reinterpret_cast<unsigned char*>(hash.data()), hash.size(),
                     reinterpret_cast<const unsigned char*>(text.data()), text.size(), nullptr, 0);
  return hash;
}

int64_t quiet_ms(const v1::GetTableResponse& table) {
  const int64_t into = millis_from(table.now()).value_or(0) % kRoundMs;
  return (into < kBettingMs ? kBettingMs : kRoundMs) - into;
}

std::optional<v1::Round> RoundSequence::next(const v1::GetTableResponse& table) {
  if (round_ == 0) round_ = table.round().number();
  const v1::Round* oldest = &table.round();
  for (const v1::Round& past : table.last()) {
    if (past.number() >= round_) oldest = &past;
  }
  if (oldest->number() < round_) return std::nullopt;
  v1::Round told = *oldest;
  if (!opened_ || told.number() > round_) {
    round_ = told.number();
    opened_ = true;
    told.clear_pocket();
    told.clear_nonce();
    return told;
  }
  if (!told.has_pocket()) return std::nullopt;
  ++round_;
  opened_ = false;
  return told;
}

}  // namespace reprise::dealings
