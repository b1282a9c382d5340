#include "client/play.h"

#include <utility>

#include "replay/bot.h"
#include "replay/clock.h"
#include "replay/forms.h"

namespace reprise {

const Budget& Play::budget() {
  static const Budget kUnbounded{.most_ticks = kLastTick};
  return kUnbounded;
}

Play::Play(const Library& library, Runner runner)
    : library_(&library),
      runner_(std::move(runner)),
      log_start_(runner_.tick()),
      log_{.first_index = runner_.envelope().commands_applied} {
  attach();
}

Play::Play(const Play& other)
    : library_(other.library_),
      runner_(other.runner_),
      log_start_(other.log_start_),
      log_(other.log_),
      recorder_(other.recorder_),
      clock_offset_(other.clock_offset_) {
  attach();
}

void Play::attach() {
  runner_.listen(listener_);
  runner_.record_to(recorder_ ? &*recorder_ : nullptr);
}

void Play::listen(Listener listener) {
  listener_ = listener;
  attach();
}

Status Play::send(std::string command) {
  if (const Status applied = runner_.apply(command); !applied)
    return fail_with(ErrorCode::kRefused, applied.error().message);
  log_.commands.push_back({runner_.tick(), {std::move(command)}});
  return {};
}

Status Play::press(std::string_view held, std::string_view pressed) {
  std::optional<std::string> command = runner_.press(held, pressed);
  return command ? send(std::move(*command)) : Status();
}

Result<Tick> Play::tick_after(Tick ticks) const {
  if (ticks < Tick{0}) return fail("ticks: ", ticks.count, " is negative");
  if (ticks > kLastTick - runner_.tick()) {
    return fail_with(ErrorCode::kTooLarge, "ticks: ", ticks.count, " more would pass the last, ",
                     kLastTick.count);
  }
  return runner_.tick() + ticks;
}

Status Play::advance(Tick ticks) {
  REPRISE_LET(const Tick last, tick_after(ticks));
  return runner_.run_to(last);
}

Status Play::let_bot_play(uint64_t seed, Tick ticks) {
  REPRISE_LET(const Tick last, tick_after(ticks));
  return play_bot(runner_, seed, last, &log_);
}

void Play::roll_back(const Play& snapshot) {
  library_ = snapshot.library_;
  runner_ = snapshot.runner_;
  log_start_ = snapshot.log_start_;
  log_ = snapshot.log_;
  recorder_ = snapshot.recorder_;
  attach();
}

void Play::set_clock(int64_t server_now, int64_t local_now) {
  clock_offset_ = saturating_sub(server_now, local_now);
}

Tick Play::ticks_due(int64_t local_now) const {
  if (runner_.table().info.clock == Clock::kNone) return {};
  return last_tick_by(runner_, saturating_add(local_now, clock_offset_)) - runner_.tick();
}

Result<Rebased> Play::rebase(Save head, size_t answered) {
  if (answered > log_.commands.size())
    return fail("answered: the log holds ", log_.commands.size(), " commands, not ", answered);
  if (head.game != runner_.envelope().game)
    return fail("the head is a save of ", quote(head.game), ", not of ", runner_.envelope().game);
  REPRISE_LET(PackRef pack, library_->pack_of(head));
  REPRISE_LET(Runner opened, Runner::open(pack, head, budget()));
  Play next(*library_, std::move(opened));
  if (recorder_) next.recorder_ = recorder_->restarted(next.runner_);
  next.attach();

  // After a restore, the ticks played since are not ours to play again: the clock has paid for
  // them.
  const bool restored = head.tick < log_start_;
  Rebased outcome;
  const Type& type = *pack->table().command.type;
  for (size_t index = 0; index < log_.commands.size(); ++index) {
    const auto& [tick, command] = log_.commands[index];
    // A server that stopped short, at the clock or at an illegal command, has not seen the rest.
    if (index < answered && tick <= head.tick) continue;
    REPRISE_TRY(next.runner_.run_to(restored ? head.tick : tick));
    const Status sent = restored ? fail("the server has gone back to an earlier save")
                                 : next.send(with_renames(type, pack->catalog, command.data));
    if (!sent) {
      outcome.refusals.push_back(
          {index, tick, summarise_bytes(type, command.data), sent.error().message});
    }
  }
  REPRISE_TRY(next.runner_.run_to(restored ? head.tick : runner_.tick()));
  roll_back(next);
  return outcome;
}

void Play::record(Detail detail, size_t most_bytes) {
  recorder_.reset();
  if (detail != Detail::kUnspecified) recorder_.emplace(runner_, detail, most_bytes);
  attach();
}

Result<std::string> Play::recording() const {
  if (!recorder_) return fail_with(ErrorCode::kRefused, "it is not recording");
  return recorder_->replay(runner_);
}

}  // namespace reprise
