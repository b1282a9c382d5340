// Where this has to restate a rule, a comment says which, and "advance equals stepping on random
// packs", in tests/games/idle/advance_test.cc, holds the two equal.
#include "sim/games/idle/hauls.h"

#include "sim/games/idle/tally.h"

namespace reprise::idle {
namespace {

// Sums stop commuting with withdrawals once a stack saturates, so stacks this large are stepped.
constexpr int64_t kBrimming = int64_t{1} << 62U;
// A table that gives something less often than this is searched rather than walked.
constexpr uint64_t kSparseFrom = kDraws - (kDraws / 16);

// The least draw that picks a drop that `wanted` passes.
template <class Wanted>
uint64_t first_draw(const Table& table, Wanted wanted) {
  const auto found = std::ranges::find_if(table.drops, wanted);
  return found == table.drops.end() ? kDraws : found->from;
}

}  // namespace

std::span<const uint32_t> Tape::read(Stream stream, int64_t first, int64_t count) {
  if (stream.name != name_ || first < first_ || first + count > end_) {
    name_ = stream.name;
    first_ = first;
    end_ = first + count;
    draw_many(stream, first, room_for(words_, static_cast<size_t>(count)));
  }
  return std::span(words_).subspan(static_cast<size_t>(first - first_), static_cast<size_t>(count));
}

int64_t count_passes(std::span<const uint32_t> draws, Chance chance) {
  if (chance.certain()) return std::ssize(draws);
  return static_cast<int64_t>(count_below(draws, static_cast<uint32_t>(chance.bound)));
}

size_t seek(std::span<const uint32_t> draws, size_t from, uint64_t bound) {
  if (bound >= kDraws) return draws.size();
  return from + find_at_least(draws.subspan(from), static_cast<uint32_t>(bound));
}

bool Hauls::is_quiet(ItemId item) const {
  return item != awaited_ && state_.bank[item] > 0 && state_.bank[item] < kBrimming;
}

void Hauls::add_track(const Table& table, Stream picks, bool doubles, bool finds) {
  if (table.rolls == 0) return;
  if (planned_ == tracks_.size()) tracks_.emplace_back();
  Track& track = tracks_[planned_++];
  track.table = &table;
  track.picks = picks;
  track.doubles = doubles && doubling_.bound != 0;
  track.finds = finds;
  track.watch = first_draw(table, [&](const Drop& drop) { return !is_quiet(drop.item); });
  const bool heard = context_.hears(Listening::kNotable);
  track.tell = first_draw(table, [&](const Drop& drop) { return heard && drop.rare; });
}

// Restates which dice `record_catch` reads, for the most fish that `take_haul` could give.
void Hauls::plan_scales() {
  std::vector<Stack> most;
  hero_.each_table(*source_, [&](const Table& table, Stream /*picks*/, bool own) {
    const int64_t times = table.rolls * (own && doubling_.bound != 0 ? 2 : 1);
    for (const Drop& drop : table.drops) {
      if (hero_.content.items[drop.item].grams.most > 0)
        merge(most, drop.item, drop.qty.most * times);
    }
  });
  for (const Stack& fish : most) {
    for (int64_t i = 0; i < std::min(fish.qty, kMostWeighed); ++i) {
      scales_.push_back({fish.item, hero_.weights(*source_, fish.item, i)});
    }
  }
}

void Hauls::plan() {
  const Activity& source = hero_.content.activities[state_.action->activity];
  // Only commands change the god, the hall and the wares, so these last as long as the activity.
  if (std::exchange(source_, &source) != &source) {
    doubling_ = hero_.doubling(source);
    scales_.clear();
    if (source.weighs) plan_scales();
  }
  const FirstStep* step = hero_.next_step();
  awaited_ = step == nullptr ? ItemId{} : step->item;
  planned_ = 0;
  hero_.each_table(source, [&](const Table& table, Stream picks, bool own) {
    add_track(table, picks, own, false);
  });
  hero_.each_look(source,
                  [&](const Table& finds, Stream picks) { add_track(finds, picks, false, true); });
}

// Restates which draws `roll` reads, as do the three ways to collect.
int64_t Hauls::count_quiet(Track& track, Stretch successes) {
  if (track.watch == kDraws) return successes.count;
  const Table& table = *track.table;
  if (is_sure(table)) return 0;
  const auto draws = successes.on(track.pick_tape, track.picks, table.rolls);
  size_t at = seek(draws, 0, track.watch);
  while (at < draws.size() && is_quiet(table.drops[pick(table, draws[at]) - 1].item)) {
    at = seek(draws, at + 1, track.watch);
  }
  return static_cast<int64_t>(at) / table.rolls;
}

// Restates that `record_catch` does nothing with a fish that is no heavier than the best.
int64_t Hauls::count_quiet(Scale& scale, Stretch successes) {
  const int64_t level = hero_.level(source_->skill);
  if (std::exchange(scale.level, level) != level) scale.watch = 0;
  const Range band = hero_.content.items[scale.fish].grams;
  const int64_t best = hero_.best_grams(scale.fish);
  const auto draws = successes.on(scale.tape, scale.stream);
  size_t at = seek(draws, 0, scale.watch);
  while (at < draws.size() && weigh(hero_.content, *source_, level, band, draws[at]) <= best) {
    scale.watch = uint64_t{draws[at]} + 1;
    at = seek(draws, at + 1, scale.watch);
  }
  return static_cast<int64_t>(at);
}

int64_t Hauls::count_quiet(Stretch successes) {
  for (size_t i = 0; i < planned_ && successes.count > 0; ++i) {
    successes.count = count_quiet(tracks_[i], successes);
  }
  for (size_t i = 0; i < scales_.size() && successes.count > 0; ++i) {
    successes.count = count_quiet(scales_[i], successes);
  }
  return successes.count;
}

// Restates the draw by which `take_haul` doubles a success. Each way to collect restates the
// doubling.
std::span<const uint32_t> Hauls::doubles(Stretch successes) {
  return successes.on(double_tape_, hero_.stream(*source_, Purpose::kDouble));
}

// Always the same item in the same quantity, so only doubling is left to chance.
void Hauls::collect_sure(Track& track, Stretch successes) {
  const Drop& drop = track.table->drops.front();
  const int64_t twice = track.doubles ? count_passes(doubles(successes), doubling_) : 0;
  obtain(state_, drop.item, (successes.count + twice) * track.table->rolls * drop.qty.least);
}

// A pass for each drop, and another for the successes that count twice. Restates `pick` and
// `within`.
void Hauls::collect_dense(Track& track, Stretch successes) {
  const Table& table = *track.table;
  std::span<const uint32_t> twice =
      track.doubles ? doubles(successes) : std::span<const uint32_t>();
  if (table.rolls > 1) {
    scratch_.clear();
    for (const uint32_t draw : twice)
      scratch_.insert(scratch_.end(), static_cast<size_t>(table.rolls), draw);
    twice = scratch_;
  }
  const auto amounts = [&] {
    return successes.on(track.qty_tape, quantities_of(track.picks), table.rolls);
  };
  // Any draws will do where they decide nothing.
  const auto picks =
      is_sure(table) ? amounts() : successes.on(track.pick_tape, track.picks, table.rolls);
  for (size_t place = 0; place < table.drops.size(); ++place) {
    const Drop& drop = table.drops[place];
    const uint64_t until = place + 1 < table.drops.size() ? table.drops[place + 1].from : kDraws;
    if (until == drop.from) continue;
    const Filter picked{picks, static_cast<uint32_t>(drop.from), static_cast<uint32_t>(until - 1)};
    const auto sum = [&](const Filter& also) {
      return tally(width(drop.qty) == 1 ? picks : amounts(), drop.qty.least, width(drop.qty),
                   picked, also);
    };
    obtain(state_, drop.item, sum({picks}));
    if (track.doubles)
      obtain(state_, drop.item, sum({twice, 0, static_cast<uint32_t>(doubling_.bound - 1)}));
  }
}

// Goes through the draws from a bound up, one by one. Restates which drops `take_haul` tells of.
void Hauls::collect_singly(Track& track, Stretch successes, uint64_t from, bool bank) {
  if (from == kDraws) return;
  const Table& table = *track.table;
  const auto picks = successes.on(track.pick_tape, track.picks, table.rolls);
  const size_t count = sift(picks, static_cast<uint32_t>(from), room_for(scratch_, picks.size()));
  const std::span<const uint32_t> places = std::span(scratch_).first(count);
  const auto rolls = static_cast<uint32_t>(table.rolls);
  if (track.finds) {
    for (const uint32_t at : places) note({at / rolls});
    return;
  }
  // Quantities first, in a loop that is free to overlap their long calculations.
  room_for(amounts_, count);
  if (std::ranges::any_of(table.drops, [](const Drop& drop) { return width(drop.qty) > 1; })) {
    const Stream stream = quantities_of(track.picks);
    for (size_t i = 0; i < count; ++i)
      amounts_[i] = stream.draw((successes.first * rolls) + places[i]);
  }
  const auto twice = track.doubles && count > 0 ? doubles(successes) : std::span<const uint32_t>();
  for (size_t i = 0; i < count; ++i) {
    const uint32_t draw = picks[places[i]];
    const uint32_t success = places[i] / rolls;
    const Drop& drop = table.drops[pick(table, draw) - 1];
    const int64_t qty = within(drop.qty, amounts_[i]) *
                        (1 + int64_t{track.doubles && doubling_.passes(twice[success])});
    if (bank) obtain(state_, drop.item, qty);
    if (draw >= track.tell && drop.rare) note({success, {drop.item, qty}});
  }
}

void Hauls::note(Stroke stroke) {
  const auto place = std::ranges::upper_bound(strokes_, stroke.success, {}, &Stroke::success);
  const bool noted =
      place != strokes_.begin() && place[-1].success == stroke.success && !place[-1].drop.item;
  if (!noted) strokes_.insert(place, stroke);
}

void Hauls::gather(Stretch successes) {
  strokes_.clear();
  if (successes.count == 0) return;
  for (Track& track : std::span(tracks_).first(planned_)) {
    const Drop& first = track.table->drops.front();
    if (track.finds || first.from >= kSparseFrom) {
      collect_singly(track, successes, first.from, true);
    } else if (is_sure(*track.table) && width(first.qty) == 1) {
      collect_sure(track, successes);
    } else {
      collect_dense(track, successes);
      collect_singly(track, successes, track.tell, false);
    }
  }
}

void Hauls::tell(const Stroke& stroke, int64_t first, Tick tick) {
  const Context then{context_.content, tick, context_.listener};
  if (stroke.drop.item) {
    announce(then, RareDrop{state_.action->activity, stroke.drop.item, stroke.drop.qty});
  } else {
    roll_finds(then, state_, first + stroke.success);
  }
}

}  // namespace reprise::idle
