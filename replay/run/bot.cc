#include "replay/run/bot.h"

#include <algorithm>

#include "replay/rules/forms.h"

namespace reprise {

Status play_bot(Runner& runner, uint64_t seed, Tick last_tick, CommandLog* log) {
  constexpr uint32_t kMostMovesPerTick = 256;
  uint32_t moves = 0;
  while (runner.tick() < last_tick) {
    REPRISE_LET(BotChoice move, runner.ask_bot(seed, moves++));
    if (move.command) {
      REPRISE_LET(const std::optional<std::string> refusal, runner.offer(*move.command));
      if (refusal) {
        return fail("on tick ", runner.tick().count, " the rules refused their own bot's ",
                    summarise_bytes(runner.rules().command_type(), *move.command), ": ", *refusal);
      }
      if (log != nullptr) log->commands.push_back({runner.tick(), {std::move(*move.command)}});
    }
    if (move.wait <= Tick{0} && moves < kMostMovesPerTick) continue;
    moves = 0;
    REPRISE_TRY(
        runner.run_to(runner.tick() + std::clamp(move.wait, Tick{1}, last_tick - runner.tick())));
  }
  return {};
}

}  // namespace reprise
