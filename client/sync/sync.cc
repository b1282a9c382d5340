#include "client/sync/sync.h"

#include <algorithm>

#include "replay/run/log_player.h"
#include "sim/kernel/base/hash.h"

namespace reprise::sync {
namespace {

constexpr int64_t kQuietGapMs = 10'000;
// Commands are sent at once, but no oftener than this. Real-time input never stops.
constexpr int64_t kOrderGapMs = 1000;
constexpr int64_t kInputGapMs = 5000;
constexpr int64_t kInputStoreGapMs = 500;
constexpr int64_t kFirstRetryMs = 1000;
constexpr int64_t kLongestRetryMs = 16'000;
// A slice costs the server some tens of milliseconds at most.
constexpr size_t kSliceCommands = 4096;
constexpr Tick kSliceTicks{int64_t{1} << 20U};
// A game server may take no more than 1 MiB, and a request that is refused costs the log.
constexpr size_t kSliceBytes = size_t{256} << 10U;

int64_t sane(int64_t time) {
  constexpr int64_t kFarthest = int64_t{1} << 50U;
  return std::clamp(time, -kFarthest, kFarthest);
}

// The part of a log that fits one commit, and the tick that it ends on.
std::pair<CommandLog, Tick> first_slice(const CommandLog& log, Tick from, Tick to) {
  Tick end = std::min(to, from + kSliceTicks);
  auto count = static_cast<size_t>(
      std::ranges::upper_bound(log.commands, end, {}, &LoggedCommand::tick) - log.commands.begin());
  if (const size_t most = count_that_fit(log.commands); count > most) {
    count = most;
    end = log.commands[count - 1].tick;
  }
  CommandLog slice{{log.commands.begin(), log.commands.begin() + static_cast<ptrdiff_t>(count)},
                   log.first_index,
                   {log.marks.begin(), std::ranges::upper_bound(log.marks, end)}};
  // After a patch, an empty log would be sent to catch up, and the rest would never be reached.
  if (end < to && count == 0 && slice.marks.empty()) slice.marks = {end};
  return {std::move(slice), end};
}

// The pack and the rules are named here and not in the request, so that no relay can drop them.
Save claim_by_hash(const Save& save) {
  Save claim;
  claim.rules_version = save.rules_version;
  claim.content_hash = save.content_hash;
  claim.tick = save.tick;
  claim.state_hash = to_hex(hash_bytes(save.state->data));
  return claim;
}

Result<Play> play_again(const Library& library, Save head, const CommandLog& log, Tick end) {
  REPRISE_LET(PackRef pack, library.pack_of(head));
  REPRISE_LET(Runner runner, Runner::open(std::move(pack), head, Play::budget()));
  Play play(library, std::move(runner));
  REPRISE_TRY(play.redo(log, end));
  return play;
}

}  // namespace

size_t count_that_fit(std::span<const LoggedCommand> commands) {
  size_t count = 0;
  for (size_t bytes = 0; count < std::min(commands.size(), kSliceCommands); ++count) {
    bytes += commands[count].command.data.size();
    if (bytes > kSliceBytes && count > 0) break;
  }
  return count;
}

Sync::Sync(Library& library, std::string nonce, std::string_view record, std::string_view pack)
    : library_(library), nonce_(std::move(nonce)), record_{nonce_} {
  if (record.empty()) return;
  Result<Record> read = decode_known<Record>(record);
  if (!read || read->device.empty() || (read->head && !is_in_range(*read->head))) {
    tell_refusals({{.command = "whatever was unsent", .reason = "the stored record is damaged"}});
    return;
  }
  record_ = std::move(*read);
  record_.lost_ms = sane(record_.lost_ms);
  if (!record_.head) return;
  stored_pack_ = pack;
  is_opening_ = true;
  open_record();
}

void Sync::open_record() {
  if (has_outlived_rules()) return pass_over_record();
  if (!can_open(*record_.head, record_.bundle_hash)) return;
  const Result<Play> made = play_again(library_, *record_.head, record_.log, record_.tick);
  if (!unless_rules_failed(made)) return leave_log_unplayed();
  if (made) {
    handle_ = std::make_unique<reprise_play>(*made);
    commands_seen_ = made->log().commands.size();
    news_.push_back({NewsKind::kOpened});
  } else {
    hand_back_from(0, "the stored record does not play: " + made.error().message);
    give_up_head();
  }
  is_opening_ = false;
}

void Sync::note_play() {
  if (!has_game()) return;
  const Runner& runner = play().runner();
  record_.log = play().log();
  record_.tick = runner.tick();
  record_.log_is_json = runs_script(runner);
  record_.claim.reset();
  if (const Result<uint64_t> hash = runner.state_hash())
    record_.claim.emplace(runner.envelope()).state_hash = to_hex(*hash);
}

void Sync::carry_on() {
  takes_over_ = false;
  if (!has_game()) return;
  // If the record is old after all, pacing finds the absence.
  is_away_ = false;
  wants_catch_up_ = record_.catch_up_in_doubt || record_.lost_ms > 0;
}

void Sync::update(int64_t steady, int64_t wall) {
  steady = sane(steady);
  wall = sane(wall);
  int64_t passed = has_time_ ? std::max<int64_t>(steady - steady_, 0) : 0;
  // A steady clock may stand still while its machine sleeps.
  if (has_time_ && wall - wall_ > passed + kLongestPauseMs) passed = wall - wall_;
  server_now_ = sane(has_time_ ? server_now_ + passed : wall + sane(record_.clock_offset));
  elapsed_ = sane(elapsed_ + passed);
  steady_ = steady;
  wall_ = wall;
  has_time_ = true;
  if (!is_playable() || clock() == Clock::kNone) return;
  if (passed > kLongestPauseMs) begin_absence();
  pace();
}

void Sync::pace() {
  if (!has_game()) return;
  play().set_clock(server_now_ - record_.lost_ms, steady_);
  if (!is_playable() || clock() != Clock::kAlwaysOn) return;
  const Tick due = play().ticks_due(steady_);
  if (ticks_to_millis(play().runner().info(), due) > kLongestPauseMs) {
    begin_absence();
  } else if (const Status ran = play().advance(due); !ran) {
    stop(SyncStop::kFailed, ran.error().message);
  }
}

void Sync::begin_absence() {
  is_away_ = true;
  wants_catch_up_ = true;
  log_is_sent_ = false;
  retry_at_ = 0;
}

// With no server to ask, the absence is played here as the server would, and goes up in the log.
void Sync::resolve_absence() {
  is_away_ = false;
  takes_over_ = false;
  ++version_;
  if (const Status played = clock() == Clock::kAlwaysOn ? play_absence() : Status(); !played)
    return stop(SyncStop::kFailed, played.error().message);
  pace();
}

Status Sync::play_absence() {
  const Runner& runner = play().runner();
  REPRISE_LET(const int64_t lost, past_cap(runner, server_now_ - record_.lost_ms));
  REPRISE_LET(const Tick cap, cap_of(runner));
  REPRISE_LET(CaughtUp caught, play().catch_up(server_now_ - record_.lost_ms - lost));
  record_.lost_ms += lost;
  caught.add_loss(lost, ticks_to_millis(runner.info(), cap));
  News& news = news_.emplace_back(
      News{.kind = NewsKind::kCaughtUp, .text = std::move(caught.text), .lost_to_cap_ms = lost});
  if (caught.recap) add_recap(news, *caught.recap);
  return {};
}

Status Sync::check_playable() const {
  if (is_playable()) return {};
  return fail_with(ErrorCode::kRefused,
                   is_stopped() ? "the game has stopped" : "the game is waiting for the server");
}

void Sync::flush() {
  is_flushing_ = true;
  retry_at_ = 0;
  ++version_;
}

// They may have been given to the play itself, as real-time input is.
void Sync::notice_commands() {
  if (!has_game()) return;
  const size_t count = log().commands.size();
  commands_given_ += count - std::min(count, commands_seen_);
  commands_seen_ = count;
}

SyncReport Sync::report() {
  notice_commands();
  const size_t unsent = log().commands.size();
  SyncState state = unsent > 0 || wants_catch_up_ ? SyncState::kSaving : SyncState::kSaved;
  if (is_away_) state = SyncState::kCatchingUp;
  if (is_offline_) state = SyncState::kOffline;
  if (is_stopped()) state = SyncState::kStopped;
  return {state,
          is_playable(),
          static_cast<uint32_t>(unsent),
          static_cast<uint32_t>(std::min<uint64_t>(commands_given_ - commands_stored_, unsent)),
          stop_,
          stop_detail_,
          std::exchange(news_, {})};
}

void Sync::stop(SyncStop why, std::string_view detail) {
  if (is_stopped()) return;
  stop_ = why;
  stop_detail_ = detail;
  ++version_;
}

CommitRequest Sync::commit_of(const CommandLog& log) {
  return {new_request_id(),
          record_.device,
          record_.head->counter,
          played_under().rules_version,
          {{encode(log)}}};
}

Status Sync::compose_commit() {
  const Runner& runner = play().runner();
  const auto [slice, end] = first_slice(log(), record_.head->tick, runner.tick());
  CommitRequest request = commit_of(slice);
  request.partial = end < runner.tick() || slice.commands.size() < log().commands.size();
  Save claim;
  if (request.partial) {
    REPRISE_LET(const Play earlier, play_again(library_, *record_.head, slice, end));
    REPRISE_LET(claim, earlier.runner().snapshot());
  } else {
    REPRISE_LET(claim, runner.snapshot());
    is_flushing_ = false;
    log_is_sent_ = true;
  }
  request.claim = {{claims_whole_ ? encode(claim) : encode(claim_by_hash(claim))}};
  request.omit_known_state = true;
  committed_at_ = elapsed_;
  if (!slice.commands.empty()) ordered_at_ = elapsed_;
  record_.sent = SentCommit{
      {encode(request)}, static_cast<uint32_t>(slice.commands.size()), std::move(claim.state)};
  begin_call(REPRISE_TASK_COMMIT_SAVE, record_.sent->request.data);
  return {};
}

void Sync::begin_call(reprise_task task, std::string request) {
  call_ = Call{.task = task, .request = std::move(request), .needs_version = ++version_};
}

void Sync::choose_call() {
  if (missing_rules_) {
    return begin_call(
        REPRISE_TASK_LOAD_RULES,
        abi::to_form(kTypeOf<RulesRequest>, encode(*missing_rules_), REPRISE_JSON).value_or(""));
  }
  if (missing_pack_) return begin_call(REPRISE_TASK_GET_CONTENT, encode(*missing_pack_));
  if (is_unplayed_ && !record_.sent) return compose_unplayed_commit();
  if (record_.sent && (has_game() || is_unplayed_)) {
    // Play has gone on since it was made, so it is now a slice. A patch or a server command that
    // came with it would change the save under the rest of the log.
    begin_call(REPRISE_TASK_COMMIT_SAVE, record_.sent->request.data);
    call_->request += kPartialField;
    call_->is_fresh = false;
    return;
  }
  // A catch-up starts from the register's save, so what was played before the absence goes first.
  const bool has_play =
      has_game() && (!log().commands.empty() || play().runner().tick() > record_.head->tick);
  if (wants_catch_up_ && (log_is_sent_ || !has_play)) {
    record_.catch_up_in_doubt = true;
    is_flushing_ = is_flushing_ && has_play;
    return begin_call(REPRISE_TASK_CATCH_UP,
                      encode(CatchUpRequest{new_request_id(), record_.device, !takes_over_,
                                            Timestamp::from_millis(record_.lost_ms)}));
  }
  const int64_t order_gap = clock() == Clock::kRealTime ? kInputGapMs : kOrderGapMs;
  const bool is_due = wants_catch_up_ || is_flushing_ || elapsed_ - committed_at_ >= kQuietGapMs ||
                      (!log().commands.empty() && elapsed_ - ordered_at_ >= order_gap);
  if (!is_due) return;
  if (const Status made = compose_commit(); !made) stop(SyncStop::kFailed, made.error().message);
}

reprise_task Sync::next(std::string& bytes) {
  notice_commands();
  const bool may_call = has_time_ && elapsed_ >= retry_at_;
  if (!call_ && may_call && !is_stopped()) choose_call();

  const int64_t since_stored = elapsed_ - stored_at_;
  const bool has_new_commands = has_game() && commands_given_ > commands_storing_ &&
                                (clock() != Clock::kRealTime || since_stored >= kInputStoreGapMs);
  const bool should_store = version_ > version_given_ || has_new_commands ||
                            (is_playable() && since_stored >= kQuietGapMs);
  if (storing_ == REPRISE_TASK_NONE && may_store_ && !pack_to_store_.empty()) {
    bytes = std::exchange(pack_to_store_, {});
    return storing_ = REPRISE_TASK_STORE_PACK;
  }
  if (storing_ == REPRISE_TASK_NONE && may_store_ && should_store) {
    note_play();
    if (has_time_) record_.clock_offset = server_now_ - wall_;
    bytes = encode(record_);
    version_given_ = version_;
    commands_storing_ = commands_given_;
    stored_at_ = elapsed_;
    return storing_ = REPRISE_TASK_STORE_RECORD;
  }

  if (!call_ || call_->is_out || !may_call || version_settled_ < call_->needs_version ||
      (is_stopped() && !call_->is_notice))
    return REPRISE_TASK_NONE;
  call_->is_out = true;
  bytes = call_->request;
  return call_->task;
}

void Sync::stored(reprise_storing outcome) {
  const reprise_task task = std::exchange(storing_, REPRISE_TASK_NONE);
  if (task == REPRISE_TASK_NONE) return;
  if (outcome == REPRISE_STORE_TAKEN) {
    // Whoever has the record now sends all that it holds, and does not know of the rest.
    notice_commands();
    const size_t count = log().commands.size();
    const auto unstored =
        static_cast<size_t>(std::min<uint64_t>(commands_given_ - commands_stored_, count));
    hand_back_from(count - unstored, "the game has been opened elsewhere on this device");
    may_store_ = false;
    give_up_head();
    return stop(SyncStop::kSuperseded);
  }
  if (task != REPRISE_TASK_STORE_RECORD) return;
  // Where nothing can be stored, sending is all the more urgent.
  version_settled_ = version_given_;
  if (outcome == REPRISE_STORE_DONE) commands_stored_ = commands_storing_;
}

void Sync::answered(std::string_view reply) {
  if (!call_ || !call_->is_out) return;
  const Call call = *std::exchange(call_, std::nullopt);
  if (call.is_notice || !may_store_) return;
  notice_commands();
  if (const Status taken = take(call.task, reply, call.is_fresh); !taken)
    return stop(SyncStop::kFailed, taken.error().message);
  is_offline_ = false;
  retry_gap_ = 0;
  ++version_;
  pace();
}

void Sync::failed(reprise_trouble trouble, std::string_view message) {
  if (!call_ || !call_->is_out) return;
  Call call = *std::exchange(call_, std::nullopt);
  if (call.is_notice || is_stopped()) return;
  if (trouble == REPRISE_CALL_SIGNED_OUT) return stop(SyncStop::kSignedOut, message);
  // A host may not know a script that is gone from one that is out of reach. So while the record is
  // being opened, loading its rules and sending it without them are tried in turn.
  if (call.task == REPRISE_TASK_LOAD_RULES && (trouble == REPRISE_CALL_REFUSED || is_opening_)) {
    if (const Status done = do_without_rules(message); !done)
      stop(SyncStop::kFailed, done.error().message);
    return;
  }
  if (trouble == REPRISE_CALL_REFUSED) {
    if (call.task != REPRISE_TASK_COMMIT_SAVE) return stop(SyncStop::kFailed, message);
    // Sending it for ever would shut the player out of their game.
    hand_back_from(0, message);
    give_up_head();
    return;
  }
  const bool opens_again = is_unplayed_ && !handle_;
  if (opens_again) {
    is_unplayed_ = false;
    open_record();
  }
  is_offline_ = true;
  retry_gap_ = std::clamp(retry_gap_ * 2, kFirstRetryMs, kLongestRetryMs);
  retry_at_ = elapsed_ + retry_gap_;
  log_is_sent_ = false;  // Play goes on until the server is next reached.
  if (has_game()) {
    // A catch-up is not sent again: play goes on from the old head, and has to be committed first.
    if (is_away_) resolve_absence();
    return;
  }
  if (opens_again) return;
  call.is_fresh = false;
  call.is_out = false;
  call_ = std::move(call);
}

}  // namespace reprise::sync
