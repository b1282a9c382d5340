#include "replay/analysis/synctest.h"

#include <algorithm>
#include <map>

#include "replay/file/recorder.h"
#include "replay/rules/forms.h"
#include "replay/run/bot.h"
#include "sim/kernel/math/dice.h"

namespace reprise {
namespace {

using Commands = std::vector<LoggedCommand>;
using TrialResult = Result<std::optional<Desync>>;

const Budget& fast_budget() {
  static const Budget kBudget;
  return kBudget;
}

const Budget& plain_budget() {
  static const Budget kBudget{.plain = true};
  return kBudget;
}

// A runner with its place in a log. Shrinking can make a command illegal; every run then skips it.
struct Run {
  Runner runner;
  std::span<const LoggedCommand> rest;

  Status play_to(Tick tick) {
    for (; !rest.empty() && rest.front().tick <= tick; rest = rest.subspan(1)) {
      REPRISE_TRY(runner.run_to(rest.front().tick));
      REPRISE_TRY(runner.offer(rest.front().command.data));
    }
    return runner.run_to(tick);
  }
};

// One log under one trial.
class Tester {
 public:
  Tester(PackRef pack, Save start, const Commands& commands, Tick last_tick)
      : pack_(std::move(pack)),
        start_(std::move(start)),
        commands_(commands),
        last_tick_(last_tick) {}

  Result<Run> begin(const Budget& budget) {
    REPRISE_LET(Runner runner, Runner::open(pack_, start_, budget));
    return Run{std::move(runner), commands_};
  }

  Status run_straight() {
    REPRISE_LET(Run run, begin(plain_budget()));
    for (Tick tick{0}; tick <= last_tick_; ++tick) {
      REPRISE_TRY(run.play_to(tick));
      REPRISE_LET(std::string state, run.runner.state_bytes());
      if (states_.empty() || state != states_.rbegin()->second)
        states_.emplace(tick, std::move(state));
    }
    return {};
  }

  TrialResult attempt(Trial trial) {
    TrialResult result =
        trial == Trial::kAdvance ? try_slices(fast_budget()) : try_each_tick(trial);
    // A script's state is reloaded for each call, so it is long calls that do without.
    const bool is_script = pack_->rules.state_type().kind == Kind::kJson;
    if (result && !*result && trial == Trial::kReload && is_script)
      result = try_slices(plain_budget());
    if (result && *result) (*result)->trial = trial;
    return result;
  }

  // With the straight run, on the same tick.
  [[nodiscard]] TrialResult compare(const Runner& runner) const {
    const std::string& expected = std::prev(states_.upper_bound(runner.tick()))->second;
    REPRISE_LET(const std::string state, runner.state_bytes());
    if (state == expected) return std::nullopt;
    REPRISE_LET(std::vector<Difference> fields,
                diff_bytes(pack_->rules.state_type(), expected, state));
    return Desync{.tick = runner.tick(), .fields = std::move(fields)};
  }

 private:
  TrialResult try_each_tick(Trial trial) {
    constexpr Tick kRollback{4};
    REPRISE_LET(Run run, begin(plain_budget()));
    const auto ignore = [](Tick /*tick*/, std::string_view /*event*/) {};
    if (trial == Trial::kListen) run.runner.listen({Listening::kAll, ignore});
    for (Tick tick{0}; tick <= last_tick_; ++tick) {
      if (trial == Trial::kRollback) {
        const Run snapshot = run;
        REPRISE_TRY(run.play_to(tick + kRollback));
        run = snapshot;
      }
      REPRISE_TRY(run.play_to(tick));
      if (trial == Trial::kReload) {
        REPRISE_LET(Save save, run.runner.snapshot());
        Result<Runner> reloaded = Runner::open(pack_, save, plain_budget());
        REPRISE_TRY(unless_rules_failed(reloaded));
        if (!reloaded)
          return Desync{.tick = tick,
                        .fields = {{"(the save)", "loads", reloaded.error().message}}};
        run.runner = std::move(*reloaded);
      }
      if (TrialResult result = compare(run.runner); !result || *result) return result;
    }
    return std::nullopt;
  }

  // The notable events of playing on to a tick.
  Result<std::string> play_and_hear(Run& run, Tick tick) const {
    std::string heard;
    const Type& type = pack_->rules.event_type();
    const auto hear = [&](Tick at, std::string_view event) {
      heard += cat(at.count, ':', summarise_bytes(type, event), ' ');
    };
    run.runner.listen({Listening::kNotable, hear});
    const Status played = run.play_to(tick);
    run.runner.listen({});
    REPRISE_TRY(played);
    return heard;
  }

  TrialResult try_slice(Run& fast, Run& plain, Tick tick) const {
    REPRISE_LET(std::string skipped, play_and_hear(fast, tick));
    REPRISE_LET(std::string stepped, play_and_hear(plain, tick));
    if (TrialResult result = compare(fast.runner); !result || *result || skipped == stepped)
      return result;
    return Desync{.tick = tick,
                  .fields = {{"(notable events)", std::move(stepped), std::move(skipped)}}};
  }

  TrialResult try_slices(const Budget& budget) {
    REPRISE_LET(Run fast, begin(budget));
    REPRISE_LET(Run plain, begin(plain_budget()));
    for (Dice dice(Stream{start_.seed, stream_name("slices")}); fast.runner.tick() < last_tick_;) {
      const std::pair before(fast, plain);
      const int64_t longest = int64_t{1} << dice.between(0, 14);
      Tick bad = std::min(fast.runner.tick() + Tick{dice.between(1, longest)}, last_tick_);
      REPRISE_LET(std::optional<Desync> desync, try_slice(fast, plain, bad));
      if (!desync) continue;
      // The shortest slice from the same place that goes wrong names the tick.
      for (Tick good = before.first.runner.tick(); bad - good > Tick{1};) {
        const Tick middle = good + Tick{(bad - good).count / 2};
        std::tie(fast, plain) = before;
        REPRISE_LET(std::optional<Desync> shorter, try_slice(fast, plain, middle));
        (shorter ? bad : good) = middle;
        if (shorter) desync = std::move(shorter);
      }
      return desync;
    }
    return std::nullopt;
  }

  PackRef pack_;
  Save start_;
  const Commands& commands_;
  Tick last_tick_;
  std::map<Tick, std::string> states_;  // Of the straight run, wherever it changed.
};

// Drops runs of commands, long ones first, while the trial still fails.
Result<Desync> shrink(const PackRef& pack, const Save& start, Commands& commands, Desync desync) {
  int tries_left = 200;
  const auto trim_log = [&] {
    std::erase_if(commands, [&](const LoggedCommand& c) { return c.tick > desync.tick; });
  };
  trim_log();
  for (size_t length = commands.size(); length > 0; length /= 2) {
    for (size_t first = 0; first < commands.size() && tries_left > 0; --tries_left) {
      Commands fewer = commands;
      fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(first),
                  fewer.begin() + static_cast<ptrdiff_t>(std::min(first + length, fewer.size())));
      Tester tester(pack, start, fewer, desync.tick);
      REPRISE_TRY(tester.run_straight());
      REPRISE_LET(std::optional<Desync> still, tester.attempt(desync.trial));
      if (!still) {
        first += length;
        continue;
      }
      desync = std::move(*still);
      commands = std::move(fewer);
      trim_log();
    }
  }
  return desync;
}

TrialResult try_start_again(const PackRef& pack, std::string_view setup, const Save& first) {
  REPRISE_LET(const Runner runner, Runner::start(pack, first.seed, setup, {}, plain_budget()));
  REPRISE_LET(const std::string state, runner.state_bytes());
  if (state == first.state->data) return std::nullopt;
  REPRISE_LET(std::vector<Difference> fields,
              diff_bytes(pack->rules.state_type(), first.state->data, state));
  return Desync{.trial = Trial::kRepeat, .tick = {}, .fields = std::move(fields)};
}

TrialResult report(const PackRef& pack, const Save& start, Commands& commands, Desync first) {
  REPRISE_LET(Desync desync, shrink(pack, start, commands, std::move(first)));
  REPRISE_LET(Run run, Tester(pack, start, commands, desync.tick).begin(plain_budget()));
  Recorder recorder(
      run.runner, start,
      {.detail = Detail::kFields, .embed_content = pack->source != ContentSource::kBuiltIn});
  REPRISE_TRY(run.play_to(desync.tick));
  desync.seed = start.seed;
  desync.commands = commands.size();
  REPRISE_LET(desync.replay.data, recorder.finish(run.runner));
  return desync;
}

}  // namespace

Result<std::optional<Desync>> synctest(const PackRef& pack, std::string_view setup, uint64_t seed,
                                       Tick ticks) {
  REPRISE_LET(Runner runner, Runner::start(pack, seed, setup, {}, plain_budget()));
  REPRISE_LET(const Save start, runner.snapshot());
  REPRISE_LET(std::optional<Desync> at_start, try_start_again(pack, setup, start));
  CommandLog log;
  if (at_start) return report(pack, start, log.commands, std::move(*at_start));
  REPRISE_TRY(play_bot(runner, seed, ticks, &log));
  Tester tester(pack, start, log.commands, ticks);
  REPRISE_TRY(tester.run_straight());
  for (const Trial trial : kEnumValues<Trial>) {
    if (trial == Trial::kUnspecified ||
        (trial == Trial::kAdvance && !pack->rules.description().has_fast_path))
      continue;
    REPRISE_LET(std::optional<Desync> desync, tester.attempt(trial));
    if (desync) return report(pack, start, log.commands, std::move(*desync));
  }
  // What the rules keep outside their state may be set just once, and so only in the bot's run.
  REPRISE_LET(std::optional<Desync> once, tester.compare(runner));
  if (!once) return std::nullopt;
  once->trial = Trial::kRepeat;
  return report(pack, start, log.commands, std::move(*once));
}

std::string_view likely_cause(Trial trial) {
  switch (trial) {
    case Trial::kReload: return "the rules read something that the save leaves out";
    case Trial::kRollback:
      return "the rules keep something outside their state, or copying the state loses something";
    case Trial::kAdvance: return "`advance` does not do what stepping does";
    case Trial::kListen: return "the rules act on whether anyone is listening";
    default:
      return "the rules keep something outside their state, such as a static or module-level "
             "variable";
  }
}

}  // namespace reprise
