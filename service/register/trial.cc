#include "service/register/trial.h"

#include <chrono>
#include <set>

#include "replay/run/findings.h"
#include "service/register/roster.h"
#include "sim/kernel/base/json.h"

namespace reprise {
namespace {

constexpr int64_t kTriedAtOnce = 256;
constexpr int kMostStuckListed = 20;
constexpr Tick kTrialTicks{10};
constexpr uint32_t kTrialMoves = 3;
// Rules that hang would otherwise use up their deadline once for every player.
constexpr std::chrono::seconds kLongestFailingTrial(30);

bool plays_script(const Runner& runner) { return runner.rules().state_type().kind == Kind::kJson; }

// Those at the top of a script's state.
Result<std::set<std::string>> state_keys(const Runner& runner) {
  REPRISE_LET(const std::string state, runner.state_bytes());
  std::set<std::string> keys;
  if (const Result<Json> json = parse_json(state)) {
    for (const Json& member : json->items) keys.insert(member.key);
  }
  return keys;
}

// Those that this player would begin with. None if the rules would not start them.
std::set<std::string> starting_keys(const Runner& runner) {
  const Save& save = runner.envelope();
  return Runner::start(runner.pack(), save.seed, save.setup.data, save.epoch, runner.budget())
      .and_then(state_keys)
      .value_or(std::set<std::string>());
}

// Nothing holds a script's state to a type, so one that was never migrated loads, and faults later.
// A key may rightly be absent if play can remove it, or if `migrate` has dealt with the keys.
Status check_migrated(const Runner& old, const Runner& moved) {
  if (&old.rules() == &moved.rules() || !plays_script(old) || !plays_script(moved)) return {};
  REPRISE_LET(const std::set<std::string> old_keys, state_keys(old));
  REPRISE_LET(const std::set<std::string> keys, state_keys(moved));
  if (keys != old_keys) return {};
  for (const std::string& key : starting_keys(moved)) {
    if (keys.contains(key) || starting_keys(old).contains(key)) continue;
    return fail("their state lacks the key ", quote(key),
                ", which `start` now gives; `migrate` must add it");
  }
  return {};
}

// Only a fault at a command counts: a refusal is an answer, and no player needs the bot to work.
Status try_commands(Runner& runner) {
  for (uint32_t move = 0; move < kTrialMoves; ++move) {
    const Result<BotChoice> choice = runner.ask_bot(runner.envelope().seed, move);
    if (!choice) break;
    if (choice->command) REPRISE_TRY(runner.offer(*choice->command));
  }
  return {};
}

Status try_player(Register& reg, const std::string& id, std::span<const Activation> activations,
                  int64_t time, const Call& call) {
  REPRISE_LET(Player player,
              reg.store->get<Player>([&](Sql& sql) { return read_player(sql, id); }));
  const Budget budget{call.cancelled};
  REPRISE_LET(Runner runner, reg.load(player.head, budget));
  REPRISE_LET(const std::vector<Patch> patches,
              patches_due(reg.sim.library, *runner.pack(), activations, time,
                          {player.context.activation, time_of(runner)}));
  // As in a turn, a save that one patch refuses may still take the next.
  Status moved;
  for (std::span rest = patches; !rest.empty(); rest = rest.subspan(1)) {
    const Runner old = runner;
    REPRISE_LET(moved, try_patch(runner, rest));
    if (moved && rest.size() == 1) moved = check_migrated(old, runner);
  }
  REPRISE_TRY(moved);
  // As a later turn would find it.
  REPRISE_LET(Save save, runner.snapshot());
  REPRISE_LET(Runner next, Runner::open(runner.pack(), save, budget));
  const Tick ticks = next.info().clock == Clock::kNone ? Tick{0} : kTrialTicks;
  constexpr Reading::Parts kStored = Reading::kState | Reading::kScores | Reading::kCap;
  REPRISE_TRY(next.run_to(std::min(next.tick() + ticks, kLastTick), kStored));
  if (plays_script(next)) REPRISE_TRY(try_commands(next));
  REPRISE_TRY(next.read(kStored));
  return {};
}

// Null if the player was not tried.
using TrialOutcome = std::optional<Result<std::optional<v1::StuckPlayer>>>;

Status add_to_trial(TrialOutcome outcome, v1::Trial& trial) {
  if (!outcome) {
    trial.set_cut_short(true);
    return {};
  }
  REPRISE_LET(auto stuck, std::move(*outcome));
  trial.set_tried_count(trial.tried_count() + 1);
  if (!stuck) return {};
  trial.set_stuck_count(trial.stuck_count() + 1);
  if (trial.stuck_size() < kMostStuckListed) *trial.add_stuck() = std::move(*stuck);
  return {};
}

}  // namespace

Result<std::optional<v1::StuckPlayer>> as_stuck(Register& reg, const v1::ListedPlayer& player,
                                                const Status& outcome) {
  if (outcome) return std::nullopt;
  if (is_store_failure(outcome) || outcome.error().code == ErrorCode::kCancelled)
    return Failure(outcome.error());
  if (outcome.error().code == ErrorCode::kNotFound) {
    REPRISE_LET(const int64_t exists, reg.store->get<int64_t>([&](Sql& sql) {
      return sql.run("SELECT 1 FROM players WHERE id = $1", {player.player()});
    }));
    if (exists == 0) return std::nullopt;
  }
  v1::StuckPlayer stuck;
  stuck.set_player(player.player());
  stuck.set_rules_version(player.rules_version());
  stuck.set_reason(clipped(printable(outcome.error().message)));
  return stuck;
}

Result<v1::Trial> try_players(Register& reg, const std::string& game,
                              std::span<const Activation> activations, int64_t time,
                              const Call& call) {
  const auto patience_ends = std::chrono::steady_clock::now() + kLongestFailingTrial;
  std::atomic<bool> has_failed = false;
  v1::Trial trial;
  for (std::string last; !trial.cut_short();) {
    REPRISE_LET(const auto players, reg.store->get<std::vector<v1::ListedPlayer>>([&](Sql& sql) {
      return read_roster(sql, {game}, last, kTriedAtOnce);
    }));
    if (players.empty()) break;
    last = players.back().player();

    std::vector<TrialOutcome> outcomes(players.size());
    call.pool.for_each(players.size(), [&](size_t i) {
      if (call.cancelled && call.cancelled()) return;
      if (has_failed && std::chrono::steady_clock::now() > patience_ends) return;
      const auto& outcome = outcomes[i].emplace(
          as_stuck(reg, players[i], try_player(reg, players[i].player(), activations, time, call)));
      if (!outcome || *outcome) has_failed = true;
    });
    if (call.cancelled && call.cancelled())
      return fail_with(ErrorCode::kCancelled, "stopped after ", trial.tried_count(), " players");
    for (TrialOutcome& outcome : outcomes) REPRISE_TRY(add_to_trial(std::move(outcome), trial));
  }
  return trial;
}

}  // namespace reprise
