// serve.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cli/app.h"
#include "cli/io/print.h"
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

Result<ServerOptions> server_options(const App& app) {
  const Options& o = app.options;
  ServerOptions options{
      .listen = o.listen, .dispatch = {.threads = app.pool.threads()}, .insecure = o.insecure};
  // On SQLite they bound how many writes share a sync, and on PostgreSQL each costs a connection.
  if (!o.store.starts_with("postgres")) options.dispatch.store_threads = kSqliteThreads;
  options.dispatch.store_threads = o.store_threads.value_or(options.dispatch.store_threads);
  options.dispatch.longest_queue = o.longest_queue.value_or(options.dispatch.longest_queue);
  if (o.connection_age) options.connection_age = std::chrono::milliseconds(*o.connection_age);
  REPRISE_LET(options.tls, app.read_tls());
  if (!o.tokens.empty()) {
    REPRISE_LET(const std::string file, read_small_text(o.tokens));
    REPRISE_LET(options.dispatch.tokens, at(Tokens::parse(file), o.tokens));
  }
  return options;
}

// A signal handler. It loses nothing, since whatever has been acknowledged is stored.
template <Exit kExit>
void exit_at_once(int /*signal*/) {
  std::_Exit(static_cast<int>(kExit));
}

// From here on only sigtimedwait sees them. No other thread may have started.
sigset_t block_stop_signals() {
  sigset_t stops;
  sigemptyset(&stops);
  sigaddset(&stops, SIGINT);
  sigaddset(&stops, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stops, nullptr);
  return stops;
}

}  // namespace

Result<Exit> serve(App& app) {
  const Options& o = app.options;
  // Opening the store may be a long migration, which is undone if it is cut short.
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, exit_at_once<Exit::kDone>);
  // A full disk, or a log that nobody reads any more, is an error to report and no reason to die.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);

  REPRISE_LET(ServerOptions options, server_options(app));
  REPRISE_TRY(check_exposure(options));
  app.sim.most_clock_lead = o.clock_lead.value_or(kDayMs);
  if (o.store != "none") {
    REPRISE_TRY(app.open_register(o.store.empty() ? "sqlite:reprise.db" : o.store,
                                  {StoreAccess::kCreate, kStoreTimeout}));
  }
  const sigset_t stops = block_stop_signals();
  REPRISE_LET(const std::unique_ptr<Monitor> monitor, Monitor::start(o.log_level, o.metrics));
  options.dispatch.observe = [&](const CallRecord& call) { monitor->observe(call); };
  std::optional<Upkeep> upkeep;
  if (app.reg) {
    upkeep.emplace([&] { return app.reg->store->probe(); },
                   [&] { monitor->housekeeping_is(app.reg->keep_house()); });
  }
  REPRISE_LET(std::unique_ptr<Server> server, Server::start(app.methods, options));
  // gRPC tells every watcher each time that it is told.
  auto report_health = [&, was_healthy = true]() mutable {
    if (!upkeep) return;
    const Status health = upkeep->health();
    monitor->store_is(health);
    if (std::exchange(was_healthy, health.has_value()) != health.has_value())
      server->set_store_healthy(health.has_value());
  };
  report_health();
  Json json = Json::object();
  json.add("address", Json::string(server->address()));
  o.json ? print_line(json) : say("listening on ", server->address());
  std::fflush(stdout);
  monitor->note("serving", server->address());

  const timespec tenth_of_a_second{0, 100'000'000};
  for (uint64_t tenths = 1; sigtimedwait(&stops, nullptr, &tenth_of_a_second) < 0; ++tenths) {
    report_health();
    if (tenths % 10 == 0) return_freed_memory();
  }
  monitor->note("draining", "");
  // Nothing can interrupt a wait for a disk, or for a host's name.
  std::signal(SIGALRM, exit_at_once<Exit::kFailed>);
  alarm(kLongestStopSeconds);
  if (upkeep) upkeep->stop();
  server.reset();
  upkeep.reset();
  monitor->note("stopped", "");
  // Closing a SQLite store may have a long log to copy.
  alarm(0);
  return Exit::kDone;
}

}  // namespace reprise::cli
