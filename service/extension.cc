#include "service/extension.h"

namespace reprise {

void add_simulator_methods(const Simulator& sim, std::span<const Extension> extensions,
                           Methods& methods) {
  sim.add_methods(methods);
  for (const Extension& extension : extensions) {
    if (extension.add_simulator_methods != nullptr) extension.add_simulator_methods(sim, methods);
  }
}

Result<std::unique_ptr<Register>> open_register(Simulator& sim,
                                                std::span<const Extension> extensions,
                                                Connector connector, RegisterOptions options,
                                                Methods& methods) {
  for (const Extension& extension : extensions) {
    if (extension.check_rules == nullptr) continue;
    for (const Rules* rules : sim.library.versions_of(extension.game))
      REPRISE_TRY(extension.check_rules(sim.library, *rules));
  }
  REPRISE_LET(std::unique_ptr<Register> reg,
              Register::open(sim, std::move(connector), options, schema_of(extensions)));
  for (const Extension& extension : extensions) {
    if (extension.make_hooks != nullptr)
      REPRISE_TRY(reg->add_hooks(extension.game, extension.make_hooks(*reg)));
  }
  // Last, so that a failure leaves no method of a register that is gone.
  reg->add_methods(methods);
  for (const Extension& extension : extensions) {
    if (extension.add_register_methods != nullptr) extension.add_register_methods(*reg, methods);
  }
  return reg;
}

Schema schema_of(std::span<const Extension> extensions) {
  std::vector<GameTables> games;
  for (const Extension& extension : extensions) {
    if (!extension.migrations.empty())
      games.push_back({extension.game, extension.migrations, extension.was_in_register});
  }
  return Schema(std::move(games));
}

}  // namespace reprise
