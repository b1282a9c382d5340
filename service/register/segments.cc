#include "service/register/segments.h"

#include <algorithm>

#include "service/register/compression.h"
#include "sim/kernel/schema/codec.h"

namespace reprise {
namespace {

// Reading one entry means unpacking its segment, so that takes no more once it is this long.
constexpr size_t kFullSegmentBytes = size_t{64} << 10U;

// Hashes do not compress, so they stand apart. What is left of each entry is then much like the
// last, once its counter, times and ticks are given as steps from there.
struct Segment {
  std::vector<HistoryEntry> steps;
  Bytes hashes;  // Each entry's state_hash and request, lowest byte first.
};
REPRISE_FIELDS(Segment, "Some entries of one player.", (1, steps), (2, hashes));

constexpr size_t kHashBytes = 16;

// Entries are compacted in runs of this many, or fewer if a checkpoint comes between.
constexpr uint64_t kRun = 128;

bool starts_run(const HistoryEntry& entry) {
  return entry.has_checkpoint || entry.counter % kRun == 0;
}

// What an entry's numbers are counted from.
struct StepBase {
  uint64_t counter = 0;
  int64_t time = 0;
  int64_t arrived = 0;
  Tick tick = {};
};

StepBase base_after(const HistoryEntry& entry) {
  return {entry.counter, entry.time, entry.arrived, entry.tick};
}

// It wraps, so that -1 and then +1 gives back any number.
void shift(HistoryEntry& entry, const StepBase& base, int sign) {
  const auto add = [sign]<class T>(T& number, T by) {
    number = static_cast<T>(static_cast<uint64_t>(number) +
                            (static_cast<uint64_t>(sign) * static_cast<uint64_t>(by)));
  };
  add(entry.counter, base.counter);
  add(entry.time, base.time);
  add(entry.arrived, base.arrived);
  add(entry.tick.count, base.tick.count);
  add(entry.parent_context.judged_at, base.time);
  for (Action& action : entry.actions)
    std::visit([&](auto& done) { add(done.tick.count, base.tick.count); }, action);
}

class SegmentWriter {
 public:
  void add(HistoryEntry entry) {
    if (is_empty()) first_ = entry.counter;
    for (uint64_t* hash : {&entry.state_hash, &entry.request}) {
      for (int byte = 0; byte < 8; ++byte, *hash >>= 8U) hashes_ += static_cast<char>(*hash);
    }
    shift(entry, std::exchange(base_, base_after(entry)), -1);
    Segment one;
    one.steps.push_back(std::move(entry));
    steps_ += encode(one);  // Messages that follow one another merge.
  }

  [[nodiscard]] bool is_empty() const { return hashes_.empty(); }
  [[nodiscard]] bool is_full() const { return steps_.size() + hashes_.size() >= kFullSegmentBytes; }
  [[nodiscard]] uint64_t next_counter() const { return base_.counter + 1; }

  // Writes what it holds, if anything, and starts again.
  Status flush(Sql& sql, std::string_view player) {
    if (is_empty()) return {};
    const std::string plain = steps_ + encode(Segment{.hashes = {hashes_}});
    const std::string packed = compress_tightly(plain);
    const uint64_t first = std::exchange(*this, {}).first_;
    REPRISE_TRY(
        sql.send("INSERT INTO history VALUES ($1, $2, $3, $4, $5) ON CONFLICT (player, counter) DO "
                 "UPDATE SET checksum = $3, entry = $4, unpacked_size = $5",
                 {player, first, checksum_of(player, packed), Blob{packed}, plain.size()}));
    return {};
  }

 private:
  uint64_t first_ = 0;
  StepBase base_;
  std::string steps_;
  std::string hashes_;
};

Status write_segments(Sql& sql, std::string_view player, std::span<const HistoryEntry> entries) {
  SegmentWriter writer;
  for (const HistoryEntry& entry : entries) {
    if (starts_run(entry) || writer.is_full() || entry.counter != writer.next_counter())
      REPRISE_TRY(writer.flush(sql, player));
    writer.add(entry);
  }
  return writer.flush(sql, player);
}

// From the columns counter, checksum, entry and unpacked_size. None if it is damaged.
std::vector<HistoryEntry> entries_in(std::string_view player, Row row) {
  if (row[1].count() != checksum_of(player, row[2].bytes)) return {};
  // Release 1.0.0 gave each entry a plain row of its own.
  if (row[3].number == 0) {
    Result<HistoryEntry> entry = decode<HistoryEntry>(row[2].bytes);
    if (!entry || entry->counter != row[0].count()) return {};
    return {std::move(*entry)};
  }
  Result<Segment> segment = decode<Segment>(decompress(row[2].bytes).value_or(""));
  if (!segment || segment->hashes.data.size() != kHashBytes * segment->steps.size()) return {};
  const char* next = segment->hashes.data.data();
  StepBase base;
  uint64_t counter = row[0].count();
  for (HistoryEntry& entry : segment->steps) {
    shift(entry, base, 1);
    base = base_after(entry);
    if (entry.counter != counter++) return {};
    for (uint64_t* hash : {&entry.state_hash, &entry.request}) {
      for (unsigned bit = 0; bit < 64; bit += 8)
        *hash |= uint64_t{static_cast<uint8_t>(*next++)} << bit;
    }
  }
  return std::move(segment->steps);
}

// Writes the player's run that ends before `end` again as one row, or a few. They stay as
// they are if they are large already, or damaged.
Status compact(Sql& sql, std::string_view player, uint64_t end) {
  constexpr int64_t kMostJoined = int64_t{1} << 20U;
  REPRISE_LET(const int64_t checkpoint,
              sql.number("SELECT counter FROM checkpoints WHERE player = $1 AND counter < $2 "
                         "ORDER BY counter DESC LIMIT 1",
                         {player, end}));
  const uint64_t start = std::max(static_cast<uint64_t>(checkpoint), (end - 1) / kRun * kRun);
  bool is_worth_it = false;
  REPRISE_TRY(
      sql.run("SELECT COUNT(*), CAST(SUM(unpacked_size + LENGTH(entry)) AS BIGINT) FROM history "
              "WHERE player = $1 AND counter >= $2 AND counter < $3",
              {player, start, end},
              [&](Row row) { is_worth_it = row[0].number > 1 && row[1].number <= kMostJoined; }));
  if (!is_worth_it) return {};
  std::vector<HistoryEntry> entries;
  bool is_sound = true;
  REPRISE_TRY(
      sql.run("SELECT counter, checksum, entry, unpacked_size FROM history "
              "WHERE player = $1 AND counter >= $2 AND counter < $3 ORDER BY counter",
              {player, start, end}, [&](Row row) {
                std::vector<HistoryEntry> more = entries_in(player, row);
                is_sound = is_sound && !more.empty();
                std::ranges::move(more, std::back_inserter(entries));
              }));
  if (!is_sound) return {};
  REPRISE_TRY(sql.send("DELETE FROM history WHERE player = $1 AND counter >= $2 AND counter < $3",
                       {player, start, end}));
  return write_segments(sql, player, entries);
}

// The first counters of the first and last rows to read. Sizes are asked for first, since a store's
// client may hold all of an answer at once.
Result<std::pair<int64_t, int64_t>> rows_that_fit(Sql& sql, std::string_view player, uint64_t first,
                                                  size_t most) {
  constexpr int64_t kPageBytes = int64_t{4} << 20U;
  REPRISE_LET(const int64_t start,
              sql.number("SELECT counter FROM history WHERE player = $1 AND counter <= $2 "
                         "ORDER BY counter DESC LIMIT 1",
                         {player, first}));
  // The row after is there to show a gap.
  int64_t end = start;
  int64_t bytes = 0;
  size_t rows = 0;
  bool has_all = false;
  REPRISE_TRY(sql.run(
      "SELECT counter, unpacked_size, CAST(LENGTH(entry) AS BIGINT) FROM history WHERE player = $1 "
      "AND counter >= $2 ORDER BY counter LIMIT $3",
      {player, start, most + 1}, [&](Row row) {
        bytes += std::max(row[1].number, row[2].number);
        if (rows++ == 0 || (!has_all && bytes <= kPageBytes)) end = row[0].number;
        has_all = has_all || row[0].count() >= first + most;
      }));
  return std::pair(start, end);
}

}  // namespace

Status append_history(Sql& sql, std::string_view player, std::span<const HistoryEntry> entries) {
  REPRISE_TRY(write_segments(sql, player, entries));
  for (const HistoryEntry& entry : entries) {
    if (starts_run(entry) && entry.counter > 0) REPRISE_TRY(compact(sql, player, entry.counter));
  }
  return {};
}

Result<std::vector<HistoryEntry>> read_settled(Sql& sql, std::string_view player, uint64_t first,
                                               size_t most) {
  REPRISE_LET(const auto rows, rows_that_fit(sql, player, first, most));
  std::vector<HistoryEntry> entries;
  Status sound;
  REPRISE_TRY(sql.run(
      "SELECT counter, checksum, entry, unpacked_size FROM history WHERE player = $1 AND counter "
      "BETWEEN $2 AND $3 ORDER BY counter",
      {player, rows.first, rows.second}, [&](Row row) {
        if (!sound || entries.size() == most) return;
        const uint64_t expected = first + entries.size();
        if (row[0].count() > expected) {
          sound = broken_history(expected, "the entry is missing");
          return;
        }
        std::vector<HistoryEntry> found = entries_in(player, row);
        // A plain row holds no entry but its own.
        if (found.empty() && (row[3].number != 0 || row[0].count() == expected))
          sound = broken_history(expected, "the entry fails its checksum");
        for (HistoryEntry& entry : found) {
          if (entry.counter == first + entries.size() && entries.size() < most)
            entries.push_back(std::move(entry));
        }
      }));
  REPRISE_TRY(sound);
  return entries;
}

Status replace_settled(Sql& sql, std::string_view player, const HistoryEntry& entry) {
  std::vector<HistoryEntry> segment;
  REPRISE_TRY(
      sql.run("SELECT counter, checksum, entry, unpacked_size FROM history WHERE player = $1 AND "
              "counter <= $2 ORDER BY counter DESC LIMIT 1",
              {player, entry.counter}, [&](Row row) { segment = entries_in(player, row); }));
  SegmentWriter writer;
  for (const HistoryEntry& old : segment) writer.add(old.counter == entry.counter ? entry : old);
  return writer.flush(sql, player);
}

}  // namespace reprise
