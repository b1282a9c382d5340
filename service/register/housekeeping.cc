// What a register does between calls: settling the log, and forgetting what is old.
#include "service/register/register.h"
#include "service/register/settler.h"

namespace reprise {
namespace {

// Each of these is one short write, and says whether it left more to do.

Result<bool> settle_by(Register& reg, int64_t time) {
  int64_t settled = 0;
  REPRISE_TRY(reg.store->write([&](Sql& sql) -> Status {
    REPRISE_LET(settled, settle_some(sql, time));
    return {};
  }));
  return settled > 0;
}

Result<bool> forget_old(Register& reg) {
  constexpr int64_t kIdsAtOnce = 1000;
  constexpr int64_t kCheckpointsAtOnce = 8;
  const int64_t now = reg.sim.clock();
  const int64_t retention = reg.options.retention_ms;
  bool more = false;
  REPRISE_TRY(reg.store->write([&](Sql& sql) -> Status {
    REPRISE_LET(const int64_t is_ours,
                sql.run(locking(sql, "SELECT 1 FROM reprise", "UPDATE SKIP LOCKED")));
    if (is_ours == 0) return {};
    REPRISE_LET(const int64_t trimmed, trim_log(sql));
    REPRISE_LET(const int64_t expired, expire_requests(sql, now - kRequestLifeMs, kIdsAtOnce));
    REPRISE_LET(const int64_t pruned,
                retention == 0 ? 0 : prune_history(sql, now - retention, kCheckpointsAtOnce));
    more = trimmed > 0 || expired == kIdsAtOnce || pruned == kCheckpointsAtOnce;
    return {};
  }));
  return more;
}

// Says whether it stopped with more to do.
Result<bool> repeat(int64_t most, const std::function<Result<bool>()>& step) {
  for (int64_t round = 0; round < most; ++round) {
    REPRISE_LET(const bool more, step());
    if (!more) return false;
  }
  return true;
}

}  // namespace

Result<bool> Register::do_housekeeping() {
  constexpr int64_t kMostRounds = 50;
  // So many are settled before their time. Up to that many a second, the boards are never behind.
  constexpr int64_t kEarlyRounds = 200 / kSettledAtOnce;
  constexpr int64_t kLullMs = 1000;
  REPRISE_LET(const auto last, store->get<std::optional<int64_t>>(last_arrival));
  bool is_behind = false;
  if (last) {
    const int64_t now = sim.clock();
    const int64_t due = now - *last >= kLullMs ? kMaxInt64 : now - kLongestUnsettledMs;
    REPRISE_LET(is_behind, repeat(kMostRounds, [&] { return settle_by(*this, due); }));
    if (!is_behind) REPRISE_TRY(repeat(kEarlyRounds, [&] { return settle_by(*this, kMaxInt64); }));
  }
  REPRISE_LET(const bool has_more, repeat(kMostRounds, [&] { return forget_old(*this); }));
  return is_behind || has_more;
}

Status Register::settle(int64_t players) {
  REPRISE_TRY(repeat((players / kSettledAtOnce) + 1, [&] { return settle_by(*this, kMaxInt64); }));
  REPRISE_TRY(repeat(kMaxInt64, [&]() -> Result<bool> {
    int64_t trimmed = 0;
    REPRISE_TRY(store->write([&](Sql& sql) -> Status {
      REPRISE_LET(trimmed, trim_log(sql));
      return {};
    }));
    return trimmed > 0;
  }));
  return {};
}

}  // namespace reprise
