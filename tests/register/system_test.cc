// The whole register under every kind of trouble at once. One thread and one seed decide all of it,
// so a failure repeats: set REPRISE_TEST_SEED.
#include <map>
#include <set>

#include "tests/register/harness.h"
#include "tests/support/effort.h"

namespace reprise::test {
namespace {

class World {
 public:
  World(Dialect dialect, uint64_t seed, size_t players)
      : rig_(dialect, {.grace_ms = kHour / 4}), dice_(Stream{seed, 0}), bots_(players) {
    for (size_t i = 0; i < players; ++i) {
      bots_[i].id = cat("bot-", i);
      auto request = rig_.request_for<v1::CreatePlayerRequest>(bots_[i].id);
      request.set_game("idle");
      send<v1::CreatePlayerResponse>(request);
    }
  }

  void live(int days) {
    for (int day = 0; day < days; ++day) {
      for (size_t turn = 0; turn < bots_.size(); ++turn) {
        if (day % 5 == 2 && turn == bots_.size() / 2) patch(day);
        rig_.now += kDayMs / std::ssize(bots_);
        if (dice_.one_in(150)) rig_.now += dice_.between(-3 * kHour, 3 * kHour);
        // Some play all day, and most now and then.
        act(bots_[dice_.pick(dice_.one_in(3) ? 4 : bots_.size())]);
      }
      REQUIRE(rig_.reg().keep_house());
    }
  }

  void settle() {
    for (Bot& bot : bots_) {
      catch_up(bot, 0);
      auto list = rig_.request_for<v1::ListServerCommandsRequest>(bot.id);
      list.set_page_size(1000);
      std::multiset<std::string> applied;
      const auto listed = send<v1::ListServerCommandsResponse>(list);
      for (const v1::QueuedCommand& command : listed.commands()) {
        if (command.applied_counter() != 0) applied.insert(command.receipt());
      }
      REQUIRE((applied == bot.bought));
      REQUIRE((bot.received == bot.bought));
    }
    CHECK(send<v1::ListFailedClaimsResponse>(v1::ListFailedClaimsRequest()).claims().empty());
    CHECK(rig_.audit().empty());
    for (const char* trouble : {"store failure", "lost reply", "purchase", "upgrade", "split night",
                                "COMMIT_OUTCOME_COMMITTED", "COMMIT_OUTCOME_SUPERSEDED",
                                "COMMIT_OUTCOME_UPDATE_REQUIRED"}) {
      INFO(trouble);
      if (kFullEffort) CHECK(seen_[trouble] > 0);
    }
  }

 private:
  struct Bot {
    std::string id;
    std::array<std::optional<Device>, 2> devices;
    std::multiset<std::string> bought;
    std::multiset<std::string> received;
  };

  // As a game server should: the same request again until a reply arrives.
  template <class Response>
  Response send(const Message& request) {
    std::optional<std::string> unheard;
    for (int attempt = 0; attempt < 20; ++attempt) {
      rig_.fault.countdown = dice_.one_in(6) ? dice_.between(1, 20) : 0;
      rig_.fault.after_running = dice_.one_in(2);
      Result<Response> reply = rig_.call<Response>(request);
      rig_.fault.countdown = 0;
      if (!reply && reply.error().code == ErrorCode::kUnavailable) {
        ++seen_["store failure"];
      } else if (dice_.one_in(10)) {
        ++seen_["lost reply"];
        unheard = stored_part(must(reply));
      } else {
        REQUIRE((!unheard || *unheard == stored_part(must(reply))));
        return must(std::move(reply));
      }
      rig_.now += dice_.between(0, 2 * kSecond);
    }
    throw std::runtime_error("a request was never answered");
  }

  // A commit that stored nothing is judged afresh, at a later time.
  template <class Response>
  static std::string stored_part(Response reply) {
    if constexpr (std::is_same_v<Response, v1::CommitSaveResponse>) {
      if (reply.outcome() != v1::COMMIT_OUTCOME_COMMITTED) reply.clear_now();
    }
    return reply.SerializeAsString();
  }

  void patch(int day) {
    const auto put = send<v1::PutContentResponse>(
        rig_.patch_request("rocks.json", R"("xp": 20)", cat(R"("xp": )", 21 + day)));
    // Two devices are in play as it lands. One commits within the grace period, and one after.
    catch_up(bots_[0], 0);
    catch_up(bots_[1], 0);
    send<v1::ActivateContentResponse>(rig_.activate_request(put.content_hash()));
    REQUIRE(commit(bots_[0], 0));
    rig_.now += kHour / 4;
    REQUIRE_FALSE(commit(bots_[1], 0));
  }

  void act(Bot& bot) {
    if (dice_.one_in(5)) buy(bot);
    const size_t device = dice_.one_in(5) ? 1 : 0;
    // Play past the cap would be lost, so a device that has been out of touch catches up first.
    if (!bot.devices[device] || rig_.now - time_of(bot.devices[device]->runner()) > 3 * kHour)
      catch_up(bot, device);
    // A device that has been sent to catch up, and has, must then be able to commit.
    if (!commit(bot, device)) {
      catch_up(bot, device);
      REQUIRE(commit(bot, device));
    }
    if (dice_.one_in(2)) bot.devices[device].reset();
  }

  void buy(Bot& bot) {
    const std::string receipt = rig_.next_id();
    bot.bought.insert(receipt);
    ++seen_["purchase"];
    // The shop itself may notify twice, with a new request id.
    for (uint32_t times = 1 + dice_.pick(2); times > 0; --times)
      send<v1::SendServerCommandResponse>(
          rig_.send_request(bot.id, R"({"grant": {"coins": 100}})", receipt));
  }

  template <class Response>
  void take(Bot& bot, size_t device, const Response& reply) {
    for (const v1::QueuedCommand& command : reply.server_commands())
      bot.received.insert(command.receipt());
    bot.devices[device].emplace(rig_, bot.id, reply.head(), cat("device-", device));
  }

  void catch_up(Bot& bot, size_t device) {
    const auto reply =
        send<v1::CatchUpResponse>(rig_.catch_up_request(bot.id, cat("device-", device)));
    if (reply.legs_size() > 1) ++seen_["split night"];
    take(bot, device, reply);
  }

  bool commit(Bot& bot, size_t device) {
    Runner& runner = bot.devices[device]->runner();
    rig_.now += dice_.between(kSecond, 30 * kSecond);
    bot.devices[device]->let_bot_play(dice_.draw());
    const auto reply = send<v1::CommitSaveResponse>(bot.devices[device]->commit_request());
    ++seen_[v1::CommitOutcome_Name(reply.outcome())];
    if (reply.outcome() != v1::COMMIT_OUTCOME_COMMITTED) return false;
    REQUIRE(reply.verdict() == v1::VERDICT_ACCEPTED);
    // The reply tells the device all that it needs to reach the head by itself.
    if (reply.head().content_hash() != runner.pack()->hash) ++seen_["upgrade"];
    must(runner.upgrade(must(rig_.library().pack("idle", 0, reply.head().content_hash()))));
    for (const v1::QueuedCommand& command : reply.server_commands())
      must(runner.apply(command.command().data(), Issuer::kServer));
    REQUIRE(state_hash_of(runner.snapshot()) == reply.head().state_hash());
    take(bot, device, reply);
    return true;
  }

  Rig rig_;
  Dice dice_;
  std::vector<Bot> bots_;
  std::map<std::string, int> seen_;
};

TEST_CASE("hundreds of bots live through two weeks of trouble") {
  const char* chosen = std::getenv("REPRISE_TEST_SEED");
  const uint64_t seed = chosen == nullptr ? 1 : std::stoull(chosen);
  INFO("REPRISE_TEST_SEED=" << seed);
  const Dialect dialect = GENERATE(dialects());
  // Each failure costs PostgreSQL a new connection, and that a new process.
  World world(dialect, seed, rounds(dialect == Dialect::kSqlite ? 200U : 50U));
  world.live(14);
  world.settle();
}

TEST_CASE("a failure at each statement of each write leaves all of it or none") {
  Rig rig(GENERATE(dialects()));
  rig.fault.after_running = GENERATE(false, true);
  bool reached = true;
  for (int64_t statement = 1; reached; statement += kThinning) {
    reached = false;
    const auto send = [&]<class Response>(const Message& request, Response& reply) {
      rig.fault.countdown = statement;
      const Result<Response> first = rig.call<Response>(request);
      reached = rig.fault.countdown.exchange(0) == 0 || reached;
      REQUIRE((first || first.error().code == ErrorCode::kUnavailable));
      reply = must(rig.call<Response>(request));
    };
    const std::string player = cat("player-", statement);
    auto create = rig.request_for<v1::CreatePlayerRequest>(player);
    create.set_game("idle");
    v1::CreatePlayerResponse created;
    send(create, created);
    v1::SendServerCommandResponse sent;
    send(rig.send_request(player, R"({"grant": {"coins": 100}})", player), sent);
    Device device(rig, player, created.head());
    v1::CommitSaveResponse committed;
    send(device.commit_request(), committed);
    v1::CatchUpResponse caught;
    send(rig.catch_up_request(player), caught);
    auto restore = rig.request_for<v1::RestorePlayerRequest>(player);
    restore.set_counter(1);
    v1::RestorePlayerResponse restored;
    send(restore, restored);
    REQUIRE(rig.head_of(player).counter() == 3);
    REQUIRE(field_of(rig, restored.head(), "coins") == "100");
  }
  CHECK(rig.audit().empty());
}

}  // namespace
}  // namespace reprise::test
