// register import.
#include <filesystem>

#include "cli/commands/families.h"
#include "cli/commands/old_files.h"
#include "cli/commands/register_calls.h"
#include "cli/games/games.h"

namespace reprise::cli {
namespace {

class PlayerImporter {
 public:
  PlayerImporter(App& app, std::string game, bool dry_run)
      : app_(app), game_(std::move(game)), dry_run_(dry_run) {}

  Status add(std::span<const OldFile> files) {
    v1::ImportPlayersRequest request;
    request.set_game(game_);
    request.set_dry_run(dry_run_);
    std::vector<const OldFile*> sent;
    for (const OldFile& file : files) {
      if (!file.is_save) {
        complain(cat("note: ", file.path, ": ", file.note));
        continue;
      }
      Result<std::string> bytes = file.fault.and_then([&] { return read_file(file.path); });
      if (!bytes) {
        REPRISE_TRY(report(file.path, failed_result(bytes.error())));
        continue;
      }
      v1::ImportPlayersRequest::Item& item = *request.add_items();
      item.set_player(file.player);
      item.set_file(std::move(*bytes));
      sent.push_back(&file);
    }
    REPRISE_LET(auto reply, app_.call<v1::ImportPlayersResponse>(request));
    for (size_t i = 0; i < sent.size() && static_cast<int>(i) < reply.results_size(); ++i) {
      v1::ImportPlayersResponse::Result& result = *reply.mutable_results(static_cast<int>(i));
      if (!sent[i]->note.empty()) result.add_notes(sent[i]->note);
      REPRISE_TRY(report(sent[i]->path, result));
    }
    return {};
  }

  [[nodiscard]] Exit finish() const {
    if (!app_.json())
      say(counted(added_, "player"), dry_run_ ? " would be" : "", " imported, ", already_,
          " already there, ", deleted_ == 0 ? "" : cat(deleted_, " deleted since, "),
          counted(failed_, "error"));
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
    } else if (result.deleted()) {
      ++deleted_;
    } else {
      ++(result.already_imported() ? already_ : added_);
    }
    if (app_.json()) {
      REPRISE_LET(Json line, message_json(result));
      line.add("file", Json::string(name));
      print_line(line);
    } else if (!result.already_imported() || result.deleted()) {
      for (const std::string& note : result.notes()) say(name, ": ", note);
    }
    return {};
  }

  App& app_;
  std::string game_;
  bool dry_run_;
  int64_t added_ = 0;
  int64_t already_ = 0;
  int64_t deleted_ = 0;
  int64_t failed_ = 0;
};

struct ImportPlayersCommand : StoreCommand {
  static constexpr Help kHelp = {
      "import",
      "Move in an old server's database, or old saves, each as the player that its file is named "
      "for",
      "register import idle old.sqlite --dry-run --store sqlite:reprise.db"};

  std::string game;
  std::vector<std::string> paths;
  bool dry_run = false;
  bool force = false;

  void add_flags(Flags& flags) override {
    declare_game(flags, game);
    flags.texts("PATH", paths, "", "One SQLite database; or files, and folders of them").required();
    flags.toggle("--dry-run", dry_run, "Convert and report, but store nothing");
    flags.toggle("--force", force,
                 "Move a database in despite unreadable saves, or ids that the pack lacks");
  }

  [[nodiscard]] StoreAccess access() const override { return StoreAccess::kCreate; }
  [[nodiscard]] Needs needs() const override {
    return is_database() ? Needs{keys} : Needs{keys, remote, store, access(), dry_run};
  }

  Result<Exit> run(App& app) override {
    return is_database() ? import_database(app) : import_files(app);
  }

 private:
  // By its name too, so that a damaged one is not taken for a player's save.
  [[nodiscard]] bool is_database() const {
    if (paths.size() != 1) return false;
    const std::string extension = std::filesystem::path(paths[0]).extension();
    return is_sqlite_file(paths[0]) || extension.starts_with(".sqlite") || extension == ".db";
  }

  Result<Exit> import_database(App& app) const {
    REPRISE_TRY(app.library().rules(game));
    if (store.url.empty() || !remote.servers.empty())
      return fail("a database is moved straight into a store: give --store, and no --server");
    for (const GameCommands& commands : game_commands()) {
      if (commands.database_of == game)
        return commands.import_database(app, {paths[0], store, dry_run, force});
    }
    return fail(game, " imports no database");
  }

  Result<Exit> import_files(App& app) const {
    constexpr size_t kFilesPerCall = 50;
    if (force) return fail("--force is only for a database");
    REPRISE_LET(const std::vector<OldFile> files, find_old_files(paths));
    PlayerImporter importer(app, game, dry_run);
    for (size_t first = 0; first < files.size(); first += kFilesPerCall)
      REPRISE_TRY(importer.add(
          std::span(files).subspan(first, std::min(kFilesPerCall, files.size() - first))));
    return importer.finish();
  }
};

}  // namespace

void add_import_players_command(CommandTree& family) { family.add<ImportPlayersCommand>(); }

}  // namespace reprise::cli
