// view: the viewer's page, with replays and all that they need put into it.
#include <absl/strings/str_replace.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <set>

#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/io/plugins.h"
#include "cli/io/print.h"
#include "replay/file/replay_file.h"
#include "service/rpc/crypto.h"
#include "sim/games/builtin.h"

namespace reprise::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kAttachmentsTag = R"(<script id="attachments" type="application/json">)";

Result<std::string> read_viewer() {
  if (const auto path = find_shipped_file("viewer.html")) return read_file(*path);
  return fail_with(
      ErrorCode::kUnavailable,
      "this build has no viewer yet; `scripts/web` makes it, as does `scripts/run view`");
}

Json attachment(std::string name, std::string_view bytes) {
  Json json = Json::object();
  json.add("name", Json::string(std::move(name)));
  json.add("data", Json::string(to_base64(bytes)));
  return json;
}

Json pack_attachment(const Pack& pack) {
  Json json = Json::object();
  json.add("game", Json::string(pack.rules.info().name));
  Json& files = json.add("files", Json::array());
  for (const ContentFile& file : pack.files)
    files.items.push_back(attachment(file.name, file.data.data));
  return json;
}

bool has_bundle(const Rules* rules) { return !rules->description().bundle_hash.empty(); }

// A page that could not run its replay is of no use on a ticket, so that is an error here.
Status check_runnable(const App& app, const Header& header, bool has_module) {
  if (has_module) return {};
  const bool built_in = std::ranges::any_of(
      builtin_games(), [&](const GameTable* game) { return game->info.name == header.start.game; });
  const Result<const Rules*> rules =
      app.library().rules(header.start.game, header.start.rules_version);
  const bool is_scripted =
      std::ranges::any_of(app.library().versions_of(header.start.game), has_bundle);
  if (!built_in && !(rules ? has_bundle(*rules) : is_scripted)) {
    return fail(quote(header.start.game),
                " is not a built-in game; give its bundle with --plugin, or its WebAssembly build "
                "with --module");
  }
  REPRISE_TRY(app.library().pack_of(header.start, header.content));
  return {};
}

// Every version of these games, since a replay may move from one to the next, and no other game.
Result<Json> script_attachments(const App& app, const std::set<std::string>& games) {
  Json scripts = Json::array();
  std::set<std::string> attached;
  for (const std::string& path : app.plugins.paths()) {
    if (!is_script(path)) continue;
    REPRISE_LET(const std::string bundle, read_file(path));
    const std::string hash = file_hash(bundle);
    const bool is_needed = std::ranges::any_of(app.library().games(), [&](const Rules* rules) {
      return rules->description().bundle_hash == hash && games.contains(rules->info().name);
    });
    if (is_needed && attached.insert(hash).second)
      scripts.items.push_back(attachment(printable(fs::path(path).filename().native()), bundle));
  }
  return scripts;
}

Result<Json> attachments(const App& app, std::initializer_list<std::string> replay_paths,
                         const std::string& module_path) {
  Json json = Json::object();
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
  json.add("replays", std::move(replays));
  REPRISE_LET(Json scripts, script_attachments(app, games));
  json.add("scripts", std::move(scripts));
  Json& packs = json.add("packs", Json::array());
  for (const PackRef& pack : app.given_packs) packs.items.push_back(pack_attachment(*pack));
  if (module_path.empty()) return json;
  REPRISE_LET(const std::string module, read_file(module_path));
  if (!module.starts_with(std::string_view("\0asm", 4)))
    return fail(printable(module_path), ": it is not a WebAssembly module");
  json.add("module", Json::string(to_base64(module)));
  return json;
}

// The viewer must also work as it is, so it cannot be a template.
Result<std::string> fill_page(std::string page, const Json& json) {
  // HTML's escapes mean nothing in a script. With no `<` in it, a file's name cannot end the
  // element.
  const std::string text = absl::StrReplaceAll(print_json(json), {{"<", "\\u003c"}});
  const std::string empty = cat(kAttachmentsTag, "{}</script>");
  if (absl::StrReplaceAll({{empty, cat(kAttachmentsTag, text, "</script>")}}, &page) == 0)
    return fail("viewer.html has no place for attachments");
  return page;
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
    flags.text("--module", module_path, "FILE", "The WebAssembly build of a plug-in's game");
    flags.output(output, "FILE", "Write one self-contained page, instead of opening it");
  }

  Result<Exit> run(App& app) override;
};

Result<Exit> ViewCommand::run(App& app) {
  REPRISE_LET(const Json attached, attachments(app, {replay, other_replay}, module_path));
  REPRISE_LET(std::string viewer, read_viewer());
  REPRISE_LET(const std::string page, fill_page(std::move(viewer), attached));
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
