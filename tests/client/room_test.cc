// A room's replay through the C interface. In the golden one, the first eight commands share tick
// 0: two joins and three turns. Seat 2 then chooses on tick 300, and seat 1 on 480 and again on
// 510. Seat 2 never answers, and loses 600 ticks after that turn began.
#include <sodium.h>

#include <memory>

#include "replay/analysis/reports.h"
#include "reprise/reprise.h"
#include "reprise/testing.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

namespace reprise {
namespace {

class RoomReplay {
 public:
  RoomReplay() {
    REQUIRE(sodium_init() >= 0);
    reprise_supply_cipher(crypto_stream_chacha20_xor_ic, crypto_generichash);
    const std::string file = test::source_file("tests/golden/rooms/gen1-battle.replay");
    ok(reprise_library_new(&library_, out));
    ok(reprise_replay_open(library_, file.data(), file.size(), &replay, out));
  }
  RoomReplay(const RoomReplay&) = delete;
  RoomReplay& operator=(const RoomReplay&) = delete;
  ~RoomReplay() {
    reprise_replay_free(replay);
    reprise_library_free(library_);
    reprise_buffer_free(out);
  }

  std::string ok(reprise_status status) const {
    std::string said(reprise_buffer_data(out), reprise_buffer_size(out));
    if (status != REPRISE_OK) FAIL(said);
    return said;
  }
  template <class T>
  T got(reprise_status status) const {
    return test::must(decode<T>(ok(status)));
  }
  ReplayStep step() const {
    return got<ReplayStep>(reprise_replay_step(replay, REPRISE_BYTES, out));
  }
  [[nodiscard]] int64_t tick() const { return reprise_game_tick(reprise_replay_game(replay)); }
  [[nodiscard]] std::string save() const {
    return ok(
        reprise_game_read(reprise_replay_game(replay), REPRISE_PART_SAVE, REPRISE_BYTES, out));
  }
  [[nodiscard]] reprise_status read(uint32_t seat, reprise_seat_part part,
                                    reprise_form form = REPRISE_BYTES) const {
    return reprise_replay_read_seat(replay, seat, part, form, out);
  }

  reprise_buffer* out = reprise_buffer_new();
  reprise_replay* replay = nullptr;

 private:
  reprise_library* library_ = nullptr;
};

TEST_CASE_METHOD(RoomReplay, "a room's replay checks under libsodium, and outlines its room") {
  const auto checked = got<ReplayCheck>(reprise_replay_check(replay, REPRISE_BYTES, out));
  CHECK(!checked.divergence);
  CHECK(checked.finished);

  const auto room = got<ReplayOutline>(reprise_replay_outline(replay, REPRISE_BYTES, out)).room;
  REQUIRE(room);
  CHECK(room->commitment == "ffa8e393a990f06457575c9b3c0d63e117b2569a3fa7d656403dbe38f2ba5d2c");
  CHECK(room->ticks_per_second == 1);
  CHECK(room->seats == std::vector<uint32_t>{1, 2});
  CHECK(room->has_spectators);
}

TEST_CASE_METHOD(RoomReplay,
                 "a step is one command or a deadline, and a seek lands between any two") {
  struct Landing {
    int64_t tick;
    size_t commands;
    uint32_t seat;
  };
  const std::vector<Landing> landings = {{0, 1, 1},   {0, 2, 2},   {0, 3, 1},   {0, 4, 2},
                                         {0, 5, 2},   {0, 6, 1},   {0, 7, 1},   {0, 8, 2},
                                         {300, 1, 2}, {480, 1, 1}, {510, 1, 1}, {1080, 0, 0}};
  std::vector<std::string> saves;
  for (const Landing& landing : landings) {
    const ReplayStep taken = step();
    CHECK(taken.moved);
    CHECK(tick() == landing.tick);
    CHECK(taken.seat == landing.seat);
    CHECK(taken.command.empty() == (landing.commands == 0));
    CHECK((taken.notice == NoticeKind::kJoin) == (saves.size() < 2));
    saves.push_back(save());
  }
  CHECK(!step().moved);

  for (size_t i = landings.size(); i-- > 0;) {
    ok(reprise_replay_seek_within(replay, landings[i].tick, landings[i].commands, out));
    CHECK(save() == saves[i]);
  }
  ok(reprise_replay_seek_within(replay, 0, 99, out));
  CHECK(save() == saves[7]);
  CHECK(reprise_replay_seek_within(replay, 1081, 0, out) == REPRISE_INVALID);
  CHECK(reprise_replay_seek_within(replay, INT64_MIN, 0, out) == REPRISE_INVALID);
  CHECK(reprise_replay_step(replay, 9, out) == REPRISE_INVALID);
  CHECK(save() == saves[7]);
}

TEST_CASE_METHOD(RoomReplay, "a seat is read only while it is taken, and is told only by a step") {
  CHECK(read(1, REPRISE_SEAT_VIEW) == REPRISE_REFUSED);
  CHECK(read(kSpectator, REPRISE_SEAT_VIEW) == REPRISE_OK);
  step();
  CHECK(read(2, REPRISE_SEAT_TOLD) == REPRISE_REFUSED);
  step();
  // Each side sends out its first.
  CHECK(got<EventLog>(read(2, REPRISE_SEAT_TOLD)).events.size() == 2);
  const std::string view = ok(read(2, REPRISE_SEAT_VIEW, REPRISE_JSON));
  CHECK_THAT(view, Catch::Contains("mewtwo") && !Catch::Contains("snorlax"));
  CHECK_THAT(ok(read(2, REPRISE_SEAT_PICTURE)), Catch::Contains("PIKACHU"));
  CHECK(read(2, 9) == REPRISE_INVALID);

  ok(reprise_replay_advance(replay, 0, out));
  CHECK(got<EventLog>(read(2, REPRISE_SEAT_TOLD)).events.empty());
}

}  // namespace
}  // namespace reprise
