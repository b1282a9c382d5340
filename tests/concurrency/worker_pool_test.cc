#include "service/rpc/worker_pool.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <latch>

#include "tests/support/catch.h"

namespace reprise {
namespace {

TEST_CASE("for_each visits every index once, and its writes are seen after it") {
  const size_t threads = GENERATE(1U, 2U, 5U);
  WorkerPool pool(threads);
  for (const size_t count : {0U, 1U, 2U, 63U, 1000U, 4097U}) {
    std::vector<int> visits(count);
    pool.for_each(count, [&](size_t index) { ++visits[index]; });
    CHECK(static_cast<size_t>(std::ranges::count(visits, 1)) == count);
  }
}

TEST_CASE("for_each uses every thread at once") {
  WorkerPool pool(3);
  std::latch all_here(3);
  std::vector<std::thread::id> ids(3);
  pool.for_each(3, [&](size_t index) {
    ids[index] = std::this_thread::get_id();
    all_here.arrive_and_wait();
  });
  CHECK((ids[0] != ids[1] && ids[1] != ids[2] && ids[0] != ids[2]));
}

TEST_CASE("loops inside loops finish, even with no room in the queue") {
  WorkerPool pool(2, GENERATE(0U, 1024U));
  std::atomic<size_t> sum = 0;
  pool.for_each(20, [&](size_t) { pool.for_each(100, [&](size_t index) { sum += index; }); });
  CHECK(sum == size_t{20} * 4950);
}

TEST_CASE("a full queue refuses a task, and closing runs those that it took") {
  std::atomic<int> ran = 0;
  std::promise<void> started;
  std::promise<void> release;
  {
    WorkerPool pool(1, 2);
    pool.submit([&] {
      started.set_value();
      release.get_future().wait();
    });
    started.get_future().wait();
    CHECK(pool.submit([&] { ++ran; }));
    CHECK(pool.submit([&] { ++ran; }));
    CHECK_FALSE(pool.submit([&] { ++ran; }));
    release.set_value();
  }
  CHECK(ran == 2);
}

TEST_CASE("many threads may submit and loop at once") {
  std::atomic<int> ran = 0;
  {
    WorkerPool pool(3, 100'000);
    std::vector<std::jthread> callers(4);
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        for (int i = 0; i < 200; ++i) {
          pool.submit([&] { ++ran; });
          pool.for_each(9, [&](size_t) { ++ran; });
        }
      });
    }
  }
  CHECK(ran == 4 * 200 * 10);
}

}  // namespace
}  // namespace reprise
