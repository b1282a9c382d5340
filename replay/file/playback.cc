#include "replay/file/playback.h"

#include <algorithm>

#include "replay/run/verify.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/content/rename.h"

namespace reprise {
namespace {

Result<bool> agree_at(Playback& a, Playback& b, Tick tick) {
  REPRISE_TRY(a.play_to(tick));
  REPRISE_TRY(b.play_to(tick));
  const Runner& second = b.runner();
  return with_renames(*second.table().state.type, second.pack()->catalog,
                      a.runner().state_bytes()) == second.state_bytes();
}

}  // namespace

std::string with_renames(const Type& type, const Catalog& catalog, std::string_view bytes) {
  const auto renames = [](const IdTable& ids) { return !ids.renames.empty(); };
  if (std::ranges::any_of(catalog.kinds, renames)) {
    Result<Value> value = value_from_bytes(type, bytes);
    if (value && carry_ids(type, catalog, *value)) return value_to_bytes(type, *value);
  }
  return std::string(bytes);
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

Result<Playback> Playback::transplant(const Replay& replay, Runner runner) {
  REPRISE_LET(Steps steps, Steps::from(replay.file));
  Playback playback(replay, std::move(runner), std::move(steps));
  playback.transplanted_ = true;
  return playback;
}

Status Playback::play_to(Tick tick) { return play(tick, false); }
Status Playback::check_to(Tick tick) { return play(tick, true); }

Status Playback::play(Tick tick, bool stop_at_fault) {
  tick = std::min(tick, file_->last_tick());
  while (!steps_.done() && steps_.get().tick <= tick) {
    if (stop_at_fault && fault_) return {};
    // Once it has disagreed, hashes have nothing more to say.
    if (steps_.get().is_action() || !(fault_ || transplanted_)) {
      REPRISE_TRY(runner_.run_to(steps_.get().tick));
      REPRISE_TRY(take(steps_.get()));
    }
    REPRISE_TRY(steps_.next());
  }
  return stop_at_fault && fault_ ? Status() : runner_.run_to(tick);
}

void Playback::compare(bool agrees) {
  const Tick tick = runner_.tick();
  if (agrees) {
    unproven_from_ = tick + Tick{1};
  } else if (!fault_) {
    fault_ = {tick, std::min(unproven_from_, tick)};
  }
}

Status Playback::take(const Step& step) {
  switch (step.is) {
    case Step::Is::kHash: compare(hash_bytes(runner_.state_bytes()) == step.hash); return {};
    case Step::Is::kKeyframe:
      compare(encode(runner_.snapshot()) == encode(std::get<Keyframe>(*step.record).save));
      return {};
    case Step::Is::kEpochMove:
      runner_.move_epoch(std::get<EpochMove>(*step.record).epoch);
      return {};
    case Step::Is::kUpgrade:
      return transplanted_ ? Status() : upgrade(std::get<Upgrade>(*step.record));
    default: break;
  }
  const uint64_t index = next_index_++;
  const Issuer issuer = step.is == Step::Is::kCommand ? Issuer::kPlayer : Issuer::kServer;
  const Status applied = transplanted_
                             ? runner_.apply(with_renames(*runner_.table().command.type,
                                                          runner_.pack()->catalog, step.command),
                                             issuer)
                             : runner_.apply(step.command, issuer);
  if (applied) return {};
  compare(false);
  if (++refusal_count_ <= kMostListed)
    refusals_.push_back(
        refusal_of(runner_, index, step.tick, step.command, applied.error().message));
  return {};
}

Status Playback::upgrade(const Upgrade& upgrade) {
  const Save wanted{.game = runner_.envelope().game,
                    .rules_version = upgrade.rules_version,
                    .content_hash = upgrade.content_hash};
  REPRISE_LET(PackRef pack, library_->pack_of(wanted, upgrade.content));
  used_embedded_content_ = used_embedded_content_ || pack->source == ContentSource::kReplay;
  return at(runner_.upgrade(std::move(pack)), "the upgrade at tick ", upgrade.tick.count);
}

Result<std::optional<Tick>> first_departure(Playback& a, Playback& b, Tick last_tick) {
  constexpr int64_t kLooksPerKeyframe = 60;
  constexpr int64_t kMostLooks = 100'000;
  Tick agreed = std::max(a.runner().tick(), b.runner().tick());
  const Tick longest{std::max(a.runner().table().info.keyframe_ticks / kLooksPerKeyframe,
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
