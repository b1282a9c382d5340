// init: a new game's project, from sdk/template/.
#include <absl/strings/str_replace.h>

#include <filesystem>

#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/io/plugins.h"
#include "cli/io/print.h"

namespace reprise::cli {

// CMake writes the definition.
std::span<const FileSlice> template_files();

namespace {

// Leads find_package to the SDK that came with this program, where CMake would not look by itself.
std::string package_hints() {
  std::filesystem::path place = program_folder();
  if (place.filename() == "bin") place = place.parent_path();
  if (place == "/usr" || place == "/usr/local") return "";
  return cat(" HINTS \"",
             absl::StrReplaceAll(place.native(), {{"\\", "\\\\"}, {"\"", "\\\""}, {"$", "\\$"}}),
             '"');
}

std::vector<ContentFile> fill_template(std::string_view folder, const std::string& game) {
  // The suffix keeps a game called `time` or `switch` clear of what C++ has by that name.
  std::string space = game + "_game";
  replace_all(space, "-", "_");
  std::vector<ContentFile> files;
  for (const FileSlice& file : template_files()) {
    if (!file.name.view().starts_with(folder)) continue;
    std::string name(file.name.view().substr(folder.size()));
    // Hidden files are not embedded.
    if (name == "gitignore") name = ".gitignore";
    std::string text(file.data.view());
    replace_all(text, "REPRISE_VERSION", REPRISE_VERSION);
    replace_all(text, "new_game", space);
    replace_all(text, "newgame", game);
    replace_all(text, " REPRISE_HINTS", package_hints());
    files.push_back({std::move(name), {std::move(text)}});
  }
  return files;
}

// No registry has these packages, so a project keeps its own copies, which its package.json names
// by path. This gives the names of those that did not come with this program.
Result<std::vector<std::string>> add_npm_packages(std::vector<ContentFile>& files) {
  std::vector<std::string> missing;
  for (const char* package : {"sdk", "client"}) {
    std::string name = cat("reprise-", package, "-", REPRISE_VERSION, ".tgz");
    if (const std::optional<std::string> path = find_shipped_file(name)) {
      REPRISE_LET(std::string bytes, read_file(*path));
      files.push_back({"vendor/" + name, {std::move(bytes)}});
    } else {
      missing.push_back(std::move(name));
    }
  }
  return missing;
}

Status write_project(const std::filesystem::path& folder, const std::vector<ContentFile>& files) {
  Outputs outputs;
  for (const ContentFile& file : files) {
    const std::filesystem::path path = folder / file.name;
    std::error_code reported_by_add;
    std::filesystem::create_directories(path.parent_path(), reported_by_add);
    REPRISE_TRY(outputs.add(path, file.data.data));
  }
  return outputs.commit();
}

struct InitCommand : AppCommand {
  static constexpr Help kHelp = {"init", "Start a game of your own, from a small one that works",
                                 "init pond --language typescript"};

  std::string game;
  std::string language = "c++";
  std::string output;

  void add_flags(Flags& flags) override {
    flags.argument("NAME", game, "The game's name");
    flags.text("--language", language, "LANGUAGE", "That of its rules [c++]")
        .one_of({"c++", "typescript"});
    flags.output(output, "DIR", "The folder to make [NAME]");
  }

  Result<Exit> run(App& app) override {
    if (!is_game_name(game)) return fail(quote(game), " cannot name a game; ", kGameNameRule);
    if (app.library().rules(game)) return fail("there is a game called ", game, " already");
    const std::string folder = output.empty() ? game : output;
    std::error_code absent;
    if (!std::filesystem::is_empty(folder, absent) && !absent)
      return fail(printable(folder), ": it is not empty, and nothing was written");

    const bool is_typescript = language == "typescript";
    std::vector<ContentFile> files = fill_template(is_typescript ? "typescript/" : "cpp/", game);
    std::vector<std::string> missing;
    if (is_typescript) {
      REPRISE_LET(missing, add_npm_packages(files));
    }
    REPRISE_TRY(write_project(folder, files));

    Json json = Json::object();
    Json& names = json.add("files", Json::array());
    for (const ContentFile& file : files) names.items.push_back(Json::string(file.name));
    app.json() ? print_line(json)
               : say(folder, ": a working game in ", is_typescript ? "TypeScript" : "C++", ", in ",
                     counted(std::ssize(files), "file"),
                     ". Its README.md says how to build and run it.\nFor one in ",
                     is_typescript ? "C++, give --language c++."
                                   : "TypeScript, give --language typescript.");
    for (const std::string& name : missing) {
      complain(cat("this build has no ", name,
                   " yet; `scripts/web` makes it in build/. Copy it to ", printable(folder),
                   "/vendor/ before `npm install`"));
    }
    return Exit::kDone;
  }
};

}  // namespace

void add_init_command(CommandTree& program) { program.add<InitCommand>(); }

}  // namespace reprise::cli
