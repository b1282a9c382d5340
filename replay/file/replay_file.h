// Reading a replay: its records, and the steps that they hold. Nothing here runs a game.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "replay/file/byte_source.h"
#include "replay/file/records.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/base/result.h"

namespace reprise {

// It holds one record at a time, and the places of the keyframes. A record is known by its offset.
class ReplayFile {
 public:
  // Reads as far as the last whole record, and fails only if not even the header is sound.
  static Result<ReplayFile> open(ByteSource source);
  // The bytes must outlive it.
  static Result<ReplayFile> open(std::string_view bytes) { return open(ByteSource(bytes)); }

  [[nodiscard]] const Header& header() const { return header_; }
  // Nothing if the file is damaged.
  [[nodiscard]] const std::optional<End>& end() const { return end_; }
  // Fails for a damaged file, saying where it is damaged and how far it is sound.
  [[nodiscard]] Status require_whole() const;
  [[nodiscard]] Tick first_tick() const { return header_.start.tick; }
  [[nodiscard]] Tick last_tick() const { return last_tick_; }

  [[nodiscard]] const std::optional<Seal>& seal() const { return seal_; }
  // All that the seal is over, which may be a view of `scratch`.
  Result<std::string_view> sealed_bytes(std::string& scratch) const {
    return source_.read(0, seal_offset_, scratch);
  }

  // The records between the header and the end lie from the one offset up to the other.
  [[nodiscard]] size_t records_begin() const { return records_begin_; }
  [[nodiscard]] size_t records_end() const { return records_end_; }
  // Moves `offset` on to the next.
  Result<Record> take_record(size_t& offset) const;
  // The last keyframe at or before `tick`.
  [[nodiscard]] std::optional<size_t> keyframe_before(Tick tick) const;
  // The last upgrade before this record.
  [[nodiscard]] std::optional<size_t> upgrade_before(size_t offset) const;

 private:
  ReplayFile() = default;
  Status read_header(uint64_t& chain);
  Status read_rest(uint64_t chain);
  Status check_index(size_t last_record);
  Status index_sound_part();

  ByteSource source_;
  Header header_;
  size_t records_begin_ = 0;
  size_t records_end_ = 0;
  std::vector<IndexEntry> index_;
  std::vector<size_t> upgrades_;
  std::optional<End> end_;
  std::optional<Seal> seal_;
  size_t seal_offset_ = 0;
  std::string damage_;
  Tick last_tick_;
};

// One thing that a replay says happened, or was so.
struct Step {
  enum class Is : uint8_t {
    kCommand,
    kServerCommand,
    kNotice,
    kEpochMove,
    kUpgrade,
    kHash,
    kKeyframe,
    kNothing
  };

  Is is = Is::kNothing;
  Tick tick;
  std::string_view command;
  uint64_t hash = 0;                      // Of a hash, or of a keyframe's state.
  const FieldChanges* changes = nullptr;  // With a hash, at the `fields` level.
  const Record* record = nullptr;
  uint32_t seat = 0;  // Of a command in a room.

  [[nodiscard]] bool is_action() const { return is < Is::kHash; }
  [[nodiscard]] bool is_mark() const { return is == Is::kHash || is == Is::kKeyframe; }
  // Whether it ends the history's entry that has this tick and hash. Entries may share a tick.
  [[nodiscard]] bool ends_entry(int64_t last_tick, std::string_view state_hash) const {
    return is == Is::kHash && tick.count == last_tick && to_hex(hash) == state_hash;
  }
};

// A replay's steps in order. A copy goes on from the same place by itself.
class Steps {
 public:
  // From the keyframe at that offset, or else from the first.
  static Result<Steps> from(const ReplayFile& file, size_t first_record = 0);

  [[nodiscard]] bool done() const { return step_.is == Step::Is::kNothing; }
  // Valid until `next`.
  [[nodiscard]] const Step& get() const { return step_; }
  // Of the rules that this step's command or keyframe is written in, or that it upgrades to.
  [[nodiscard]] uint32_t rules_version() const { return rules_version_; }
  Status next();

 private:
  Steps(const ReplayFile& file, size_t first_record);
  Status load_record();
  bool next_in_stretch();

  const ReplayFile* file_;
  size_t next_record_;
  uint32_t rules_version_;
  std::shared_ptr<const Record> record_;
  const Stretch* stretch_ = nullptr;
  size_t next_command_ = 0;
  size_t next_hash_ = 0;
  Tick command_tick_;
  Tick hash_tick_;
  Step step_;
};

}  // namespace reprise
