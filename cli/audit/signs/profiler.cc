#include "cli/audit/signs/profiler.h"

#include <algorithm>

#include "replay/run/clock.h"
#include "sim/kernel/base/hash.h"

namespace reprise::signs {

Profiler::Profiler(std::string player, Dates dates, KeepSheet keep_sheet)
    : profile_{{std::move(player)}}, dates_(dates), keep_sheet_(std::move(keep_sheet)) {}

Status Profiler::read(const Replay& replay, std::span<const Entry> entries) {
  REPRISE_TRY(replay.file.require_whole());
  REPRISE_LET(Playback playback, Playback::begin(replay));
  REPRISE_LET(Steps steps, Steps::from(replay.file));
  Runner& runner = playback.runner();
  REPRISE_LET(const uint64_t first_hash, runner.state_hash());
  if (!previous_ || previous_->tick != runner.tick() || first_hash != last_hash_ ||
      entries.front().is_restore)
    begin_run(runner, first_hash);
  sheet_.is_upload = entries.front().is_upload;
  epoch_ = runner.envelope().epoch.millis();
  runner.listen({.hear_chance = [this](Tick tick, const Chance& chance) {
    if (const Bookmark place = place_of(tick); dates_.hold(place)) luck_.add(chance, place);
  }});
  for (const Entry& entry : entries) REPRISE_TRY(follow(entry, playback, steps));

  if (const std::optional<Playback::Fault>& fault = playback.fault()) {
    FailedClaim failed{.passage = {place_of(fault->earliest_tick), place_of(fault->tick)},
                       .error = "the replay's hashes are not what its commands make"};
    if (!playback.refusals().empty()) failed.refusal = playback.refusals().front();
    add(failed);
  }
  REPRISE_LET(last_hash_, runner.state_hash());
  REPRISE_LET(profile_.who.scores, runner.scores());
  return {};
}

void Profiler::add(const FailedClaim& claim) {
  if (dates_.hold(claim.passage.to)) add_failure(claim, profile_.failures);
}

Profile Profiler::finish() && {
  end_run();
  for (const FailedClaim& claim : expected_) add(claim);
  for (const std::optional<Sign>& sign : {slow_motion_.sign(), foresight_}) {
    if (sign) profile_.signs.push_back(*sign);
  }
  for (const Peak& peak : {rate_.peak, beat_.peak, wakefulness_.peak, cuts_.peak, cuts_.quick_peak,
                           unconnected_.peak, unattended_.peak}) {
    if (peak.value >= 0) profile_.peaks.push_back(peak);
  }
  rises_.put_peaks(profile_.peaks);
  return std::move(profile_);
}

void Profiler::begin_run(const Runner& runner, uint64_t first_hash) {
  end_run();
  game_ = runner.info();
  Identity& who = profile_.who;
  who.game = game_.name;
  who.seed = runner.envelope().seed;
  sheet_ = {
      who.player, who.game, who.seed, game_.clock == Clock::kNone ? 0 : game_.ticks_per_second,
      hash_bytes(cat(who.game, ' ', who.seed, ' ', runner.envelope().epoch.millis()), first_hash)};
  previous_.reset();
  next_reading_ = first_tick_ = runner.tick();
  rate_.begin_run();
  beat_.begin_run();
  rises_.begin_run();
  // After a restore the same dice come again, and would be counted twice.
  luck_ = LuckTest();
}

void Profiler::end_run() {
  if (!foresight_) foresight_ = luck_.sign();
  if (sheet_.whole_run)
    sheet_.whole_run = hash_bytes(cat(entry_.tick.count, ' ', last_hash_), *sheet_.whole_run);
  if (!sheet_.ticks.empty()) keep_sheet_(sheet_);
}

Status Profiler::follow(const Entry& entry, Playback& playback, Steps& steps) {
  entry_ = entry.place;
  entry_is_dated_ = entry.is_dated;
  entry_is_unconnected_ = entry.unconnected_ms > 0;
  entry_has_commands_ = false;
  for (; next_reading_ <= entry_.tick; next_reading_ += score_period(game_)) {
    REPRISE_TRY(play_to(next_reading_, entry, playback, steps));
    REPRISE_LET(const Reading* reading, playback.runner().read(Reading::kScores | Reading::kCap));
    REPRISE_LET(cap_, cap_of(playback.runner()));
    if (const Bookmark place = place_of(next_reading_); dates_.hold(place))
      rises_.add(place, reading->scores);
  }
  REPRISE_TRY(play_to(entry_.tick, entry, playback, steps));
  if (entry.is_commit && dates_.hold(entry_)) add_arrival(entry);
  if (!entry_is_unconnected_) unattended_.attend(entry_);
  profile_.is_in_dates =
      profile_.is_in_dates ||
      dates_.touch({place_of(previous_ ? previous_->tick : first_tick_), entry_});
  add_expected();
  previous_ = entry_;
  return {};
}

// `steps` goes ahead of the playback, to see what it is about to do.
Status Profiler::play_to(Tick last, const Entry& entry, Playback& playback, Steps& steps) {
  size_t actions = 0;
  while (!steps.done() && steps.get().tick <= last) {
    const Step& step = steps.get();
    if (step.ends_entry(entry_.tick.count, entry.state_hash)) break;
    if (step.is_action()) ++actions;
    if (step.is == Step::Is::kCommand) {
      add_command(step.tick, step.command);
    } else if (step.is == Step::Is::kEpochMove) {
      epoch_ = std::get<EpochMove>(*step.record).epoch.millis();
    } else if (step.is_action()) {
      rises_.begin_run();
    }
    REPRISE_TRY(steps.next());
  }
  return playback.play_to(last, actions);
}

void Profiler::add_command(Tick tick, std::string_view command) {
  if (sheet_.ticks.size() == Sheet::kMostCommands) {
    sheet_.whole_run.reset();
    keep_sheet_(sheet_);
    sheet_ = {sheet_.player, sheet_.game, sheet_.seed, sheet_.ticks_per_second};
  }
  if (!entry_has_commands_ || sheet_.batches.empty())
    sheet_.batches.push_back({sheet_.ticks.size(), entry_});
  entry_has_commands_ = true;
  sheet_.is_dated = sheet_.is_dated && entry_is_dated_;
  sheet_.ticks.push_back(tick);
  sheet_.commands.push_back(static_cast<uint32_t>(hash_bytes(command)));

  const Bookmark place = place_of(tick);
  if (game_.clock == Clock::kNone || !dates_.hold(place)) return;
  rate_.add(place, game_);
  beat_.add(place);
  if (game_.clock == Clock::kAlwaysOn) wakefulness_.add(place);
  if (entry_is_unconnected_) unattended_.run_to(place, cap_, game_);
  unattended_.attend(place);
}

void Profiler::add_arrival(const Entry& entry) {
  const Arrival arrival{{previous_.value_or(entry_), entry_},
                        entry_has_commands_,
                        entry.is_cut,
                        entry.unconnected_ms};
  cuts_.add(arrival);
  unconnected_.add(arrival);
  if (entry_is_unconnected_) unattended_.run_to(place_of(entry_.tick), cap_, game_);
  if (game_.clock == Clock::kRealTime) slow_motion_.add(arrival, game_);
  // Only an always-on game's ticks say what time it was.
  if (game_.clock != Clock::kAlwaysOn && entry_has_commands_) wakefulness_.add(entry_);
}

void Profiler::add_expected() {
  for (; !expected_.empty() && expected_.front().passage.to.counter <= entry_.counter;
       expected_.pop_front()) {
    Passage& passage = expected_.front().passage;
    // Otherwise its entry has been pruned.
    if (passage.to.counter == entry_.counter) {
      passage.from = place_of(previous_ ? previous_->tick : first_tick_);
      passage.to.tick = entry_.tick;
      // The epoch may by now be that of the catch-up which follows.
      passage.from.time = passage.to.time - ticks_to_millis(game_, entry_.tick - passage.from.tick);
    }
    add(expected_.front());
  }
}

Bookmark Profiler::place_of(Tick tick) const {
  Bookmark place = entry_;
  place.tick = tick;
  // Any other game's ticks stop while nobody plays, so they are counted back from the arrival.
  place.time = game_.clock == Clock::kAlwaysOn
                   ? epoch_ + ticks_to_millis(game_, tick)
                   : entry_.time - ticks_to_millis(game_, entry_.tick - tick);
  return place;
}

}  // namespace reprise::signs
