#include "replay/replay_file.h"

#include <algorithm>

#include "sim/kernel/codec.h"
#include "sim/kernel/hash.h"
#include "sim/kernel/wire.h"

namespace reprise {
namespace {

constexpr size_t kChecksumSize = 8;

template <class... Parts>
Failure damaged(const Parts&... parts) {
  return fail_with(ErrorCode::kDamaged, parts...);
}

// A record's first byte is the tag of what it holds, so it can be told without decoding it.
template <class T>
bool holds(std::string_view body) {
  static const char kTag = encode(Record(T{}))[0];
  return body.starts_with(kTag);
}

template <class T>
Result<T> decode_as(std::string_view body) {
  Result<Record> record = decode<Record>(body);
  if (!record) return damaged("a record is malformed: ", record.error().message);
  if (T* held = std::get_if<T>(&*record)) return std::move(*held);
  return damaged("the ", kTypeOf<T>.name, " record is missing");
}

Result<std::string_view> take_frame(std::string_view& rest, size_t offset, uint64_t& chain) {
  uint64_t length = 0;
  std::string_view body;
  std::string_view stored;
  if (!wire::take_shortest_varint(rest, length) || !wire::take_bytes(rest, length, body) ||
      !wire::take_bytes(rest, kChecksumSize, stored)) {
    return damaged("it is truncated: the record at byte ", offset,
                   " runs past the end of the file");
  }
  chain = hash_bytes(body, chain);
  for (size_t i = 0; i < kChecksumSize; ++i) {
    if (static_cast<uint8_t>(stored[i]) != static_cast<uint8_t>(chain >> (8 * i))) {
      return damaged("it is damaged: the record at byte ", offset, " fails its checksum");
    }
  }
  return body;
}

bool in_range(Tick tick) { return tick >= Tick{0} && tick <= kLastTick; }

bool gaps_fit(Tick from, const std::vector<uint64_t>& gaps) {
  auto room = static_cast<uint64_t>((kLastTick - from).count);
  return std::ranges::all_of(gaps,
                             [&](uint64_t gap) { return gap <= std::exchange(room, room - gap); });
}

bool is_sound(const Stretch& s) {
  return in_range(s.tick) && s.commands.size() == s.command_gaps.size() &&
         s.hashes.size() == s.hash_gaps.size() &&
         (s.changes.empty() || s.changes.size() == s.hashes.size()) &&
         gaps_fit(s.tick, s.command_gaps) && gaps_fit(s.tick, s.hash_gaps) &&
         std::ranges::all_of(s.commands,
                             [&](uint32_t index) { return index < s.dictionary.size(); });
}

// The step of a record that holds just one.
Step single_step(const Record& record) {
  if (const auto* server = std::get_if<ServerCommand>(&record))
    return {Step::Is::kServerCommand, server->tick, server->command.data};
  if (const auto* move = std::get_if<EpochMove>(&record); move != nullptr && move->epoch.valid())
    return {Step::Is::kEpochMove, move->tick};
  if (const auto* upgrade = std::get_if<Upgrade>(&record))
    return {Step::Is::kUpgrade, upgrade->tick};
  if (const auto* keyframe = std::get_if<Keyframe>(&record);
      keyframe != nullptr && keyframe->save.state) {
    return {Step::Is::kKeyframe, keyframe->save.tick, {}, hash_bytes(keyframe->save.state->data)};
  }
  return {};
}

}  // namespace

bool is_replay(std::string_view bytes) {
  return !bytes.empty() && kReplayMagic.starts_with(bytes.substr(0, 4));
}

Result<ReplayFile> ReplayFile::open(std::string_view bytes) {
  if (bytes.empty()) return damaged("it is empty");
  if (kReplayMagic.starts_with(bytes)) return damaged("it is truncated before its header");
  if (!bytes.starts_with(kReplayMagic))
    return fail("it is not a replay: it does not begin with a replay's magic number");
  std::string_view rest = bytes.substr(kReplayMagic.size());
  uint64_t chain = 0;
  REPRISE_LET(const std::string_view first, take_frame(rest, kReplayMagic.size(), chain));
  ReplayFile file;
  REPRISE_LET(file.header_, decode_as<Header>(first));
  if (file.header_.format != kReplayFormat) {
    return fail_with(ErrorCode::kNotFound, "it is in replay format ", file.header_.format,
                     ", and this build reads ", kReplayFormat);
  }
  if (!in_range(file.first_tick()) || !file.header_.start.state)
    return damaged("its header holds no sound save");
  while (!rest.empty() && file.damage_.empty()) {
    const size_t offset = bytes.size() - rest.size();
    if (const Result<std::string_view> body = take_frame(rest, offset, chain)) {
      file.frames_.push_back({offset, *body});
    } else {
      file.damage_ = body.error().message;
    }
  }
  const Status ending = file.read_ending(bytes);
  if (!ending && file.damage_.empty()) file.damage_ = ending.error().message;
  if (!file.damage_.empty()) REPRISE_TRY(file.index_sound_part());
  return file;
}

Status ReplayFile::read_ending(std::string_view bytes) {
  const auto found = std::ranges::find_if(frames_, holds<End>, &Frame::body);
  const std::vector<Frame> ending(found, frames_.end());
  frames_.erase(found, frames_.end());
  if (ending.empty()) return damaged("it is truncated: it has no end record");
  REPRISE_LET(end_, decode_as<End>(ending[0].body));
  if (end_->sealed && ending.size() == 1) return damaged("it is truncated: its seal is missing");
  if (ending.size() > (end_->sealed ? 2U : 1U)) return damaged("it has records after its end");
  if (end_->sealed) {
    REPRISE_LET(seal_, decode_as<Seal>(ending[1].body));
    sealed_bytes_ = bytes.substr(0, ending[1].offset);
  }
  last_tick_ = end_->tick;
  index_ = end_->index;
  size_t listed = 0;
  for (const Frame& frame : frames_) {
    if (!holds<Keyframe>(frame.body)) continue;
    if (listed == index_.size() || index_[listed].offset != frame.offset) {
      return damaged("its index leaves out the keyframe at byte ", frame.offset);
    }
    ++listed;
  }
  const bool ends_on_keyframe = listed > 0 && listed == index_.size() &&
                                index_.back().offset == frames_.back().offset &&
                                index_.back().tick == last_tick_;
  if (!ends_on_keyframe || !in_range(last_tick_) || last_tick_ < first_tick() ||
      !std::ranges::is_sorted(index_, {}, &IndexEntry::tick)) {
    return damaged("its end record does not agree with its keyframes");
  }
  return {};
}

Status ReplayFile::index_sound_part() {
  end_.reset();
  seal_.reset();
  index_.clear();
  for (const Frame& frame : frames_) {
    if (!holds<Keyframe>(frame.body)) continue;
    REPRISE_LET(const Keyframe keyframe, decode_as<Keyframe>(frame.body));
    index_.push_back({keyframe.save.tick, frame.offset});
  }
  last_tick_ = first_tick();
  REPRISE_LET(Steps steps, Steps::from(*this));
  while (!steps.done()) {
    last_tick_ = steps.get().tick;
    REPRISE_TRY(steps.next());
  }
  return {};
}

Status ReplayFile::require_whole() const {
  if (end_) return {};
  return damaged(damage_, ". It is sound up to tick ", last_tick_.count,
                 ", and `reprise repair` keeps that much");
}

Result<Record> ReplayFile::record(size_t index) const {
  const Frame& frame = frames_[index];
  Result<Record> record = decode<Record>(frame.body);
  if (!record)
    return damaged("the record at byte ", frame.offset, " is malformed: ", record.error().message);
  if (const auto* keyframe = std::get_if<Keyframe>(&*record)) {
    const auto entry =
        std::ranges::lower_bound(index_, uint64_t{frame.offset}, {}, &IndexEntry::offset);
    if (entry == index_.end() || entry->offset != frame.offset ||
        entry->tick != keyframe->save.tick) {
      return damaged("the keyframe at byte ", frame.offset, " is not the one in the index");
    }
  }
  return record;
}

std::optional<size_t> ReplayFile::keyframe_before(Tick tick) const {
  const auto after = std::ranges::upper_bound(index_, tick, {}, &IndexEntry::tick);
  if (after == index_.begin()) return std::nullopt;
  const auto offset = static_cast<size_t>(std::prev(after)->offset);
  return static_cast<size_t>(std::ranges::lower_bound(frames_, offset, {}, &Frame::offset) -
                             frames_.begin());
}

std::optional<size_t> ReplayFile::upgrade_before(size_t index) const {
  while (index-- > 0) {
    if (holds<Upgrade>(frames_[index].body)) return index;
  }
  return std::nullopt;
}

Steps::Steps(const ReplayFile& file, size_t first_record)
    : file_(&file), next_record_(first_record) {
  step_.tick = file.first_tick();
}

Result<Steps> Steps::from(const ReplayFile& file, size_t first_record) {
  Steps steps(file, first_record);
  REPRISE_TRY(steps.next());
  return steps;
}

Status Steps::next() {
  const Tick before = step_.tick;
  while (stretch_ == nullptr || !next_in_stretch()) {
    if (next_record_ == file_->record_count()) {
      step_ = {.tick = before};
      return {};
    }
    REPRISE_TRY(load_record());
    if (stretch_ == nullptr) break;
  }
  if (step_.tick < before || step_.tick > kLastTick)
    return damaged("its records are out of order after tick ", before.count);
  return {};
}

Status Steps::load_record() {
  REPRISE_LET(Record record, file_->record(next_record_++));
  record_ = std::make_shared<const Record>(std::move(record));
  stretch_ = std::get_if<Stretch>(record_.get());
  step_ = single_step(*record_);
  step_.record = record_.get();
  if (stretch_ != nullptr ? !is_sound(*stretch_) : done())
    return damaged("record ", next_record_, " is malformed or out of place");
  if (stretch_ != nullptr) {
    next_command_ = next_hash_ = 0;
    command_tick_ = hash_tick_ = stretch_->tick;
  }
  return {};
}

bool Steps::next_in_stretch() {
  const auto following = [](Tick last, const std::vector<uint64_t>& gaps, size_t index) {
    return index < gaps.size() ? last + Tick{static_cast<int64_t>(gaps[index])} : Tick{kMaxInt64};
  };
  const Tick command_at = following(command_tick_, stretch_->command_gaps, next_command_);
  const Tick hash_at = following(hash_tick_, stretch_->hash_gaps, next_hash_);
  if (std::min(command_at, hash_at) > kLastTick) return false;
  if (command_at <= hash_at) {
    command_tick_ = command_at;
    step_ = {Step::Is::kCommand, command_at,
             stretch_->dictionary[stretch_->commands[next_command_++]].data};
    return true;
  }
  hash_tick_ = hash_at;
  step_ = {Step::Is::kHash,
           hash_at,
           {},
           stretch_->hashes[next_hash_],
           stretch_->changes.empty() ? nullptr : &stretch_->changes[next_hash_]};
  ++next_hash_;
  return true;
}

}  // namespace reprise
