// ListPlayers. It needs no rules, so it can be asked without any plug-in.
#include <algorithm>
#include <map>

#include "service/register/register.h"
#include "service/register/roster.h"

namespace reprise::rpc {
namespace {

using RulesByVersion = std::map<uint32_t, v1::RulesInUse>;

Result<std::map<std::string, RulesByVersion>> count_in_use(Sql& sql, const std::string& game) {
  std::map<std::string, RulesByVersion> games;
  REPRISE_TRY(sql.run(
      "SELECT game, rules_version, content_hash, COUNT(*) FROM players WHERE $1 = '' OR game = $1 "
      "GROUP BY game, rules_version, content_hash ORDER BY game, rules_version, content_hash",
      {game}, [&](Row row) {
        v1::RulesInUse& rules = games[row[0].text()][static_cast<uint32_t>(row[1].number)];
        rules.set_player_count(rules.player_count() + row[3].count());
        v1::RulesInUse::Pack& pack = *rules.add_packs();
        pack.set_content_hash(row[2].text());
        pack.set_player_count(row[3].count());
      }));
  REPRISE_TRY(sql.run(
      "SELECT game, rules_version, COUNT(*) FROM rooms WHERE ended_at = 0 AND ($1 = '' OR game = "
      "$1) "
      "GROUP BY game, rules_version",
      {game}, [&](Row row) {
        games[row[0].text()][static_cast<uint32_t>(row[1].number)].set_room_count(row[2].count());
      }));
  return games;
}

v1::RulesState state_of(const v1::RulesInUse& rules, uint32_t in_force,
                        std::span<const Activation> activations) {
  const uint32_t version = rules.rules_version();
  if (version == in_force) return v1::RULES_STATE_IN_FORCE;
  const bool is_needed = rules.player_count() > 0 || rules.room_count() > 0;
  if (version < in_force) return is_needed ? v1::RULES_STATE_REPLACED : v1::RULES_STATE_RETIRED;
  return std::ranges::count(activations, version, &Activation::rules_version) > 0
             ? v1::RULES_STATE_SCHEDULED
             : v1::RULES_STATE_NOT_ACTIVATED;
}

Status put_rules_in_use(Sql& sql, const Library& library, const std::string& only, int64_t now,
                        v1::ListPlayersResponse& reply) {
  REPRISE_LET(auto games, count_in_use(sql, only));
  if (!only.empty() && games.empty()) {
    REPRISE_TRY(library.rules(only));
    games[only];
  }
  for (auto& [game, versions] : games) {
    REPRISE_LET(const std::vector<Activation> activations, read_activations(sql, game));
    if (!is_unactivated(activations)) {
      for (const Activation& one : activations) versions[one.rules_version];
    }
    for (const Rules* loaded : library.versions_of(game))
      versions[loaded->info().rules_version].set_loaded(true);
    // Pinned rules that have players are in force, whatever this process has loaded.
    const bool keeps_pin =
        activations.size() == 1 && versions.contains(activations[0].rules_version);
    const uint32_t in_force =
        keeps_pin ? activations[0].rules_version : rules_in_force(library, game, activations, now);
    for (auto& [version, rules] : versions) {
      rules.set_game(game);
      rules.set_rules_version(version);
      rules.set_state(state_of(rules, in_force, activations));
      *reply.add_rules() = std::move(rules);
    }
  }
  return {};
}

}  // namespace

Status list_roster(Register& reg, const v1::ListPlayersRequest& request,
                   v1::ListPlayersResponse& reply, const Call& /*call*/) {
  REPRISE_TRY(check_name("pageToken", request.page_token(), 0));
  REPRISE_LET(const Page page, Page::of("", request.page_size()));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  REPRISE_LET(const PlayerFilter filter, PlayerFilter::of(request.filter(), now));
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(const std::vector<v1::ListedPlayer> players,
                read_roster(sql, filter, request.page_token(), page.size));
    reply.mutable_players()->Assign(players.begin(), players.end());
    if (std::ssize(players) == page.size) reply.set_next_page_token(players.back().player());
    if (!request.page_token().empty()) return {};
    REPRISE_LET(const int64_t count, count_roster(sql, filter));
    reply.set_player_count(static_cast<uint64_t>(count));
    return put_rules_in_use(sql, reg.sim.library, filter.game, now, reply);
  });
}

}  // namespace reprise::rpc
