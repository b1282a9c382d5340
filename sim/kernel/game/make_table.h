// Turns a game into its table. reprise_add_game() generates the one file that includes this.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <utility>

#include "sim/kernel/base/hash.h"
#include "sim/kernel/content/rename.h"
#include "sim/kernel/game/contract.h"
#include "sim/kernel/game/make_room_table.h"
#include "sim/kernel/schema/codec.h"

namespace reprise {

namespace detail {

template <class G>
class TableMaker {
 public:
  // Every version shares its functions but for `load`, which tells the content which one it is.
  template <uint32_t Version>
  static constexpr GameTable make(std::span<const FileSlice> builtin_files) {
    GameTable table{.info = G::kInfo,
                    .setup = kRootOf<Setup>,
                    .state = kCopyableRootOf<State>,
                    .command = kCopyableRootOf<Command>,
                    .event = kCopyableRootOf<Event>,
                    .recap_data = {},
                    .builtin_files = builtin_files.data(),
                    .builtin_file_count = builtin_files.size(),
                    .has_fast_path = kHasFastPath,
                    .load = [](const FileSlice* files, size_t count,
                               Output report) { return load(Version, {files, count}, report); },
                    .unload = [](void* content) { delete static_cast<Content*>(content); },
                    .start = start,
                    .validate = validate,
                    .apply = apply,
                    .run = run,
                    .bot = bot};
    table.info.rules_version = Version;
    add_views(table);
    add_upkeep(table);
    if constexpr (requires { &G::migrate; }) table.migrate = migrate<Version>;
    if constexpr (HasRooms<G>) table.room = RoomTableMaker<G>::room();
    if constexpr (HasMail<G>) table.mail = RoomTableMaker<G>::mail();
    if constexpr (!kClientOnly || HasRooms<G> || HasMail<G>) {
      table.apply_in_scene = apply_in_scene;
      table.run_in_scene = run_in_scene;
    }
    return table;
  }

 private:
  using Content = typename G::Content;
  using Setup = typename G::Setup;
  using State = typename G::State;
  using Command = typename G::Command;
  using Event = typename G::Event;

  static constexpr bool kHasFastPath = requires { &G::advance; };

  static_assert(kTypeOf<Setup>.saved_whole && kTypeOf<State>.saved_whole &&
                    kTypeOf<Command>.saved_whole && kTypeOf<Event>.saved_whole,
                "Only content may have kDisplay or kDerived members.");
  static_assert(G::kInfo.clock == Clock::kNone || (G::kInfo.ticks_per_second > 0 && requires {
                  &G::cap;
                }), "A game with a clock gives its ticks per second and its cap.");

  static const Content& content_of(const void* content) {
    return *static_cast<const Content*>(content);
  }
  static const State& state_of(const void* state) { return *static_cast<const State*>(state); }
  static State& state_of(void* state) { return *static_cast<State*>(state); }
  static Saved<State> saved(const Subject& subject) { return detail::saved<State>(subject); }

  static bool give(std::optional<Command> command, void* out) {
    if (command) *static_cast<Command*>(out) = std::move(*command);
    return command.has_value();
  }

  static void* load(uint32_t version, std::span<const FileSlice> slices, Output report) {
    const std::vector<ContentFile> files = files_of(slices);
    ContentReader reader(files, version);
    auto content = std::make_unique<Content>(G::load(reader));
    read_renames(reader, kTypeOf<State>, content->catalog);
    const bool sound = reader.problems().empty();
    const uint64_t hash = sound ? hash_bytes(encode(*content, content->catalog)) : 0;
    LoadReport found{reader.problems(), content->catalog, hash};
    if (!kClientOnly && sound) found.unread = reader.unread();
    report.write(encode(found));
    return sound ? content.release() : nullptr;
  }

  static bool start([[maybe_unused]] const void* content, [[maybe_unused]] const void* setup,
                    [[maybe_unused]] uint64_t seed, void* state, Output why) {
    if constexpr (requires { G::start(content_of(content), Setup(), seed); }) {
      return deliver(G::start(content_of(content), *static_cast<const Setup*>(setup), seed), state,
                     why);
    } else {
      return deliver<State>(
          fail(G::kInfo.name, " is played only in a room; `reprise room create` starts one"), state,
          why);
    }
  }

  static bool validate(const void* content, Subject save, Output why) {
    return deliver(G::validate(content_of(content), saved(save)), nullptr, why);
  }

  static bool apply(const void* content, void* state, int64_t tick, const void* command,
                    Listener listener, Output why) {
    const Acting acting{content, state, tick, listener, {}};
    return apply_in_scene(&acting, command, why);
  }

  static bool apply_in_scene(const Acting* acting, const void* command, Output why) {
    ContextOf<G> context = context_of<G>(*acting);
    return deliver(
        G::apply(context, state_of(acting->state), *static_cast<const Command*>(command)), nullptr,
        why);
  }

  static void run(const void* content, void* state, int64_t tick, int64_t count, bool plain,
                  Listener listener) {
    const Acting acting{content, state, tick, listener, {}};
    run_in_scene(&acting, count, plain);
  }

  static void run_in_scene(const Acting* acting, int64_t count, [[maybe_unused]] bool plain) {
    ContextOf<G> context = context_of<G>(*acting);
    State& state = state_of(acting->state);
    if constexpr (kHasFastPath) {
      if (!plain && !context.hears(Listening::kAll)) {
        G::advance(context, state, Tick{count});
        return;
      }
    }
    for (; count > 0; --count) {
      ++context.tick;
      G::step(context, state);
    }
  }

  static bool bot([[maybe_unused]] const void* content, [[maybe_unused]] Subject save,
                  uint64_t seed, uint64_t move, void* command, int64_t* wait) {
    return make_bot_move<Command>(seed, move, command, wait, [&]([[maybe_unused]] Dice& dice) {
      if constexpr (requires { G::bot(content_of(content), saved(save), dice); }) {
        return G::bot(content_of(content), saved(save), dice);
      } else {
        return BotMove<Command>{.wait = kLastTick};
      }
    });
  }

  static bool interpret(const void* content, const void* state, Slice line, Assets assets,
                        void* command, Output reply) {
    Typed<Command> typed = G::interpret(content_of(content), state_of(state), line.view(), assets);
    reply.write(encode(typed.reply));
    return give(std::move(typed.command), command);
  }

  static void narrate(const void* content, const void* state, const HeardEvent* heard, size_t count,
                      Assets assets, Output telling) {
    telling.write(encode(
        G::narrate(content_of(content), state_of(state), timed<Event>(heard, count), assets)));
  }

  static void recap(const void* content, Subject before, Subject after, const HeardEvent* heard,
                    size_t count, void* data, Output text) {
    auto told =
        G::recap(content_of(content), saved(before), saved(after), timed<Event>(heard, count));
    *static_cast<typename G::Recap*>(data) = std::move(told.data);
    text.write(told.text);
  }

  static bool import_save(const void* content, Slice file, uint64_t seed, void* state,
                          Output report, Output why) {
    const auto read = [&]() -> Result<State> {
      REPRISE_LET(const Json json, parse_json(file.view()));
      REPRISE_LET(Imported<State> imported, G::import_save(content_of(content), json, seed));
      report.write(
          encode(ImportReport{imported.tick, imported.time_ms, std::move(imported.notes)}));
      return std::move(imported.state);
    };
    return deliver(read(), state, why);
  }

  template <uint32_t Version>
  static bool migrate(const void* content, const EarlierSave* old, void* state, Output why) {
    const Content& pack = content_of(content);
    const auto own = [&](OldState from) {
      return G::migrate(pack, std::move(from), state_of(state));
    };
    return deliver(migrate_state(*old, {kTypeOf<State>, Version, pack.catalog, state}, own),
                   nullptr, why);
  }

  // The optional functions that look at a game.
  static constexpr void add_views(GameTable& table) {
    if constexpr (requires { &G::cap; }) {
      table.cap = [](const void* content, const void* state) {
        return G::cap(content_of(content), state_of(state)).count;
      };
    }
    if constexpr (requires { &G::is_server_command; }) {
      table.is_server_command = [](const void* command) {
        return G::is_server_command(*static_cast<const Command*>(command));
      };
    }
    if constexpr (requires { &G::finished; }) {
      table.finished = [](const void* state) { return G::finished(state_of(state)); };
    }
    if constexpr (requires { &G::scores; }) {
      table.scores = [](const void* content, Subject save, Output out) {
        out.write(encode(Scores{G::scores(content_of(content), saved(save))}));
      };
    }
    if constexpr (requires { &G::fighter; }) {
      table.fighter = [](const void* content, const void* state, Fighter* out) {
        *out = G::fighter(content_of(content), state_of(state));
      };
    }
    if constexpr (requires { &G::picture; }) {
      table.picture = [](const void* content, Subject save, Output out) {
        out.write(G::picture(content_of(content), saved(save)));
      };
    }
    if constexpr (requires { &G::press; }) {
      table.press = [](const void* content, const void* state, Slice held, Slice pressed,
                       void* out) {
        return give(
            G::press(content_of(content), state_of(state), Keys{held.view(), pressed.view()}), out);
      };
    }
    if constexpr (!kClientOnly && requires { &G::interpret; }) {
      table.interpret = interpret;
      table.narrate = narrate;
    }
    if constexpr (requires { &G::recap; }) {
      table.recap_data = kRootOf<typename G::Recap>;
      table.recap = recap;
    }
    if constexpr (requires { G::kQuestions; }) {
      table.questions = G::kQuestions.data();
      table.question_count = G::kQuestions.size();
    }
  }

  // Those that look after its content and its saves.
  static constexpr void add_upkeep(GameTable& table) {
    if constexpr (!kClientOnly && requires { &G::import_save; }) table.import_save = import_save;
    if constexpr (!kClientOnly && requires { &G::audit; }) {
      table.audit = [](const void* content, Output out) {
        out.write(encode(LoadReport{G::audit(content_of(content)), {}, 0}));
      };
    }
    if constexpr (requires { &G::refund; }) {
      table.refund = [](const void* content, void* state, const void* next, Output why) {
        return deliver(G::refund(content_of(content), state_of(state), content_of(next)), nullptr,
                       why);
      };
    }
    if constexpr (requires { &G::settle; }) {
      table.settle = [](const void* content, void* state, int64_t tick) {
        G::settle(content_of(content), state_of(state), Tick{tick});
      };
    }
  }
};

}  // namespace detail

template <class G>
constexpr GameTable make_table([[maybe_unused]] std::span<const FileSlice> builtin_files) {
  if constexpr (detail::keeps_contract<G>())
    return detail::TableMaker<G>::template make<G::kInfo.rules_version>(builtin_files);
  return {};
}

// A table for each version from G::kOldestRules, if it has that, up to the one before its newest.
template <class G>
constexpr auto make_older_tables([[maybe_unused]] std::span<const FileSlice> builtin_files) {
  if constexpr (requires { G::kOldestRules; }) {
    return [&]<uint32_t... I>(std::integer_sequence<uint32_t, I...>) {
      return std::array<GameTable, sizeof...(I)>{
          detail::TableMaker<G>::template make<G::kOldestRules + I>(builtin_files)...};
    }(std::make_integer_sequence<uint32_t, G::kInfo.rules_version - G::kOldestRules>());
  } else {
    return std::array<GameTable, 0>();
  }
}

}  // namespace reprise
