#include "tests/bench/load/players.h"

#include <fstream>
#include <sstream>

#include "replay/run/bot.h"
#include "replay/run/clock.h"
#include "reprise/testing.h"
#include "service/register/settler.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise::bench {
namespace {

using test::must;

constexpr uint64_t kTrajectories = 32;
constexpr Tick kIdleDay{864'000};

const Budget kUnbounded{.most_ticks = kLastTick};

// Ten seconds of the idle game's bot, or of the script with a purchase in the middle.
CommandLog play_on(Runner& runner, uint64_t seed, uint64_t counter, bool is_script) {
  CommandLog log;
  const Tick end = last_tick_by(runner, time_of(runner) + kPlayPerCommitMs);
  if (!is_script) {
    must(play_bot(runner, seed, end, &log));
    return log;
  }
  must(runner.run_to(last_tick_by(runner, time_of(runner) + (kPlayPerCommitMs / 2))));
  const Json buy = must(parse_json(cat(R"({"buy":)", (seed + counter) % 100, '}')));
  const std::string command = must(json_to_bytes(runner.rules().command_type(), buy));
  must(runner.apply(command));
  log.commands.push_back({runner.tick(), {command}});
  must(runner.run_to(end));
  return log;
}

}  // namespace

std::string idle_command(uint64_t counter) {
  return cat(R"({"setEatAt": {"bp": )", 4000 + (counter * 37 % 1000), "}}");
}

v1::CommitSaveRequest commit_of(const std::string& log, const Save& claim, uint64_t counter,
                                int64_t now, const PlayPlan& plan) {
  v1::CommitSaveRequest request;
  request.set_device("phone");
  request.set_counter(counter);
  request.set_content_hash(claim.content_hash);
  request.set_rules_version(claim.rules_version);
  request.set_omit_known_state(!plan.full_forms);
  request.mutable_log()->set_data(log);
  request.mutable_claim()->set_data(encode(
      plan.full_forms ? claim : Save{.tick = claim.tick, .state_hash = state_hash_of(claim)}));
  set_millis(*request.mutable_now(), now);
  return request;
}

// Of one length, so that they are made in the order of the tables' keys.
std::string player_name(size_t number) { return cat("player-", 100'000'000 + number); }

LoadedGame::LoadedGame(const std::string& bundle) : is_script_(!bundle.empty()) {
  must(sim_.add_builtin_games());
  if (!is_script_) return;
  std::ostringstream text;
  if (!(text << std::ifstream(bundle).rdbuf()))
    throw std::runtime_error(cat("cannot read ", quote(bundle)));
  must(sim_.library.add_game(must(workers_.load(text.str()))));
}

Trajectories LoadedGame::trajectories(const PlayPlan& plan) const {
  const PackRef pack = must(sim_.library.pack(is_script_ ? "generators" : "idle"));
  Runner veteran = must(Runner::start(pack, 1, "", {}, kUnbounded));
  if (!is_script_) must(play_bot(veteran, 1, Tick{89 * kIdleDay.count}, nullptr));
  Trajectories all(kTrajectories);
  for (uint64_t seed = 0; seed < kTrajectories; ++seed) {
    Runner runner = veteran;
    must(is_script_ ? runner.run_to(Tick{1000 + static_cast<int64_t>(seed)})
                    : play_bot(runner, seed, runner.tick() + kIdleDay, nullptr));
    runner.move_epoch(Timestamp::from_millis(sim_.clock() - time_of(runner)));
    all[seed] = {must(runner.snapshot()), must(runner.scores()), {}};
    for (uint64_t counter = 0; counter < plan.commits; ++counter) {
      const CommandLog log = play_on(runner, seed, counter, is_script_);
      all[seed].commits.push_back(
          commit_of(encode(log), must(runner.snapshot()), counter, time_of(runner), plan));
    }
  }
  return all;
}

void add_players(Register& reg, const Trajectories& trajectories, size_t players) {
  constexpr size_t kAtOnce = 2000;
  const std::string& game = trajectories[0].start.game;
  // The first player of a game also fixes its rules in the store.
  v1::CreatePlayerRequest founder;
  founder.set_player("founder");
  founder.set_game(game);
  v1::CreatePlayerResponse created;
  WorkerPool pool(1);
  must(rpc::create_player(reg, founder, created, {pool}));

  const PackRef pack = must(reg.sim.library.pack(game));
  Hooks* hooks = reg.hooks_for(game);
  const int64_t now = reg.sim.clock();
  for (size_t first = 0; first < players; first += kAtOnce) {
    must(reg.store->write([&](Sql& sql) -> Status {
      for (size_t i = first; i < std::min(first + kAtOnce, players); ++i) {
        const Trajectory& own = trajectories[i % trajectories.size()];
        const Player player{.id = player_name(i), .game = game, .joined = now, .head = own.start};
        REPRISE_TRY(add_player(
            sql, player, {.change = Change::kImported, .time = now, .arrived = now}, own.scores));
        if (hooks == nullptr) continue;
        const NewHead head{player.id, *pack, own.start.state->data, 0, now};
        REPRISE_TRY(hooks->joined(sql, head));
        REPRISE_TRY(note_rest(sql, *hooks, head));
      }
      for (int64_t settled = 1; settled > 0;) {
        REPRISE_LET(settled, settle_some(sql, kMaxInt64));
      }
      return {};
    }));
    must(reg.settle_all());
  }
}

}  // namespace reprise::bench
