// The page about one player.
#include "cli/audit/pages/chart.h"
#include "cli/audit/pages/claims.h"
#include "cli/audit/pages/clip.h"
#include "cli/audit/pages/findings.h"
#include "cli/audit/pages/pages.h"
#include "cli/audit/pages/paperwork.h"
#include "cli/audit/pages/templates.h"
#include "cli/audit/pages/words.h"
#include "cli/io/print.h"
#include "cli/io/viewer.h"

namespace reprise::cli {
namespace pages {
namespace {

using ReplayVisit = std::function<Status(const HistoryPage& page, const Replay& replay)>;

Status read_replays(const App& app, Histories& histories, const std::string& player,
                    const ReplayVisit& visit) {
  return histories.read(player, [&](const HistoryPage& page) -> Status {
    REPRISE_LET(const ReplayFile file, ReplayFile::open(page.replay));
    REPRISE_TRY(file.require_whole());
    if (file.header().start.room) return {};  // Its dice are secret.
    // What a register holds was allowed once, whatever --max-ticks was then.
    const Budget budget = page.file.empty() ? Budget{.most_ticks = kLastTick} : app.budget();
    return visit(page, Replay{file, app.library(), budget});
  });
}

Json device_values(const DeviceUse& device) {
  return text_values({{"name", device.name},
                      {"sittings", with_commas(device.sittings)},
                      {"played", length_words(device.played_ms)},
                      {"first", date_words(device.spans.front().from)},
                      {"last", date_words(device.spans.back().to)}});
}

Json score_values(const ScoreLine& line) {
  return text_values({{"name", title_words(line.name)},
                      {"first", with_commas(line.points.front().value)},
                      {"last", with_commas(line.points.back().value)}});
}

class Dossier {
 public:
  Dossier(App& app, const Investigation& found) : app_(app), found_(found) {
    if (!found.suspects.empty()) {
      game_ = found.suspects[0].who.game;
      signs_ = found.suspects[0].signs;
    }
    for (const signs::Sign& sign : signs_) {
      const signs::SignWords& words = signs::words_for(sign.kind);
      clips_.push_back({ClipFinder(sign.passage), ClipFinder(sign.original)});
      timeline_.add({Happening::kSign,
                     std::max(sign.passage.from.time, period_.from),
                     std::string(words.title),
                     {sign.evidence},
                     std::string(words.name)});
    }
  }

  Status read(Histories& histories) {
    const Status read =
        read_replays(app_, histories, found_.player, std::bind_front(&Dossier::read_page, this));
    if (!joined_) return read ? fail("a room's replay makes no dossier") : Failure(read.error());
    if (!read)
      notes_.push_back(cat("Some of the history is missing here: ", read.error().message, '.'));
    if (has_other_games_)
      notes_.emplace_back("Files of other games are left out, with their signs.");
    devices_ = sittings_.finish();
    for (size_t i = 0; i < signs_.size(); ++i) {
      if (!signs_[i].original_player.empty())
        read_original(histories, signs_[i].original_player, clips_[i].original);
    }
    if (!found_.is_of_register) return {};
    v1::GetSaveRequest request;
    request.set_player(found_.player);
    REPRISE_LET(const auto stored, app_.call<v1::GetSaveResponse>(request));
    is_hidden_ = stored.hidden();
    return add_paperwork(app_, found_.player, game_, *joined_, landings_, timeline_);
  }

  [[nodiscard]] Result<Json> values(const std::string& module_path) const {
    const std::vector<TimelineRow> rows = timeline_.rows();
    Json values = common_values(app_, found_);
    for (const std::string& note : notes_)
      values.find("notes")->items.push_back(Json::string(note));
    values.add("player", Json::string(found_.player));
    values.add("game", Json::string(game_));
    const TimeSpan dates = dates_of(rows);
    if (!found_.from && !found_.to && dates.from <= dates.to)
      values.add("dates", Json::string(span_words(dates.from, dates.to)));
    values.add("isHidden", Json::boolean(is_hidden_));
    values.add("isOfRegister", Json::boolean(found_.is_of_register));
    values.add("signCount",
               Json::string(signs_.empty() ? "No signs" : counted(std::ssize(signs_), "sign")));
    values.add("anySign", Json::boolean(!signs_.empty()));
    Json& signs = values.add("signs", Json::array());
    for (size_t i = 0; i < signs_.size(); ++i) signs.items.push_back(card(signs_[i], clips_[i]));
    values.add("chart", chart_values(dates, {signs_, devices_, rows, scores_.lines()}));
    values.add("anyScore", Json::boolean(!scores_.lines().empty()));
    Json& scores = values.add("scores", Json::array());
    for (const ScoreLine& line : scores_.lines()) scores.items.push_back(score_values(line));
    values.add("anyDevice", Json::boolean(found_.is_of_register && !devices_.empty()));
    Json& devices = values.add("devices", Json::array());
    for (const DeviceUse& device : devices_) devices.items.push_back(device_values(device));
    values.add("days", timeline_values(rows));
    values.add("isMerged", Json::boolean(std::ranges::any_of(
                               rows, [](const TimelineRow& row) { return row.count > 1; })));
    REPRISE_TRY(add_viewer(module_path, values));
    return values;
  }

 private:
  struct Clips {
    ClipFinder own;
    ClipFinder original;  // Of a copy.
  };

  Status read_page(const HistoryPage& page, const Replay& replay) {
    if (game_.empty()) game_ = replay.file.header().start.game;
    if (game_ != replay.file.header().start.game) {
      has_other_games_ = true;
      return {};
    }
    REPRISE_LET(const Rules* rules, replay.rules());
    if (!joined_) {
      joined_ = millis_of(page.entries[0].time());
      if (page.entries[0].counter() > 0 && period_.from < *joined_)
        notes_.push_back(cat("Play from before ", date_words(*joined_), " is no longer kept."));
    }
    info_ = rules->info();
    sittings_.add(page, replay.file.first_tick(), info_);
    add_failed_claims(page.failed_claims, game_, found_.desyncs, timeline_);
    for (Clips& clips : clips_) clips.own.offer(page, replay);
    REPRISE_TRY(add_interventions(page, replay, landings_, timeline_));
    return scores_.add(page, replay);
  }

  void read_original(Histories& histories, const std::string& player, ClipFinder& finder) {
    const Status read =
        read_replays(app_, histories, player, [&](const HistoryPage& page, const Replay& replay) {
          finder.offer(page, replay);
          return Status();
        });
    if (!read && !finder.clip())
      notes_.push_back(cat("The original could not be read: ", read.error().message, '.'));
  }

  // From the first thing that the page shows to the last.
  [[nodiscard]] TimeSpan dates_of(const std::vector<TimelineRow>& rows) const {
    TimeSpan dates{kMaxInt64, 0};
    const auto take_in = [&](int64_t from, int64_t to) {
      dates = {std::min(dates.from, from), std::max(dates.to, to)};
    };
    for (const TimelineRow& row : rows) take_in(row.time, row.last_time);
    for (const ScoreLine& line : scores_.lines())
      take_in(line.points.front().time, line.points.back().time);
    for (const DeviceUse& device : devices_)
      take_in(device.spans.front().from, device.spans.back().to);
    return dates;
  }

  [[nodiscard]] Json card(const signs::Sign& sign, const Clips& clips) const {
    Json json = sign_values(sign);
    const Result<Clip>& own = clips.own.clip();
    const Result<Clip>& original = clips.original.clip();
    const std::string_view name = signs::words_for(sign.kind).name;
    json.add("noClip", own ? Json::boolean(false) : Json::string(own.error().message));
    Json& listed = json.add("clips", Json::array());
    if (own)
      listed.items.push_back(clip_values(app_, *own, found_.player, cat(name, ".replay"), info_));
    if (original) {
      listed.items.push_back(
          clip_values(app_, *original, sign.original_player, "original.replay", info_));
      listed.items.back().add("originalPlayer", Json::string(sign.original_player));
    }
    // The viewer plays two replays under one count of ticks.
    json.add("canCompare", Json::boolean(own && original && own->cut.from < original->cut.to &&
                                         original->cut.from < own->cut.to));
    return json;
  }

  Status add_viewer(const std::string& module_path, Json& values) const {
    const bool has_clip = std::ranges::any_of(
        clips_, [](const Clips& clips) { return clips.own.clip().has_value(); });
    values.add("anyClip", Json::boolean(has_clip));
    if (!has_clip) return {};
    // The page's script adds the replays of the sign that is chosen.
    REPRISE_LET(const Json attached, viewer_attachments(app_, Json::array(), {game_}, module_path));
    Result<std::string> viewer = viewer_page(attached);
    if (const Status runs = check_viewable(app_, game_, info_.rules_version, !module_path.empty());
        !runs)
      viewer = Failure(runs.error());
    values.add(viewer ? "viewer" : "noViewer",
               Json::string(viewer ? to_base64(*viewer) : viewer.error().message));
    return {};
  }

  App& app_;
  const Investigation& found_;
  TimeSpan period_{found_.from.value_or(0), found_.to.value_or(kMaxInt64)};
  std::vector<signs::Sign> signs_;
  std::vector<Clips> clips_;  // For each sign.
  std::string game_;
  GameInfo info_;
  std::optional<int64_t> joined_;  // Or the time of the oldest entry that is kept.
  bool is_hidden_ = false;
  bool has_other_games_ = false;
  std::vector<std::string> notes_;
  Landings landings_;
  Timeline timeline_{period_};
  Sittings sittings_{timeline_};
  std::vector<DeviceUse> devices_;
  ScoreHistory scores_{period_};
};

}  // namespace
}  // namespace pages

Result<std::string> dossier_page(App& app, Histories& histories, const Investigation& found,
                                 const std::string& module_path) {
  pages::Dossier dossier(app, found);
  REPRISE_TRY(dossier.read(histories));
  REPRISE_LET(const Json values, dossier.values(module_path));
  return pages::render_dossier(values);
}

}  // namespace reprise::cli
