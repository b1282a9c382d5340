#include "tests/service/games/idle/hill.h"

namespace reprise::test {
namespace {

// The tables in which any value holds this text.
std::string tables_holding(Hill& hill, std::string_view text) {
  const std::unique_ptr<Sql> sql = hill.store.connect();
  std::vector<std::string> names;
  const Schema schema = schema_of(builtin_extensions());
  for (const TableOutline& table : schema.tables_at(schema.newest())) {
    bool holds = false;
    must(sql->run(cat("SELECT * FROM ", table.name), {}, [&](Row row) {
      for (const Datum& cell : row) holds = holds || cell.bytes.find(text) != std::string::npos;
    }));
    if (holds) names.emplace_back(table.name);
  }
  return join(names, " ");
}

TEST_CASE(
    "A deleted player's name is in no row, whether a settlement has landed, waits or is landing") {
  Hill hill(GENERATE(dialects()));
  for (const char* player : {"landed", "waiting", "landing", "Vanishing", "Staying"})
    hill.add(player);
  hill.send("Vanishing", R"({"grant": {"items": [{"item": "copper-sword", "qty": 9}]}})");
  for (const char* player : {"landed", "waiting", "landing"}) {
    hill.now += 4 * kHour;
    hill.play("Vanishing");
    if (hill.text("Vanishing", "worn.weapon") != "copper-sword")
      hill.play("Vanishing", {R"({"equip": {"item": "copper-sword"}})"});
    must(hill.call_out(player, "Vanishing"));
  }
  hill.send("landed", R"({"grant": {"items": [{"item": "copper-sword", "qty": 9}]}})");
  hill.play("landed");
  if (hill.text("landed", "worn.weapon") != "copper-sword")
    hill.play("landed", {R"({"equip": {"item": "copper-sword"}})"});
  must(hill.call_out("Staying", "landed"));
  hill.play("landed");

  // With its own `now`, a commit first looks at the clock once it has played, and before it writes.
  v1::CommitSaveRequest landing = hill.commit_of("landing", {});
  set_millis(*landing.mutable_now(), hill.now);
  bool is_deleted = false;
  for (Replica& replica : hill.replicas) {
    replica.sim.clock = [&] {
      if (!std::exchange(is_deleted, true)) hill.remove("Vanishing");
      return hill.now.load();
    };
  }
  CHECK(must(hill.call<v1::CommitSaveResponse>(landing)).server_commands_size() == 1);
  CHECK(tables_holding(hill, "Vanishing") == "");

  hill.play("waiting");
  for (const char* player : {"waiting", "landing"}) CHECK(hill.figure(player, "stats.bouts") == 1);
  auto list = hill.request_for<v1::ListServerCommandsRequest>("landed");
  CHECK_THAT(must(hill.call<v1::ListServerCommandsResponse>(list)).SerializeAsString(),
             Contains("Staying"));
  CHECK(hill.faults() == "");
  CHECK(hill.audit() == "");
}

}  // namespace
}  // namespace reprise::test
