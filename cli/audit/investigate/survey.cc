#include "cli/audit/investigate/survey.h"

#include <algorithm>

#include "cli/audit/investigate/scratch.h"
#include "cli/audit/progress_bar.h"
#include "cli/io/interrupt.h"
#include "cli/io/print.h"

namespace reprise::cli {

Survey::Survey(App& app, Histories& histories, Investigation& investigation, CopyIndex copies,
               std::unique_ptr<Sql> scratch)
    : app_(app),
      histories_(histories),
      investigation_(investigation),
      dates_{investigation.from.value_or(kMinInt64), investigation.to.value_or(kMaxInt64)},
      copies_(std::move(copies)),
      scratch_(std::move(scratch)) {}

Status Survey::run(App& app, Histories& histories, bool is_alone, Investigation& investigation,
                   const Report& report) {
  REPRISE_LET(CopyIndex copies, CopyIndex::open());
  REPRISE_LET(auto scratch, open_scratch({"CREATE TABLE profiles (profile)",
                                          "CREATE TABLE failures (game, way, player, record)"}));
  Survey survey(app, histories, investigation, std::move(copies), std::move(scratch));
  REPRISE_TRY(is_alone ? survey.read_players({&investigation.player, 1}, [] {})
                       : survey.read_everyone());
  REPRISE_TRY(in_scratch(survey.copies_.find_copies(survey.dates_)));
  REPRISE_TRY(in_scratch(survey.find_desyncs()));
  REPRISE_TRY(Interrupts::check());
  survey.add_notes(is_alone);
  return each_row(*survey.scratch_, "SELECT profile FROM profiles ORDER BY rowid",
                  [&](Row row) -> Status {
                    REPRISE_LET(signs::Profile profile, decode<signs::Profile>(row[0].bytes));
                    REPRISE_LET(const signs::Suspect suspect, survey.judge(std::move(profile)));
                    return suspect.signs.empty() ? Status() : report(suspect);
                  });
}

Status Survey::read_everyone() {
  constexpr size_t kPlayersAtOnce = 256;
  const ProgressBar progress(histories_.player_count());
  const int64_t step = std::max<int64_t>(histories_.player_count() / 1000, 1);
  int64_t done = 0;
  const auto on_read = [&] {
    if (++done % step == 0) progress.show(done);
  };
  for (std::string last;;) {
    REPRISE_LET(const std::vector<std::string> players, histories_.players_after(last));
    if (players.empty()) return {};
    for (size_t i = 0; i < players.size(); i += kPlayersAtOnce) {
      const std::span rest = std::span(players).subspan(i);
      REPRISE_TRY(read_players(rest.first(std::min(rest.size(), kPlayersAtOnce)), on_read));
    }
    last = players.back();
  }
}

// They are read on every thread and kept in order, so that no result depends on the threads.
Status Survey::read_players(std::span<const std::string> players,
                            const std::function<void()>& on_read) {
  constexpr int64_t kSheetsForEach = int64_t{1} << 24U;
  std::vector<ProfiledPlayer> found(players.size());
  Status indexed;
  app_.pool.for_each(players.size(), [&](size_t i) {
    if (Interrupts::raised()) return;
    int64_t number = (players_begun_ + static_cast<int64_t>(i)) * kSheetsForEach;
    found[i] = profile_player(app_, histories_, players[i], dates_, [&](const signs::Sheet& sheet) {
      const std::vector<signs::Fingerprint> prints = fingerprints_of(sheet);
      const std::scoped_lock lock(mutex_);
      if (indexed) indexed = in_scratch(copies_.add(number++, sheet, prints));
    });
    const std::scoped_lock lock(mutex_);
    on_read();
  });
  REPRISE_TRY(indexed);
  REPRISE_TRY(Interrupts::check());
  players_begun_ += std::ssize(players);
  for (size_t i = 0; i < players.size(); ++i) REPRISE_TRY(keep(players[i], found[i]));
  return {};
}

Status Survey::keep(const std::string& player, const ProfiledPlayer& found) {
  rooms_ += found.rooms;
  if (!found.fault) {
    const Error& error = found.fault.error();
    if (investigation_.is_of_register && stops_everything(error)) return found.fault;
    ++investigation_.players_unread;
    ProgressBar(1).erase();
    complain(investigation_.is_of_register ? cat(player, ": ", error.message) : error.message);
  }
  if (std::ranges::any_of(found.profiles, &signs::Profile::is_in_dates))
    ++investigation_.players_read;
  for (const signs::Profile& profile : found.profiles) REPRISE_TRY(in_scratch(keep(profile)));
  return {};
}

Status Survey::keep(const signs::Profile& profile) {
  const signs::Identity& who = profile.who;
  Game& game = games_[who.game];
  if (const Result<const Rules*> rules = app_.library().rules(who.game))
    game.clock = (*rules)->info().clock;
  if (profile.is_in_dates) ++game.players;
  game.population.add(profile.peaks);
  for (const signs::Failures& failures : profile.failures) {
    REPRISE_TRY(scratch_->send("INSERT INTO failures VALUES ($1, $2, $3, $4)",
                               {who.game, failures.way, who.player, Blob{encode(failures)}}));
  }
  if (!investigation_.player.empty() && who.player != investigation_.player) return {};
  return scratch_->send("INSERT INTO profiles VALUES ($1)", {Blob{encode(profile)}});
}

Status Survey::find_desyncs() {
  constexpr size_t kMostDesyncs = 1000;
  std::vector<signs::Desync>& desyncs = investigation_.desyncs;
  std::pair<std::string, std::string> group;
  signs::SharedFailure shared;
  const auto end_group = [&] {
    const auto game = games_.find(group.first);
    if (game == games_.end() || desyncs.size() == kMostDesyncs) return;
    if (auto desync = std::exchange(shared, {}).desync(game->first, game->second.players))
      desyncs.push_back(std::move(*desync));
  };
  REPRISE_TRY(each_row(*scratch_, "SELECT * FROM failures ORDER BY game, way, player",
                       [&](Row row) -> Status {
                         const std::pair next(row[0].text(), row[1].text());
                         if (next != group) end_group();
                         group = next;
                         REPRISE_LET(const auto failures, decode<signs::Failures>(row[3].bytes));
                         shared.add(row[2].bytes, failures);
                         return {};
                       }));
  end_group();
  std::ranges::stable_sort(desyncs, std::greater(), &signs::Desync::players);
  return {};
}

Result<signs::Suspect> Survey::judge(signs::Profile profile) {
  const Game& game = games_[profile.who.game];
  std::vector<signs::Sign> found = game.population.signs_in(profile.peaks, game.clock);
  std::ranges::move(profile.signs, std::back_inserter(found));
  std::erase_if(profile.failures, [&](const signs::Failures& failures) {
    return explanation(investigation_.desyncs, profile.who.game, failures) != nullptr;
  });
  REPRISE_LET(const std::optional<signs::Sign> copy, in_scratch(copies_.copy_by(profile.who)));
  for (const std::optional<signs::Sign>& sign : {sign_of(profile.failures), copy}) {
    if (sign) found.push_back(*sign);
  }
  std::ranges::sort(found, {}, &signs::Sign::kind);
  return signs::Suspect{std::move(profile.who), std::move(found)};
}

void Survey::add_notes(bool is_alone) {
  std::vector<std::string>& notes = investigation_.notes;
  if (investigation_.from || investigation_.to)
    notes.emplace_back(
        "Only those who played between the dates are counted, and a sign must fit between them.");
  if (is_alone) {
    notes.emplace_back(
        "No other player was read, so copies, shared desyncs, fast input, even input and fast "
        "scores "
        "were not looked for.");
  }
  for (const auto& [name, game] : games_) {
    if (is_alone || game.players >= signs::Population::kFewestToCompare) continue;
    notes.push_back(cat("Fast input, even input and fast scores were not looked for in ", name,
                        ": that takes ", signs::Population::kFewestToCompare,
                        " players to compare, and it has ", game.players, '.'));
  }
  if (!investigation_.is_of_register)
    notes.emplace_back(
        "Each file is taken to start from an honest save: `reprise audit` checks that.");
  if (rooms_ > 0)
    notes.push_back(cat("Replays of rooms were passed over: ", with_commas(rooms_), '.'));
}

}  // namespace reprise::cli
