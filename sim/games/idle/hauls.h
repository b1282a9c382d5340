// The fast path's view of what a run of successes gives.
//
// A success is quiet if it only adds to counts: it makes no new stack, which could change a check
// for room, no record and nothing that a first step waits for. Quiet successes can be collected
// together and in any order. The others are left to Game::step.
#pragma once

#include "sim/games/idle/rules.h"

namespace reprise::idle {

// Dice are drawn a page at a time: a whole number of the widest vector batches.
inline constexpr int64_t kPage = 3072;

// The start of a buffer that only ever grows.
template <class T>
std::span<T> room_for(std::vector<T>& buffer, size_t size) {
  if (buffer.size() < size) buffer.resize(size);
  return std::span(buffer).first(size);
}

// A window on a stream. Asking again for a part of what it holds draws nothing.
class Tape {
 public:
  std::span<const uint32_t> read(Stream stream, int64_t first, int64_t count);

 private:
  uint64_t name_ = 0;
  int64_t first_ = 0;
  int64_t end_ = 0;
  std::vector<uint32_t> words_;
};

// Consecutive places in a source's dice. A pass uses the first `count` and reads `reach` ahead,
// never past the end of a page, so that the passes after it find their dice on the tapes.
struct Stretch {
  int64_t first = 0;
  int64_t count = 0;
  int64_t reach = 0;

  static constexpr Stretch ahead(int64_t first, int64_t most) {
    const int64_t reach = std::min(most, kPage - (first % kPage));
    return {first, reach, reach};
  }
  [[nodiscard]] std::span<const uint32_t> on(Tape& tape, Stream stream, int64_t each = 1) const {
    return tape.read(stream, first * each, reach * each).first(static_cast<size_t>(count * each));
  }
};

// How many of the draws pass.
int64_t count_passes(std::span<const uint32_t> draws, Chance chance);

// The place of the first draw at or after `from` that is at least `bound`, or draws.size().
size_t seek(std::span<const uint32_t> draws, size_t from, uint64_t bound);

class Hauls {
 public:
  Hauls(const Context& context, State& state) : context_(context), state_(state) {}

  // Takes stock of the running activity. Anything but quiet cycles calls for this again.
  void plan();

  // Whether more of an item would be quiet.
  [[nodiscard]] bool is_quiet(ItemId item) const;

  // How many successes of the stretch come before the first that is not quiet.
  int64_t count_quiet(Stretch successes);

  // Banks what they give, and tells of finds and rare drops. `tick_of(i)` is the tick of the ith.
  template <class TickOf>
  void collect(Stretch successes, TickOf tick_of) {
    gather(successes);
    for (const Stroke& stroke : strokes_) tell(stroke, successes.first, tick_of(stroke.success));
  }

 private:
  struct Track {
    const Table* table = nullptr;
    Stream picks;
    bool doubles = false;
    bool finds = false;
    uint64_t watch = kDraws;  // No lower draw picks a drop that is not quiet.
    uint64_t tell = kDraws;   // No lower draw picks one that someone would hear of.
    Tape pick_tape;
    Tape qty_tape;
  };

  // The weights of one of the fish that a catch can hold.
  struct Scale {
    ItemId fish;
    Stream stream;
    int64_t level = 0;
    uint64_t watch = 0;  // At this level, no lower draw beats the record.
    Tape tape;
  };

  // A stroke of luck: a rare drop or, with no item, a roll for finds that gives something.
  struct Stroke {
    int64_t success = 0;
    Stack drop;
  };

  void add_track(const Table& table, Stream picks, bool doubles, bool finds);
  void plan_scales();
  int64_t count_quiet(Track& track, Stretch successes);
  int64_t count_quiet(Scale& scale, Stretch successes);
  void collect_sure(Track& track, Stretch successes);
  void collect_dense(Track& track, Stretch successes);
  void collect_singly(Track& track, Stretch successes, uint64_t from, bool bank);
  void note(Stroke stroke);
  void gather(Stretch successes);
  void tell(const Stroke& stroke, int64_t first, Tick tick);
  std::span<const uint32_t> doubles(Stretch successes);

  const Context& context_;
  State& state_;
  Hero hero_{context_.content, state_};
  const Activity* source_ = nullptr;
  ItemId awaited_;
  Chance doubling_;
  Tape double_tape_;
  std::vector<Track> tracks_;  // Those past `planned_` are kept for their tapes' memory.
  size_t planned_ = 0;
  std::vector<Scale> scales_;
  std::vector<Stroke> strokes_;  // In the order that stepping would meet them.
  std::vector<uint32_t> scratch_;
  std::vector<uint32_t> amounts_;
};

}  // namespace reprise::idle
