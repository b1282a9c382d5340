// Two replicas on one throwaway store, with a clock, seeds and store failures that a test controls.
#pragma once

#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>

#include "replay/run/bot.h"
#include "reprise/testing.h"
#include "service/extension.h"
#include "service/register/store_audit.h"
#include "tests/support/catch.h"

namespace reprise::test {

inline constexpr int64_t kSecond = 1000;
inline constexpr int64_t kMinute = 60 * kSecond;
inline constexpr int64_t kHour = 3600 * kSecond;
inline constexpr int64_t kNewYear = 1'767'225'600'000;  // 2026-01-01T00:00:00Z.

inline constexpr const char* kMine = R"({"start": {"activity": "copper-vein"}})";
inline constexpr const char* kChop = R"({"start": {"activity": "pine-stand"}})";
inline constexpr const char* kSellOre = R"({"sell": {"item": "copper-ore", "qty": 1}})";

// For GENERATE: SQLite, and PostgreSQL if REPRISE_TEST_POSTGRES names one.
inline auto dialects() {
  static const std::vector<Dialect> kDialects = [] {
    if (std::getenv("REPRISE_TEST_POSTGRES") != nullptr)
      return std::vector{Dialect::kSqlite, Dialect::kPostgres};
    WARN("skipped: the register on PostgreSQL, since REPRISE_TEST_POSTGRES is not set");
    return std::vector{Dialect::kSqlite};
  }();
  return Catch::Generators::from_range(kDialects);
}

inline Result<std::unique_ptr<Sql>> connect_to(const std::string& url) {
  return must(connector_for(url, {StoreAccess::kCreate})).connect();
}

class TempStore {
 public:
  explicit TempStore(Dialect dialect) {
    static int count = 0;
    name_ = cat("reprise_test_", getpid(), '_', ++count);
    folder = std::filesystem::temp_directory_path() / name_;
    std::filesystem::create_directories(folder);
    url = "sqlite:" + (folder / "register.db").string();
    if (dialect == Dialect::kSqlite) return;
    const char* named = std::getenv("REPRISE_TEST_POSTGRES");
    server_ = named == nullptr ? "" : named;
    must(must(connect_to(server_))->run("CREATE SCHEMA " + name_));
    url = cat(server_, server_.find('?') == std::string::npos ? '?' : '&',
              "application_name=", name_, "&options=-csearch_path%3D", name_);
  }
  TempStore(const TempStore&) = delete;
  TempStore& operator=(const TempStore&) = delete;
  ~TempStore() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
    if (server_.empty()) return;
    if (const auto sql = connect_to(server_))
      static_cast<void>((*sql)->run(cat("DROP SCHEMA ", name_, " CASCADE")));
  }

  [[nodiscard]] Connector connector(StoreAccess access = StoreAccess::kCreate) const {
    return must(connector_for(url, {access}));
  }

  // A connection of one's own, as someone at a SQL prompt has.
  [[nodiscard]] std::unique_ptr<Sql> connect() const { return must(connect_to(url)); }

  // What a restart of PostgreSQL does to this store's connections. Returns how many there were.
  [[nodiscard]] int64_t cut_connections() const {
    return must(must(connect_to(server_))
                    ->run("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE "
                          "application_name = $1",
                          {name_}));
  }

  std::string url;
  std::filesystem::path folder;

 private:
  std::string name_;
  std::string server_;
};

// Makes one coming statement fail.
struct Fault {
  std::atomic<int64_t> countdown = 0;       // 1 is the next. At 0 none does.
  bool after_running = false;               // As when the answer to a COMMIT is lost.
  std::function<void()> before_write = {};  // Called once.
};

class FlakySql final : public Sql {
 public:
  FlakySql(std::unique_ptr<Sql> real, Fault& fault) : real_(std::move(real)), fault_(fault) {}

  [[nodiscard]] Dialect dialect() const override { return real_->dialect(); }
  [[nodiscard]] int64_t rows_changed() const override { return real_->rows_changed(); }
  [[nodiscard]] bool has_begun() const override { return real_->has_begun(); }
  void allow(std::chrono::milliseconds time) override { real_->allow(time); }
  void erase_deleted() override { real_->erase_deleted(); }

  Result<int64_t> execute(std::string_view statement, Row values, const OnRow& on_row) override {
    return pass_on(statement, [&] { return real_->execute(statement, values, on_row); });
  }

  Status send(std::string_view statement, Row values) override {
    return pass_on(statement, [&] { return real_->send(statement, values); });
  }

 private:
  template <class Call>
  std::invoke_result_t<Call> pass_on(std::string_view statement, const Call& call) {
    if (fault_.before_write && (statement == "BEGIN IMMEDIATE" ||
                                statement.find("READ COMMITTED") != std::string_view::npos))
      std::exchange(fault_.before_write, {})();
    if (fault_.countdown == 0 || --fault_.countdown != 0) return call();
    if (fault_.after_running) static_cast<void>(call());
    return fail_with(ErrorCode::kUnavailable, "the store failed on purpose");
  }

  std::unique_ptr<Sql> real_;
  Fault& fault_;
};

struct Replica {
  Simulator sim;
  std::unique_ptr<Register> reg;
  Methods methods;
  WorkerPool pool{1};
};

class Rig {
 public:
  // The register has only these extensions.
  explicit Rig(Dialect dialect, RegisterOptions options = {},
               std::span<const Extension> extensions = {})
      : store(dialect), options_(options), extensions_(extensions) {
    for (Replica& replica : replicas) start(replica);
  }

  // They come back with only the built-in games.
  void restart() {
    for (Replica& replica : replicas) {
      std::destroy_at(&replica);
      start(*std::construct_at(&replica));
    }
  }

  // Calls go to each replica in turn. Now and then the log is settled, so that every test meets
  // players on both sides of that.
  Status call(const Message& request, Message& reply) {
    const size_t number = calls_++;
    Replica& replica = replicas[only_replica.value_or(number % replicas.size())];
    if (settles_every != 0 && (number + 1) % settles_every == 0 && fault.countdown == 0 &&
        !fault.before_write)
      static_cast<void>(replica.reg->settle(1));
    Status status = LocalBackend(replica.methods, replica.pool).call(request, reply);
    if (transcript) transcript->push_back(status ? reply.DebugString() : status.error().message);
    return status;
  }
  template <class Response>
  Result<Response> call(const Message& request) {
    Response reply;
    REPRISE_TRY(call(request, reply));
    return reply;
  }

  Register& reg() { return *replicas[0].reg; }
  const Library& library() { return replicas[0].sim.library; }
  // Of a statement at a SQL prompt.
  int64_t number(std::string_view statement) const {
    return must(store.connect()->number(statement));
  }
  std::string next_id() { return cat("request-", ++ids_); }

  template <class Request>
  Request request_for(const std::string& player) {
    Request request;
    request.set_player(player);
    if constexpr (requires { request.request_id(); }) request.set_request_id(next_id());
    if constexpr (requires { request.actor(); }) {
      request.set_actor("desk");
      request.set_reason("a test");
    }
    return request;
  }

  v1::Head create(const std::string& player, const std::string& game = "idle") {
    auto request = request_for<v1::CreatePlayerRequest>(player);
    request.set_game(game);
    return must(call<v1::CreatePlayerResponse>(request)).head();
  }

  v1::Head head_of(const std::string& player) {
    return must(call<v1::GetSaveResponse>(request_for<v1::GetSaveRequest>(player))).head();
  }

  v1::CatchUpRequest catch_up_request(const std::string& player,
                                      const std::string& device = "phone") {
    auto request = request_for<v1::CatchUpRequest>(player);
    request.set_device(device);
    return request;
  }

  v1::SendServerCommandRequest send_request(const std::string& player, const std::string& json,
                                            const std::string& receipt = "") {
    auto request = request_for<v1::SendServerCommandRequest>(player);
    request.mutable_command()->set_json(json);
    request.set_receipt(receipt);
    return request;
  }

  // The built-in idle pack with one piece of text changed.
  v1::PutContentRequest patch_request(const std::string& file, const std::string& from,
                                      const std::string& to) {
    std::vector<ContentFile> files = must(library().rules("idle"))->builtin_files();
    std::string& text = std::ranges::find(files, file, &ContentFile::name)->data.data;
    text.replace(text.find(from), from.size(), to);
    v1::PutContentRequest request;
    request.set_game("idle");
    put(files, *request.mutable_files());
    return request;
  }

  v1::ActivateContentRequest activate_request(const std::string& hash) {
    v1::ActivateContentRequest request;
    request.set_request_id(next_id());
    request.set_game("idle");
    request.set_content_hash(hash);
    return request;
  }

  // Puts and activates the built-in idle pack with this xp for a copper vein.
  std::string patch_xp(int xp, bool is_fix = false) {
    const auto stored = must(call<v1::PutContentResponse>(
        patch_request("rocks.json", R"("xp": 20)", cat(R"("xp": )", xp))));
    v1::ActivateContentRequest request = activate_request(stored.content_hash());
    request.set_fix(is_fix);
    return must(call<v1::ActivateContentResponse>(request)).content_hash();
  }

  Repeated<v1::FailedClaim> claims(v1::ClaimKind kind = v1::CLAIM_KIND_UNSPECIFIED) {
    v1::ListFailedClaimsRequest request;
    request.set_kind(kind);
    request.set_page_size(1000);
    return must(call<v1::ListFailedClaimsResponse>(request)).claims();
  }

  // One line for each player whose rows do not agree.
  std::string audit() {
    std::string faults;
    for (const std::string& id : must(list_players(reg(), "", kMaxInt64))) {
      const AuditedPlayer found = must(audit_player(reg(), id));
      if (!found.fault.empty())
        faults += cat(id, ": ", found.fault,
                      found.fields.empty() ? "" : " at " + found.fields[0].path, '\n');
    }
    return faults;
  }

  TempStore store;
  Fault fault;
  std::atomic<int64_t> now = kNewYear;
  std::array<Replica, 2> replicas;
  size_t settles_every = 7;  // Calls. At 0, only a test does.
  std::optional<size_t> only_replica;
  std::optional<std::vector<std::string>> transcript;  // Of every reply, once it is set.

 private:
  void start(Replica& replica) {
    must(replica.sim.add_builtin_games());
    replica.sim.clock = [this] { return now.load(); };
    replica.sim.draw_seed = [this] { return Dice(Stream{1, ++seeds_drawn_}).draw64(); };
    Connector flaky = store.connector();
    flaky.connect = [this, real = flaky.connect]() -> Result<std::unique_ptr<Sql>> {
      REPRISE_LET(std::unique_ptr<Sql> sql, real());
      return std::make_unique<FlakySql>(std::move(sql), fault);
    };
    add_simulator_methods(replica.sim, builtin_extensions(), replica.methods);
    replica.reg = must(open_register(replica.sim, extensions_, flaky, options_, replica.methods));
  }

  RegisterOptions options_;
  std::span<const Extension> extensions_;
  std::atomic<uint64_t> seeds_drawn_ = 0;
  std::atomic<size_t> calls_ = 0;
  std::atomic<int64_t> ids_ = 0;
};

// An honest client, playing on from a head.
class Device {
 public:
  Device(Rig& rig, std::string player, const v1::Head& head, std::string name = "phone")
      : rig_(&rig),
        player_(std::move(player)),
        name_(std::move(name)),
        save_(must(decode<Save>(head.save().data()))),
        runner_(must(rig.reg().load(save_, budget()))) {}

  Runner& runner() { return runner_; }
  CommandLog& log() { return log_; }

  void give(const std::string& json) {
    v1::Payload payload;
    payload.set_json(json);
    const std::string command = must(bytes_from(runner_.rules().command_type(), payload));
    must(runner_.apply(command));
    log_.commands.push_back({runner_.tick(), {command}});
  }

  // Each goes as far as the rig's clock allows.
  void wait() { must(runner_.run_to(last_tick_by(runner_, rig_->now))); }
  void let_bot_play(uint64_t seed) {
    must(play_bot(runner_, seed, last_tick_by(runner_, rig_->now), &log_));
  }

  v1::CommitSaveRequest commit_request() {
    auto request = rig_->request_for<v1::CommitSaveRequest>(player_);
    request.set_device(name_);
    request.set_counter(save_.counter);
    request.mutable_log()->set_data(encode(log_));
    request.mutable_claim()->set_data(encode(must(runner_.snapshot())));
    return request;
  }

  // Goes on from the head that comes back.
  v1::CommitSaveResponse commit() {
    v1::CommitSaveResponse reply = must(rig_->call<v1::CommitSaveResponse>(commit_request()));
    *this = Device(*rig_, player_, reply.head(), name_);
    return reply;
  }

 private:
  static const Budget& budget() {
    static const Budget kBudget;
    return kBudget;
  }

  Rig* rig_;
  std::string player_;
  std::string name_;
  Save save_;
  Runner runner_;
  CommandLog log_;
};

inline std::string activate_patch(Rig& rig, const v1::PutContentRequest& patch) {
  std::string hash = must(rig.call<v1::PutContentResponse>(patch)).content_hash();
  must(rig.call<v1::ActivateContentResponse>(rig.activate_request(hash)));
  return hash;
}

inline std::string slow_copper(Rig& rig) {
  return activate_patch(
      rig, rig.patch_request("rocks.json", R"("durationTicks": 22)", R"("durationTicks": 44)"));
}

inline Device miner(Rig& rig, const std::string& player) {
  Device device(rig, player, rig.create(player));
  device.give(kMine);
  device.commit();
  return device;
}

// One leaf of a head's state, by its path. A map's missing entry is "0".
inline std::string field_of(Rig& rig, const v1::Head& head, std::string_view path) {
  const Save save = must(decode<Save>(head.save().data()));
  const Type& type = must(rig.library().rules(save.game))->state_type();
  const std::vector<Difference> fields =
      flatten(type, must(value_from_bytes(type, save.state->data)));
  const auto found = std::ranges::find(fields, path, &Difference::path);
  return found == fields.end() ? "0" : found->right;
}

template <class T>
std::optional<ErrorCode> code_of(const Result<T>& result) {
  return result ? std::nullopt : std::optional(result.error().code);
}

}  // namespace reprise::test
