// Commits that claim a hash, and replies that leave the state out.
#include "replay/rules/forms.h"
#include "sim/kernel/base/hash.h"
#include "tests/service/register/harness.h"

namespace reprise::test {
namespace {

// A register that seals, and a commit of a minute's mining that asks for no state.
struct Frugal {
  Frugal(Dialect dialect, bool by_hash) : rig(dialect) {
    const KeyFiles key = generate_key();
    for (Replica& replica : rig.replicas) must(replica.sim.keys.set_secret(key.secret));
    Device device(rig, "ada", rig.create("ada"));
    device.give(kMine);
    rig.now += kMinute;
    device.wait();
    claimed = must(device.runner().snapshot());
    request = device.commit_request();
    request.set_omit_known_state(true);
    if (!by_hash) return;
    Save claim;
    claim.tick = claimed.tick;
    claim.state_hash = to_hex(hash_bytes(claimed.state.value().data));
    request.mutable_claim()->set_data(encode(claim));
    request.set_content_hash(claimed.content_hash);
    request.set_rules_version(claimed.rules_version);
  }

  // On one replica and then, as a retry, on the other.
  v1::CommitSaveResponse commit() {
    const auto reply = must(rig.call<v1::CommitSaveResponse>(request));
    CHECK(must(rig.call<v1::CommitSaveResponse>(request)).SerializeAsString() ==
          reply.SerializeAsString());
    return reply;
  }

  Rig rig;
  Save claimed;
  v1::CommitSaveRequest request;
};

TEST_CASE("an accepted state is left out, and with it put back the head is the stored one") {
  const Dialect dialect = GENERATE(dialects());
  Frugal frugal(dialect, GENERATE(false, true));
  Rig& rig = frugal.rig;
  const v1::CommitSaveResponse reply = frugal.commit();
  CHECK(reply.verdict() == v1::VERDICT_ACCEPTED);
  REQUIRE(reply.head().state_omitted());
  Save save = must(decode<Save>(reply.head().save().data()));
  CHECK(!save.state);

  save.state = frugal.claimed.state;
  v1::Head whole = reply.head();
  whole.mutable_save()->set_data(encode(save));
  whole.clear_state_omitted();
  CHECK(whole.SerializeAsString() == rig.head_of("ada").SerializeAsString());
  CHECK(must(rig.replicas[0].sim.keys.check(*must(rig.library().rules("idle")), save)));

  // A retry gets its own head, though the player has gone on.
  Device later(rig, "ada", whole);
  later.give(kSellOre);
  CHECK(later.commit().verdict() == v1::VERDICT_ACCEPTED);
  CHECK(frugal.commit().SerializeAsString() == reply.SerializeAsString());
}

TEST_CASE("a state is left out of a head in JSON too") {
  Frugal frugal(GENERATE(dialects()), true);
  frugal.request.set_reply_form(v1::PAYLOAD_FORM_JSON);
  const v1::Head head = frugal.commit().head();
  REQUIRE(head.state_omitted());
  CHECK(must(parse_json(head.save().json())).find("state") == nullptr);
  Save save = must(save_from_json(frugal.rig.library(), head.save().json()));
  save.state = frugal.claimed.state;
  CHECK(encode(save) == frugal.rig.head_of("ada").save().data());
}

TEST_CASE("a state that is not the one claimed is sent") {
  const Dialect dialect = GENERATE(dialects());
  Frugal frugal(dialect, GENERATE(false, true));
  Rig& rig = frugal.rig;
  SECTION("after a server command") {
    must(rig.call<v1::SendServerCommandResponse>(
        rig.send_request("ada", R"({"grant": {"coins": 100}})")));
    CHECK(frugal.commit().server_commands_size() == 1);
  }
  SECTION("after a mismatch") {
    frugal.request.mutable_log()->set_data("");
    CHECK(frugal.commit().verdict() == v1::VERDICT_MISMATCH);
  }
  SECTION("when the commit is stale") {
    must(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada")));
    CHECK(frugal.commit().outcome() == v1::COMMIT_OUTCOME_STALE);
  }
  const v1::Head head = frugal.commit().head();
  CHECK(!head.state_omitted());
  CHECK(head.save().data() == rig.head_of("ada").save().data());
}

}  // namespace
}  // namespace reprise::test
