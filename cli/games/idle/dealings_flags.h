// The flags of `ring`, `hall`, `wheel` and `books`. Like flags.h, it is for main.cc alone.
#pragma once

#include "cli/flags.h"

namespace reprise::cli {

class DealingsFlags {
 public:
  using Add = std::function<Flags(CLI::App& parent, const char* name, Command& command,
                                  const char* summary, const char* example)>;

  DealingsFlags(CLI::App& program, Options& options, std::string group, Add add)
      : program_(program), o_(options), group_(std::move(group)), add_(std::move(add)) {}

  void add_all() {
    add_ring();
    add_hall();
    add_wheel();
    add_books();
  }

 private:
  void begin(const char* name, const char* summary) {
    parent_ = program_.add_subcommand(name, summary)->group(group_)->require_subcommand(1);
  }

  Flags reads(const char* name, Command& command, const char* summary, const char* arguments) {
    const std::string example = cat(parent_->get_name(), ' ', name, *arguments == 0 ? "" : " ",
                                    arguments, " --store sqlite:reprise.db");
    if (parent_->get_subcommands({}).empty()) parent_->footer("Example:\n  reprise " + example);
    Flags flags = add_(*parent_, name, command, summary, example.c_str());
    flags.store();
    flags.remote();
    return flags;
  }

  Flags writes(const char* name, Command& command, const char* summary, const char* arguments) {
    Flags flags = reads(name, command, summary, arguments);
    flags.needs("PLAYER", o_.player, "The player who does it");
    flags.text("--request-id", o_.request_id, "ID", "Makes the write safe to repeat");
    return flags;
  }

  void add_ring() {
    begin("ring", "Call a player out, for an item that they wear");
    Flags calling = writes("call", call_out, "Fight a bout for stakes", "ada bob copper-sword");
    calling.needs("OPPONENT", o_.other, "The player called out");
    calling.needs("PRIZE", o_.field, "An item that they wear");
    Flags listing = reads("opponents", list_opponents, "List who can be called out", "ada");
    listing.text("PLAYER", o_.player, "", "Leave this player out");
    Flags card = reads("card", get_card, "Show a player's fighter, stakes and bouts", "bob");
    card.needs("PLAYER", o_.player, "The player's id");
    for (Flags* flags : {&calling, &listing, &card})
      flags->time("--now", "RFC 3339 [the server's clock]");
    Flags stored = reads("bout", get_bout, "Read a stored bout", "1 -o bout.replay");
    stored.number("NUMBER", o_.count, 1, kMaxInt64, "The bout's number")->required();
    for (Flags* flags : {&calling, &stored}) flags->output("FILE", "Write its replay");
    Flags board = reads("board", get_ring_board, "Rank players by bouts won", "--player ada");
    board.text("--player", o_.player, "ID", "Add this player's own standing");
    board.number("--size", o_.count, 1, 1000, "How many from the top [100]");
  }

  void add_hall() {
    begin("hall", "Found, join and look into halls");
    writes("found", found_hall, "Found a hall", "ada 'Long Table'")
        .needs("NAME", o_.field, "3 to 16 characters");
    Flags moving =
        writes("door", change_membership, "Invite, ask, admit, expel or leave", "ada invite bob");
    moving.needs("MOVE", o_.field, "What they do")
        ->check(CLI::IsMember({"invite", "ask", "decline", "admit", "refuse", "expel", "leave"}));
    moving.text("OTHER", o_.other, "", "Whom to invite, admit, refuse or expel");
    moving.number("--hall", o_.count, 1, kMaxInt64, "The hall to ask or to decline");
    Flags showing = reads("show", get_hall, "Show a hall's members and rooms", "ada");
    showing.text("PLAYER", o_.player, "", "This player's hall, and their invitations");
    showing.number("--hall", o_.count, 1, kMaxInt64, "Or the hall with this number");
    reads("list", list_halls, "List the halls", "");
  }

  void add_wheel() {
    begin("wheel", "Bet at the wheel");
    reads("table", get_table, "Show the round, the last pockets and a player's chips", "ada")
        .text("PLAYER", o_.player, "", "Add this player's chips and bets");
    Flags betting = writes("bet", place_bet, "Stake chips; a bet is final", "ada red 50");
    betting.needs("SPOT", o_.field,
                  "red, black, odd, even, low, high, dozen:N, column:N or straight:N");
    betting.number("CHIPS", o_.count, 1, kMaxInt64, "How many")->required();
    betting.number("--round", o_.round, 0, kMaxInt64, "The round [the one in play]");
    writes("cash-out", cash_out, "Turn all of a player's chips into a payout", "ada");
  }

  void add_books() {
    begin("books", "Read and check the ledger of the ring, the halls and the wheel");
    reads("check", check_books, "Check that the books balance", "");
    reads("transfers", list_transfers, "List every transfer to or from a player", "ada")
        .needs("PLAYER", o_.player, "The player's id");
    reads("import", import_holdings, "Move in imported players' chips and halls; safe to repeat",
          "holdings.jsonl")
        .needs("FILE", o_.file, R"(JSON Lines of {"player", "chips", "hallName", "progress"})");
  }

  CLI::App& program_;
  Options& o_;
  std::string group_;
  Add add_;
  CLI::App* parent_ = nullptr;
};

}  // namespace reprise::cli
