// init: a new game's project, from sdk/template/.
#include <filesystem>

#include "cli/app.h"
#include "cli/io/plugins.h"
#include "cli/io/print.h"

namespace reprise::cli {

// CMake writes the definition.
std::span<const FileSlice> template_files();

Result<Exit> init(App& app) {
  const Options& o = app.options;
  if (!is_game_name(o.game)) return fail(quote(o.game), " cannot name a game; ", kGameNameRule);
  if (app.library().rules(o.game)) return fail("there is a game called ", o.game, " already");
  const std::string folder = o.output.empty() ? o.game : o.output;
  std::error_code absent;
  if (!std::filesystem::is_empty(folder, absent) && !absent)
    return fail(printable(folder), ": it is not empty, and nothing was written");

  // The suffix keeps a game called `time` or `switch` clear of what C++ has by that name.
  std::string space = o.game + "_game";
  replace_all(space, "-", "_");
  std::vector<ContentFile> files;
  Json names = Json::array();
  for (const FileSlice& file : template_files()) {
    std::string text(file.data.view());
    replace_all(text, "new_game", space);
    replace_all(text, "newgame", o.game);
    files.push_back({std::string(file.name.view()), {std::move(text)}});
    names.items.push_back(Json::string(files.back().name));
  }
  REPRISE_TRY(write_folder(folder, files));
  Json json = Json::object();
  json.add("files", std::move(names));
  o.json ? print_line(json)
         : say(folder, ": a working game, in ", counted(std::ssize(files), "file"),
               ". Its README.md says how to build and run it.");
  return Exit::kDone;
}

}  // namespace reprise::cli
