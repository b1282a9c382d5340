#include "cli/audit/remedy/two_runs.h"

#include <algorithm>

#include "cli/io/moments.h"
#include "replay/analysis/impact.h"
#include "replay/rules/seasons.h"
#include "replay/run/clock.h"
#include "service/register/history.h"
#include "sim/kernel/base/hash.h"

namespace reprise::cli {
namespace {

Tick tick_of_action(const Action& action) {
  return std::visit([](const auto& done) { return done.tick; }, action);
}

Status move_to_pack(Runner& runner, const PackRef& pack) {
  if (is_same_pack(*runner.pack(), *pack)) return {};
  return at(runner.upgrade(pack), "moving to content ", pack->hash, " at tick ",
            runner.tick().count);
}

// Mail is JSON, which any rules read.
Result<Action> carried_to(const Pack& pack, const Rules& from, Action action) {
  Bytes* bytes = nullptr;
  if (auto* own = std::get_if<LoggedCommand>(&action)) bytes = &own->command;
  if (auto* sent = std::get_if<ServerCommand>(&action)) bytes = &sent->command;
  if (bytes == nullptr) return action;
  REPRISE_LET(bytes->data, carry_command(from, pack, bytes->data));
  return action;
}

int64_t count_missing(const std::vector<PostedMail>& pieces, std::vector<PostedMail> others) {
  return std::ranges::count_if(pieces, [&](const PostedMail& piece) {
    const auto twin = std::ranges::find_if(others, [&](const PostedMail& other) {
      return other.id == piece.id && other.body == piece.body;
    });
    if (twin == others.end()) return true;
    others.erase(twin);
    return false;
  });
}

}  // namespace

TwoRuns::TwoRuns(const Library& library, Mend& mend, PricedPeriod period, const Lineage& lineage,
                 std::vector<v1::QueuedCommand> take_backs)
    : library_(library),
      mend_(mend),
      period_(period),
      lineage_(lineage),
      take_backs_(std::move(take_backs)) {}

int64_t TwoRuns::time() const { return is_always_on() ? time_of(*played_) : entry_time_; }

PricedPeriod TwoRuns::priced() const {
  const int64_t from = std::clamp(mended_from_, period_.from, period_.to);
  // So that the next period does not have the commands of this instant too.
  const bool ends_on_command = is_always_on() && last_shared_ == played_->tick();
  return {from, std::clamp(time() + (ends_on_command ? 1 : 0), from, period_.to)};
}

// A restore begins a page, so once an entry is off the lineage the rest of its page is too.
Status TwoRuns::follow(const v1::ListHistoryResponse& page) {
  if (page.entries().empty() || !lineage_.holds(page.entries(0).counter())) return {};
  REPRISE_LET(const ReplayFile file, ReplayFile::open(page.replay()));
  REPRISE_TRY(start_page(file.header().start, page.entries(0)));
  REPRISE_LET(Steps steps, Steps::from(file));
  for (const v1::HistoryEntry& entry : page.entries()) {
    if (!lineage_.holds(entry.counter())) break;
    counter_ = entry.counter();
    REPRISE_LET(entry_time_, millis_from(entry.time()));
    while (!steps.done() && !steps.get().ends_entry(entry.tick(), entry.state_hash()) &&
           !is_over()) {
      if (steps.get().is_action()) REPRISE_TRY(take(steps.get()));
      REPRISE_TRY(steps.next());
    }
    REPRISE_TRY(play_to(Tick{entry.tick()}));
    if (is_over()) break;
    REPRISE_LET(const uint64_t hash, played_->state_hash());
    if (steps.done() || to_hex(hash) != entry.state_hash())
      return broken_history(counter_, "it does not play again as it is told");
    REPRISE_TRY(steps.next());
  }
  return {};
}

Status TwoRuns::start_page(Save start, const v1::HistoryEntry& first) {
  if (played_) {
    // Both runs stand at the save that it went back to.
    if (first.change() == v1::HISTORY_CHANGE_RESTORED) played_->move_epoch(start.epoch);
    return {};
  }
  if (start.game != mend_.terms().game)
    return fail("they play ", start.game, ", and the mend is of ", mend_.terms().game);
  REPRISE_LET(PackRef pack, library_.pack_of(start));
  REPRISE_LET(played_, Runner::open(std::move(pack), start, budget_));
  played_->keep_outbox();
  std::erase_if(take_backs_, [&](const v1::QueuedCommand& sent) {
    return sent.applied_counter() != 0 && sent.applied_counter() <= start.counter;
  });
  return {};
}

Status TwoRuns::take(const Step& step) {
  constexpr size_t kCommandsAtOnce = 1024;
  Action action = action_at(step);
  if (command_of(action)) {
    commands_.push_back(std::move(action));
    return commands_.size() < kCommandsAtOnce ? Status() : play_to(step.tick);
  }
  REPRISE_TRY(play_to(step.tick));
  if (is_over()) return {};
  REPRISE_TRY(replay_actions(library_, {&action, 1}, step.tick, 0, *played_));
  return mended_ ? follow_pack() : Status();
}

// Nothing if it lasts past `until`.
std::optional<TwoRuns::StageEnd> TwoRuns::end_of_stage(Tick until) const {
  const int64_t bound = stage_ == Stage::kBefore ? period_.from : period_.to;
  if (is_always_on() ? time() >= bound : time() > bound) return StageEnd{played_->tick()};
  if (!is_always_on()) return std::nullopt;
  const Tick end = last_tick_by(*played_, bound);
  const bool is_before_bound = last_tick_by(*played_, bound - 1) == end;
  if (is_before_bound ? until <= end : until < end) return std::nullopt;
  return StageEnd{end, is_before_bound};
}

Status TwoRuns::play_to(Tick until) {
  const std::vector<Action> read = std::exchange(commands_, {});
  std::span<const Action> commands = read;
  while (!is_over()) {
    const std::optional<StageEnd> end = end_of_stage(until);
    if (!end) return play_both(commands, until);
    const auto later = std::ranges::lower_bound(
        commands, end->tick + Tick{end->has_its_commands ? 1 : 0}, {}, tick_of_action);
    REPRISE_TRY(play_both({commands.begin(), later}, end->tick));
    commands = {later, commands.end()};
    stage_ = stage_ == Stage::kBefore ? Stage::kWithin : Stage::kAfter;
  }
  return {};
}

Status TwoRuns::play_both(std::span<const Action> commands, Tick until) {
  if (commands.empty() && until <= played_->tick()) return {};
  REPRISE_LET(const StandIn* stand_in,
              stage_ == Stage::kWithin ? mend_.stand_in_for(*played_->pack()) : nullptr);
  if (stand_in != nullptr && std::ranges::count(departures_.stand_ins, stand_in) == 0)
    departures_.stand_ins.push_back(stand_in);
  if (stand_in != nullptr && !mended_) {
    REPRISE_LET(const Save start, played_->snapshot());
    REPRISE_LET(mended_, at(start_under(stand_in->pack, start, *played_), "moving to the mend"));
    mended_from_ = is_always_on() ? time() : time() - 1;
    mended_->keep_outbox();
    mended_->take_throws_as_refusals();
  }
  REPRISE_LET(const PlayResult played, replay_actions(library_, commands, until, 0, *played_));
  if (played.refusal) return broken_history(counter_, *played.refusal);
  const Outbox sent = played_->take_outbox();
  std::vector<Action> shared;
  for (const Action& command : commands) {
    if (!is_take_back(command)) shared.push_back(command);
  }
  if (!mended_) return {};
  if (!shared.empty()) last_shared_ = tick_of_action(shared.back());
  REPRISE_TRY(play_mended(shared, until));
  departures_.unposted_mail += count_missing(sent.posted, mended_->take_outbox().posted);
  return {};
}

Status TwoRuns::follow_pack() {
  REPRISE_LET(const StandIn* stand_in, mend_.stand_in_for(*played_->pack()));
  return move_to_pack(*mended_, stand_in != nullptr ? stand_in->pack : played_->pack());
}

// It goes on without those that are refused.
Status TwoRuns::play_mended(std::span<const Action> commands, Tick until) {
  std::vector<Action> carried;
  std::vector<const Action*> originals;
  for (const Action& command : commands) {
    Result<Action> under_mend = carried_to(*mended_->pack(), played_->rules(), command);
    if (under_mend) {
      carried.push_back(std::move(*under_mend));
      originals.push_back(&command);
    } else {
      note_refusal(command, std::move(under_mend.error().message));
    }
  }
  for (size_t done = 0;; ++done) {
    REPRISE_LET(PlayResult played,
                replay_actions(library_, std::span(carried).subspan(done), until, 0, *mended_));
    if (!played.refusal) return {};
    done += played.applied;
    note_refusal(*originals[done], std::move(*played.refusal));
  }
}

// If so, it is struck off those that the played run has not had.
bool TwoRuns::is_take_back(const Action& command) {
  const auto* sent = std::get_if<ServerCommand>(&command);
  if (sent == nullptr) return false;
  const auto found = std::ranges::find_if(take_backs_, [&](const v1::QueuedCommand& queued) {
    return queued.applied_counter() == counter_ &&
           bytes_from(played_->rules().command_type(), queued.command()) == sent->command.data;
  });
  if (found == take_backs_.end()) return false;
  take_backs_.erase(found);
  return true;
}

void TwoRuns::note_refusal(const Action& command, std::string reason) {
  const TimedCommand given = command_of(command).value_or(TimedCommand{});
  ++departures_.illegal_count;
  if (given.issuer == Issuer::kServer) ++departures_.undelivered;
  if (departures_.first_illegal && departures_.first_illegal->tick <= given.tick) return;
  departures_.first_illegal = {given.tick,
                               given.notice != nullptr
                                   ? json_or_text(given.notice->body)
                                   : command_json(played_->rules(), given.bytes),
                               std::move(reason)};
}

Result<std::vector<Runner>> TwoRuns::saves_to_compare() const {
  if (!mended_) return std::vector<Runner>();
  std::vector<Runner> saves{*played_, *mended_};
  // The played save may hold what only the faulty pack has.
  const Status moved = move_to_pack(saves[0], mended_->pack());
  REPRISE_TRY(unless_rules_failed(moved));
  if (!moved && !move_to_pack(saves[1], played_->pack())) return Failure(moved.error());
  for (const v1::QueuedCommand& sent : take_backs_) {
    const Status taken =
        bytes_from(saves[0].rules().command_type(), sent.command())
            .and_then([&](const auto& bytes) { return saves[0].apply(bytes, Issuer::kServer); });
    REPRISE_TRY(at(taken, "deducting server command ", sent.number()));
  }
  return saves;
}

}  // namespace reprise::cli
