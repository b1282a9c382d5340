#include "cli/audit/players.h"

#include "cli/commands/register_calls.h"
#include "cli/io/print.h"
#include "cli/io/replay_dates.h"
#include "replay/analysis/trust.h"
#include "service/register/store_audit.h"

namespace reprise::cli {
namespace {

// Follows the pages from the oldest to the head that was read first.
class RemoteAudit {
 public:
  RemoteAudit(App& app, std::string id) : app_(app), id_(std::move(id)) {}

  Result<AuditedPlayer> run() {
    v1::GetSaveRequest get;
    get.set_player(id_);
    REPRISE_LET(const auto stored, app_.call<v1::GetSaveResponse>(get));
    REPRISE_LET(const Save head, save_from(app_.library(), stored.head().save()));
    found_.game = head.game;
    found_.seed = head.seed;
    v1::ListHistoryRequest list;
    list.set_player(id_);
    list.set_page_size(1000);
    do {
      REPRISE_LET(const auto page, app_.call<v1::ListHistoryResponse>(list));
      REPRISE_TRY(follow(page, head));
      list.set_page_token(page.next_page_token());
    } while (!list.page_token().empty() && found_.fault.empty() && !reached_head_);
    if (found_.fault.empty() && !reached_head_)
      found_.fault = "the head is not what its history makes";
    return found_;
  }

 private:
  // The entries' hashes must be among those that the replay has just been held to, in order.
  static Result<bool> holds_entries(const ReplayFile& file,
                                    const Repeated<v1::HistoryEntry>& entries) {
    auto entry = entries.begin();
    REPRISE_LET(Steps steps, Steps::from(file));
    while (!steps.done() && entry != entries.end()) {
      if (steps.get().ends_entry(entry->tick(), entry->state_hash())) ++entry;
      REPRISE_TRY(steps.next());
    }
    return entry == entries.end();
  }

  Status follow(const v1::ListHistoryResponse& page, const Save& head) {
    if (page.entries().empty()) return {};
    REPRISE_LET(const ReplayFile file, ReplayFile::open(page.replay()));
    const Budget budget{.most_ticks = kLastTick};
    REPRISE_LET(const Checked checked, reprise::check({file, app_.library(), budget}));
    REPRISE_LET(const bool holds, holds_entries(file, page.entries()));
    const v1::HistoryEntry& first = page.entries(0);
    if (last_state_.empty()) found_.origin = checked.origin;
    const bool follows = last_state_.empty() || first.change() == v1::HISTORY_CHANGE_RESTORED ||
                         state_hash_of(file.header().start) == last_state_;
    found_.tick = file.last_tick();
    found_.time = millis_from(page.entries().rbegin()->time()).value_or(0);
    found_.scores = checked.scores;
    last_state_ = checked.state_hash;
    if (checked.divergence) found_.fields = checked.divergence->fields;
    if (checked.divergence || !holds || !follows)
      found_.fault =
          cat("the history from counter ", first.counter(), " does not play again as it is told");
    for (const v1::HistoryEntry& entry : page.entries()) {
      reached_head_ =
          reached_head_ || (entry.counter() == head.counter && entry.tick() == head.tick.count &&
                            entry.state_hash() == state_hash_of(head));
    }
    return {};
  }

  App& app_;
  std::string id_;
  AuditedPlayer found_;
  std::string last_state_;
  bool reached_head_ = false;
};

Result<int64_t> count_failed_claims(App& app, const std::string& id) {
  v1::ListFailedClaimsRequest request;
  request.set_player(id);
  int64_t count = 0;
  REPRISE_TRY(for_each_page<v1::ListFailedClaimsResponse>(
      app, request, [&](const auto& page) { count += page.claims_size(); }));
  return count;
}

}  // namespace

Result<Finding> audit_one_player(App& app, const std::string& id, bool reject_unproven) {
  Finding finding{.name = printable(id), .verdict = "accepted", .player = id};
  if (check_name("player", id)) {
    REPRISE_LET(finding.failed_claims, count_failed_claims(app, id));
  }
  Result<AuditedPlayer> audited = app.reg ? audit_player(*app.reg, id) : RemoteAudit(app, id).run();
  if (!audited && audited.error().code == ErrorCode::kDamaged)
    audited = AuditedPlayer{.fault = audited.error().message};
  if (!audited && audited.error().code != ErrorCode::kNotFound &&
      audited.error().code != ErrorCode::kInvalid)
    return Failure(audited.error());
  if (!audited) {
    finding.set_error(audited.error().message);
    return finding;
  }

  if (!audited->fault.empty()) finding.verdict = "diverged";
  finding.origin = enum_word(v1::Origin_Name(static_cast<v1::Origin>(audited->origin)));
  finding.tick = audited->tick;
  finding.message = audited->fault;
  finding.game = audited->game;
  finding.time = date_text(audited->time);
  if (!audited->game.empty()) finding.seed = cat(audited->seed);
  if (finding.accepted()) finding.scores = scores_json(audited->scores);
  if (finding.accepted() && reject_unproven && !is_proven(audited->origin)) {
    finding.verdict = "untrusted";
    finding.message = "its oldest save is unproven";
  }
  if (!audited->fields.empty()) {
    finding.field = audited->fields[0].path;
    finding.claimed = audited->fields[0].left;
    finding.simulated = audited->fields[0].right;
  }
  return finding;
}

Finding finding_of(const AuditedRoom& room) {
  return {.name = cat("room ", printable(room.id)),
          .verdict = room.is_judged ? "diverged" : "error",
          .tick = room.tick,
          .message = room.fault,
          .player = join(room.players, ", "),
          .game = room.game,
          .time = date_text(room.time)};
}

}  // namespace reprise::cli
