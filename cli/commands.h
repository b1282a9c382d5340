// Every command. An error is printed by main, and exits with kFailed.
#pragma once

#include <cstdint>

#include "cli/options.h"
#include "sim/kernel/base/result.h"

namespace reprise::cli {

enum class Exit : uint8_t {
  kDone = 0,      // Or accepted, or identical.
  kRejected = 1,  // Or diverged, or different.
  kFailed = 2,    // It could not judge.
};

class App;
using Command = Result<Exit>(App& app);

Command demo, serve;
Command new_save, run, verify, offline, upgrade, import_save, ask;
Command bout, odds;
Command check, diff, cut, repair, show, view;
Command audit, impact, synctest;
Command games, schema, check_content, export_content, init;
Command keygen, check_seal;
Command play, play_typed, watch;
Command create_player, get_save, commit_save, catch_up_player, send_server_command,
    list_server_commands, restore_player, hide_player, delete_player, list_history,
    list_failed_claims, get_board, import_players, put_content, get_content, activate_content,
    list_activations, cancel_activation, copy_register;
Command list_opponents, get_card, call_out, get_bout, get_ring_board;
Command found_hall, change_membership, get_hall, list_halls;
Command get_table, place_bet, cash_out;
Command list_transfers, check_books, import_holdings;

std::string versions();

// Runs a command, prints its error if it has one, and returns the exit code.
int execute(Command& command, const Options& options);

}  // namespace reprise::cli
