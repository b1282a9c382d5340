// The idle game's steps of `reprise demo`.
#include "cli/commands/demo.h"

#include "cli/commands/verdict.h"
#include "cli/games/idle/commands.h"
#include "service/simulator/convert.h"

namespace reprise::cli {
namespace {

constexpr int64_t kEvening = 1'767'297'600'000;  // 2026-01-01T20:00:00Z.
constexpr int64_t kMinute = 60'000;
constexpr int64_t kTicksPerMinute = 600;
constexpr std::string_view kMiningLog =
    R"({"tick": 0, "command": {"start": {"activity": "copper-vein"}}})";

Result<v1::Payload> new_hero(Demo& demo, uint64_t seed) {
  v1::NewSaveRequest request;
  request.set_game("idle");
  request.set_seed(seed);
  request.set_reply_form(v1::PAYLOAD_FORM_JSON);
  set_millis(*request.mutable_now(), kEvening);
  return demo.call<v1::NewSaveResponse>(request).map(&v1::NewSaveResponse::save);
}

Result<std::string> forge(const std::string& claim) {
  REPRISE_LET(Json json, parse_json(claim));
  Json* ore = &json;
  for (const char* key : {"state", "bank", "copper-ore"})
    ore = ore == nullptr ? nullptr : ore->find(key);
  REPRISE_TRY(Demo::expect(ore != nullptr, "the hero mined no ore"));
  ore->text = "9999";
  return print_json(json);
}

Result<v1::Payload> show_verifying(Demo& demo, const v1::Payload& trusted) {
  v1::SimulateRequest device;
  *device.mutable_save() = trusted;
  device.mutable_log()->set_json(std::string(kMiningLog));
  device.set_ticks(5 * kTicksPerMinute);
  REPRISE_LET(const auto played, demo.call<v1::SimulateResponse>(device));

  demo.heading("A player mines copper for five minutes, and sends the save with its log");
  say(kMiningLog);
  v1::VerifySaveRequest request;
  *request.mutable_save() = trusted;
  *request.mutable_log() = device.log();
  *request.mutable_claim() = played.save();
  set_millis(*request.mutable_now(), kEvening + (5 * kMinute));
  REPRISE_LET(const auto honest, demo.call<v1::VerifySaveResponse>(request));
  print_verdict(honest);
  REPRISE_TRY(
      Demo::expect(honest.verdict() == v1::VERDICT_ACCEPTED, "an honest save was rejected"));

  demo.heading("The same save, with its ore edited on the way");
  REPRISE_LET(*request.mutable_claim()->mutable_json(), forge(played.save().json()));
  REPRISE_LET(const auto forged, demo.call<v1::VerifySaveResponse>(request));
  print_verdict(forged);
  REPRISE_TRY(
      Demo::expect(forged.verdict() == v1::VERDICT_MISMATCH, "a forged save was not caught"));
  return honest.save();
}

Status show_night(Demo& demo, const v1::Payload& save) {
  demo.heading("The player sleeps for eight hours");
  v1::AdvanceOfflineRequest request;
  *request.mutable_save() = save;
  set_millis(*request.mutable_now(), kEvening + ((5 + 480) * kMinute));
  REPRISE_LET(const auto morning, demo.call<v1::AdvanceOfflineResponse>(request));
  print_text(morning.recap_text());
  return {};
}

Result<v1::Head> catch_up_hero(Demo& demo, const std::string& player) {
  v1::CatchUpRequest request;
  request.set_player(player);
  request.set_device("phone");
  request.set_reply_form(v1::PAYLOAD_FORM_JSON);
  set_millis(*request.mutable_now(), kEvening);
  return demo.call<v1::CatchUpResponse>(request).map(&v1::CatchUpResponse::head);
}

// A new player of the register is granted a weapon, puts it on, and steps into the ring.
Status arm_hero(Demo& demo, const std::string& player, std::string_view weapon) {
  v1::CreatePlayerRequest create;
  create.set_player(player);
  create.set_game("idle");
  set_millis(*create.mutable_now(), kEvening);
  REPRISE_TRY(demo.call<v1::CreatePlayerResponse>(create));
  v1::SendServerCommandRequest grant;
  grant.set_player(player);
  grant.set_actor("demo");
  grant.set_reason("a weapon to stake");
  grant.mutable_command()->set_json(
      cat(R"({"grant": {"items": [{"item": ")", weapon, R"(", "qty": 1}]}})"));
  REPRISE_TRY(demo.call<v1::SendServerCommandResponse>(grant));
  REPRISE_LET(const v1::Head head, catch_up_hero(demo, player));

  v1::SimulateRequest device;
  *device.mutable_save() = head.save();
  device.mutable_log()->set_json(cat(R"({"tick": 0, "command": {"equip": {"item": ")", weapon,
                                     "\"}}}\n",
                                     R"({"tick": 0, "command": {"setRing": {"open": true}}})"));
  REPRISE_LET(const auto played, demo.call<v1::SimulateResponse>(device));
  v1::CommitSaveRequest commit;
  commit.set_player(player);
  commit.set_device("phone");
  commit.set_counter(head.counter());
  *commit.mutable_log() = device.log();
  *commit.mutable_claim() = played.save();
  *commit.mutable_now() = create.now();
  REPRISE_LET(const auto stored, demo.call<v1::CommitSaveResponse>(commit));
  say(player, " wears a ", weapon, ", and has stepped into the ring");
  return Demo::expect(stored.verdict() == v1::VERDICT_ACCEPTED, "a commit was rejected");
}

Status show_call_out(Demo& demo) {
  demo.heading("One player of the register calls another out, for their weapon");
  REPRISE_TRY(arm_hero(demo, "ada", "copper-sword"));
  REPRISE_TRY(arm_hero(demo, "bob", "copper-spear"));
  v1::CallOutRequest request;
  request.set_player("ada");
  request.set_opponent("bob");
  request.set_prize("copper-spear");
  set_millis(*request.mutable_now(), kEvening);
  REPRISE_LET(const auto fought, demo.call<v1::CallOutResponse>(request));
  say(describe_staked_bout(fought.bout()));
  for (const char* player : {"ada", "bob"}) {
    REPRISE_LET(const v1::Head head, catch_up_hero(demo, player));
    REPRISE_LET(Json save, parse_json(head.save().json()));
    Json& state = *save.find("state");
    const std::string& weapon = state.find("worn")->find("weapon")->text;
    std::vector<std::string> banked;
    for (const Json& stack : state.find("bank")->items) banked.push_back(stack.key);
    say(player, " comes back with ", weapon.empty() ? "nothing" : weapon, " in hand and ",
        banked.empty() ? "nothing" : join(banked, ", "), " in the bank");
  }
  REPRISE_LET(const auto books, demo.call<v1::CheckBooksResponse>(v1::CheckBooksRequest()));
  REPRISE_TRY(Demo::expect(books.faults().empty(), "the books do not balance"));
  say("the books balance");
  return {};
}

Result<v1::Payload> veteran(Demo& demo, uint64_t seed) {
  v1::SimulateRequest request;
  REPRISE_LET(*request.mutable_save(), new_hero(demo, seed));
  request.set_bot_seed(seed);
  request.set_ticks(kTicksPerMinute * 60 * 24 * 7);
  return demo.call<v1::SimulateResponse>(request).map(&v1::SimulateResponse::save);
}

}  // namespace

Status show_idle_demo(Demo& demo) {
  REPRISE_LET(const v1::Payload trusted, new_hero(demo, 7));
  REPRISE_LET(const v1::Payload stored, show_verifying(demo, trusted));
  REPRISE_TRY(show_night(demo, stored));
  REPRISE_TRY(show_call_out(demo));
  REPRISE_LET(v1::Payload first, veteran(demo, 1));
  REPRISE_LET(v1::Payload second, veteran(demo, 2));
  demo.rivals = {"Two heroes, each played by the bot for a week,", std::move(first),
                 std::move(second)};
  return {};
}

}  // namespace reprise::cli
