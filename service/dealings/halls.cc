#include "service/dealings/halls.h"

namespace reprise::dealings {
namespace {

constexpr int64_t kMostMembers = 20;

Status store_hall(Sql& sql, const HallRecord& hall) {
  REPRISE_TRY(
      sql.run("UPDATE halls SET record = $2 WHERE number = $1", {hall.number, Blob{encode(hall)}}));
  return {};
}

std::string folded(std::string name) {
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return name;
}

Status empty_room(Dealer& dealer, int64_t hall, RoomRecord& room, v1::TransferReason reason,
                  v1::LedgerAccount to) {
  for (const HeldGoods& held : std::exchange(room.held, {}))
    REPRISE_TRY(dealer.post({reason, v1::LEDGER_ACCOUNT_HALL, to, held.qty, held.item, hall}));
  return {};
}

// Adds as much of the offer as the room's next tier still wants, raises the room if that is all it
// wanted, and says how much it took.
Result<int64_t> offer_goods(Dealer& dealer, HallRecord& hall, const Pack& pack, idle::RoomId id,
                            Move offer) {
  RoomRecord& room = room_of(hall, pack, id);
  const std::vector<v1::Hall::Need> needs = needs_of(room, pack, id);
  const int64_t offered = std::exchange(offer.qty, 0);
  bool met = !needs.empty();
  for (const v1::Hall::Need& need : needs) {
    const int64_t wanted = std::max<int64_t>(need.qty() - need.given(), 0);
    if (need.item() == offer.item) offer.qty = std::min(offered, wanted);
    met = met && wanted == (need.item() == offer.item ? offer.qty : 0);
  }
  REPRISE_TRY(dealer.post(offer));
  const auto held = std::ranges::find(room.held, offer.item, &HeldGoods::item);
  if (held != room.held.end()) {
    held->qty += offer.qty;
  } else if (offer.qty > 0) {
    room.held.push_back({std::string(offer.item), offer.qty});
  }
  if (met) {
    ++room.tier;
    REPRISE_TRY(
        empty_room(dealer, hall.number, room, v1::TRANSFER_REASON_TIER, v1::LEDGER_ACCOUNT_BUILT));
  }
  return offer.qty;
}

// A gift names its hall and its tier, and never spills into another.
Result<int64_t> offer_gift(Dealer& dealer, HallRecord& hall, const Pack& active, const Catalog& own,
                           const idle::Gift& gift) {
  const idle::RoomId room = active.catalog.successor<idle::RoomKind>(own.name(gift.room));
  const idle::ItemId item = active.catalog.successor<idle::ItemKind>(own.name(gift.item));
  if (!room || (gift.item && !item) || room_of(hall, active, room).tier + 1 != gift.tier) return 0;
  return offer_goods(dealer, hall, active, room,
                     {v1::TRANSFER_REASON_GIFT, v1::LEDGER_ACCOUNT_SAVE, v1::LEDGER_ACCOUNT_HALL,
                      gift.qty, active.catalog.name(item), hall.number});
}

idle::SyncHall news_of(HallRecord hall, const Pack& pack) {
  idle::SyncHall news{hall.number};
  const auto& rooms = content_of(pack).rooms;
  for (const idle::RoomId id : rooms.ids()) {
    const int64_t tier =
        std::min<int64_t>(room_of(hall, pack, id).tier, std::ssize(rooms[id].tiers));
    if (tier > 0) news.rooms.push_back({id, tier});
  }
  return news;
}

int64_t tiers_in(const HallRecord& hall) {
  int64_t tiers = 0;
  for (const RoomRecord& room : hall.rooms) tiers += room.tier;
  return tiers;
}

bool knows(const idle::Hall& known, const idle::SyncHall& news) {
  size_t raised = 0;
  for (const idle::RoomId id : known.rooms.ids()) raised += known.rooms[id] > 0 ? 1 : 0;
  return known.id == news.id && raised == news.rooms.size() &&
         std::ranges::all_of(news.rooms, [&](const idle::RoomTier& told) {
           return known.rooms[told.room] == told.tier;
         });
}

// Stores the hall and, if a room has risen, tells every member but the dealer.
Status publish(Dealer& dealer, const HallRecord& hall, int64_t tiers_before, const Pack& pack) {
  REPRISE_TRY(store_hall(dealer.sql, hall));
  if (tiers_in(hall) == tiers_before) return {};
  REPRISE_LET(const std::vector<std::string> members, members_of(dealer.sql, hall.number));
  const idle::SyncHall news = news_of(hall, pack);
  for (const std::string& member : members) {
    if (member != dealer.player)
      REPRISE_TRY(send_news(dealer.sql, member, news, pack.catalog, dealer.now));
  }
  return {};
}

// A restore rewinds the numbers of gifts, so an answer is known by its save's counter too.
Result<int64_t> answer_by(Dealer& dealer, int64_t gift, uint64_t counter) {
  return dealer.sql.number(
      "SELECT taken FROM gifts WHERE player = $1 AND gift = $2 AND counter <= $3 ORDER BY counter "
      "DESC LIMIT 1",
      {dealer.player, gift, counter});
}

Status keep_answer(Dealer& dealer, int64_t gift, int64_t taken) {
  REPRISE_TRY(dealer.sql.run("INSERT INTO gifts VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                             {dealer.player, gift, dealer.counter, taken}));
  return {};
}

}  // namespace

Result<HallRecord> select_hall(Sql& sql, int64_t number, bool lock) {
  constexpr std::string_view kSelect = "SELECT old_number, record FROM halls WHERE number = $1";
  Result<HallRecord> hall = fail_with(ErrorCode::kNotFound, "there is no hall ", number);
  REPRISE_TRY(sql.run(lock ? locking(sql, kSelect, "UPDATE") : kSelect, {number}, [&](Row row) {
    hall = decode<HallRecord>(row[1].bytes);
    if (hall) std::tie(hall->number, hall->old_number) = std::pair(number, row[0].number);
    if (!hall) hall = fail_with(ErrorCode::kDamaged, "hall ", number, " is damaged");
  }));
  return hall;
}

Result<HallRecord> lock_hall(Sql& sql, int64_t number) { return select_hall(sql, number, true); }

Failure name_taken(std::string_view name) {
  return fail_with(ErrorCode::kExists, "there is a hall called ", quote(name), " already");
}

Result<bool> add_hall(Sql& sql, HallRecord& hall, int64_t now) {
  REPRISE_LET(hall.number, next_serial(sql, now));
  REPRISE_LET(const int64_t added,
              sql.run("INSERT INTO halls VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                      {hall.number, folded(hall.name), hall.old_number, Blob{encode(hall)}}));
  return added == 1;
}

Result<std::vector<std::string>> members_of(Sql& sql, int64_t hall) {
  std::vector<std::string> members;
  REPRISE_TRY(sql.run("SELECT player FROM dealers WHERE hall = $1 AND hall > 0 ORDER BY hall_order",
                      {hall}, [&](Row row) { members.push_back(row[0].text()); }));
  return members;
}

RoomRecord& room_of(HallRecord& hall, const Pack& pack, idle::RoomId id) {
  const auto found = std::ranges::find(hall.rooms, id, [&](const RoomRecord& room) {
    return pack.catalog.successor<idle::RoomKind>(room.room);
  });
  if (found != hall.rooms.end()) return *found;
  return hall.rooms.emplace_back(RoomRecord{std::string(pack.catalog.name(id))});
}

std::vector<v1::Hall::Need> needs_of(const RoomRecord& room, const Pack& pack, idle::RoomId id) {
  const std::vector<idle::Tier>& tiers = content_of(pack).rooms[id].tiers;
  if (room.tier >= std::ssize(tiers)) return {};
  const idle::Tier& next = tiers[static_cast<size_t>(room.tier)];
  std::vector<idle::Stack> cost;
  for (const idle::Stack& stack : next.cost) idle::merge(cost, stack.item, stack.qty);
  if (next.coins > 0) cost.push_back({{}, next.coins});
  std::vector<v1::Hall::Need> needs;
  for (const idle::Stack& stack : cost) {
    v1::Hall::Need& need = needs.emplace_back();
    need.set_item(std::string(pack.catalog.name(stack.item)));
    need.set_qty(stack.qty);
    for (const HeldGoods& held : room.held) {
      if (held.item.empty() != !stack.item) continue;
      if (pack.catalog.successor<idle::ItemKind>(held.item) == stack.item)
        need.set_given(need.given() + held.qty);
    }
  }
  return needs;
}

Status send_news(Sql& sql, const std::string& player, const idle::SyncHall& news,
                 const Catalog& catalog, int64_t now) {
  REPRISE_TRY(
      send_due(sql, player, {}, encode(idle::Command(news), catalog), "news of a hall", now));
  return {};
}

Status enter_hall(Register& reg, Dealer& dealer, const HallRecord& hall) {
  REPRISE_LET(const std::vector<std::string> members, members_of(dealer.sql, hall.number));
  if (std::ssize(members) >= kMostMembers)
    return refuse(quote(hall.name), " is full: it has ", kMostMembers, " members");
  dealer.hall = hall.number;
  REPRISE_LET(dealer.hall_order, next_serial(dealer.sql, dealer.now));
  REPRISE_TRY(dealer.sql.run("DELETE FROM doors WHERE player = $1", {dealer.player}));
  REPRISE_LET(const PackRef pack, pack_in_force(reg, dealer.sql, dealer.now));
  REPRISE_TRY(
      send_news(dealer.sql, dealer.player, news_of(hall, *pack), pack->catalog, dealer.now));
  return dealer.store();
}

Status check_member(const Dealer& dealer) {
  return dealer.hall != 0 ? Status() : refuse(quote(dealer.player), " is in no hall");
}

Status take_gifts(Register& reg, Dealer& dealer, const Runner& runner,
                  std::span<const idle::Gave> gifts) {
  if (gifts.empty()) return {};
  // A hall is no place to hide goods from the ring.
  if (dealer.hall == 0 || dealer.in_debt() || std::ranges::any_of(dealer.dues, &Due::is_loss)) {
    for (const idle::Gave& gave : gifts) REPRISE_TRY(keep_answer(dealer, gave.gift.number, 0));
    return {};
  }
  REPRISE_LET(const PackRef active, pack_in_force(reg, dealer.sql, dealer.now));
  REPRISE_LET(HallRecord hall, lock_hall(dealer.sql, dealer.hall));
  const int64_t tiers = tiers_in(hall);
  const std::vector<idle::Gift>& cart = state_of(runner).hall.cart;
  for (const idle::Gave& gave : gifts) {
    // An upgrade may have renamed the gift's goods since, or refunded them.
    const auto gift = std::ranges::find(cart, gave.gift.number, &idle::Gift::number);
    const bool ours =
        gift != cart.end() && (gave.hall == hall.number || gave.hall == hall.old_number);
    REPRISE_LET(const int64_t taken,
                ours ? offer_gift(dealer, hall, *active, runner.pack()->catalog, *gift) : 0);
    REPRISE_TRY(keep_answer(dealer, gave.gift.number, taken));
  }
  return publish(dealer, hall, tiers, *active);
}

Status sync_hall(Dealer& dealer, const Runner& runner) {
  const idle::Hall& known = state_of(runner).hall;
  const auto truth = [&](bool lock) -> Result<idle::SyncHall> {
    if (dealer.hall == 0) return idle::SyncHall{};
    REPRISE_LET(HallRecord hall, select_hall(dealer.sql, dealer.hall, lock));
    return news_of(std::move(hall), *runner.pack());
  };
  REPRISE_LET(idle::SyncHall news, truth(false));
  if (known.cart.empty() && knows(known, news)) return {};
  // Under the lock, newer news cannot be queued ahead of this.
  REPRISE_LET(news, truth(true));
  for (const Due& due : std::vector(dealer.dues)) {
    if (due.qty == 0) REPRISE_TRY(dealer.drop(due));
  }
  for (const idle::Gift& gift : known.cart) {
    REPRISE_LET(const int64_t taken, answer_by(dealer, gift.number, dealer.counter));
    news.answers.push_back({gift.number, taken});
  }
  return send_news(dealer.sql, dealer.player, news, runner.pack()->catalog, dealer.now);
}

Status restore_cart(Dealer& dealer, const Runner& runner, uint64_t target) {
  for (const idle::Gift& gift : state_of(runner).hall.cart) {
    REPRISE_LET(const int64_t taken, answer_by(dealer, gift.number, target));
    REPRISE_TRY(keep_answer(dealer, gift.number, taken));
  }
  return {};
}

Status join_old_hall(Register& reg, Dealer& dealer, const Runner& runner) {
  const idle::Hall& known = state_of(runner).hall;
  if (known.id == 0) return {};
  // No name that a player can choose begins like this.
  HallRecord hall{.name = cat('#', known.id), .old_number = known.id};
  REPRISE_TRY(add_hall(dealer.sql, hall, dealer.now));
  REPRISE_LET(const int64_t number,
              dealer.sql.number("SELECT number FROM halls WHERE old_number = $1 AND old_number > 0",
                                {known.id}));
  REPRISE_LET(hall, lock_hall(dealer.sql, number));
  REPRISE_LET(const std::vector<std::string> members, members_of(dealer.sql, number));
  if (std::ssize(members) >= kMostMembers) return {};
  // Each save knows the tiers as they were when it was last written.
  const int64_t tiers = tiers_in(hall);
  for (const idle::RoomId id : known.rooms.ids()) {
    RoomRecord& room = room_of(hall, *runner.pack(), id);
    if (known.rooms[id] <= room.tier) continue;
    room.tier = known.rooms[id];
    REPRISE_TRY(
        empty_room(dealer, number, room, v1::TRANSFER_REASON_TIER, v1::LEDGER_ACCOUNT_BUILT));
  }
  REPRISE_TRY(publish(dealer, hall, tiers, *runner.pack()));
  return enter_hall(reg, dealer, hall);
}

Status import_hall(Register& reg, Dealer& dealer, const v1::ImportHoldingsRequest& request) {
  REPRISE_LET(const std::string name, at(idle::checked_name(request.hall_name()), "hallName"));
  REPRISE_TRY(check_member(dealer));
  REPRISE_LET(HallRecord hall, lock_hall(dealer.sql, dealer.hall));
  if (!hall.name.starts_with('#'))
    return refuse(quote(hall.name), " has its name and its founder already");
  REPRISE_LET(const int64_t taken,
              dealer.sql.run("SELECT 1 FROM halls WHERE folded_name = $1", {folded(name)}));
  if (taken != 0) return name_taken(name);
  REPRISE_TRY(dealer.sql.run("UPDATE halls SET folded_name = $2 WHERE number = $1",
                             {hall.number, folded(name)}));
  hall.name = name;
  dealer.hall_order = 0;
  REPRISE_LET(const PackRef pack, pack_in_force(reg, dealer.sql, dealer.now));
  const int64_t tiers = tiers_in(hall);
  for (const v1::ImportHoldingsRequest::Progress& given : request.progress()) {
    const idle::RoomId room = pack->catalog.find<idle::RoomKind>(given.room());
    if (!room) return fail("progress: there is no room ", quote(given.room()));
    if (given.qty() < 1) return fail("progress: a qty must be 1 or more");
    REPRISE_LET(const int64_t kept,
                offer_goods(dealer, hall, *pack, room,
                            {v1::TRANSFER_REASON_IMPORT, v1::LEDGER_ACCOUNT_OUTSIDE,
                             v1::LEDGER_ACCOUNT_HALL, given.qty(), given.item(), hall.number}));
    if (kept != given.qty())
      return fail("progress: ", given.room(), " wants only ", kept, " of ", quote(given.item()));
  }
  return publish(dealer, hall, tiers, *pack);
}

Status leave_hall(Dealer& dealer) {
  REPRISE_LET(HallRecord hall, lock_hall(dealer.sql, dealer.hall));
  REPRISE_LET(const std::vector<std::string> members, members_of(dealer.sql, hall.number));
  dealer.hall = dealer.hall_order = 0;
  if (members.size() > 1) return {};
  for (RoomRecord& room : hall.rooms)
    REPRISE_TRY(empty_room(dealer, hall.number, room, v1::TRANSFER_REASON_DELETION,
                           v1::LEDGER_ACCOUNT_OUTSIDE));
  // Its doors are other players' rows, which this write has not locked. They now lead nowhere.
  REPRISE_TRY(dealer.sql.run("DELETE FROM halls WHERE number = $1", {hall.number}));
  return {};
}

}  // namespace reprise::dealings
