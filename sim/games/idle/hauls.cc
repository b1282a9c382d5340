#include "sim/games/idle/hauls.h"

namespace reprise::idle {
namespace {

// Sums stop commuting with withdrawals once a stack saturates, so stacks this large are stepped.
constexpr int64_t kBrimming = int64_t{1} << 62U;
// A table that gives something less often than this is searched rather than walked.
constexpr uint64_t kSparseFrom = kDraws - (kDraws / 16);

}  // namespace

std::span<const uint32_t> Tape::read(Stream stream, int64_t first, int64_t count) {
  if (stream.name != name_ || first < first_ || first + count > first_ + std::ssize(words_)) {
    name_ = stream.name;
    first_ = first;
    words_.resize(static_cast<size_t>(count));
    draw_many(stream, first, words_);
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

bool Hauls::is_quiet(const Track& track, const Drop& drop) const {
  return !track.finds && is_quiet(drop.item) && !(drop.rare && context_.hears(Listening::kNotable));
}

void Hauls::add_track(const Table& table, Stream picks, bool doubles, bool finds) {
  if (table.rolls == 0) return;
  if (planned_ == tracks_.size()) tracks_.emplace_back();
  Track& track = tracks_[planned_++];
  track.table = &table;
  track.picks = picks;
  track.doubles = doubles && doubling_.bound != 0;
  track.finds = finds;
  const auto loud =
      std::ranges::find_if(table.drops, [&](const Drop& drop) { return !is_quiet(track, drop); });
  track.watch = loud == table.drops.end() ? kDraws : loud->from;
}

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
  if (const SkillId finder = hero_.finder_of(source)) {
    for (int64_t look = 0, looks = hero_.looks(); look < looks; ++look) {
      add_track(hero_.content.skills[finder].finds, hero_.stream(source, Purpose::kFind, look),
                false, true);
    }
  }
  hero_.each_table(source, [&](const Table& table, Stream picks, bool own) {
    add_track(table, picks, own, false);
  });
}

int64_t Hauls::count_quiet(Track& track, Stretch successes) {
  if (track.watch == kDraws) return successes.count;
  const Table& table = *track.table;
  if (is_sure(table)) return 0;
  const auto draws = successes.on(track.pick_tape, track.picks, table.rolls);
  size_t at = seek(draws, 0, track.watch);
  while (at < draws.size() && is_quiet(track, table.drops[pick(table, draws[at]) - 1])) {
    at = seek(draws, at + 1, track.watch);
  }
  return static_cast<int64_t>(at) / table.rolls;
}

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

std::span<const uint32_t> Hauls::doubles(Stretch successes) {
  return successes.on(double_tape_, hero_.stream(*source_, Purpose::kDouble));
}

// Always the same item in the same quantity, so only doubling is left to chance.
void Hauls::collect_sure(Track& track, Stretch successes) {
  const Drop& drop = track.table->drops.front();
  const int64_t twice = track.doubles ? count_passes(doubles(successes), doubling_) : 0;
  obtain(state_, drop.item, (successes.count + twice) * track.table->rolls * drop.qty.least);
}

// One pass for each drop, with no branch that depends on the dice.
void Hauls::collect_dense(Track& track, Stretch successes) {
  const Table& table = *track.table;
  const auto rolls = static_cast<size_t>(table.rolls);
  const auto picks = successes.on(track.pick_tape, track.picks, table.rolls);
  const auto twice = track.doubles ? doubles(successes) : std::span<const uint32_t>();
  for (size_t place = 0; place < table.drops.size(); ++place) {
    const Drop& drop = table.drops[place];
    const uint64_t until = place + 1 < table.drops.size() ? table.drops[place + 1].from : kDraws;
    int64_t units = 0;
    if (drop.qty.least == drop.qty.most && !track.doubles) {
      units = drop.qty.least * (count_passes(picks, {until}) - count_passes(picks, {drop.from}));
    } else {
      const auto amounts = successes.on(track.qty_tape, quantities_of(track.picks), table.rolls);
      for (size_t i = 0; i < picks.size(); ++i) {
        const int64_t times = track.doubles && doubling_.passes(twice[i / rolls]) ? 2 : 1;
        units += int64_t{picks[i] - drop.from < until - drop.from} * times *
                 within(drop.qty, amounts[i]);
      }
    }
    obtain(state_, drop.item, units);
  }
}

void Hauls::collect_sparse(Track& track, Stretch successes) {
  const Table& table = *track.table;
  const auto picks = successes.on(track.pick_tape, track.picks, table.rolls);
  const uint64_t something = table.drops.front().from;
  for (size_t at = seek(picks, 0, something); at < picks.size();
       at = seek(picks, at + 1, something)) {
    const Drop& drop = table.drops[pick(table, picks[at]) - 1];
    const int64_t qty =
        within(drop.qty, quantities_of(track.picks), (successes.first * table.rolls) + at);
    const size_t success = at / static_cast<size_t>(table.rolls);
    obtain(state_, drop.item,
           track.doubles && doubling_.passes(doubles(successes)[success]) ? 2 * qty : qty);
  }
}

void Hauls::collect(Stretch successes) {
  if (successes.count == 0) return;
  for (Track& track : std::span(tracks_).first(planned_)) {
    if (track.finds) continue;
    const Drop& first = track.table->drops.front();
    if (is_sure(*track.table) && first.qty.least == first.qty.most) {
      collect_sure(track, successes);
    } else if (first.from < kSparseFrom) {
      collect_dense(track, successes);
    } else {
      collect_sparse(track, successes);
    }
  }
}

}  // namespace reprise::idle
