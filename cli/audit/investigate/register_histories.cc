#include "cli/audit/investigate/histories.h"
#include "cli/commands/register_calls.h"

namespace reprise::cli {
namespace {

constexpr int32_t kLargestPage = 1000;

class RegisterHistories final : public Histories {
 public:
  RegisterHistories(App& app, std::string game) : app_(app), game_(std::move(game)) {}

  Status count_players() {
    REPRISE_LET(const v1::ListPlayersResponse first, list_players("", 1));
    count_ = static_cast<int64_t>(first.player_count());
    return {};
  }

  [[nodiscard]] int64_t player_count() const override { return count_; }

  Result<std::vector<std::string>> players_after(const std::string& last) override {
    REPRISE_LET(const v1::ListPlayersResponse page, list_players(last, kLargestPage));
    std::vector<std::string> ids;
    for (const v1::ListedPlayer& listed : page.players()) ids.push_back(listed.player());
    return ids;
  }

  Status read(const std::string& player, const Visit& visit) override {
    return read_pages(player, false, visit);
  }
  Status skim(const std::string& player, const Visit& visit) override {
    return read_pages(player, true, visit);
  }

 private:
  Result<v1::ListPlayersResponse> list_players(const std::string& last, int32_t most) {
    v1::ListPlayersRequest request;
    request.mutable_filter()->set_game(game_);
    request.set_page_size(most);
    request.set_page_token(last);
    return app_.call<v1::ListPlayersResponse>(request);
  }

  Status read_failed_claims(const std::string& player, Repeated<v1::FailedClaim>& claims) {
    v1::ListFailedClaimsRequest request;
    request.set_player(player);
    request.set_page_size(kLargestPage);
    return for_each_page<v1::ListFailedClaimsResponse>(app_, request, [&](const auto& page) {
      for (const v1::FailedClaim& claim : page.claims()) {
        // Release 1.0.0 kept cuts among these, and kept any number.
        if (claim.verdict() != v1::VERDICT_AHEAD_OF_CLOCK) *claims.Add() = claim;
      }
      claims.DeleteSubrange(0, std::max(claims.size() - kLargestPage, 0));
    });
  }

  Status read_pages(const std::string& player, bool is_lean, const Visit& visit) {
    HistoryPage page;
    REPRISE_TRY(read_failed_claims(player, page.failed_claims));
    v1::ListHistoryRequest request;
    request.set_player(player);
    request.set_page_size(kLargestPage);
    if (is_lean) request.set_replay_form(v1::HISTORY_REPLAY_LEAN);
    const auto visit_page = [&](const v1::ListHistoryResponse& reply) -> Status {
      page.replay = reply.replay();
      page.entries = reply.entries();
      if (!page.entries.empty()) REPRISE_TRY(visit(page));
      page.failed_claims.Clear();
      return {};
    };
    return for_each_page<v1::ListHistoryResponse>(app_, request, visit_page);
  }

  App& app_;
  std::string game_;
  int64_t count_ = 0;
};

}  // namespace

bool stops_everything(const Error& error) {
  return error.code == ErrorCode::kUnavailable || error.code == ErrorCode::kBroken ||
         error.code == ErrorCode::kUnknownCaller || error.code == ErrorCode::kUnproven;
}

void find_packs_on_server(App& app) {
  if (app.reg) return;
  using Cache = LruCache<std::pair<const Rules*, std::string>, Pack>;
  app.sim.library.look_further([&app, cache = std::make_shared<Cache>(kMostCachedPacks)](
                                   const Rules& rules, std::string_view hash) -> Result<PackRef> {
    const std::pair key(&rules, std::string(hash));
    if (PackRef known = cache->find(key)) return known;
    v1::GetContentRequest request;
    request.set_game(rules.info().name);
    request.set_content_hash(key.second);
    request.set_rules_version(rules.info().rules_version);
    REPRISE_LET(const auto reply, app.call<v1::GetContentResponse>(request));
    std::vector<ContentFile> files;
    for (const v1::ContentFile& file : reply.files()) files.push_back({file.name(), {file.data()}});
    REPRISE_LET(PackRef pack, load_pack(rules, std::move(files), ContentSource::kStore));
    return cache->add(key, std::move(pack));
  });
}

Result<std::unique_ptr<Histories>> register_histories(App& app, const std::string& game) {
  find_packs_on_server(app);
  auto histories = std::make_unique<RegisterHistories>(app, game);
  REPRISE_TRY(histories->count_players());
  return histories;
}

}  // namespace reprise::cli
