// `reprise hall`.
#include "cli/games/idle/commands.h"

namespace reprise::cli {
namespace {

std::string list_text(const Repeated<std::string>& names) {
  return join(std::vector<std::string>(names.begin(), names.end()), ", ");
}

void print_hall(const v1::Hall& hall) {
  say("hall ", hall.number(), ", ", hall.name(), ": ", list_text(hall.members()));
  if (!hall.invited().empty()) say("invited: ", list_text(hall.invited()));
  if (!hall.asking().empty()) say("asking: ", list_text(hall.asking()));
  for (const v1::Hall::Room& room : hall.rooms()) {
    std::vector<std::string> wants;
    for (const v1::Hall::Need& need : room.needs()) {
      if (need.given() < need.qty())
        wants.push_back(goods_text(need.qty() - need.given(), need.item()));
    }
    say(padded(room.room(), 12), " tier ", room.tier(), wants.empty() ? "" : "; wants ",
        join(wants, ", "));
  }
  for (const v1::Hall::Contribution& given : hall.given()) {
    if (given.worth() > 0)
      say(given.player(), " has given ", goods_text(given.worth(), ""), "' worth");
  }
}

struct FoundHallCommand : DealingCommand {
  static constexpr Help kHelp = {"found", "Found a hall",
                                 "hall found ada 'Long Table' --store sqlite:reprise.db"};

  std::string name;

  void add_dealing_flags(Flags& flags) override {
    flags.argument("NAME", name, "3 to 16 characters");
  }

  Result<Exit> run(App& app) override {
    auto request = request_by_player<v1::FoundHallRequest>();
    request.set_name(name);
    REPRISE_LET(const auto reply, app.call<v1::FoundHallResponse>(request));
    return show_reply(app, reply, [&] { say("founded hall ", reply.hall()); });
  }
};

struct MembershipCommand : DealingCommand {
  static constexpr Help kHelp = {"door", "Invite, ask, admit, expel or leave",
                                 "hall door ada invite bob --store sqlite:reprise.db"};

  std::string move;
  std::string other_player;
  int64_t hall = 0;

  void add_dealing_flags(Flags& flags) override {
    flags.argument("MOVE", move, "What they do")
        .one_of({"invite", "ask", "decline", "admit", "refuse", "expel", "leave"});
    flags.text("OTHER", other_player, "", "Whom to invite, admit, refuse or expel");
    flags.number("--hall", hall, 1, kMaxInt64, "The hall to ask or to decline");
  }

  Result<Exit> run(App& app) override {
    auto request = request_by_player<v1::ChangeMembershipRequest>();
    for (int n = v1::HallMove_MIN; n <= v1::HallMove_MAX; ++n) {
      if (enum_word(v1::HallMove_Name(n), 2) == move)
        request.set_move(static_cast<v1::HallMove>(n));
    }
    request.set_other(other_player);
    request.set_hall(hall);
    REPRISE_LET(const auto reply, app.call<v1::ChangeMembershipResponse>(request));
    return show_reply(app, reply, [&] { say(reply.admitted() ? "admitted" : "done"); });
  }
};

struct ShowHallCommand : StoreReadCommand {
  static constexpr Help kHelp = {"show", "Show a hall's members and rooms",
                                 "hall show ada --store sqlite:reprise.db"};

  std::string player;
  int64_t hall = 0;

  void add_flags(Flags& flags) override {
    flags.text("PLAYER", player, "", "This player's hall, and their invitations");
    flags.number("--hall", hall, 1, kMaxInt64, "Or the hall with this number");
  }

  Result<Exit> run(App& app) override {
    v1::GetHallRequest request;
    request.set_player(player);
    request.set_hall(hall);
    REPRISE_LET(const auto reply, app.call<v1::GetHallResponse>(request));
    return show_reply(app, reply, [&] {
      reply.has_hall() ? print_hall(reply.hall()) : say(player, " is in no hall");
      for (const v1::Hall& other : reply.invited_by())
        say("invited to hall ", other.number(), ", ", other.name());
      for (const v1::Hall& other : reply.asked())
        say("asking at hall ", other.number(), ", ", other.name());
    });
  }
};

struct ListHallsCommand : StoreReadCommand {
  static constexpr Help kHelp = {"list", "List the halls", "hall list --store sqlite:reprise.db"};

  void add_flags(Flags& /*flags*/) override {}

  Result<Exit> run(App& app) override {
    return show_pages<v1::ListHallsResponse>(app, v1::ListHallsRequest(), [](const auto& page) {
      std::ranges::for_each(page.halls(), print_hall);
    });
  }
};

}  // namespace

void add_hall_commands(CommandTree& program) {
  CommandTree& family = program.add_family(
      {"hall", "Found, join and look into halls", FoundHallCommand::kHelp.example});
  family.add<FoundHallCommand>();
  family.add<MembershipCommand>();
  family.add<ShowHallCommand>();
  family.add<ListHallsCommand>();
}

}  // namespace reprise::cli
