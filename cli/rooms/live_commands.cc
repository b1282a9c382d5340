// `reprise room watch` and `play`, which follow a seat for as long as it has updates.
#include <poll.h>
#include <unistd.h>

#include "cli/commands/families.h"
#include "cli/io/interrupt.h"
#include "cli/io/lines.h"
#include "cli/rooms/room_calls.h"
#include "cli/terminal/parse_command.h"

namespace reprise::cli {
namespace {

struct RoomWatchCommand : SeatedCommand {
  static constexpr Help kHelp = {"watch", "Print a seat's updates as they come, until the last",
                                 "room watch duel ada --store sqlite:reprise.db"};

  int64_t after = 0;

  void add_flags(Flags& flags) override {
    declare_room(flags, room);
    declare_viewer(flags, player);
    flags.number("--after", after, 0, kMaxInt64, "Begin after the update of this number [0]");
  }

  Result<Exit> run(App& app) override {
    REPRISE_LET(Seat seat, Seat::find(app, view_request()));
    seat.go_back_to(after);
    for (const Interrupts interrupts; !Interrupts::raised(); poll(nullptr, 0, kRoomPollMs)) {
      REPRISE_TRY(seat.show_news());
      if (seat.is_over()) break;
    }
    return Exit::kDone;
  }
};

// Sends typed lines from a seat, and prints its updates while it waits for them.
class RoomLoop {
 public:
  RoomLoop(App& app, Seat& seat) : app_(app), seat_(seat) {}

  Status run() {
    constexpr size_t kLongestCommand = size_t{64} << 10U;
    REPRISE_LET(InputFile input, InputFile::open("-"));
    LineReader lines(std::move(input), kLongestCommand, [this] { return await_line(); });
    REPRISE_TRY(seat_.show());
    while (!seat_.is_over() && !Interrupts::raised()) {
      prompt();
      REPRISE_LET(const std::optional<std::string> line, lines.next());
      REPRISE_TRY(waiting_);
      if (!line) break;
      if (!is_typing_ && !app_.json()) say("> ", *line);
      const std::string_view typed = trim(*line);
      if (typed == "quit" || typed == "exit") break;
      if (!typed.empty()) REPRISE_TRY(obey(typed));
      REPRISE_TRY(seat_.show_news());
    }
    if (app_.json()) return {};
    say(is_typing_ ? "\n" : "",
        seat_.is_over() ? "That was the last update." : "You keep your seat.");
    return {};
  }

 private:
  void prompt() const {
    if (is_typing_ && !app_.json()) print_text("> ");
    static_cast<void>(std::fflush(stdout));
  }

  // False if no line is wanted any more.
  bool await_line() {
    for (pollfd input{STDIN_FILENO, POLLIN, 0}; !Interrupts::raised();) {
      if (poll(&input, 1, kRoomPollMs) > 0) return true;
      const Result<bool> news = seat_.show_news();
      if (!news) waiting_ = Failure(news.error());
      if (!news || seat_.is_over()) break;
      if (*news) prompt();
    }
    return false;
  }

  Status obey(std::string_view line) {
    if (asks_for_help(line) && !app_.json()) {
      REPRISE_LET(const std::string help, seat_.help());
      print_text(help);
      if (!help.empty()) return {};
    }
    Status sent = send(line);
    if (sent) return {};
    // Only a mistake in the line is worth another try.
    const Error& error = sent.error();
    if (error.code != ErrorCode::kInvalid && error.code != ErrorCode::kRefused &&
        error.code != ErrorCode::kTooLarge)
      return sent;
    app_.json() ? print_error_line(error.message) : say("Sorry: ", error.message, '.');
    return {};
  }

  Status send(std::string_view line) {
    REPRISE_LET(const auto request, seat_.read(line));
    if (!request) return {};
    REPRISE_LET(const auto reply, app_.call<v1::SendRoomCommandResponse>(*request));
    if (!reply.refusal_reason().empty()) REPRISE_TRY(show_answer(app_, reply, [] {}));
    return {};
  }

  App& app_;
  Seat& seat_;
  bool is_typing_ = isatty(STDIN_FILENO) != 0;
  Status waiting_;
};

struct RoomPlayCommand : SeatedCommand {
  static constexpr Help kHelp = {"play", "Play from a seat, in typed lines",
                                 "room play duel ada --store sqlite:reprise.db"};

  void add_flags(Flags& flags) override {
    declare_room(flags, room);
    declare_player(flags, player);
  }

  Result<Exit> run(App& app) override {
    REPRISE_LET(Seat seat, Seat::find(app, view_request()));
    if (!app.json()) say(describe(seat.latest().room()), "\nType help for the commands, or quit.");
    const Interrupts interrupts;
    REPRISE_TRY(RoomLoop(app, seat).run());
    return Exit::kDone;
  }
};

}  // namespace

void add_live_room_commands(CommandTree& family) {
  family.add<RoomWatchCommand>();
  family.add<RoomPlayCommand>();
}

}  // namespace reprise::cli
