#include "replay/analysis/synctest.h"

#include <algorithm>
#include <map>

#include "replay/analysis/inspect.h"
#include "replay/analysis/room_bots.h"
#include "replay/analysis/shown.h"
#include "replay/file/recorder.h"
#include "replay/rules/forms.h"
#include "replay/run/bot.h"
#include "sim/kernel/math/dice.h"

namespace reprise {
namespace {

using Commands = std::vector<Action>;
using TrialResult = Result<std::optional<Desync>>;

const Budget& fast_budget() {
  static const Budget kBudget;
  return kBudget;
}

const Budget& plain_budget() {
  static const Budget kBudget{.plain = true};
  return kBudget;
}

Tick tick_of_action(const Action& action) {
  return std::visit([](const auto& one) { return one.tick; }, action);
}

// A runner with its place in a log. Shrinking can make a command illegal; every run then skips it.
struct Run {
  Runner runner;
  std::span<const Action> rest;
  // How much of what it has sent has been compared.
  size_t told = 0;
  size_t posted = 0;

  [[nodiscard]] bool has_command_by(Tick tick) const {
    return !rest.empty() && tick_of_action(rest.front()) <= tick;
  }

  Status play_to(Tick tick) {
    for (; has_command_by(tick); rest = rest.subspan(1)) {
      REPRISE_TRY(runner.run_to(tick_of_action(rest.front())));
      REPRISE_TRY(runner.offer(*command_of(rest.front())));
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
    runner.keep_outbox();
    return Run{std::move(runner), commands_};
  }

  Status run_straight() {
    REPRISE_LET(Run run, begin(plain_budget()));
    // A server reads the deadline only after a command, or when the last has fallen due.
    std::optional<Tick> due;
    for (Tick tick{0}; tick <= last_tick_; ++tick) {
      const bool is_due = tick == Tick{0} || (due && *due <= tick);
      if (start_.room && !is_due && !surprise_) {
        REPRISE_LET(surprise_, news_of_a_step(run.runner, due));
      }
      const bool is_read = is_due || run.has_command_by(tick);
      REPRISE_TRY(run.play_to(tick));
      keep(run.runner.take_outbox());
      Standing now{.told = sent_.told.size(), .posted = sent_.posted.size()};
      REPRISE_LET(now.state, run.runner.state_bytes());
      const Standing* last = standings_.empty() ? nullptr : &standings_.rbegin()->second;
      if (!is_read && std::tie(now.state, now.told, now.posted) ==
                          std::tie(last->state, last->told, last->posted))
        continue;
      REPRISE_LET(now.shown, shown_by(run.runner));
      if (is_read) due = now.shown.deadline;
      REPRISE_LET(const bool is_over, due && *due < tick ? run.runner.finished() : true);
      // A server would wake such a room on every tick.
      if (!is_over && !surprise_)
        surprise_ = {
            Trial::kDeadline, 0, tick, {{"(deadline)", "a tick to come", deadline_text(due)}}};
      standings_.emplace(tick, std::move(now));
    }
    return {};
  }

  TrialResult attempt(Trial trial) {
    if (trial == Trial::kDeadline) return surprise_;
    TrialResult result =
        trial == Trial::kAdvance ? try_slices(fast_budget()) : try_each_tick(trial);
    // A script's state is reloaded for each call, so it is long calls that do without.
    const bool is_script = pack_->rules.state_type().kind == Kind::kJson;
    if (result && !*result && trial == Trial::kReload && is_script)
      result = try_slices(plain_budget());
    if (result && *result) (*result)->trial = trial;
    return result;
  }

  // With the straight run's, on the same tick.
  [[nodiscard]] TrialResult compare_state(const Runner& runner) const {
    const std::string& expected = standing_at(runner.tick()).state;
    REPRISE_LET(const std::string state, runner.state_bytes());
    if (state == expected) return std::nullopt;
    REPRISE_LET(std::vector<Difference> fields,
                diff_bytes(pack_->rules.state_type(), expected, state));
    return Desync{.tick = runner.tick(), .fields = std::move(fields)};
  }

 private:
  struct Standing {
    std::string state;
    Shown shown;
    size_t told = 0;  // So far.
    size_t posted = 0;
  };

  [[nodiscard]] const Standing& standing_at(Tick tick) const {
    return std::prev(standings_.upper_bound(tick))->second;
  }

  void keep(const Outbox& sent) {
    std::ranges::copy(sent.told, std::back_inserter(sent_.told));
    std::ranges::copy(sent.posted, std::back_inserter(sent_.posted));
  }

  // Its state, what it shows, and what it has sent since it was last compared.
  TrialResult compare(Run& run) const {
    if (TrialResult result = compare_state(run.runner); !result || *result) return result;
    const Rules& rules = pack_->rules;
    const Standing& expected = standing_at(run.runner.tick());
    // A view is made from the state alone, so it is read again only where that has changed.
    REPRISE_LET(const Shown shown,
                standings_.contains(run.runner.tick()) ? shown_by(run.runner) : expected.shown);
    REPRISE_LET(std::vector<Difference> fields, diff_views(rules, expected.shown, shown));
    if (shown.deadline != expected.shown.deadline) {
      fields.push_back(
          {"(deadline)", deadline_text(expected.shown.deadline), deadline_text(shown.deadline)});
    }
    const Outbox sent = run.runner.take_outbox();
    const auto told = std::span(sent_.told).first(expected.told).subspan(run.told);
    const auto posted = std::span(sent_.posted).first(expected.posted).subspan(run.posted);
    if (auto field = diff_sent(rules, told, sent.told)) fields.push_back(std::move(*field));
    if (auto field = diff_sent(rules, posted, sent.posted)) fields.push_back(std::move(*field));
    run.told = expected.told;
    run.posted = expected.posted;
    if (fields.empty()) return std::nullopt;
    return Desync{.tick = run.runner.tick(), .fields = std::move(fields)};
  }

  // Makes the straight run's next tick, which `due` says has no news.
  TrialResult news_of_a_step(Runner& runner, std::optional<Tick> due) {
    const Standing& before = standing_at(runner.tick());
    REPRISE_LET(const bool had_finished, runner.finished());
    if (had_finished || runner.envelope().room->closed) return std::nullopt;
    REPRISE_TRY(runner.run_to(runner.tick() + Tick{1}, Reading::kFinished | Reading::kState));
    const Outbox sent = runner.take_outbox();
    keep(sent);
    REPRISE_LET(const bool finished, runner.finished());
    REPRISE_LET(const std::string state, runner.state_bytes());
    REPRISE_LET(const Shown shown, state == before.state ? before.shown : shown_by(runner));
    REPRISE_LET(const std::vector<Difference> changes,
                diff_views(pack_->rules, before.shown, shown));
    std::string news;
    if (!changes.empty()) news = cat("changes ", changes[0].path);
    if (finished) news = "finishes";
    if (!sent.posted.empty()) news = cat("posts ", describe_sent(pack_->rules, sent.posted[0]));
    if (!sent.told.empty()) news = cat("tells ", describe_sent(pack_->rules, sent.told[0]));
    if (news.empty()) return std::nullopt;
    return Desync{.trial = Trial::kDeadline,
                  .tick = runner.tick(),
                  .fields = {{"(step)", std::move(news), deadline_text(due)}}};
  }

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
      if (TrialResult result = compare(run); !result || *result) return result;
      if (trial == Trial::kReload) {
        REPRISE_LET(Save save, run.runner.snapshot());
        Result<Runner> reloaded = Runner::open(pack_, save, plain_budget());
        REPRISE_TRY(unless_rules_failed(reloaded));
        if (!reloaded)
          return Desync{.tick = tick,
                        .fields = {{"(the save)", "loads", reloaded.error().message}}};
        run.runner = std::move(*reloaded);
        run.runner.keep_outbox();
        if (TrialResult result = compare(run); !result || *result) return result;
      }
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
    plain.runner.take_outbox();
    if (TrialResult result = compare(fast); !result || *result || skipped == stepped) return result;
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
  // These are the straight run's.
  std::map<Tick, Standing> standings_;  // Wherever anything happened.
  Outbox sent_;
  std::optional<Desync> surprise_;  // The first news that no deadline named.
};

// Drops runs of commands, long ones first, while the trial still fails.
Result<Desync> shrink(const PackRef& pack, const Save& start, Commands& commands, Desync desync) {
  int tries_left = 200;
  const auto trim_log = [&] {
    std::erase_if(commands, [&](const Action& one) { return tick_of_action(one) > desync.tick; });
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

TrialResult compare_starts(const PackRef& pack, const Save& first, const Runner& runner) {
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
  desync.commands = commands.size();
  REPRISE_LET(desync.replay.data, recorder.finish(run.runner));
  return desync;
}

// `runner` has played `commands` from `start`, and `again` was started just as it was.
TrialResult try_every_trial(const Save& start, const Runner& again, Commands commands,
                            const Runner& runner) {
  const PackRef& pack = runner.pack();
  REPRISE_LET(std::optional<Desync> at_start, compare_starts(pack, start, again));
  if (at_start) {
    commands.clear();
    return report(pack, start, commands, std::move(*at_start));
  }
  Tester tester(pack, start, commands, runner.tick());
  REPRISE_TRY(tester.run_straight());
  for (const Trial trial : kEnumValues<Trial>) {
    if (trial == Trial::kUnspecified ||
        (trial == Trial::kAdvance && !pack->rules.description().has_fast_path))
      continue;
    REPRISE_LET(std::optional<Desync> desync, tester.attempt(trial));
    if (desync) return report(pack, start, commands, std::move(*desync));
  }
  // What the rules keep outside their state may be set just once, and so only in the bot's run.
  REPRISE_LET(std::optional<Desync> once, tester.compare_state(runner));
  if (!once) return std::nullopt;
  once->trial = Trial::kRepeat;
  return report(pack, start, commands, std::move(*once));
}

TrialResult test_alone(const PackRef& pack, std::string_view setup, uint64_t seed, Tick ticks,
                       int64_t& given) {
  Result<Runner> started = Runner::start(pack, seed, setup, {}, plain_budget());
  REPRISE_TRY(unless_rules_failed(started));
  // If it is the setup that is refused, the room will say so.
  if (!started && !pack->rules.description().room.also_alone) return std::nullopt;
  REPRISE_LET(Runner runner, std::move(started));
  REPRISE_LET(const Save start, runner.snapshot());
  REPRISE_LET(const Runner again, Runner::start(pack, seed, setup, {}, plain_budget()));
  CommandLog log;
  REPRISE_TRY(play_bot(runner, seed, ticks, &log));
  given += std::ssize(log.commands);
  return try_every_trial(start, again, {log.commands.begin(), log.commands.end()}, runner);
}

TrialResult test_in_a_room(const PackRef& pack, std::string_view setup, uint64_t seed, Tick ticks,
                           std::span<const std::string> brought, int64_t& given) {
  REPRISE_LET(Runner runner, start_test_room(pack, setup, seed, plain_budget()));
  REPRISE_LET(const Save start, runner.snapshot());
  REPRISE_LET(const Runner again, start_test_room(pack, setup, seed, plain_budget()));
  REPRISE_LET(Commands commands, play_room_bots(runner, seed, ticks, brought));
  given += std::ranges::count_if(
      commands, [](const Action& one) { return command_of(one)->notice == nullptr; });
  return try_every_trial(start, again, std::move(commands), runner);
}

}  // namespace

Result<std::optional<Desync>> synctest(const PackRef& pack, std::string_view setup, uint64_t seed,
                                       Tick ticks, std::span<const std::string> brought,
                                       int64_t* given) {
  int64_t count = 0;
  REPRISE_LET(std::optional<Desync> desync, test_alone(pack, setup, seed, ticks, count));
  if (!desync && pack->rules.description().has_rooms) {
    REPRISE_LET(desync, test_in_a_room(pack, setup, seed, ticks, brought, count));
  }
  if (given != nullptr) *given += count;
  if (desync) desync->seed = seed;
  return desync;
}

Tick usual_synctest_ticks(const Rules& rules) {
  // A room that mostly waits has its keyframes weeks apart.
  constexpr Tick kLongestRoom{3600};
  const Tick gap{rules.info().keyframe_ticks};
  return rules.description().room.also_alone ? gap : std::min(gap, kLongestRoom);
}

std::string_view likely_cause(Trial trial) {
  switch (trial) {
    case Trial::kReload: return "the rules read something that the save leaves out";
    case Trial::kRollback:
      return "the rules keep something outside their state, or copying the state loses something";
    case Trial::kAdvance: return "`advance` does not do what stepping does";
    case Trial::kListen: return "the rules act on whether anyone is listening";
    case Trial::kDeadline:
      return "`step` has news on a tick that `deadline` did not name, or that names a tick that "
             "has passed";
    default:
      return "the rules keep something outside their state, such as a static or module-level "
             "variable";
  }
}

}  // namespace reprise
