// What a game is: plain data and a few pure functions. docs/sdk.md gives the contract.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/base/result.h"
#include "sim/kernel/content/content.h"
#include "sim/kernel/game/game_table.h"
#include "sim/kernel/game/old_state.h"
#include "sim/kernel/math/dice.h"
#include "sim/kernel/schema/catalog.h"
#include "sim/kernel/schema/fields.h"

namespace reprise {

struct NoMail {};

// What the rules see besides their state.
template <class Content, class Event, class Mail = NoMail>
struct Context {
  const Content& content;
  // In `step`, the tick being made. In `apply`, and on entry to `advance`, the last tick made.
  Tick tick = {};
  Listener listener = {};
  Scene scene = {};

  // Ask first where an event is costly to build. Nothing else may depend on the answer.
  [[nodiscard]] bool hears(Listening level) const { return listener.level >= level; }

  template <class E>
  void emit(const E& event, Listening level = Listening::kAll) const {
    if (!hears(level)) return;
    const Event wrapped{event};
    listener.hear(listener.user, tick.count, &wrapped);
  }

  [[nodiscard]] bool hears_chances() const {
    return !kClientOnly && scene.report_chance != nullptr;
  }

  // Tells an investigation of a roll whose better outcome had `ways` chances in `of`. Whether a
  // roll is reported must not depend on how it fell.
  void report_chance(std::string_view kind, uint32_t ways, uint32_t of, bool lucky) const {
    const Chance chance{Slice::of(kind), ways, of, lucky};
    if (hears_chances()) scene.report_chance(scene.user, tick.count, &chance);
  }

  [[nodiscard]] bool in_room() const { return scene.secret.key != nullptr; }
  // The one that is acting, joining or leaving. 0 in `step`, and outside a room.
  [[nodiscard]] uint32_t seat() const { return scene.seat; }
  // To draw outside a room is a failure of the rules. The same name gives the same draws again, so
  // count them in the state.
  [[nodiscard]] SecretStream secret(uint64_t name) const { return {scene.secret, name}; }

  // Sends an event to some of a room's seats, who hear nothing of what is emitted.
  template <class E>
  void tell(Audience audience, const E& event) const {
    if (!in_room()) return;
    const Event wrapped{event};
    scene.tell(scene.user, tick.count, audience, &wrapped);
  }

  // Take out of the state whatever the mail carries.
  void post(Address to, const Mail& body) const {
    static_assert(!std::is_same_v<Mail, NoMail>, "Give Context the game's Mail as a third type.");
    if (scene.post != nullptr) scene.post(scene.user, to, &body);
  }
};

// A bot gives at most one command, then asks to be woken after `wait` ticks, which may be 0.
template <class Command>
struct BotMove {
  std::optional<Command> command = {};
  Tick wait = {1};
};

template <class State>
struct Saved {
  const State& state;
  Tick tick;
};

template <class Event>
struct Timed {
  Tick tick;
  const Event& event;
};

// A game's own account of time away.
template <class Recap>
struct Recapped {
  Recap data;
  std::string text;  // The same in lines for a player.
};

template <class State>
struct Imported {
  State state;
  Tick tick;
  int64_t time_ms = 0;             // The wall time that goes with `tick`.
  std::vector<std::string> notes;  // Whatever was dropped or rounded.
};

// The keyboard on one tick of `reprise play`: lower-case characters, with the arrows as w, a, s and
// d, and Enter as '\n'. `pressed` holds the keys that went down on this tick.
struct Keys {
  std::string_view held;
  std::string_view pressed;

  [[nodiscard]] bool holds(char key) const { return held.find(key) != std::string_view::npos; }
  [[nodiscard]] bool hit(char key) const { return pressed.find(key) != std::string_view::npos; }
};

// What a typed line comes to: a command, or else a reply that changes nothing.
template <class Command>
struct Typed {
  std::optional<Command> command = {};
  Telling reply = {};
};

namespace detail {

template <class G>
concept HasRooms = requires {
  { G::kRoom } -> std::convertible_to<RoomInfo>;
};
template <class G>
concept HasMail = requires {
  typename G::Mail;
  &G::receive;
};

template <class G>
struct MailOf : std::type_identity<NoMail> {};
template <HasMail G>
struct MailOf<G> : std::type_identity<typename G::Mail> {};

}  // namespace detail

template <class G>
using ContextOf = Context<typename G::Content, typename G::Event, typename detail::MailOf<G>::type>;

// A game is a struct with the types Content, Setup, State, Command and Event, a GameInfo called
// kInfo, and these static functions. Content has a member `Catalog catalog`.
//
//   Content load(ContentReader&);
//   Result<State> start(const Content&, const Setup&, uint64_t seed);
//   Status validate(const Content&, Saved<State>);
//   Status apply(Context&, State&, const Command&);
//   void step(Context&, State&);
//   BotMove<Command> bot(const Content&, Saved<State>, Dice&);
//
// It also has those of the following that it needs.
//
//   Tick cap(const Content&, const State&);          The time bucket's size. Every clocked game.
//   void advance(Context&, State&, Tick count);      Equal to `count` steps, notable events too.
//   bool is_server_command(const Command&);          Barred from players' logs; never refuses.
//   bool finished(const State&);
//   std::vector<Score> scores(const Content&, Saved<State>);
//   Fighter fighter(const Content&, const State&);
//   std::string picture(const Content&, Saved<State>);   At most 80 columns by 22 rows.
//   std::optional<Command> press(const Content&, const State&, Keys);
//   Typed<Command> interpret(const Content&, const State&, std::string_view line, Assets);
//   Telling narrate(const Content&, const State&, std::span<const Timed<Event>>, Assets);
//                       With these two, `reprise play` takes typed lines instead of keys.
//   Recapped<Recap> recap(const Content&, Saved<State> before, Saved<State> after,
//                         std::span<const Timed<Event>> notable);
//   Result<Imported<State>> import_save(const Content&, const Json&, uint64_t seed);
//   std::vector<Problem> audit(const Content&);      Faults of design in a pack that loads.
//   Status refund(const Content& old, State&, const Content& next);   Before an upgrade's ids move.
//   Status migrate(const Content&, OldState, State&);    Once for a change of rules: old_state.h.
//   void settle(const Content&, State&, Tick);       After any upgrade, to make the state valid.
//   static constexpr uint32_t kOldestRules;          A built-in game that still plays older rules.
//   static constexpr std::array kQuestions = {question<&function>("name", "What it tells."), ...};
//
// A game with seats has a RoomInfo called kRoom, and those of the following that it needs. It may
// leave out `start` if it has `start_room`, and `bot` if it has `seat_bot`.
//
//   Result<State> start_room(const Content&, const Setup&, Secret);
//   Status join(Context&, State&);                   With `const Brought&` too, for kRoom.brings.
//   void leave(Context&, State&);
//   void close(Context&, State&);                    The room is ended before it has finished.
//   View view(const Content&, const State&, uint32_t seat);
//   std::optional<Tick> deadline(const Content&, Saved<State>);   When `step` next has news.
//   std::vector<Score> results(const Content&, const State&, uint32_t seat);
//   Telling seat_picture(const Content&, const View&, std::span<const Timed<Event>>);
//   BotMove<Command> seat_bot(const Content&, Saved<State>, uint32_t seat, Dice&);
//
// A game with mail has the type Mail, and these. Any game can post to it, so check Sender::game.
//
//   Status accepts(const Content&, const State&, const Mail&, const Sender&);
//   void receive(Context&, State&, const Mail&, const Sender&);
//   void take_back(Context&, State&, const Mail&);   Into debt, if what it brought has gone.

namespace detail {

template <class T>
inline constexpr Root kRootOf = {&kTypeOf<T>, []() -> void* { return new T(); },
                                 [](void* object) { delete static_cast<T*>(object); }};

template <class T>
inline constexpr Root kCopyableRootOf = {
    kRootOf<T>.type, kRootOf<T>.create, kRootOf<T>.destroy,
    [](void* to, const void* from) { *static_cast<T*>(to) = *static_cast<const T*>(from); }};

template <class State>
Saved<State> saved(const Subject& subject) {
  return {*static_cast<const State*>(subject.state), Tick{subject.tick}};
}

// Hands a result to the other side of the table: the value, or the reason there is none.
template <class T>
bool deliver(Result<T> result, [[maybe_unused]] void* value, Output why) {
  if (!result) {
    why.write(result.error().message);
    return false;
  }
  if constexpr (!std::is_void_v<T>) *static_cast<T*>(value) = std::move(*result);
  return true;
}

template <bool Long, class Answer, class Content, class Request, class... States>
struct AskerOf {
  template <auto Function, size_t... I>
  static constexpr Question make(const char* name, const char* doc,
                                 std::index_sequence<I...> /*unused*/) {
    return {name,
            kept(doc),
            sizeof...(States),
            Long,
            kRootOf<Request>,
            kRootOf<Answer>,
            [](const void* content, const void* request, [[maybe_unused]] const Subject* saves,
               [[maybe_unused]] Cancellation cancellation, void* answer, Output why) {
              const auto& pack = *static_cast<const Content*>(content);
              const auto& asked = *static_cast<const Request*>(request);
              if constexpr (Long) {
                return deliver(Function(pack, asked, cancellation, saved<States>(saves[I])...),
                               answer, why);
              } else {
                return deliver(Function(pack, asked, saved<States>(saves[I])...), answer, why);
              }
            }};
  }
  using Saves = std::index_sequence_for<States...>;
};

template <class Function>
struct Asker;

template <class Answer, class Content, class Request, class... States>
struct Asker<Result<Answer> (*)(const Content&, const Request&, Saved<States>...)>
    : AskerOf<false, Answer, Content, Request, States...> {};

template <class Answer, class Content, class Request, class... States>
struct Asker<Result<Answer> (*)(const Content&, const Request&, Cancellation, Saved<States>...)>
    : AskerOf<true, Answer, Content, Request, States...> {};

}  // namespace detail

// A pure look-up: `Result<Answer> function(const Content&, const Request&, Saved<State>...)`, about
// no save, one or two. One that can take over a few milliseconds has a Cancellation after its
// request, and fails as soon as that is requested.
template <auto Function>
constexpr Question question(const char* name, const char* doc) {
  using Asker = detail::Asker<decltype(Function)>;
  Question made = Asker::template make<Function>(name, doc, typename Asker::Saves{});
  // The C interface asks about one save at most.
  if (kClientOnly && made.saves > 1) made.ask = nullptr;
  return made;
}

}  // namespace reprise
