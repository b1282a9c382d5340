// A native game as a table of functions over opaque objects, in C types alone. Whatever has no
// fixed size crosses as bytes through an Output. Released plug-ins hold one, so nothing in this
// file may move: a table grows only at its end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "sim/kernel/game/room_values.h"
#include "sim/kernel/game/values.h"
#include "sim/kernel/math/secret_dice.h"

namespace reprise {

struct Listener {
  Listening level = Listening::kNone;
  void* user = nullptr;
  void (*hear)(void* user, int64_t tick, const void* event) = nullptr;
};

// A type whose objects the other side can own.
struct Root {
  const Type* type = nullptr;
  void* (*create)() = nullptr;
  void (*destroy)(void* object) = nullptr;
  void (*assign)(void* to, const void* from) = nullptr;  // Of a state, a command or an event.
};

struct Subject {
  const void* state = nullptr;
  int64_t tick = 0;
};

struct HeardEvent {
  int64_t tick = 0;
  const void* event = nullptr;
};

// A state as earlier rules wrote it, which may be another plug-in's or a script's.
struct EarlierSave {
  const Type* type = nullptr;
  Slice state;
  uint32_t rules_version = 0;
  int64_t tick = 0;
};

// Tells long work that its answer is no longer wanted.
struct Cancellation {
  const void* user = nullptr;
  bool (*ask)(const void* user) = nullptr;

  [[nodiscard]] bool requested() const { return ask != nullptr && ask(user); }
};

struct Question {
  const char* name = "";
  const char* doc = "";
  uint32_t saves = 0;
  bool is_long = false;  // It heeds its Cancellation, and a server runs it apart from short calls.
  Root request;
  Root answer;
  bool (*ask)(const void* content, const void* request, const Subject* saves,
              Cancellation cancellation, void* answer, Output why) = nullptr;
};

// What rules are given for one call, beside their state.
struct Scene {
  uint32_t seat = 0;
  Secret secret = {};  // Null outside a room.
  void* user = nullptr;
  void (*tell)(void* user, int64_t tick, Audience audience, const void* event) = nullptr;
  void (*post)(void* user, Address to, const void* body) = nullptr;
  // Null unless an investigation listens.
  void (*report_chance)(void* user, int64_t tick, const Chance* chance) = nullptr;
};

// A state that is about to be changed.
struct Acting {
  const void* content = nullptr;
  void* state = nullptr;
  int64_t tick = 0;
  Listener listener;
  Scene scene;
};

// Any function may be null.
struct RoomTable {
  const RoomInfo* info = nullptr;  // Null if the game says nothing of rooms.
  Root brought;
  Root view_data;
  bool (*start)(const void* content, const void* setup, Secret secret, void* state,
                Output why) = nullptr;
  bool (*join)(const Acting* acting, const void* brought, Output why) = nullptr;
  void (*leave)(const Acting* acting) = nullptr;
  void (*close)(const Acting* acting) = nullptr;
  void (*view)(const void* content, const void* state, uint32_t seat, void* view) = nullptr;
  // Returns whether there is one.
  bool (*deadline)(const void* content, Subject save, int64_t* tick) = nullptr;
  // Writes Scores.
  void (*results)(const void* content, const void* state, uint32_t seat, Output scores) = nullptr;
  // Writes a Telling.
  void (*seat_picture)(const void* content, const void* view, const HeardEvent* events,
                       size_t count, Output telling) = nullptr;
  bool (*bot)(const void* content, Subject save, uint32_t seat, uint64_t seed, uint64_t move,
              void* command, int64_t* wait) = nullptr;
};

// All null if the game has no mail.
struct MailTable {
  Root body;
  bool (*accepts)(const void* content, const void* state, const void* body, const Sender* from,
                  Output why) = nullptr;
  void (*receive)(const Acting* acting, const void* body, const Sender* from) = nullptr;
  void (*take_back)(const Acting* acting, const void* body) = nullptr;
};

// A function that returns false has written its reason to `why`. Those from `cap` on may be null.
struct GameTable {
  GameInfo info;
  Root setup;
  Root state;
  Root command;
  Root event;
  Root recap_data;
  const FileSlice* builtin_files = nullptr;
  size_t builtin_file_count = 0;
  const Question* questions = nullptr;
  size_t question_count = 0;
  bool has_fast_path = false;

  // Writes a LoadReport, and returns null if it holds problems.
  void* (*load)(const FileSlice* files, size_t count, Output report) = nullptr;
  void (*unload)(void* content) = nullptr;
  bool (*start)(const void* content, const void* setup, uint64_t seed, void* state,
                Output why) = nullptr;
  bool (*validate)(const void* content, Subject save, Output why) = nullptr;
  bool (*apply)(const void* content, void* state, int64_t tick, const void* command,
                Listener listener, Output why) = nullptr;
  // Makes `count` ticks after `tick`. With `plain`, one at a time.
  void (*run)(const void* content, void* state, int64_t tick, int64_t count, bool plain,
              Listener listener) = nullptr;
  // Returns whether it wrote a command.
  bool (*bot)(const void* content, Subject save, uint64_t seed, uint64_t move, void* command,
              int64_t* wait) = nullptr;

  int64_t (*cap)(const void* content, const void* state) = nullptr;
  bool (*is_server_command)(const void* command) = nullptr;
  bool (*finished)(const void* state) = nullptr;
  void (*scores)(const void* content, Subject save, Output scores) = nullptr;
  void (*fighter)(const void* content, const void* state, Fighter* fighter) = nullptr;
  void (*picture)(const void* content, Subject save, Output text) = nullptr;
  bool (*press)(const void* content, const void* state, Slice held, Slice pressed,
                void* command) = nullptr;
  void (*recap)(const void* content, Subject before, Subject after, const HeardEvent* events,
                size_t count, void* data, Output text) = nullptr;
  // On success `report` is given an ImportReport.
  bool (*import_save)(const void* content, Slice file, uint64_t seed, void* state, Output report,
                      Output why) = nullptr;
  // Writes a LoadReport that holds problems alone.
  void (*audit)(const void* content, Output report) = nullptr;
  bool (*refund)(const void* content, void* state, const void* next_content, Output why) = nullptr;
  void (*settle)(const void* content, void* state, int64_t tick) = nullptr;
  // Returns whether it wrote a command. If not, it writes a Telling.
  bool (*interpret)(const void* content, const void* state, Slice line, Assets assets,
                    void* command, Output reply) = nullptr;
  // Writes a Telling.
  void (*narrate)(const void* content, const void* state, const HeardEvent* events, size_t count,
                  Assets assets, Output telling) = nullptr;
  // The table of release 1.0.0 ends here.

  // Fills the whole of `state`.
  bool (*migrate)(const void* content, const EarlierSave* old, void* state, Output why) = nullptr;
  // In place of `apply` and `run`, which have no scene.
  bool (*apply_in_scene)(const Acting* acting, const void* command, Output why) = nullptr;
  void (*run_in_scene)(const Acting* acting, int64_t count, bool plain) = nullptr;
  RoomTable room = {};
  MailTable mail = {};
};
static_assert(std::is_standard_layout_v<GameTable> && std::is_trivially_copyable_v<GameTable>);

}  // namespace reprise
