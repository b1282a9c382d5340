// `reprise room`: its list of commands, and those that make one call.
#include <filesystem>

#include "cli/commands/families.h"
#include "cli/rooms/room_calls.h"

namespace reprise::cli {
namespace {

// A write to one room.
struct RoomWriteCommand : StoreWriteCommand {
  std::string room;
  NowFlag now;

  // Those between the room and --now.
  virtual void add_room_flags(Flags& flags) = 0;

  void add_write_flags(Flags& flags) final {
    declare_room(flags, room);
    add_room_flags(flags);
    now.declare(flags);
  }

  template <class Request>
  [[nodiscard]] Request room_request() const {
    auto request = new_request<Request>();
    request.set_room(room);
    now.set_in(request);
    return request;
  }
};

struct RoomCreateCommand : RoomWriteCommand {
  static constexpr Help kHelp = {"create", "Start a room; the players take its seats in order",
                                 "room create duel gen1-battle ada bob --store sqlite:reprise.db"};

  std::string game;
  std::vector<std::string> players;
  std::string setup;

  void add_room_flags(Flags& flags) override {
    declare_game(flags, game);
    flags.texts("PLAYER", players, "", "The players' ids");
    declare_setup(flags, setup);
  }

  [[nodiscard]] StoreAccess access() const override { return StoreAccess::kCreate; }

  Result<Exit> run(App& app) override {
    auto request = room_request<v1::CreateRoomRequest>();
    request.set_game(game);
    for (const std::string& player : players) request.add_players(player);
    if (!setup.empty()) {
      REPRISE_LET(*request.mutable_setup(), inline_or_file_payload(setup));
    }
    REPRISE_LET(const auto reply, app.call<v1::CreateRoomResponse>(request, {{"setup", setup}}));
    return show_answer(app, reply, [&] {
      say(describe(reply.room()));
      say("commitment ", reply.room().commitment());
    });
  }
};

struct RoomJoinCommand : RoomWriteCommand {
  static constexpr Help kHelp = {"join", "Give a player the next seat",
                                 "room join guild cy --store sqlite:reprise.db"};

  std::string player;

  void add_room_flags(Flags& flags) override { declare_player(flags, player); }

  Result<Exit> run(App& app) override {
    auto request = room_request<v1::JoinRoomRequest>();
    request.set_player(player);
    REPRISE_LET(const auto reply, app.call<v1::JoinRoomResponse>(request));
    return show_answer(app, reply, [&] { say(player, " has seat ", reply.seat()); });
  }
};

struct RoomLeaveCommand : RoomWriteCommand {
  static constexpr Help kHelp = {"leave", "Give up a player's seat",
                                 "room leave guild cy --store sqlite:reprise.db"};

  std::string player;

  void add_room_flags(Flags& flags) override { declare_player(flags, player); }

  Result<Exit> run(App& app) override {
    auto request = room_request<v1::LeaveRoomRequest>();
    request.set_player(player);
    REPRISE_LET(const auto reply, app.call<v1::LeaveRoomResponse>(request));
    return show_reply(app, reply, [&] { say(player, " has left"); });
  }
};

struct RoomSendCommand : RoomWriteCommand {
  static constexpr Help kHelp = {
      "send", "Play one command from a player's seat",
      R"(room send duel ada '{"forfeit": {}}' --store sqlite:reprise.db)"};

  std::string player;
  std::string command;
  int64_t after = 0;

  void add_room_flags(Flags& flags) override {
    declare_player(flags, player);
    flags.argument("COMMAND", command, "JSON, a file of it, or a line as `room play` takes");
    flags.number("--after", after, 1, kMaxInt64,
                 "Refuse it if the seat has had an update after the one of this number");
  }

  Result<Exit> run(App& app) override {
    auto request = room_request<v1::SendRoomCommandRequest>();
    request.set_player(player);
    request.set_after(after);
    request.set_reply_form(v1::PAYLOAD_FORM_JSON);
    const bool is_file = names_file();
    REPRISE_LET(*request.mutable_command(), is_file || trim(command).starts_with('{')
                                                ? inline_or_file_payload(command)
                                                : typed(app));
    const std::string file = is_file ? command : "";
    REPRISE_LET(const auto reply,
                app.call<v1::SendRoomCommandResponse>(request, {{"command", file}}));
    return show_answer(app, reply, [&] {
      say("played; seat ", reply.update().seat(), " is at update ", reply.update().number(),
          reply.update().last() ? ", the last" : "");
    });
  }

  // A path that is mistyped must not be played as a word.
  [[nodiscard]] bool names_file() const {
    if (looks_like_json(command) || command.starts_with('"')) return false;
    std::error_code unknown;
    const std::filesystem::path path(command);
    return command == "-" || std::filesystem::is_regular_file(path, unknown) ||
           (command.find(' ') == std::string::npos &&
            (path.has_parent_path() || path.extension() == ".json"));
  }

  Result<v1::Payload> typed(App& app) const {
    if (trim(command).empty()) return fail("COMMAND is empty");
    v1::GetRoomViewRequest look;
    look.set_room(room);
    look.set_player(player);
    now.set_in(look);
    REPRISE_LET(Seat seat, Seat::find(app, look));
    REPRISE_LET(const auto request, at(seat.read(command), "COMMAND"));
    if (!request) return fail(quote(command), " is no command here and now");
    return request->command();
  }
};

struct RoomViewCommand : SeatedCommand {
  static constexpr Help kHelp = {"view", "Print what a seat sees now",
                                 "room view duel ada --store sqlite:reprise.db"};

  NowFlag now;

  void add_flags(Flags& flags) override {
    declare_room(flags, room);
    declare_viewer(flags, player);
    now.declare(flags);
  }

  Result<Exit> run(App& app) override {
    v1::GetRoomViewRequest request = view_request();
    now.set_in(request);
    REPRISE_LET(Seat seat, Seat::find(app, request));
    if (!app.json()) say(describe(seat.latest().room()));
    REPRISE_TRY(app.json() ? print_reply(seat.latest()) : seat.show());
    return Exit::kDone;
  }
};

struct RoomReplayCommand : StoreCommand {
  static constexpr Help kHelp = {"replay", "Write an ended room's replay, which shows everything",
                                 "room replay duel -o duel.replay --store sqlite:reprise.db"};

  std::string room;
  std::string output;

  void add_flags(Flags& flags) override {
    declare_room(flags, room);
    flags.output(output, "FILE", "The replay to write").required();
  }

  // A deadline that is overdue may end the room.
  [[nodiscard]] StoreAccess access() const override { return StoreAccess::kWrite; }

  Result<Exit> run(App& app) override {
    v1::GetRoomReplayRequest request;
    request.set_room(room);
    REPRISE_LET(auto reply, app.call<v1::GetRoomReplayResponse>(request));
    REPRISE_TRY(write_file(output, reply.replay(), OutputFile::kPrivate));
    reply.clear_replay();
    return show_reply(app, reply, [&] {
      say(describe(reply.room()));
      say("wrote ", output, "; commitment ", reply.room().commitment());
    });
  }
};

struct RoomListCommand : StoreReadCommand {
  static constexpr Help kHelp = {"list", "List rooms, oldest first",
                                 "room list --player ada --open --store sqlite:reprise.db"};

  std::string game;
  std::string player;
  bool open = false;
  bool ended = false;
  bool faulty = false;

  void add_flags(Flags& flags) override {
    flags.text("GAME", game, "", "Only this game's");
    flags.text("--player", player, "ID", "Only those in which they have or had a seat");
    flags.toggle("--open", open, "Only those that have not ended");
    flags.toggle("--ended", ended, "Only those that have").excludes("--open");
    flags.toggle("--faulty", faulty, "Only those whose rules have failed, with the cause")
        .excludes("--open")
        .excludes("--ended");
  }

  Result<Exit> run(App& app) override {
    v1::ListRoomsRequest request;
    request.set_game(game);
    request.set_player(player);
    request.set_page_size(1000);
    if (open) request.set_state(v1::ROOM_STATE_OPEN);
    if (ended) request.set_state(v1::ROOM_STATE_ENDED);
    if (faulty) request.set_state(v1::ROOM_STATE_FAULTY);
    return show_pages<v1::ListRoomsResponse>(app, request, [](const auto& page) {
      for (const v1::Room& room : page.rooms()) {
        say(describe(room));
        for (const v1::RoomFault& fault : page.faults()) {
          if (fault.room() == room.room()) say("  ", printable(fault.message()));
        }
      }
    });
  }
};

struct RoomCloseCommand : RoomWriteCommand {
  static constexpr Help kHelp = {"close", "End a room that has not finished",
                                 "room close duel --store sqlite:reprise.db"};

  bool force = false;

  void add_room_flags(Flags& flags) override {
    flags.toggle("--force", force, "End it even if its rules fail, and so pay nothing out");
  }

  Result<Exit> run(App& app) override {
    auto request = room_request<v1::CloseRoomRequest>();
    request.set_force(force);
    REPRISE_LET(const auto reply, app.call<v1::CloseRoomResponse>(request));
    return show_reply(app, reply, [&] { say(room, " has ended"); });
  }
};

struct RoomPruneCommand : StoreCommand {
  static constexpr Help kHelp = {"prune", "Delete ended rooms and their replays, for good",
                                 "room prune --older-than 30d --store sqlite:reprise.db"};

  std::string game;
  std::optional<int64_t> before_ms;
  std::optional<int64_t> age_ms;

  void add_flags(Flags& flags) override {
    flags.text("GAME", game, "", "Only this game's");
    flags.time("--before", before_ms, "Those that ended before this");
    flags.length("--older-than", age_ms, "Those that ended so long ago").excludes("--before");
  }

  [[nodiscard]] StoreAccess access() const override { return StoreAccess::kWrite; }

  Result<Exit> run(App& app) override {
    if (age_ms) before_ms = std::max<int64_t>(app.sim.clock() - *age_ms, 0);
    if (!before_ms) return fail("say which rooms, with --before TIME or --older-than LENGTH");
    v1::PruneRoomsRequest request;
    request.set_game(game);
    set_millis(*request.mutable_ended_before(), *before_ms);
    v1::PruneRoomsResponse all;
    for (bool more = true; more;) {
      REPRISE_LET(const auto some, app.call<v1::PruneRoomsResponse>(request));
      all.set_pruned_count(all.pruned_count() + some.pruned_count());
      more = some.more();
    }
    return show_reply(app, all, [&] {
      say("pruned ", counted(static_cast<int64_t>(all.pruned_count()), "room"),
          "; each is kept for a day after its replay opens");
    });
  }
};

}  // namespace

void add_room_commands(CommandTree& program) {
  CommandTree& family = program.add_family(
      {"room", "Play games that the server holds, on a store or through a server",
       RoomCreateCommand::kHelp.example});
  family.add<RoomCreateCommand>();
  family.add<RoomJoinCommand>();
  family.add<RoomLeaveCommand>();
  family.add<RoomSendCommand>();
  family.add<RoomViewCommand>();
  add_live_room_commands(family);
  family.add<RoomReplayCommand>();
  family.add<RoomListCommand>();
  family.add<RoomCloseCommand>();
  family.add<RoomPruneCommand>();
}

}  // namespace reprise::cli
