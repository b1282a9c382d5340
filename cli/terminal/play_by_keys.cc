// play, full screen and in real time.
#include <map>

#include "cli/io/print.h"
#include "cli/terminal/game_clock.h"
#include "cli/terminal/parse_command.h"
#include "cli/terminal/session.h"
#include "cli/terminal/terminal.h"
#include "replay/run/catch_up.h"

namespace reprise::cli {
namespace {

using Steady = std::chrono::steady_clock;

constexpr auto kCheckpointGap = std::chrono::seconds(5);
constexpr auto kMessageTime = std::chrono::seconds(4);

// A terminal reports no releases. So a key counts as held for a moment after it or its repeat
// arrives, and a capital holds its key down until that key, or 0, is pressed.
class HeldKeys {
 public:
  void take(char key, Tick now, Tick second) {
    if (key == '0') {
      until_.clear();
      return;
    }
    const auto lower = static_cast<char>(std::tolower(key));
    const auto held = until_.find(lower);
    const bool is_held = held != until_.end() && held->second > now;
    if (!is_held || second < Tick{30}) pressed_ += lower;
    const bool latches = lower != key && (!is_held || held->second != kLastTick);
    // Pressing one direction lets go of its opposite.
    constexpr std::string_view kOpposites = "adws";
    if (const size_t at = kOpposites.find(lower); at != std::string_view::npos)
      until_.erase(kOpposites[at ^ 1U]);
    until_[lower] = latches ? kLastTick : now + Tick{std::max<int64_t>(second.count / 6, 1)};
  }

  [[nodiscard]] std::string held(Tick now) const {
    std::string keys;
    for (const auto& [key, until] : until_) {
      if (until > now) keys += key;
    }
    return keys;
  }
  std::string take_pressed() { return std::exchange(pressed_, {}); }

 private:
  std::map<char, Tick> until_;
  std::string pressed_;
};

class KeyLoop {
 public:
  explicit KeyLoop(PlaySession& session)
      : session_(session), info_(session.runner().info()), clock_(info_) {}

  Status run() {
    REPRISE_LET(const CaughtUp caught, catch_up(session_.runner(), wall_clock()));
    if (caught.ticks > clock_.seconds(60)) show_until_key(caught.text);
    for (Steady::time_point saved; !quitting_ && !Interrupts::raised();) {
      if (Steady::now() - saved > kCheckpointGap) {
        REPRISE_TRY(session_.checkpoint());
        saved = Steady::now();
      }
      REPRISE_TRY(draw());
      for (const char key : Terminal::read_keys()) REPRISE_TRY(take_key(key));
      REPRISE_TRY(run_ticks(clock_.due()));
    }
    return {};
  }

 private:
  Status draw() {
    const Runner& runner = session_.runner();
    REPRISE_LET(const Reading* seen, runner.read(Reading::kPicture | Reading::kFinished));
    constexpr std::string_view kHelp =
        "? keys  p pause  . step  + - speed  , back 5 s  : command  q save and quit";
    Terminal::draw(seen->picture,
                   cat(' ', info_.name, "  tick ", runner.tick().count, "  ", clock_.status(),
                       seen->finished ? "  FINISHED" : ""),
                   Steady::now() < message_until_ ? message_ : kHelp);
    return {};
  }

  void show_until_key(std::string_view text) {
    std::string keys;
    while (keys.empty() && !Interrupts::raised()) {
      Terminal::draw(text, "", "Press any key.");
      keys = Terminal::read_keys();
    }
    quitting_ = keys.find('q') != std::string::npos;
    clock_.restart();
  }

  Status give(const Result<std::string>& command) {
    const Status applied =
        command.and_then([&](const std::string& bytes) { return session_.runner().apply(bytes); });
    REPRISE_TRY(unless_rules_failed(applied));
    if (applied) return {};
    message_ = applied.error().message;
    message_until_ = Steady::now() + kMessageTime;
    return {};
  }

  Status take_key(char key) {
    Runner& runner = session_.runner();
    if (clock_.take_key(key)) return {};
    switch (key) {
      case 'q': quitting_ = true; break;
      case '?':
        show_until_key(cat(
            info_.keys,
            "\n\nA capital letter, or Shift with an arrow, holds its key down; 0 lets go of all.\n"
            "After a colon, type any command of `reprise schema ",
            info_.name, "` with its arguments."));
        break;
      case ',': keys_ = {}; return session_.rewind_to(runner.tick() - clock_.seconds(5));
      case ':':
        if (const std::optional<std::string> line = Terminal::prompt(":"))
          REPRISE_TRY(give(parse_command(runner.rules().command_type(), *line)));
        clock_.restart();
        break;
      default: keys_.take(key, runner.tick(), clock_.seconds(1));
    }
    return {};
  }

  Status run_ticks(Tick count) {
    Runner& runner = session_.runner();
    for (; count > Tick{0}; --count) {
      REPRISE_LET(const std::optional<std::string> command,
                  runner.live().press(keys_.held(runner.tick()), keys_.take_pressed()));
      if (command) REPRISE_TRY(give(*command));
      REPRISE_TRY(runner.run_to(runner.tick() + Tick{1}));
    }
    return {};
  }

  PlaySession& session_;
  const GameInfo& info_;
  GameClock clock_;
  HeldKeys keys_;
  std::string message_;  // A refusal, which takes the place of the help for a while.
  Steady::time_point message_until_;
  bool quitting_ = false;
};

}  // namespace

Result<Exit> play_by_keys(App& app, const PlayOptions& options) {
  const std::string save_path = options.save.empty() ? options.game + ".save" : options.save;
  REPRISE_LET(const std::unique_ptr<PlaySession> session,
              PlaySession::open(app, options, save_path));
  REPRISE_LET(std::unique_ptr<Terminal> terminal, Terminal::open());
  const Status played = KeyLoop(*session).run();
  const Status closed = session->close();
  terminal.reset();
  REPRISE_TRY(played);
  REPRISE_TRY(closed);
  say("saved ", save_path, " at tick ", session->runner().tick().count, "; its replay is ",
      session->replay_path());
  return Exit::kDone;
}

}  // namespace reprise::cli
