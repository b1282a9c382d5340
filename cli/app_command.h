// The kinds of command that work with an App.
#pragma once

#include "cli/app.h"
#include "cli/command.h"

namespace reprise::cli {

// It takes the common flags, and works in this process.
struct AppCommand : Command {
  CommonFlags common;

  virtual void add_flags(Flags& flags) = 0;
  [[nodiscard]] virtual Needs needs() const { return {}; }
  virtual Result<Exit> run(App& app) = 0;

  void declare(Flags& flags) override;
  Result<Exit> execute() final;
};

// It is a call to the simulator, in this process or on a --server.
struct CallCommand : AppCommand {
  RemoteFlags remote;
  KeyFlags keys;

  void declare(Flags& flags) override;
  [[nodiscard]] Needs needs() const override { return {keys, remote}; }
};

// It is a call to the register, on a --store or through a --server.
struct StoreCommand : CallCommand {
  StoreFlags store;

  [[nodiscard]] virtual StoreAccess access() const = 0;

  void declare(Flags& flags) final;
  [[nodiscard]] Needs needs() const override { return {keys, remote, store, access()}; }
};

// Judges each file, whatever became of the others, and gives the worst exit.
Exit judge_each(const App& app, const std::vector<std::string>& paths,
                const std::function<Result<Exit>(const std::string&)>& judge);

}  // namespace reprise::cli
