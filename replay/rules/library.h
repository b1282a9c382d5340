// Every game and content pack that a process knows. It is filled at start-up and only read after.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "replay/rules/native.h"
#include "replay/rules/rules.h"

namespace reprise {

class Library {
 public:
  // Adds a game with its built-in pack.
  Status add_game(std::unique_ptr<RulesBackend> backend);
  Status add_game(const GameTable& table) { return add_game(native_backend(table)); }
  // Adds the games of a build, and the earlier rules that it still plays. Each pack is loaded when
  // it is first needed, so that a short command does not pay for every game.
  Status add_games(std::span<const GameTable* const> games,
                   std::span<const GameTable* const> older_rules);
  // The pack added last is the one that a game's new saves use.
  void add_pack(PackRef pack) { packs_.push_back(std::move(pack)); }
  // Adds a pack under every version of the game's rules that takes it, since a save keeps to its
  // own. Returns it under the newest of those.
  Result<PackRef> add_content(std::string_view game, const std::vector<ContentFile>& files);

  // Where to look for a hash that no added pack has. It gives null if it has none either.
  using Finder = std::function<Result<PackRef>(const Rules& rules, std::string_view hash)>;
  void look_further(Finder finder) { finder_ = std::move(finder); }

  // Without the earlier rules that came with a build's games.
  [[nodiscard]] std::span<const Rules* const> games() const { return listed_; }
  // Every version of a game's rules, oldest first.
  [[nodiscard]] std::vector<const Rules*> versions_of(std::string_view game) const;
  [[nodiscard]] std::span<const PackRef> added_packs() const { return packs_; }
  // The built-in one, and then those added.
  [[nodiscard]] Result<std::vector<PackRef>> packs_of(const Rules& rules) const;

  // Version 0 is the newest.
  [[nodiscard]] Result<const Rules*> rules(std::string_view game, uint32_t version = 0) const;

  // An empty hash is the pack for new saves. Version 0 is the newest that has the pack.
  [[nodiscard]] Result<PackRef> pack(std::string_view game, uint32_t version = 0,
                                     std::string_view hash = {}) const;

  // The save's own pack. `embedded` is loaded only if the library lacks it, and is never kept.
  [[nodiscard]] Result<PackRef> pack_of(const Save& save,
                                        std::span<const ContentFile> embedded = {}) const;

  // The game whose built-in pack has the most files of the same names.
  [[nodiscard]] Result<const Rules*> guess_game(std::span<const ContentFile> files) const;

 private:
  // Threads that race to fill it each load the pack, and all take the first one's.
  struct Builtin {
    Builtin() = default;
    Builtin(const Builtin&) = delete;
    Builtin& operator=(const Builtin&) = delete;
    ~Builtin() { delete pack.load(); }

    std::atomic<const PackRef*> pack = nullptr;
  };

  Result<const Rules*> add_rules(std::unique_ptr<RulesBackend> backend);
  [[nodiscard]] Result<PackRef> builtin_pack(const Rules& rules) const;
  [[nodiscard]] Result<PackRef> pack_under(const Rules& rules, std::string_view hash) const;

  std::vector<std::unique_ptr<Rules>> games_;
  std::vector<std::unique_ptr<Builtin>> builtins_;  // One for each game.
  std::vector<const Rules*> listed_;
  std::vector<PackRef> packs_;
  Finder finder_;
};

}  // namespace reprise
