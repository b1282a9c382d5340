// The seam between the engine and whatever runs a game's rules.
//
// Values cross as bytes. A backend keeps loaded content and live states in any form it likes, and
// hands out only handles to them. Calls are coarse, since each may be a trip to another process.
//
// Every call can fail with ErrorCode::kRulesFailed. That says nothing about the save or the
// command, so no caller may turn it into a refusal or a verdict. Any other error is the rules' own
// answer.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "replay/rules/event_log.h"
#include "replay/rules/room.h"
#include "sim/kernel/base/result.h"
#include "sim/kernel/game/values.h"

namespace reprise {

// For a caller that goes on after an error: this passes on the one kind that it must not.
template <class T>
Status unless_rules_failed(const Result<T>& result) {
  if (result || result.error().code != ErrorCode::kRulesFailed) return {};
  return Failure(result.error());
}

struct QuestionInfo {
  const char* name = "";
  const char* doc = "";
  uint32_t saves = 0;    // How many it is about.
  bool is_long = false;  // It can be cancelled, and a server runs it apart from short calls.
  const Type* request = nullptr;
  const Type* answer = nullptr;
};

// The types describe bytes and JSON. Their offsets and accessors are the backend's alone.
struct GameDescription {
  GameInfo info;
  const Type* setup = nullptr;
  const Type* state = nullptr;
  const Type* command = nullptr;
  const Type* event = nullptr;
  const Type* recap = nullptr;  // Null if the game has none.
  std::vector<QuestionInfo> questions;
  std::span<const FileSlice> builtin_files;
  bool has_fast_path = false;
  bool has_fighter = false;
  bool imports_saves = false;
  bool takes_typed_lines = false;
  // BLAKE2b-256 of a script's file, in hex, where that is known. Empty for native rules.
  std::string bundle_hash = {};
  // A game that says nothing of rooms can still be played in one, where its seat is shown nothing.
  RoomInfo room = {.also_alone = true};
  bool has_rooms = false;
  const Type* view = nullptr;  // Null if the game has none, as with the next two.
  const Type* brought = nullptr;
  const Type* mail = nullptr;
};

// What can be read from a state. A part that the game lacks is zero.
struct Reading {
  // A set of these.
  using Parts = unsigned;
  static constexpr Parts kState = 1;
  static constexpr Parts kCap = 2;
  static constexpr Parts kFinished = 4;
  static constexpr Parts kScores = 8;
  static constexpr Parts kPicture = 16;
  static constexpr Parts kFighter = 32;

  std::string state;  // Canonical.
  Tick cap;
  bool finished = false;
  std::vector<Score> scores;
  std::string picture;
  Fighter fighter;
};

enum class Issuer : uint8_t { kPlayer, kServer };

// It is applied after step `tick`, or at once if that has passed. Only its issuer may give it.
struct TimedCommand {
  Tick tick;
  std::string_view bytes;
  Issuer issuer = Issuer::kPlayer;
  uint32_t seat = 0;               // Of a player in a room.
  const Notice* notice = nullptr;  // In place of the bytes.

  static TimedCommand of(const Notice& notice) {
    return {notice.tick, {}, Issuer::kServer, 0, &notice};
  }
};

struct EventSink {
  Listening level = Listening::kNone;
  std::function<void(Tick tick, std::string_view event)> hear = {};
  // Whatever the level. The chance lasts only for the call.
  std::function<void(Tick tick, const Chance& chance)> hear_chance = {};
};

struct PlayRequest {
  std::span<const TimedCommand> commands;
  Tick until;          // Where it stops, after the last command.
  bool plain = false;  // Take the reference path.
  const EventSink& events;
  Reading::Parts wanted = 0;  // Read where it stops, unless a command is refused.
  std::string_view key = {};  // A room's.
};

// Play stops at the first command that is refused, on that command's tick.
struct PlayResult {
  size_t applied = 0;
  std::optional<std::string> refusal = {};
  bool threw = false;  // The refusal is a fault in the rules, which changed nothing.
};

struct PlayReply : PlayResult {
  // The index and the canonical form of each applied command that was given in another.
  std::vector<std::pair<size_t, std::string>> canonical_commands = {};
  Outbox outbox = {};
};

struct BotChoice {
  std::optional<std::string> command;
  Tick wait;
};

struct Interpretation {
  std::optional<std::string> command;
  Telling reply;  // If there is no command.
};

struct RecapReply {
  std::string data;
  std::string text;
};

class LoadedContent;

// One game at one tick. It is for one thread at a time, while the content that opened it lives.
class LiveState {
 public:
  virtual ~LiveState() = default;

  // One that could not be made fails when it is next called.
  [[nodiscard]] virtual std::unique_ptr<LiveState> copy() const = 0;

  // The only call that changes the state. If it fails, the state is lost and later calls fail too.
  virtual Result<PlayReply> play(const PlayRequest& request, Reading& reading) = 0;
  // Sets the wanted parts, and leaves the rest.
  virtual Status read(Reading::Parts wanted, Reading& reading) const = 0;

  // What a room shows these seats, and when it next has news.
  [[nodiscard]] virtual Result<RoomReading> look(std::span<const uint32_t> seats) const = 0;

  // `move` names the bot's dice. `seat` is 0 outside a room.
  [[nodiscard]] virtual Result<BotChoice> ask_bot(uint64_t seed, uint64_t move,
                                                  uint32_t seat) const = 0;
  [[nodiscard]] virtual Result<std::optional<std::string>> press(
      std::string_view held, std::string_view pressed) const = 0;
  // The state after the game's refunds for a move to `next`, which may be another backend's.
  [[nodiscard]] virtual Result<std::string> refunded(const LoadedContent& next) const = 0;

  // Only for a game with a recap. `before` is an earlier copy of this one.
  [[nodiscard]] virtual Result<RecapReply> recap(const LiveState& before,
                                                 std::span<const LoggedEvent> notable) const = 0;
  // Only for a game that takes typed lines.
  [[nodiscard]] virtual Result<Interpretation> interpret(std::string_view line,
                                                         Assets assets) const = 0;
  [[nodiscard]] virtual Result<Telling> narrate(std::span<const LoggedEvent> events,
                                                Assets assets) const = 0;
};

struct OpenReply {
  std::unique_ptr<LiveState> state;
  std::optional<std::string> canonical = {};  // Of the bytes given, if they were in another form.
};

// A state as earlier rules wrote it.
struct EarlierState {
  const Type& type;
  std::string_view bytes;
  uint32_t rules_version = 0;
};

struct ImportReply {
  std::string state;
  ImportReport report;
};

// A content pack as the rules hold it. Threads share it freely.
class LoadedContent {
 public:
  virtual ~LoadedContent() = default;

  // Such as "native". A backend knows its own kind of content by it, since there may be no RTTI.
  [[nodiscard]] virtual std::string_view kind() const = 0;

  // A new game, at tick 0. With a key it is a room, whose seats are all empty.
  [[nodiscard]] virtual Result<OpenReply> start(uint64_t seed, std::string_view setup,
                                                std::string_view key) const = 0;
  // Validates a saved state.
  [[nodiscard]] virtual Result<OpenReply> open(std::string_view state, Tick tick,
                                               Reading::Parts wanted, Reading& reading) const = 0;
  // The same for a state of an earlier pack, whose ids have been carried over. The game settles it
  // first.
  [[nodiscard]] virtual Result<OpenReply> adopt(std::string_view state, Tick tick) const = 0;
  // The same for a state of earlier rules, whose ids have not. The game migrates it first.
  [[nodiscard]] virtual Result<OpenReply> migrate(const EarlierState& old, Tick tick) const = 0;
  // Only for a game that imports saves.
  [[nodiscard]] virtual Result<ImportReply> import_save(std::string_view file,
                                                        uint64_t seed) const = 0;

  // Who may give it. It fails for a malformed command.
  [[nodiscard]] virtual Result<Issuer> issuer_of(std::string_view command) const = 0;
  // A seat's view and what it has just been told, for a terminal. Empty if the game cannot say.
  [[nodiscard]] virtual Result<Telling> seat_picture(std::string_view view,
                                                     std::span<const LoggedEvent> told) const = 0;
  // Faults of design, in a pack that is sound enough to load.
  [[nodiscard]] virtual Result<std::vector<Problem>> audit() const = 0;
  // `question` is an index. `saves` holds as many as it is about, all opened by this content.
  [[nodiscard]] virtual Result<std::string> ask(size_t question, std::string_view request,
                                                std::span<const LiveState* const> saves,
                                                const std::function<bool()>& cancelled) const = 0;
};

struct LoadReply {
  std::unique_ptr<const LoadedContent> content;  // Null if the report holds problems.
  LoadReport report;
};

// One version of one game's rules. Threads share it freely, and it outlives its content.
class RulesBackend {
 public:
  virtual ~RulesBackend() = default;

  [[nodiscard]] virtual const GameDescription& description() const = 0;
  [[nodiscard]] virtual Result<LoadReply> load(std::span<const ContentFile> files) const = 0;
};

}  // namespace reprise
