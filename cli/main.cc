// The program: its families of commands, in the order that help lists them.
#include <cstdlib>

#include "cli/commands/families.h"
#include "cli/execute.h"
#include "cli/games/games.h"
#include "cli/parser.h"

namespace reprise::cli {

CommandTree all_commands() {
  CommandTree program{
      {"reprise",
       "Reprise: a deterministic referee for games. It verifies saves by playing them again, "
       "resolves bouts\n"
       "and time away, and records replays that re-run bit for bit.\n"}};

  program.next_heading = "Saves";
  add_save_commands(program);
  add_ask_command(program);

  for (const GameCommands& game : game_commands()) game.add_section(program);

  program.next_heading = "Replays";
  add_check_command(program);
  add_show_command(program);
  add_diff_command(program);
  add_view_command(program);
  add_cut_commands(program);
  add_audit_command(program);
  add_investigate_command(program);
  add_impact_command(program);
  add_synctest_command(program);

  program.next_heading = "Games and content";
  add_game_commands(program);
  add_init_command(program);

  program.next_heading = "The service";
  add_demo_command(program);
  add_serve_command(program);
  add_seal_commands(program);
  add_register_commands(program);
  add_room_commands(program);
  for (const GameCommands& game : game_commands()) game.add_to_service(program);

  program.next_heading = "In the terminal";
  add_play_command(program);
  add_watch_command(program);
  add_completion_command(program);
  return program;
}

}  // namespace reprise::cli

int main(int argc, char** argv) {
  namespace cli = reprise::cli;
  // Our own messages say what went wrong. Setting this brings gRPC's back.
  setenv("GRPC_VERBOSITY", "NONE", 0);
  const auto parsed = cli::parse_arguments(cli::all_commands(), cli::versions(), argc, argv);
  if (const auto* exit = std::get_if<cli::Exit>(&parsed)) return static_cast<int>(*exit);
  return static_cast<int>(cli::execute(*std::get<std::unique_ptr<cli::Command>>(parsed)));
}
