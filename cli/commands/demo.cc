// demo: each game's main job from end to end, through a real server on loopback.
#include "cli/commands/demo.h"

#include <unistd.h>

#include <filesystem>

#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/games/games.h"
#include "service/rpc/client.h"
#include "service/rpc/server.h"

namespace reprise::cli {
namespace {

struct DemoCommand : AppCommand {
  static constexpr Help kHelp = {"demo", "Start the service on loopback and show what it does",
                                 "demo"};

  std::string replay_path;

  void add_flags(Flags& flags) override {
    flags.output(replay_path, "FILE", "Where to write the bout's replay [a temporary folder]");
  }

  Result<Exit> run(App& app) override {
    std::error_code ignored;
    const std::filesystem::path temporary = std::filesystem::temp_directory_path(ignored);
    if (replay_path.empty()) replay_path = temporary / cat("reprise-bout-", getpid(), ".replay");
    std::string folder = temporary / "reprise-demo-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) return system_failure("make", folder);
    const Status shown = serve_and_show(app, folder);
    std::filesystem::remove_all(folder, ignored);
    return shown.map([] { return Exit::kDone; });
  }

  Status serve_and_show(App& app, const std::string& folder) const {
    REPRISE_TRY(
        app.open_register({.url = cat("sqlite:", folder, "/demo.db")}, {StoreAccess::kCreate}));
    REPRISE_LET(const std::unique_ptr<Server> server,
                Server::start(app.methods, {"127.0.0.1:0", {.threads = app.pool.threads()}}));
    say("The service is listening on ", server->address(),
        ". Every call below goes to it over gRPC.");
    const std::unique_ptr<Backend> client = connect({server->address()});
    Demo demo(app.library(), *client, replay_path);
    for (const GameCommands& game : game_commands()) REPRISE_TRY(game.show_demo(demo));
    return {};
  }
};

}  // namespace

void add_demo_command(CommandTree& program) { program.add<DemoCommand>(); }

}  // namespace reprise::cli
