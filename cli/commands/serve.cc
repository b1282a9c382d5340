// serve.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/commands/plugin_watch.h"
#include "cli/io/print.h"
#include "service/rooms/rooms.h"
#include "service/rooms/timekeeper.h"
#include "service/rpc/heap.h"
#include "service/rpc/monitor.h"
#include "service/rpc/server.h"
#include "service/store/upkeep.h"

namespace reprise::cli {
namespace {

constexpr size_t kSqliteThreads = 64;
constexpr std::chrono::seconds kStoreTimeout(4);
// Past the ten that calls in progress are given.
constexpr unsigned kLongestStopSeconds = 15;

// A signal handler. It loses nothing, since whatever has been acknowledged is stored.
template <Exit kExit>
void exit_at_once(int /*signal*/) {
  std::_Exit(static_cast<int>(kExit));
}

// From here on only sigtimedwait sees them. No other thread may have started.
sigset_t block_awaited_signals() {
  sigset_t awaited;
  sigemptyset(&awaited);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&awaited, signal);
  pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
  return awaited;
}

// Says whether more is due.
Result<bool> keep_house(Register& reg, RoomPruner& pruner) {
  REPRISE_LET(const bool has_more, reg.do_housekeeping());
  REPRISE_LET(const bool has_more_rooms, pruner.prune(reg));
  return has_more || has_more_rooms;
}

struct ServeCommand : AppCommand {
  static constexpr Help kHelp = {"serve", "Serve gRPC until interrupted",
                                 "serve --listen 127.0.0.1:7420"};

  std::string listen = "127.0.0.1:7420";
  StoreFlags store;
  std::string tokens;
  TlsFlags tls;
  bool insecure = false;
  std::string metrics;
  std::string log_level = "info";
  std::optional<int64_t> grace_ms;
  std::optional<int64_t> retention_ms;
  std::optional<int64_t> tolerance_ms;
  std::optional<uint64_t> store_threads;
  std::optional<uint64_t> head_cache_mib;
  std::optional<int64_t> connection_age_ms;
  std::optional<uint64_t> longest_queue;
  KeyFlags keys;

  void add_flags(Flags& flags) override {
    flags.text("--listen", listen, "ADDRESS",
               "HOST:PORT; port 0 takes any that is free [127.0.0.1:7420]");
    flags.text("--store", store.url, "URL",
               "sqlite:FILE, postgresql://..., or none [sqlite:reprise.db]");
    flags.settings_file(
        "--config",
        "Lines of NAME = VALUE for any flag here. A variable such as REPRISE_LISTEN "
        "overrides it, and a flag both");
    flags.text("--tokens", tokens, "FILE",
               "Lines of ROLE NAME TOKEN; a role is game-server, support or auditor");
    tls.declare(flags, "Require a client certificate from this authority");
    flags.toggle("--insecure", insecure, "Listen beyond loopback without TLS and tokens");
    flags.text("--metrics", metrics, "ADDRESS",
               "Serve Prometheus metrics at /metrics on this HOST:PORT");
    flags.text("--log-level", log_level, "LEVEL", "At debug, every call is logged [info]")
        .one_of({"debug", "info", "warn", "error", "off"});
    flags.length("--grace", grace_ms, "How long a replaced pack may still be played under [1d]");
    flags.length("--retention", retention_ms, "How much history to keep, at least 2d [all]");
    flags.length("--tolerance", tolerance_ms, "How far a commit may run past the clock [5s]");
    store.declare_clock_lead(flags);
    flags.number("--store-threads", store_threads, 1, 1024,
                 "Writes at once; reads get half as many more [64 on SQLite, 16 on PostgreSQL]");
    flags.number("--head-cache", head_cache_mib, 0, 1'000'000,
                 "MiB of memory for the saves of those who are playing [256]");
    store.declare_timeout(flags, "The longest wait for the store's answer [4s]");
    flags.period("--connection-age", connection_age_ms,
                 "When a client is asked to connect again, and so finds new replicas [5m]");
    flags.number("--queue", longest_queue, 1, 1'000'000, "Calls that may wait in each lane [1024]");
    keys.declare(flags);
  }

  // A server opens its store last, when all else is in order. Other replicas, or this one's next
  // start, settle what it leaves.
  [[nodiscard]] Needs needs() const override {
    return {.keys = keys, .outlives_plugins = true, .settles_at_exit = false};
  }

  Result<Exit> run(App& app) override;

  [[nodiscard]] Result<ServerOptions> server_options(const App& app) const {
    ServerOptions options{
        .listen = listen, .dispatch = {.threads = app.pool.threads()}, .insecure = insecure};
    // On SQLite they bound how many writes share a sync, and on PostgreSQL each costs a connection.
    if (!store.url.starts_with("postgres")) options.dispatch.store_threads = kSqliteThreads;
    options.dispatch.store_threads = store_threads.value_or(options.dispatch.store_threads);
    options.dispatch.longest_queue = longest_queue.value_or(options.dispatch.longest_queue);
    if (connection_age_ms) options.connection_age = std::chrono::milliseconds(*connection_age_ms);
    REPRISE_LET(options.tls, tls.read());
    if (!tokens.empty()) {
      REPRISE_LET(const std::string file, read_small_text(tokens));
      REPRISE_LET(options.dispatch.tokens, at(Tokens::parse(file), tokens));
    }
    return options;
  }

  Status open_store(App& app) {
    app.sim.most_clock_lead = store.max_clock_lead_ms.value_or(kDayMs);
    if (store.url == "none") return {};
    if (store.url.empty()) store.url = "sqlite:reprise.db";
    RegisterOptions chosen;
    chosen.grace_ms = grace_ms.value_or(chosen.grace_ms);
    chosen.retention_ms = retention_ms.value_or(chosen.retention_ms);
    chosen.tolerance_ms = tolerance_ms.value_or(chosen.tolerance_ms);
    if (head_cache_mib) chosen.head_cache_bytes = *head_cache_mib << 20U;
    return app.open_register(store, {StoreAccess::kCreate, kStoreTimeout}, chosen, [&] {
      // At once, since the server may yet fail to start.
      if (const auto log = Monitor::start(log_level, ""))
        (*log)->warn("migrated",
                     "the store's tables are now this release's, and no older one can use them");
    });
  }
};

Result<Exit> ServeCommand::run(App& app) {
  // Opening the store may be a long migration, which is undone if it is cut short.
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, exit_at_once<Exit::kDone>);
  // A full disk, or a log that nobody reads any more, is an error to report and no reason to die.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  // Until it is blocked, and so awaited.
  std::signal(SIGHUP, SIG_IGN);

  REPRISE_LET(ServerOptions options, server_options(app));
  REPRISE_TRY(check_exposure(options));
  REPRISE_TRY(open_store(app));
  const sigset_t awaited = block_awaited_signals();
  REPRISE_LET(const std::unique_ptr<Monitor> monitor, Monitor::start(log_level, metrics));
  options.dispatch.observe = [&](const CallRecord& call) { monitor->observe(call); };
  RoomPruner pruner;
  std::optional<Upkeep> upkeep;
  std::optional<Timekeeper> timekeeper;
  if (app.reg) {
    app.reg->report_room_fault = [&](const std::string& fault) {
      monitor->warn("room-fault", fault);
    };
    timekeeper.emplace(*app.reg).start();
    upkeep.emplace([&] { return app.reg->probe(); },
                   [&] {
                     const Result<bool> has_more = keep_house(*app.reg, pruner);
                     monitor->report_housekeeping(has_more.map([](bool /*more*/) {}));
                     return has_more.value_or(false);
                   });
  }
  auto watch = common.plugins.empty() ? nullptr : std::make_unique<PluginWatch>(app, *monitor);
  REPRISE_LET(std::unique_ptr<Server> server, Server::start(app.methods, options));
  // gRPC tells every watcher each time that it is told.
  auto report_health = [&, was_healthy = true]() mutable {
    if (!upkeep) return;
    const Status health = upkeep->health();
    monitor->report_store(health);
    if (std::exchange(was_healthy, health.has_value()) != health.has_value())
      server->set_store_healthy(health.has_value());
  };
  report_health();
  Json json = Json::object();
  json.add("address", Json::string(server->address()));
  app.json() ? print_line(json) : say("listening on ", server->address());
  std::fflush(stdout);
  monitor->note("serving", server->address());

  const timespec tenth_of_a_second{0, 100'000'000};
  for (uint64_t tenths = 1;; ++tenths) {
    const int signal = sigtimedwait(&awaited, nullptr, &tenth_of_a_second);
    if (signal == SIGINT || signal == SIGTERM) break;
    if (signal == SIGHUP && watch) watch->look_now();
    report_health();
    if (tenths % 10 == 0) return_freed_memory();
  }
  monitor->note("draining", "");
  // Nothing can interrupt a wait for a disk, or for a host's name.
  std::signal(SIGALRM, exit_at_once<Exit::kFailed>);
  alarm(kLongestStopSeconds);
  if (upkeep) upkeep->stop();
  if (timekeeper) timekeeper->stop();
  server.reset();
  timekeeper.reset();
  watch.reset();
  upkeep.reset();
  monitor->note("stopped", "");
  // Closing a SQLite store may have a long log to copy.
  alarm(0);
  return Exit::kDone;
}

}  // namespace

void add_serve_command(CommandTree& program) { program.add<ServeCommand>(); }

}  // namespace reprise::cli
