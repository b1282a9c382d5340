#include "replay/run/runner.h"

#include <algorithm>
#include <bit>

#include "replay/rules/forms.h"
#include "sim/kernel/content/rename.h"

namespace reprise {
namespace {

// Work is counted in stepped ticks. A fast path skips about this many for the price of one.
constexpr int64_t kSkippedPerStep = 256;
constexpr int64_t kWorkPerCall = 32;
constexpr int64_t kWorkPerUpgrade = 8192;
constexpr int64_t kWorkPerCheck = int64_t{1} << 15U;

}  // namespace

Runner::Runner(PackRef pack, Save envelope, const Budget& budget)
    : pack_(std::move(pack)),
      envelope_(std::move(envelope)),
      state_(table().state),
      command_(table().command),
      budget_(&budget),
      first_tick_(envelope_.tick) {
  envelope_.game = table().info.name;
  envelope_.rules_version = table().info.rules_version;
  envelope_.content_hash = pack_->hash;
  envelope_.seal.reset();
}

Result<Runner> Runner::start(PackRef pack, uint64_t seed, std::string_view setup, Timestamp epoch,
                             const Budget& budget) {
  if (const GameInfo& info = pack->rules.info();
      static_cast<uint32_t>(std::bit_width(seed)) > info.seed_bits) {
    return fail("seed: ", info.name, " takes one below 2^", info.seed_bits, ", and ", seed,
                " is not");
  }
  Object options(pack->table().setup);
  REPRISE_TRY(at(options.decode(pack->catalog, setup), "setup"));
  Save envelope{.epoch = Timestamp::from_millis(epoch.millis()),
                .seed = seed,
                .setup = {options.encode(pack->catalog)}};
  Runner runner(std::move(pack), std::move(envelope), budget);
  std::string why;
  if (!runner.table().start(runner.content(), options.get(), seed, runner.state_.get(),
                            Output::into(why)))
    return fail(why);
  return runner;
}

Result<Runner> Runner::open(PackRef pack, Save& save, const Budget& budget) {
  if (!save.state || save.state_hash)
    return fail("the save holds no state; it is cut short, or is only a claim");
  if (save.tick < Tick{0} || save.tick > kLastTick)
    return fail_with(save.tick < Tick{0} ? ErrorCode::kInvalid : ErrorCode::kTooLarge,
                     "tick: ", save.tick.count, " is out of range");
  if (!save.epoch.valid()) return fail("epoch: it is out of range");
  if (!save.setup.data.empty()) {
    REPRISE_LET(save.setup.data,
                at(canonicalise(*pack->table().setup.type, save.setup.data), "setup"));
  }
  std::optional<Bytes> state = std::exchange(save.state, std::nullopt);
  Runner runner(std::move(pack), save, budget);
  save.state = std::move(state);
  REPRISE_LET(const bool canonical,
              at(runner.state_.decode(runner.pack_->catalog, save.state->data), "state"));
  REPRISE_TRY(runner.validate());
  if (!canonical) save.state->data = runner.state_bytes();
  return runner;
}

Status Runner::validate() const {
  std::string why;
  if (!table().validate(content(), subject(), Output::into(why))) return fail("state: ", why);
  return {};
}

Save Runner::snapshot() const {
  Save save = envelope_;
  save.state = Bytes{state_bytes()};
  return save;
}

Save Runner::child_of(const Save& parent) const {
  Save save = snapshot();
  save.counter = parent.counter + 1;
  save.parent_hash = save_hash(parent);
  return save;
}

bool Runner::finished() const {
  return table().finished != nullptr && table().finished(state_.get());
}

std::vector<Score> Runner::scores() const {
  std::string bytes;
  if (table().scores != nullptr) table().scores(content(), subject(), Output::into(bytes));
  return decode<Scores>(bytes).value_or(Scores{}).scores;
}

std::string Runner::picture() const {
  std::string text;
  if (table().picture != nullptr) table().picture(content(), subject(), Output::into(text));
  return text;
}

Issuer Runner::issuer_of(std::string_view command) {
  const bool server = table().is_server_command != nullptr &&
                      command_.decode(pack_->catalog, command) &&
                      table().is_server_command(command_.get());
  return server ? Issuer::kServer : Issuer::kPlayer;
}

Status Runner::apply(std::string_view command, Issuer issuer) {
  work_ += kWorkPerCall + std::ssize(command);
  REPRISE_LET(const bool canonical, command_.decode(pack_->catalog, command));
  const bool for_server =
      table().is_server_command != nullptr && table().is_server_command(command_.get());
  if (for_server != (issuer == Issuer::kServer)) {
    return fail(for_server ? "only the server may give this command"
                           : "this is not a server command");
  }
  std::string why;
  if (!table().apply(content(), state_.get(), tick().count, command_.get(), listener_,
                     Output::into(why)))
    return fail(why);
  ++envelope_.commands_applied;
  if (observer_ != nullptr)
    observer_->command(tick(), canonical ? command : command_.encode(pack_->catalog), issuer);
  return {};
}

Status Runner::run_to(Tick target) {
  const bool skips = table().has_fast_path && !budget_->plain && listener_.level != Listening::kAll;
  const Tick most =
      budget_->most_ticks.value_or(skips ? Budget::kSkippedTicks : Budget::kSteppedTicks);
  if (target > kLastTick)
    return fail_with(ErrorCode::kTooLarge, "tick ", target.count, " is past the last, ",
                     kLastTick.count);
  if (target > tick() && target - first_tick_ > most) {
    return fail_with(ErrorCode::kTooLarge, "reaching tick ", target.count,
                     " would take more than the ", most.count,
                     " ticks that one call may run; --max-ticks raises that");
  }
  const int64_t ticks_per_work = skips ? kSkippedPerStep : 1;
  while (tick() < target) {
    Tick stop = std::min(target, tick() + Tick{kWorkPerCheck * ticks_per_work});
    if (observer_ != nullptr) {
      REPRISE_LET(const Tick next_mark, observer_->leave_tick(*this));
      stop = std::min(stop, next_mark);
    }
    const int64_t count = (stop - tick()).count;
    table().run(content(), state_.get(), tick().count, count, budget_->plain, listener_);
    envelope_.tick = stop;
    work_ += kWorkPerCall + (count / ticks_per_work);
    REPRISE_TRY(heed_cancellation());
  }
  // Any number of commands may share one tick.
  return heed_cancellation();
}

Status Runner::heed_cancellation() {
  if (work_ - work_at_check_ < kWorkPerCheck) return {};
  work_at_check_ = work_;
  if (budget_->cancelled && budget_->cancelled())
    return fail_with(ErrorCode::kCancelled, "stopped at tick ", tick().count);
  return {};
}

void Runner::move_epoch(Timestamp epoch) {
  envelope_.epoch = epoch;
  if (observer_ != nullptr) observer_->epoch_move(tick(), epoch);
}

Status Runner::upgrade(PackRef next) {
  if (next == pack_) return {};
  const GameTable& rules = next->table();
  if (rules.info.name != envelope_.game)
    return fail("a save of ", envelope_.game, " cannot take the content of ", rules.info.name);
  if (rules.info.rules_version < envelope_.rules_version)
    return fail_with(ErrorCode::kRefused, "a save cannot move to older rules");
  Object old = state_;
  std::string why;
  // Another build's content is opaque to this one's functions.
  if (rules.refund != nullptr && rules.refund == table().refund &&
      !rules.refund(content(), old.get(), next->content.get(), Output::into(why))) {
    return fail_with(ErrorCode::kRefused, why);
  }
  REPRISE_LET(Value value, value_from_bytes(*rules.state.type, old.encode(pack_->catalog)));
  if (const Status carried = carry_ids(*rules.state.type, next->catalog, value); !carried) {
    return fail_with(ErrorCode::kRefused, carried.error().message);
  }
  Runner moved(std::move(next), envelope_, *budget_);
  REPRISE_TRY(moved.state_.decode(moved.pack_->catalog, value_to_bytes(*rules.state.type, value)));
  if (rules.settle != nullptr) rules.settle(moved.content(), moved.state_.get(), tick().count);
  if (const Status valid = moved.validate(); !valid)
    return fail_with(ErrorCode::kRefused, "under the new content, ", valid.error().message);
  moved.first_tick_ = first_tick_;
  moved.work_ = work_ + kWorkPerUpgrade;
  moved.work_at_check_ = work_at_check_;
  moved.listener_ = listener_;
  moved.observer_ = observer_;
  *this = std::move(moved);
  if (observer_ != nullptr) observer_->upgrade(tick(), *pack_);
  return {};
}

Runner::BotMove Runner::ask_bot(uint64_t seed, uint32_t move) {
  BotMove next;
  const uint64_t number = (static_cast<uint64_t>(tick().count) << 16U) + move;
  if (table().bot(content(), subject(), seed, number, command_.get(), &next.wait.count))
    next.command = command_.encode(pack_->catalog);
  return next;
}

std::optional<std::string> Runner::press(std::string_view held, std::string_view pressed) {
  if (table().press == nullptr || !table().press(content(), state_.get(), Slice::of(held),
                                                 Slice::of(pressed), command_.get())) {
    return std::nullopt;
  }
  return command_.encode(pack_->catalog);
}

}  // namespace reprise
