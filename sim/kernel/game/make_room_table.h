// The parts of a game's table that are for rooms and mail.
#pragma once

#include <span>
#include <vector>

#include "sim/kernel/game/game.h"
#include "sim/kernel/schema/codec.h"

namespace reprise::detail {

template <class G>
ContextOf<G> context_of(const Acting& acting) {
  return {*static_cast<const typename G::Content*>(acting.content), Tick{acting.tick},
          acting.listener, acting.scene};
}

template <class Event>
std::vector<Timed<Event>> timed(const HeardEvent* heard, size_t count) {
  std::vector<Timed<Event>> events;
  events.reserve(count);
  for (const HeardEvent& one : std::span(heard, count))
    events.push_back({Tick{one.tick}, *static_cast<const Event*>(one.event)});
  return events;
}

// `choose` is given the bot's dice. Returns whether it wrote a command.
template <class Command, class Choose>
bool make_bot_move(uint64_t seed, uint64_t move, void* command, int64_t* wait, Choose choose) {
  static const uint64_t kBotStream = stream_name("bot");
  Dice dice(Stream{seed, kBotStream + move});
  BotMove<Command> next = choose(dice);
  *wait = next.wait.count;
  if (next.command) *static_cast<Command*>(command) = std::move(*next.command);
  return next.command.has_value();
}

template <class G>
class RoomTableMaker {
 public:
  static constexpr RoomTable room() {
    constexpr RoomInfo kRoom = G::kRoom;
    static_assert(kRoom.seats >= 1 && kRoom.seats <= kMostSeats, "A room has 1 to 100 seats.");
    static_assert(kRoom.ticks_per_second >= 1, "A room makes at least one tick a second.");
    static_assert(!kRoom.also_alone || kRoom.seats == 1, "A game played alone has one seat.");
    static_assert(kRoom.shared_dice != ScorePeriod::kSeason, "Dice are shared by day or by week.");
    static_assert((kRoom.brings[0] != 0) == requires { typename G::Brought; },
                  "kRoom.brings and the type Brought go together.");
    static_assert(kRoom.brings[0] == 0 || !Brings::of(kRoom.brings).game.empty(),
                  "kRoom.brings is GAME/QUESTION: name the game whose saves are asked.");
    RoomTable table{.info = &G::kRoom};
    add_seating(table);
    add_looks(table);
    return table;
  }

  static constexpr MailTable mail() {
    using Mail = typename G::Mail;
    static_assert(
        requires { &G::take_back; },
        "A game with mail needs: static void take_back(Context&, State&, const Mail&);");
    static_assert(
        requires { &G::accepts; },
        "Any game on the server can post, so a game with mail checks `from.game` in: static Status "
        "accepts(const Content&, const State&, const Mail&, const Sender& from);");
    MailTable table{.body = kRootOf<Mail>};
    table.accepts = [](const void* content, const void* state, const void* body, const Sender* from,
                       Output why) {
      return deliver(G::accepts(as<Content>(content), as<State>(state), as<Mail>(body), *from),
                     nullptr, why);
    };
    table.receive = [](const Acting* acting, const void* body, const Sender* from) {
      static_assert(std::is_void_v<decltype(act(acting, G::receive, as<Mail>(body), *from))>,
                    "`receive` cannot refuse; `accepts` can.");
      act(acting, G::receive, as<Mail>(body), *from);
    };
    table.take_back = [](const Acting* acting, const void* body) {
      act(acting, G::take_back, as<Mail>(body));
    };
    return table;
  }

 private:
  using Content = typename G::Content;
  using State = typename G::State;

  template <class T>
  static const T& as(const void* object) {
    return *static_cast<const T*>(object);
  }

  template <class Function, class... More>
  static auto act(const Acting* acting, Function function, const More&... more) {
    ContextOf<G> context = context_of<G>(*acting);
    return function(context, *static_cast<State*>(acting->state), more...);
  }

  static constexpr void add_seating(RoomTable& table) {
    if constexpr (requires { &G::start_room; }) {
      table.start = [](const void* content, const void* setup, Secret secret, void* state,
                       Output why) {
        return deliver(G::start_room(as<Content>(content), as<typename G::Setup>(setup), secret),
                       state, why);
      };
    }
    if constexpr (requires { typename G::Brought; }) {
      table.brought = kRootOf<typename G::Brought>;
      table.join = [](const Acting* acting, const void* brought, Output why) {
        return deliver(act(acting, G::join, as<typename G::Brought>(brought)), nullptr, why);
      };
    } else if constexpr (requires { &G::join; }) {
      table.join = [](const Acting* acting, const void* /*brought*/, Output why) {
        return deliver(act(acting, G::join), nullptr, why);
      };
    }
    if constexpr (requires { &G::leave; })
      table.leave = [](const Acting* acting) { act(acting, G::leave); };
    if constexpr (requires { &G::close; })
      table.close = [](const Acting* acting) { act(acting, G::close); };
  }

  static constexpr void add_looks(RoomTable& table) {
    if constexpr (requires { &G::view; }) {
      table.view_data = kRootOf<typename G::View>;
      table.view = [](const void* content, const void* state, uint32_t seat, void* view) {
        *static_cast<typename G::View*>(view) =
            G::view(as<Content>(content), as<State>(state), seat);
      };
    }
    if constexpr (requires { &G::deadline; }) {
      table.deadline = [](const void* content, Subject save, int64_t* tick) {
        const std::optional<Tick> due = G::deadline(as<Content>(content), saved<State>(save));
        *tick = due.value_or(Tick{}).count;
        return due.has_value();
      };
    }
    if constexpr (!kClientOnly && requires { &G::results; }) {
      table.results = [](const void* content, const void* state, uint32_t seat, Output out) {
        out.write(encode(Scores{G::results(as<Content>(content), as<State>(state), seat)}));
      };
    }
    if constexpr (!kClientOnly && requires { &G::seat_picture; }) {
      table.seat_picture = [](const void* content, const void* view, const HeardEvent* heard,
                              size_t count, Output telling) {
        telling.write(encode(G::seat_picture(as<Content>(content), as<typename G::View>(view),
                                             timed<typename G::Event>(heard, count))));
      };
    }
    if constexpr (!kClientOnly && requires { &G::seat_bot; }) {
      table.bot = [](const void* content, Subject save, uint32_t seat, uint64_t seed, uint64_t move,
                     void* command, int64_t* wait) {
        return make_bot_move<typename G::Command>(seed, move, command, wait, [&](Dice& dice) {
          return G::seat_bot(as<Content>(content), saved<State>(save), seat, dice);
        });
      };
    }
  }
};

}  // namespace reprise::detail
