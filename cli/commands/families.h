// Each adds the commands of one file.
#pragma once

#include <string>

#include "cli/command.h"

namespace reprise::cli {

void add_save_commands(CommandTree& program);
void add_ask_command(CommandTree& program);

void add_check_command(CommandTree& program);
void add_show_command(CommandTree& program);
void add_diff_command(CommandTree& program);
void add_view_command(CommandTree& program);
void add_cut_commands(CommandTree& program);
void add_audit_command(CommandTree& program);
void add_investigate_command(CommandTree& program);
void add_impact_command(CommandTree& program);
void add_synctest_command(CommandTree& program);

void add_game_commands(CommandTree& program);
void add_init_command(CommandTree& program);

void add_demo_command(CommandTree& program);
void add_serve_command(CommandTree& program);
void add_seal_commands(CommandTree& program);
void add_register_commands(CommandTree& program);
void add_room_commands(CommandTree& program);

// These are under `register`.
void add_player_commands(CommandTree& family);
void add_support_commands(CommandTree& family);
void add_hiding_commands(CommandTree& family);
void add_history_commands(CommandTree& family);
void add_take_back_command(CommandTree& family);
void add_mail_commands(CommandTree& family);
void add_import_players_command(CommandTree& family);
void add_patch_commands(CommandTree& family);
void add_roster_commands(CommandTree& family);

// Under `room`.
void add_live_room_commands(CommandTree& family);

void add_play_command(CommandTree& program);
void add_watch_command(CommandTree& program);
void add_completion_command(CommandTree& program);

// What --version prints.
std::string versions();

}  // namespace reprise::cli
