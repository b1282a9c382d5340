// A game small enough to work by hand, into which a test can plant a fault.
//
// While the mill works a good, its wheel turns 0.25 a tick, and every tenth tick makes one of that
// good. Ore sells for 3 and wool for 5. It runs 10 ticks a second with a cap of an hour, and its
// replays have a hash every 10 ticks and a keyframe every 120.
#pragma once

#include "replay/analysis/trust.h"
#include "replay/file/recorder.h"
#include "reprise/testing.h"
#include "tests/support/catch.h"

namespace reprise::mill {

using Catch::Contains;
using test::must;
using test::why;

enum class Fault : uint8_t {
  kNone,
  kUnsaved,    // Tick 41 pays coins from memory that the save leaves out.
  kStatic,     // Tick 25 pays coins from a static that is never reset.
  kRollback,   // Tick 30 pays coins from a static that a new game resets.
  kFastPath,   // `advance` pays a coin on tick 77.
  kListening,  // Tick 50 pays a coin if anyone is listening.
  kOffByOne,   // The wheel turns twice on tick 137.
};

// The rules have this fault for as long as the object lives.
class Planted {
 public:
  explicit Planted(Fault fault);
  Planted(const Planted&) = delete;
  Planted& operator=(const Planted&) = delete;
  ~Planted();
};

const GameTable& table();

inline constexpr std::string_view kWorkOre = R"({"work": {"good": "ore"}})";
inline constexpr std::string_view kWorkWool = R"({"work": {"good": "wool"}})";
inline constexpr std::string_view kSellOre = R"({"sell": {"good": "ore", "qty": 2}})";
inline constexpr std::string_view kPayout = R"({"grant": {"coins": 100}})";

using Script = std::vector<std::pair<int64_t, std::string_view>>;

// Works ore from tick 0, sells two on tick 130, and works wool from tick 200.
Script usual_script();
std::string command_bytes(std::string_view json);
CommandLog log_of(const Script& script);

// "path left right" for each, joined by commas.
std::string listed(const std::vector<Difference>& fields);
std::string listed(const std::vector<Moment>& moments);

// A process that knows the mill and its built-in pack.
struct Referee {
  Library library;
  Budget budget;

  Referee();

  [[nodiscard]] PackRef builtin() const { return must(library.packs_of(*library.games()[0]))[0]; }
  // A pack that the library is not told of.
  [[nodiscard]] PackRef pack(std::string_view goods, std::string_view renames = "{}") const;

  [[nodiscard]] Save fresh(PackRef pack = nullptr) const;
  [[nodiscard]] Runner open(Save save, PackRef pack = nullptr) const;
  [[nodiscard]] std::string record(const Script& script, int64_t last_tick, Recording how = {},
                                   const PackRef& pack = nullptr) const;
  [[nodiscard]] std::string record_from(const Save& start, const Script& script, int64_t last_tick,
                                        Recording how = {}, const PackRef& pack = nullptr) const;

  // Calls `use` with the bytes as a Replay.
  template <class Use>
  auto with(std::string_view bytes, Use use) const -> decltype(use(std::declval<Replay>())) {
    REPRISE_LET(const ReplayFile file, ReplayFile::open(bytes));
    return use(Replay{file, library, budget});
  }
  [[nodiscard]] Result<Checked> check(std::string_view bytes) const;
  // Why a stranger's replay, which must run again, is not believed.
  [[nodiscard]] std::string doubts(std::string_view bytes) const;
};

// Plays a script, server commands too, and then on to `last_tick`.
void play_script(Runner& runner, const Script& script, int64_t last_tick);

// One value of a state, as `show` prints it. A map's entry that is left out is "0".
std::string value_at(const Save& save, std::string_view path);

}  // namespace reprise::mill
