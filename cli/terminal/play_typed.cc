// play, for a game that takes typed lines. It reads standard input, so a script can play too.
#include <poll.h>
#include <unistd.h>

#include <filesystem>

#include "cli/io/interrupt.h"
#include "cli/io/lines.h"
#include "cli/io/print.h"
#include "cli/terminal/session.h"
#include "cli/terminal/sound.h"
#include "replay/file/playback.h"
#include "sim/kernel/math/decimal.h"

namespace reprise::cli {
namespace {

constexpr int kSlots = 10;
constexpr size_t kLongestTyped = 4096;  // All that a terminal lets anyone type.
constexpr std::string_view kAutosave = "autosave";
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

std::string slot_name(uint64_t number) { return cat("slot-", number); }
std::string kept_name(uint64_t number) { return cat("kept-", number); }

// False after an interrupt.
bool await_typing() {
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; !Interrupts::raised();) {
    if (poll(&input, 1, 200) > 0) return true;
  }
  return false;
}

// A game and its slots. Each slot is a save, and a replay of all the play that led to it.
class SaveSlots {
 public:
  SaveSlots(App& app, std::string folder) : app_(app), folder_(std::move(folder)) {}

  Runner& runner() { return *runner_; }
  [[nodiscard]] std::string path(std::string_view slot, std::string_view ending = ".save") const {
    return cat(folder_, '/', slot, ending);
  }
  [[nodiscard]] bool has(std::string_view slot) const {
    std::error_code unknown;
    return std::filesystem::exists(path(slot), unknown);
  }

  // The numbered slots, empty or not, and then the games that were kept.
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> slots;
    for (int number = 1; number <= kSlots; ++number) slots.push_back(slot_name(number));
    std::error_code unknown;
    for (const auto& file : std::filesystem::directory_iterator(folder_, unknown)) {
      const std::string name = file.path().stem().string();
      if (name.starts_with("kept-") && file.path().extension() == ".save") slots.push_back(name);
    }
    std::ranges::sort(std::span(slots).subspan(kSlots), {},
                      [](const std::string& name) { return std::pair(name.size(), name); });
    return slots;
  }

  // For a game that is being left, since the next one will take over the autosave.
  Status keep_unsaved_play() {
    const auto holds_it = [&](const std::string& slot) {
      const Result<Simulator::Opened> opened = open(slot);
      return opened && is_current(opened->save);
    };
    if (runner_->tick() == Tick{} || std::ranges::any_of(names(), holds_it)) return {};
    uint64_t number = 1;
    while (has(kept_name(number))) ++number;
    REPRISE_TRY(save(kept_name(number)));
    say("The game that you left is kept. To go back to it, type load kept ", number, '.');
    return {};
  }

  Status begin() {
    REPRISE_LET(Simulator::Opened opened, new_game(app_).and_then([&](const v1::Payload& save) {
      return app_.sim.open(save, budget_);
    }));
    record_from(std::move(opened));
    return {};
  }

  Result<Simulator::Opened> open(std::string_view slot) {
    if (!has(slot)) return fail(slot, " is empty");
    REPRISE_LET(const v1::Payload payload, read_payload(path(slot)));
    REPRISE_LET(Simulator::Opened opened, at(app_.sim.open(payload, budget_), path(slot)));
    if (opened.save.game != app_.options.game)
      return fail(path(slot), ": it is a save of ", opened.save.game);
    return opened;
  }

  Status load(std::string_view slot) {
    REPRISE_LET(Simulator::Opened opened, open(slot));
    const Status resumed =
        read_file(path(slot, ".replay")).and_then([&](const std::string& replay) {
          return resume(replay);
        });
    if (resumed && is_current(opened.save)) return {};
    say("The replay of ", slot, " does not lead to its save, so a new one begins here.");
    record_from(std::move(opened));
    return {};
  }

  Status save(std::string_view slot) {
    const std::string replay = recorder_->finish(*runner_);
    REPRISE_TRY(resume(replay));
    std::error_code unknown;  // Writing will tell of it.
    std::filesystem::create_directories(folder_, unknown);
    v1::Payload payload;
    payload.set_data(encode(runner_->child_of(start_)));
    Outputs outputs;
    REPRISE_TRY(outputs.add(path(slot, ".replay"), replay));
    REPRISE_TRY(app_.add_save(outputs, path(slot), payload));
    return outputs.commit();
  }

 private:
  bool is_current(const Save& save) {
    return runner_->tick() == save.tick && runner_->state_bytes() == save.state->data;
  }

  void record_from(Simulator::Opened opened) {
    start_ = std::move(opened.save);
    runner_ = std::move(opened.runner);
    begin_recording();
  }

  void begin_recording() {
    recorder_.emplace(
        *runner_, start_,
        Recording{.embed_content = runner_->pack()->source != ContentSource::kBuiltIn});
  }

  // A finished replay cannot be added to, so it is played into a new recording.
  Status resume(std::string_view replay) {
    REPRISE_LET(const ReplayFile file, ReplayFile::open(replay));
    REPRISE_LET(Playback playback, Playback::begin({file, app_.library(), budget_}));
    start_ = file.header().start;
    runner_ = playback.runner();
    begin_recording();
    playback.runner().record_to(&*recorder_);
    REPRISE_TRY(playback.play_to(file.last_tick()));
    runner_ = playback.runner();
    return {};
  }

  App& app_;
  std::string folder_;
  Budget budget_{.most_ticks = kLastTick};
  Save start_;
  std::optional<Runner> runner_;
  std::optional<Recorder> recorder_;
};

class Typist {
 public:
  Typist(SaveSlots& slots, const Options& options)
      : slots_(slots), folder_(options.assets), speakers_(folder_, options.sound_player) {}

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
      if (const Status done = obey(*line, word); !done) say("Sorry: ", done.error().message, '.');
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
    if (const auto kept = number_after("loadkept", word)) return leave_for(kept_name(*kept));
    if (const auto slot = number_after("save", word)) return use_slot(*slot, true);
    if (const auto slot = number_after("load", word)) return use_slot(*slot, false);
    if (word == "bgmon" || word == "bgmoff") {
      speakers_.switch_music(word == "bgmon");
      say("Music is ", word.substr(3), '.');
      return {};
    }
    if (word.starts_with("volume")) {
      const uint64_t percent = number_after("volume", word).value_or(101);
      if (percent > 100) return fail("the volume is from 0 to 100");
      speakers_.set_volume(static_cast<int>(percent));
      say("Volume ", percent, '.');
      return {};
    }
    const auto shortcut = std::ranges::find(shortcuts_, word, &Shortcut::key);
    REPRISE_TRY(play_line(shortcut == shortcuts_.end() ? line : std::string(shortcut->line)));
    if (word == "help") print_text(kTypedHelp);
    return {};
  }

  Status use_slot(uint64_t number, bool saving) {
    if (number < 1 || number > kSlots) return fail("the slots are 1 to ", kSlots);
    const std::string slot = slot_name(number);
    REPRISE_TRY(saving ? slots_.save(slot) : leave_for(slot));
    if (saving) say("Saved to slot ", number, '.');
    slot_ = number;
    return {};
  }

  // A slot that this game has not used may hold another.
  Status save_again() {
    if (slot_) return use_slot(*slot_, true);
    for (int number = 1; number <= kSlots; ++number) {
      if (!slots_.has(slot_name(number))) return use_slot(number, true);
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
      for (const Score& score : opened->runner.scores()) {
        if (score.value != 0) summary += cat(", ", score.name, ' ', score.value);
      }
      say(padded(slot, 10), summary);
    }
    return {};
  }

  Status play_line(const std::string& line) {
    if (!is_utf8(line)) return fail("that is not UTF-8 text");
    Runner& runner = slots_.runner();
    const GameTable& table = runner.table();
    Object command(table.command);
    std::string reply;
    if (!table.interpret(runner.content(), runner.subject().state, Slice::of(line),
                         folder_.assets(), command.get(), Output::into(reply))) {
      return perform(reply);
    }
    std::vector<Object> events;
    auto hear = [&](Tick /*tick*/, const void* event) { events.emplace_back(table.event, event); };
    runner.listen(listener_for(Listening::kAll, hear));
    const Status played = runner.apply(command.encode(runner.pack()->catalog)).and_then([&] {
      return runner.run_to(runner.tick() + Tick{1});
    });
    runner.listen({});
    REPRISE_TRY(played);
    return narrate(events);
  }

  Status narrate(std::span<const Object> events) {
    const Runner& runner = slots_.runner();
    std::vector<HeardEvent> heard;
    heard.reserve(events.size());
    for (const Object& event : events) heard.push_back({runner.tick().count, event.get()});
    std::string telling;
    runner.table().narrate(runner.content(), runner.subject().state, heard.data(), heard.size(),
                           folder_.assets(), Output::into(telling));
    shortcuts_.clear();
    return perform(telling);
  }

  Status perform(std::string_view bytes) {
    REPRISE_LET(Telling telling, decode<Telling>(bytes));
    print_text(telling.text);
    if (!telling.keeps_shortcuts) shortcuts_ = std::move(telling.shortcuts);
    if (!telling.music.empty()) speakers_.play_music(telling.music);
    speakers_.play_sounds(telling.sounds);
    return telling.autosave ? slots_.save(kAutosave) : Status();
  }

  SaveSlots& slots_;
  AssetFolder folder_;
  Speakers speakers_;
  std::vector<Shortcut> shortcuts_;
  std::optional<uint64_t> slot_;  // The one that this game was last saved to or loaded from.
};

}  // namespace

Result<Exit> play_typed(App& app) {
  const Options& o = app.options;
  std::error_code unknown;
  if (!o.assets.empty() && !std::filesystem::is_directory(o.assets, unknown))
    return fail(o.assets, ": it is not a folder");
  if (!o.replay.empty())
    return fail("--replay is not for ", o.game, ", whose every slot has its replay");
  const std::string folder = o.file.empty() ? o.game + "-saves" : o.file;
  SaveSlots slots(app, folder);
  const bool resuming = slots.has(kAutosave);
  if (resuming && (o.seed || !o.setup.empty())) {
    return fail(folder,
                ": its autosave would be resumed; for a new game, give another folder with --save");
  }
  REPRISE_TRY(resuming ? slots.load(kAutosave) : slots.begin());
  say(resuming ? "Continuing from the autosave. Type new game to start again, or help."
               : "A new game. Type help for the commands.");
  const Interrupts interrupts;
  REPRISE_TRY(Typist(slots, o).run());
  say("saved ", slots.path(kAutosave), "; its replay is ", slots.path(kAutosave, ".replay"));
  return Exit::kDone;
}

}  // namespace reprise::cli
