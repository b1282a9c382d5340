#include "service/games/idle/hall_gifts.h"

#include <map>

#include "service/games/idle/tables.h"

namespace reprise::dealings {
namespace {

constexpr int64_t kMostGiftsCounted = 10'000;
constexpr size_t kGiftsShown = 12;

// By time and then by line, newest first.
using LatestGifts = std::map<std::pair<int64_t, int64_t>, v1::Hall::Gift, std::greater<>>;

void note_gift(LatestGifts& latest, const std::string& player, Row row) {
  const std::pair order(row[3].number, row[4].number);
  if (latest.size() == kGiftsShown) {
    if (order < latest.rbegin()->first) return;
    latest.erase(std::prev(latest.end()));
  }
  v1::Hall::Gift& gift = latest[order];
  gift.set_player(player);
  gift.set_item(row[1].text());
  gift.set_qty(row[2].number);
  set_millis(*gift.mutable_time(), row[3].number);
}

// An item that has left the game is worth nothing.
int64_t worth_of_gifts(const std::map<std::string, int64_t>& goods, const idle::Content& content) {
  int64_t worth = 0;
  for (const auto& [name, qty] : goods) {
    const idle::ItemId item = content.catalog.successor<idle::ItemKind>(name);
    if (name.empty()) idle::add(worth, qty);
    if (item) idle::add(worth, saturating_mul(qty, content.items[item].value));
  }
  return std::max<int64_t>(worth, 0);
}

}  // namespace

Status put_gifts(Sql& sql, const idle::Content& content, v1::Hall& hall) {
  LatestGifts latest;
  for (const std::string& member : hall.members()) {
    REPRISE_LET(const int64_t account,
                sql.number("SELECT number FROM dealers WHERE player = $1", {member}));
    std::map<std::string, int64_t> goods;
    // A reversal is a restore taking the goods from the save again. The hall still has them.
    REPRISE_TRY(sql.run(cat("SELECT reason, item, qty, time, number", kOfSubject,
                            "AND reversal = 0 ORDER BY number DESC LIMIT $3"),
                        {account, hall.number(), kMostGiftsCounted}, [&](Row row) {
                          if (row[0].number == v1::TRANSFER_REASON_REVOCATION)
                            goods[row[1].text()] -= row[2].number;
                          if (row[0].number != v1::TRANSFER_REASON_GIFT) return;
                          idle::add(goods[row[1].text()], row[2].number);
                          note_gift(latest, member, row);
                        }));
    v1::Hall::Contribution& given = *hall.add_given();
    given.set_player(member);
    given.set_worth(worth_of_gifts(goods, content));
  }
  for (auto& [order, gift] : latest) *hall.add_gifts() = std::move(gift);
  return {};
}

}  // namespace reprise::dealings
