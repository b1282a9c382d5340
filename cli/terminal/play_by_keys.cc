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

// The keys, and the commands that a player may type, in lines that fit the screen.
std::string help_for(const Runner& runner) {
  constexpr size_t kColumns = 80;
  constexpr std::string_view kHolding =
      "A capital letter, or Shift with an arrow, holds its key down; 0 lets go of all.\n\n";
  const std::string_view keys = runner.info().keys;
  std::string text = cat(keys, keys.empty() ? "" : "\n", kHolding);
  const Type& commands = runner.rules().command_type();
  if (commands.kind == Kind::kJson)
    return text + "After a colon, type a command: JSON, a word, or a name and its value.";
  if (commands.field_count == 0) return "This game takes no commands.";
  text += "After a colon, type a command. Arguments go in order, or as NAME=VALUE.\n";
  for (const Field& command : commands.fields()) {
    const Result<Issuer> issuer =
        parse_command(commands, command.name).and_then([&](const std::string& bytes) {
          return runner.issuer_of(bytes);
        });
    if (issuer && *issuer == Issuer::kServer) continue;
    std::string line = cat("  ", command_usage(command));
    while (line.size() > kColumns && line.rfind(' ', kColumns) > 4) {
      const size_t space = line.rfind(' ', kColumns);
      text += line.substr(0, space) + '\n';
      line = "   " + line.substr(space);
    }
    text += line + '\n';
  }
  return text;
}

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
        "? help  p pause  . step  + - speed  , back 5 s  : command  q save and quit";
    Terminal::draw(seen->picture,
                   cat(' ', info_.name, "  tick ", runner.tick().count, "  ", clock_.status(),
                       seen->finished ? "  FINISHED" : ""),
                   Steady::now() < message_until_ ? message_ : kHelp);
    return {};
  }

  void show_until_key(std::string_view text) {
    const std::vector<std::string_view> lines = split_lines(text);
    for (size_t top = 0; top < lines.size() && !quitting_ && !Interrupts::raised();) {
      const size_t end = top + Terminal::picture_rows();
      Terminal::draw(text.substr(lines[top].data() - text.data()), "",
                     end < lines.size() ? "Press any key for more." : "Press any key.");
      const std::string keys = Terminal::read_keys();
      quitting_ = keys.find('q') != std::string::npos;
      if (!keys.empty()) top = end;
    }
    clock_.restart();
  }

  Status take_line() {
    const std::string line = Terminal::prompt(":").value_or("");
    clock_.restart();
    if (trim(line).empty()) return {};
    const Type& commands = session_.runner().rules().command_type();
    if (!asks_for_help(line)) return give(parse_command(commands, line));
    show_until_key(help_for(session_.runner()));
    return {};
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
      case '?': show_until_key(help_for(runner)); break;
      case ',': keys_ = {}; return session_.rewind_to(runner.tick() - clock_.seconds(5));
      case ':': return take_line();
      default: keys_.take(key, runner.tick(), clock_.seconds(1));
    }
    return {};
  }

  Status press(std::string_view pressed) {
    Runner& runner = session_.runner();
    REPRISE_LET(const std::optional<std::string> command,
                runner.live().press(keys_.held(runner.tick()), pressed));
    return command ? give(*command) : Status();
  }

  Status run_ticks(Tick count) {
    Runner& runner = session_.runner();
    for (; count > Tick{0}; --count) {
      // A turn lasts long enough for several choices, and a press makes only one command.
      std::string pressed = keys_.take_pressed();
      for (; info_.clock == Clock::kNone && pressed.size() > 1; pressed.erase(0, 1))
        REPRISE_TRY(press(pressed.substr(0, 1)));
      REPRISE_TRY(press(pressed));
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
