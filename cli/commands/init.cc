// init: a new game's project, from sdk/template/.
#include <filesystem>

#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/io/plugins.h"
#include "cli/io/print.h"

namespace reprise::cli {

// CMake writes the definition.
std::span<const FileSlice> template_files();

namespace {

struct InitCommand : AppCommand {
  static constexpr Help kHelp = {"init", "Start a game of your own, from a small one that works",
                                 "init pond"};

  std::string game;
  std::string output;

  void add_flags(Flags& flags) override {
    flags.argument("NAME", game, "The game's name");
    flags.output(output, "DIR", "The folder to make [NAME]");
  }

  Result<Exit> run(App& app) override {
    if (!is_game_name(game)) return fail(quote(game), " cannot name a game; ", kGameNameRule);
    if (app.library().rules(game)) return fail("there is a game called ", game, " already");
    const std::string folder = output.empty() ? game : output;
    std::error_code absent;
    if (!std::filesystem::is_empty(folder, absent) && !absent)
      return fail(printable(folder), ": it is not empty, and nothing was written");

    // The suffix keeps a game called `time` or `switch` clear of what C++ has by that name.
    std::string space = game + "_game";
    replace_all(space, "-", "_");
    std::vector<ContentFile> files;
    Json names = Json::array();
    for (const FileSlice& file : template_files()) {
      std::string text(file.data.view());
      replace_all(text, "new_game", space);
      replace_all(text, "newgame", game);
      files.push_back({std::string(file.name.view()), {std::move(text)}});
      names.items.push_back(Json::string(files.back().name));
    }
    REPRISE_TRY(write_folder(folder, files));
    Json json = Json::object();
    json.add("files", std::move(names));
    app.json() ? print_line(json)
               : say(folder, ": a working game, in ", counted(std::ssize(files), "file"),
                     ". Its README.md says how to build and run it.");
    return Exit::kDone;
  }
};

}  // namespace

void add_init_command(CommandTree& program) { program.add<InitCommand>(); }

}  // namespace reprise::cli
