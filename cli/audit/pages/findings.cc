#include "cli/audit/pages/findings.h"

#include "cli/audit/pages/words.h"
#include "cli/io/how_made.h"

namespace reprise::cli::pages {
namespace {

std::string period_words(const Investigation& found) {
  if (found.from && found.to) return span_words(*found.from, *found.to);
  if (found.from) return cat("From ", date_words(*found.from), " on");
  return found.to ? "Up to " + date_words(*found.to) : "All that is on record";
}

}  // namespace

std::string source_words(const App& app) {
  return cat(app.reg ? "--store" : "--server", R"( "$REGISTER")");
}

std::string game_flag_words(const App& app) {
  std::string words;
  for (const std::string& path : app.options.plugins) words += " --plugin " + shell_word(path);
  for (const std::string& path : app.options.content) words += " --content " + shell_word(path);
  return words;
}

Json sign_values(const signs::Sign& sign) {
  const signs::SignWords& words = signs::words_for(sign.kind);
  return text_values({{"name", words.name},
                      {"title", words.title},
                      {"doubt", words.doubt},
                      {"evidence", sign.evidence},
                      {"when", span_words(sign.passage.from.time, sign.passage.to.time)}});
}

Json common_values(const App& app, const Investigation& found) {
  Json values = text_values({{"period", period_words(found)}});
  values.add("notes", text_list(found.notes));
  values.add("made", how_made(app, {{"Files", join(found.paths, ", ")},
                                    {"Players read", with_commas(found.players_read)}}));
  return values;
}

}  // namespace reprise::cli::pages
