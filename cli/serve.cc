// serve.
#include <csignal>
#include <cstdio>

#include "cli/app.h"
#include "cli/print.h"
#include "service/server.h"

namespace reprise::cli {

Result<Exit> serve(App& app) {
  // Blocked before any thread starts, so that only the wait below sees them.
  sigset_t stops;
  sigemptyset(&stops);
  sigaddset(&stops, SIGINT);
  sigaddset(&stops, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stops, nullptr);

  REPRISE_LET(const std::unique_ptr<Server> server,
              Server::start(app.methods, {app.options.listen, app.pool.threads()}));
  Json json = Json::object();
  json.add("address", Json::string(server->address()));
  app.options.json ? print_line(json) : say("listening on ", server->address());
  std::fflush(stdout);

  int signal = 0;
  sigwait(&stops, &signal);
  return Exit::kDone;
}

}  // namespace reprise::cli
