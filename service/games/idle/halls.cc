#include "service/games/idle/halls.h"

#include "service/store/bulk.h"

namespace reprise::dealings {
namespace {

constexpr int64_t kMostNews = 100;
constexpr int64_t kMostHallsSearched = 10;
constexpr size_t kMostShares = 2 * kMostMembers;

Status store_hall(Sql& sql, const HallRecord& hall) {
  REPRISE_TRY(sql.send("UPDATE halls SET record = $2 WHERE number = $1",
                       {hall.number, Blob{encode(hall)}}));
  return {};
}

std::string folded(std::string name) {
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return name;
}

void empty_room(PlayerAccount& account, int64_t hall, RoomRecord& room, v1::TransferReason reason,
                v1::LedgerAccount to) {
  for (const HeldGoods& held : std::exchange(room.held, {}))
    account.post({reason, v1::LEDGER_ACCOUNT_HALL, to, held.qty, held.item, hall});
}

void hold(RoomRecord& room, int64_t account, const LedgerLine& offer) {
  const auto known = std::ranges::find(room.held, offer.item, &HeldGoods::item);
  HeldGoods& held =
      known != room.held.end() ? *known : room.held.emplace_back(HeldGoods{offer.item});
  held.qty += offer.qty;
  if (offer.reason != v1::TRANSFER_REASON_GIFT) return;
  const auto share = std::ranges::find(held.shares, account, &Share::account);
  if (share != held.shares.end()) {
    share->qty += offer.qty;
    return;
  }
  // Members come and go, and the row must stay small.
  if (held.shares.size() == kMostShares)
    held.shares.erase(std::ranges::min_element(held.shares, {}, &Share::qty));
  held.shares.push_back({account, offer.qty});
}

// Adds as much of the offer as the room's next tier still wants, raises the room if that is all it
// wanted, and says how much it took.
int64_t offer_goods(PlayerAccount& account, HallRecord& hall, const idle::Content& content,
                    idle::RoomId id, LedgerLine offer) {
  RoomRecord& room = room_of(hall, content, id);
  const std::vector<v1::Hall::Need> needs = needs_of(room, content, id);
  const int64_t offered = std::exchange(offer.qty, 0);
  bool met = !needs.empty();
  for (const v1::Hall::Need& need : needs) {
    const int64_t wanted = std::max<int64_t>(need.qty() - need.given(), 0);
    if (need.item() == offer.item) offer.qty = std::min(offered, wanted);
    met = met && wanted == (need.item() == offer.item ? offer.qty : 0);
  }
  account.post(offer);
  if (offer.qty > 0) hold(room, account.number, offer);
  if (met) {
    ++room.tier;
    empty_room(account, hall.number, room, v1::TRANSFER_REASON_TIER, v1::LEDGER_ACCOUNT_BUILT);
  }
  return offer.qty;
}

// A gift names its hall and its tier, and never spills into another.
int64_t offer_gift(PlayerAccount& account, HallRecord& hall, const idle::Content& active,
                   const Catalog& own, const idle::Gift& gift) {
  const idle::RoomId room = active.catalog.successor<idle::RoomKind>(own.name(gift.room));
  const idle::ItemId item = active.catalog.successor<idle::ItemKind>(own.name(gift.item));
  if (!room || (gift.item && !item) || room_of(hall, active, room).tier + 1 != gift.tier) return 0;
  return offer_goods(account, hall, active, room,
                     {v1::TRANSFER_REASON_GIFT, v1::LEDGER_ACCOUNT_SAVE, v1::LEDGER_ACCOUNT_HALL,
                      gift.qty, std::string(active.catalog.name(item)), hall.number});
}

idle::SyncHall news_of(HallRecord hall, const idle::Content& content) {
  idle::SyncHall news{hall.number};
  const auto& rooms = content.rooms;
  for (const idle::RoomId id : rooms.ids()) {
    const int64_t tier =
        std::min<int64_t>(room_of(hall, content, id).tier, std::ssize(rooms[id].tiers));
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

// Stores the hall and, if a room has risen, tells every other member.
Status publish(PlayerAccount& account, const HallRecord& hall, int64_t tiers_before,
               const idle::Content& content) {
  REPRISE_TRY(store_hall(account.sql, hall));
  if (tiers_in(hall) == tiers_before) return {};
  REPRISE_LET(const std::vector<std::string> members, members_of(account.sql, hall.number));
  const idle::SyncHall news = news_of(hall, content);
  for (const std::string& member : members) {
    if (member != account.player)
      REPRISE_TRY(send_news(account.sql, member, news, content.catalog, account.now));
  }
  return {};
}

// A restore rewinds the numbers of gifts, so an answer is known by its save's counter too.
Result<std::vector<idle::GiftAnswer>> answers_by(PlayerAccount& account,
                                                 std::span<const idle::Gift> cart,
                                                 uint64_t counter) {
  std::vector<idle::GiftAnswer> answers;
  if (cart.empty()) return answers;
  for (const idle::Gift& gift : cart) answers.push_back({gift.number, 0});
  const auto [first, last] = std::ranges::minmax(answers, {}, &idle::GiftAnswer::number);
  REPRISE_TRY(account.sql.run(
      "SELECT gift, taken FROM gifts WHERE player = $1 AND gift BETWEEN $2 AND $3 AND counter <= "
      "$4 ORDER BY gift, counter",
      {account.player, first.number, last.number, counter}, [&](Row row) {
        const auto answer = std::ranges::find(answers, row[0].number, &idle::GiftAnswer::number);
        if (answer != answers.end()) answer->taken = row[1].number;
      }));
  return answers;
}

Status keep_answers(PlayerAccount& account, std::span<const idle::GiftAnswer> answers) {
  std::vector<Datum> values;
  for (const idle::GiftAnswer& answer : answers)
    values.insert(values.end(), {account.player, answer.number, account.counter, answer.taken});
  return insert_rows(account.sql, "gifts", 4, values, " ON CONFLICT DO NOTHING");
}

}  // namespace

// No save holds a hall's name, so it goes by the newest rules.
Result<std::string> checked_hall_name(std::string_view name) {
  return idle::checked_name(name, idle::Game::kInfo.rules_version);
}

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

RoomRecord& room_of(HallRecord& hall, const idle::Content& content, idle::RoomId id) {
  const auto found = std::ranges::find(hall.rooms, id, [&](const RoomRecord& room) {
    return content.catalog.successor<idle::RoomKind>(room.room);
  });
  if (found != hall.rooms.end()) return *found;
  return hall.rooms.emplace_back(RoomRecord{std::string(content.catalog.name(id))});
}

std::vector<v1::Hall::Need> needs_of(const RoomRecord& room, const idle::Content& content,
                                     idle::RoomId id) {
  const std::vector<idle::Tier>& tiers = content.rooms[id].tiers;
  if (room.tier >= std::ssize(tiers)) return {};
  const idle::Tier& next = tiers[static_cast<size_t>(room.tier)];
  std::vector<idle::Stack> cost;
  for (const idle::Stack& stack : next.cost) idle::merge(cost, stack.item, stack.qty);
  if (next.coins > 0) cost.push_back({{}, next.coins});
  std::vector<v1::Hall::Need> needs;
  for (const idle::Stack& stack : cost) {
    v1::Hall::Need& need = needs.emplace_back();
    need.set_item(std::string(content.catalog.name(stack.item)));
    need.set_qty(stack.qty);
    for (const HeldGoods& held : room.held) {
      if (held.item.empty() != !stack.item) continue;
      if (content.catalog.successor<idle::ItemKind>(held.item) == stack.item)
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

Status enter_hall(Register& reg, PlayerAccount& account, const HallRecord& hall) {
  REPRISE_LET(const std::vector<std::string> members, members_of(account.sql, hall.number));
  if (std::ssize(members) >= kMostMembers)
    return refuse(quote(hall.name), " is full: it has ", kMostMembers, " members");
  // Each coming and going queues news, which the player's next commit has to work through.
  if (std::ranges::count(account.dues, 0, &Due::qty) >= kMostNews)
    return refuse(quote(account.player),
                  " has too much news of halls waiting; commit or catch up first");
  account.hall = hall.number;
  REPRISE_LET(account.hall_order, next_serial(account.sql, account.now));
  REPRISE_TRY(account.sql.send("DELETE FROM doors WHERE player = $1", {account.player}));
  REPRISE_LET(const ContentRef content, content_in_force(reg, account.sql, account.now));
  REPRISE_TRY(send_news(account.sql, account.player, news_of(hall, *content), content->catalog,
                        account.now));
  return account.store();
}

Status check_member(const PlayerAccount& account) {
  return account.hall != 0 ? Status() : refuse(quote(account.player), " is in no hall");
}

Status take_gifts(Register& reg, PlayerAccount& account, const SaveView& save,
                  std::span<const idle::Gave> gifts) {
  if (gifts.empty()) return {};
  std::vector<idle::GiftAnswer> answers;
  // A hall is no place to hide goods that are owed.
  if (account.hall == 0 || account.in_debt() || std::ranges::any_of(account.dues, &Due::is_loss)) {
    for (const idle::Gave& gave : gifts) answers.push_back({gave.gift.number, 0});
    return keep_answers(account, answers);
  }
  REPRISE_LET(const ContentRef active, content_in_force(reg, account.sql, account.now));
  REPRISE_LET(HallRecord hall, lock_hall(account.sql, account.hall));
  const int64_t tiers = tiers_in(hall);
  const std::vector<idle::Gift>& cart = save.state.hall.cart;
  for (const idle::Gave& gave : gifts) {
    // An upgrade may have renamed the gift's goods since, or refunded them.
    const auto gift = std::ranges::find(cart, gave.gift.number, &idle::Gift::number);
    const bool ours =
        gift != cart.end() && (gave.hall == hall.number || gave.hall == hall.old_number);
    answers.push_back(
        {gave.gift.number,
         ours ? offer_gift(account, hall, *active, save.content->catalog, *gift) : 0});
  }
  REPRISE_TRY(keep_answers(account, answers));
  return publish(account, hall, tiers, *active);
}

Result<std::vector<int64_t>> lock_halls_given_to(PlayerAccount& account) {
  std::vector<int64_t> halls;
  REPRISE_TRY(account.sql.run(
      locking(account.sql,
              "SELECT number FROM halls WHERE number = $2 OR number IN (SELECT subject FROM "
              "transfers t WHERE dealer = $1 AND reason = $3 GROUP BY subject ORDER BY "
              "MAX(t.number) DESC LIMIT $4) ORDER BY number",
              "UPDATE"),
      {account.number, account.hall, int{v1::TRANSFER_REASON_GIFT}, kMostHallsSearched},
      [&](Row row) { halls.push_back(row[0].number); }));
  return halls;
}

Result<int64_t> recall_gifts(PlayerAccount& account, int64_t number, const std::string& item,
                             int64_t most) {
  if (most == 0) return 0;
  REPRISE_LET(HallRecord hall, lock_hall(account.sql, number));
  int64_t recalled = 0;
  for (RoomRecord& room : hall.rooms) {
    for (HeldGoods& held : room.held) {
      const auto share = std::ranges::find(held.shares, account.number, &Share::account);
      if (share == held.shares.end() || held.item != item) continue;
      const int64_t qty = std::min(share->qty, most - recalled);
      share->qty -= qty;
      held.qty -= qty;
      recalled += qty;
    }
  }
  if (recalled == 0) return 0;
  account.post({v1::TRANSFER_REASON_REVOCATION, v1::LEDGER_ACCOUNT_HALL, v1::LEDGER_ACCOUNT_DUE,
                recalled, item, hall.number});
  REPRISE_TRY(store_hall(account.sql, hall));
  return recalled;
}

Status sync_hall(PlayerAccount& account, const SaveView& save) {
  const idle::Hall& known = save.state.hall;
  const auto truth = [&](bool lock) -> Result<idle::SyncHall> {
    if (account.hall == 0) return idle::SyncHall{};
    REPRISE_LET(HallRecord hall, select_hall(account.sql, account.hall, lock));
    return news_of(std::move(hall), *save.content);
  };
  REPRISE_LET(idle::SyncHall news, truth(false));
  if (known.cart.empty() && knows(known, news)) return {};
  // Under the lock, newer news cannot be queued ahead of this.
  REPRISE_LET(news, truth(true));
  for (const Due& due : std::vector(account.dues)) {
    if (due.qty == 0) REPRISE_TRY(account.drop(due));
  }
  REPRISE_LET(news.answers, answers_by(account, known.cart, account.counter));
  return send_news(account.sql, account.player, news, save.content->catalog, account.now);
}

Status restore_cart(PlayerAccount& account, const SaveView& save, uint64_t target) {
  REPRISE_LET(const auto answers, answers_by(account, save.state.hall.cart, target));
  return keep_answers(account, answers);
}

Status join_old_hall(Register& reg, PlayerAccount& account, const SaveView& save) {
  const idle::Hall& known = save.state.hall;
  if (known.id == 0) return {};
  // No name that a player can choose begins like this.
  HallRecord hall{.name = cat('#', known.id), .old_number = known.id};
  REPRISE_TRY(add_hall(account.sql, hall, account.now));
  REPRISE_LET(const int64_t number,
              account.sql.number(
                  "SELECT number FROM halls WHERE old_number = $1 AND old_number > 0", {known.id}));
  REPRISE_LET(hall, lock_hall(account.sql, number));
  REPRISE_LET(const std::vector<std::string> members, members_of(account.sql, number));
  if (std::ssize(members) >= kMostMembers) return {};
  // Each save knows the tiers as they were when it was last written.
  const int64_t tiers = tiers_in(hall);
  for (const idle::RoomId id : known.rooms.ids()) {
    RoomRecord& room = room_of(hall, *save.content, id);
    if (known.rooms[id] <= room.tier) continue;
    room.tier = known.rooms[id];
    empty_room(account, number, room, v1::TRANSFER_REASON_TIER, v1::LEDGER_ACCOUNT_BUILT);
  }
  REPRISE_TRY(publish(account, hall, tiers, *save.content));
  return enter_hall(reg, account, hall);
}

Result<int64_t> import_progress(PlayerAccount& account, const idle::Content& content,
                                idle::RoomId room, const std::string& item, int64_t qty) {
  REPRISE_LET(HallRecord hall, lock_hall(account.sql, account.hall));
  const int64_t tiers = tiers_in(hall);
  const int64_t kept = offer_goods(account, hall, content, room,
                                   {v1::TRANSFER_REASON_IMPORT, v1::LEDGER_ACCOUNT_OUTSIDE,
                                    v1::LEDGER_ACCOUNT_HALL, qty, item, hall.number});
  REPRISE_TRY(publish(account, hall, tiers, content));
  return kept;
}

Status import_hall(Register& reg, PlayerAccount& account,
                   const v1::ImportHoldingsRequest& request) {
  REPRISE_LET(const std::string name, at(checked_hall_name(request.hall_name()), "hallName"));
  REPRISE_TRY(check_member(account));
  REPRISE_LET(HallRecord hall, lock_hall(account.sql, account.hall));
  if (!hall.name.starts_with('#'))
    return refuse(quote(hall.name), " has its name and its founder already");
  REPRISE_LET(const int64_t taken,
              account.sql.run("SELECT 1 FROM halls WHERE folded_name = $1", {folded(name)}));
  if (taken != 0) return name_taken(name);
  REPRISE_TRY(account.sql.run("UPDATE halls SET folded_name = $2 WHERE number = $1",
                              {hall.number, folded(name)}));
  hall.name = name;
  REPRISE_TRY(store_hall(account.sql, hall));
  account.hall_order = 0;
  REPRISE_LET(const ContentRef content, content_in_force(reg, account.sql, account.now));
  for (const v1::ImportHoldingsRequest::Progress& given : request.progress()) {
    const idle::RoomId room = content->catalog.find<idle::RoomKind>(given.room());
    if (!room) return fail("progress: there is no room ", quote(given.room()));
    if (given.qty() < 1) return fail("progress: a qty must be 1 or more");
    REPRISE_LET(const int64_t kept,
                import_progress(account, *content, room, given.item(), given.qty()));
    if (kept != given.qty())
      return fail("progress: ", given.room(), " wants only ", kept, " of ", quote(given.item()));
  }
  return {};
}

Status leave_hall(PlayerAccount& account) {
  REPRISE_LET(HallRecord hall, lock_hall(account.sql, account.hall));
  REPRISE_LET(const std::vector<std::string> members, members_of(account.sql, hall.number));
  account.hall = account.hall_order = 0;
  if (members.size() > 1) return {};
  for (RoomRecord& room : hall.rooms)
    empty_room(account, hall.number, room, v1::TRANSFER_REASON_DELETION,
               v1::LEDGER_ACCOUNT_OUTSIDE);
  // Its doors are other players' rows, which this write has not locked. They now lead nowhere.
  REPRISE_TRY(account.sql.send("DELETE FROM halls WHERE number = $1", {hall.number}));
  return {};
}

}  // namespace reprise::dealings
