// The commands that read and make saves.
#include <unistd.h>

#include "cli/app.h"
#include "cli/commands/verdict.h"
#include "cli/io/lines.h"
#include "cli/io/print.h"
#include "replay/rules/forms.h"
#include "service/simulator/convert.h"
#include "sim/kernel/base/hash.h"

namespace reprise::cli {
namespace {

// Writes a reply's save and replay, and with --json prints the reply.
template <class Response>
Status deliver(App& app, Response& reply, Outputs outputs = {}) {
  REPRISE_TRY(app.add_save(outputs, app.options.output, reply.save()));
  if constexpr (requires { reply.replay(); }) {
    REPRISE_TRY(outputs.add(app.options.replay, reply.replay()));
    reply.clear_replay();
  }
  REPRISE_TRY(outputs.commit());
  if (!app.options.json) return {};
  REPRISE_LET(const Rules* rules, app.rules_of(reply.save()));
  return print_reply(reply, {{"save", &rules->save_type()},
                             {"log", &rules->log_type()},
                             {"recap", rules->table().recap_data.type}});
}

// A save names its own pack, so --content alone does not move it to another.
void warn_of_unused_content(const App& app, const v1::Payload& save) {
  const Result<Save> read = save_from(app.library(), save);
  if (!read || app.options.content.empty()) return;
  const auto given = app.library().added_packs();
  if (std::ranges::find(given, read->content_hash,
                        [](const PackRef& pack) { return pack->hash; }) == given.end()) {
    complain(
        "note: this save is under the built-in content, not --content; `reprise upgrade` moves it");
  }
}

Status add_log(const App& app, Outputs& outputs, const v1::SimulateResponse& reply) {
  if (app.options.log.empty()) return {};
  REPRISE_LET(const Rules* rules, app.rules_of(reply.save()));
  REPRISE_LET(const CommandLog log, log_from(*rules, reply.log()));
  REPRISE_LET(const std::string lines, log_to_json_lines(*rules, log));
  return outputs.add(app.options.log, lines);
}

template <class Request>
Status read_common(const App& app, Request& request) {
  REPRISE_LET(*request.mutable_save(), read_payload(app.options.file));
  request.set_reply_form(v1::PAYLOAD_FORM_DATA);
  app.ask_for_replay(request);
  return {};
}

constexpr std::string_view kRequestFault = "request: ";

// One line of output for each of input, worked out on every thread. A bad line spoils no other.
Result<Exit> answer_lines(App& app, const std::string& source,
                          const std::function<Result<Json>(const Json&)>& answer_to) {
  const bool typed = trim(source).starts_with('{');
  const std::string name = typed ? "the question" : input_name(source);
  Exit exit = Exit::kDone;
  const auto answer_all = [&](const std::vector<JsonLine>& lines) -> Status {
    std::vector<Result<Json>> answers(lines.size());
    app.pool.for_each(answers.size(), [&](size_t i) { answers[i] = answer_to(lines[i].json); });
    for (size_t i = 0; i < answers.size(); ++i) {
      if (answers[i]) {
        print_line(*answers[i]);
        continue;
      }
      if (!answers[i].error().message.starts_with(kRequestFault))
        return Failure(answers[i].error());
      const std::string why = answers[i].error().message.substr(kRequestFault.size());
      complain(cat(name, ": line ", lines[i].number, ": ", why));
      if (app.options.json) print_error_line(why);
      exit = Exit::kFailed;
    }
    return {};
  };
  REPRISE_TRY(typed ? at(parse_json_lines(source), name).and_then(answer_all)
                    : for_each_batch(source, answer_all));
  return exit;
}

// A hash of what the file holds, so that however it is spelt it gives the same save.
Result<uint64_t> seed_of_import(App& app, v1::ImportSaveRequest request) {
  request.set_seed(0);
  REPRISE_LET(const auto reply,
              app.call<v1::ImportSaveResponse>(request, {{"", app.options.file}}));
  REPRISE_LET(const Save save, decode<Save>(reply.save().data()));
  const uint64_t hash = hash_bytes(
      cat(save.epoch.millis(), ' ', save.tick.count, ' ', save.state.value_or(Bytes{}).data));
  const Result<const Rules*> rules = app.library().rules(save.game, save.rules_version);
  return rules ? hash >> (64 - (*rules)->info().seed_bits) : hash;
}

}  // namespace

Result<Exit> new_save(App& app) {
  const Options& o = app.options;
  v1::NewSaveRequest request;
  request.set_game(o.game);
  request.set_seed(*o.seed);
  request.set_rules_version(static_cast<uint32_t>(o.rules_version.value_or(0)));
  set_millis(*request.mutable_now(), o.now.value_or(0));
  request.set_reply_form(v1::PAYLOAD_FORM_DATA);
  if (!o.setup.empty()) {
    REPRISE_LET(*request.mutable_setup(), inline_or_file(o.setup).and_then(payload_of));
  }
  REPRISE_LET(auto reply, app.call<v1::NewSaveResponse>(request, {{"setup", o.setup}}));
  REPRISE_TRY(deliver(app, reply));
  if (!o.json) say(o.output, ": a new game of ", o.game, ", state ", reply.state_hash());
  return Exit::kDone;
}

Result<Exit> run(App& app) {
  const Options& o = app.options;
  if (!o.max_ticks) app.sim.most_ticks = kLastTick;
  v1::SimulateRequest request;
  REPRISE_TRY(read_common(app, request));
  REPRISE_LET(*request.mutable_log(), read_log(o.commands));
  if (o.bot) request.set_bot_seed(*o.bot);
  request.set_ticks(as_tick(*o.ticks).count);
  request.set_return_log(!o.log.empty());
  request.set_plain(o.plain);
  REPRISE_LET(auto reply,
              app.call<v1::SimulateResponse>(request, {{"save", o.file}, {"log", o.commands}}));
  warn_of_unused_content(app, reply.save());
  if (reply.has_refusal()) {
    REPRISE_LET(const Rules* rules, app.rules_of(reply.save()));
    reply.clear_replay();
    if (o.json)
      REPRISE_TRY(print_reply(reply, {{"save", &rules->save_type()}, {"log", &rules->log_type()}}));
    complain(cat(o.commands, ": illegal ", describe(reply.refusal()), ". Nothing was written."));
    return Exit::kRejected;
  }
  Outputs outputs;
  REPRISE_TRY(add_log(app, outputs, reply));
  REPRISE_TRY(deliver(app, reply, std::move(outputs)));
  if (reply.left_count() > 0)
    complain(cat("note: not applied, being stamped after the last tick: ",
                 counted(static_cast<int64_t>(reply.left_count()), "command")));
  if (o.json) return Exit::kDone;
  say("ran ", counted(request.ticks(), "tick"), " and ",
      counted(static_cast<int64_t>(reply.applied_count()), "command"), ": tick ", reply.tick(),
      reply.finished() ? ", finished" : "", ", state ", reply.state_hash());
  print_scores(reply.scores());
  return Exit::kDone;
}

Result<Exit> verify(App& app) {
  const Options& o = app.options;
  v1::VerifySaveRequest request;
  REPRISE_TRY(read_common(app, request));
  REPRISE_LET(*request.mutable_claim(),
              inline_or_file(o.second_file).and_then([&](std::string file) {
                return at(payload_of(std::move(file)), o.second_file);
              }));
  REPRISE_LET(*request.mutable_log(), read_log(o.commands));
  request.set_plain(o.plain);
  if (o.now) {
    set_millis(*request.mutable_now(), *o.now);
    if (o.tolerance) set_millis(*request.mutable_tolerance(), *o.tolerance);
  } else if (o.no_clock) {
    leave_clock_untested(request);
  } else {
    bound_by_present(request, o.tolerance.value_or(kDefaultToleranceMs));
  }
  REPRISE_LET(auto reply,
              app.call<v1::VerifySaveResponse>(
                  request, {{"save", o.file}, {"claim", o.second_file}, {"log", o.commands}}));
  if (!o.now) reply.clear_now();
  // The same files give the same reply whenever they are verified, unless the clock decided it.
  if (!o.now && reply.verdict() != v1::VERDICT_AHEAD_OF_CLOCK)
    reply.set_allowed_tick(kLastTick.count);
  REPRISE_TRY(deliver(app, reply));
  constexpr std::string_view kUntested = "the cap was not tested; --now tests it";
  const bool is_noted = !o.now && !o.no_clock;
  if (o.json && is_noted) complain(cat("note: ", kUntested));
  if (!o.json) {
    print_verdict(reply);
    print_scores(reply.scores());
    if (is_noted) say("  ", kUntested);
  }
  return reply.verdict() == v1::VERDICT_ACCEPTED ? Exit::kDone : Exit::kRejected;
}

Result<Exit> offline(App& app) {
  const Options& o = app.options;
  if (!o.now && !o.away)
    return fail("say how long the player was away, with --now TIME or --for 8h");
  v1::AdvanceOfflineRequest request;
  REPRISE_TRY(read_common(app, request));
  if (o.now) set_millis(*request.mutable_now(), *o.now);
  if (o.away) set_millis(*request.mutable_away(), *o.away);
  request.set_plain(o.plain);
  REPRISE_LET(auto reply, app.call<v1::AdvanceOfflineResponse>(request, {{"save", o.file}}));
  warn_of_unused_content(app, reply.save());
  REPRISE_TRY(deliver(app, reply));
  if (o.json) return Exit::kDone;
  print_text(reply.recap_text());
  say("caught up ", counted(reply.ticks(), "tick"), ": tick ", reply.tick(), ", state ",
      reply.state_hash());
  return Exit::kDone;
}

Result<Exit> upgrade(App& app) {
  const Options& o = app.options;
  v1::UpgradeSaveRequest request;
  REPRISE_TRY(read_common(app, request));
  request.set_content_hash(o.with);
  request.set_rules_version(static_cast<uint32_t>(o.rules_version.value_or(0)));
  REPRISE_LET(auto reply, app.call<v1::UpgradeSaveResponse>(request, {{"save", o.file}}));
  REPRISE_TRY(deliver(app, reply));
  if (o.json) return Exit::kDone;
  REPRISE_LET(const Save before, save_from(app.library(), request.save()));
  REPRISE_LET(const Save after, save_from(app.library(), reply.save()));
  if (before.rules_version != after.rules_version)
    say("rules ", before.rules_version, " become ", after.rules_version);
  say("content ", reply.old_content_hash(),
      reply.content_hash() == reply.old_content_hash() ? " is the one asked for already"
                                                       : " becomes " + reply.content_hash());
  print_differences(reply.changes(), "was", "now");
  if (o.output.empty()) say("Nothing was written; -o writes the upgraded save.");
  return Exit::kDone;
}

Result<Exit> import_save(App& app) {
  const Options& o = app.options;
  v1::ImportSaveRequest request;
  request.set_game(o.game);
  REPRISE_LET(*request.mutable_file(), read_file(o.file));
  REPRISE_LET(const uint64_t seed,
              o.seed ? Result<uint64_t>(*o.seed) : seed_of_import(app, request));
  request.set_seed(seed);
  REPRISE_LET(auto reply, app.call<v1::ImportSaveResponse>(request, {{"", o.file}}));
  REPRISE_TRY(deliver(app, reply));
  if (o.json) return Exit::kDone;
  say(o.output, ": imported", reply.notes().empty() ? " whole" : "");
  for (const std::string& note : reply.notes()) say("  ", note);
  return Exit::kDone;
}

Result<Exit> ask(App& app) {
  const Options& o = app.options;
  v1::AskRequest request;
  request.set_game(o.game);
  request.set_question(o.question);
  for (const std::string& path : o.files) {
    REPRISE_LET(*request.add_saves(), read_payload(path));
  }
  const std::string first_save = o.files.empty() ? "" : o.files.front();
  const std::string last_save = o.files.empty() ? "" : o.files.back();
  const auto answer_to = [&](const Json& question) -> Result<Json> {
    v1::AskRequest own = request;
    own.mutable_request()->set_json(print_json(question));
    REPRISE_LET(const auto reply,
                app.call<v1::AskResponse>(own, {{"save 1", first_save}, {"save 2", last_save}}));
    return parse_json(reply.answer().json());
  };
  if (!o.file.empty()) return answer_lines(app, o.file, answer_to);

  // Many questions take nothing. One that needs more reads it from a pipe, if there is one.
  const Result<Json> answer = answer_to(Json::object());
  if (!answer && answer.error().message.starts_with(kRequestFault)) {
    if (isatty(STDIN_FILENO) == 0) {
      Result<Exit> piped = answer_lines(app, "-", answer_to);
      if (piped || piped.error().code != ErrorCode::kNotFound) return piped;
    }
    return fail(o.question, " needs a FILE of questions: ",
                answer.error().message.substr(kRequestFault.size()));
  }
  REPRISE_TRY(answer);
  std::puts(print_json(*answer, o.json ? JsonLayout::kOneLine : JsonLayout::kIndented).c_str());
  return Exit::kDone;
}

}  // namespace reprise::cli
