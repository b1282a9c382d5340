// diff.
#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/io/payloads.h"
#include "cli/io/print.h"
#include "replay/file/replay_file.h"

namespace reprise::cli {
namespace {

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

struct DiffCommand : CallCommand {
  static constexpr Help kHelp = {"diff", "Find where two replays, or two saves, part",
                                 "diff server.replay client.replay"};

  std::string left_path;
  std::string right_path;

  void add_flags(Flags& flags) override {
    flags.argument("A", left_path, "A replay or a save");
    flags.argument("B", right_path, "Another of the same kind");
  }

  Result<Exit> run(App& app) override {
    REPRISE_LET(std::string left, read_file(left_path));
    REPRISE_LET(std::string right, read_file(right_path));
    const bool replays = is_replay(left) || is_replay(right);
    v1::DiffReplaysRequest request;
    if (replays) {
      request.set_left_replay(std::move(left));
      request.set_right_replay(std::move(right));
    } else {
      REPRISE_LET(*request.mutable_left_save(), at(payload_of(std::move(left)), left_path));
      REPRISE_LET(*request.mutable_right_save(), at(payload_of(std::move(right)), right_path));
    }
    REPRISE_LET(const auto reply, app.call<v1::DiffReplaysResponse>(
                                      request, {{"left", left_path}, {"right", right_path}}));
    if (app.json()) REPRISE_TRY(print_reply(reply));
    if (!app.json()) print_diff(reply, replays);
    return reply.cause() == v1::CAUSE_NONE ? Exit::kDone : Exit::kRejected;
  }
};

}  // namespace

void add_diff_command(CommandTree& program) { program.add<DiffCommand>(); }

}  // namespace reprise::cli
