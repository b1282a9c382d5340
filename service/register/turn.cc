#include "service/register/turn.h"

#include <algorithm>

#include "service/register/delivery.h"
#include "service/register/mail/broadcasts.h"
#include "service/register/settler.h"

namespace reprise {
namespace {

constexpr int64_t kMostDelivered = 1000;
// The reply lists them, and clients take 4 MiB.
constexpr size_t kMostBytesDelivered = size_t{1} << 20U;
constexpr size_t kMostBroadcastsOffered = 100;
constexpr size_t kMostEventsKept = 64;
// The cap too, since a save at which that fails could never be opened again.
constexpr Reading::Parts kPartsStored = Reading::kState | Reading::kScores | Reading::kCap;

// The first outcome, if this is a retry. A device may stay shut for longer than ids are kept, so a
// commit is also known by the mark that it left in the history.
Result<std::optional<WriteResult>> first_outcome(Sql& sql, const RequestId& id,
                                                 const Player& player,
                                                 std::optional<uint64_t> counter) {
  REPRISE_LET(std::optional<WriteResult> first, id.recall(sql));
  if (first || !id.is_given() || !counter || *counter >= player.head.counter) return first;
  REPRISE_LET(const uint64_t oldest, oldest_counter(sql, player.id));
  if (*counter < oldest) return std::nullopt;
  for (uint64_t after = *counter + 1;; ++after) {
    REPRISE_LET(const std::vector<HistoryEntry> next, read_history(sql, player.id, after, 1));
    if (!next.empty() && next[0].change == Change::kMoved) continue;
    if (next.empty() || next[0].request != id.mark()) return std::nullopt;
    return WriteResult{static_cast<int64_t>(next[0].counter), next[0].time, next[0].activations};
  }
}

// Puts `seen` back as the first call saw it, and adds the save that it stored.
Status go_back(Sql& sql, const Library& library, const WriteResult& first, const Call& call,
               TurnInputs& seen) {
  const HistoryEntry& entry = seen.stored_by;
  const std::string& id = seen.player.id;
  REPRISE_LET(std::optional<Save> recent, read_recent_save(sql, id, entry.counter - 1));
  REPRISE_LET(Save parent, recent
                               ? std::move(*recent)
                               : rebuild_save(sql, library, id, entry.counter - 1, call.cancelled));
  REPRISE_LET(seen.stored, redo_save(library, entry, parent, call.cancelled));
  std::erase_if(seen.activations,
                [&](const Activation& one) { return one.number > first.activations; });
  // If there had been none, the save's own rules were pinned.
  if (seen.activations.empty()) seen.activations = {{seen.stored->rules_version, ""}};
  REPRISE_TRY(library.rules(parent.game,
                            rules_in_force(library, parent.game, seen.activations, first.now)));
  seen.player.head = std::move(parent);
  seen.player.context = entry.parent_context;
  return {};
}

// One that is owed is offered again only at a catch-up, so that it slows no commit.
std::vector<uint64_t> broadcasts_due(const BroadcastCursor& cursor, uint64_t last, bool is_commit) {
  std::vector<uint64_t> due = broadcasts_between({cursor.last}, {last}, kMostBroadcastsOffered);
  if (!is_commit) due.insert(due.begin(), cursor.owed.begin(), cursor.owed.end());
  return due;
}

// Those that wait if `applied` is 0, and otherwise those that the save at that counter took.
Result<std::vector<Queued>> read_deliveries(Sql& sql, const Player& player,
                                            std::span<const uint64_t> broadcasts,
                                            uint64_t applied) {
  REPRISE_LET(std::vector<Queued> all, read_broadcasts(sql, player.game, broadcasts, applied));
  REPRISE_LET(std::vector<Queued> queue,
              read_queue(sql, player.id, applied, applied, 0, kMostDelivered));
  std::ranges::move(queue, std::back_inserter(all));
  return all;
}

uint64_t last_number(std::span<const Activation> activations) {
  return activations.empty() ? 0 : std::ranges::max(activations, {}, &Activation::number).number;
}

}  // namespace

Result<TurnInputs> read_turn_inputs(Register& reg, const std::string& player, const RequestId& id,
                                    int64_t now, std::optional<uint64_t> counter,
                                    const Call& call) {
  return reg.store->get<TurnInputs>([&](Sql& sql) -> Result<TurnInputs> {
    TurnInputs seen{.player = {}, .now = now};
    const std::shared_ptr<const Player> known =
        reg.options.plain ? nullptr : reg.heads.find(player);
    REPRISE_LET(seen.player, read_player(sql, player, known.get()));
    REPRISE_LET(const std::optional<WriteResult> first,
                first_outcome(sql, id, seen.player, counter));
    REPRISE_LET(seen.activations, read_activations(sql, seen.player.game));
    REPRISE_LET(const int64_t stamp, activations_stamp(sql));
    REPRISE_LET(const uint64_t broadcast, last_broadcast(sql, seen.player.game));
    reg.heads.keep(seen.player.game, {seen.activations, stamp, broadcast});
    if (!first) {
      const std::vector<uint64_t> due =
          broadcasts_due(seen.player.context.broadcasts, broadcast, counter.has_value());
      REPRISE_LET(seen.waiting, read_deliveries(sql, seen.player, due, 0));
      return seen;
    }

    REPRISE_LET(seen.stored_by, id.entry_made(sql, player, *first));
    const HistoryEntry& made = seen.stored_by;
    const std::vector<uint64_t> taken =
        broadcasts_between(made.parent_context.broadcasts, made.broadcasts);
    REPRISE_LET(seen.waiting, read_deliveries(sql, seen.player, taken, made.counter));
    seen.now = first->now;
    const Status went = go_back(sql, reg.sim.library, *first, call, seen);
    if (!went && went.error().code != ErrorCode::kNotFound) return Failure(went.error());
    seen.is_past_replay = !went;
    if (seen.is_past_replay) seen.stored = seen.player.head;
    return seen;
  });
}

Result<std::optional<TurnInputs>> assume_turn_inputs(Register& reg,
                                                     const v1::CommitSaveRequest& request,
                                                     int64_t now) {
  if (reg.options.plain || request.request_id().empty()) return std::nullopt;
  TurnInputs seen{.player = {}, .now = now};
  Player& player = seen.player;
  const std::shared_ptr<const Player> known = reg.heads.find(request.player());
  if (known && known->head.counter == request.counter()) {
    player = *known;
    REPRISE_LET(player.head, decode<Save>(player.head_bytes));
  } else {
    const Status read = reg.store->glance([&](Sql& sql) -> Status {
      REPRISE_LET(player, read_player(sql, request.player(), known.get()));
      return {};
    });
    if (is_store_failure(read)) return Failure(read.error());
    if (!read) return std::nullopt;
  }
  const std::shared_ptr<const KnownActivations> activations = reg.heads.activations(player.game);
  if (!activations || player.head.counter != request.counter() ||
      player.context.broadcasts.last < activations->last_broadcast ||
      (!player.writer.empty() && player.writer != request.device()) ||
      (!player.is_at_rest && reg.hooks_for(player.game) != nullptr))
    return std::nullopt;
  seen.activations = activations->list;
  seen.assumed_stamp = activations->stamp;
  return seen;
}

Turn::Turn(Register& reg, const RequestId& id, TurnInputs seen, const Call& call)
    : reg_(reg),
      id_(id),
      call_(call),
      seen_(std::move(seen)),
      budget_(reg.sim.budget(call)),
      context_(seen_.player.context) {}

// The reply goes on to the player's device, and support's notes are not for them.
void Turn::put_landed(std::span<const Queued> landed, const PayloadWriter& payloads,
                      Repeated<v1::QueuedCommand>& commands) const {
  reg_.put_commands(seen_.player.game, landed, payloads, commands);
  for (v1::QueuedCommand& command : commands) {
    command.clear_sender();
    command.clear_actor();
    command.clear_reason();
  }
}

void Turn::listen() {
  runner_->listen(
      {Listening::kNotable, [this](Tick /*tick*/, std::string_view event) {
         if (delivering_ != nullptr && delivering_->sent.events.size() < kMostEventsKept)
           delivering_->sent.events.push_back({std::string(event)});
         heard_.push_back({std::string(event), delivering_ == nullptr ? 0 : delivering_->number});
       }});
}

Status Turn::begin() {
  const std::string& game = seen_.player.game;
  REPRISE_TRY(reg_.check_playable(game, parent().rules_version));
  if (!is_unactivated(seen_.activations)) {
    REPRISE_TRY(reg_.check_playable(
        game, rules_in_force(reg_.sim.library, game, seen_.activations, seen_.now)));
  }
  REPRISE_LET(runner_, reg_.load(seen_.player.head, budget_, Reading::kCap | Reading::kScores));
  REPRISE_LET(patches_, patches_due(reg_.sim.library, *runner_->pack(), seen_.activations,
                                    seen_.now, {context_.activation, time_of(*runner_)}));
  for (const Patch& patch : patches_)
    REPRISE_TRY(reg_.check_playable(game, patch.pack->rules.info().rules_version));
  allowance_.emplace(*runner_, context_, seen_.now);
  REPRISE_LET(scores_.emplace_back(), scores_for_boards(*runner_));
  runner_->record_to(&log_);
  runner_->keep_outbox();
  runner_->take_throws_as_refusals();
  if (reg_.hooks_for(seen_.player.game) != nullptr) listen();
  return {};
}

bool Turn::is_anothers(std::string_view device) const {
  return !is_retry() && !seen_.player.writer.empty() && seen_.player.writer != device;
}

// As in try_patch, rules that fail do not stop a move to later ones, which may be the very mend.
Result<std::vector<Score>> Turn::scores_at_patch() const {
  Result<std::vector<Score>> scores = scores_for_boards(*runner_);
  const uint32_t last_due = patches_.back().pack->rules.info().rules_version;
  if (!scores && last_due > runner_->info().rules_version) return scores_.back();
  return scores;
}

Result<bool> Turn::take_patch() {
  REPRISE_LET(std::vector<Score> before, scores_at_patch());
  REPRISE_LET(const Status moved, try_patch(*runner_, patches()));
  if (moved) {
    scores_.push_back(std::move(before));
    REPRISE_LET(std::vector<Score> after, scores_at_patch());
    scores_.push_back(std::move(after));
  }
  const Patch& patch = patches_[next_patch_++];
  upgrade_error_ = moved ? "" : printable(moved.error().message);
  if (moved) context_.activation = patch.number;
  if (moved) undone_by_.reset();
  return moved.has_value();
}

void Turn::skip_undone_patches(int64_t until) {
  const Pack& own = *runner_->pack();
  for (size_t i = next_patch_; i < patches_.size() && patches_[i].time <= until; ++i) {
    if (&patches_[i].pack->rules != &own.rules || patches_[i].pack->hash != own.hash) continue;
    next_patch_ = i + 1;
    undone_by_ = patches_[i];
  }
}

int64_t Turn::time_of_last_fix() const {
  int64_t time = 0;
  for (const Patch& patch : patches()) {
    if (patch.is_fix) time = std::max(time, patch.time);
  }
  return time;
}

Status Turn::take_patches_by(int64_t time) {
  skip_undone_patches(time);
  // Until the save's time gets there, a catch-up may still owe it a spell under the undone patch.
  if (undone_by_ && undone_by_->time <= time) context_.activation = undone_by_->number;
  while (!patches().empty() && patches().front().time <= time) REPRISE_TRY(take_patch());
  return {};
}

void Turn::put_off_delivery() {
  const auto is_recent = [&](const Queued& one) { return seen_.now - one.sent.queued_at < kDayMs; };
  if (!is_retry() && std::ranges::all_of(seen_.waiting, is_recent)) seen_.waiting.clear();
}

// A command was checked against the pack of its day. One that names an id or a field that has gone
// since, or at which the rules throw, keeps waiting, where support can see it.
Result<bool> Turn::offer(Queued& queued) {
  SentCommand& sent = queued.sent;
  if (!sent.notice) {
    std::optional<std::string> command = sent.command_under(reg_.sim.library, *runner_->pack());
    if (!command) return false;
    sent.command.data = std::move(*command);
    if (Hooks* hooks = reg_.hooks_for(seen_.player.game); hooks && sent.rules_version == 0)
      REPRISE_TRY(hooks->keep_meaning(*runner_, sent));
  }
  TimedCommand given = sent.notice ? TimedCommand::of(*sent.notice)
                                   : TimedCommand{{}, sent.command.data, Issuer::kServer};
  given.tick = runner_->tick();
  delivering_ = &queued;
  const size_t heard = heard_.size();
  REPRISE_LET(const PlayResult played, try_delivery(*runner_, log_, [&] {
                sent.events.clear();
                return runner_->play({&given, 1}, given.tick, kPartsStored);
              }));
  delivering_ = nullptr;
  if (!played.refusal) return true;
  heard_.resize(heard);
  const bool may_refuse = sent.notice && sent.notice->kind == NoticeKind::kMail;
  // Its sender may be shown the reason, and what the rules say as they fail may quote this save.
  if (may_refuse) refused_.push_back({queued, played.threw ? "the rules failed" : *played.refusal});
  if ((!may_refuse || played.threw) && delivery_error_.empty()) {
    delivery_error_ = cat(queued.broadcast() == 0 ? "server command " : "broadcast ",
                          std::abs(queued.number), ": ", printable(*played.refusal));
  }
  return false;
}

Status Turn::deliver() {
  listen();
  size_t bytes = 0;
  for (Queued& queued : seen_.waiting) {
    if (bytes > kMostBytesDelivered && !is_retry()) break;
    REPRISE_LET(const bool is_taken, offer(queued));
    if (queued.broadcast() != 0) note_broadcast(context_.broadcasts, queued.broadcast(), is_taken);
    if (!is_taken) continue;
    bytes += queued.record.size();
    queued.applied_counter = parent().counter + 1;
    queued.sent.set_rules(runner_->rules(), queued.sent.notice || !queued.sent.json.empty());
    delivered_.push_back(std::move(queued));
  }
  Outbox replies = runner_->take_outbox();
  std::ranges::move(replies.posted, std::back_inserter(posted_));
  return {};
}

Result<std::optional<Save>> Turn::conclude(HistoryEntry entry, const Store::Work& more) {
  posted_ = runner_->take_outbox().posted;
  if (entry.change == Change::kCommitted && posted_.size() > kMostPostedAtOnce) {
    return at<std::optional<Save>>(
        fail_with(ErrorCode::kTooLarge, "it posts more than ", kMostPostedAtOnce,
                  " pieces of mail; send it in shorter slices"),
        "log");
  }
  REPRISE_TRY(deliver());
  if (is_retry()) return confirm_stored();
  REPRISE_TRY(runner_->read(kPartsStored));
  REPRISE_LET(Save save, runner_->child_of(parent()));
  entry.time = seen_.now;
  entry.actions = std::move(log_.actions);
  entry.request = id_.mark();
  entry.arrived = reg_.sim.clock();
  const bool is_script = !runner_->rules().description().bundle_hash.empty();
  entry.work = saturating_mul(runner_->work(), is_script ? kScriptSlowness : 1);
  entry.has_checkpoint = reg_.options.retention_ms != 0 && save.counter % kCheckpointGap == 0;
  entry.parent_context = seen_.player.context;
  entry.activations = last_number(seen_.activations);
  NextHead next{std::move(save), std::move(entry), context_, std::move(scores_)};
  next.context.spent = allowance_->spent_at(*runner_);
  REPRISE_LET(next.scores.emplace_back(), scores_for_boards(*runner_));
  Append made(seen_.player, next, id_);
  ++reg_.logged;
  if (seen_.assumed_stamp) {
    if (more || !can_defer(next, made)) return std::nullopt;
    made.needs_empty_queue = true;
    made.needs_rest = reg_.hooks_for(seen_.player.game) != nullptr;
    deferred_ = {std::move(made), *seen_.assumed_stamp};
    return std::move(next.save);
  }
  REPRISE_TRY(reg_.bundles.remember(runner_->rules()));
  REPRISE_LET(const bool stored, store(next, made, more));
  if (!stored) return std::nullopt;
  reg_.heads.keep(std::move(made.player));
  return std::move(next.save);
}

NewHead Turn::as_new_head(const NextHead& next) const {
  return {seen_.player.id,   *runner_->pack(), next.save.state->data,
          next.save.counter, seen_.now,        next.entry.change == Change::kMoved};
}

bool Turn::can_defer(const NextHead& next, const Append& made) const {
  const Player& player = seen_.player;
  if (!made.is_plain() || !posted_.empty() || next.entry.verdict != Verdict::kAccepted ||
      player.tail_weight + made.weight() >= kOverdueTail)
    return false;
  const Hooks* hooks = reg_.hooks_for(player.game);
  return hooks == nullptr || hooks->can_pass_over(as_new_head(next), parent().state->data, heard_);
}

// A commit that was given up on can be read before a standby has it, and be gone after a failover.
// A write waits for the standby, so it is looked for again within one.
Result<std::optional<Save>> Turn::confirm_stored() {
  const HistoryEntry& entry = seen_.stored_by;
  bool is_there = false;
  REPRISE_TRY(reg_.store->write([&](Sql& sql) -> Status {
    // Or their history might be compacted between two of the statements that read it.
    REPRISE_TRY(
        sql.run(locking(sql, "SELECT 1 FROM players WHERE id = $1", "SHARE"), {seen_.player.id}));
    REPRISE_LET(const std::vector<HistoryEntry> found,
                read_history(sql, seen_.player.id, entry.counter, 1));
    is_there = !found.empty() && encode(found.front()) == encode(entry);
    return {};
  }));
  return is_there ? seen_.stored : std::nullopt;
}

// Returns false if another write came first.
Result<bool> Turn::write(Sql& sql, const NextHead& next, Append& made, const Store::Work& more) {
  REPRISE_LET(const bool moved, append(sql, made));
  if (!moved) return false;
  // Deleting a player takes their name out of commands that wait for others.
  for (const Queued& queued : delivered_) {
    if (queued.broadcast() != 0 || queued.sent.notice) continue;
    REPRISE_LET(const bool unchanged, update_queued(sql, queued));
    if (!unchanged) return false;
  }
  const Player& player = seen_.player;
  if (Hooks* hooks = reg_.hooks_for(player.game)) {
    REPRISE_TRY(hooks->played(sql, as_new_head(next), heard_, delivered_));
    REPRISE_LET(made.player.is_at_rest, note_rest(sql, *hooks, as_new_head(next)));
  }
  const MailOrigin origin{{false, player.id}, player.game, next.save.counter, seen_.now};
  REPRISE_LET(const bool settled, settle_player_mail(sql, origin, delivered_, refused_, posted_));
  if (!settled) return false;
  if (more) REPRISE_TRY(more(sql));
  if (made.player.tail_weight >= kOverdueTail) {
    made.player.tail_weight = 0;
    REPRISE_TRY(settle_player(sql, player.id));
  }
  return true;
}

Result<bool> Turn::store(const NextHead& next, Append& made, const Store::Work& more) {
  return reg_.store->try_write([&](Sql& sql) { return write(sql, next, made, more); });
}

}  // namespace reprise
