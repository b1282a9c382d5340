// Writing a replay from its steps, as a stream: what has been written is sound at every record.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "replay/file/records.h"
#include "replay/file/replay_file.h"

namespace reprise {

using Signer = std::function<Seal(std::string_view bytes)>;

class ReplayWriter {
 public:
  explicit ReplayWriter(const Header& header);

  // Steps come in the order of their ticks.
  void command(Tick tick, std::string_view command);
  void hash(Tick tick, uint64_t hash, const FieldChanges* changes);
  void add(const Record& record);
  void copy(const Step& step);

  // Adds the last keyframe, and the end with its index and hash filled in. A signer must be given
  // the whole file, so it cannot be used after `take`.
  void finish(Save last, End end, const Signer& signer = {});

  // Ends the open record, so that `take` holds everything so far.
  void flush();
  // The bytes written since the last call.
  std::string take();
  [[nodiscard]] size_t size() const { return taken_ + out_.size(); }

 private:
  void frame(const Record& record);
  void prepare_stretch(Tick tick, bool for_command);

  std::string out_{kReplayMagic};
  size_t taken_ = 0;
  uint64_t chain_ = 0;
  std::vector<IndexEntry> index_;
  Stretch stretch_;
  std::map<std::string, uint32_t, std::less<>> dictionary_;
  Tick command_tick_;
  Tick hash_tick_;
  size_t stretch_weight_ = 0;
};

}  // namespace reprise
