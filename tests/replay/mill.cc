#include "tests/replay/mill.h"

#include "replay/run/verify.h"
#include "sim/kernel/game/make_table.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise::mill {
namespace {

struct GoodKind {
  static constexpr uint32_t kIndex = 0;
  static constexpr const char* kName = "good";
};

struct Content {
  Catalog catalog;
  IdMap<GoodKind, int64_t> price;
};
REPRISE_FIELDS(Content, "What there is to make.", (1, catalog), (2, price));

struct Setup {};
REPRISE_FIELDS(Setup, "Nothing.");

struct State {
  int64_t coins = 0;
  IdMap<GoodKind, int64_t> bank;
  Id<GoodKind> working;
  Fixed wheel;
  InlineList<int32_t, 1> scraps;
};
REPRISE_FIELDS(State, "A mill.", (1, coins), (2, bank), (3, working), (4, wheel), (5, scraps));

struct Work {
  Id<GoodKind> good;
};
REPRISE_FIELDS(Work, "Makes a good from now on.", (1, good));

struct Sell {
  Id<GoodKind> good;
  int32_t qty = 0;
};
REPRISE_FIELDS(Sell, "Turns goods into coins.", (1, good), (2, qty));

struct Grant {
  int32_t coins = 0;
};
REPRISE_FIELDS(Grant, "Server only.", (1, coins));

using Command = std::variant<Work, Sell, Grant>;
REPRISE_ONE_OF(Command, "What can be done.", (1, work), (2, sell), (3, grant));

struct Made {
  Id<GoodKind> good;
};
REPRISE_FIELDS(Made, "One more of a good.", (1, good));

using Event = std::variant<Made>;
REPRISE_ONE_OF(Event, "What happens.", (1, made));

Fault planted = Fault::kNone;
int64_t hidden = 0;

constexpr int64_t kTicksPerGood = 10;
constexpr Fixed kTurn{Fixed::kOne / 4};

struct Game {
  using Content = mill::Content;
  using Setup = mill::Setup;
  using State = mill::State;
  using Command = mill::Command;
  using Event = mill::Event;
  using Context = reprise::Context<Content, Event>;

  static constexpr GameInfo kInfo{
      .name = "mill", .clock = Clock::kAlwaysOn, .ticks_per_second = 10, .keyframe_ticks = 120};

  static Content load(ContentReader& files) {
    Content content;
    const std::vector<Place> goods = files.required("goods.json").members();
    std::vector<std::string> names;
    names.reserve(goods.size());
    for (const Place& good : goods) names.emplace_back(good.key());
    content.catalog.define(GoodKind::kIndex, names);
    content.catalog.fit(content.price);
    for (const Place& good : goods)
      content.price[content.catalog.find<GoodKind>(good.key())] = good.integer(0, 1000);
    return content;
  }

  static Result<State> start(const Content& content, const Setup& /*setup*/, uint64_t /*seed*/) {
    State state;
    content.catalog.fit(state.bank);
    return state;
  }

  static Status validate(const Content& /*content*/, Saved<State> save) {
    return save.state.coins < 0 ? fail("coins is below zero") : Status();
  }

  static Status apply(Context& context, State& state, const Command& command) {
    if (const auto* work = std::get_if<Work>(&command)) state.working = work->good;
    if (const auto* grant = std::get_if<Grant>(&command)) state.coins += grant->coins;
    const auto* sell = std::get_if<Sell>(&command);
    if (sell == nullptr) return {};
    if (!sell->good || context.content.price[sell->good] == 0) return fail("nobody buys that");
    if (sell->qty < 1 || sell->qty > state.bank[sell->good]) return fail("there are too few");
    state.bank[sell->good] -= sell->qty;
    state.coins += sell->qty * context.content.price[sell->good];
    return {};
  }

  static void go_wrong(const Context& context, State& state) {
    const auto on = [&](Fault fault, int64_t tick) {
      return planted == fault && context.tick == Tick{tick};
    };
    if (on(Fault::kUnsaved, 40)) state.scraps[0] = 7;  // Past the list's end.
    if (on(Fault::kUnsaved, 41)) state.coins += state.scraps[0];
    if (on(Fault::kStatic, 25)) state.coins += ++hidden;
    if (planted == Fault::kRollback) hidden = on(Fault::kRollback, 1) ? 1 : hidden + 1;
    if (on(Fault::kRollback, 30)) state.coins += hidden;
    if (on(Fault::kListening, 50) && context.hears(Listening::kAll)) ++state.coins;
    if (on(Fault::kOffByOne, 137)) state.wheel += kTurn;
  }

  static void step(Context& context, State& state) {
    if (planted != Fault::kNone) go_wrong(context, state);
    if (!state.working) return;
    state.wheel += kTurn;
    if (context.tick.count % kTicksPerGood != 0) return;
    ++state.bank[state.working];
    context.emit(Made{state.working});
  }

  static void advance(Context& context, State& state, Tick count) {
    const Tick last = context.tick + count;
    while (planted != Fault::kNone && context.tick < last) {
      ++context.tick;
      step(context, state);
      if (planted == Fault::kFastPath && context.tick == Tick{77}) ++state.coins;
    }
    if (!state.working) return;
    state.wheel += Fixed{kTurn.raw * (last - context.tick).count};
    state.bank[state.working] +=
        (last.count / kTicksPerGood) - (context.tick.count / kTicksPerGood);
  }

  static BotMove<Command> bot(const Content& content, Saved<State> save, Dice& dice) {
    const auto good = Id<GoodKind>::at(dice.pick(content.price.size()));
    const bool sells = save.state.bank[good] > 0 && dice.one_in(2);
    return {sells ? Command(Sell{good, 1}) : Command(Work{good}), Tick{dice.between(1, 9)}};
  }

  static Tick cap(const Content& /*content*/, const State& /*state*/) { return Tick{36'000}; }
  static bool is_server_command(const Command& c) { return std::holds_alternative<Grant>(c); }
  static bool finished(const State& state) { return state.coins >= 6; }
  static std::vector<Score> scores(const Content& /*content*/, Saved<State> save) {
    return {{"coins", save.state.coins}};
  }
};

}  // namespace

Planted::Planted(Fault fault) { planted = fault; }
Planted::~Planted() { planted = Fault::kNone; }

const GameTable& table() {
  static constexpr std::array kFiles = {
      FileSlice{Slice::of("goods.json"), Slice::of(R"({"ore": 3, "wool": 5})")}};
  static constexpr GameTable kTable = make_table<Game>(kFiles);
  return kTable;
}

Script usual_script() { return {{0, kWorkOre}, {130, kSellOre}, {200, kWorkWool}}; }

std::string command_bytes(std::string_view json) {
  return must(json_to_bytes(kTypeOf<Command>, must(parse_json(json))));
}

CommandLog log_of(const Script& script) {
  CommandLog log;
  for (const auto& [tick, json] : script)
    log.commands.push_back({Tick{tick}, {command_bytes(json)}});
  return log;
}

std::string listed(const std::vector<Difference>& fields) {
  std::string text;
  for (const Difference& field : fields)
    text += cat(text.empty() ? "" : ", ", field.path, ' ', field.left, ' ', field.right);
  return text;
}

std::string listed(const std::vector<Moment>& moments) {
  std::string text;
  for (const Moment& moment : moments)
    text += cat(text.empty() ? "" : ", ", moment.tick.count, ' ', moment.text);
  return text;
}

Referee::Referee() { must(library.add_game(table())); }

PackRef Referee::pack(std::string_view goods, std::string_view renames) const {
  return must(
      load_pack(builtin()->rules,
                {{"goods.json", {std::string(goods)}}, {"renamed.json", {std::string(renames)}}},
                ContentSource::kFolder));
}

Save Referee::fresh(PackRef pack) const {
  return must(
      must(Runner::start(pack ? std::move(pack) : builtin(), 1, "", {}, budget)).snapshot());
}

Runner Referee::open(Save save, PackRef pack) const {
  return must(Runner::open(pack ? std::move(pack) : must(library.pack_of(save)), save, budget));
}

std::string Referee::record(const Script& script, int64_t last_tick, Recording how,
                            const PackRef& pack) const {
  return record_from(fresh(pack), script, last_tick, std::move(how), pack);
}

std::string Referee::record_from(const Save& start, const Script& script, int64_t last_tick,
                                 Recording how, const PackRef& pack) const {
  Runner runner = open(start, pack);
  Recorder recorder(runner, start, std::move(how));
  play_script(runner, script, last_tick);
  return must(recorder.finish(runner));
}

Result<Checked> Referee::check(std::string_view bytes) const {
  return with(bytes, [](const Replay& replay) { return reprise::check(replay); });
}

std::string Referee::doubts(std::string_view bytes) const {
  const JudgedReplay judged = must(
      with(bytes, [](const Replay& replay) { return judge_replay(replay, {.untrusted = true}); }));
  REQUIRE_FALSE(judged.checked.divergence);
  return join(judged.doubts, "; ");
}

void play_script(Runner& runner, const Script& script, int64_t last_tick) {
  size_t next = 0;
  if (const auto refusal = must(play_log(runner, log_of(script), next, Tick{last_tick}, true)))
    throw std::runtime_error(refusal->reason);
  must(runner.run_to(Tick{last_tick}));
}

std::string value_at(const Save& save, std::string_view path) {
  const std::vector<Difference> fields =
      flatten(kTypeOf<State>, must(value_from_bytes(kTypeOf<State>, save.state->data)));
  const auto found = std::ranges::find(fields, path, &Difference::path);
  return found == fields.end() ? "0" : found->right;
}

}  // namespace reprise::mill
