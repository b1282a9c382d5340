// From a ring to a stream's next poll.
#include <unistd.h>

#include <atomic>
#include <deque>
#include <filesystem>
#include <fstream>
#include <latch>
#include <semaphore>

#include "service/rpc/pacer.h"
#include "service/rpc/worker_pool.h"
#include "service/store/bell.h"
#include "service/store/sqlite_line.h"
#include "tests/support/catch.h"

namespace reprise {
namespace {

constexpr std::chrono::hours kNever(1);

// The file that a bell's own lies beside.
struct BellFolder {
  BellFolder() {
    std::filesystem::create_directories(folder);
    std::ofstream{database};
  }
  ~BellFolder() { std::filesystem::remove_all(folder); }

  [[nodiscard]] Connector connector() const {
    return {{}, {}, [this] { return open_sqlite_line(database); }};
  }

  std::filesystem::path folder =
      std::filesystem::temp_directory_path() / cat("reprise_bell_", getpid());
  std::string database = folder / "db";
};

// Reads a number on the pool's threads, until it has seen `last`.
struct Watcher final : Pacer::Sleeper {
  struct Shared {
    Pacer& pacer;
    WorkerPool& pool;
    std::latch& ended;
    std::atomic<int> written = 0;
    int last = 0;
    std::atomic<int> turned_away = 0;
    std::atomic<int> left = 0;
  };

  explicit Watcher(Shared& all) : shared(all) {}

  void take_turn() override {
    if (!shared.pool.submit([this] { look(); })) {
      ++shared.turned_away;
      look();
    }
  }
  void look() {
    const bool is_over = shared.written == shared.last;
    shared.pacer.end_turn();
    is_over ? shared.ended.count_down() : shared.pacer.sleep(*this, kNever);
  }
  void leave() override {
    ++shared.left;
    shared.ended.count_down();
  }

  Shared& shared;
  std::unique_ptr<Bell::Subscription> subscription;
};

TEST_CASE("no watcher sleeps through the last write, and all of them fit a short queue") {
  constexpr int kWatchers = 200;
  constexpr size_t kTurns = 4;
  const BellFolder folder;
  Bell own(folder.connector());
  Bell other(folder.connector());
  Bell& writers = GENERATE(true, false) ? own : other;
  std::latch ended(kWatchers);
  Pacer pacer({}, kTurns);
  WorkerPool pool(2, kTurns);
  Watcher::Shared shared{pacer, pool, ended, 0, 500};
  std::deque<Watcher> watchers;
  const std::jthread writer([&] {
    while (shared.written < shared.last) {
      ++shared.written;
      writers.ring("room");
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  });
  for (int i = 0; i < kWatchers; ++i) {
    Watcher& watcher = watchers.emplace_back(shared);
    watcher.subscription = own.subscribe("room", [&] { pacer.wake(watcher); });
    pacer.sleep(watcher, {});
  }
  ended.wait();
  CHECK(shared.turned_away == 0);
  CHECK(shared.left == 0);
}

TEST_CASE("a sleeper leaves when it is dismissed or the server stops, though no turn is free") {
  std::stop_source stopping;
  std::latch ended(4);
  Pacer pacer(stopping.get_token(), 0);
  WorkerPool pool(1);
  Watcher::Shared shared{pacer, pool, ended};
  std::array<Watcher, 4> watchers = {Watcher(shared), Watcher(shared), Watcher(shared),
                                     Watcher(shared)};
  pacer.dismiss(watchers[0]);
  for (size_t i = 0; i < 3; ++i) pacer.sleep(watchers[i], kNever);
  pacer.wake(watchers[2]);
  pacer.dismiss(watchers[1]);
  while (shared.left < 2) std::this_thread::yield();
  stopping.request_stop();
  pacer.sleep(watchers[3], kNever);
  ended.wait();
  CHECK(shared.left == 4);
}

TEST_CASE("a bell's file is there only for listeners, and losing it wakes them all") {
  const BellFolder folder;
  const std::string file = folder.database + "-bell";
  Bell(folder.connector()).ring("room");
  CHECK(!std::filesystem::exists(file));
  {
    std::counting_semaphore<> woken(0);
    Bell bell(folder.connector());
    const auto subscription = bell.subscribe("room", [&] { woken.release(); });
    woken.acquire();
    REQUIRE(std::filesystem::remove(file));
    woken.acquire();
    Bell(folder.connector()).ring("room");
    woken.acquire();
    CHECK(std::filesystem::file_size(file) == 8);
  }
  CHECK(!std::filesystem::exists(file));
}

}  // namespace
}  // namespace reprise
