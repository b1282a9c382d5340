// games, schema, content and synctest.
#include "cli/app.h"
#include "cli/io/print.h"
#include "replay/analysis/api_schema.h"
#include "replay/analysis/synctest.h"
#include "service/simulator/convert.h"

namespace reprise::cli {
namespace {

Json problems_json(const std::vector<Problem>& problems) {
  Json list = Json::array();
  for (const Problem& problem : problems) list.items.push_back(json_of(problem));
  return list;
}

Status report_desync(const Options& o, Desync desync) {
  const std::string path = o.output.empty() ? o.game + "-desync.replay" : o.output;
  REPRISE_TRY(write_file(path, std::exchange(desync.replay.data, {})));
  if (o.json) {
    print_line(json_of(desync));
    return {};
  }
  const std::string trial =
      enum_word(display(kTypeOf<Trial>, {.number = static_cast<uint64_t>(desync.trial)}));
  say(o.game, ": the ", trial, " trial fails with seed ", desync.seed, " at tick ",
      desync.tick.count, ": ", likely_cause(desync.trial));
  Differences fields;
  put(desync.fields, fields);
  print_differences(fields, "straight", trial);
  say("  ", path, " holds the straight run, shrunk to ",
      counted(static_cast<int64_t>(desync.commands), "command"));
  return {};
}

}  // namespace

Result<Exit> games(App& app) {
  REPRISE_LET(const auto reply, app.call<v1::ListGamesResponse>(v1::ListGamesRequest()));
  if (app.options.json) return print_reply(reply).map([] { return Exit::kDone; });
  for (const v1::Game& game : reply.games()) {
    const std::vector<std::string> hashes(game.content_hashes().begin(),
                                          game.content_hashes().end());
    say(padded(game.name(), 12), ' ', game.summary());
    say(padded("", 13), "rules ", game.rules_version(), ", ",
        game.ticks_per_second() == 0 ? "a tick a turn"
                                     : cat(game.ticks_per_second(), " ticks a second"),
        game.catches_up() ? ", catches up" : "", ", content ", join(hashes, " and "));
    for (const v1::Question& question : game.questions()) {
      say(padded("", 13), "ask ", question.name(),
          question.save_count() == 0 ? "" : cat(" (", counted(question.save_count(), "save"), ')'),
          ": ", question.summary());
    }
  }
  return Exit::kDone;
}

Result<Exit> schema(App& app) {
  REPRISE_LET(const std::string proto,
              app.options.game == "replay"
                  ? replay_proto()
                  : app.library().rules(app.options.game).map(&Rules::proto));
  Json json = Json::object();
  json.add("proto", Json::string(proto));
  app.options.json ? print_line(json) : print_text(proto);
  return Exit::kDone;
}

Result<Exit> check_content(App& app) {
  const std::string& folder = app.options.file;
  REPRISE_LET(std::vector<ContentFile> files, read_folder(folder));
  REPRISE_LET(const Rules* rules, at(app.library().guess_game(files), folder));
  const auto pack = load_pack(*rules, std::move(files), ContentSource::kFolder);
  const std::vector<Problem> problems = pack ? std::vector<Problem>() : pack.error();
  const std::vector<Problem> findings = pack ? (*pack)->audit() : std::vector<Problem>();
  const std::vector<Problem> unread = pack ? (*pack)->unread : std::vector<Problem>();
  if (app.options.json) {
    Json json = Json::object();
    json.add("game", Json::string(rules->info().name));
    json.add("contentHash", Json::string(pack ? (*pack)->hash : ""));
    json.add("problems", problems_json(problems));
    json.add("findings", problems_json(findings));
    json.add("unread", problems_json(unread));
    print_line(json);
  } else {
    for (const Problem& note : unread) say("note: ", note.to_string());
    for (const Problem& problem : pack ? findings : problems) say(problem.to_string());
    if (!pack)
      say(folder, ": ", counted(static_cast<int64_t>(problems.size()), "problem"),
          "; it does not load");
    if (pack)
      say(folder, ": it loads as ", rules->info().name, " content ", (*pack)->hash,
          ", and the audit has ", counted(static_cast<int64_t>(findings.size()), "finding"));
  }
  return pack && findings.empty() ? Exit::kDone : Exit::kRejected;
}

Result<Exit> export_content(App& app) {
  const Options& o = app.options;
  REPRISE_LET(const PackRef pack, app.library().pack(o.game));
  if (pack->files.empty()) return fail(o.game, " has no content");
  REPRISE_TRY(write_folder(o.file, pack->files));
  Json json = Json::object();
  json.add("contentHash", Json::string(pack->hash));
  o.json ? print_line(json)
         : say(o.file, ": ", counted(static_cast<int64_t>(pack->files.size()), "file"), " of ",
               o.game, " content ", pack->hash);
  return Exit::kDone;
}

Result<Exit> synctest(App& app) {
  const Options& o = app.options;
  REPRISE_LET(const PackRef pack, app.library().pack(o.game));
  REPRISE_LET(const v1::Payload given,
              o.setup.empty() ? v1::Payload() : inline_or_file(o.setup).and_then(payload_of));
  REPRISE_LET(const std::string setup, at(bytes_from(*pack->table().setup.type, given), o.setup));
  const Tick ticks = as_tick(o.ticks.value_or(pack->rules.info().keyframe_ticks));
  const uint64_t seeds = o.count.value_or(8);
  // One thread, so that state hidden in a static shows the same way on every run.
  for (uint64_t i = 0; i < seeds; ++i) {
    const uint64_t seed = o.seed.value_or(1) + i;
    REPRISE_LET(std::optional<Desync> desync,
                at(reprise::synctest(pack, setup, seed, ticks), "seed ", seed));
    if (desync) return report_desync(o, std::move(*desync)).map([] { return Exit::kRejected; });
  }
  Json json = Json::object();
  json.add("seeds", Json::number(static_cast<int64_t>(seeds)));
  json.add("ticks", Json::string(cat(ticks.count)));
  o.json ? print_line(json)
         : say(o.game, ": ", counted(static_cast<int64_t>(seeds), "seed"), " of ",
               counted(ticks.count, "tick"), " agree when repeated, reloaded, rolled back, ",
               pack->table().has_fast_path ? "advanced " : "", "and listened to");
  return Exit::kDone;
}

}  // namespace reprise::cli
