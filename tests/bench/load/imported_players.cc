#include "tests/bench/load/imported_players.h"

#include "reprise/testing.h"
#include "service/rpc/client.h"
#include "service/simulator/wall_clock.h"

namespace reprise::bench {
namespace {

using test::must;

template <class Response>
Response ask(Backend& server, const Message& request) {
  Response reply;
  must(server.call(request, reply));
  return reply;
}

// In the original game's format: a miner who has some of every item, which makes a save about as
// large as a late one.
std::string hoarder(Backend& server, int64_t now) {
  v1::GetContentRequest request;
  request.set_game("idle");
  const auto content = ask<v1::GetContentResponse>(server, request);
  std::vector<std::string> stacks;
  std::vector<std::string> counts;
  for (const v1::ContentFile& file : content.files()) {
    if (file.name() != "items.json") continue;
    const Json items = must(parse_json(file.data()));
    for (const Json& item : items.items) {
      const Json* id = item.find("id");
      if (id == nullptr) continue;
      const size_t qty = 3'000'000 + (stacks.size() * 7919);
      stacks.push_back(cat(R"({"item": ")", id->text, R"(", "qty": )", qty, '}'));
      counts.push_back(cat('"', id->text, R"(": )", qty * 3));
    }
  }
  return cat(R"({"version": 5, "wallMs": )", now, R"(, "sim": {"tick": 0, "rng": [1, 2, 3, 4],
    "player": {"name": "Hero"}, "tutorial": {"dismissed": true}, "equipment": {},
    "skills": {"mining": {"xp": 1000000}}, "coins": 1000, "bankSlotsBought": 300,
    "action": {"current": {"request": {"kind": "mining", "rock": "copper-vein"},
                           "durationTicks": 22, "elapsedTicks": 0}},
    "bank": [)",
             join(stacks, ", "), R"(], "stats": {"items": {)", join(counts, ", "), "}}}}");
}

Trajectory trajectory_of(Backend& server, const std::string& player, int64_t now,
                         const PlayPlan& plan) {
  constexpr int64_t kTicksPerCommit = 100;
  v1::GetSaveRequest whose;
  whose.set_player(player);
  v1::SimulateRequest play;
  *play.mutable_save() = ask<v1::GetSaveResponse>(server, whose).head().save();
  play.set_ticks(kTicksPerCommit);
  play.set_return_log(true);
  Trajectory trajectory{.start = must(decode<Save>(play.save().data()))};
  for (int64_t counter = 0; std::cmp_less(counter, plan.commits); ++counter) {
    play.mutable_log()->set_json(cat(R"({"tick": )", (counter * kTicksPerCommit) + 50,
                                     R"(, "command": )", idle_command(counter), '}'));
    const auto played = ask<v1::SimulateResponse>(server, play);
    *play.mutable_save() = played.save();
    trajectory.commits.push_back(commit_of(played.log().data(),
                                           must(decode<Save>(played.save().data())), counter,
                                           now + ((counter + 1) * kPlayPerCommitMs), plan));
  }
  return trajectory;
}

}  // namespace

Trajectories import_players(const std::string& address, size_t players, const PlayPlan& plan) {
  const std::unique_ptr<Backend> server = connect({address});
  const int64_t now = wall_clock();
  const std::string file = hoarder(*server, now);
  Trajectories all;
  for (size_t number = 0; number < players; ++number) {
    v1::ImportPlayersRequest request;
    request.set_game("idle");
    v1::ImportPlayersRequest::Item& item = *request.add_items();
    item.set_player(player_name(number));
    item.set_file(file);
    const auto reply = ask<v1::ImportPlayersResponse>(*server, request);
    if (reply.results(0).status().code() != 0)
      throw std::runtime_error(reply.results(0).status().message());
    all.push_back(trajectory_of(*server, item.player(), now, plan));
  }
  return all;
}

}  // namespace reprise::bench
