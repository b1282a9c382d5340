// One player's save on its way to the next. A turn reads a player, plays outside any transaction,
// and stores the result by compare and swap. Play is a pure function of what was read, so a retry
// gets its first reply by playing the same again from the history.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "service/register/allowance.h"
#include "service/register/mail/player_mail.h"
#include "service/register/register.h"

namespace reprise {

// All that a turn depends on, beside its request.
struct TurnInputs {
  Player player;
  std::vector<Activation> activations = {};
  std::vector<Queued> waiting = {};  // Broadcasts, and then the queue.
  int64_t now = 0;
  // For a retry: the save that the first call stored, and how.
  std::optional<Save> stored = {};
  HistoryEntry stored_by = {};
  // The first call cannot be played again, as when its rules are gone. `stored` is then the head.
  bool is_past_replay = false;
  // The activations_stamp, if the rest is from memory and it is assumed that no server command
  // waits. Such a turn writes nothing itself.
  std::optional<int64_t> assumed_stamp = {};
};

// For a commit that looks plain: one that is no retry, from the writer, on top of the head. None
// for any other. It reads nothing if the head is in the cache.
Result<std::optional<TurnInputs>> assume_turn_inputs(Register& reg,
                                                     const v1::CommitSaveRequest& request,
                                                     int64_t now);

// `counter` is that of the head which a commit names.
Result<TurnInputs> read_turn_inputs(Register& reg, const std::string& player, const RequestId& id,
                                    int64_t now, std::optional<uint64_t> counter, const Call& call);

class Turn {
 public:
  Turn(Register& reg, const RequestId& id, TurnInputs seen, const Call& call);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() = default;

  Status begin();

  [[nodiscard]] const TurnInputs& seen() const { return seen_; }
  [[nodiscard]] const Save& parent() const { return seen_.player.head; }
  [[nodiscard]] bool is_retry() const { return seen_.stored.has_value(); }
  [[nodiscard]] bool is_assumed() const { return seen_.assumed_stamp.has_value(); }
  [[nodiscard]] bool is_anothers(std::string_view device) const;
  Runner& runner() { return *runner_; }
  [[nodiscard]] const Budget& budget() const { return budget_; }

  // The patches that are due and have not been tried, in order.
  [[nodiscard]] std::span<const Patch> patches() const {
    return std::span(patches_).subspan(next_patch_);
  }
  // Tries the first of them. A save that cannot move plays on where it is, and nothing is lost.
  Result<bool> take_patch();
  // Passes over any that were later undone, where the save would gain nothing by going there and
  // back: those up to the last, by `until`, that is the save's own pack again.
  void skip_undone_patches(int64_t until);
  // Why the last that was tried could not be taken, if it could not.
  [[nodiscard]] const std::string& upgrade_error() const { return upgrade_error_; }
  // Of those not yet tried, or 0. Nothing more is paid under a pack that a fix has replaced.
  [[nodiscard]] int64_t time_of_last_fix() const;
  // Takes those whose time has come by `time`.
  Status take_patches_by(int64_t time);

  void hold(int64_t held_ms) { context_.held_ms = held_ms; }
  Allowance& allowance() { return *allowance_; }
  // Leaves the server commands for a later turn, unless one has waited for a day.
  void put_off_delivery();

  // Applies the server commands, and stores the save unless this is a retry. `more` adds to the
  // same write. Returns false if another write got there first.
  template <class Response>
  Result<bool> finish(HistoryEntry entry, const Store::Work& more, const PayloadWriter& payloads,
                      Response& reply, std::string_view known_hash = {}) {
    REPRISE_LET(std::optional<Save> save, conclude(std::move(entry), more));
    if (!save) return false;
    reply.set_upgrade_error(upgrade_error_);
    reply.set_delivery_error(delivery_error_);
    put_landed(delivered_, payloads, *reply.mutable_server_commands());
    REPRISE_TRY(
        reg_.put_head(std::move(*save), payloads, call_, *reply.mutable_head(), known_hash));
    return true;
  }

  // The same with no reply. Gives the save.
  Result<std::optional<Save>> conclude(HistoryEntry entry, const Store::Work& more);

  // What an assumed turn has come to, once it has finished. Its reply stands only if that is
  // stored.
  std::optional<GroupedAppend> take_deferred() { return std::exchange(deferred_, std::nullopt); }

  // In place of all the above, for a retry that is past replay. It tells that the call was made,
  // and sends the device on to the head.
  template <class Response>
  Result<bool> answer_from_history(const PayloadWriter& payloads, Response& reply) {
    REPRISE_TRY(reg_.check_playable(seen_.player.game, parent().rules_version));
    REPRISE_LET(std::optional<Save> save, confirm_stored());
    if (!save) return false;
    if constexpr (requires { reply.outcome(); }) {
      reply.set_outcome(v1::COMMIT_OUTCOME_UPDATE_REQUIRED);
      reply.set_verdict(static_cast<v1::Verdict>(seen_.stored_by.verdict));
    }
    put_landed(seen_.waiting, payloads, *reply.mutable_server_commands());
    REPRISE_TRY(reg_.put_head(std::move(*save), payloads, call_, *reply.mutable_head()));
    return true;
  }

 private:
  void put_landed(std::span<const Queued> landed, const PayloadWriter& payloads,
                  Repeated<v1::QueuedCommand>& commands) const;
  void listen();
  [[nodiscard]] Result<std::vector<Score>> scores_at_patch() const;
  Status deliver();
  Result<bool> offer(Queued& queued);
  Result<std::optional<Save>> confirm_stored();
  [[nodiscard]] NewHead as_new_head(const NextHead& next) const;
  [[nodiscard]] bool can_defer(const NextHead& next, const Append& made) const;
  Result<bool> write(Sql& sql, const NextHead& next, Append& made, const Store::Work& more);
  Result<bool> store(const NextHead& next, Append& made, const Store::Work& more);

  Register& reg_;
  const RequestId& id_;
  const Call& call_;
  TurnInputs seen_;
  Budget budget_;
  std::optional<Runner> runner_;
  std::vector<Patch> patches_;
  size_t next_patch_ = 0;
  std::optional<Patch> undone_by_;
  HeadContext context_;
  std::optional<Allowance> allowance_;
  std::vector<std::vector<Score>> scores_;  // As in a NextHead, so far.
  ActionLog log_;
  std::vector<Queued> delivered_;
  std::vector<RefusedMail> refused_;
  std::vector<PostedMail> posted_;
  std::string upgrade_error_;
  std::string delivery_error_;
  std::vector<PlayedEvent> heard_;
  Queued* delivering_ = nullptr;
  std::optional<GroupedAppend> deferred_;
};

// The payload whose form a reply takes, unless its request asks for another.
inline const v1::Payload& form_given(const v1::CommitSaveRequest& request) {
  return request.claim();
}
inline const v1::Payload& form_given(const v1::CatchUpRequest& /*request*/) {
  return v1::Payload::default_instance();
}

// Calls `attempt(Turn&)` until it says that it is done.
template <class Request, class Response, class Attempt>
Status take_turn(Register& reg, const Request& request, std::optional<uint64_t> counter,
                 Response& reply, const Call& call, Attempt attempt) {
  constexpr int kMostAttempts = 16;
  REPRISE_TRY(check_name("device", request.device()));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  for (int attempts = 0; attempts < kMostAttempts; ++attempts) {
    REPRISE_LET(TurnInputs seen, read_turn_inputs(reg, request.player(), id, now, counter, call));
    reply.Clear();
    set_millis(*reply.mutable_now(), seen.now);
    Turn turn(reg, id, std::move(seen), call);
    const auto play = [&]() -> Result<bool> {
      if (turn.seen().is_past_replay)
        return turn.answer_from_history({request.reply_form(), form_given(request)}, reply);
      REPRISE_TRY(turn.begin());
      return attempt(turn);
    };
    REPRISE_LET(const bool done, play());
    if (done) return {};
  }
  return fail_with(ErrorCode::kUnavailable,
                   "other writes to this player kept coming first; try again");
}

}  // namespace reprise
