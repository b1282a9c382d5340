#include "cli/audit/remedy/pricing.h"

#include <algorithm>

#include "cli/audit/investigate/histories.h"
#include "cli/audit/progress_bar.h"
#include "cli/audit/remedy/faulty_packs.h"
#include "cli/audit/remedy/gain.h"
#include "cli/io/print.h"
#include "cli/io/replay_dates.h"
#include "cli/io/row_writer.h"

namespace reprise::cli {
namespace {

Json differences_json(const std::vector<Difference>& differences) {
  Json list = Json::array();
  for (const Difference& difference : differences) {
    Json& one = list.items.emplace_back(Json::object());
    one.add("path", Json::string(difference.path));
    one.add("played", Json::string(difference.left));
    one.add("mended", Json::string(difference.right));
  }
  return list;
}

std::string gains_text(const std::vector<Score>& gained) {
  std::vector<std::string> parts;
  parts.reserve(gained.size());
  for (const Score& score : gained)
    parts.push_back(cat(score.name, ' ', signed_number(score.value)));
  return parts.empty() ? "the same scores" : join(parts, ", ");
}

void add_gain(Json& row, const Gain& gain) {
  row.add("time", Json::string(date_text(gain.time)));
  row.add("seed", Json::string(cat(gain.seed)));
  row.add("scores", scores_json(gain.scores));
  row.add("changed", Json::boolean(gain.changed()));
  row.add("gained", scores_json(gain.gained));
  row.add("goods", gain.goods);
  row.add("fields", differences_json(gain.fields));
  row.add("illegalCount", Json::number(gain.departures.illegal_count));
  Json& illegal = row.add("firstIllegal", Json());
  if (const std::optional<LostCommand>& first = gain.departures.first_illegal) {
    illegal.form = Json::Form::kObject;
    illegal.add("tick", Json::string(cat(first->tick.count)));
    illegal.add("command", first->command);
    illegal.add("reason", Json::string(first->reason));
  }
  row.add("notes", texts_json(gain.notes));
  row.add("doubts", texts_json(gain.doubts));
  row.add("command", gain.command);
  row.add("receipt", Json::string(gain.receipt));
}

void print_gain(const std::string& player, const Gain& gain) {
  if (!gain.changed() && gain.notes.empty()) return;
  say(player, ": ", gains_text(gain.gained));
  if (gain.goods.form != Json::Form::kNull) say("  goods: ", print_json(gain.goods));
  if (!gain.fields.empty()) say("  ", differences_text(gain.fields, 3));
  if (gain.command.form != Json::Form::kNull) say("  to take back: ", print_json(gain.command));
  for (const std::string& note : gain.notes) say("  note: ", note);
  for (const std::string& doubt : gain.doubts) say("  doubt: ", doubt);
  if (const std::optional<LostCommand>& first = gain.departures.first_illegal) {
    say("    the first is at tick ", first->tick.count, ", ", clipped(print_json(first->command)),
        ": ", first->reason);
  }
}

class Pricing {
 public:
  Pricing(App& app, Mend& mend, FaultyPacks packs, PricedPeriod period, RowWriter rows,
          int64_t player_count)
      : app_(app),
        mend_(mend),
        packs_(std::move(packs)),
        period_(period),
        rows_(std::move(rows)),
        progress_(player_count) {}

  Status add(std::span<const std::string> players) {
    constexpr size_t kPlayersAtOnce = 128;
    while (!players.empty()) {
      std::vector<Result<Gain>> gains(std::min(players.size(), kPlayersAtOnce));
      app_.pool.for_each(gains.size(),
                         [&](size_t i) { gains[i] = gain_of(app_, mend_, period_, players[i]); });
      progress_.erase();
      REPRISE_TRY(check_batch(gains));
      for (size_t i = 0; i < gains.size(); ++i) REPRISE_TRY(report(players[i], gains[i]));
      progress_.show(priced_ + errors_);
      players = players.subspan(gains.size());
    }
    return {};
  }

  Result<Exit> finish() {
    progress_.erase();
    if (priced_ + errors_ == 0) return fail("the register has no players of ", mend_.terms().game);
    REPRISE_TRY(packs_.check_names());
    REPRISE_TRY(rows_.commit());
    app_.json() ? print_totals_json() : print_totals();
    if (errors_ > 0) return Exit::kFailed;
    return changed_ > 0 ? Exit::kRejected : Exit::kDone;
  }

 private:
  Status check_batch(const std::vector<Result<Gain>>& gains) {
    for (const Result<Gain>& gain : gains) {
      if (!gain && stops_everything(gain.error())) return Failure(gain.error());
      if (!gain) continue;
      for (const StandIn* stand_in : gain->departures.stand_ins)
        REPRISE_TRY(packs_.add_played(stand_in));
    }
    return {};
  }

  Status report(const std::string& player, const Result<Gain>& gain) {
    Json row = Json::object();
    row.add("player", Json::string(player));
    row.add("game", Json::string(mend_.terms().game));
    if (!gain) {
      ++errors_;
      complain(cat(player, ": ", gain.error().message));
      row.add("error", Json::string(gain.error().message));
      return rows_.add(row);
    }
    ++priced_;
    changed_ += gain->changed() ? 1 : 0;
    commands_ += gain->command.form != Json::Form::kNull ? 1 : 0;
    doubted_ += gain->doubts.empty() ? 0 : 1;
    if (!app_.json()) print_gain(player, *gain);
    add_gain(row, *gain);
    return rows_.add(row);
  }

  void print_totals() const {
    say(changed_ > 0 ? "\n" : "", with_commas(changed_), " of ", counted(priced_, "player"),
        " would have fared otherwise; ", with_commas(commands_), " to take back from; ",
        with_commas(doubted_), " in doubt",
        errors_ > 0 ? cat("; ", counted(errors_, "error")) : "");
    for (const StandIn* stand_in : packs_.played())
      say("the mend stood in for ", faulty_pack_text(*stand_in), ":\n  ",
          differences_text(stand_in->differences, 20, "\n  "));
    if (packs_.played().empty())
      say("the period has no play under a pack that the mend stands in for");
  }

  void print_totals_json() const {
    Json line = Json::object();
    Json& totals = line.add("totals", Json::object());
    totals.add("players", Json::number(priced_));
    totals.add("changed", Json::number(changed_));
    totals.add("commands", Json::number(commands_));
    totals.add("inDoubt", Json::number(doubted_));
    totals.add("errors", Json::number(errors_));
    Json& packs = totals.add("faultyPacks", Json::array());
    for (const StandIn* stand_in : packs_.played()) {
      Json& pack = packs.items.emplace_back(Json::object());
      pack.add("contentHash", Json::string(stand_in->faulty_hash));
      pack.add("rulesVersion", Json::number(stand_in->faulty_rules_version));
      pack.add("differences", differences_json(stand_in->differences));
    }
    print_line(line);
  }

  App& app_;
  Mend& mend_;
  FaultyPacks packs_;
  PricedPeriod period_;
  RowWriter rows_;
  ProgressBar progress_;
  int64_t priced_ = 0;
  int64_t changed_ = 0;
  int64_t commands_ = 0;
  int64_t doubted_ = 0;
  int64_t errors_ = 0;
};

}  // namespace

Result<Exit> price_exploit(App& app, MendTerms terms, PricingOptions options) {
  std::vector<std::string>& named = options.players;
  std::ranges::sort(named);
  named.erase(std::unique(named.begin(), named.end()), named.end());
  REPRISE_LET(const std::unique_ptr<Histories> histories, register_histories(app, terms.game));
  Mend mend(app.library(), std::move(terms));
  REPRISE_LET(FaultyPacks packs, FaultyPacks::of(app, mend, options.period));
  REPRISE_LET(RowWriter rows,
              RowWriter::open(app.json(), options.csv_path,
                              {"player", "game", "time", "seed", "changed", "gained", "goods",
                               "doubts", "command", "notes", "illegalCount", "firstIllegal",
                               "fields", "scores", "error", "receipt"}));
  Pricing pricing(app, mend, std::move(packs), options.period, std::move(rows),
                  named.empty() ? histories->player_count() : std::ssize(named));
  REPRISE_TRY(pricing.add(named));
  for (std::string last; named.empty();) {
    REPRISE_LET(const std::vector<std::string> players, histories->players_after(last));
    if (players.empty()) break;
    REPRISE_TRY(pricing.add(players));
    last = players.back();
  }
  return pricing.finish();
}

}  // namespace reprise::cli
