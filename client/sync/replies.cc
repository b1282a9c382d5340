// What a sync makes of the server's replies.
#include <algorithm>

#include "client/sync/sync.h"
#include "replay/rules/forms.h"
#include "replay/run/verify.h"
#include "sim/kernel/base/hash.h"

namespace reprise::sync {
namespace {

// Playing more than this again while recording every field would stall the game.
constexpr Tick kMostRecordedAgain{4096};

bool is_under_same_pack(const Save& a, const Save& b) {
  return a.rules_version == b.rules_version && a.content_hash == b.content_hash;
}

}  // namespace

Status Sync::take(reprise_task task, std::string_view reply, bool is_fresh) {
  if (task == REPRISE_TASK_GET_CONTENT) return take_content(reply);
  if (task == REPRISE_TASK_LOAD_RULES) return take_rules();
  const auto take_as = [&]<class Reply>(Status (Sync::*take_reply)(const Reply&, const Save&),
                                        auto is_superseded) -> Status {
    REPRISE_LET(const Reply read, at(decode_known<Reply>(reply), "the server's reply"));
    REPRISE_LET(const Save head,
                at(save_from_bytes(read.head.save.data.data), "the server's save"));
    if (!is_in_range(head)) return fail("the server's save: its tick or epoch is out of range");
    // The reply to a retry has the first call's time.
    if (is_fresh && read.now.valid()) server_now_ = read.now.millis();
    if (is_superseded(read)) {
      hand_back_from(0, "another device has taken over");
      give_notice();
      give_up_head();
      if (!takes_over_) stop(SyncStop::kSuperseded);
      return {};
    }
    if (!is_unplayed_ && !can_open(head, read.head.bundle_hash)) {
      held_ = Held{task, std::string(reply)};
      return {};
    }
    REPRISE_TRY((this->*take_reply)(read, head));
    if (record_.head && is_under_same_pack(*record_.head, head))
      record_.bundle_hash = read.head.bundle_hash;
    return {};
  };
  if (task == REPRISE_TASK_CATCH_UP)
    return take_as(&Sync::take_catch_up, [](const CatchUpReply& read) { return read.superseded; });
  return take_as(&Sync::take_commit,
                 [](const CommitReply& read) { return read.outcome == kSuperseded; });
}

Status Sync::take_commit(const CommitReply& reply, const Save& sent_head) {
  Save head = sent_head;
  const std::optional<Bytes>& claimed = record_.sent->state;
  if (!head.state && claimed && to_hex(hash_bytes(claimed->data)) == reply.head.state_hash)
    head.state = claimed;
  // The commit stands though our copy of its state is lost, and a catch-up will bring a whole head.
  if (!head.state && !is_unplayed_) leave_log_unplayed();
  if (!is_unplayed_) {
    const size_t told = news_.size();
    Status followed = follow_commit(reply, head);
    // The same reply would fail again after each reload.
    if (unless_rules_failed(followed)) return followed;
    leave_log_unplayed();
    news_.resize(told);
  }
  take_unplayed_commit(reply, head);
  return {};
}

Status Sync::follow_commit(const CommitReply& reply, const Save& head) {
  REPRISE_LET(const CommitRequest sent, decode<CommitRequest>(record_.sent->request.data));
  const size_t count = std::min<size_t>(record_.sent->command_count, log().commands.size());
  const auto verdict = static_cast<Verdict>(reply.verdict);
  const bool is_desync = verdict == Verdict::kMismatch || verdict == Verdict::kIllegalCommand;
  // What has gone wrong once is likely to again, and then the register can name the fields.
  claims_whole_ = claims_whole_ || verdict == Verdict::kMismatch;
  News corrected{.kind = NewsKind::kCorrected, .counter = head.counter};
  if (is_desync) corrected.recording.data = play().recording().value_or("");

  if (reply.outcome == kStale && record_.catch_up_in_doubt && head.tick >= record_.head->tick) {
    // It was our own catch-up that moved the head, so the commands are as good as ever.
    REPRISE_TRY(adopt(head, 0, Play::Resume::kAtStamps));
    record_.catch_up_in_doubt = false;
    log_is_sent_ = false;
  } else if (reply.outcome == kStale) {
    give_notice();
    if (!is_away_) news_.push_back(std::move(corrected));
    REPRISE_TRY(adopt(head, 0, Play::Resume::kNever));
  } else if (reply.outcome == kUpdateRequired && head.counter == sent.counter) {
    // It was empty, and so was not played. What has been logged since still goes first.
    wants_catch_up_ = true;
    log_is_sent_ = log().commands.empty() && log().marks.empty();
  } else if (reply.outcome != kCommitted && reply.outcome != kUpdateRequired) {
    return fail("the server's reply has the unknown outcome ", reply.outcome);
  } else if (sent.partial && verdict == Verdict::kAccepted && reply.server_commands.empty() &&
             is_under_same_pack(head, *record_.head)) {
    play().forget(head, count);
    commands_seen_ = log().commands.size();
    record_.head = head;
  } else if (reply.illegal_command) {
    // The server stopped there. Those after it may still be good.
    tell_refusals({*reply.illegal_command});
    news_.push_back(std::move(corrected));
    const auto answered =
        static_cast<size_t>(std::min<uint64_t>(reply.illegal_command->index + 1, count));
    REPRISE_TRY(adopt(head, answered, Play::Resume::kAtStamps));
    log_is_sent_ = false;
  } else {
    const bool is_cut = verdict == Verdict::kAheadOfClock;
    tell_refusals(reply.handed_back);
    if (is_cut || is_desync) news_.push_back(std::move(corrected));
    REPRISE_TRY(adopt(head, count, is_cut ? Play::Resume::kAtHead : Play::Resume::kAtStamps));
  }
  record_.sent.reset();
  is_flushing_ = is_flushing_ || sent.partial;
  tell_landed(reply.server_commands, reply.head, head);
  return {};
}

Status Sync::take_catch_up(const CatchUpReply& reply, const Save& head) {
  const bool follows = has_game() && head.tick >= record_.head->tick;
  REPRISE_TRY(adopt(head, 0, follows ? Play::Resume::kAtStamps : Play::Resume::kNever));
  if (is_away_) {
    News news{NewsKind::kCaughtUp};
    for (const Leg& leg : reply.legs) {
      news.text += leg.recap_text;
      if (leg.lost_to_cap.valid())
        news.lost_to_cap_ms = saturating_add(news.lost_to_cap_ms, leg.lost_to_cap.millis());
      // The host knows only the present shape of a recap. An earlier season is told by its text.
      const bool is_current = leg.rules_version == 0 || leg.rules_version == head.rules_version;
      if (!is_current) news.earlier_text += leg.recap_text;
      if (leg.recap && is_current) add_recap(news, leg.recap->data.data);
    }
    news_.push_back(std::move(news));
  }
  record_.lost_ms = 0;
  record_.catch_up_in_doubt = false;
  is_away_ = false;
  wants_catch_up_ = false;
  takes_over_ = false;
  committed_at_ = elapsed_;
  tell_landed(reply.server_commands, reply.head, head);
  return {};
}

// Under one version only, since another season's rules may fail at it.
Status Sync::add_pack(std::string_view game, uint32_t rules_version, std::string_view pack) {
  REPRISE_LET(ContentReply read, decode_known<ContentReply>(pack));
  REPRISE_LET(const Rules* rules, library_.rules(game, rules_version));
  REPRISE_LET(PackRef loaded, load_pack(*rules, std::move(read.files), ContentSource::kFolder));
  library_.add_pack(std::move(loaded));
  return {};
}

Status Sync::take_content(std::string_view reply) {
  const ContentRequest wanted = *std::exchange(missing_pack_, std::nullopt);
  REPRISE_TRY(add_pack(wanted.game, wanted.rules_version, reply));
  if (!library_.pack(wanted.game, wanted.rules_version, wanted.content_hash))
    return fail("the server's files are not those of the pack ", wanted.content_hash);
  pack_to_store_ = reply;
  if (is_opening_) open_record();
  return take_held();
}

Status Sync::take_rules() {
  if (!library_.rules(missing_rules_->game, missing_rules_->rules_version))
    return do_without_rules("the rules that were loaded are others");
  missing_rules_.reset();
  if (is_opening_) open_record();
  return take_held();
}

Status Sync::take_held() {
  if (!held_) return {};
  const Held held = *std::exchange(held_, std::nullopt);
  return take(held.task, held.reply, false);
}

bool Sync::can_open(const Save& save, std::string_view bundle_hash) {
  if (const Result<const Rules*> rules = library_.rules(save.game, save.rules_version); !rules) {
    if (bundle_hash.empty()) {
      stop(SyncStop::kOutdated, rules.error().message);
    } else {
      missing_rules_ = RulesRequest{save.game, save.rules_version, std::string(bundle_hash)};
    }
    return false;
  }
  // A pack that does not load is fetched again.
  if (!stored_pack_.empty())
    static_cast<void>(add_pack(save.game, save.rules_version, std::exchange(stored_pack_, {})));
  const Result<PackRef> pack = library_.pack_of(save);
  if (pack) return true;
  if (!unless_rules_failed(pack)) {
    stop(SyncStop::kFailed, pack.error().message);
    return false;
  }
  missing_pack_ = ContentRequest{save.game, save.content_hash, save.rules_version};
  return false;
}

Status Sync::adopt(const Save& head, size_t answered, Play::Resume how) {
  if (!handle_) {
    Save opened = head;
    REPRISE_LET(PackRef pack, library_.pack_of(head));
    REPRISE_LET(Runner runner, Runner::open(std::move(pack), opened, Play::budget()));
    handle_ = std::make_unique<reprise_play>(Play(library_, std::move(runner)));
    news_.push_back({NewsKind::kOpened});
  } else {
    const Save before = play().runner().envelope();
    // With no head, the play's commands have been handed back already.
    if (!record_.head) answered = play().log().commands.size();
    const auto rebase = [&] { return play().rebase(head, answered, how); };
    REPRISE_LET(Rebased rebased, before.tick - head.tick > kMostRecordedAgain
                                     ? play().unrecorded(rebase)
                                     : rebase());
    tell_refusals(std::move(rebased.refusals));
    if (!is_under_same_pack(before, head)) {
      handle_->forget_events();
      news_.push_back({NewsKind::kOpened});
      news_.push_back({NewsKind::kPatched});
    }
  }
  // Time that the server has now given up is no longer ours to leave out.
  const bool keeps_time = record_.head && how == Play::Resume::kAtStamps;
  const int64_t spilled = keeps_time ? head.epoch.millis() - record_.head->epoch.millis() : 0;
  record_.lost_ms = keeps_time ? std::max<int64_t>(record_.lost_ms - spilled, 0) : 0;
  record_.head = head;
  commands_seen_ = log().commands.size();
  return {};
}

const Type* Sync::command_type(const Save& save, bool is_json) const {
  const Result<const Rules*> rules = library_.rules(save.game, save.rules_version);
  if (rules) return &(*rules)->command_type();
  return is_json ? &kJsonType : nullptr;
}

void Sync::hand_back_from(size_t first, std::string_view reason) {
  if (!record_.head) return;
  const Type* type = command_type(played_under(), record_.log_is_json);
  std::vector<Refusal> refusals;
  for (size_t i = first; i < log().commands.size(); ++i) {
    const auto& [tick, command] = log().commands[i];
    refusals.push_back(
        {i, tick,
         type != nullptr ? summarise_bytes(*type, command.data) : "a command of an earlier version",
         std::string(reason)});
  }
  tell_refusals(std::move(refusals));
}

// The register keeps for support what it turns away, but has not seen the latest commands. It will
// turn these away too.
void Sync::give_notice() {
  const std::span commands = log().commands;
  const size_t seen = record_.sent ? record_.sent->command_count : 0;
  if (!record_.head || commands.size() <= seen) return;
  const std::span rest =
      commands.subspan(seen, std::min(commands.size() - seen, HandedBack::kMostListed));
  const CommandLog unseen{{rest.begin(), rest.end()}};
  begin_call(REPRISE_TASK_COMMIT_SAVE, encode(commit_of(unseen)));
  call_->is_notice = true;
}

// Nothing more is played until a catch-up brings another head.
void Sync::give_up_head() {
  record_ = {.device = record_.device, .clock_offset = record_.clock_offset};
  held_.reset();
  missing_rules_.reset();
  is_opening_ = false;
  is_unplayed_ = false;
  begin_absence();
  ++version_;
}

void Sync::tell_refusals(std::vector<Refusal> refusals) {
  if (!refusals.empty())
    news_.push_back({.kind = NewsKind::kHandedBack, .refusals = std::move(refusals)});
}

void Sync::tell_landed(const std::vector<QueuedCommand>& commands, const Head& sent,
                       const Save& head) {
  const Type* type = command_type(head, !sent.bundle_hash.empty());
  if (type == nullptr) return;
  // Without the rules, the type is a script's plain JSON, which serves for its events too.
  const Result<const Rules*> rules = library_.rules(head.game, head.rules_version);
  for (const QueuedCommand& landed : commands) {
    const Result<Json> json = landed.command ? bytes_to_json(*type, landed.command->data.data)
                                             : parse_json(landed.mail.body);
    if (!json || landed.mail.kind > static_cast<uint32_t>(NoticeKind::kTakeBack)) continue;
    News news{.kind = NewsKind::kLanded, .mail_kind = static_cast<NoticeKind>(landed.mail.kind)};
    (landed.command ? news.command : news.mail) = print_json(*json);
    for (const Payload& event : landed.events) {
      const Result<Json> told =
          bytes_to_json(rules ? (*rules)->event_type() : *type, event.data.data);
      if (told) news.events.push_back(print_json(*told));
    }
    news_.push_back(std::move(news));
  }
}

void Sync::add_recap(News& news, std::string_view recap) const {
  const Type* type = play().runner().rules().description().recap;
  if (type == nullptr) return;
  if (const Result<Json> json = bytes_to_json(*type, recap))
    news.recaps.push_back(print_json(*json));
}

}  // namespace reprise::sync
