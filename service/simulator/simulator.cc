#include "service/simulator/simulator.h"

#include <algorithm>

#include "replay/analysis/check.h"
#include "service/simulator/batch.h"
#include "service/simulator/convert.h"
#include "sim/games/builtin.h"
#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise {
namespace {

// A game's cap keeps its ticks to some milliseconds, unless each is stepped or recorded.
template <class Request>
Lane lane_within_cap(const Request& request) {
  return request.plain() || request.has_record() ? Lane::kLong : Lane::kShort;
}

Lane verify_lane(const v1::VerifySaveRequest& request) {
  constexpr int64_t kLongTolerance = 3600;
  return request.tolerance().seconds() > kLongTolerance ? Lane::kLong : lane_within_cap(request);
}

Lane question_lane(const Library& library, const v1::AskRequest& request) {
  const Result<const QuestionInfo*> question =
      library.rules(request.game()).and_then([&](const Rules* rules) {
        return rules->question(request.question());
      });
  return question && (*question)->is_long ? Lane::kLong : Lane::kShort;
}

// A line of worked cases holds its answer beside its question, and can be asked as it is.
Result<std::string> question_bytes(const QuestionInfo& question, const v1::Payload& payload) {
  if (!payload.has_json()) return payload.data();
  REPRISE_LET(Json json, parse_json(payload.json()));
  std::erase_if(json.items, [&](const Json& member) {
    return !find_field(*question.request, member.key) && find_field(*question.answer, member.key);
  });
  return json_to_bytes(*question.request, json);
}

}  // namespace

Status Simulator::add_builtin_games() {
  start_sodium();
  return library.add_games(builtin_games(), builtin_older_rules());
}

Result<Simulator::Opened> Simulator::open(const v1::Payload& save, const Budget& budget) const {
  REPRISE_LET(Save read, save_from(library, save));
  REPRISE_LET(PackRef pack, library.pack_of(read));
  REPRISE_LET(const bool sealed, keys.check(pack->rules, read));
  REPRISE_LET(Runner runner, Runner::open(std::move(pack), read, budget));
  return Opened{std::move(read), std::move(runner), sealed};
}

Result<Simulator::Opened> Simulator::open_to_seal(const v1::Payload& save, const Budget& budget,
                                                  const Call& call) const {
  REPRISE_LET(Opened opened, open(save, budget));
  // Whoever writes a room's save chooses its key, and so its dice.
  if (opened.save.room)
    return fail_with(ErrorCode::kRefused, "it is a room's, which only the Rooms service plays");
  if (opened.sealed || !sealer(call).seals() || seal_unproven) return opened;
  REPRISE_LET(const bool fresh, is_fresh(opened.runner.pack(), opened.save));
  if (fresh) return opened;
  return fail_with(ErrorCode::kUnproven,
                   "it has no seal and is not a new game, so it may have been edited; ",
                   "--seal-unproven vouches for such saves");
}

Result<int64_t> Simulator::plausible(const google::protobuf::Timestamp& now) const {
  REPRISE_LET(const int64_t given, millis_from(now));
  const int64_t lead = given - clock();
  if (!most_clock_lead || lead <= *most_clock_lead) return given;
  return fail_with(ErrorCode::kTooLarge, format_timestamp(Timestamp::from_millis(given)), " is ",
                   format_duration(lead), " past the server's own clock; --max-clock-lead allows ",
                   format_duration(*most_clock_lead));
}

const Keyring& Simulator::sealer(const Call& call) const {
  static const Keyring kNoKeys;
  return (call.caller.roles & kGameServer) != 0 ? keys : kNoKeys;
}

void Simulator::add_methods(Methods& methods) const {
  methods.add(*this, rpc::list_games, Lane::kAtOnce);
  methods.add(*this, rpc::verify_save, verify_lane);
  methods.add(*this, rpc::advance_offline,
              [](const v1::AdvanceOfflineRequest& request) { return lane_within_cap(request); });
  methods.add(*this, rpc::ask,
              [this](const v1::AskRequest& request) { return question_lane(library, request); });
  methods.add(*this, rpc::new_save, Lane::kShort);
  methods.add(*this, rpc::import_save, Lane::kShort);
  methods.add(*this, rpc::upgrade_save, Lane::kShort);
  methods.add(*this, rpc::simulate, Lane::kLong);
  methods.add(*this, rpc::check_replay, Lane::kLong);
  methods.add(*this, rpc::diff_replays, Lane::kLong);
  methods.add(*this,
              &batch<rpc::verify_save, v1::BatchVerifySavesRequest, v1::BatchVerifySavesResponse>,
              Lane::kLong);
  methods.add(
      *this,
      &batch<rpc::advance_offline, v1::BatchAdvanceOfflineRequest, v1::BatchAdvanceOfflineResponse>,
      Lane::kLong);
  methods.add(
      *this, &batch<rpc::check_replay, v1::BatchCheckReplaysRequest, v1::BatchCheckReplaysResponse>,
      Lane::kLong);
  methods.add_stream_call();
}

Status rpc::list_games(const Simulator& sim, const v1::ListGamesRequest& /*request*/,
                       v1::ListGamesResponse& reply, const Call& /*call*/) {
  reply.set_api_revision(kApiRevision);
  for (const Rules* rules : sim.library.games()) {
    const GameInfo& info = rules->info();
    v1::Game& game = *reply.add_games();
    game.set_name(info.name);
    game.set_summary(info.summary);
    game.set_rules_version(info.rules_version);
    game.set_bundle_hash(rules->description().bundle_hash);
    game.set_ticks_per_second(info.ticks_per_second);
    game.set_catches_up(info.clock == Clock::kAlwaysOn);
    const GameDescription& described = rules->description();
    game.set_has_fighter(described.has_fighter);
    game.set_seat_limit(described.has_rooms ? described.room.seats : 0);
    game.set_has_spectators(described.room.spectators);
    game.set_brings_question(described.room.brings);
    game.set_has_mail(described.mail != nullptr);
    REPRISE_LET(const std::vector<PackRef> packs, sim.library.packs_of(*rules));
    for (const PackRef& pack : packs) game.add_content_hashes(pack->hash);
    for (const QuestionInfo& question : rules->questions()) {
      v1::Question& listed = *game.add_questions();
      listed.set_name(question.name);
      listed.set_summary(question.doc);
      listed.set_save_count(question.saves);
      listed.set_request_type(question.request->name);
      listed.set_answer_type(question.answer->name);
    }
  }
  return {};
}

Status rpc::ask(const Simulator& sim, const v1::AskRequest& request, v1::AskResponse& reply,
                const Call& call) {
  const Budget budget = sim.budget(call);
  REPRISE_LET(PackRef pack, sim.library.pack(request.game(), 0, request.content_hash()));
  // The saves choose the rules, so they are opened before the question can say how many it wants.
  constexpr int kMostSaves = 16;
  std::vector<Runner> runners;
  for (int i = 0; i < std::min(request.saves_size(), kMostSaves); ++i) {
    REPRISE_LET(Simulator::Opened opened, at(sim.open(request.saves(i), budget), "save ", i + 1));
    if (opened.save.game != request.game() || (i > 0 && opened.runner.pack() != pack)) {
      return fail_with(ErrorCode::kRefused, "the saves must all be of ", request.game(),
                       ", under one version of its rules and one pack");
    }
    pack = runners.emplace_back(std::move(opened.runner)).pack();
  }
  REPRISE_LET(const QuestionInfo* question, pack->rules.question(request.question()));
  if (static_cast<uint32_t>(request.saves_size()) != question->saves ||
      runners.size() != question->saves) {
    return fail("the question ", question->name, " is about ", question->saves,
                question->saves == 1 ? " save" : " saves", ", and was given ",
                request.saves_size());
  }
  REPRISE_LET(const std::string bytes, at(question_bytes(*question, request.request()), "request"));
  REPRISE_LET(std::string answer, ask_question(*pack, *question, bytes, runners, call.cancelled));
  return PayloadWriter(request.reply_form(), request.request())
      .write(*question->answer, std::move(answer), *reply.mutable_answer());
}

}  // namespace reprise
