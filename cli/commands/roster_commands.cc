// The commands of `reprise register` that list players by their rules, and move them on.
#include "cli/commands/families.h"
#include "cli/commands/register_calls.h"

namespace reprise::cli {
namespace {

struct PlayerFilterFlags {
  std::string game;
  uint64_t rules_version = 0;
  std::string content_hash;
  std::optional<int64_t> idle_ms;

  void declare(Flags& flags, const char* idle_help) {
    flags.number("--rules", rules_version, 1, kMaxUint32,
                 "Only those on this version of the rules");
    flags.text("--hash", content_hash, "HASH", "Only those on this pack");
    flags.length("--idle-for", idle_ms, idle_help);
  }

  void set_in(v1::PlayerFilter& filter) const {
    filter.set_game(game);
    filter.set_rules_version(static_cast<uint32_t>(rules_version));
    filter.set_content_hash(content_hash);
    if (idle_ms) set_millis(*filter.mutable_idle_for(), *idle_ms);
  }
};

std::string counted_players(uint64_t count) {
  return counted(static_cast<int64_t>(count), "player");
}

std::string_view state_text(const v1::RulesInUse& rules) {
  switch (rules.state()) {
    case v1::RULES_STATE_IN_FORCE: return "in force";
    case v1::RULES_STATE_SCHEDULED: return "scheduled";
    case v1::RULES_STATE_REPLACED:
      return rules.room_count() == 0 ? "replaced, and needed until they move"
                                     : "replaced, and needed until they move or end";
    case v1::RULES_STATE_RETIRED: return "replaced, and needed only to audit old history";
    default: return "not activated";
  }
}

void print_rules_in_use(const v1::RulesInUse& rules) {
  const auto rooms = static_cast<int64_t>(rules.room_count());
  say(rules.game(), " rules ", rules.rules_version(), ": ", counted_players(rules.player_count()),
      rooms == 0 ? "" : " and " + counted(rooms, "open room"), "; ", state_text(rules),
      rules.loaded() ? "" : "; not loaded here");
  for (const v1::RulesInUse::Pack& pack : rules.packs())
    say("  content ", pack.content_hash(), ": ", counted_players(pack.player_count()));
}

struct PlayersCommand : StoreReadCommand {
  static constexpr Help kHelp = {"players", "List players, and count them by rules and pack",
                                 "register players idle --store sqlite:reprise.db"};

  PlayerFilterFlags filter;
  bool counts_only = false;
  NowFlag now;

  void add_flags(Flags& flags) override {
    flags.text("GAME", filter.game, "", "Only this game's");
    filter.declare(flags, "Only those who have not played for so long");
    flags.toggle("--count", counts_only, "Count them, and list none");
    now.declare(flags);
  }

  Result<Exit> run(App& app) override {
    v1::ListPlayersRequest request;
    filter.set_in(*request.mutable_filter());
    now.set_in(request);
    request.set_page_size(counts_only ? 1 : 1000);
    std::optional<v1::ListPlayersResponse> first;
    do {
      REPRISE_LET(auto page, app.call<v1::ListPlayersResponse>(request));
      if (counts_only) page.clear_players();
      if (counts_only) page.clear_next_page_token();
      request.set_page_token(page.next_page_token());
      REPRISE_TRY(
          show_reply(app, page, [&] { std::ranges::for_each(page.players(), print_listed); }));
      if (!first) first = std::move(page);
    } while (!request.page_token().empty());
    if (app.json()) return Exit::kDone;
    say(counted_players(first->player_count()));
    std::ranges::for_each(first->rules(), print_rules_in_use);
    return Exit::kDone;
  }

  static void print_listed(const v1::ListedPlayer& one) {
    say(padded(one.player(), 24), ' ', padded(one.game(), 12), " rules ",
        padded(cat(one.rules_version()), 3), ' ', one.content_hash(), "  last played ",
        time_text(one.active_time()));
  }
};

struct MoveCommand : StoreCommand {
  static constexpr Help kHelp = {"move", "Move dormant players to the rules and the pack in force",
                                 "register move idle --idle-for 7d --store sqlite:reprise.db"};

  PlayerFilterFlags filter;
  bool dry_run = false;
  NowFlag now;

  void add_flags(Flags& flags) override {
    declare_game(flags, filter.game);
    filter.declare(flags, "Only those who have not played for so long [the grace, 1d]");
    flags.toggle("--dry-run", dry_run, "Only say who would move, and who cannot");
    now.declare(flags);
  }
  [[nodiscard]] StoreAccess access() const override {
    return dry_run ? StoreAccess::kRead : StoreAccess::kWrite;
  }

  Result<Exit> run(App& app) override {
    v1::MovePlayersRequest request;
    filter.set_in(*request.mutable_filter());
    now.set_in(request);
    request.set_dry_run(dry_run);
    v1::MovePlayersResponse all;
    do {
      REPRISE_LET(const auto page, app.call<v1::MovePlayersResponse>(request));
      request.set_page_token(page.next_page_token());
      all.set_moved_count(all.moved_count() + page.moved_count());
      all.set_active_count(all.active_count() + page.active_count());
      all.set_owed_count(all.owed_count() + page.owed_count());
      all.mutable_stuck()->MergeFrom(page.stuck());
    } while (!request.page_token().empty());
    const auto print_words = [&] {
      print_stuck(all.stuck());
      say(counted_players(all.moved_count()), dry_run ? " would be moved" : " moved",
          all.stuck().empty() ? "" : cat("; ", all.stuck_size(), " cannot move"),
          all.active_count() == 0
              ? ""
              : cat("; ", all.active_count(), " played too lately, which --idle-for sets"));
      if (all.owed_count() > 0) {
        say(counted_players(all.owed_count()), " must wait until one cap after the activation, ",
            "since time away is still owed under what it replaced");
      }
    };
    return show_reply(app, all, print_words, all.stuck().empty() ? Exit::kDone : Exit::kRejected);
  }
};

}  // namespace

void add_roster_commands(CommandTree& family) {
  family.add<PlayersCommand>();
  family.add<MoveCommand>();
}

}  // namespace reprise::cli
