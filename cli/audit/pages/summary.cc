// The page about everyone.
#include "cli/audit/pages/findings.h"
#include "cli/audit/pages/pages.h"
#include "cli/audit/pages/templates.h"
#include "cli/audit/pages/words.h"
#include "cli/io/print.h"
#include "cli/io/replay_dates.h"

namespace reprise::cli {
namespace pages {
namespace {

Json count_values(const Investigation& found) {
  int64_t most = 1;
  for (const auto& [kind, count] : found.sign_counts) most = std::max(most, count);
  Json counts = Json::array();
  for (const auto& [kind, count] : found.sign_counts) {
    if (count == 0) continue;
    counts.items.push_back(text_values({{"title", signs::words_for(kind).title},
                                        {"doubt", signs::words_for(kind).doubt},
                                        {"count", with_commas(count)},
                                        {"percent", cat(mul_div(count, 100, most))}}));
  }
  return counts;
}

Json desync_values(const signs::Desync& desync) {
  return text_values({{"game", desync.game},
                      {"failure", desync.failure},
                      {"players", with_commas(desync.players)},
                      {"firstPlayer", desync.first_player},
                      {"when", span_words(desync.first.time, desync.last_time)}});
}

// All but the player, who goes last.
std::string dossier_command(const App& app, const Investigation& found) {
  std::string command = "reprise investigate";
  if (found.is_of_register) command += ' ' + source_words(app);
  for (const std::string& path : found.paths)
    command += ' ' + shell_word(path.starts_with('-') ? "./" + path : path);
  if (found.from) command += " --from " + date_text(found.from);
  if (found.to) command += " --to " + date_text(found.to);
  return cat(command, game_flag_words(app), " --html dossier.html --player=");
}

Json suspect_values(const signs::Suspect& suspect) {
  Json json = text_values({{"player", suspect.who.player},
                           {"game", suspect.who.game},
                           {"playerWord", shell_word(suspect.who.player)}});
  Json& signs = json.add("signs", Json::array());
  for (const signs::Sign& sign : suspect.signs) signs.items.push_back(sign_values(sign));
  return json;
}

Json summary_values(const App& app, const Investigation& found) {
  Json values = common_values(app, found);
  const auto add_count = [&](const char* name, int64_t count) {
    values.add(name, count > 0 ? Json::string(counted(count, "player")) : Json::boolean(false));
  };
  values.add("read", Json::string(counted(found.players_read, "player")));
  add_count("unread", found.players_unread);
  add_count("suspected", found.suspect_count);
  add_count("unlisted", found.suspect_count - std::ssize(found.suspects));
  values.add("counts", count_values(found));
  values.add("anyDesync", Json::boolean(!found.desyncs.empty()));
  Json& desyncs = values.add("desyncs", Json::array());
  for (const signs::Desync& desync : found.desyncs) desyncs.items.push_back(desync_values(desync));
  values.add("command", Json::string(dossier_command(app, found)));
  values.add("isOfRegister", Json::boolean(found.is_of_register));
  Json& suspects = values.add("suspects", Json::array());
  for (const signs::Suspect& one : found.suspects) suspects.items.push_back(suspect_values(one));
  return values;
}

}  // namespace
}  // namespace pages

std::string summary_page(const App& app, const Investigation& found) {
  return pages::render_summary(pages::summary_values(app, found));
}

}  // namespace reprise::cli
