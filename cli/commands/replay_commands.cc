// check, diff, cut and repair.
#include "cli/app.h"
#include "cli/io/print.h"
#include "replay/analysis/cut.h"

namespace reprise::cli {
namespace {

std::string describe_origin(const v1::CheckReplayResponse& reply) {
  switch (reply.origin()) {
    case v1::ORIGIN_FRESH: return cat("fresh from seed ", reply.seed());
    case v1::ORIGIN_SEALED: return "sealed by a trusted key";
    case v1::ORIGIN_IMPORTED: return "imported, by its own account";
    default: return "unproven";
  }
}

// A forger's replay runs again as well as anyone's, so that alone is not acceptance.
std::string_view standing_of(const v1::CheckReplayResponse& reply) {
  if (!reply.doubts().empty()) return "rejected";
  return reply.reservations().empty() ? "accepted" : "re-runs, but is unproven";
}

void print_check(const std::string& path, const v1::CheckReplayResponse& reply) {
  if (reply.has_divergence()) {
    say(path, ": diverged ", when(reply.divergence()));
    print_divergence(reply.divergence(), "recorded", "this build");
  } else {
    say(path, ": ", standing_of(reply), reply.state_hash().empty() ? "" : ", final state ",
        reply.state_hash());
  }
  for (const std::string& doubt : reply.doubts()) say("  not trusted: ", doubt);
  for (const std::string& doubt : reply.reservations())
    say("  --untrusted would reject it: ", doubt);
  say("  ", reply.game(), ", rules ", reply.rules_version(), ", ticks ", reply.first_tick(), " to ",
      reply.last_tick(), ", ", counted(static_cast<int64_t>(reply.command_count()), "command"),
      reply.finished() ? ", finished" : "",
      reply.repaired() ? "; repaired, so its true ending is lost" : "");
  say("  origin: ", describe_origin(reply));
  if (reply.setup().json() != "{}") say("  setup: ", reply.setup().json());
  say("  content: ", reply.content_hash(), ", ",
      enum_word(v1::ContentSource_Name(reply.content_source()), 2));
  for (const v1::Moment& command : reply.server_commands())
    say("  tick ", command.tick(), ", ", command.text());
  print_scores(reply.scores());
}

Result<Exit> check_one(App& app, const std::string& path) {
  v1::CheckReplayRequest request;
  REPRISE_LET(const ByteSource replay, open_source(path));
  request.set_untrusted(app.options.untrusted);
  request.set_plain(app.options.plain);
  v1::CheckReplayResponse reply;
  REPRISE_TRY(app.call(request, reply, {{"", path}}, &replay));
  if (app.options.json) {
    REPRISE_TRY(print_reply(reply));
  } else {
    print_check(path, reply);
  }
  return reply.verdict() == v1::REPLAY_VERDICT_ACCEPTED ? Exit::kDone : Exit::kRejected;
}

std::string describe_command(bool present, const v1::Moment& command) {
  return present ? cat("tick ", command.tick(), ", ", command.text()) : "no more";
}

void print_diff(const v1::DiffReplaysResponse& reply, bool replays) {
  switch (reply.cause()) {
    case v1::CAUSE_NONE: say("identical"); return;
    case v1::CAUSE_HEADER:
      say(replays ? "different from the header: they do not start from the same save and content"
                  : "different envelopes");
      break;
    case v1::CAUSE_COMMAND: say("different commands"); break;
    case v1::CAUSE_LENGTH: say("the same over the ticks that both hold"); break;
    default: say(replays ? "different states from the same commands" : "different states");
  }
  print_differences(reply.header(), "A", "B");
  if (reply.has_left_command() || reply.has_right_command()) {
    say("  the first commands that differ:");
    say("    A: ", describe_command(reply.has_left_command(), reply.left_command()));
    say("    B: ", describe_command(reply.has_right_command(), reply.right_command()));
  }
  if (replays && reply.has_divergence())
    say("  the states first differ ", when(reply.divergence()));
  if (!reply.has_divergence() && reply.cause() != v1::CAUSE_LENGTH)
    say("  no difference was found between the states");
  if (replays) {
    print_divergence(reply.divergence(), "A", "B");
  } else if (reply.has_divergence()) {
    say("  in the state:");
    print_differences(reply.divergence().fields(), "A", "B");
  }
}

template <class Edit>
Result<Exit> edit_replay(App& app, Edit edit) {
  const Options& o = app.options;
  REPRISE_LET(const std::string bytes, read_file(o.file));
  REPRISE_LET(const ReplayFile file, at(ReplayFile::open(bytes), o.file));
  const Budget budget = app.budget();
  REPRISE_LET(const Cut made, at(edit(Replay{file, app.library(), budget}), o.file));
  REPRISE_TRY(write_file(o.output, made.replay));
  if (o.to && as_tick(*o.to) != made.to)
    complain(
        "note: this stretch diverges from this build, so it runs on to the next recorded keyframe");
  Json json = Json::object();
  json.add("firstTick", Json::string(cat(made.from.count)));
  json.add("lastTick", Json::string(cat(made.to.count)));
  if (o.json) print_line(json);
  if (!o.json)
    say(o.output, ": ticks ", made.from.count, " to ", made.to.count,
        file.end() ? "" : ", marked as repaired");
  return Exit::kDone;
}

}  // namespace

Result<Exit> check(App& app) {
  return judge_each(app, [&](const std::string& path) { return check_one(app, path); });
}

Result<Exit> diff(App& app) {
  const Options& o = app.options;
  REPRISE_LET(std::string left, read_file(o.file));
  REPRISE_LET(std::string right, read_file(o.second_file));
  const bool replays = is_replay(left) || is_replay(right);
  v1::DiffReplaysRequest request;
  if (replays) {
    request.set_left_replay(std::move(left));
    request.set_right_replay(std::move(right));
  } else {
    REPRISE_LET(*request.mutable_left_save(), at(payload_of(std::move(left)), o.file));
    REPRISE_LET(*request.mutable_right_save(), at(payload_of(std::move(right)), o.second_file));
  }
  REPRISE_LET(const auto reply, app.call<v1::DiffReplaysResponse>(
                                    request, {{"left", o.file}, {"right", o.second_file}}));
  if (o.json) REPRISE_TRY(print_reply(reply));
  if (!o.json) print_diff(reply, replays);
  return reply.cause() == v1::CAUSE_NONE ? Exit::kDone : Exit::kRejected;
}

Result<Exit> cut(App& app) {
  const Options& o = app.options;
  return edit_replay(app, [&](const Replay& replay) -> Result<Cut> {
    REPRISE_TRY(replay.file.require_whole());
    return reprise::cut(replay, o.from ? as_tick(*o.from) : replay.file.first_tick(),
                        o.to ? as_tick(*o.to) : replay.file.last_tick());
  });
}

Result<Exit> repair(App& app) { return edit_replay(app, reprise::repair); }

}  // namespace reprise::cli
