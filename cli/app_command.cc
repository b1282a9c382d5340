#include "cli/app_command.h"

#include "cli/io/print.h"

namespace reprise::cli {

void AppCommand::declare(Flags& flags) {
  common.declare(flags);
  add_flags(flags);
}

Result<Exit> AppCommand::execute() {
  App app(common, needs());
  REPRISE_TRY(app.start());
  return run(app);
}

void CallCommand::declare(Flags& flags) {
  AppCommand::declare(flags);
  remote.declare(flags);
  keys.declare(flags);
}

void StoreCommand::declare(Flags& flags) {
  common.declare(flags);
  store.declare(flags);
  remote.declare(flags);
  keys.declare(flags);
  add_flags(flags);
}

Exit judge_each(const App& app, const std::vector<std::string>& paths,
                const std::function<Result<Exit>(const std::string&)>& judge) {
  Exit worst = Exit::kDone;
  for (const std::string& path : paths) {
    const Result<Exit> exit = judge(path);
    if (!exit) complain(exit.error().message);
    if (!exit && app.json()) print_error_line(exit.error().message);
    worst = std::max(worst, exit.value_or(Exit::kFailed));
  }
  return worst;
}

}  // namespace reprise::cli
