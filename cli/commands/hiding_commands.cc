// register hide and register hidings.
#include "cli/commands/families.h"
#include "cli/commands/register_calls.h"

namespace reprise::cli {
namespace {

struct HideCommand : StoreWriteCommand {
  static constexpr Help kHelp = {
      "hide", "Take players off the boards",
      "register hide ada --actor desk --reason 'ticket 81' --store sqlite:reprise.db"};

  std::vector<std::string> players;
  bool undo = false;
  bool dry_run = false;
  AttributionFlags attribution;
  NowFlag now;

  void add_write_flags(Flags& flags) override {
    flags.texts("PLAYER", players, "", "The players' ids").required();
    flags.toggle("--undo", undo, "Put them back");
    flags.toggle("--dry-run", dry_run, "Only say what would change");
    attribution.declare(flags, /*required=*/false);
    now.declare(flags);
  }

  [[nodiscard]] StoreAccess access() const override {
    return dry_run ? StoreAccess::kRead : StoreAccess::kWrite;
  }

  Result<Exit> run(App& app) override {
    // So that a misspelt id stops it before anyone is hidden.
    if (dry_run || players.size() > 1) {
      for (const std::string& player : players) REPRISE_TRY(look_up(app, player));
    }
    if (dry_run) return Exit::kDone;
    for (size_t i = 0; i < players.size(); ++i) {
      auto request = new_request<v1::HidePlayerRequest>();
      if (i > 0 && !request_id.empty()) request.set_request_id(cat(request_id, '/', i));
      request.set_player(players[i]);
      request.set_hidden(!undo);
      attribution.set_in(request);
      now.set_in(request);
      REPRISE_LET(const auto reply, app.call<v1::HidePlayerResponse>(request));
      REPRISE_TRY(show_reply(app, reply, [&] { say(players[i], " is ", place()); }));
    }
    return Exit::kDone;
  }

  [[nodiscard]] const char* place() const { return undo ? "on the boards" : "off the boards"; }

  Status look_up(App& app, const std::string& player) const {
    v1::GetSaveRequest request;
    request.set_player(player);
    REPRISE_LET(const auto found, app.call<v1::GetSaveResponse>(request));
    if (!dry_run) return {};
    const bool changes = found.hidden() == undo;
    Json line = Json::object();
    line.add("player", Json::string(player));
    line.add("wouldChange", Json::boolean(changes));
    app.json() ? print_line(line) : say(player, changes ? " would be " : " is already ", place());
    return {};
  }
};

struct HidingsCommand : StoreReadCommand {
  static constexpr Help kHelp = {"hidings", "List who was hidden or put back, by whom and why",
                                 "register hidings ada --store sqlite:reprise.db"};

  std::string player;

  void add_flags(Flags& flags) override { flags.text("PLAYER", player, "", "Only this player's"); }

  Result<Exit> run(App& app) override {
    v1::ListHidingsRequest request;
    request.set_player(player);
    return show_pages<v1::ListHidingsResponse>(app, request, [](const auto& page) {
      for (const v1::Hiding& h : page.hidings()) {
        say(h.player(), h.hidden() ? " was hidden at " : " was put back at ", time_text(h.time()),
            h.actor().empty() ? "" : " by " + h.actor(),
            h.sender().empty() ? "" : " with the token " + h.sender(),
            h.reason().empty() ? "" : ": " + quote(h.reason()));
      }
    });
  }
};

}  // namespace

void add_hiding_commands(CommandTree& family) {
  family.add<HideCommand>();
  family.add<HidingsCommand>();
}

}  // namespace reprise::cli
