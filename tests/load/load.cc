// The service's speed on loopback, beside a bare gRPC echo in the same run. The client shares the
// machine with the server. Usage: reprise_load [STORE-URL], for an empty store; by default SQLite
// in the current folder.
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <filesystem>
#include <latch>

#include "replay/bot.h"
#include "reprise/testing.h"
#include "service/bout_message.h"
#include "service/register/register.h"
#include "service/server.h"

namespace reprise::test {
namespace {

using Steady = std::chrono::steady_clock;

constexpr int64_t kStart = 1'767'225'600'000;
constexpr int64_t kSaveGapMs = 10'000;
constexpr size_t kInFlight = 64;

class Echo final : public grpc::CallbackGenericService {
  struct Reactor final : grpc::ServerGenericBidiReactor {
    Reactor() { StartRead(&bytes); }
    void OnReadDone(bool ok) override {
      ok ? StartWriteAndFinish(&bytes, {}, grpc::Status::OK) : Finish(grpc::Status::CANCELLED);
    }
    void OnDone() override { delete this; }
    grpc::ByteBuffer bytes;
  };
  grpc::ServerGenericBidiReactor* CreateReactor(
      grpc::GenericCallbackServerContext* /*context*/) override {
    return new Reactor();
  }
};

struct Measured {
  double rate = 0;
  double p50_ms = 0;
  double p99_ms = 0;
};

// Sends `count` requests, going round the list, with some always in flight.
class Driver {
 public:
  Driver(const std::string& address, const std::string& method,
         std::span<const std::string> requests, size_t count, size_t in_flight)
      : stub_(grpc::CreateChannel(address, grpc::InsecureChannelCredentials())),
        method_("/reprise.v1." + method),
        requests_(requests),
        millis_(count),
        slots_(in_flight),
        idle_(static_cast<ptrdiff_t>(in_flight)) {}

  Measured run() {
    const Steady::time_point began = Steady::now();
    for (Slot& slot : slots_) send(slot);
    idle_.wait();
    const double seconds = std::chrono::duration<double>(Steady::now() - began).count();
    if (failures_ > 0) throw std::runtime_error(method_ + " failed");
    std::ranges::sort(millis_);
    return {static_cast<double>(millis_.size()) / seconds, millis_[millis_.size() / 2],
            millis_[millis_.size() * 99 / 100]};
  }

 private:
  struct Slot {
    std::unique_ptr<grpc::ClientContext> context;
    grpc::ByteBuffer request;
    grpc::ByteBuffer reply;
  };

  void send(Slot& slot) {
    const size_t index = next_++;
    if (index >= millis_.size()) {
      idle_.count_down();
      return;
    }
    const std::string& bytes = requests_[index % requests_.size()];
    const grpc::Slice slice(bytes.data(), bytes.size(), grpc::Slice::STATIC_SLICE);
    slot.request = grpc::ByteBuffer(&slice, 1);
    slot.context = std::make_unique<grpc::ClientContext>();
    stub_.UnaryCall(slot.context.get(), method_, {}, &slot.request, &slot.reply,
                    [this, &slot, index, sent = Steady::now()](const grpc::Status& status) {
                      millis_[index] =
                          std::chrono::duration<double, std::milli>(Steady::now() - sent).count();
                      if (!status.ok()) ++failures_;
                      send(slot);
                    });
  }

  grpc::GenericStub stub_;
  std::string method_;
  std::span<const std::string> requests_;
  std::vector<double> millis_;
  std::vector<Slot> slots_;
  std::latch idle_;
  std::atomic<size_t> next_ = 0;
  std::atomic<size_t> failures_ = 0;
};

void print_row(const std::string& name, const Measured& measured, double echo_rate,
               double items = 1) {
  std::printf("%-44s %9.0f /s  %5.0f%% of echo  p50 %6.2f ms  p99 %6.2f ms\n", name.c_str(),
              measured.rate * items, 100 * measured.rate * items / echo_rate, measured.p50_ms,
              measured.p99_ms);
  std::fflush(stdout);
}

v1::ResolveBoutRequest top_bout(uint32_t seed) {
  v1::ResolveBoutRequest request;
  request.set_seed(seed);
  *request.mutable_caller() = *request.mutable_called() = fighter_message({147, 130, 174, 30, 108});
  return request;
}

class Load {
 public:
  explicit Load(const std::string& url) {
    must(sim_.add_builtin_games());
    reg_ = must(Register::open(sim_, must(connector_for(url, true))));
    sim_.add_methods(methods_);
    reg_->add_methods(methods_);
    server_ = must(Server::start(methods_, {"127.0.0.1:0"}));
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &echo_port_);
    builder.RegisterCallbackGenericService(&echo_);
    echo_server_ = builder.BuildAndStart();
  }

  void measure_simulator() {
    const std::array bout = {top_bout(1).SerializeAsString()};
    const std::array verify = {verify_request(veteran(1, 7)).SerializeAsString()};
    v1::BatchResolveBoutsRequest batch;
    for (uint32_t seed = 0; seed < 1000; ++seed) *batch.add_requests() = top_bout(seed);
    const std::array with_blows = {batch.SerializeAsString()};
    for (v1::ResolveBoutRequest& request : *batch.mutable_requests()) request.set_omit_blows(true);
    const std::array without_blows = {batch.SerializeAsString()};

    // The best of a few turns each, taken in rotation, so that a busy moment favours none.
    std::array<Measured, 5> best;
    for (int turn = 0; turn < 3; ++turn) {
      const std::array<Measured, 5> now = {
          Driver(cat("127.0.0.1:", echo_port_), "Echo/Echo", bout, 20'000, kInFlight).run(),
          drive("Simulator/ResolveBout", bout, 20'000),
          drive("Simulator/VerifySave", verify, 10'000),
          drive("Simulator/BatchResolveBouts", with_blows, 200, 4),
          drive("Simulator/BatchResolveBouts", without_blows, 400, 4)};
      for (size_t i = 0; i < best.size(); ++i)
        best[i] = std::ranges::max(best[i], now[i], {}, &Measured::rate);
    }
    echo_rate_ = best[0].rate;
    print_row("bare echo", best[0], echo_rate_);
    print_row("ResolveBout", best[1], echo_rate_);
    print_row(cat("VerifySave, ", verify[0].size(), " bytes"), best[2], echo_rate_);
    print_row("bouts in batches of 1,000", best[3], echo_rate_, 1000);
    print_row("bouts in batches of 1,000, blows left out", best[4], echo_rate_, 1000);
  }

  // Grows the register to `players`, and has 10,000 of them, spread over all, commit 10 s of play.
  void measure_commits(size_t players) {
    constexpr size_t kCommits = 10'000;
    if (heads_.empty()) {
      for (uint64_t seed = 1; seed <= 50; ++seed) veterans_.push_back(veteran(seed, 7));
    }
    grow(players);
    std::vector<std::string> requests;
    for (size_t i = 0; i < kCommits; ++i) {
      const size_t player = i * 7919 % players;
      const v1::VerifySaveRequest played =
          verify_request(must(reg_->store->get<Player>([&](Sql& sql) {
                           return read_player(sql, heads_[player]);
                         })).head);
      v1::CommitSaveRequest request;
      request.set_request_id(to_base64(digest({cat(players, '/', i)})));
      request.set_player(heads_[player]);
      request.set_device("phone");
      request.set_counter(must(decode<Save>(played.save().data())).counter);
      *request.mutable_log() = played.log();
      *request.mutable_claim() = played.claim();
      *request.mutable_now() = played.now();
      requests.push_back(request.SerializeAsString());
    }
    const int64_t entries = count("SELECT COUNT(*) FROM history");
    const int64_t bytes = history_bytes();
    print_row(cat("CommitSave, ", with_commas(static_cast<int64_t>(players)), " players"),
              drive("Register/CommitSave", requests, kCommits), echo_rate_);
    if (count("SELECT COUNT(*) FROM history") - entries != kCommits ||
        count("SELECT COUNT(*) FROM failed_claims") != 0)
      throw std::runtime_error("commits were refused");
    const int64_t checkpoint =
        count("SELECT MAX(LENGTH(head)) FROM players") / static_cast<int64_t>(kCheckpointGap);
    std::printf("  each adds %ld bytes of history, and %ld of checkpoints\n",
                (history_bytes() - bytes) / static_cast<int64_t>(kCommits), checkpoint);
  }

 private:
  Measured drive(const std::string& method, std::span<const std::string> requests, size_t total,
                 size_t in_flight = kInFlight) {
    return Driver(server_->address(), method, requests, total, in_flight).run();
  }

  int64_t count(std::string_view statement) {
    return must(reg_->store->get<int64_t>([&](Sql& sql) { return sql.number(statement); }));
  }

  // On disk, with its index.
  int64_t history_bytes() {
    return must(reg_->store->get<int64_t>([](Sql& sql) {
      return sql.number(sql.dialect() == Dialect::kSqlite
                            ? "SELECT SUM(pgsize) FROM dbstat WHERE name = 'history'"
                            : "SELECT pg_total_relation_size('history')");
    }));
  }

  Save veteran(uint64_t seed, int64_t days) {
    Runner runner = must(Runner::start(must(sim_.library.pack("idle")), seed, "",
                                       Timestamp::from_millis(kStart), budget_));
    must(play_bot(runner, seed, Tick{days * 864'000}, nullptr));
    return runner.snapshot();
  }

  v1::VerifySaveRequest verify_request(Save save) {
    Runner runner = must(reg_->load(save, budget_));
    const int64_t now = time_of(runner) + kSaveGapMs;
    CommandLog log;
    must(play_bot(runner, 1, last_tick_by(runner, now), &log));
    v1::VerifySaveRequest request;
    request.mutable_save()->set_data(encode(save));
    request.mutable_log()->set_data(encode(log));
    request.mutable_claim()->set_data(encode(runner.snapshot()));
    set_millis(*request.mutable_now(), now);
    return request;
  }

  void grow(size_t players) {
    std::vector<std::vector<Score>> scores;
    scores.reserve(veterans_.size());
    for (Save& save : veterans_) scores.push_back(must(reg_->load(save, budget_)).scores());
    while (heads_.size() < players) {
      must(reg_->store->write([&](Sql& sql) -> Status {
        for (int i = 0; i < 5000; ++i) {
          const size_t kind = heads_.size() % veterans_.size();
          const Player player{.id = cat("player-", heads_.size()),
                              .game = "idle",
                              .joined = std::ssize(heads_),
                              .head = veterans_[kind]};
          heads_.push_back(player.id);
          REPRISE_TRY(add_player(sql, player, {.change = Change::kImported}, scores[kind]));
        }
        return {};
      }));
    }
  }

  Budget budget_;
  Simulator sim_;
  std::unique_ptr<Register> reg_;
  Methods methods_;
  std::unique_ptr<Server> server_;
  Echo echo_;
  int echo_port_ = 0;
  std::unique_ptr<grpc::Server> echo_server_;
  double echo_rate_ = 1;
  std::vector<Save> veterans_;
  std::vector<std::string> heads_;
};

}  // namespace
}  // namespace reprise::test

int main(int argc, char** argv) {
  const std::string folder = reprise::cat("reprise-load-", getpid());
  std::filesystem::create_directory(folder);
  {
    reprise::test::Load load(argc > 1 ? argv[1] : "sqlite:" + folder + "/load.db");
    load.measure_simulator();
    load.measure_commits(10'000);
    load.measure_commits(100'000);
  }
  std::filesystem::remove_all(folder);
}
