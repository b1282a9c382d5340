#include "cli/audit/remedy/gain.h"

#include <algorithm>

#include "cli/io/print.h"
#include "cli/io/replay_dates.h"
#include "replay/analysis/impact.h"

namespace reprise::cli {
namespace {

Status play_history(App& app, const std::string& player, int64_t from, TwoRuns& runs) {
  v1::ListHistoryRequest request;
  request.set_player(player);
  request.set_page_size(1000);
  request.set_replay_form(v1::HISTORY_REPLAY_LEAN);
  set_millis(*request.mutable_start_time(), from);
  do {
    REPRISE_LET(const auto page, app.call<v1::ListHistoryResponse>(request));
    REPRISE_TRY(runs.follow(page));
    // A clock may have been set back since, and that play counts too.
    if (runs.played() != nullptr) request.clear_start_time();
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty() && !runs.is_over());
  if (runs.played() != nullptr) return {};
  return fail_with(ErrorCode::kRefused, "the history changed meanwhile; try again");
}

Status ask_how_to_take_back(std::span<const Runner> saves, const QuestionInfo& question,
                            Gain& gain) {
  REPRISE_LET(const std::string request, json_to_bytes(*question.request, Json::object()));
  REPRISE_LET(const std::string bytes, ask_question(*saves[0].pack(), question, request, saves));
  REPRISE_LET(const Json answer, bytes_to_json(*question.answer, bytes, Zeros::kLeftOut));
  if (const Json* goods = answer.find("goods"); goods != nullptr && !goods->items.empty())
    gain.goods = *goods;
  if (const Json* command = answer.find("command")) gain.command = *command;
  if (const Json* notes = answer.find("notes")) {
    for (const Json& note : notes->items) gain.notes.push_back(note.text);
  }
  return {};
}

Status compare_saves(std::span<const Runner> saves, Gain& gain) {
  REPRISE_LET(const std::optional<Divergence> departure, departure_between(saves[0], saves[1]));
  if (!departure) return {};
  REPRISE_LET(const std::vector<Score> played, saves[0].scores());
  REPRISE_LET(const std::vector<Score> mended, saves[1].scores());
  for (const ScoreChange& score : pair_scores(played, mended)) {
    if (score.before != score.after)
      gain.gained.push_back({score.name, saturating_sub(score.before, score.after)});
  }
  const Result<const QuestionInfo*> question = saves[0].rules().question("take-back");
  if (question && (*question)->saves == saves.size())
    return at(ask_how_to_take_back(saves, **question, gain), "the question take-back");
  gain.fields = departure->fields;
  return {};
}

void add_caveats(Gain& gain) {
  const Departures& departures = gain.departures;
  for (const StandIn* stand_in : departures.stand_ins) {
    if (stand_in->pack->rules.info().rules_version != stand_in->faulty_rules_version)
      gain.notes.emplace_back("all that the mended rules change is priced as part of the exploit");
    if (stand_in->differences.size() < 2) continue;
    gain.doubts.push_back(cat("the mend makes ", stand_in->differences.size(),
                              " changes, and each is priced as part of the exploit"));
  }
  if (departures.undelivered > 0) {
    gain.doubts.push_back(cat("the mended run refuses ", departures.undelivered,
                              " of their server commands or mail, which then count as gains"));
  }
  if (const int64_t own = departures.illegal_count - departures.undelivered; own > 0) {
    gain.doubts.push_back(cat("the mended run refuses ", own,
                              " of their commands, and they might have done something else"));
  }
}

// Those that took some of this period's gain. One that is partly of another period cannot be
// divided between them.
Result<std::vector<v1::QueuedCommand>> take_backs_within(PricedPeriod period,
                                                         const CommandRecord& record,
                                                         const Lineage& lineage) {
  std::vector<v1::QueuedCommand> within;
  for (const auto& [receipt, queued] : record.take_backs) {
    if (!receipt.period.overlaps(period) || lineage.has_voided(queued)) continue;
    const bool begins_sooner = receipt.period.from < period.from;
    const bool ends_later = receipt.period.to > period.to;
    if (!begins_sooner && !ends_later) {
      within.push_back(queued);
      continue;
    }
    const std::string from = date_text(receipt.period.from);
    const std::string to = date_text(receipt.period.to);
    return fail("server command ", queued.number(),
                " took back the gain of a period that is only partly in this one. Give ",
                !ends_later      ? cat("--from ", to, " to leave it out, or --from ", from)
                : !begins_sooner ? cat("--to ", from, " to leave it out, or --to ", to)
                                 : cat("--from ", from, " --to ", to),
                " to take it all in");
  }
  return within;
}

}  // namespace

Result<Gain> gain_of(App& app, Mend& mend, PricedPeriod period, const std::string& player) {
  REPRISE_LET(const Lineage lineage, Lineage::read(app, player));
  REPRISE_LET(const CommandRecord record, CommandRecord::read(app, player));
  Gain gain;
  REPRISE_LET(std::vector<v1::QueuedCommand> earlier, take_backs_within(period, record, lineage));
  for (const v1::QueuedCommand& queued : earlier) {
    gain.notes.push_back(
        cat("server command ", queued.number(), ", an earlier take-back, is deducted"));
  }
  TwoRuns runs(app.library(), mend, period, lineage, std::move(earlier));
  REPRISE_TRY(play_history(app, player, std::min(period.from, lineage.head_time), runs));
  const Save& played = runs.played()->envelope();
  gain.time = std::min(runs.time(), period.to);
  gain.seed = played.seed;
  REPRISE_LET(gain.scores, runs.played()->scores());
  gain.departures = runs.departures();

  REPRISE_LET(const std::vector<Runner> saves, runs.saves_to_compare());
  if (!saves.empty()) REPRISE_TRY(compare_saves(saves, gain));
  const TakeBackReceipt receipt{player, record.take_backs.size(), lineage.head, runs.priced(),
                                TakeBackReceipt::digest_of(gain.command)};
  gain.receipt = receipt.text(played.seed);
  if (gain.command.form != Json::Form::kNull)
    gain.doubts = record.doubts_of(gain.command, runs.priced().from, lineage);
  if (gain.changed()) add_caveats(gain);
  if (gain.departures.unposted_mail > 0) {
    gain.notes.push_back(cat("the mended run does not post ",
                             counted(gain.departures.unposted_mail, "piece"),
                             " of their mail, and whoever got it keeps it"));
  }
  if (lineage.pruned_before > period.from) {
    gain.notes.push_back(cat("the history before ", date_text(*lineage.pruned_before),
                             " is no longer kept, and so is not priced"));
  }
  return gain;
}

}  // namespace reprise::cli
