// A game in motion. Every operation of the referee is written on this.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/rules/object.h"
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

// A copy is a snapshot: it goes its own way from there, with the same listener and observer.
class Runner {
 public:
  // `budget` must outlive the runner.
  static Result<Runner> start(PackRef pack, uint64_t seed, std::string_view setup, Timestamp epoch,
                              const Budget& budget);
  // Validates the state, and leaves it canonical in `save`.
  static Result<Runner> open(PackRef pack, Save& save, const Budget& budget);

  [[nodiscard]] const PackRef& pack() const { return pack_; }
  [[nodiscard]] const GameTable& table() const { return pack_->table(); }
  [[nodiscard]] const void* content() const { return pack_->content.get(); }
  [[nodiscard]] const Budget& budget() const { return *budget_; }
  [[nodiscard]] Subject subject() const { return {state_.get(), tick().count}; }
  [[nodiscard]] Tick tick() const { return envelope_.tick; }
  // Without the state.
  [[nodiscard]] const Save& envelope() const { return envelope_; }

  // What its ticks and commands have cost since it was opened, in stepped ticks. It is the same on
  // every machine.
  [[nodiscard]] int64_t work() const { return work_; }

  [[nodiscard]] std::string state_bytes() const { return state_.encode(pack_->catalog); }
  // Under the counter and the parent that it was opened with.
  [[nodiscard]] Save snapshot() const;
  // The save that follows `parent`, which it was opened from.
  [[nodiscard]] Save child_of(const Save& parent) const;

  [[nodiscard]] bool finished() const;
  [[nodiscard]] std::vector<Score> scores() const;
  [[nodiscard]] std::string picture() const;
  // Who may give this command. A malformed one is left for `apply` to refuse.
  [[nodiscard]] Issuer issuer_of(std::string_view command);

  void listen(Listener listener) { listener_ = listener; }
  void record_to(Observer* observer) { observer_ = observer; }

  // An error is a refusal, and has changed nothing.
  Status apply(std::string_view command, Issuer issuer = Issuer::kPlayer);
  // Does nothing if `target` is past.
  Status run_to(Tick target);
  void move_epoch(Timestamp epoch);
  // Changes nothing if it fails.
  Status upgrade(PackRef next);

  struct BotMove {
    std::optional<std::string> command;
    Tick wait;
  };
  // `move` counts the bot's moves on this tick.
  BotMove ask_bot(uint64_t seed, uint32_t move);
  // The command that these keys call for, if any.
  std::optional<std::string> press(std::string_view held, std::string_view pressed);

 private:
  Runner(PackRef pack, Save envelope, const Budget& budget);
  [[nodiscard]] Status validate() const;
  Status heed_cancellation();

  PackRef pack_;
  Save envelope_;
  Object state_;
  Object command_;  // Scratch, so that a command need not allocate.
  const Budget* budget_;
  Tick first_tick_;
  int64_t work_ = 0;
  int64_t work_at_check_ = 0;
  Listener listener_;
  Observer* observer_ = nullptr;
};

// A listener that calls `hear(Tick, const void* event)`, which must outlive it.
template <class Hear>
Listener listener_for(Listening level, Hear& hear) {
  return {level, &hear, [](void* user, int64_t tick, const void* event) {
            (*static_cast<Hear*>(user))(Tick{tick}, event);
          }};
}

}  // namespace reprise
