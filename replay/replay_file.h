// Reading a replay: its records, and the steps that they hold. Nothing here runs a game.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "replay/records.h"
#include "sim/kernel/result.h"

namespace reprise {

bool is_replay(std::string_view bytes);

// Views its bytes, which must outlive it.
class ReplayFile {
 public:
  // Reads as far as the last whole record, and fails only if not even the header is sound.
  static Result<ReplayFile> open(std::string_view bytes);

  [[nodiscard]] const Header& header() const { return header_; }
  // Nothing if the file is damaged.
  [[nodiscard]] const std::optional<End>& end() const { return end_; }
  // Fails for a damaged file, saying where it is damaged and how far it is sound.
  [[nodiscard]] Status require_whole() const;
  [[nodiscard]] Tick first_tick() const { return header_.start.tick; }
  [[nodiscard]] Tick last_tick() const { return last_tick_; }

  [[nodiscard]] const std::optional<Seal>& seal() const { return seal_; }
  [[nodiscard]] std::string_view sealed_bytes() const { return sealed_bytes_; }

  // The records between the header and the end.
  [[nodiscard]] size_t record_count() const { return frames_.size(); }
  [[nodiscard]] Result<Record> record(size_t index) const;
  // The record of the last keyframe at or before `tick`.
  [[nodiscard]] std::optional<size_t> keyframe_before(Tick tick) const;
  // The last upgrade among the records before this one.
  [[nodiscard]] std::optional<size_t> upgrade_before(size_t index) const;

 private:
  struct Frame {
    size_t offset;
    std::string_view body;
  };

  ReplayFile() = default;
  Status read_ending(std::string_view bytes);
  Status index_sound_part();

  Header header_;
  std::vector<Frame> frames_;
  std::vector<IndexEntry> index_;
  std::optional<End> end_;
  std::optional<Seal> seal_;
  std::string_view sealed_bytes_;
  std::string damage_;
  Tick last_tick_;
};

// One thing that a replay says happened, or was so.
struct Step {
  enum class Is : uint8_t {
    kCommand,
    kServerCommand,
    kEpochMove,
    kUpgrade,
    kHash,
    kKeyframe,
    kNothing
  };

  Is is = Is::kNothing;
  Tick tick;
  std::string_view command;
  uint64_t hash = 0;                 // Of a hash, or of a keyframe's state.
  const Changes* changes = nullptr;  // With a hash, at the `fields` level.
  const Record* record = nullptr;

  [[nodiscard]] bool is_action() const { return is < Is::kHash; }
  [[nodiscard]] bool is_mark() const { return is == Is::kHash || is == Is::kKeyframe; }
};

// A replay's steps in order. A copy goes on from the same place by itself.
class Steps {
 public:
  static Result<Steps> from(const ReplayFile& file, size_t first_record = 0);

  [[nodiscard]] bool done() const { return step_.is == Step::Is::kNothing; }
  // Valid until `next`.
  [[nodiscard]] const Step& get() const { return step_; }
  Status next();

 private:
  Steps(const ReplayFile& file, size_t first_record);
  Status load_record();
  bool next_in_stretch();

  const ReplayFile* file_;
  size_t next_record_;
  std::shared_ptr<const Record> record_;
  const Stretch* stretch_ = nullptr;
  size_t next_command_ = 0;
  size_t next_hash_ = 0;
  Tick command_tick_;
  Tick hash_tick_;
  Step step_;
};

}  // namespace reprise
