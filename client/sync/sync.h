// Keeps a game that is played on a device in step with the register. It reads no clock, file or
// socket: its host gives it the time, asks what to store or send, and says how that went.
//
// A command is in one of three places until the player is told otherwise: the stored record, a
// request that is stored before it is sent, or the register.
//
// The record's rules may be gone, or fail at what it holds. The log is then sent unplayed, and a
// catch-up brings a fresh head, so that no device is held to one season or one fault.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/handles.h"
#include "client/sync/messages.h"

namespace reprise::sync {

// How many of a log's first commands one commit holds. It is at least one, if there are any.
size_t count_that_fit(std::span<const LoggedCommand> commands);

// Whether its tick and epoch can be reckoned with. Each head is asked as it is read.
inline bool is_in_range(const Save& head) {
  return head.tick >= Tick{0} && head.tick <= kLastTick && head.epoch.valid();
}

class Sync {
 public:
  // `nonce` is random, and new each time. `record` and `pack` are those last stored, or empty.
  Sync(Library& library, std::string nonce, std::string_view record, std::string_view pack);

  // Null until there is a game. From then on it is the same one.
  [[nodiscard]] reprise_play* handle() const { return handle_.get(); }

  // The player has not asked to play here: another sync of this device was playing until now.
  void carry_on();
  void update(int64_t steady, int64_t wall);
  // Why the play may take no command now, if it may not.
  [[nodiscard]] Status check_playable() const;
  void flush();
  // Whether claims hold the state, and not only its hash. They do after any mismatch.
  void claim_whole(bool is_whole) { claims_whole_ = is_whole; }
  SyncReport report();

  // At most one store and one call are outstanding.
  reprise_task next(std::string& bytes);
  void stored(reprise_storing outcome);
  void answered(std::string_view reply);
  void failed(reprise_trouble trouble, std::string_view message);

 private:
  struct Call {
    reprise_task task = REPRISE_TASK_NONE;
    std::string request = {};
    bool is_fresh = true;    // It has not been sent before, so its reply has the present time.
    bool is_notice = false;  // It only lets support see commands that were handed back.
    bool is_out = false;
    uint64_t needs_version = 0;  // Of the record, which must be stored first.
  };
  // A reply whose head needs rules or a pack that is being fetched.
  struct Held {
    reprise_task task;
    std::string reply;
  };

  [[nodiscard]] Play& play() const { return handle_->play; }
  [[nodiscard]] Clock clock() const { return play().runner().info().clock; }
  [[nodiscard]] bool has_game() const { return handle_ && record_.head && !is_opening_; }
  [[nodiscard]] bool is_playable() const { return has_game() && !is_away_ && !is_stopped(); }
  [[nodiscard]] bool is_stopped() const { return stop_ != SyncStop::kUnspecified; }
  [[nodiscard]] const CommandLog& log() const { return has_game() ? play().log() : record_.log; }
  // A save that names the rules which the log was played under.
  [[nodiscard]] const Save& played_under() const {
    return record_.claim && !has_game() ? *record_.claim : *record_.head;
  }

  // sync.cc: time, the record, and what to ask next.
  void open_record();
  void note_play();
  void notice_commands();
  void pace();
  void begin_absence();
  void resolve_absence();
  Status play_absence();
  void choose_call();
  void begin_call(reprise_task task, std::string request);
  Status compose_commit();
  CommitRequest commit_of(const CommandLog& log);
  [[nodiscard]] std::string new_request_id() { return cat(nonce_, '-', ++request_count_); }
  void stop(SyncStop why, std::string_view detail = {});

  // replies.cc: what the server says.
  Status take(reprise_task task, std::string_view reply, bool is_fresh);
  Status take_commit(const CommitReply& reply, const Save& sent_head);
  Status follow_commit(const CommitReply& reply, const Save& head);
  Status take_catch_up(const CatchUpReply& reply, const Save& head);
  Status take_content(std::string_view reply);
  Status take_rules();
  Status take_held();
  Status add_pack(std::string_view game, uint32_t rules_version, std::string_view pack);
  // False if the rules or the pack have to be fetched first, or cannot be.
  bool can_open(const Save& save, std::string_view bundle_hash);
  Status adopt(const Save& head, size_t answered, Play::Resume how);
  // Null if the save's rules are not here, and their commands cannot be read without them.
  [[nodiscard]] const Type* command_type(const Save& save, bool is_json) const;
  void hand_back_from(size_t first, std::string_view reason);
  void give_notice();
  void give_up_head();
  void tell_refusals(std::vector<Refusal> refusals);
  void tell_landed(const std::vector<QueuedCommand>& commands, const Head& sent, const Save& head);
  void add_recap(News& news, std::string_view recap) const;

  // unplayed.cc: sending a log that cannot be played here.
  [[nodiscard]] bool has_outlived_rules() const;
  void leave_log_unplayed();
  void pass_over_record();
  Status do_without_rules(std::string_view why);
  void compose_unplayed_commit();
  void take_unplayed_commit(const CommitReply& reply, const Save& head);

  Library& library_;
  std::string nonce_;
  uint64_t request_count_ = 0;
  std::unique_ptr<reprise_play> handle_;
  Record record_;
  std::vector<News> news_;
  SyncStop stop_ = SyncStop::kUnspecified;
  std::string stop_detail_;

  bool is_opening_ = false;   // The record's play has yet to be made again.
  bool is_unplayed_ = false;  // Nor will it be.
  bool is_away_ = true;       // Nothing is played until the absence has been resolved.
  bool wants_catch_up_ = true;
  bool log_is_sent_ = false;  // As far as it must be before that catch-up.
  bool takes_over_ = true;    // The player has just asked to play here.
  bool is_offline_ = false;
  bool is_flushing_ = false;  // A commit is due at once.
  bool claims_whole_ = false;

  std::optional<Call> call_;
  std::optional<Held> held_;
  std::optional<RulesRequest> missing_rules_;
  std::optional<ContentRequest> missing_pack_;
  std::string stored_pack_;  // Until the record's rules are here to load it.
  std::string pack_to_store_;

  // The record's version goes up with each change that must be stored.
  uint64_t version_ = 0;
  uint64_t version_given_ = 0;
  uint64_t version_settled_ = 0;
  reprise_task storing_ = REPRISE_TASK_NONE;
  bool may_store_ = true;
  size_t commands_seen_ = 0;  // Of the log.
  // Each counts every command since this began.
  uint64_t commands_given_ = 0;
  uint64_t commands_storing_ = 0;
  uint64_t commands_stored_ = 0;

  bool has_time_ = false;
  int64_t steady_ = 0;
  int64_t wall_ = 0;
  int64_t server_now_ = 0;
  int64_t elapsed_ = 0;  // Since this began, with any sleep. The rest are on this clock.
  int64_t stored_at_ = 0;
  int64_t committed_at_ = 0;
  int64_t ordered_at_ = kMinInt64 / 2;  // When commands were last sent.
  int64_t retry_at_ = 0;
  int64_t retry_gap_ = 0;
};

}  // namespace reprise::sync
