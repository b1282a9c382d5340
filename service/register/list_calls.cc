// The calls that only list: server commands, history and failed claims.
#include <algorithm>

#include "service/register/register.h"
#include "sim/kernel/base/hash.h"

namespace reprise::rpc {
namespace {

void put_entry(const HistoryEntry& entry, v1::HistoryEntry& listed) {
  listed.set_counter(entry.counter);
  listed.set_change(static_cast<v1::HistoryChange>(entry.change));
  set_millis(*listed.mutable_time(), entry.time);
  // An import keeps its request's id there.
  if (entry.change != Change::kImported) listed.set_writer(entry.writer);
  listed.set_verdict(static_cast<v1::Verdict>(entry.verdict));
  listed.set_tick(entry.tick.count);
  listed.set_state_hash(to_hex(entry.state_hash));
  listed.set_restored_counter(entry.restored_counter);
  listed.set_reason(entry.reason);
  if (entry.unconnected_ms > 0) set_millis(*listed.mutable_unconnected(), entry.unconnected_ms);
}

// Both ends are in it.
struct TimeRange {
  int64_t start = kMinInt64;
  int64_t end = kMaxInt64;

  template <class Request>
  static Result<TimeRange> of(const Request& request) {
    TimeRange range;
    if (request.has_start_time()) {
      REPRISE_LET(range.start, at(millis_from(request.start_time()), "startTime"));
    }
    if (request.has_end_time()) {
      REPRISE_LET(range.end, at(millis_from(request.end_time()), "endTime"));
    }
    if (range.end < range.start) return fail("endTime: it is before startTime");
    return range;
  }

  [[nodiscard]] bool holds(int64_t time) const { return start <= time && time <= end; }
};

// Up to `most` entries, of which the first is the first in the range from counter `first` on. A
// clock may have been set back, so no entry can be passed over unread.
Result<std::vector<HistoryEntry>> read_history_in(Sql& sql, std::string_view player, uint64_t first,
                                                  size_t most, TimeRange range, const Call& call) {
  constexpr size_t kSearchedAtOnce = 4096;
  for (size_t count = most;; count = kSearchedAtOnce) {
    REPRISE_LET(std::vector<HistoryEntry> entries, read_history(sql, player, first, count));
    const auto found =
        std::ranges::find_if(entries, [&](const HistoryEntry& e) { return range.holds(e.time); });
    if (entries.empty() || (found == entries.begin() && count == most)) return entries;
    if (found != entries.end()) return read_history(sql, player, found->counter, most);
    first += entries.size();
    if (call.cancelled && call.cancelled())
      return fail_with(ErrorCode::kCancelled, "stopped at counter ", first);
  }
}

// A page ends before a restore or an entry outside the range, or once playing it again would take a
// few seconds.
void end_page(std::vector<HistoryEntry>& entries, TimeRange range) {
  constexpr int64_t kPageWork = 64 * kCheckpointWork;
  size_t count = 1;
  for (int64_t work = entries[0].work; count < entries.size(); ++count) {
    work += entries[count].work;
    if (!entries[count].is_played() || !range.holds(entries[count].time) || work > kPageWork) break;
  }
  entries.resize(count);
}

// Packs from the store go into the replay, so that it runs anywhere.
Result<std::string> replay_of_history(Register& reg, Save start,
                                      std::span<const HistoryEntry> entries, bool is_lean,
                                      const Call& call) {
  const Budget budget{call.cancelled, kLastTick};
  REPRISE_LET(Runner runner, reg.load(start, budget));
  Recorder recorder(runner, start,
                    {.embed_content = !is_lean,
                     .embed_builtin = false,
                     .expected_ticks = is_lean ? kLastTick : entries.back().tick - start.tick});
  for (const HistoryEntry& entry : entries) {
    if (entry.counter > start.counter) REPRISE_TRY(redo(reg.sim.library, entry, runner));
    recorder.writer().hash(entry.tick, entry.state_hash, nullptr);
  }
  return recorder.finish(runner);
}

}  // namespace

Status list_server_commands(Register& reg, const v1::ListServerCommandsRequest& request,
                            v1::ListServerCommandsResponse& reply, const Call& /*call*/) {
  REPRISE_LET(const Page page, Page::of(request.page_token(), request.page_size()));
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(const Player player, read_player(sql, request.player()));
    REPRISE_LET(const std::vector<Queued> queue,
                read_queue(sql, player.id, 0, kMaxInt64, page.after, page.size));
    if (std::ssize(queue) == page.size) reply.set_next_page_token(cat(queue.back().number));
    reg.put_commands(player.game, queue, {request.reply_form(), {}}, *reply.mutable_commands());
    return {};
  });
}

Status list_history(Register& reg, const v1::ListHistoryRequest& request,
                    v1::ListHistoryResponse& reply, const Call& call) {
  const v1::HistoryReplay form = request.replay_form();
  if (!v1::HistoryReplay_IsValid(form)) return fail("replayForm: there is no form ", int{form});
  REPRISE_LET(const Page page, Page::of(request.page_token(), request.page_size()));
  REPRISE_LET(const TimeRange range, TimeRange::of(request));
  std::vector<HistoryEntry> entries;
  Save start;
  REPRISE_TRY(reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(const Player player, read_player(sql, request.player()));
    REPRISE_LET(const uint64_t oldest, oldest_counter(sql, player.id));
    const uint64_t next = std::max(oldest, static_cast<uint64_t>(page.after + 1));
    REPRISE_LET(entries,
                read_history_in(sql, player.id, next, static_cast<size_t>(page.size), range, call));
    if (entries.empty()) return {};
    end_page(entries, range);
    const uint64_t first = entries[0].counter;
    if (!request.has_start_time() && !request.has_end_time()) {
      if (entries.back().counter < player.head.counter)
        reply.set_next_page_token(cat(entries.back().counter));
    } else {
      REPRISE_LET(const std::vector<HistoryEntry> later,
                  read_history_in(sql, player.id, entries.back().counter + 1, 1, range, call));
      if (!later.empty()) reply.set_next_page_token(cat(later[0].counter - 1));
    }
    if (form == v1::HISTORY_REPLAY_NONE) return {};
    REPRISE_LET(start, rebuild_save(sql, reg.sim.library, player.id,
                                    entries[0].is_played() && first > oldest ? first - 1 : first,
                                    call.cancelled));
    return {};
  }));
  if (entries.empty()) return {};
  for (const HistoryEntry& entry : entries) put_entry(entry, *reply.add_entries());
  if (form == v1::HISTORY_REPLAY_NONE) return {};
  REPRISE_LET(*reply.mutable_replay(), replay_of_history(reg, std::move(start), entries,
                                                         form == v1::HISTORY_REPLAY_LEAN, call));
  return {};
}

Status list_failed_claims(Register& reg, const v1::ListFailedClaimsRequest& request,
                          v1::ListFailedClaimsResponse& reply, const Call& /*call*/) {
  constexpr size_t kPageBytes = size_t{2} << 20U;
  REPRISE_TRY(check_name("player", request.player(), 0));
  REPRISE_LET(const Page page, Page::of(request.page_token(), request.page_size()));
  REPRISE_LET(const TimeRange range, TimeRange::of(request));
  if (!v1::ClaimKind_IsValid(request.kind()))
    return fail("kind: there is no kind ", int{request.kind()});
  const v1::ClaimKind kind = std::max(request.kind(), v1::CLAIM_KIND_FAILED);
  const std::string choose =
      cat("SELECT number FROM failed_claims WHERE number > $1 AND ",
          request.player().empty() ? "$3 = '' AND kind" : "player = $3 AND kind + 0",
          " = $4 ORDER BY number LIMIT $2");
  const std::string fetch =
      cat("SELECT player, summary", request.return_evidence() ? ", evidence" : "",
          " FROM failed_claims WHERE number = $1");
  return reg.store->read([&](Sql& sql) -> Status {
    // Row by row, since a store's client holds all of an answer at once.
    std::vector<int64_t> numbers;
    REPRISE_TRY(sql.run(choose, {page.after, page.size, request.player(), int{kind}},
                        [&](Row row) { numbers.push_back(row[0].number); }));
    size_t bytes = 0;
    int64_t seen = 0;
    for (const int64_t number : numbers) {
      REPRISE_TRY(sql.run(fetch, {number}, [&](Row row) {
        // Messages that follow one another merge.
        const std::string parts = row[1].text() + (row.size() > 2 ? row[2].text() : "");
        bytes += parts.size();
        v1::FailedClaim& claim = *reply.add_claims();
        // A damaged record is listed as far as it can be read, and does not hide the others.
        static_cast<void>(claim.ParseFromString(parts));
        claim.set_player(row[0].text());
        claim.set_kind(kind);
        if (!range.holds(millis_from(claim.time()).value_or(0)))
          reply.mutable_claims()->RemoveLast();
      }));
      if (++seen < page.size && bytes <= kPageBytes) continue;
      reply.set_next_page_token(cat(number));
      break;
    }
    return {};
  });
}

}  // namespace reprise::rpc
