// Two worlds differ in all that a seat may not know, and agree in what it does. Every byte that the
// seat is sent must then be the same in both, the commitment aside.
#include "replay/rules/cipher.h"
#include "tests/service/rooms/room_rig.h"
#include "tests/support/effort.h"

namespace reprise::test {
namespace {

// One of the worlds, and all that Ada and a spectator are sent in it.
class Witness {
 public:
  // `known` decides what is the same in both, and `hidden` what is not.
  Witness(RoomRig& own, uint64_t seed, uint64_t world)
      : rig(own),
        room(cat("room-", seed)),
        known(Stream{seed, 0}),
        hidden(Stream{seed, world + 1}) {}

  void open(const std::string& game, uint64_t key, const std::string& setup = "{}") {
    rig.keys_drawn = key;
    auto request = rig.open_request(room, game, {"ada", "bo"});
    request.mutable_setup()->set_json(setup);
    v1::CreateRoomResponse reply = must(rig.call<v1::CreateRoomResponse>(request));
    commitment_ = reply.room().commitment();
    note(reply);
    const auto watch = std::ranges::find(
        rig.replicas[1].methods.all(), &v1::WatchRoomRequest::default_instance(), &Method::request);
    for (const char* player : {"ada", ""})
      feeds_.push_back(watch->open_feed(rig.at_room<v1::WatchRoomRequest>(room, player)));
    read_streams();
  }

  // Bo's own reply is not for her.
  void bo_sends(const std::string& command) {
    bo_was_sent += rig.send(room, "bo", command) + rig.look(room, "bo").update().view().data();
    read_streams();
  }

  void ada_sends(const std::string& command) {
    ask<v1::SendRoomCommandResponse>(rig.command_request(room, "ada", command));
  }

  // Any call that changes nothing. The rules refuse `illegal`.
  void ada_pries(const std::string& illegal) {
    auto view = rig.at_room<v1::GetRoomViewRequest>(room, known.one_in(3) ? "" : "ada");
    view.set_reply_form(known.one_in(2) ? v1::PAYLOAD_FORM_JSON : v1::PAYLOAD_FORM_DATA);
    auto page = rig.at_room<v1::ListRoomUpdatesRequest>(room, "ada");
    page.set_after(known.pick(8));
    page.set_seat(known.pick(3));
    auto stale = rig.command_request(room, "ada", illegal);
    stale.set_after(1 + known.pick(8));
    v1::ListRoomsRequest list;
    list.set_player("ada");
    list.set_page_token(cat(rig.number("SELECT MAX(number) FROM rooms") - 1));
    switch (known.pick(8)) {
      case 0: return ask<v1::GetRoomViewResponse>(view);
      case 1: return ask<v1::ListRoomUpdatesResponse>(page);
      case 2: return ask<v1::SendRoomCommandResponse>(stale);
      case 3: return ask<v1::ListRoomsResponse>(list);
      case 4: return ask<v1::GetRoomReplayResponse>(rig.at_room<v1::GetRoomReplayRequest>(room));
      case 5: return ask<v1::JoinRoomResponse>(rig.at_room<v1::JoinRoomRequest>(room, "ada"));
      case 6: return ada_sends(R"({"peek": {}})");
      default: return ada_sends(illegal);
    }
  }

  void pass(int64_t ms) {
    rig.now += ms;
    rig.keep_time();
    read_streams();
  }

  RoomRig& rig;
  const std::string room;
  Dice known;
  Dice hidden;
  std::vector<std::string> sent;
  std::string bo_was_sent;

 private:
  void note(const Message& message) {
    std::string bytes = message.SerializeAsString();
    replace_all(bytes, commitment_, "(the commitment)");
    sent.push_back(std::move(bytes));
  }

  template <class Response>
  void ask(const Message& request) {
    const Result<Response> reply = rig.call<Response>(request);
    reply ? note(*reply)
          : sent.push_back(cat(status_code(reply.error().code), reply.error().message));
    read_streams();
  }

  // After every call of anyone's, so that the moment of each message is compared too.
  void read_streams() {
    for (const std::unique_ptr<Feed>& feed : feeds_) {
      const auto polled = must(rig.call<v1::ListRoomUpdatesResponse>(feed->poll()));
      while (const Message* news = feed->next(polled)) note(*news);
    }
  }

  std::string commitment_;
  std::vector<std::unique_ptr<Feed>> feeds_;
};

// Each seat plays its cards in the order in which they were dealt.
struct Deal {
  std::vector<uint32_t> pile;

  explicit Deal(uint64_t key) : pile(table::shuffled(8, secret_of(key_from(key)))) {}
  [[nodiscard]] uint32_t adas(size_t round) const { return pile[6 + round]; }
  [[nodiscard]] uint32_t bos(size_t round) const { return pile[4 + round]; }
  // Her hand, and the card that wins each round.
  [[nodiscard]] std::array<uint32_t, 4> known() const {
    return {adas(0), adas(1), std::max(adas(0), bos(0)), std::max(adas(1), bos(1))};
  }
};

void play_table(Witness& world, uint64_t key) {
  const Deal deal(key);
  world.open("table", key);
  for (const size_t round : {0, 1}) {
    for (int moments = 0; moments < 5; ++moments) {
      world.pass(world.known.between(0, 9 * kSecond));
      for (uint32_t times = world.hidden.pick(3); times > 0; --times)
        world.bo_sends(
            choose(world.hidden.one_in(2) ? deal.bos(world.hidden.pick(2)) : world.hidden.pick(9)));
      const uint32_t card = world.known.pick(9);
      world.ada_pries(card == deal.adas(0) || card == deal.adas(1) ? take(0) : choose(card));
    }
    if (round == 1 && world.known.one_in(2)) break;
    world.bo_sends(choose(deal.bos(round)));
    world.ada_sends(choose(deal.adas(round)));
  }
  world.pass(kMinute);
}

TEST_CASE("a seat's bytes do not depend on the pile, the other hand or a pending choice") {
  RoomRig left(GENERATE(dialects()));
  RoomRig right(Dialect::kSqlite);
  for (uint64_t seed = 0; seed < rounds(12U); ++seed) {
    INFO("seed " << seed);
    const uint64_t key = seed * 1'000'000;
    uint64_t other = key + 1;
    while (Deal(other).known() != Deal(key).known() || Deal(other).pile == Deal(key).pile) ++other;
    Witness one(left, seed, 0);
    Witness two(right, seed, 1);
    play_table(one, key);
    play_table(two, other);
    REQUIRE(one.sent == two.sent);
    REQUIRE(one.bo_was_sent != two.bo_was_sent);
  }
  // A difference that she may know of is found.
  Witness one(left, 100, 0);
  Witness two(right, 100, 0);
  play_table(one, 1);
  play_table(two, 2);
  CHECK(one.sent != two.sent);
}

// Bo's first Pokemon is known, as is the one move that it uses. Its other moves, that one's place
// among them, its Special and all the rest of his team are not.
void play_battle(Witness& world, uint64_t key, int64_t turns) {
  std::array moves = {"pound", "surf", "thunder", "psychic", "rest", "explosion", "toxic"};
  std::array bench = {"mew", "onix", "gengar", "lapras", "abra", "ditto"};
  world.hidden.shuffle(bench);
  std::span unseen = std::span(moves).subspan(1);
  world.hidden.shuffle(unseen);
  const uint32_t place = world.hidden.pick(4);
  std::swap(moves[0], moves[place]);
  const auto member = [&](const char* species) {
    return cat(R"({"species": ")", species, R"(", "level": )", 5 + world.hidden.pick(90),
               R"(, "moves": [")", moves[4], R"("]})");
  };
  std::string others = member(bench[0]);
  others += ", " + member(bench[1]);
  world.open(
      "gen1-battle", key,
      cat(R"({"anyMoves": true, "side1": {"members": [{"species": "snorlax", "level": 100, "moves": ["pound"]}]}, )",
          R"("side2": {"members": [{"species": "cloyster", "level": 100, "dvs": [15, 15, 15, 15, )",
          1 + (2 * world.hidden.pick(8)), R"(], "moves": [")", moves[0], R"(", ")", moves[1],
          R"(", ")", moves[2], R"(", ")", moves[3], R"("]}, )", others, "]}}"));
  const auto attack = [](uint32_t move) { return cat(R"({"attack": {"move": )", move, "}}"); };
  const std::array<std::string, 4> illegal = {attack(3), R"({"send": {"member": 2}})",
                                              R"({"forfeit": {"side": 2}})",
                                              R"({"attack": {"side": 2, "move": 1}})"};
  for (int64_t turn = 0; turn <= turns; ++turn) {
    const uint32_t chooses_at = world.hidden.pick(4);
    for (uint32_t moment = 0; moment < 4; ++moment) {
      world.pass(world.known.between(0, 20 * kSecond));
      // The last turn is never played, so there his choice may be any.
      if (moment == chooses_at)
        world.bo_sends(attack(1 + (turn < turns ? place : world.hidden.pick(4))));
      world.ada_pries(illegal[world.known.pick(illegal.size())]);
    }
    if (turn < turns) world.ada_sends(attack(1));
  }
  world.pass(kHour);
}

TEST_CASE("a link battle's bytes do not depend on the other team, its choice or the dice to come") {
  RoomRig left(Dialect::kSqlite);
  RoomRig right(Dialect::kSqlite);
  if (!left.library().rules("gen1-battle")) return;
  for (uint64_t seed = 0; seed < rounds(20U); ++seed) {
    INFO("seed " << seed);
    const auto turns = static_cast<int64_t>((seed + 1) % 4);
    Witness one(left, seed, 0);
    Witness two(right, seed, 1);
    play_battle(one, seed, turns);
    play_battle(two, turns == 0 ? seed + 1000 : seed, turns);
    REQUIRE(one.sent == two.sent);
    REQUIRE(one.bo_was_sent != two.bo_was_sent);
    REQUIRE(left.updates(one.room, "").updates_size() == turns + 3);
  }
}

}  // namespace
}  // namespace reprise::test
