// The commands of `reprise register` that store packs and activate them.
#include "cli/commands/families.h"
#include "cli/commands/register_calls.h"

namespace reprise::cli {
namespace {

void print_activation(const v1::Activation& one, std::string_view standing) {
  const bool is_first = one.start_time().seconds() == 0;
  say(padded(cat(one.number()), 5),
      padded(is_first ? "from the start" : time_text(one.start_time()), 25), one.content_hash(),
      "  rules ", one.rules_version(), one.fix() ? ", a fix" : "", ": ", standing);
}

void print_trial(const v1::Trial& trial) {
  print_stuck(trial.stuck());
  say("tried ", trial.cut_short() ? "the first " : "",
      counted(static_cast<int64_t>(trial.tried_count()), "player"), ": ",
      trial.stuck_count() == 0 ? "all can move" : cat(trial.stuck_count(), " cannot move"));
}

struct PutContentCommand : StoreWriteCommand {
  static constexpr Help kHelp = {"put-content", "Store a pack, and print its hash",
                                 "register put-content idle my-pack --store sqlite:reprise.db"};

  std::string game;
  std::string folder;
  uint64_t rules_version = 0;

  void add_write_flags(Flags& flags) override {
    declare_game(flags, game);
    flags.argument("DIR", folder, "The pack's folder");
    flags.number(
        "--rules", rules_version, 1, kMaxUint32,
        "The rules that it is for [those in force if it loads under them, else the newest]");
  }

  Result<Exit> run(App& app) override {
    auto request = new_request<v1::PutContentRequest>();
    request.set_game(game);
    request.set_rules_version(static_cast<uint32_t>(rules_version));
    REPRISE_LET(const std::vector<ContentFile> files, read_folder(folder));
    put(files, *request.mutable_files());
    REPRISE_LET(const auto reply, app.call<v1::PutContentResponse>(request));
    return show_reply(app, reply, [&] {
      const auto list = [](std::string_view label, const auto& problems) {
        for (const v1::Problem& one : problems)
          complain(cat(label, Problem{one.file(), one.path(), one.message()}.to_string()));
      };
      list("note: ", reply.unread());
      list("audit: ", reply.findings());
      if (rules_version == 0 && reply.newer_rules_version() != 0) {
        complain(
            cat("note: it was put under rules ", reply.rules_version(),
                ", which are in force. If it is for the newer ones that are loaded, give --rules ",
                reply.newer_rules_version()));
      }
      say(reply.content_hash());
    });
  }
};

struct GetContentCommand : StoreReadCommand {
  static constexpr Help kHelp = {"get-content", "Write a stored pack to a folder",
                                 "register get-content idle live-pack --store sqlite:reprise.db"};

  std::string game;
  std::string folder;
  std::string content_hash;

  void add_flags(Flags& flags) override {
    declare_game(flags, game);
    flags.argument("DIR", folder, "The folder to write");
    flags.text("--hash", content_hash, "HASH", "The pack [the active one]");
  }

  Result<Exit> run(App& app) override {
    v1::GetContentRequest request;
    request.set_game(game);
    request.set_content_hash(content_hash);
    REPRISE_LET(auto reply, app.call<v1::GetContentResponse>(request));
    std::vector<ContentFile> files;
    for (const v1::ContentFile& file : reply.files()) files.push_back({file.name(), {file.data()}});
    REPRISE_TRY(write_folder(folder, files));
    reply.clear_files();
    return show_reply(app, reply, [&] { say(folder, ": content ", reply.content_hash()); });
  }
};

struct ActivateCommand : StoreWriteCommand {
  static constexpr Help kHelp = {"activate",
                                 "Make a pack, or new rules, the one that saves move to",
                                 "register activate idle HASH --store sqlite:reprise.db"};

  std::string game;
  std::string content_hash;
  std::optional<int64_t> start_ms;
  uint64_t rules_version = 0;
  bool is_fix = false;
  bool dry_run = false;
  bool force = false;

  void add_write_flags(Flags& flags) override {
    declare_game(flags, game);
    flags.text("HASH", content_hash, "", "From put-content [the pack in force]");
    flags.time("--at", start_ms, "When it takes effect, up to 30 days ahead [now]");
    flags.number("--rules", rules_version, 1, kMaxUint32,
                 "The rules to take [with HASH, those in force if they know it; else the newest]");
    flags.toggle("--fix", is_fix, "Run all play that arrives later under it, with no grace");
    flags.toggle("--dry-run", dry_run, "Only try the stored players, and say who cannot move");
    flags.toggle("--force", force, "Take new rules without trying the stored players")
        .excludes("--dry-run");
  }
  [[nodiscard]] StoreAccess access() const override {
    return dry_run ? StoreAccess::kRead : StoreAccess::kWrite;
  }

  Result<Exit> run(App& app) override {
    auto request = new_request<v1::ActivateContentRequest>();
    request.set_game(game);
    request.set_content_hash(content_hash);
    if (start_ms) set_millis(*request.mutable_start_time(), *start_ms);
    request.set_fix(is_fix);
    request.set_dry_run(dry_run);
    request.set_force(force);
    request.set_rules_version(static_cast<uint32_t>(rules_version));
    REPRISE_LET(const auto reply, app.call<v1::ActivateContentResponse>(request));
    const bool is_refused = reply.trial().stuck_count() > 0;
    return show_reply(
        app, reply,
        [&] {
          if (reply.has_trial()) print_trial(reply.trial());
          if (is_refused) return;
          say(reply.content_hash(), dry_run ? " would be" : " is", " active from ",
              time_text(reply.start_time()), ", under rules ", reply.rules_version(),
              reply.bundle_hash().empty() ? "" : ", bundle ", reply.bundle_hash());
          for (const v1::Activation& later : reply.later())
            print_activation(later, "will replace it");
          print_notes(reply);
        },
        is_refused ? Exit::kRejected : Exit::kDone);
  }

  void print_notes(const v1::ActivateContentResponse& reply) const {
    if (rules_version != 0) return;
    if (reply.newer_rules_version() != 0) {
      complain(cat("note: rules ", reply.newer_rules_version(),
                   " are loaded, and were not taken; `register activate ", game, " --rules ",
                   reply.newer_rules_version(), "` takes them, for good"));
    } else if (content_hash.empty() && reply.unchanged()) {
      complain(
          "note: that changes neither the pack nor the rules, since no newer rules are loaded; a "
          "new build must raise rulesVersion");
    }
  }
};

struct ActivationsCommand : StoreReadCommand {
  static constexpr Help kHelp = {"activations", "List activations, past and scheduled",
                                 "register activations idle --store sqlite:reprise.db"};

  std::string game;

  void add_flags(Flags& flags) override { declare_game(flags, game); }

  Result<Exit> run(App& app) override {
    v1::ListActivationsRequest request;
    request.set_game(game);
    REPRISE_LET(const auto reply, app.call<v1::ListActivationsResponse>(request));
    return show_reply(app, reply, [&] {
      for (int i = 0; i < reply.started_size(); ++i)
        print_activation(reply.started(i), i + 1 == reply.started_size() ? "in force" : "replaced");
      for (const v1::Activation& one : reply.scheduled()) print_activation(one, "scheduled");
    });
  }
};

struct CancelActivationCommand : StoreWriteCommand {
  static constexpr Help kHelp = {"cancel-activation", "Call off a scheduled activation",
                                 "register cancel-activation idle 3 --store sqlite:reprise.db"};

  std::string game;
  int64_t number = 0;

  void add_write_flags(Flags& flags) override {
    declare_game(flags, game);
    flags.number("NUMBER", number, 1, kMaxInt64, "From `register activations`").required();
  }

  Result<Exit> run(App& app) override {
    auto request = new_request<v1::CancelActivationRequest>();
    request.set_game(game);
    request.set_number(number);
    REPRISE_LET(const auto reply, app.call<v1::CancelActivationResponse>(request));
    return show_reply(app, reply, [&] { say("activation ", number, " is cancelled"); });
  }
};

}  // namespace

void add_patch_commands(CommandTree& family) {
  family.add<PutContentCommand>();
  family.add<GetContentCommand>();
  family.add<ActivateCommand>();
  family.add<ActivationsCommand>();
  family.add<CancelActivationCommand>();
}

}  // namespace reprise::cli
