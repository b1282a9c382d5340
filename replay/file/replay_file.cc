#include "replay/file/replay_file.h"

#include <algorithm>
#include <array>

#include "sim/kernel/base/hash.h"
#include "sim/kernel/schema/codec.h"
#include "sim/kernel/schema/wire.h"

namespace reprise {
namespace {

constexpr size_t kChecksumSize = 8;
// Twice the largest pack, which a header may hold beside a save.
constexpr uint64_t kLargestRecord = uint64_t{128} << 20U;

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

// The body of the frame at `offset`, which it moves on. With a `chain`, the checksum is tested.
Result<std::string_view> take_frame(const ByteSource& source, size_t& offset, std::string& scratch,
                                    uint64_t* chain = nullptr) {
  REPRISE_LET(const std::string_view start, source.read(offset, wire::kLongestVarint, scratch));
  std::string_view rest = start;
  uint64_t length = 0;
  const bool has_length = wire::take_shortest_varint(rest, length);
  const size_t first = offset + start.size() - rest.size();
  if (!has_length || length > source.size() - first ||
      source.size() - first - length < kChecksumSize)
    return damaged("it is truncated: the record at byte ", offset,
                   " runs past the end of the file");
  if (length > kLargestRecord)
    return damaged("it is damaged: the record at byte ", offset, " is larger than 128 MiB");
  const auto size = static_cast<size_t>(length);
  REPRISE_LET(const std::string_view frame, source.read(first, size + kChecksumSize, scratch));
  if (chain != nullptr) *chain = hash_bytes(frame.substr(0, size), *chain);
  for (size_t i = 0; chain != nullptr && i < kChecksumSize; ++i) {
    if (static_cast<uint8_t>(frame[size + i]) != static_cast<uint8_t>(*chain >> (8 * i)))
      return damaged("it is damaged: the record at byte ", offset, " fails its checksum");
  }
  offset = first + frame.size();
  return frame.substr(0, size);
}

// A header's first field, read by itself: a later format's header may have fields that this lacks.
uint64_t format_of(std::string_view body) {
  std::array<uint64_t, 4> numbers{};  // The header's tag and length; the field's tag and value.
  for (uint64_t& n : numbers) {
    if (!wire::take_varint(body, n)) return 0;
  }
  return numbers[2] == wire::tag(1, wire::kVarint) ? numbers[3] : 0;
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
  if (const auto* own = std::get_if<SeatCommand>(&record); own != nullptr && own->seat != 0)
    return {.is = Step::Is::kCommand,
            .tick = own->tick,
            .command = own->command.data,
            .seat = own->seat};
  if (const auto* notice = std::get_if<Notice>(&record)) return {Step::Is::kNotice, notice->tick};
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

Result<ReplayFile> ReplayFile::open(ByteSource source) {
  ReplayFile file;
  file.source_ = std::move(source);
  uint64_t chain = 0;
  REPRISE_TRY(file.read_header(chain));
  if (const Status whole = file.read_rest(chain); !whole) {
    if (whole.error().code != ErrorCode::kDamaged) return Failure(whole.error());
    file.damage_ = whole.error().message;
    REPRISE_TRY(file.index_sound_part());
  }
  return file;
}

Status ReplayFile::read_header(uint64_t& chain) {
  std::string scratch;
  REPRISE_LET(const std::string_view start, source_.read(0, kReplayMagic.size() + 1, scratch));
  if (start.empty()) return damaged("it is empty");
  if (kReplayMagic.starts_with(start)) return damaged("it is truncated before its header");
  if (!start.starts_with(kReplayMagic))
    return fail("it is not a replay: it does not begin with a replay's magic number");
  records_begin_ = kReplayMagic.size();
  REPRISE_LET(const std::string_view body, take_frame(source_, records_begin_, scratch, &chain));
  if (const uint64_t format = format_of(body); format > kReplayFormat) {
    return fail_with(ErrorCode::kNotFound, "it is in replay format ", format,
                     ", and this build reads up to ", kReplayFormat);
  }
  REPRISE_LET(header_, decode_as<Header>(body));
  if (header_.format == 0 || !in_range(first_tick()) || !header_.start.state)
    return damaged("its header holds no sound save");
  return {};
}

// Leaves `records_end_` after the last sound record, whatever is wrong past it.
Status ReplayFile::read_rest(uint64_t chain) {
  std::string scratch;
  size_t offset = records_begin_;
  size_t last_record = 0;
  for (records_end_ = offset;; last_record = std::exchange(records_end_, offset)) {
    if (offset == source_.size()) return damaged("it is truncated: it has no end record");
    REPRISE_LET(const std::string_view body, take_frame(source_, offset, scratch, &chain));
    if (holds<Keyframe>(body)) index_.push_back({{}, records_end_});
    if (holds<Upgrade>(body)) upgrades_.push_back(records_end_);
    if (!holds<End>(body)) continue;
    REPRISE_LET(end_, decode_as<End>(body));
    break;
  }
  if (end_->sealed) {
    seal_offset_ = offset;
    if (offset == source_.size()) return damaged("it is truncated: its seal is missing");
    REPRISE_LET(seal_, take_frame(source_, offset, scratch, &chain).and_then(decode_as<Seal>));
  }
  if (offset != source_.size()) return damaged("it goes on after its end, at byte ", offset);
  return check_index(last_record);
}

Status ReplayFile::check_index(size_t last_record) {
  const std::vector<IndexEntry>& listed = end_->index;
  for (size_t i = 0; i < index_.size(); ++i) {
    if (i == listed.size() || listed[i].offset != index_[i].offset)
      return damaged("its index leaves out the keyframe at byte ", index_[i].offset);
  }
  last_tick_ = end_->tick;
  const bool ends_on_keyframe = !listed.empty() && listed.size() == index_.size() &&
                                listed.back().offset == last_record &&
                                listed.back().tick == last_tick_;
  if (!ends_on_keyframe || !in_range(last_tick_) || last_tick_ < first_tick() ||
      !std::ranges::is_sorted(listed, {}, &IndexEntry::tick)) {
    return damaged("its end record does not agree with its keyframes");
  }
  index_ = listed;
  return {};
}

Status ReplayFile::index_sound_part() {
  end_.reset();
  seal_.reset();
  std::string scratch;
  for (IndexEntry& entry : index_) {
    auto offset = static_cast<size_t>(entry.offset);
    REPRISE_LET(const Keyframe keyframe,
                take_frame(source_, offset, scratch).and_then(decode_as<Keyframe>));
    entry.tick = keyframe.save.tick;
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

Result<Record> ReplayFile::take_record(size_t& offset) const {
  const uint64_t place = offset;
  std::string scratch;
  REPRISE_LET(const std::string_view body, take_frame(source_, offset, scratch));
  Result<Record> record = decode<Record>(body);
  if (!record)
    return damaged("the record at byte ", place, " is malformed: ", record.error().message);
  if (const auto* keyframe = std::get_if<Keyframe>(&*record)) {
    const auto entry = std::ranges::lower_bound(index_, place, {}, &IndexEntry::offset);
    if (entry == index_.end() || entry->offset != place || entry->tick != keyframe->save.tick)
      return damaged("the keyframe at byte ", place, " is not the one in the index");
  }
  return record;
}

std::optional<size_t> ReplayFile::keyframe_before(Tick tick) const {
  const auto after = std::ranges::upper_bound(index_, tick, {}, &IndexEntry::tick);
  if (after == index_.begin()) return std::nullopt;
  return static_cast<size_t>(std::prev(after)->offset);
}

std::optional<size_t> ReplayFile::upgrade_before(size_t offset) const {
  const auto after = std::ranges::lower_bound(upgrades_, offset);
  if (after == upgrades_.begin()) return std::nullopt;
  return *std::prev(after);
}

Steps::Steps(const ReplayFile& file, size_t first_record)
    : file_(&file),
      next_record_(std::max(first_record, file.records_begin())),
      rules_version_(file.header().start.rules_version) {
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
    if (next_record_ >= file_->records_end()) {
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
  const size_t offset = next_record_;
  REPRISE_LET(Record record, file_->take_record(next_record_));
  record_ = std::make_shared<const Record>(std::move(record));
  stretch_ = std::get_if<Stretch>(record_.get());
  step_ = single_step(*record_);
  step_.record = record_.get();
  if (stretch_ != nullptr ? !is_sound(*stretch_) : done())
    return damaged("the record at byte ", offset, " is malformed or out of place");
  if (stretch_ != nullptr) {
    next_command_ = next_hash_ = 0;
    command_tick_ = hash_tick_ = stretch_->tick;
  } else if (const auto* upgrade = std::get_if<Upgrade>(record_.get())) {
    rules_version_ = upgrade->rules_version;
  } else if (const auto* keyframe = std::get_if<Keyframe>(record_.get())) {
    rules_version_ = keyframe->save.rules_version;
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
