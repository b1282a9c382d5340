// A game in motion. Every operation of the referee is written on this.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "replay/rules/rules.h"
#include "replay/rules/save.h"
#include "replay/run/observer.h"

namespace reprise {

// What bounds one piece of work.
struct Budget {
  // Either is some ten seconds of one core.
  static constexpr Tick kSteppedTicks{int64_t{1} << 28U};
  static constexpr Tick kSkippedTicks{int64_t{1} << 35U};

  std::function<bool()> cancelled = {};  // Asked every few milliseconds.
  std::optional<Tick> most_ticks = {};   // In place of the two above.
  bool plain = false;                    // Take the reference path.
};

// A copy is a snapshot: it goes its own way from there, with the same event sink and observer.
// Whatever returns a Result may call the rules, and so fail as backend.h says.
class Runner {
 public:
  // `budget` must outlive the runner.
  static Result<Runner> start(PackRef pack, uint64_t seed, std::string_view setup, Timestamp epoch,
                              const Budget& budget);
  // A room with nobody in it, whose dice are drawn under `key`.
  static Result<Runner> start_room(PackRef pack, std::string key, std::string salt,
                                   std::string_view setup, Timestamp epoch, const Budget& budget);
  // Validates the state, and leaves it canonical in `save`. `wanted` is as in `play`.
  static Result<Runner> open(PackRef pack, Save& save, const Budget& budget,
                             Reading::Parts wanted = Reading::kCap);

  [[nodiscard]] const PackRef& pack() const { return pack_; }
  [[nodiscard]] const Rules& rules() const { return pack_->rules; }
  [[nodiscard]] const GameInfo& info() const { return rules().info(); }
  [[nodiscard]] const Budget& budget() const { return *budget_; }
  [[nodiscard]] Tick tick() const { return envelope_.tick; }
  // Without the state.
  [[nodiscard]] const Save& envelope() const { return envelope_; }

  // What its ticks and commands have cost since it was opened, in stepped ticks. It is the same on
  // every machine.
  [[nodiscard]] int64_t work() const { return work_; }

  // The rules are asked for each part once, until the state changes. So is the pointer valid.
  [[nodiscard]] Result<const Reading*> read(Reading::Parts wanted) const;
  [[nodiscard]] Result<std::string> state_bytes() const;
  [[nodiscard]] Result<uint64_t> state_hash() const;
  [[nodiscard]] Result<bool> finished() const;
  [[nodiscard]] Result<std::vector<Score>> scores() const;
  [[nodiscard]] Result<std::string> picture() const;

  // Under the counter and the parent that it was opened with.
  [[nodiscard]] Result<Save> snapshot() const;
  // The save that follows `parent`, which it was opened from.
  [[nodiscard]] Result<Save> child_of(const Save& parent) const;

  void listen(EventSink events) { events_ = std::move(events); }
  void record_to(Observer* observer) { observer_ = observer; }
  // From here on it keeps what the rules tell seats and what they post, until that is taken.
  void keep_outbox() { outbox_.emplace(); }
  [[nodiscard]] const Outbox* outbox() const { return outbox_ ? &*outbox_ : nullptr; }
  Outbox take_outbox() { return outbox_ ? std::exchange(*outbox_, {}) : Outbox(); }
  // A command at which the rules throw is an error, unless this is called. It is for a caller that
  // hands such a command back, so that a bug cannot hold a player to one log for ever.
  void take_throws_as_refusals() { throws_are_refusals_ = true; }

  // Applies each command on its tick, and runs on to `until` unless one is refused. It takes as few
  // calls of the rules as the budget and the observer allow, and the last reads the `wanted` parts.
  Result<PlayResult> play(std::span<const TimedCommand> commands, Tick until,
                          Reading::Parts wanted = 0);
  // Does nothing if `target` is past.
  Status run_to(Tick target, Reading::Parts wanted = 0);
  // Gives the reason if the rules refuse the command, and then nothing has changed.
  Result<std::optional<std::string>> offer(std::string_view command,
                                           Issuer issuer = Issuer::kPlayer);
  // The same for a seat's command, or for a notice. Either is given now, whatever its tick.
  Result<std::optional<std::string>> offer(TimedCommand command);
  // The same, for a caller to whom a refusal is an error.
  Status apply(std::string_view command, Issuer issuer = Issuer::kPlayer);
  void move_epoch(Timestamp epoch);
  // Changes nothing if it fails.
  Status upgrade(PackRef next);

  // For the calls that only look, such as the bot's.
  [[nodiscard]] const LiveState& live() const { return *held_.state; }
  // Who may give this command. A malformed one is left for `offer` to refuse.
  [[nodiscard]] Result<Issuer> issuer_of(std::string_view command) const;
  // `move` counts the bot's moves on this tick.
  [[nodiscard]] Result<BotChoice> ask_bot(uint64_t seed, uint32_t move, uint32_t seat = 0) const;

 private:
  // A state, and what has been read from it since it last changed.
  struct Held {
    explicit Held(std::unique_ptr<LiveState> live) : state(std::move(live)) {}
    Held(const Held& other) : state(other.state->copy()) {}
    Held(Held&&) = default;
    Held& operator=(const Held& other) { return *this = Held(other); }
    Held& operator=(Held&&) = default;
    ~Held() = default;

    std::unique_ptr<LiveState> state;
    mutable Reading reading;
    mutable Reading::Parts known = 0;
  };

  // The first commands of some play, and the tick to stop on after them.
  struct Portion {
    size_t count = 0;
    Tick until;
  };

  Runner(PackRef pack, Save envelope, std::unique_ptr<LiveState> state, const Budget& budget);
  static Result<Runner> begin(PackRef pack, Save envelope, const Budget& budget);
  [[nodiscard]] std::string_view key() const;
  [[nodiscard]] bool skips_ticks() const;
  [[nodiscard]] int64_t work_of_ticks(Tick count) const;
  [[nodiscard]] Status check_within_budget(Tick target) const;
  Result<Portion> next_portion(std::span<const TimedCommand> commands, Tick until);
  Result<PlayResult> exchange(std::span<const TimedCommand> commands, Tick until,
                              Reading::Parts wanted);
  // How many of the commands may reach the rules, and why the next may not.
  [[nodiscard]] PlayResult screen(std::span<const TimedCommand> commands) const;
  void note_applied(TimedCommand command);
  void pass_to(Tick target);
  Status heed_cancellation();

  PackRef pack_;
  Save envelope_;
  Held held_;
  const Budget* budget_;
  Tick first_tick_;
  int64_t work_ = 0;
  int64_t work_at_check_ = 0;
  EventSink events_;
  std::optional<Outbox> outbox_;
  Observer* observer_ = nullptr;
  bool throws_are_refusals_ = false;
};

// The answer's bytes. `saves` holds as many as the question is about, all under `pack`.
Result<std::string> ask_question(const Pack& pack, const QuestionInfo& question,
                                 std::string_view request, std::span<const Runner> saves,
                                 const std::function<bool()>& cancelled = {});

}  // namespace reprise
