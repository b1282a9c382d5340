#include "replay/rules/library.h"

#include <thread>

#include "sim/kernel/game/make_table.h"
#include "tests/support/catch.h"

namespace reprise {
namespace {

struct Blank {};
REPRISE_FIELDS(Blank, "Nothing.");
struct BlankContent {
  Catalog catalog;
};
REPRISE_FIELDS(BlankContent, "None.", (1, catalog));
using BlankChoice = std::variant<Blank>;
REPRISE_ONE_OF(BlankChoice, "None.", (1, blank));

struct BlankGame {
  using Content = BlankContent;
  using Setup = Blank;
  using State = Blank;
  using Command = BlankChoice;
  using Event = BlankChoice;
  using Context = reprise::Context<Content, Event>;

  static constexpr GameInfo kInfo{.name = "blank", .clock = Clock::kNone, .keyframe_ticks = 1};

  static Content load(ContentReader& /*files*/) { return {}; }
  static Result<State> start(const Content& /*content*/, const Setup& /*setup*/,
                             uint64_t /*seed*/) {
    return State{};
  }
  static Status validate(const Content& /*content*/, Saved<State> /*save*/) { return {}; }
  static Status apply(Context& /*context*/, State& /*state*/, const Command& /*command*/) {
    return {};
  }
  static void step(Context& /*context*/, State& /*state*/) {}
  static BotMove<Command> bot(const Content& /*content*/, Saved<State> /*save*/, Dice& /*dice*/) {
    return {};
  }
};

TEST_CASE("a library grows while it is read, and rules come together with their packs") {
  constexpr uint32_t kVersions = 20;
  std::vector<GameTable> tables(kVersions, make_table<BlankGame>({}));
  const std::string_view game = tables[0].info.name;
  Library library;
  std::atomic<int> faults = 0;
  const auto read = [&] {
    for (uint32_t newest = 0; newest < kVersions; std::this_thread::yield()) {
      const Result<PackRef> pack = library.pack(game);
      if (!pack) continue;
      const uint32_t version = (*pack)->rules.info().rules_version;
      if (version < std::exchange(newest, version) || (*pack)->source != ContentSource::kFolder)
        ++faults;
    }
  };
  {
    const std::jthread first(read);
    const std::jthread second(read);
    for (uint32_t i = 0; i < kVersions; ++i) {
      tables[i].info.rules_version = i + 1;
      Library latecomer;
      CHECK(latecomer.add_game(tables[i]));
      CHECK(latecomer.add_content(game, {}));
      const Status added = library.add_all(std::move(latecomer));
      CHECK(added);
    }
  }
  CHECK(faults == 0);
  CHECK(library.versions_of(game).size() == kVersions);
}

}  // namespace
}  // namespace reprise
