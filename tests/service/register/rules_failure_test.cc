// A replica whose rules fail, at each of their calls in turn.
#include "tests/service/register/harness.h"
#include "tests/support/builtin_table.h"
#include "tests/support/stateless_backend.h"

namespace reprise::test {
namespace {

class FailingReplica {
 public:
  explicit FailingReplica(Rig& rig) : rig_(rig) {
    must(replica_.sim.library.add_game(
        std::make_unique<StatelessBackend>(builtin_table("idle"), calls_)));
    replica_.sim.clock = [&rig] { return rig.now.load(); };
    add_simulator_methods(replica_.sim, builtin_extensions(), replica_.methods);
    replica_.reg = must(open_register(replica_.sim, builtin_extensions(), rig.store.connector(), {},
                                      replica_.methods));
  }

  // Of the attempt that worked.
  [[nodiscard]] int64_t call_count() const { return calls_.count; }

  // Every attempt in which the rules fail must say so, and store nothing.
  template <class Attempt>
  auto until_it_works(Attempt attempt) {
    const std::string before = stored();
    for (int64_t failing = 0;; ++failing) {
      INFO("call " << failing);
      calls_ = {.failing = failing};
      auto result = attempt(*replica_.reg);
      if (calls_.count <= failing) {
        REQUIRE(failing > 0);
        return must(std::move(result));
      }
      REQUIRE((code_of(result) == ErrorCode::kRulesFailed));
      REQUIRE(stored() == before);
    }
  }

  template <class Response>
  Response call(const Message& request) {
    INFO(request.GetTypeName());
    return until_it_works([&](Register& /*reg*/) -> Result<Response> {
      Response reply;
      REPRISE_TRY(LocalBackend(replica_.methods, replica_.pool).call(request, reply));
      return reply;
    });
  }

 private:
  std::string stored() {
    std::string counts;
    const std::unique_ptr<Sql> sql = rig_.store.connect();
    for (const char* table : {"history", "failed_claims", "server_commands", "packs", "requests"})
      counts += cat(must(sql->number(cat("SELECT COUNT(*) FROM ", table))), ' ');
    return counts;
  }

  Rig& rig_;
  Calls calls_;
  Replica replica_;
};

TEST_CASE("a failure of the rules costs a player nothing, and is no finding against them") {
  Rig rig(Dialect::kSqlite, {}, builtin_extensions());
  FailingReplica failing(rig);
  const auto commit = [&](const v1::CommitSaveRequest& request) {
    return failing.call<v1::CommitSaveResponse>(request);
  };
  const auto mining_device = [&] {
    Device device(rig, "ada", rig.head_of("ada"));
    device.give(kMine);
    rig.now += 10 * kSecond;
    device.wait();
    return device;
  };

  auto create = rig.request_for<v1::CreatePlayerRequest>("ada");
  create.set_game("idle");
  failing.call<v1::CreatePlayerResponse>(create);

  const v1::CommitSaveRequest honest = mining_device().commit_request();
  CHECK(commit(honest).verdict() == v1::VERDICT_ACCEPTED);
  // One opens the save, one gives the order on its own tick, and one plays on from there.
  CHECK(failing.call_count() == 3);
  CHECK(commit(honest).verdict() == v1::VERDICT_ACCEPTED);

  failing.call<v1::SendServerCommandResponse>(
      rig.send_request("ada", R"({"grant": {"items": [{"item": "copper-ore", "qty": 1}]}})"));
  Device forger = mining_device();
  forger.give(kSellOre);
  forger.log().commands.pop_back();
  const v1::CommitSaveResponse forged = commit(forger.commit_request());
  CHECK(forged.verdict() == v1::VERDICT_MISMATCH);
  CHECK(forged.server_commands_size() == 1);

  Device outdated = mining_device();
  const auto patch = failing.call<v1::PutContentResponse>(
      rig.patch_request("rocks.json", R"("xp": 20)", R"("xp": 21)"));
  v1::ActivateContentRequest fix = rig.activate_request(patch.content_hash());
  fix.set_fix(true);
  must(rig.call<v1::ActivateContentResponse>(fix));
  const v1::CommitSaveResponse moved = commit(outdated.commit_request());
  CHECK(moved.outcome() == v1::COMMIT_OUTCOME_UPDATE_REQUIRED);
  CHECK(moved.head().content_hash() == patch.content_hash());

  rig.now += kHour;
  failing.call<v1::CatchUpResponse>(rig.catch_up_request("ada"));
  auto restore = rig.request_for<v1::RestorePlayerRequest>("ada");
  restore.set_counter(1);
  failing.call<v1::RestorePlayerResponse>(restore);

  CHECK(
      failing.until_it_works([](Register& reg) { return audit_player(reg, "ada"); }).fault.empty());
  CHECK(failing.until_it_works([](Register& reg) { return reg.audit_game_tables(); }).empty());
  CHECK(rig.claims(v1::CLAIM_KIND_FAILED).size() == 1);
}

}  // namespace
}  // namespace reprise::test
