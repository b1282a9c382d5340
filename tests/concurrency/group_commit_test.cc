#include "service/store/group_commit.h"

#include <algorithm>
#include <thread>

#include "tests/support/catch.h"

namespace reprise {
namespace {

TEST_CASE("every write runs once, in a group, and gets its own status") {
  constexpr int kWriters = 8;
  constexpr int kEach = 300;
  // Not atomic: groups that overlapped would be a race for TSan to find.
  int runs = 0;
  size_t largest = 0;
  GroupCommit commits([&](const GroupCommit::NextJob& next_job) {
    for (size_t size = 1; GroupCommit::Job* job = next_job(); ++size) {
      largest = std::max(largest, size);
      ++runs;
      job->status = fail(*static_cast<const int*>(job->work));
    }
    std::this_thread::sleep_for(std::chrono::microseconds(50));
    return Status();
  });
  std::vector<int> answered(kWriters);
  {
    std::vector<std::jthread> writers;
    writers.reserve(kWriters);
    for (int writer = 0; writer < kWriters; ++writer) {
      writers.emplace_back([&, writer] {
        for (int work = writer * kEach; work < (writer + 1) * kEach; ++work) {
          if (commits.submit(&work).error().message == cat(work)) ++answered[writer];
        }
      });
    }
  }
  CHECK(runs == kWriters * kEach);
  CHECK(answered == std::vector(kWriters, kEach));
  CHECK(largest > 1);
}

TEST_CASE("a write that comes while a group runs joins it, and fails with it") {
  int groups = 0;
  Status late;
  std::jthread latecomer;
  GroupCommit* self = nullptr;
  GroupCommit commits([&](const GroupCommit::NextJob& next_job) -> Status {
    ++groups;
    next_job();
    latecomer = std::jthread([&] { late = self->submit(nullptr); });
    while (next_job() == nullptr) std::this_thread::yield();
    return fail("the disk is full");
  });
  self = &commits;
  CHECK(commits.submit(nullptr).error().message == "the disk is full");
  latecomer.join();
  CHECK(late.error().message == "the disk is full");
  CHECK(groups == 1);
}

}  // namespace
}  // namespace reprise
