#include "replay/file/playback.h"

#include <algorithm>

#include "replay/rules/forms.h"
#include "replay/rules/seasons.h"
#include "replay/run/log_player.h"
#include "sim/kernel/schema/script_json.h"

namespace reprise {
namespace {

uint32_t version_of(const Runner& runner) { return runner.info().rules_version; }

Result<std::string> renamed_state(const Runner& runner, const Runner& other) {
  REPRISE_LET(const std::string state, runner.state_bytes());
  return with_renames(other.rules().state_type(), other.pack()->catalog, state);
}

Result<std::optional<Divergence>> departure_across_rules(Runner a, Runner b) {
  const bool first_is_older = version_of(a) < version_of(b);
  Runner& older = first_is_older ? a : b;
  older.record_to(nullptr);
  const Status moved = older.upgrade((first_is_older ? b : a).pack());
  REPRISE_TRY(unless_rules_failed(moved));
  REPRISE_LET(const std::string left, a.state_bytes());
  REPRISE_LET(const std::string right, b.state_bytes());
  if (moved && left == right) return std::nullopt;
  Divergence found{b.tick(), b.tick(), b.tick()};
  REPRISE_LET(found.fields,
              diff_bytes(a.rules().state_type(), left, b.rules().state_type(), right));
  // A script's `migrate` seldom writes its keys in the order that its `start` does.
  std::erase_if(found.fields, [](const Difference& d) { return d.path.ends_with(kKeyOrder); });
  if (!moved)
    found.advice = cat("The older state cannot be migrated: ", moved.error().message, '.');
  if (moved && found.fields.empty()) return std::nullopt;
  return found;
}

Result<bool> agree_at(Playback& a, Playback& b, Tick tick) {
  REPRISE_TRY(a.play_to(tick));
  REPRISE_TRY(b.play_to(tick));
  if (version_of(a.runner()) != version_of(b.runner())) {
    REPRISE_LET(const std::optional<Divergence> found,
                departure_across_rules(a.runner(), b.runner()));
    return !found;
  }
  REPRISE_LET(const std::string ours, renamed_state(a.runner(), b.runner()));
  REPRISE_LET(const std::string theirs, b.runner().state_bytes());
  return ours == theirs;
}

}  // namespace

Action action_at(const Step& step) {
  switch (step.is) {
    case Step::Is::kCommand:
      return action_of({step.tick, step.command, Issuer::kPlayer, step.seat});
    case Step::Is::kNotice: return std::get<Notice>(*step.record);
    case Step::Is::kServerCommand: return std::get<ServerCommand>(*step.record);
    case Step::Is::kEpochMove: return std::get<EpochMove>(*step.record);
    default: return std::get<Upgrade>(*step.record);
  }
}

Playback::Playback(const Replay& replay, Runner runner, Steps steps)
    : file_(&replay.file),
      library_(&replay.library),
      runner_(std::move(runner)),
      steps_(std::move(steps)),
      unproven_from_(runner_.tick()),
      next_index_(runner_.envelope().commands_applied - file_->header().start.commands_applied),
      used_embedded_content_(runner_.pack()->source == ContentSource::kReplay) {}

Result<Runner> open_keyframe(const Replay& replay, size_t record, Save save) {
  std::optional<Record> upgrade;
  if (std::optional<size_t> offset = replay.file.upgrade_before(record)) {
    REPRISE_LET(upgrade, replay.file.take_record(*offset));
  }
  const Upgrade* moved = upgrade ? std::get_if<Upgrade>(&*upgrade) : nullptr;
  REPRISE_LET(PackRef pack,
              replay.library.pack_of(
                  save, moved != nullptr ? moved->content : replay.file.header().content));
  return at(Runner::open(std::move(pack), save, replay.budget), "the save at tick ",
            save.tick.count);
}

Result<Playback> Playback::begin(const Replay& replay) {
  REPRISE_LET(Runner runner, open_keyframe(replay, 0, replay.file.header().start));
  REPRISE_LET(Steps steps, Steps::from(replay.file));
  return Playback(replay, std::move(runner), std::move(steps));
}

Result<Playback> Playback::seek(const Replay& replay, Tick tick) {
  const ReplayFile& file = replay.file;
  if (tick < file.first_tick() || tick > file.last_tick()) {
    return fail("tick ", tick.count, " is outside the replay, which runs from ",
                file.first_tick().count, " to ", file.last_tick().count);
  }
  const auto nearest = [&]() -> Result<Playback> {
    const std::optional<size_t> record = file.keyframe_before(tick);
    if (!record) return begin(replay);
    REPRISE_LET(Steps steps, Steps::from(file, *record));
    if (steps.get().is != Step::Is::kKeyframe)
      return fail_with(ErrorCode::kDamaged, "its index names a keyframe that is not one");
    REPRISE_LET(Runner runner,
                open_keyframe(replay, *record, std::get<Keyframe>(*steps.get().record).save));
    return Playback(replay, std::move(runner), std::move(steps));
  };
  REPRISE_LET(Playback playback, nearest());
  REPRISE_TRY(playback.play_to(tick));
  return playback;
}

Result<Playback> Playback::approach(const Replay& replay, Tick tick) {
  return tick <= replay.file.first_tick() ? begin(replay) : seek(replay, tick - Tick{1});
}

Result<Playback> Playback::transplant(const Replay& replay, Runner runner) {
  REPRISE_LET(Steps steps, Steps::from(replay.file));
  Playback playback(replay, std::move(runner), std::move(steps));
  playback.transplanted_ = true;
  return playback;
}

Status Playback::play_to(Tick tick, size_t most_actions) { return play(tick, most_actions, false); }
Status Playback::check_to(Tick tick) { return play(tick, SIZE_MAX, true); }

Status Playback::play(Tick tick, size_t most_actions, bool stop_at_fault) {
  tick = std::min(tick, file_->last_tick());
  while (!steps_.done() && steps_.get().tick <= tick) {
    if (stop_at_fault && fault_) return {};
    if (takes(steps_.get())) {
      if (most_actions == 0) return runner_.run_to(steps_.get().tick);
      REPRISE_LET(const size_t taken, take_actions(tick, most_actions));
      most_actions -= taken;
      continue;
    }
    if (compares(steps_.get())) REPRISE_TRY(compare_with(steps_.get()));
    REPRISE_TRY(steps_.next());
  }
  return stop_at_fault && fault_ ? Status() : runner_.run_to(tick);
}

bool Playback::takes(const Step& step) const {
  return step.is_action() && !(transplanted_ && step.is == Step::Is::kUpgrade);
}

// Once it has disagreed, hashes have nothing more to say.
bool Playback::compares(const Step& step) const {
  return step.is_mark() && !fault_ && !transplanted_;
}

void Playback::compare(bool agrees) {
  const Tick tick = runner_.tick();
  if (agrees) {
    unproven_from_ = tick + Tick{1};
  } else if (!fault_) {
    fault_ = {tick, std::min(unproven_from_, tick)};
  }
}

Status Playback::compare_with(const Step& mark) {
  REPRISE_TRY(runner_.run_to(mark.tick, Reading::kState));
  if (mark.is == Step::Is::kHash) {
    REPRISE_LET(const uint64_t hash, runner_.state_hash());
    compare(hash == mark.hash);
  } else {
    REPRISE_LET(const Save save, runner_.snapshot());
    compare(encode(save) == encode(std::get<Keyframe>(*mark.record).save));
  }
  return {};
}

// Takes the actions that come next in one go, as far as the first that is refused, and counts them.
Result<size_t> Playback::take_actions(Tick last_tick, size_t most) {
  // Those after a refusal are read again, so where there are refusals it takes few.
  most = std::min<size_t>(most, refusal_count_ == 0 ? 1024 : 8);
  std::vector<Action> actions;
  actions.reserve(32);
  Steps ahead = steps_;
  while (takes(ahead.get()) && ahead.get().tick <= last_tick && actions.size() < most) {
    const bool is_upgrade = ahead.get().is == Step::Is::kUpgrade;
    Action action = action_at(ahead.get());
    if (Status carried = transplanted_ ? carry(ahead, action) : Status(); !carried) {
      if (!actions.empty()) break;
      REPRISE_TRY(refuse_step(std::move(carried.error().message)));
      return 1;
    }
    actions.push_back(std::move(action));
    REPRISE_TRY(ahead.next());
    if (is_upgrade) break;
  }
  const bool reaches_mark = compares(ahead.get()) && ahead.get().tick <= last_tick;
  const uint64_t applied_before = runner_.envelope().commands_applied;
  REPRISE_LET(PlayResult played,
              replay_actions(*library_, actions, reaches_mark ? ahead.get().tick : Tick{0},
                             reaches_mark ? Reading::kState : 0, runner_));
  next_index_ += runner_.envelope().commands_applied - applied_before;
  if (runner_.pack()->source == ContentSource::kReplay) used_embedded_content_ = true;
  if (!played.refusal) {
    steps_ = std::move(ahead);
    return actions.size();
  }
  for (size_t i = 0; i < played.applied; ++i) REPRISE_TRY(steps_.next());
  REPRISE_TRY(refuse_step(std::move(*played.refusal)));
  return played.applied + 1;
}

Status Playback::refuse_step(std::string reason) {
  compare(false);
  const uint64_t index = next_index_++;
  if (++refusal_count_ <= kMostListed) {
    REPRISE_LET(const Rules* rules, recorded_rules(steps_));
    refusals_.push_back(
        refusal_of(*rules, index, steps_.get().tick, steps_.get().command, std::move(reason)));
  }
  return steps_.next();
}

Result<const Rules*> Playback::recorded_rules(const Steps& steps) const {
  if (!transplanted_) return &runner_.rules();
  return library_->rules(file_->header().start.game, steps.rules_version());
}

// Rewrites a command for the runner that it was transplanted to.
Status Playback::carry(const Steps& steps, Action& action) const {
  Bytes* command = nullptr;
  if (auto* own = std::get_if<LoggedCommand>(&action)) command = &own->command;
  if (auto* sent = std::get_if<ServerCommand>(&action)) command = &sent->command;
  if (auto* seated = std::get_if<SeatCommand>(&action)) command = &seated->command;
  if (command == nullptr) return {};
  REPRISE_LET(const Rules* rules, recorded_rules(steps));
  REPRISE_LET(command->data, carry_command(*rules, *runner_.pack(), command->data));
  return {};
}

Result<std::optional<Divergence>> departure_between(const Runner& a, const Runner& b) {
  if (version_of(a) != version_of(b)) return departure_across_rules(a, b);
  REPRISE_LET(const std::string left, renamed_state(a, b));
  REPRISE_LET(const std::string right, b.state_bytes());
  if (left == right) return std::nullopt;
  Divergence found{b.tick(), b.tick(), b.tick()};
  REPRISE_LET(found.fields, diff_bytes(b.rules().state_type(), left, right));
  return found;
}

Result<std::optional<Tick>> first_departure(Playback& a, Playback& b, Tick last_tick) {
  constexpr int64_t kLooksPerKeyframe = 60;
  constexpr int64_t kMostLooks = 100'000;
  Tick agreed = std::max(a.runner().tick(), b.runner().tick());
  const Tick longest{std::max(a.runner().info().keyframe_ticks / kLooksPerKeyframe,
                              (last_tick - agreed).count / kMostLooks)};
  REPRISE_LET(const bool at_first, agree_at(a, b, agreed));
  if (!at_first) return agreed;
  // The stride doubles while they agree. After they have not, it only halves.
  bool narrowing = false;
  for (Tick stride{1}; agreed < last_tick;) {
    const Tick next = std::min(agreed + stride, last_tick);
    std::pair before(a, b);
    REPRISE_LET(const bool agree, agree_at(a, b, next));
    if (agree) {
      agreed = next;
      if (!narrowing) stride = std::max(stride, std::min(stride * 2, longest));
    } else if (next == agreed + Tick{1}) {
      return next;
    } else {
      std::tie(a, b) = std::move(before);
      stride = Tick{(next - agreed).count / 2};
      narrowing = true;
    }
  }
  return std::nullopt;
}

}  // namespace reprise
