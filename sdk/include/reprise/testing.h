// Plays a game through its own types, for tests and benchmarks of its rules. A failure throws.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "sim/kernel/game/game.h"
#include "sim/kernel/schema/codec.h"
#include "sim/kernel/schema/diff.h"

namespace reprise::test {

// The value of a result that the test needs to succeed.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// The message of a result that should fail.
template <class T>
std::string why(const Result<T>& result) {
  return result ? "it did not fail" : result.error().message;
}

inline std::vector<ContentFile> builtin_files(const GameTable& table) {
  return files_of({table.builtin_files, table.builtin_file_count});
}

template <class G>
typename G::Content load_content(const std::vector<ContentFile>& files,
                                 uint32_t rules_version = G::kInfo.rules_version) {
  ContentReader reader(files, rules_version);
  typename G::Content content = G::load(reader);
  std::string problems;
  for (const Problem& problem : reader.problems()) problems += problem.to_string() + "\n";
  if (!problems.empty()) throw std::runtime_error(problems);
  return content;
}

// One line for each field that differs, or nothing if the two are equal.
template <class T>
std::string differences(const T& a, const T& b, const Catalog& catalog = {}) {
  const std::string left = encode(a, catalog);
  const std::string right = encode(b, catalog);
  if (left == right) return "";
  std::string lines = "they differ:\n";
  const Type& type = kTypeOf<T>;
  for (const Difference& d :
       diff(type, must(value_from_bytes(type, left)), must(value_from_bytes(type, right)))) {
    lines += cat(d.path, ": ", d.left, " against ", d.right, '\n');
  }
  return lines;
}

// Moves a state of earlier rules as an upgrade does. `old` is a struct of the shape that it had,
// whose ids are those of `old_ids`.
template <class G, class Old>
Result<typename G::State> migrated(const typename G::Content& content, uint32_t old_version,
                                   const Old& old, const Catalog& old_ids = {}, Tick tick = {}) {
  typename G::State state{};
  const std::string bytes = encode(old, old_ids);
  REPRISE_TRY(
      migrate_state({&kTypeOf<Old>, Slice::of(bytes), old_version, tick.count},
                    {kTypeOf<typename G::State>, G::kInfo.rules_version, content.catalog, &state},
                    [&](OldState from) { return G::migrate(content, std::move(from), state); }));
  if constexpr (requires { &G::settle; }) G::settle(content, state, tick);
  REPRISE_TRY(G::validate(content, {state, tick}));
  return state;
}

template <class G>
struct RoomPlay;

template <class G>
struct Play {
  using State = typename G::State;
  using Event = typename G::Event;

  struct Heard {
    Tick tick;
    Event event;
  };

  using Mail = typename detail::MailOf<G>::type;

  struct Posted {
    AddressKind kind;
    uint32_t seat;
    std::string id;
    Mail body;
  };

  const typename G::Content* content;
  State state;
  Tick tick;
  Listening listening = Listening::kAll;
  std::vector<Heard> heard;
  std::vector<Posted> posted;

  explicit Play(const typename G::Content& pack, uint64_t seed = 1,
                const typename G::Setup& setup = {})
      : content(&pack), state(must(G::start(pack, setup, seed))) {}

  [[nodiscard]] Saved<State> saved() const { return {state, tick}; }

  Status apply(const typename G::Command& command) {
    return act(0, [&](ContextOf<G>& now) { return G::apply(now, state, command); });
  }

  // Mail arrives, unless the game does not accept it. It is not asked about a return.
  Status deliver(const Mail& body, const Sender& from = {}) {
    return act(from.seat, [&](ContextOf<G>& now) -> Status {
      if (!from.is_return) REPRISE_TRY(G::accepts(*content, state, body, from));
      G::receive(now, state, body, from);
      return {};
    });
  }

  // Its sender has been restored to before it was sent.
  void take_back(const Mail& body) {
    must(require_open());
    ContextOf<G> now = context();
    G::take_back(now, state, body);
    check_draws();
  }

  void step(int64_t count = 1) {
    for (ContextOf<G> now = context(); count > 0; --count) {
      now.tick = ++tick;
      G::step(now, state);
    }
    check_draws();
  }

  // The fast path, which tells of notable events at most.
  void advance(int64_t count) {
    ContextOf<G> now = context();
    now.listener.level = std::min(listening, Listening::kNotable);
    G::advance(now, state, Tick{count});
    tick += Tick{count};
    check_draws();
  }

  void save_and_reload() {
    state = must(decode<State>(encode(state, content->catalog), content->catalog));
    must(G::validate(*content, saved()));
  }

  template <class E>
  [[nodiscard]] std::vector<E> events() const {
    std::vector<E> found;
    for (const Heard& one : heard) {
      if (const E* event = std::get_if<E>(&one.event)) found.push_back(*event);
    }
    return found;
  }

 private:
  friend struct RoomPlay<G>;

  struct Told {
    std::vector<uint32_t> seats;  // Those that heard it.
    Event event;
  };

  // What only a room has.
  struct Room {
    bool exists = false;
    uint64_t seed = 0;
    std::vector<uint32_t> seats = {};
    uint32_t joined = 0;
    bool closed = false;
    std::vector<Told> told = {};
  };

  Play(const typename G::Content& pack, State first, Room room)
      : content(&pack), state(std::move(first)), room_(std::move(room)) {}

  // It stands in for ChaCha20, so that a test needs no cipher. It views the seed.
  static Secret secret_of(const uint64_t& seed) {
    return {reinterpret_cast<const unsigned char*>(&seed),
            [](unsigned char* out, const unsigned char* /*in*/, unsigned long long size,
               const unsigned char* nonce, uint64_t block, const unsigned char* key) {
              uint64_t own = 0;
              uint64_t name = 0;
              std::memcpy(&own, key, sizeof own);
              for (size_t i = 0; i < sizeof name; ++i) name |= uint64_t{nonce[i]} << 8 * i;
              for (size_t i = 0; i < size; ++i)
                out[i] = static_cast<unsigned char>(Stream{own, name}.draw((block * 64) + i));
              return 0;
            }};
  }

  // Rules are built without exceptions, so a draw is only noted, and thrown once they return.
  static inline thread_local bool null_secret_drawn = false;

  static Secret null_secret() {
    return {nullptr, [](auto... /*unused*/) -> int {
              null_secret_drawn = true;
              return 0;
            }};
  }

  static void check_draws() {
    if (std::exchange(null_secret_drawn, false))
      throw std::runtime_error("the rules drew secret dice outside a room");
  }

  [[nodiscard]] Status require_open() const {
    return room_.closed ? fail("the room has been closed") : Status();
  }

  ContextOf<G> context(uint32_t seat = 0) {
    const auto hear = [](void* list, int64_t at, const void* event) {
      static_cast<std::vector<Heard>*>(list)->push_back(
          {Tick{at}, *static_cast<const Event*>(event)});
    };
    Scene scene;
    scene.seat = seat;
    scene.user = this;
    scene.secret = room_.exists ? secret_of(room_.seed) : null_secret();
    scene.tell = [](void* self, int64_t /*tick*/, Audience audience, const void* event) {
      Room& room = static_cast<Play*>(self)->room_;
      Told& told = room.told.emplace_back(Told{room.seats, *static_cast<const Event*>(event)});
      told.seats.push_back(kSpectator);
      std::erase_if(told.seats, [&](uint32_t one) { return !audience.has(one); });
    };
    scene.post = [](void* self, Address to, const void* body) {
      static_cast<Play*>(self)->posted.push_back(
          {to.kind, to.seat, std::string(to.id.view()), *static_cast<const Mail*>(body)});
    };
    return {*content, tick, {listening, &heard, hear}, scene};
  }

  // What is refused sends nothing.
  template <class Function>
  Status act(uint32_t seat, Function function) {
    REPRISE_TRY(require_open());
    const auto posted_before = std::ssize(posted);
    const auto told_before = std::ssize(room_.told);
    ContextOf<G> now = context(seat);
    Status status = function(now);
    check_draws();
    if (status) return status;
    posted.erase(posted.begin() + posted_before, posted.end());
    room_.told.erase(room_.told.begin() + told_before, room_.told.end());
    return status;
  }

  Room room_;
};

// A room, at first empty. Its secret dice follow from `seed`, and are not a real room's.
template <class G>
struct RoomPlay : Play<G> {
  explicit RoomPlay(const typename G::Content& pack, uint64_t seed = 1,
                    const typename G::Setup& setup = {})
      : Play<G>(pack, must(start(pack, seed, setup)), {true, seed}) {}

  // Gives the new seat. It takes a Brought if the game has that type.
  template <class... Brought>
  Result<uint32_t> join(const Brought&... brought) {
    auto& room = this->room_;
    REPRISE_TRY(this->require_open());
    if (room.seats.size() >= G::kRoom.seats) return fail("the room is full");
    room.seats.push_back(room.joined + 1);
    if constexpr (requires { &G::join; }) {
      const Status joined = this->act(room.joined + 1, [&](ContextOf<G>& now) {
        return G::join(now, this->state, brought...);
      });
      if (!joined) room.seats.pop_back();
      REPRISE_TRY(joined);
    }
    return ++room.joined;
  }

  // As on a server, the last to leave closes a room that has not finished.
  void leave(uint32_t seat) {
    must(require_seat(seat));
    if constexpr (requires { &G::leave; }) {
      ContextOf<G> now = this->context(seat);
      G::leave(now, this->state);
    }
    std::erase(this->room_.seats, seat);
    if constexpr (requires { &G::finished; }) {
      if (G::finished(this->state)) return;
    }
    if (this->room_.seats.empty()) close();
  }

  // It then takes no more commands, players or mail.
  void close() {
    must(this->require_open());
    if constexpr (requires { &G::close; }) {
      ContextOf<G> now = this->context();
      G::close(now, this->state);
    }
    this->room_.closed = true;
  }

  Status send(uint32_t seat, const typename G::Command& command) {
    REPRISE_TRY(require_seat(seat));
    return this->act(seat, [&](ContextOf<G>& now) { return G::apply(now, this->state, command); });
  }

  // Nobody acts until the deadline has fallen due. There must be one.
  void step_to_deadline() {
    const std::optional<Tick> due = G::deadline(*this->content, this->saved());
    if (!due) throw std::runtime_error("the room has no deadline");
    this->step(std::max<int64_t>((*due - this->tick).count, 1));
  }

  [[nodiscard]] auto view(uint32_t seat) const {
    return G::view(*this->content, this->state, seat);
  }

  [[nodiscard]] std::vector<Score> results(uint32_t seat) const {
    return G::results(*this->content, this->state, seat);
  }

  // All that the seat has been told, or those of one kind if Event is a variant.
  template <class E = typename G::Event>
  [[nodiscard]] std::vector<E> told(uint32_t seat) const {
    std::vector<E> found;
    for (const auto& [seats, event] : this->room_.told) {
      if (std::ranges::count(seats, seat) == 0) continue;
      if constexpr (std::is_same_v<E, typename G::Event>) {
        found.push_back(event);
      } else if (const E* one = std::get_if<E>(&event)) {
        found.push_back(*one);
      }
    }
    return found;
  }

 private:
  static Result<typename G::State> start(const typename G::Content& pack, uint64_t seed,
                                         const typename G::Setup& setup) {
    if constexpr (requires { &G::start_room; }) {
      return G::start_room(pack, setup, Play<G>::secret_of(seed));
    } else {
      return G::start(pack, setup, seed);
    }
  }

  [[nodiscard]] Status require_seat(uint32_t seat) const {
    REPRISE_TRY(this->require_open());
    if (std::ranges::count(this->room_.seats, seat) == 0) return fail("nobody is in seat ", seat);
    return {};
  }
};

}  // namespace reprise::test
