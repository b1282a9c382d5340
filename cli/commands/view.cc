// view: the viewer's page, with replays and all that they need put into it.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <set>

#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/io/print.h"
#include "cli/io/viewer.h"
#include "replay/file/replay_file.h"

namespace reprise::cli {
namespace {

namespace fs = std::filesystem;

// A page that could not run its replay is of no use on a ticket, so that is an error here.
Status check_runnable(const App& app, const Header& header, bool has_module) {
  REPRISE_TRY(check_viewable(app, header.start.game, header.start.rules_version, has_module));
  if (!has_module) REPRISE_TRY(app.library().pack_of(header.start, header.content));
  return {};
}

Result<Json> attachments(const App& app, std::initializer_list<std::string> replay_paths,
                         const std::string& module_path) {
  Json replays = Json::array();
  std::set<std::string> games;
  for (const std::string& path : replay_paths) {
    if (path.empty()) continue;
    REPRISE_LET(const std::string bytes, read_file(path));
    REPRISE_LET(const ReplayFile file, at(ReplayFile::open(bytes), printable(path)));
    REPRISE_TRY(at(check_runnable(app, file.header(), !module_path.empty()), printable(path)));
    games.insert(file.header().start.game);
    replays.items.push_back(attachment(printable(fs::path(path).filename().native()), bytes));
  }
  return viewer_attachments(app, std::move(replays), games, module_path);
}

Result<std::string> temporary_page() {
  std::error_code unknown;
  std::string folder = fs::temp_directory_path(unknown) / "reprise-view-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return system_failure("make", folder);
  return folder + "/replay.html";
}

bool open_in_browser(std::string path) {
  std::string opener = "xdg-open";
  const std::array<char*, 3> arguments = {opener.data(), path.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  return posix_spawnp(&child, opener.c_str(), nullptr, nullptr, arguments.data(), environ) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

struct ViewCommand : AppCommand {
  static constexpr Help kHelp = {"view", "Draw a replay in a browser, or two side by side",
                                 "view run.replay -o ticket.html"};

  std::string replay;
  std::string other_replay;
  std::string module_path;
  std::string output;

  void add_flags(Flags& flags) override {
    flags.argument("REPLAY", replay, "The replay");
    flags.text("OTHER", other_replay, "", "Another, to compare it with");
    declare_module(flags, module_path);
    flags.output(output, "FILE", "Write one self-contained page, instead of opening it");
  }

  Result<Exit> run(App& app) override;
};

Result<Exit> ViewCommand::run(App& app) {
  REPRISE_LET(const Json attached, attachments(app, {replay, other_replay}, module_path));
  REPRISE_LET(const std::string page, viewer_page(attached));
  REPRISE_LET(const std::string path, output.empty() ? temporary_page() : output);
  REPRISE_TRY(write_file(path, page));
  const bool opened = output.empty() && open_in_browser(path);
  Json json = Json::object();
  json.add("page", Json::string(path));
  app.json() ? print_line(json) : say(path, opened ? ": opened" : ": open it in a browser");
  return Exit::kDone;
}

}  // namespace

void add_view_command(CommandTree& program) { program.add<ViewCommand>(); }

}  // namespace reprise::cli
