// Plays a game through its own types, for tests and benchmarks of its rules. A failure throws.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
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
struct Play {
  using State = typename G::State;
  using Event = typename G::Event;

  struct Heard {
    Tick tick;
    Event event;
  };

  const typename G::Content* content;
  State state;
  Tick tick;
  Listening listening = Listening::kAll;
  std::vector<Heard> heard;

  explicit Play(const typename G::Content& pack, uint64_t seed = 1,
                const typename G::Setup& setup = {})
      : content(&pack), state(must(G::start(pack, setup, seed))) {}

  [[nodiscard]] Saved<State> saved() const { return {state, tick}; }

  Status apply(const typename G::Command& command) {
    ContextOf<G> now = context();
    return G::apply(now, state, command);
  }

  void step(int64_t count = 1) {
    for (ContextOf<G> now = context(); count > 0; --count) {
      now.tick = ++tick;
      G::step(now, state);
    }
  }

  // The fast path, which tells of notable events at most.
  void advance(int64_t count) {
    ContextOf<G> now = context();
    now.listener.level = std::min(listening, Listening::kNotable);
    G::advance(now, state, Tick{count});
    tick += Tick{count};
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
  ContextOf<G> context() {
    return {*content, tick, {listening, &heard, [](void* list, int64_t at, const void* event) {
                               static_cast<std::vector<Heard>*>(list)->push_back(
                                   {Tick{at}, *static_cast<const Event*>(event)});
                             }}};
  }
};

}  // namespace reprise::test
