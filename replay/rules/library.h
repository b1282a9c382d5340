// Every game and content pack that a process knows. It only grows, so whatever it gives out lasts
// as long as it does. One thread at a time may add to it while any number read.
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
  Library() { publish({}); }

  // Adds a game with its built-in pack.
  Status add_game(std::unique_ptr<RulesBackend> backend);
  Status add_game(const GameTable& table) { return add_game(native_backend(table)); }
  // Adds the games of a build, and the earlier rules that it still plays. Each pack is loaded when
  // it is first needed, so that a short command does not pay for every game.
  Status add_games(std::span<const GameTable* const> games,
                   std::span<const GameTable* const> older_rules);
  // The pack added last is the one that a game's new saves use.
  void add_pack(PackRef pack);
  // Adds a pack under every version of the game's rules that takes it, since a save keeps to its
  // own. Returns it under the newest of those.
  Result<PackRef> add_content(std::string_view game, const std::vector<ContentFile>& files);
  // Takes all that `other` holds, which readers see at one instant. So rules can be tried in a
  // library of their own, and be given their packs, before anyone can play them.
  Status add_all(Library other);

  // Where to look for a hash that no added pack has. It gives null if it has none either. It is
  // set while nobody reads.
  using Finder = std::function<Result<PackRef>(const Rules& rules, std::string_view hash)>;
  void look_further(Finder finder) { finder_ = std::move(finder); }

  // Without the earlier rules that came with a build's games.
  [[nodiscard]] std::span<const Rules* const> games() const { return index().listed; }
  // Every version of a game's rules, oldest first.
  [[nodiscard]] std::vector<const Rules*> versions_of(std::string_view game) const;
  [[nodiscard]] std::span<const PackRef> added_packs() const { return index().packs; }
  // The built-in one, and then those added.
  [[nodiscard]] Result<std::vector<PackRef>> packs_of(const Rules& rules) const;

  // Whether they came with the build, and not from a plug-in.
  [[nodiscard]] bool is_built_in(const Rules& rules) const;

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
  struct Entry {
    Entry(std::unique_ptr<RulesBackend> backend, bool built_in)
        : rules(std::move(backend)), is_built_in(built_in) {}
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() { delete pack.load(); }

    [[nodiscard]] Result<PackRef> builtin_pack() const;

    Rules rules;
    bool is_built_in;
    // Threads that race to fill it each load the pack, and all take the first one's.
    mutable std::atomic<const PackRef*> pack = nullptr;
  };

  // What readers see. It never changes: an addition makes another, and the old ones are kept for
  // whoever is still reading them.
  struct Index {
    std::vector<std::shared_ptr<const Entry>> entries;
    std::vector<const Rules*> listed;
    std::vector<PackRef> packs;  // They refer to the entries, and so go first.

    Status add(std::shared_ptr<const Entry> entry);
    [[nodiscard]] const Entry* find(const Rules& rules) const;
  };

  [[nodiscard]] const Index& index() const { return *current_->load(std::memory_order_acquire); }
  void publish(Index next);
  [[nodiscard]] Result<PackRef> builtin_pack(const Rules& rules) const;
  [[nodiscard]] Result<PackRef> pack_under(const Rules& rules, std::string_view hash) const;

  std::vector<std::unique_ptr<const Index>> indexes_;
  // On the heap, so that a library can be moved.
  std::unique_ptr<std::atomic<const Index*>> current_ =
      std::make_unique<std::atomic<const Index*>>();
  Finder finder_;
};

}  // namespace reprise
