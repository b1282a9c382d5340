// `reprise ring`: bouts between players, for stakes.
#include "cli/games/idle/commands.h"

namespace reprise::cli {
namespace {

void declare_bout_replay(Flags& flags, std::string& path) {
  flags.output(path, "FILE", "Write its replay");
}

template <class Response>
Result<Exit> show_staked_bout(App& app, const Message& request, const std::string& replay_path) {
  REPRISE_LET(const auto reply, app.call<Response>(request));
  const std::string& replay = reply.bout().fight().replay();
  if (replay.empty() && !replay_path.empty())
    return fail("bout ", reply.bout().number(), " was moved in with no replay");
  REPRISE_TRY(write_file(replay_path, replay));
  return show_reply(app, reply, [&] { say(describe_staked_bout(reply.bout())); });
}

struct CallOutCommand : DealingCommand {
  static constexpr Help kHelp = {"call", "Fight a bout for stakes",
                                 "ring call ada bob copper-sword --store sqlite:reprise.db"};

  std::string opponent;
  std::string prize;
  NowFlag now;
  std::string replay_path;

  void add_dealing_flags(Flags& flags) override {
    flags.argument("OPPONENT", opponent, "The player called out");
    flags.argument("PRIZE", prize, "An item that they wear");
    now.declare(flags);
    declare_bout_replay(flags, replay_path);
  }

  Result<Exit> run(App& app) override {
    auto request = request_by_player<v1::CallOutRequest>();
    request.set_opponent(opponent);
    request.set_prize(prize);
    now.set_in(request);
    return show_staked_bout<v1::CallOutResponse>(app, request, replay_path);
  }
};

struct OpponentsCommand : StoreReadCommand {
  static constexpr Help kHelp = {"opponents", "List who can be called out",
                                 "ring opponents ada --store sqlite:reprise.db"};

  std::string player;
  NowFlag now;

  void add_flags(Flags& flags) override {
    flags.text("PLAYER", player, "", "Leave this player out");
    now.declare(flags);
  }

  Result<Exit> run(App& app) override {
    v1::ListOpponentsRequest request;
    request.set_player(player);
    now.set_in(request);
    return show_pages<v1::ListOpponentsResponse>(app, request, [](const auto& page) {
      for (const auto& opponent : page.opponents())
        say(padded(opponent.player(), 24), " level ", opponent.level(),
            opponent.resting() ? ", resting" : "");
    });
  }
};

struct CardCommand : StoreReadCommand {
  static constexpr Help kHelp = {"card", "Show a player's fighter, stakes and bouts",
                                 "ring card bob --store sqlite:reprise.db"};

  std::string player;
  std::string caller;
  NowFlag now;

  void add_flags(Flags& flags) override {
    declare_player(flags, player);
    flags.text("--caller", caller, "ID", "Say what stops this player fighting for each stake");
    now.declare(flags);
  }

  Result<Exit> run(App& app) override {
    v1::GetCardRequest request;
    request.set_caller(caller);
    request.set_player(player);
    now.set_in(request);
    REPRISE_LET(const auto card, app.call<v1::GetCardResponse>(request));
    return show_reply(app, card, [&] {
      const v1::Fighter& f = card.fighter();
      say(player, card.open() ? " is in the ring" : " is out of the ring",
          card.debt() > 0 ? ", and owes " + goods_text(card.debt(), "") : "");
      say("attack ", f.attack(), ", strength ", f.strength(), ", defence ", f.defence(), ", ",
          f.max_hp(), " hp; ", card.wins(), " won of ", card.bouts_fought());
      for (const auto& stake : card.stakes())
        say(padded(stake.slot(), 8), stake.item(), ", worth ", with_commas(stake.worth()),
            stake.locked() ? ", locked" : "",
            stake.obstacle() == v1::OBSTACLE_UNSPECIFIED
                ? ""
                : "; refused: " + enum_word(v1::Obstacle_Name(stake.obstacle()), 1));
      for (const v1::Bout& bout : card.bouts()) say(describe_staked_bout(bout));
    });
  }
};

struct StoredBoutCommand : StoreReadCommand {
  static constexpr Help kHelp = {"bout", "Read a stored bout",
                                 "ring bout 1 -o bout.replay --store sqlite:reprise.db"};

  int64_t number = 0;
  std::string replay_path;

  void add_flags(Flags& flags) override {
    flags.number("NUMBER", number, 1, kMaxInt64, "The bout's number").required();
    declare_bout_replay(flags, replay_path);
  }

  Result<Exit> run(App& app) override {
    v1::GetBoutRequest request;
    request.set_number(number);
    return show_staked_bout<v1::GetBoutResponse>(app, request, replay_path);
  }
};

struct RingBoardCommand : StoreReadCommand {
  static constexpr Help kHelp = {"board", "Rank players by bouts won",
                                 "ring board --player ada --store sqlite:reprise.db"};

  BoardFlags board;

  void add_flags(Flags& flags) override { board.declare(flags); }

  Result<Exit> run(App& app) override {
    v1::GetRingBoardRequest request;
    board.set_in(request);
    REPRISE_LET(const auto reply, app.call<v1::GetRingBoardResponse>(request));
    const auto row = [](const v1::GetRingBoardResponse::Row& r) {
      say(padded(cat(r.rank()), 7), padded(r.player(), 24), ' ', r.wins(), " won of ", r.bouts());
    };
    return show_reply(app, reply, [&] {
      std::ranges::for_each(reply.top(), row);
      if (reply.own().rank() > reply.top_size()) row(reply.own());
    });
  }
};

}  // namespace

void add_call_out_commands(CommandTree& program) {
  CommandTree& family = program.add_family(
      {"ring", "Call a player out, for an item that they wear", CallOutCommand::kHelp.example});
  family.add<CallOutCommand>();
  family.add<OpponentsCommand>();
  family.add<CardCommand>();
  family.add<StoredBoutCommand>();
  family.add<RingBoardCommand>();
}

}  // namespace reprise::cli
