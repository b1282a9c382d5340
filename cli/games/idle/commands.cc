#include "cli/games/idle/commands.h"

#include "cli/games/ring/draw_bout.h"

namespace reprise::cli {

std::string goods_text(int64_t qty, const std::string& item) {
  return cat(with_commas(qty), ' ', item.empty() ? "coins" : item);
}

std::string describe_staked_bout(const v1::Bout& bout) {
  const auto name = [](const std::string& id) { return id.empty() ? "a deleted player" : id; };
  const bool won = bout.fight().winner() == v1::SIDE_CALLER;
  return cat("bout ", bout.number(), ", ", name(bout.caller()), " against ", name(bout.called()),
             ": ", describe_ending(bout.fight()), "; ", won ? bout.prize() : bout.stake(),
             " goes to ", name(won ? bout.caller() : bout.called()),
             bout.uncollected() ? "; not yet collected" : "",
             bout.charged() > 0 ? "; the loser was charged " + goods_text(bout.charged(), "") : "");
}

GameCommands idle_commands() {
  const auto add_dealings = [](CommandTree& program) {
    add_call_out_commands(program);
    add_hall_commands(program);
    add_wheel_commands(program);
    add_books_commands(program);
  };
  return {.add_to_service = add_dealings,
          .show_demo = show_idle_demo,
          .tell_transfers = tell_idle_transfers,
          .database_of = "idle",
          .import_database = import_idle_database};
}

}  // namespace reprise::cli
