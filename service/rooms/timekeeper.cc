#include "service/rooms/timekeeper.h"

#include "service/rooms/visit.h"
#include "sim/kernel/math/dice.h"

namespace reprise {
namespace {

constexpr std::chrono::milliseconds kRoundGap(200);
constexpr int64_t kRoomsAtOnce = 256;
constexpr int64_t kRoomRestMs = 10'000;

void repeat_every(std::chrono::milliseconds gap, const std::stop_token& stop,
                  const std::function<void()>& work) {
  std::mutex mutex;
  std::condition_variable_any never;
  std::unique_lock lock(mutex);
  while (!never.wait_for(lock, stop, gap, [&] { return stop.stop_requested(); })) work();
}

}  // namespace

Status Timekeeper::make_round() {
  const int64_t now = reg_.sim.clock();
  for (Resting* resting : {&failing_, &refusing_})
    std::erase_if(*resting, [&](const auto& room) { return room.second <= now; });
  std::vector<std::string> rooms;
  // The time and the number of the last that was read.
  std::pair<int64_t, int64_t> last;
  do {
    REPRISE_TRY(read([&, from = last](Sql& sql) -> Status {
      rooms.clear();
      REPRISE_TRY(
          sql.run("SELECT id, due_at, number FROM rooms WHERE due_at > 0 AND due_at <= $1 AND "
                  "(due_at, number) > ($2, $3) "
                  "ORDER BY due_at, number LIMIT $4",
                  {now, from.first, from.second, kRoomsAtOnce}, [&](Row row) {
                    rooms.push_back(row[0].text());
                    last = {row[1].number, row[2].number};
                  }));
      return {};
    }));
    REPRISE_TRY(visit_all(rooms, failing_, now));
  } while (std::ssize(rooms) == kRoomsAtOnce);

  rooms.clear();
  do {
    REPRISE_TRY(read([&, from = rooms.empty() ? "" : rooms.back()](Sql& sql) -> Status {
      REPRISE_LET(rooms, rooms_with_mail(sql, from, kRoomsAtOnce));
      return {};
    }));
    REPRISE_TRY(visit_all(rooms, refusing_, now));
  } while (std::ssize(rooms) == kRoomsAtOnce);
  return {};
}

// If the store is out, that may be all that was wrong with the rooms that rest. A visit's own error
// cannot say so, since rules that are missing are kUnavailable too.
Status Timekeeper::read(const Store::Work& work) {
  Status status = reg_.store->glance(work);
  if (!status) {
    failing_.clear();
    refusing_.clear();
  }
  return status;
}

Status Timekeeper::visit_all(std::vector<std::string> rooms, const Resting& resting, int64_t now) {
  std::erase_if(rooms, [&](const std::string& room) { return resting.contains(room); });
  // Replicas find the same rooms, and so each takes them in an order of its own.
  if (rooms.size() > 1) Dice(Stream{random_seed(), 0}).shuffle(rooms);
  const Call call{pool_, [this] { return stop_.stop_requested(); }};
  std::vector<Result<Visited>> visits(rooms.size());
  pool_.for_each(rooms.size(), [&](size_t i) {
    visits[i] = visit_room(reg_, {rooms[i], reg_.sim.clock()}, call);
  });
  if (call.cancelled()) return fail_with(ErrorCode::kCancelled, "the server is stopping");
  for (size_t i = 0; i < rooms.size(); ++i) {
    if (!visits[i]) failing_[rooms[i]] = now + kRoomRestMs;
    if (!visits[i] || visits[i]->is_mail_stuck) refusing_[rooms[i]] = now + kRoomRestMs;
  }
  return {};
}

// A store that fails is reported by its probe.
void Timekeeper::start() {
  const auto beat = [this] { static_cast<void>(heartbeat_.beat(*reg_.store, reg_.sim.clock())); };
  beat();
  beats_ =
      std::jthread([beat](const std::stop_token& stop) { repeat_every(kBeatGap, stop, beat); });
  rounds_ = std::jthread([this](const std::stop_token& stop) {
    stop_ = stop;
    repeat_every(kRoundGap, stop, [this] { static_cast<void>(make_round()); });
  });
}

void Timekeeper::stop() {
  beats_.request_stop();
  rounds_.request_stop();
}

}  // namespace reprise
