// The dealings under rules that are not this build's own, and on stores that began without them.
#include <deque>

#include "service/games/idle/save_view.h"
#include "service/register/opening.h"
#include "tests/service/games/idle/hill.h"
#include "tests/support/builtin_table.h"

namespace reprise::test {
namespace {

// Version 77 of the idle game: the built-in rules, under descriptions that a test may change.
struct IdlePlugin {
  IdlePlugin() {
    must(sim.add_builtin_games());
    table = builtin_table("idle");
    table.info.rules_version = 77;
  }

  // Puts a copy in the place of a type, and returns the copy's fields.
  std::span<Field> edit(const Type*& type) {
    std::vector<Field>& copied = fields.emplace_back(type->fields().begin(), type->fields().end());
    Type& copy = types.emplace_back(*type);
    copy.first_field = copied.data();
    type = &copy;
    return copied;
  }
  Field& edit(const Type*& type, std::string_view name) {
    const std::span<Field> all = edit(type);
    return *std::ranges::find(all, name, &Field::name);
  }

  Status open() {
    must(sim.library.add_game(table));
    REPRISE_TRY(open_register(sim, builtin_extensions(), store.connector(), {}, methods));
    return {};
  }

  std::deque<std::vector<Field>> fields;
  std::deque<Type> types;
  GameTable table;
  TempStore store{Dialect::kSqlite};
  Simulator sim;
  Methods methods;
};

TEST_CASE_METHOD(IdlePlugin, "A plug-in whose bytes the dealings would misread is refused") {
  std::string cause;
  SECTION("a field has moved") {
    edit(table.state.type, "account").number = 22;
    cause = "its state has no account as field 21";
  }
  SECTION("a field has another type") {
    edit(edit(table.state.type, "ring").type, "owed").type = &kTypeOf<uint64_t>;
    cause = "its state.ring.owed is of another type";
  }
  SECTION("a total has another meaning") {
    edit(edit(table.state.type, "stats").type, "bouts").name = "duels";
    cause = "its state.stats has no bouts as field 15";
  }
  SECTION("an event is gone") {
    edit(table.event.type, "bought_in").name = "bought_out";
    cause = "its event has no bought_in as field 18";
  }
  SECTION("a command has another shape") {
    edit(table.command.type, "pay_out").type = &kTypeOf<idle::Grant>;
    cause = "its command.pay_out has no number as field 1";
  }
  SECTION("it cannot fight") {
    table.fighter = nullptr;
    cause = "it has no fighter";
  }
  CHECK_THAT(why(open()), Contains("version 77") && Contains(cause));
  CHECK(must(stored_version(*store.connect())) == 0);
}

TEST_CASE("A plug-in may change what the dealings do not read, and its players deal as others do") {
  IdlePlugin plugin;
  plugin.edit(plugin.table.state.type, "slab").name = "trophies";
  plugin.edit(plugin.table.event.type, "levelled").name = "rose";
  must(plugin.open());

  Hill hill(GENERATE(dialects()));
  for (Replica& replica : hill.replicas) must(replica.sim.library.add_game(plugin.table));
  for (const char* player : {"ada", "bob"}) hill.add(player);
  REQUIRE(hill.head_of("ada").rules_version() == 77);
  hill.send("ada", R"({"grant": {"coins": 50}})");
  hill.play("ada");
  hill.play("ada", {buy_in(30)});
  CHECK(hill.table("ada").chips() == 30);
  must(hill.call_out("ada", "bob"));
  hill.play("bob");
  CHECK(hill.figure("bob", "stats.bouts") == 1);
  CHECK(hill.faults() == "");
}

TEST_CASE("A view of a save holds what the whole state does") {
  Hill hill(Dialect::kSqlite);
  hill.add("ada");
  hill.gather({"ada"});
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Device device(hill, "ada", hill.head_of("ada"));
    hill.now += kHour;
    device.let_bot_play(seed);
    if (seed % 5 == 4) hill.send("ada", R"({"revoke": {"coins": 100000}})");
    const Save save = must(decode<Save>(device.commit().head().save().data()));
    const PackRef pack = must(hill.library().pack_of(save));
    const auto whole = must(decode<idle::State>(save.state->data, pack->catalog));
    const dealings::StateView view = must(dealings::SaveView::of(*pack, save.state->data)).state;
    const dealings::StateView expected{whole.xp_tenths, whole.worn, whole.hall,
                                       whole.wheel,     whole.ring, whole.account};
    CHECK(encode(view, pack->catalog) == encode(expected, pack->catalog));
    CHECK(view.debt() == idle::debt_of(whole));
    const dealings::StatsView stats{whole.stats.bought_in, whole.stats.cashed_out,
                                    whole.stats.bouts, whole.stats.bouts_won};
    CHECK(encode(must(dealings::StatsView::of(save.state->data))) == encode(stats));
  }
}

TEST_CASE("Players who were made without the dealings are given accounts when those arrive") {
  Rig before(GENERATE(dialects()));
  auto create = before.request_for<v1::CreatePlayerRequest>("ada");
  create.set_game("idle");
  create.clear_request_id();
  must(before.call<v1::CreatePlayerResponse>(create));
  Hill hill(GENERATE(dialects()));
  must(copy_store(before.store.connector(StoreAccess::kRead), hill.store.connector(),
                  schema_of(builtin_extensions())));
  // As a server does when it starts on the copy.
  Replica started;
  must(started.sim.add_builtin_games());
  must(open_register(started.sim, builtin_extensions(), hill.store.connector(), {},
                     started.methods));
  hill.send("ada", R"({"grant": {"coins": 50}})");
  hill.play("ada");
  hill.play("ada", {buy_in(30)});
  CHECK(hill.table("ada").chips() == 30);
  CHECK(hill.faults() == "");
}

}  // namespace
}  // namespace reprise::test
