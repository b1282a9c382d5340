#include "cli/commands/register_rows.h"

#include <map>

#include "cli/commands/register_calls.h"
#include "cli/io/moments.h"
#include "cli/io/print.h"

namespace reprise::cli {
namespace {

// Blank if it cannot be had, since a listing is of most use when something is wrong.
Save head_or_blank(App& app, const std::string& player) {
  v1::GetSaveRequest request;
  request.set_player(player);
  request.set_reply_form(v1::PAYLOAD_FORM_DATA);
  const auto reply = app.call<v1::GetSaveResponse>(request);
  return reply ? save_from(app.library(), reply->head().save()).value_or(Save()) : Save();
}

void add_game_and_seed(Json& row, const Save& head) {
  row.add("game", Json::string(head.game));
  row.add("seed", Json::string(head.game.empty() ? "" : cat(head.seed)));
}

Json scores_of(const App& app, Save head) {
  const Budget budget;
  return app.library()
      .pack_of(head)
      .and_then([&](const PackRef& pack) { return Runner::open(pack, head, budget); })
      .and_then([](const Runner& runner) { return runner.scores(); })
      .map(scores_json)
      .value_or(Json());
}

// By counter, for as many entries as can be played.
Status add_scores_of(const App& app, const v1::ListHistoryResponse& page,
                     std::map<uint64_t, Json>& scores) {
  REPRISE_LET(const ReplayFile file, ReplayFile::open(page.replay()));
  const Budget budget{.most_ticks = kLastTick};
  REPRISE_LET(Playback playback, Playback::begin({file, app.library(), budget}));
  REPRISE_LET(Steps steps, Steps::from(file));
  for (const v1::HistoryEntry& entry : page.entries()) {
    // The next entry may begin with commands on the same tick.
    size_t actions = 0;
    for (bool is_reached = false; !is_reached && !steps.done();) {
      const Step& step = steps.get();
      actions += step.is_action() ? 1U : 0U;
      is_reached = step.ends_entry(entry.tick(), entry.state_hash());
      REPRISE_TRY(steps.next());
    }
    REPRISE_TRY(playback.play_to(Tick{entry.tick()}, actions));
    if (playback.fault()) break;
    REPRISE_LET(const std::vector<Score> now, playback.runner().scores());
    scores[entry.counter()] = scores_json(now);
  }
  return {};
}

std::map<uint64_t, Json> scores_by_counter(const App& app, const v1::ListHistoryResponse& page) {
  std::map<uint64_t, Json> scores;
  static_cast<void>(add_scores_of(app, page, scores));
  return scores;
}

// Of the true save that was stored in the claim's place, which has the same time.
Json true_scores(App& app, const v1::FailedClaim& claim) {
  v1::ListHistoryRequest request;
  request.set_player(claim.player());
  *request.mutable_start_time() = *request.mutable_end_time() = claim.time();
  while (const auto page = app.call<v1::ListHistoryResponse>(request)) {
    if (page->entries().empty()) break;
    if (page->entries().rbegin()->counter() >= claim.counter())
      return scores_by_counter(app, *page)[claim.counter()];
    if (page->next_page_token().empty()) break;
    request.set_page_token(page->next_page_token());
  }
  return {};
}

// The log was written for the rules that the claim names, if it names any.
void add_logged_commands(Json& row, const App& app, const v1::FailedClaim& claim,
                         const Save& head) {
  const uint32_t named = save_from(app.library(), claim.claim()).value_or(Save()).rules_version;
  Result<const Rules*> rules =
      app.library().rules(head.game, named == 0 ? head.rules_version : named);
  if (!rules) rules = app.library().rules(head.game, head.rules_version);
  const Result<CommandLog> log =
      rules.and_then([&](const Rules* found) { return log_from(*found, claim.log()); });
  const auto data_of = [&](const v1::Refusal& refusal) {
    return log ? refused_command(**rules, *log, refusal) : Json();
  };
  if (Json* illegal = row.find("illegalCommand"))
    illegal->add("data", data_of(claim.illegal_command()));
  auto handed_back = row.find("handedBack")->items.begin();
  for (const v1::Refusal& refusal : claim.handed_back())
    (handed_back++)->add("data", data_of(refusal));
  Json& commands = row.add("commands", log ? Json::array() : Json());
  if (!log) return;
  for (const auto& [tick, command] : log->commands) {
    Json& line = commands.items.emplace_back(Json::object());
    line.add("tick", Json::string(cat(tick.count)));
    line.add("command", command_json(**rules, command.data));
  }
}

}  // namespace

Result<Json> history_json(App& app, const std::string& player, v1::ListHistoryResponse page) {
  std::map<uint64_t, Json> scores = scores_by_counter(app, page);
  page.clear_replay();
  REPRISE_LET(Json json, message_json(page));
  const Save head = head_or_blank(app, player);
  auto row = json.find("entries")->items.begin();
  for (const v1::HistoryEntry& entry : page.entries()) {
    row->add("player", Json::string(player));
    add_game_and_seed(*row, head);
    (row++)->add("scores", std::move(scores[entry.counter()]));
  }
  return json;
}

Result<Json> claims_json(App& app, const v1::ListFailedClaimsResponse& page) {
  REPRISE_LET(Json json, message_json(page));
  auto row = json.find("claims")->items.begin();
  for (const v1::FailedClaim& claim : page.claims()) {
    const Save head = head_or_blank(app, claim.player());
    add_game_and_seed(*row, head);
    row->add("scores", true_scores(app, claim));
    add_logged_commands(*row++, app, claim, head);
  }
  return json;
}

Result<Json> server_commands_json(App& app, const std::string& player,
                                  const v1::ListServerCommandsResponse& page) {
  REPRISE_LET(Json json, message_json(page));
  const Save head = head_or_blank(app, player);
  const Json scores = scores_of(app, head);
  auto row = json.find("commands")->items.begin();
  for (const v1::QueuedCommand& queued : page.commands()) {
    if (Json* mail = row->find("mail")) mail->add("data", json_or_text(queued.mail().body()));
    row->add("player", Json::string(player));
    add_game_and_seed(*row, head);
    row->add("scores", scores);
    (row++)->add("time", Json::string(time_text(queued.queue_time())));
  }
  return json;
}

}  // namespace reprise::cli
