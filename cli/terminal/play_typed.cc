// play, for a game that takes typed lines.
#include <poll.h>
#include <unistd.h>

#include <filesystem>

#include "cli/io/interrupt.h"
#include "cli/io/lines.h"
#include "cli/io/print.h"
#include "cli/terminal/parse_command.h"
#include "cli/terminal/save_slots.h"
#include "cli/terminal/sound.h"
#include "sim/kernel/math/decimal.h"

namespace reprise::cli {
namespace {

constexpr size_t kLongestTyped = 4096;  // All that a terminal lets anyone type.
constexpr std::string_view kAutosave = SaveSlots::kAutosave;
constexpr std::string_view kTypedHelp =
    "Saving     save [1-10], load [1-10], load kept N, save list, continue, new game, quit\n"
    "Sound      bgm on, bgm off, volume 0-100\n";

std::string without_case_or_spaces(std::string_view line) {
  std::string word;
  for (const unsigned char c : line) {
    if (std::isspace(c) == 0) word += static_cast<char>(std::tolower(c));
  }
  return word;
}

// False after an interrupt.
bool await_typing() {
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; !Interrupts::raised();) {
    if (poll(&input, 1, 200) > 0) return true;
  }
  return false;
}

// Reads lines, and gives each to the slots, the sound or the game.
class LineLoop {
 public:
  LineLoop(SaveSlots& slots, const PlayOptions& options)
      : slots_(slots), folder_(options.assets), sound_(folder_, options.sound_player) {}

  Status run() {
    REPRISE_LET(InputFile input, InputFile::open("-"));
    LineReader lines(std::move(input), kLongestTyped, await_typing);
    REPRISE_TRY(narrate({}));
    for (;;) {
      print_text("> ");
      static_cast<void>(std::fflush(stdout));
      const Result<std::optional<std::string>> next =
          Interrupts::raised() ? std::optional<std::string>() : lines.next();
      if (!next)
        return slots_.save(kAutosave).and_then([&] { return Status(Failure(next.error())); });
      const std::optional<std::string>& line = *next;
      if (!line || isatty(STDIN_FILENO) == 0) say(line.value_or(""));
      const std::string word = without_case_or_spaces(line.value_or("quit"));
      if (word == "quit" || word == "exit") return slots_.save(kAutosave);
      const Status done = obey(*line, word);
      REPRISE_TRY(unless_rules_failed(done));
      if (!done) say("Sorry: ", done.error().message, '.');
    }
  }

 private:
  // The number that follows `verb`, if the line is just those two.
  static std::optional<uint64_t> number_after(std::string_view verb, std::string_view word) {
    if (!word.starts_with(verb)) return std::nullopt;
    const Result<uint64_t> number = parse_unsigned(word.substr(verb.size()));
    return number ? std::optional(*number) : std::nullopt;
  }

  Status obey(const std::string& line, const std::string& word) {
    if (word == "newgame") return start_again();
    if (word == "continue" || word == "loadautosave") return load(kAutosave);
    if (word == "savelist" || word == "load") return list_slots();
    if (word == "save") return save_again();
    if (const auto kept = number_after("loadkept", word)) return leave_for(SaveSlots::kept(*kept));
    if (const auto slot = number_after("save", word)) return use_slot(*slot, true);
    if (const auto slot = number_after("load", word)) return use_slot(*slot, false);
    if (word == "bgmon" || word == "bgmoff") {
      sound_.switch_music(word == "bgmon");
      say("Music is ", word.substr(3), '.');
      return {};
    }
    if (word.starts_with("volume")) {
      const uint64_t percent = number_after("volume", word).value_or(101);
      if (percent > 100) return fail("the volume is from 0 to 100");
      sound_.set_volume(static_cast<int>(percent));
      say("Volume ", percent, '.');
      return {};
    }
    if (const Shortcut* chosen = choice_in(word)) return play_line(std::string(chosen->line));
    if (!asks_for_help(line)) return play_line(line);
    REPRISE_TRY(play_line("help"));
    print_text(kTypedHelp);
    return {};
  }

  // A choice may be typed as it is shown: `[2] Poke Ball`, or either half of that.
  [[nodiscard]] const Shortcut* choice_in(const std::string& word) const {
    std::string plain = word.substr(0, word.find(']'));
    std::erase_if(plain, [](unsigned char c) { return std::ispunct(c) != 0; });
    auto found = std::ranges::find(shortcuts_, word, &Shortcut::key);
    if (found == shortcuts_.end()) found = std::ranges::find(shortcuts_, plain, &Shortcut::key);
    return found == shortcuts_.end() ? nullptr : &*found;
  }

  Status use_slot(uint64_t number, bool saving) {
    if (number < 1 || number > SaveSlots::kNumbered)
      return fail("the slots are 1 to ", SaveSlots::kNumbered);
    const std::string slot = SaveSlots::numbered(number);
    REPRISE_TRY(saving ? slots_.save(slot) : leave_for(slot));
    if (saving) say("Saved to slot ", number, '.');
    slot_ = number;
    return {};
  }

  // A slot that this game has not used may hold another.
  Status save_again() {
    if (slot_) return use_slot(*slot_, true);
    for (int number = 1; number <= SaveSlots::kNumbered; ++number) {
      if (!slots_.has(SaveSlots::numbered(number))) return use_slot(number, true);
    }
    return fail("every slot is in use, so say which to replace, as in save 1");
  }

  Status start_again() {
    REPRISE_TRY(slots_.keep_unsaved_play());
    REPRISE_TRY(slots_.begin());
    slot_.reset();
    return narrate({});
  }

  Status leave_for(const std::string& slot) {
    REPRISE_TRY(slots_.open(slot));
    REPRISE_TRY(slots_.keep_unsaved_play());
    return load(slot);
  }

  Status load(std::string_view slot) {
    REPRISE_TRY(slots_.load(slot));
    slot_.reset();
    return narrate({});
  }

  Status list_slots() {
    std::vector<std::string> names = slots_.names();
    names.emplace(names.begin(), kAutosave);
    for (const std::string& slot : names) {
      const Result<Simulator::Opened> opened = slots_.open(slot);
      if (!opened) {
        say(padded(slot, 10), slots_.has(slot) ? opened.error().message : "empty");
        continue;
      }
      std::string summary = cat("turn ", opened->save.tick.count);
      REPRISE_LET(const std::vector<Score> scores, opened->runner.scores());
      for (const Score& score : scores) {
        if (score.value != 0) summary += cat(", ", score.name, ' ', score.value);
      }
      say(padded(slot, 10), summary);
    }
    return {};
  }

  Status play_line(const std::string& line) {
    if (!is_utf8(line)) return fail("that is not UTF-8 text");
    Runner& runner = slots_.runner();
    REPRISE_LET(Interpretation typed, runner.live().interpret(line, folder_.assets()));
    if (!typed.command) return perform(std::move(typed.reply));
    std::vector<LoggedEvent> events;
    runner.listen({Listening::kAll, [&](Tick /*tick*/, std::string_view event) {
                     events.push_back({{}, {std::string(event)}});
                   }});
    const Status played = runner.apply(*typed.command).and_then([&] {
      return runner.run_to(runner.tick() + Tick{1});
    });
    runner.listen({});
    REPRISE_TRY(played);
    return narrate(std::move(events));
  }

  // All the events of a turn are told as of its end.
  Status narrate(std::vector<LoggedEvent> events) {
    const Runner& runner = slots_.runner();
    for (LoggedEvent& event : events) event.tick = runner.tick();
    REPRISE_LET(Telling telling, runner.live().narrate(events, folder_.assets()));
    shortcuts_.clear();
    return perform(std::move(telling));
  }

  Status perform(Telling telling) {
    print_text(telling.text);
    if (!telling.keeps_shortcuts) shortcuts_ = std::move(telling.shortcuts);
    if (!telling.music.empty()) sound_.play_music(telling.music);
    sound_.play_sounds(telling.sounds);
    return telling.autosave ? slots_.save(kAutosave) : Status();
  }

  SaveSlots& slots_;
  AssetFolder folder_;
  SoundPlayer sound_;
  std::vector<Shortcut> shortcuts_;
  std::optional<uint64_t> slot_;  // The one that this game was last saved to or loaded from.
};

}  // namespace

Result<Exit> play_typed(App& app, const PlayOptions& options) {
  std::error_code unknown;
  if (!options.assets.empty() && !std::filesystem::is_directory(options.assets, unknown))
    return fail(options.assets, ": it is not a folder");
  if (!options.replay.empty())
    return fail("--replay is not for ", options.game, ", whose every slot has its replay");
  const std::string folder = options.save.empty() ? options.game + "-saves" : options.save;
  SaveSlots slots(app, options, folder);
  const bool resuming = slots.has(kAutosave);
  if (resuming && options.asks_for_new_game()) {
    return fail(folder,
                ": its autosave would be resumed; for a new game, give another folder with --save");
  }
  REPRISE_TRY(resuming ? slots.load(kAutosave) : slots.begin());
  say(resuming ? "Continuing from the autosave. Type new game to start again, or help."
               : "A new game. Type help for the commands.");
  const Interrupts interrupts;
  REPRISE_TRY(LineLoop(slots, options).run());
  say("saved ", slots.path(kAutosave), "; its replay is ", slots.path(kAutosave, ".replay"));
  return Exit::kDone;
}

}  // namespace reprise::cli
