#include "cli/audit/signs/population.h"

#include "cli/audit/signs/failures.h"
#include "tests/support/catch.h"

namespace reprise::signs {
namespace {

Population of_players(int players, const Peak& each) {
  Population population;
  for (int i = 0; i < players; ++i) population.add({&each, 1});
  return population;
}

std::string evidence_of(const Population& population, const Peak& peak) {
  const std::vector<Sign> found = population.signs_in({&peak, 1}, Clock::kAlwaysOn);
  return found.empty() ? "" : found[0].evidence;
}

Failures mismatch(std::vector<Difference> fields) {
  return classify({.mismatches = std::move(fields)});
}

SharedFailure shared_by(int players, const Failures& each) {
  SharedFailure shared;
  for (int i = 0; i < players; ++i) shared.add(cat(i), each);
  return shared;
}

}  // namespace

TEST_CASE("what is usual leaves out the top twentieth, and is never too low") {
  Histogram values;
  for (int64_t value = 1; value <= 1000; ++value) values.add(value);
  CHECK(values.usual_most() >= 950);
  CHECK(values.usual_most() <= 950 + (950 / 8));
  for (int i = 0; i < 40; ++i) values.add(kMaxInt64);
  CHECK(values.usual_most() < 1200);
}

TEST_CASE("input is fast only beside enough players who are slower") {
  const Peak turbo{Measure::kInputRate, 1200};
  CHECK_THAT(evidence_of(of_players(20, {Measure::kInputRate, 300}), turbo),
             Catch::StartsWith("200 commands came at 20 a second."));
  CHECK(evidence_of(of_players(19, {Measure::kInputRate, 300}), turbo).empty());
  CHECK(evidence_of(of_players(100, turbo), turbo).empty());
}

TEST_CASE("three days awake needs no other player, and is no sign if all do it") {
  const Peak awake{Measure::kAwake, 72 * 3'600'000LL};
  CHECK(!evidence_of(Population(), awake).empty());
  CHECK(evidence_of(of_players(100, awake), awake).empty());
}

TEST_CASE("a rise is held to players who were as far on") {
  const auto rise = [](int64_t value, uint32_t stage) {
    return Peak{Measure::kRise, value, {}, "gold", stage};
  };
  Population population = of_players(500, rise(100, 8));
  const Peak late = rise(100'000, 20);
  for (int i = 0; i < 500; ++i) population.add({&late, 1});
  CHECK(!evidence_of(population, rise(150'000, 8)).empty());
  CHECK(evidence_of(population, rise(10'000, 8)).empty());
  CHECK(evidence_of(population, rise(150'000, 20)).empty());
  CHECK(evidence_of(population, rise(kMaxInt64, 30)).empty());
}

TEST_CASE("a forgery is not hidden by a desync in the same claim") {
  const Failures drift = mismatch({{"bank[ore]", "101", "100"}});
  CHECK(drift.way == "bank[] is a little off");
  CHECK(drift.way == mismatch({{"bank[logs]", "7", "8"}}).way);
  CHECK(mismatch({{"bank[ore]", "101", "100"}, {"coins", "5000", "50"}}).way ==
        "coins is far too high");
}

TEST_CASE("refusals that differ only in their particulars failed in one way") {
  const auto way = [](const char* reason) {
    return classify({.refusal = Refusal{.reason = reason}}).way;
  };
  CHECK(way(R"(3 of "ore" cost 120)") == way(R"(15 of "logs" cost 7)"));
  CHECK(way("there is no room") != way("there is no time"));
}

TEST_CASE("the more a failure would win, the more players make it a desync") {
  const Failures drift = mismatch({{"coins", "51", "50"}});
  const Failures gain = mismatch({{"coins", "5000", "50"}});
  CHECK(!shared_by(4, drift).desync("idle", 4));
  CHECK(shared_by(5, drift).desync("idle", 100'000));
  CHECK(!shared_by(99, gain).desync("idle", 1000));
  CHECK(shared_by(100, gain).desync("idle", 1000));
  Failures stubborn = gain;
  stubborn.count = 50;
  CHECK(!shared_by(19, stubborn).desync("idle", 19));
}

TEST_CASE("a failure that keeps coming is a desync, and explains only its own days") {
  constexpr int64_t kDay = 86'400'000;
  const auto on_day = [&](Failures failures, int64_t day, int64_t count = 1) {
    failures.first.to.time = failures.last_time = day * kDay;
    failures.count = count;
    return failures;
  };
  const Failures gain = mismatch({{"coins", "60", "50"}});
  const Failures hash = mismatch({{"stateHash", "ab", "cd"}});
  SharedFailure shared = shared_by(5, on_day(gain, 10, 3));
  shared.add("forger", on_day(gain, 20));
  const std::vector desyncs{shared.desync("idle", 100'000).value_or(Desync())};
  CHECK(explanation(desyncs, "idle", on_day(gain, 10)) != nullptr);
  CHECK(explanation(desyncs, "idle", on_day(hash, 11)) != nullptr);
  CHECK(explanation(desyncs, "idle", on_day(gain, 20)) == nullptr);
  CHECK(explanation(desyncs, "idle", on_day(hash, 20)) == nullptr);
  CHECK(explanation(desyncs, "ring", on_day(gain, 10)) == nullptr);
  CHECK(explanation(desyncs, "idle", on_day(mismatch({{"coins", "900", "50"}}), 10)) == nullptr);
}

}  // namespace reprise::signs
