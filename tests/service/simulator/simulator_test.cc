// The Simulator, through a real server.
#include <grpc/status.h>

#include <map>
#include <set>
#include <sstream>
#include <thread>

#include "replay/rules/forms.h"
#include "service/rpc/streamed_request.h"
#include "service/simulator/batch.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/service/loopback.h"
#include "tests/support/files.h"

namespace reprise::test {
namespace {

TEST_CASE_METHOD(Loopback, "the committed logs verify, and report their finishing ticks") {
  const auto [game, file, forged] =
      GENERATE(table<std::string, std::string, std::vector<std::string>>({
          {"mossvale",
           "mossvale-quest.jsonl",
           {"world.hero.position.x", "world.hero.hp", "world.hero.items.coin", "world.quest"}},
          {"platformer", "platformer-boss.jsonl", {"hero.position.y", "hero.health", "essence"}},
      }));
  const std::string log = source_file("tests/golden/" + file);
  const int64_t ticks = std::stoll(must(parse_json_lines(log)).back().json.find("tick")->text) + 60;
  const v1::VerifySaveRequest honest = claim(game, log, ticks);
  const v1::VerifySaveResponse reply = must(verify(honest));
  CHECK(reply.verdict() == v1::VERDICT_ACCEPTED);
  REQUIRE(reply.finished());
  const auto score = std::ranges::find(reply.scores(), "finished-tick", &v1::Score::name);
  REQUIRE(score != reply.scores().end());
  CHECK(play(honest.save(), log, score->value()).finished());
  CHECK_FALSE(play(honest.save(), log, score->value() - 1).finished());

  for (const std::string& path : forged) {
    const Save save = must(decode<Save>(honest.claim().data()));
    Json json = must(save_to_json(*must(sim.library.rules(game)), save));
    Json* value = json.find("state");
    std::istringstream keys(path);
    for (std::string key; std::getline(keys, key, '.');) REQUIRE((value = value->find(key)));
    value->text = path == "world.quest" ? "0" : "77";
    value->form = path == "world.quest" ? Json::Form::kNumber : Json::Form::kString;
    v1::VerifySaveRequest request = honest;
    *request.mutable_claim() = json_payload(print_json(json));
    const v1::VerifySaveResponse caught = must(verify(request));
    REQUIRE(caught.mismatches_size() == 1);
    CHECK(caught.mismatches(0).path() == path);
    CHECK(caught.save().data() == reply.save().data());
  }

  v1::VerifySaveRequest hurried = honest;
  hurried.mutable_now()->set_seconds(10);
  const v1::VerifySaveResponse early = must(verify(hurried));
  CHECK(early.verdict() == v1::VERDICT_AHEAD_OF_CLOCK);
  CHECK(early.claimed_tick() == ticks);
  CHECK(early.allowed_tick() == int64_t{10 + 5} * 60);
}

TEST_CASE_METHOD(Loopback, "the committed journey verifies from a new game to Champion") {
  const std::string log = source_file("tests/golden/gen1-champion.jsonl");
  const v1::VerifySaveResponse reply =
      must(verify(claim("gen1", log, std::ranges::count(log, '\n'))));
  CHECK(reply.verdict() == v1::VERDICT_ACCEPTED);
  CHECK(reply.origin() == v1::ORIGIN_FRESH);
  std::map<std::string, int64_t> scores;
  for (const v1::Score& score : reply.scores()) scores[score.name()] = score.value();
  CHECK(scores["badges"] == 8);
  CHECK(scores["championships"] == 1);
}

TEST_CASE_METHOD(Loopback, "a command sent with a catch-up changes nothing that it earns") {
  v1::AdvanceOfflineRequest request;
  *request.mutable_save() = play(new_save("idle"), kMineCopper, 0).save();
  request.set_reply_form(v1::PAYLOAD_FORM_JSON);
  const auto alone = must(call<v1::AdvanceOfflineResponse>(request));
  *request.add_commands() = json_payload(R"({"start": {"activity": "rain-pool"}})");
  *request.add_commands() = json_payload(R"({"grant": {"coins": 5}})");
  const auto switched = must(call<v1::AdvanceOfflineResponse>(request));
  CHECK(switched.ticks() == 36'000);
  CHECK(switched.now().seconds() == 3600);
  CHECK(switched.recap().json() == alone.recap().json());
  CHECK_THAT(switched.recap().json(), Contains("copper-ore"));
  CHECK_THAT(switched.save().json(), Contains(R"("activity":"rain-pool")"));
  REQUIRE(switched.refusals_size() == 1);
  CHECK_THAT(switched.refusals(0).reason(), Contains("only the server"));
}

TEST_CASE_METHOD(Loopback, "one catch-up sent sixteen times at once gets one reply") {
  v1::AdvanceOfflineRequest request;
  *request.mutable_save() = play(new_save("idle"), kMineCopper, 0).save();
  std::vector<v1::AdvanceOfflineResponse> replies(16);
  {
    std::vector<std::jthread> callers;
    callers.reserve(replies.size());
    for (auto& reply : replies)
      callers.emplace_back([&] { static_cast<void>(client->call(request, reply)); });
  }
  CHECK(replies[0].ticks() == 36'000);
  for (const auto& reply : replies)
    CHECK(reply.SerializeAsString() == replies[0].SerializeAsString());
}

TEST_CASE_METHOD(Loopback, "what cannot be judged has its status, its cause and its place") {
  const v1::VerifySaveRequest honest = claim("idle", kMineCopper, 600);
  const auto refused = [&](int status, const std::string& message, auto spoil) {
    v1::VerifySaveRequest request = honest;
    Save save = must(decode<Save>(request.save().data()));
    spoil(request, save);
    if (request.save().has_data()) request.mutable_save()->set_data(encode(save));
    const auto reply = verify(request);
    CHECK_THAT(why(reply), Contains(message));
    CHECK(status_of(reply) == status);
  };
  using Request = v1::VerifySaveRequest;
  refused(GRPC_STATUS_INVALID_ARGUMENT, "save: it is missing",
          [](Request& r, Save&) { r.clear_save(); });
  refused(GRPC_STATUS_INVALID_ARGUMENT, "log: line 2",
          [](Request& r, Save&) { r.mutable_log()->mutable_json()->append("\n{\"tick\": }"); });
  refused(GRPC_STATUS_INVALID_ARGUMENT, "now: it is outside",
          [](Request& r, Save&) { r.mutable_now()->set_seconds(-1); });
  refused(GRPC_STATUS_NOT_FOUND, R"(no game "chess")", [](Request&, Save& s) { s.game = "chess"; });
  refused(GRPC_STATUS_NOT_FOUND, "version 99", [](Request&, Save& s) { s.rules_version = 99; });
  refused(GRPC_STATUS_NOT_FOUND, "0123456789abcdef",
          [](Request&, Save& s) { s.content_hash = "0123456789abcdef"; });
  CHECK(status_of(check("")) == GRPC_STATUS_DATA_LOSS);
  CHECK(status_of(check(play(honest.save(), "", 9).replay().substr(0, 99))) ==
        GRPC_STATUS_DATA_LOSS);
  v1::ResolveBoutRequest bout = worked_bout();
  *bout.mutable_called_save() = new_save("mossvale");
  CHECK(status_of(call<v1::ResolveBoutResponse>(bout)) == GRPC_STATUS_FAILED_PRECONDITION);
  sim.most_ticks = Tick{599};
  refused(GRPC_STATUS_OUT_OF_RANGE, "599 ticks", [](Request&, Save&) {});
}

TEST_CASE_METHOD(Loopback, "each item of a batch has its own status, in order") {
  v1::BatchVerifySavesRequest claims;
  const v1::VerifySaveRequest honest = claim("idle", kMineCopper, 600);
  *claims.add_requests() = honest;
  claims.add_requests();
  (*claims.add_requests() = honest).clear_log();
  const auto judged = must(call<v1::BatchVerifySavesResponse>(claims));
  REQUIRE(judged.results_size() == 3);
  CHECK(judged.results(0).response().SerializeAsString() ==
        must(verify(honest)).SerializeAsString());
  CHECK(judged.results(1).status().code() == GRPC_STATUS_INVALID_ARGUMENT);
  CHECK(judged.results(2).response().verdict() == v1::VERDICT_MISMATCH);

  v1::BatchAdvanceOfflineRequest absences;
  absences.add_requests();
  *absences.add_requests()->mutable_save() = honest.claim();
  const auto caught = must(call<v1::BatchAdvanceOfflineResponse>(absences));
  CHECK(caught.results(0).status().message() == "save: it is missing");
  CHECK(caught.results(1).response().ticks() == 36'000 - 600);
  while (absences.requests_size() <= kLargestBatch) absences.add_requests();
  CHECK(status_of(call<v1::BatchAdvanceOfflineResponse>(absences)) == GRPC_STATUS_OUT_OF_RANGE);
}

TEST_CASE_METHOD(Loopback, "going past the last tick is out of range") {
  v1::SimulateRequest request;
  *request.mutable_save() = new_save("idle");
  request.set_ticks(kLastTick.count + 1);
  CHECK(status_of(call<v1::SimulateResponse>(request)) == GRPC_STATUS_OUT_OF_RANGE);
  request.set_ticks(-1);
  CHECK(status_of(call<v1::SimulateResponse>(request)) == GRPC_STATUS_INVALID_ARGUMENT);

  Save late = must(decode<Save>(request.save().data()));
  late.tick = kLastTick + Tick{1};
  request.mutable_save()->set_data(encode(late));
  request.set_ticks(0);
  CHECK(status_of(call<v1::SimulateResponse>(request)) == GRPC_STATUS_OUT_OF_RANGE);
}

TEST_CASE_METHOD(Loopback, "a request and a reply past 4 MiB travel in pieces") {
  v1::SimulateRequest request;
  *request.mutable_save() = new_save("ring");
  request.set_ticks(500'000);
  request.mutable_record()->set_detail(v1::DETAIL_TICKS);
  const auto whole = must(call<v1::SimulateResponse>(request));
  REQUIRE(whole.replay().size() > 4 * kStreamPiece);
  CHECK(must(check(whole.replay())).state_hash() == whole.state_hash());
  CHECK(status_of(check(whole.replay() + 'x')) == GRPC_STATUS_DATA_LOSS);

  *request.mutable_log() = json_payload(std::string(4 * kStreamPiece, ' '));
  CHECK((must(call<v1::SimulateResponse>(request)).replay() == whole.replay()));
}

// Left to run, these jobs would hold both workers for hours.
TEST_CASE_METHOD(Loopback, "work stops when its caller's deadline passes") {
  sim.most_ticks = kLastTick;
  v1::SimulateRequest endless;
  *endless.mutable_save() = new_save("platformer");
  endless.set_ticks(kLastTick.count);
  v1::EstimateOddsRequest odds;
  odds.set_bouts(0xFFFFFFFF);
  odds.set_plain(true);
  *odds.mutable_caller() = *odds.mutable_called() = fighter_of(1, 1, 1, 1, 1'000'000);
  const std::unique_ptr<Backend> hasty =
      connect({server->address(), std::chrono::milliseconds(50)});
  for (int i = 0; i < 3; ++i) {
    v1::SimulateResponse simulated;
    v1::EstimateOddsResponse counted;
    CHECK_THAT(why(hasty->call(endless, simulated)), Contains("Deadline"));
    CHECK_THAT(why(hasty->call(odds, counted)), Contains("Deadline"));
  }
  CHECK(must(call<v1::ResolveBoutResponse>(worked_bout())).ticks() == 216);
}

TEST_CASE_METHOD(Loopback, "a long question waits with the long calls, and can be cancelled") {
  v1::AskRequest request;
  request.set_game("gen1");
  request.set_question("matchup");
  const std::string team = R"([{"species": "Tauros", "level": 100, "moves": ["Body Slam"]}])";
  *request.mutable_request() =
      json_payload(cat(R"({"battles": 1000000, "side1": )", team, R"(, "side2": )", team, '}'));
  const Method& ask = *methods.find(request);
  CHECK(ask.lane(request) == Lane::kLong);

  const PackRef pack = must(sim.library.pack("gen1"));
  const QuestionInfo& matchup = *must(pack->rules.question("matchup"));
  const std::string asked = must(bytes_from(*matchup.request, request.request()));
  int looks = 0;
  CHECK(status_of(ask_question(*pack, matchup, asked, {}, [&] { return ++looks >= 3; })) ==
        status_code(ErrorCode::kCancelled));
  CHECK(looks < 5);

  request.set_question("damage");
  CHECK(ask.lane(request) == Lane::kShort);
}

TEST_CASE("a stream that breaks off, or runs on, is not taken for its request") {
  v1::NewSaveRequest request;
  request.set_game("idle");
  const size_t without_seed = request.ByteSizeLong();
  request.set_seed(7);
  const std::string bytes = request.SerializeAsString();

  StreamedRequest cut;
  must(cut.expect(bytes.size()));
  must(cut.append(bytes.substr(0, without_seed)));
  CHECK_THAT(why(cut.parse(request)), Contains("the stream ended after"));

  StreamedRequest overlong;
  must(overlong.expect(without_seed));
  CHECK_THAT(why(overlong.append(bytes)), Contains("more bytes than that"));
  CHECK(status_of(StreamedRequest().expect(kLargestStream + 1)) == GRPC_STATUS_OUT_OF_RANGE);
}

TEST_CASE_METHOD(Loopback, "a long error in any script reaches the client") {
  v1::NewSaveRequest request;
  std::string name;
  for (int i = 0; i < 5000; ++i) name += "\u65e5";
  request.set_game(name);
  CHECK(status_of(call<v1::NewSaveResponse>(request)) == GRPC_STATUS_NOT_FOUND);
}

TEST_CASE_METHOD(Loopback, "a busy server says so, and a port in use is not shared") {
  CHECK_THAT(why(Server::start(methods, {server->address()})), Contains("in use"));
  const std::unique_ptr<Server> full =
      must(Server::start(methods, {"127.0.0.1:0", {.longest_queue = 0}}));
  v1::BatchResolveBoutsRequest batch;
  for (int i = 0; i < 1000; ++i) *batch.add_requests() = worked_bout();
  v1::BatchResolveBoutsResponse reply;
  CHECK(status_of(connect({full->address()})->call(batch, reply)) ==
        GRPC_STATUS_RESOURCE_EXHAUSTED);
}

TEST_CASE_METHOD(Loopback, "a sealed save with any byte changed is refused") {
  must(sim.keys.set_secret(generate_key().secret));
  sim.keys.require_seals();
  const v1::VerifySaveRequest honest = claim("idle", kMineCopper, 600);
  CHECK(must(verify(honest)).origin() == v1::ORIGIN_SEALED);
  for (size_t i = 0; i < honest.save().data().size(); ++i) {
    v1::VerifySaveRequest request = honest;
    ++(*request.mutable_save()->mutable_data())[i];
    CAPTURE(i);
    REQUIRE_FALSE(verify(request));
  }
  // Simulate has no clock, so it must not seal.
  v1::VerifySaveRequest unsealed = honest;
  *unsealed.mutable_save() = honest.claim();
  CHECK(status_of(verify(unsealed)) == GRPC_STATUS_PERMISSION_DENIED);
}

TEST_CASE_METHOD(Loopback, "another key's seal is refused until that key is trusted") {
  const KeyFiles old_key = generate_key();
  const KeyFiles new_key = generate_key();
  must(sim.keys.set_secret(old_key.secret));
  const v1::VerifySaveRequest request = claim("idle", kMineCopper, 600);
  v1::ResolveBoutRequest bout = worked_bout();
  bout.mutable_record();
  const std::string replay = must(call<v1::ResolveBoutResponse>(bout)).replay();

  sim.keys = {};
  must(sim.keys.set_secret(new_key.secret));
  CHECK(status_of(verify(request)) == GRPC_STATUS_PERMISSION_DENIED);
  CHECK_THAT(why(verify(request)), Contains(old_key.key_id));
  CHECK(must(check(replay)).verdict() == v1::REPLAY_VERDICT_UNTRUSTED);

  must(sim.keys.trust(old_key.public_key));
  CHECK(must(decode<Save>(must(verify(request)).save().data())).seal->key_id == new_key.key_id);
  CHECK(must(check(replay)).origin() == v1::ORIGIN_SEALED);
  CHECK_THAT(why(sim.keys.trust(old_key.secret)), Contains("not a public key"));
}

// Test 1 of RFC 8032, section 7.1, which signs the empty message.
TEST_CASE("a seal is plain Ed25519") {
  Keyring keys;
  must(keys.set_secret(
      "reprise-secret-key 9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60"));
  const Seal seal = keys.signer()("");
  CHECK(seal.key_id == "d75a980182b10ab7");
  CHECK(seal.signature.data.starts_with("\xE5\x56\x43"));
  CHECK(seal.signature.data.ends_with("\x8E\x7A\x10\x0B"));
}

}  // namespace
}  // namespace reprise::test
