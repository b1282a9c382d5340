// The Halls service.
#include "service/games/idle/calls.h"
#include "service/games/idle/hall_gifts.h"
#include "service/games/idle/halls.h"

namespace reprise::dealings {
namespace {

Status check_in_no_hall(const PlayerAccount& account) {
  return account.hall == 0 ? Status() : refuse(quote(account.player), " is in a hall already");
}

Status depart(PlayerAccount& account) {
  REPRISE_TRY(check_member(account));
  REPRISE_TRY(leave_hall(account));
  REPRISE_TRY(send_news(account.sql, account.player, {}, {}, account.now));
  return account.store();
}

Result<bool> is_invited_or_asking(PlayerAccount& guest, int64_t hall, bool invited) {
  return guest.sql
      .run("SELECT 1 FROM doors WHERE player = $1 AND hall = $2 AND invited = $3",
           {guest.player, hall, invited})
      .map([](int64_t rows) { return rows > 0; });
}

// Notes an invitation or a request, and admits a guest who now has both.
Result<bool> invite_or_ask(Register& reg, PlayerAccount& guest, const HallRecord& hall,
                           bool invited) {
  REPRISE_TRY(check_in_no_hall(guest));
  REPRISE_LET(const bool both, is_invited_or_asking(guest, hall.number, !invited));
  if (both) return enter_hall(reg, guest, hall).map([] { return true; });
  REPRISE_TRY(guest.sql.send("INSERT INTO doors VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                             {guest.player, hall.number, invited}));
  return false;
}

Result<bool> turn_away(PlayerAccount& guest, int64_t hall) {
  REPRISE_LET(const int64_t rows, guest.sql.run("DELETE FROM doors WHERE player = $1 AND hall = $2",
                                                {guest.player, hall}));
  if (rows == 0) return refuse(quote(guest.player), " is neither invited to that hall nor asking");
  return false;
}

// Each of these two says whether someone was admitted.
Result<bool> move_alone(Register& reg, Sql& sql, const v1::ChangeMembershipRequest& request) {
  REPRISE_LET(PlayerAccount account, PlayerAccount::lock(sql, request.player(), reg.sim.clock()));
  if (request.move() == v1::HALL_MOVE_LEAVE) return depart(account).map([] { return false; });
  if (request.move() == v1::HALL_MOVE_DECLINE) return turn_away(account, request.hall());
  REPRISE_LET(const HallRecord hall, lock_hall(sql, request.hall()));
  return invite_or_ask(reg, account, hall, false);
}

Result<bool> move_other(Register& reg, Sql& sql, const v1::ChangeMembershipRequest& request) {
  REPRISE_TRY(check_name("other", request.other()));
  REPRISE_LET(auto both,
              PlayerAccount::lock(sql, request.player(), request.other(), reg.sim.clock()));
  auto& [member, other] = both;
  REPRISE_TRY(check_member(member));
  REPRISE_LET(const HallRecord hall, lock_hall(sql, member.hall));
  if (request.move() == v1::HALL_MOVE_INVITE) return invite_or_ask(reg, other, hall, true);
  REPRISE_LET(const std::vector<std::string> members, members_of(sql, hall.number));
  if (members.front() != member.player)
    return refuse("only the founder, ", quote(members.front()), ", may do that");
  if (request.move() == v1::HALL_MOVE_REFUSE) return turn_away(other, hall.number);
  if (request.move() == v1::HALL_MOVE_EXPEL) {
    if (other.hall != hall.number) return refuse(quote(other.player), " is not a member");
    return depart(other).map([] { return false; });
  }
  REPRISE_LET(const bool asking, is_invited_or_asking(other, hall.number, false));
  if (!asking) return refuse(quote(other.player), " has not asked to join");
  return invite_or_ask(reg, other, hall, true);
}

Status change_membership(Register& reg, const v1::ChangeMembershipRequest& request,
                         v1::ChangeMembershipResponse& reply, const Call& /*call*/) {
  const v1::HallMove move = request.move();
  if (move == v1::HALL_MOVE_UNSPECIFIED || !v1::HallMove_IsValid(move))
    return fail("move: it is missing, or unknown");
  const bool alone =
      move == v1::HALL_MOVE_ASK || move == v1::HALL_MOVE_DECLINE || move == v1::HALL_MOVE_LEAVE;
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const WriteResult outcome, id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) {
    return (alone ? move_alone : move_other)(reg, sql, request).map([](bool admitted) {
      return WriteResult{.number = admitted ? 1 : 0};
    });
  }));
  reply.set_admitted(outcome.number != 0);
  return {};
}

Status found_hall(Register& reg, const v1::FoundHallRequest& request, v1::FoundHallResponse& reply,
                  const Call& /*call*/) {
  REPRISE_LET(const std::string name, at(checked_hall_name(request.name()), "name"));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  const int64_t now = reg.sim.clock();
  REPRISE_LET(const WriteResult outcome,
              id.once(*reg.store, now, [&](Sql& sql) -> Result<WriteResult> {
                REPRISE_LET(PlayerAccount founder, PlayerAccount::lock(sql, request.player(), now));
                REPRISE_TRY(check_in_no_hall(founder));
                HallRecord hall{name};
                REPRISE_LET(const bool added, add_hall(sql, hall, now));
                if (!added) return name_taken(name);
                REPRISE_TRY(enter_hall(reg, founder, hall));
                return WriteResult{.number = hall.number};
              }));
  reply.set_hall(outcome.number);
  return {};
}

Result<HallRecord> put_hall_heading(Sql& sql, int64_t number, v1::Hall& shown) {
  REPRISE_LET(HallRecord hall, select_hall(sql, number, false));
  REPRISE_LET(const std::vector<std::string> members, members_of(sql, number));
  shown.set_number(number);
  shown.set_name(hall.name);
  shown.mutable_members()->Assign(members.begin(), members.end());
  shown.set_member_limit(kMostMembers);
  return hall;
}

Status put_hall(Register& reg, Sql& sql, int64_t number, v1::Hall& shown) {
  REPRISE_LET(HallRecord hall, put_hall_heading(sql, number, shown));
  REPRISE_TRY(
      sql.run("SELECT player, invited FROM doors WHERE hall = $1 ORDER BY player LIMIT 1000",
              {number}, [&](Row row) {
                *(row[1].number != 0 ? shown.add_invited() : shown.add_asking()) = row[0].text();
              }));
  REPRISE_LET(const ContentRef content, content_in_force(reg, sql, reg.sim.clock()));
  for (const idle::RoomId id : content->rooms.ids()) {
    const RoomRecord& room = room_of(hall, *content, id);
    v1::Hall::Room& listed = *shown.add_rooms();
    listed.set_room(std::string(content->catalog.name(id)));
    listed.set_tier(room.tier);
    for (v1::Hall::Need& need : needs_of(room, *content, id)) *listed.add_needs() = std::move(need);
  }
  return put_gifts(sql, *content, shown);
}

Status put_doors(Sql& sql, const std::string& player, v1::GetHallResponse& reply) {
  std::vector<std::pair<int64_t, bool>> doors;
  REPRISE_TRY(sql.run(
      "SELECT hall, invited FROM doors JOIN halls ON number = hall WHERE player = $1 ORDER BY "
      "invited DESC, hall LIMIT 1000",
      {player}, [&](Row row) { doors.emplace_back(row[0].number, row[1].number != 0); }));
  for (const auto& [hall, invited] : doors) {
    if (invited) reply.add_invitations(hall);
    REPRISE_TRY(
        put_hall_heading(sql, hall, *(invited ? reply.add_invited_by() : reply.add_asked())));
  }
  return {};
}

Status get_hall(Register& reg, const v1::GetHallRequest& request, v1::GetHallResponse& reply,
                const Call& /*call*/) {
  if (request.player().empty() == (request.hall() == 0))
    return fail("give a hall or a player, not both");
  return reg.store->read([&](Sql& sql) -> Status {
    if (request.hall() != 0) return put_hall(reg, sql, request.hall(), *reply.mutable_hall());
    REPRISE_LET(const PlayerAccount account, PlayerAccount::read(sql, request.player(), 0));
    REPRISE_TRY(put_doors(sql, account.player, reply));
    return account.hall == 0 ? Status() : put_hall(reg, sql, account.hall, *reply.mutable_hall());
  });
}

Status list_halls(Register& reg, const v1::ListHallsRequest& request, v1::ListHallsResponse& reply,
                  const Call& /*call*/) {
  REPRISE_LET(const Page page, Page::of(request.page_token(), request.page_size()));
  return reg.store->read([&](Sql& sql) -> Status {
    std::vector<int64_t> numbers;
    REPRISE_TRY(sql.run("SELECT number FROM halls WHERE number > $1 ORDER BY number LIMIT $2",
                        {page.after, page.size},
                        [&](Row row) { numbers.push_back(row[0].number); }));
    for (const int64_t number : numbers)
      REPRISE_TRY(put_hall_heading(sql, number, *reply.add_halls()));
    if (std::ssize(numbers) == page.size) reply.set_next_page_token(cat(numbers.back()));
    return {};
  });
}

}  // namespace

void add_hall_methods(Register& reg, Methods& methods) {
  methods.add(reg, found_hall, Lane::kStore, kGameServer);
  methods.add(reg, change_membership, Lane::kStore, kGameServer | kSupport);
  methods.add(reg, get_hall, Lane::kStoreRead, kAnyRole);
  methods.add(reg, list_halls, Lane::kStoreRead, kAnyRole);
}

}  // namespace reprise::dealings
