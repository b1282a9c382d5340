// The commands of `reprise register` that a game's server would give: create, get, commit and
// catch-up.
#include "cli/commands/families.h"
#include "cli/commands/register_calls.h"
#include "cli/commands/verdict.h"

namespace reprise::cli {
namespace {

template <class Response>
void print_deliveries(const Response& reply) {
  print_queued("applied server command ", reply.server_commands());
  if (!reply.upgrade_error().empty()) say("not moved to the active pack: ", reply.upgrade_error());
  if (!reply.delivery_error().empty()) say("still waiting: ", reply.delivery_error());
}

void declare_device(Flags& flags, std::string& device) {
  flags.text("--device", device, "NAME", "The device that is playing [cli]");
}

struct CreatePlayerCommand : StoreWriteCommand {
  static constexpr Help kHelp = {"create", "Start a player, from a seed that the server draws",
                                 "register create ada idle -o ada.save --store sqlite:reprise.db"};

  std::string player;
  std::string game;
  std::string setup;
  NowFlag now;
  HeadOutput output;

  void add_write_flags(Flags& flags) override {
    declare_player(flags, player);
    declare_game(flags, game);
    declare_setup(flags, setup);
    now.declare(flags);
    output.declare(flags);
  }

  [[nodiscard]] StoreAccess access() const override { return StoreAccess::kCreate; }

  Result<Exit> run(App& app) override {
    auto request = new_request<v1::CreatePlayerRequest>();
    request.set_player(player);
    request.set_game(game);
    request.set_reply_form(v1::PAYLOAD_FORM_JSON);
    now.set_in(request);
    if (!setup.empty()) {
      REPRISE_LET(*request.mutable_setup(), inline_or_file_payload(setup));
    }
    REPRISE_LET(const auto reply, app.call<v1::CreatePlayerResponse>(request, {{"setup", setup}}));
    REPRISE_TRY(output.write(app, player, reply.head()));
    return show_reply(app, reply, [&] { print_head(player, reply.head()); });
  }
};

struct GetSaveCommand : StoreReadCommand {
  static constexpr Help kHelp = {"get", "Read a player's true save",
                                 "register get ada -o ada.save --store sqlite:reprise.db"};

  std::string player;
  HeadOutput output;

  void add_flags(Flags& flags) override {
    declare_player(flags, player);
    output.declare(flags);
  }

  Result<Exit> run(App& app) override {
    v1::GetSaveRequest request;
    request.set_player(player);
    request.set_reply_form(v1::PAYLOAD_FORM_JSON);
    REPRISE_LET(const auto reply, app.call<v1::GetSaveResponse>(request));
    REPRISE_TRY(output.write(app, player, reply.head()));
    return show_reply(app, reply, [&] {
      say(reply.game(), ", writer ", reply.writer().empty() ? "none yet" : reply.writer(), ", ",
          counted(reply.waiting_command_count(), "server command"), " waiting",
          reply.imported() ? ", imported" : "", reply.hidden() ? ", hidden" : "",
          reply.cut_count() > 0 ? ", " + counted(static_cast<int64_t>(reply.cut_count()), "cut")
                                : "");
      print_head(player, reply.head());
    });
  }
};

struct CommitCommand : StoreWriteCommand {
  static constexpr Help kHelp = {"commit", "Verify a claim, and store the true save",
                                 "register commit ada later.save --counter 0 --commands "
                                 "played.jsonl --store sqlite:reprise.db"};

  std::string player;
  std::string claim;
  uint64_t counter = 0;
  std::string commands;
  bool is_partial = false;
  std::string device = "cli";
  NowFlag now;
  HeadOutput output;

  void add_write_flags(Flags& flags) override {
    declare_player(flags, player);
    flags.argument("CLAIM", claim, "The player's save");
    flags.number("--counter", counter, 0, kMaxInt64, "That of the head that play began from")
        .required();
    flags.text("--commands", commands, "LOG", "What the player did");
    flags.toggle("--partial", is_partial, "This is a slice of a longer log");
    declare_device(flags, device);
    now.declare(flags);
    output.declare(flags);
  }

  Result<Exit> run(App& app) override {
    auto request = new_request<v1::CommitSaveRequest>();
    request.set_player(player);
    request.set_device(device);
    request.set_counter(counter);
    request.set_partial(is_partial);
    request.set_reply_form(v1::PAYLOAD_FORM_JSON);
    now.set_in(request);
    REPRISE_LET(*request.mutable_claim(), inline_or_file_payload(claim));
    REPRISE_LET(*request.mutable_log(), read_log(commands));
    REPRISE_LET(const auto reply,
                app.call<v1::CommitSaveResponse>(request, {{"claim", claim}, {"log", commands}}));
    REPRISE_TRY(output.write(app, player, reply.head()));
    return show_reply(app, reply, [&] { print_outcome(reply); }, exit_for(reply));
  }

  static bool rules_threw(const v1::CommitSaveResponse& reply) {
    return reply.outcome() == v1::COMMIT_OUTCOME_COMMITTED &&
           reply.verdict() == v1::VERDICT_UNSPECIFIED;
  }

  static Exit exit_for(const v1::CommitSaveResponse& reply) {
    if (rules_threw(reply)) return Exit::kFailed;
    return reply.verdict() == v1::VERDICT_ACCEPTED ? Exit::kDone : Exit::kRejected;
  }

  void print_outcome(const v1::CommitSaveResponse& reply) const {
    if (rules_threw(reply)) {
      say("played with no verdict, since the rules threw at a command");
      print_leftovers(reply);
    } else if (reply.outcome() == v1::COMMIT_OUTCOME_COMMITTED) {
      print_verdict(reply, reply.head());
    } else {
      const bool was_played =
          reply.outcome() == v1::COMMIT_OUTCOME_UPDATE_REQUIRED && reply.head().counter() > counter;
      say(was_played ? "played under the pack in force, with no verdict: " : "not committed: ",
          enum_word(v1::CommitOutcome_Name(reply.outcome()), 2));
      print_leftovers(reply);
    }
    print_deliveries(reply);
    print_head(player, reply.head());
  }
};

struct CatchUpCommand : StoreWriteCommand {
  static constexpr Help kHelp = {"catch-up", "Resolve time away, and become the writer",
                                 "register catch-up ada -o ada.save --store sqlite:reprise.db"};

  std::string player;
  std::string device = "cli";
  NowFlag now;
  HeadOutput output;

  void add_write_flags(Flags& flags) override {
    declare_player(flags, player);
    declare_device(flags, device);
    now.declare(flags);
    output.declare(flags);
  }

  Result<Exit> run(App& app) override {
    auto request = new_request<v1::CatchUpRequest>();
    request.set_player(player);
    request.set_device(device);
    request.set_reply_form(v1::PAYLOAD_FORM_JSON);
    now.set_in(request);
    REPRISE_LET(const auto reply, app.call<v1::CatchUpResponse>(request));
    REPRISE_TRY(output.write(app, player, reply.head()));
    return show_reply(app, reply, [&] {
      for (const v1::Leg& leg : reply.legs()) {
        if (leg.recap_text().empty()) continue;
        if (reply.legs_size() > 1) say("Under content ", leg.content_hash(), ':');
        print_text(leg.recap_text());
      }
      print_deliveries(reply);
      print_head(player, reply.head());
    });
  }
};

}  // namespace

void add_player_commands(CommandTree& family) {
  family.add<CreatePlayerCommand>();
  family.add<GetSaveCommand>();
  family.add<CommitCommand>();
  family.add<CatchUpCommand>();
}

}  // namespace reprise::cli
