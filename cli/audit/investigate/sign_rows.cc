#include "cli/audit/investigate/sign_rows.h"

#include "cli/io/print.h"
#include "cli/io/replay_dates.h"

namespace reprise::cli {
namespace {

Json time_json(int64_t millis) { return Json::string(date_text(millis)); }

std::string passage_text(const signs::Passage& passage) {
  const auto place = [](const signs::Bookmark& at) {
    return cat(at.file.empty() ? cat("counter ", at.counter) : at.file, ", tick ", at.tick.count,
               " (", date_of(at), ')');
  };
  return cat("from ", place(passage.from), " to ", place(passage.to));
}

// A column that does not apply is null.
void add_place(Json& row, const std::string& prefix, const signs::Bookmark& at) {
  row.add(prefix + "File", at.file.empty() ? Json() : Json::string(at.file));
  row.add(prefix + "Counter", at.file.empty() ? Json::string(cat(at.counter)) : Json());
  row.add(prefix + "Tick", Json::string(cat(at.tick.count)));
  row.add(prefix + "Time", time_json(at.time));
}

}  // namespace

void print_suspect(const signs::Suspect& suspect) {
  say(printable(suspect.who.player), ", in ", suspect.who.game, ':');
  for (const signs::Sign& sign : suspect.signs) {
    say("  ", words_for(sign.kind).name, ": ", printable(sign.evidence));
    say("    ", printable(passage_text(sign.passage)));
    if (!sign.original_player.empty()) say("    theirs: ", printable(passage_text(sign.original)));
  }
}

Json sign_json(const signs::Identity& who, const signs::Sign& sign) {
  Json row = Json::object();
  row.add("player", Json::string(who.player));
  row.add("sign", Json::string(std::string(words_for(sign.kind).name)));
  row.add("game", Json::string(who.game));
  row.add("time", time_json(sign.passage.to.time));
  row.add("evidence", Json::string(sign.evidence));
  add_place(row, "from", sign.passage.from);
  add_place(row, "to", sign.passage.to);
  const auto copys_columns = std::ssize(row.items);
  row.add("originalPlayer", Json::string(sign.original_player));
  add_place(row, "originalFrom", sign.original.from);
  if (sign.original_player.empty()) {
    for (Json& column : std::span(row.items).subspan(copys_columns)) column = {.key = column.key};
  }
  row.add("seed", Json::string(cat(who.seed)));
  row.add("scores", scores_json(who.scores));
  return row;
}

std::vector<std::string> sign_columns() {
  Json blank = sign_json({}, {});
  std::vector<std::string> columns;
  columns.reserve(blank.items.size());
  for (Json& column : blank.items) columns.push_back(std::move(column.key));
  return columns;
}

void print_totals(const Investigation& found) {
  if (found.suspect_count > 0) say("");
  for (const signs::Desync& desync : found.desyncs) {
    say("a desync in ", desync.game, ", which counts against nobody: ", printable(desync.failure),
        ", for ", counted(desync.players, "player"));
    say("    first for ", printable(desync.first_player), " at ", date_of(desync.first),
        ", and last at ", signs::date_of({.time = desync.last_time}));
  }
  for (const std::string& note : found.notes) say(note);
  if (found.player.empty()) {
    say(with_commas(found.suspect_count), " of ", counted(found.players_read, "player"),
        " with signs");
  } else {
    say(printable(found.player), found.suspect_count > 0 ? " has signs" : " has no signs");
  }
  for (const auto& [kind, count] : found.sign_counts)
    say("  ", padded(with_commas(count), 9), ' ', words_for(kind).name);
  if (found.suspect_count > 0) say("A sign is a reason to look, and not a verdict.");
}

Json totals_json(const Investigation& found) {
  Json line = Json::object();
  Json& totals = line.add("totals", Json::object());
  totals.add("players", Json::number(found.players_read));
  totals.add("errors", Json::number(found.players_unread));
  totals.add("withSigns", Json::number(found.suspect_count));
  Json& counts = totals.add("bySign", Json::object());
  for (const auto& [kind, count] : found.sign_counts)
    counts.add(std::string(words_for(kind).name), Json::number(count));
  Json& desyncs = totals.add("desyncs", Json::array());
  for (const signs::Desync& desync : found.desyncs) {
    Json& row = desyncs.items.emplace_back(Json::object());
    row.add("game", Json::string(desync.game));
    row.add("failure", Json::string(desync.failure));
    row.add("players", Json::number(desync.players));
    row.add("firstPlayer", Json::string(desync.first_player));
    add_place(row, "first", desync.first);
    row.add("lastTime", time_json(desync.last_time));
  }
  Json& notes = totals.add("notes", Json::array());
  for (const std::string& note : found.notes) notes.items.push_back(Json::string(note));
  return line;
}

}  // namespace reprise::cli
