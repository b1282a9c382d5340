// check.
#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/io/moments.h"
#include "cli/io/print.h"
#include "cli/io/replay_dates.h"

namespace reprise::cli {
namespace {

std::string describe_origin(const v1::CheckReplayResponse& reply) {
  switch (reply.origin()) {
    case v1::ORIGIN_FRESH:
      return reply.commitment().empty() ? cat("fresh from seed ", reply.seed()) : "a new room";
    case v1::ORIGIN_SEALED: return "sealed by a trusted key";
    case v1::ORIGIN_IMPORTED: return "imported, by its own account";
    default: return "unproven";
  }
}

// A forger's replay runs again as well as anyone's, so that alone is not acceptance.
std::string_view standing_of(const v1::CheckReplayResponse& reply) {
  if (!reply.doubts().empty()) return "rejected";
  return reply.untrusted_doubts().empty() ? "accepted" : "re-runs, but is unproven";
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
  for (const std::string& doubt : reply.untrusted_doubts())
    say("  --untrusted would reject it: ", doubt);
  say("  ", reply.game(), ", rules ", reply.rules_version(), ", ticks ", reply.first_tick(), " to ",
      reply.last_tick(), ", ", counted(static_cast<int64_t>(reply.command_count()), "command"),
      reply.finished() ? ", finished" : "",
      reply.repaired() ? "; repaired, so its true ending is lost" : "");
  say("  origin: ", describe_origin(reply));
  if (!reply.commitment().empty()) say("  commitment: ", printable(reply.commitment()));
  if (reply.setup().json() != "{}") say("  setup: ", reply.setup().json());
  say("  content: ", reply.content_hash(), ", ",
      enum_word(v1::ContentSource_Name(reply.content_source()), 2));
  for (const v1::Moment& command : reply.server_commands())
    say("  tick ", command.tick(), ", ", command.text());
  print_scores(reply.scores());
}

// The reply, with the file's name, its date, and its commands and events as data.
Status print_check_json(const App& app, const std::string& path, const ByteSource& source,
                        const v1::CheckReplayResponse& reply) {
  REPRISE_LET(Json json, message_json(reply));
  REPRISE_LET(const ReplayFile file, ReplayFile::open(source));
  const Budget budget = app.budget();
  const Replay replay{file, app.library(), budget};
  json.add("name", Json::string(path));
  json.add("time", Json::string(date_text(end_date_of(replay))));
  add_data_of(*json.find("serverCommands"), reply.server_commands(), replay, list_actions);
  if (Json* parted = json.find("divergence")) add_data_of(*parted, reply.divergence(), replay);
  print_line(json);
  return {};
}

struct CheckCommand : CallCommand {
  static constexpr Help kHelp = {"check", "Run replays again and compare every hash",
                                 "check run.replay --untrusted"};

  std::vector<std::string> replays;
  bool untrusted = false;
  std::optional<std::string> commitment;
  bool plain = false;

  void add_flags(Flags& flags) override {
    flags.texts("REPLAY", replays, "", "Replay files").required();
    flags.toggle(
        "--untrusted", untrusted,
        "Reject an unproven start, content known only from the file, server commands and upgrades");
    flags.text("--commitment", commitment, "HEX", "Reject any but the room's that showed this");
    declare_plain(flags, plain);
  }

  Result<Exit> run(App& app) override {
    return judge_each(app, replays, [&](const std::string& path) { return check_one(app, path); });
  }

  Result<Exit> check_one(App& app, const std::string& path) const {
    v1::CheckReplayRequest request;
    REPRISE_LET(const ByteSource replay, open_source(path));
    request.set_untrusted(untrusted);
    if (commitment) request.set_commitment(printable(*commitment));
    request.set_plain(plain);
    v1::CheckReplayResponse reply;
    REPRISE_TRY(app.call(request, reply, {{"", path}}, &replay));
    if (app.json()) {
      REPRISE_TRY(print_check_json(app, path, replay, reply));
    } else {
      print_check(path, reply);
    }
    return reply.verdict() == v1::REPLAY_VERDICT_ACCEPTED ? Exit::kDone : Exit::kRejected;
  }
};

}  // namespace

void add_check_command(CommandTree& program) { program.add<CheckCommand>(); }

}  // namespace reprise::cli
