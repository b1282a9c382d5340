// serve.
#include <csignal>
#include <cstdio>

#include "cli/app.h"
#include "cli/print.h"
#include "service/heap.h"
#include "service/monitor.h"
#include "service/server.h"

namespace reprise::cli {
namespace {

constexpr size_t kSqliteThreads = 64;

Result<ServerOptions> server_options(const App& app) {
  const Options& o = app.options;
  ServerOptions options{
      .listen = o.listen, .dispatch = {.threads = app.pool.threads()}, .insecure = o.insecure};
  // On SQLite they bound how many writes share a sync, and on PostgreSQL each costs a connection.
  if (!o.store.starts_with("postgres")) options.dispatch.store_threads = kSqliteThreads;
  options.dispatch.store_threads = o.store_threads.value_or(options.dispatch.store_threads);
  options.dispatch.longest_queue = o.longest_queue.value_or(options.dispatch.longest_queue);
  REPRISE_LET(options.tls, app.read_tls());
  if (!o.tokens.empty()) {
    REPRISE_LET(const std::string file, read_small_text(o.tokens));
    REPRISE_LET(options.dispatch.tokens, at(Tokens::parse(file), o.tokens));
  }
  return options;
}

}  // namespace

Result<Exit> serve(App& app) {
  const Options& o = app.options;
  // Blocked before any thread starts, so that only the wait below sees them.
  sigset_t stops;
  sigemptyset(&stops);
  sigaddset(&stops, SIGINT);
  sigaddset(&stops, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stops, nullptr);
  // A full disk, or a log that nobody reads any more, is an error to report and no reason to die.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);

  REPRISE_LET(ServerOptions options, server_options(app));
  REPRISE_TRY(check_exposure(options));
  app.sim.most_clock_lead = o.clock_lead.value_or(kDayMs);
  if (o.store != "none")
    REPRISE_TRY(app.open_register(o.store.empty() ? "sqlite:reprise.db" : o.store, true));
  REPRISE_LET(const std::unique_ptr<Monitor> monitor, Monitor::start(o.log_level, o.metrics));
  options.dispatch.observe = [&](const CallRecord& call) { monitor->observe(call); };
  REPRISE_LET(std::unique_ptr<Server> server, Server::start(app.methods, options));
  Json json = Json::object();
  json.add("address", Json::string(server->address()));
  o.json ? print_line(json) : say("listening on ", server->address());
  std::fflush(stdout);
  monitor->note("serving", server->address());

  const timespec second{1, 0};
  do {
    return_freed_memory();
    if (!app.reg) continue;
    const Status kept = app.reg->keep_house();
    monitor->store_is(kept);
    server->set_store_healthy(kept.has_value());
  } while (sigtimedwait(&stops, nullptr, &second) < 0);
  monitor->note("draining", "");
  server.reset();
  monitor->note("stopped", "");
  return Exit::kDone;
}

}  // namespace reprise::cli
