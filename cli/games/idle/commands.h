// The idle game's dealings between players: `reprise ring`, `hall`, `wheel` and `books`.
#pragma once

#include "cli/commands/register_calls.h"
#include "cli/games/games.h"
#include "reprise/v1/dealings.pb.h"

namespace reprise::cli {

void add_call_out_commands(CommandTree& program);
void add_hall_commands(CommandTree& program);
void add_wheel_commands(CommandTree& program);
void add_books_commands(CommandTree& program);
Result<Exit> import_idle_database(App& app, const DatabaseImport& asked);
Status show_idle_demo(Demo& demo);
// Gifts to halls and chips bought. All else that is dealt reaches a save as a server command.
Status tell_idle_transfers(App& app, const std::string& game, const std::string& player,
                           const TellTransfer& tell);

// A write that a player makes.
struct DealingCommand : StoreWriteCommand {
  std::string player;

  // Those after PLAYER.
  virtual void add_dealing_flags(Flags& flags) = 0;

  void add_write_flags(Flags& flags) final {
    flags.argument("PLAYER", player, "The player who does it");
    add_dealing_flags(flags);
  }

  template <class Request>
  [[nodiscard]] Request request_by_player() const {
    auto request = new_request<Request>();
    request.set_player(player);
    return request;
  }
};

// "40 coins" if there is no item.
std::string goods_text(int64_t qty, const std::string& item);
// "bout 1, ada against bob: the caller wins ...; copper-sword goes to ada".
std::string describe_staked_bout(const v1::Bout& bout);

}  // namespace reprise::cli
