// register import.
#include <filesystem>

#include "cli/audit/cases.h"
#include "cli/commands/families.h"
#include "cli/commands/register_calls.h"

namespace reprise::cli {
namespace {

class PlayerImporter {
 public:
  PlayerImporter(App& app, std::string game, bool dry_run)
      : app_(app), game_(std::move(game)), dry_run_(dry_run) {}

  Status add(const std::vector<Case>& files) {
    v1::ImportPlayersRequest request;
    request.set_game(game_);
    request.set_dry_run(dry_run_);
    std::vector<std::string> names;
    for (const Case& file : files) {
      const std::string player = std::filesystem::path(file.name).stem();
      Result<std::string> bytes =
          is_utf8(player) ? read_file(file.name) : fail("its name is not UTF-8");
      if (!bytes) {
        REPRISE_TRY(report(file.name, failed_result(bytes.error())));
        continue;
      }
      v1::ImportPlayersRequest::Item& item = *request.add_items();
      item.set_player(player);
      item.set_file(std::move(*bytes));
      names.push_back(file.name);
    }
    REPRISE_LET(const auto reply, app_.call<v1::ImportPlayersResponse>(request));
    for (size_t i = 0; i < names.size() && static_cast<int>(i) < reply.results_size(); ++i)
      REPRISE_TRY(report(names[i], reply.results(static_cast<int>(i))));
    return {};
  }

  [[nodiscard]] Exit finish() const {
    if (!app_.json())
      say(counted(added_, "player"), dry_run_ ? " would be" : "", " imported, ", already_,
          " already there, ", counted(failed_, "error"));
    return failed_ > 0 ? Exit::kFailed : Exit::kDone;
  }

 private:
  static v1::ImportPlayersResponse::Result failed_result(const Error& error) {
    v1::ImportPlayersResponse::Result result;
    put_status(error, *result.mutable_status());
    return result;
  }

  Status report(const std::string& name, const v1::ImportPlayersResponse::Result& result) {
    if (result.status().code() != 0) {
      ++failed_;
      complain(cat(name, ": ", result.status().message()));
    } else {
      ++(result.already_imported() ? already_ : added_);
    }
    if (app_.json()) {
      REPRISE_LET(Json line, message_json(result));
      line.add("file", Json::string(name));
      print_line(line);
    } else if (!result.already_imported()) {
      for (const std::string& note : result.notes()) say(name, ": ", note);
    }
    return {};
  }

  App& app_;
  std::string game_;
  bool dry_run_;
  int64_t added_ = 0;
  int64_t already_ = 0;
  int64_t failed_ = 0;
};

struct ImportPlayersCommand : StoreCommand {
  static constexpr Help kHelp = {
      "import",
      "Move in old saves, each as the player that its file is named for; run it again to resume",
      "register import idle old-saves/ --dry-run --store sqlite:reprise.db"};

  std::string game;
  std::vector<std::string> paths;
  bool dry_run = false;

  void add_flags(Flags& flags) override {
    declare_game(flags, game);
    flags.texts("PATH", paths, "", "Files, and folders of them").required();
    flags.toggle("--dry-run", dry_run, "Convert and report, but store nothing");
  }

  [[nodiscard]] StoreAccess access() const override { return StoreAccess::kCreate; }
  [[nodiscard]] Needs needs() const override { return {keys, remote, store, access(), dry_run}; }

  Result<Exit> run(App& app) override {
    constexpr size_t kFilesPerCall = 50;
    PlayerImporter importer(app, game, dry_run);
    REPRISE_TRY(walk_cases(paths, {}, kFilesPerCall,
                           [&](const std::vector<Case>& files) { return importer.add(files); }));
    return importer.finish();
  }
};

}  // namespace

void add_import_players_command(CommandTree& family) { family.add<ImportPlayersCommand>(); }

}  // namespace reprise::cli
