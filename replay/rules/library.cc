#include "replay/rules/library.h"

#include <algorithm>

namespace reprise {

Result<PackRef> Library::Entry::builtin_pack() const {
  const PackRef* first = pack;
  if (first != nullptr) return *first;
  REPRISE_LET(PackRef loaded, at(load_pack(rules, rules.builtin_files(), ContentSource::kBuiltIn),
                                 rules.info().name));
  auto own = std::make_unique<const PackRef>(std::move(loaded));
  return *(pack.compare_exchange_strong(first, own.get()) ? own.release() : first);
}

Status Library::Index::add(std::shared_ptr<const Entry> entry) {
  const GameInfo& info = entry->rules.info();
  for (const std::shared_ptr<const Entry>& known : entries) {
    if (std::string_view(known->rules.info().name) != info.name ||
        known->rules.info().rules_version != info.rules_version)
      continue;
    if (known->is_built_in) {
      return fail_with(ErrorCode::kExists, "the name ", info.name,
                       " is taken by a built-in game; give this one another");
    }
    return fail_with(ErrorCode::kExists, "version ", info.rules_version, " of the rules of ",
                     info.name, " is loaded already; another build needs another version");
  }
  entries.push_back(std::move(entry));
  return {};
}

const Library::Entry* Library::Index::find(const Rules& rules) const {
  for (const std::shared_ptr<const Entry>& entry : entries) {
    if (&entry->rules == &rules) return entry.get();
  }
  return nullptr;
}

void Library::publish(Index next) {
  indexes_.push_back(std::make_unique<const Index>(std::move(next)));
  current_->store(indexes_.back().get(), std::memory_order_release);
}

Status Library::add_game(std::unique_ptr<RulesBackend> backend) {
  const auto entry = std::make_shared<const Entry>(std::move(backend), false);
  Index next = index();
  REPRISE_TRY(next.add(entry));
  REPRISE_TRY(entry->builtin_pack());
  next.listed.push_back(&entry->rules);
  publish(std::move(next));
  return {};
}

Status Library::add_games(std::span<const GameTable* const> games,
                          std::span<const GameTable* const> older_rules) {
  Index next = index();
  for (const GameTable* table : games) {
    REPRISE_TRY(next.add(std::make_shared<const Entry>(native_backend(*table), true)));
    next.listed.push_back(&next.entries.back()->rules);
  }
  for (const GameTable* table : older_rules)
    REPRISE_TRY(next.add(std::make_shared<const Entry>(native_backend(*table), true)));
  publish(std::move(next));
  return {};
}

void Library::add_pack(PackRef pack) {
  Index next = index();
  next.packs.push_back(std::move(pack));
  publish(std::move(next));
}

Result<PackRef> Library::add_content(std::string_view game, const std::vector<ContentFile>& files) {
  REPRISE_TRY(rules(game));
  Result<PackRef> newest = fail("");
  for (const Rules* version : versions_of(game)) {
    Result<PackRef> pack = load_pack(*version, files, ContentSource::kFolder);
    REPRISE_TRY(unless_rules_failed(pack));
    if (pack) add_pack(*pack);
    if (pack || !newest) newest = std::move(pack);
  }
  return newest;
}

Status Library::add_all(Library other) {
  const Index& more = other.index();
  Index next = index();
  for (const std::shared_ptr<const Entry>& entry : more.entries) REPRISE_TRY(next.add(entry));
  next.listed.insert(next.listed.end(), more.listed.begin(), more.listed.end());
  next.packs.insert(next.packs.end(), more.packs.begin(), more.packs.end());
  publish(std::move(next));
  return {};
}

std::vector<const Rules*> Library::versions_of(std::string_view game) const {
  std::vector<const Rules*> versions;
  for (const std::shared_ptr<const Entry>& entry : index().entries) {
    const Rules& rules = entry->rules;
    if (rules.info().name != game) continue;
    const auto later = std::ranges::find_if(versions, [&](const Rules* other) {
      return other->info().rules_version > rules.info().rules_version;
    });
    versions.insert(later, &rules);
  }
  return versions;
}

bool Library::is_built_in(const Rules& rules) const {
  const Entry* entry = index().find(rules);
  return entry != nullptr && entry->is_built_in;
}

Result<PackRef> Library::builtin_pack(const Rules& rules) const {
  return index().find(rules)->builtin_pack();
}

Result<std::vector<PackRef>> Library::packs_of(const Rules& rules) const {
  std::vector<PackRef> packs;
  REPRISE_LET(packs.emplace_back(), builtin_pack(rules));
  for (const PackRef& pack : added_packs()) {
    if (&pack->rules == &rules) packs.push_back(pack);
  }
  return packs;
}

Result<const Rules*> Library::rules(std::string_view game, uint32_t version) const {
  const Index& known = index();
  const Rules* newest = nullptr;
  for (const std::shared_ptr<const Entry>& entry : known.entries) {
    const Rules& rules = entry->rules;
    if (rules.info().name != game) continue;
    if (rules.info().rules_version == version) return &rules;
    if (newest == nullptr || rules.info().rules_version > newest->info().rules_version)
      newest = &rules;
  }
  if (newest != nullptr && version == 0) return newest;
  if (newest != nullptr && version < newest->info().rules_version) {
    return fail_with(ErrorCode::kNotFound, "this needs version ", version, " of the rules of ",
                     game, ", which is not loaded; give its plug-in with --plugin");
  }
  if (newest != nullptr) {
    return fail_with(ErrorCode::kNotFound, "this needs version ", version, " of the rules of ",
                     game, ", and the newest in this build is ", newest->info().rules_version);
  }
  std::vector<std::string> names;
  names.reserve(known.listed.size());
  for (const Rules* rules : known.listed) {
    if (std::ranges::count(names, rules->info().name) == 0) names.emplace_back(rules->info().name);
  }
  return fail_with(ErrorCode::kNotFound, "there is no game ", quote(game), "; the games are ",
                   join(names, ", "), ". Give another's plug-in with --plugin");
}

Result<PackRef> Library::pack(std::string_view game, uint32_t version,
                              std::string_view hash) const {
  REPRISE_LET(const Rules* found, rules(game, version));
  Result<PackRef> pack = pack_under(*found, hash);
  REPRISE_TRY(unless_rules_failed(pack));
  if (pack || version != 0) return pack;
  // A hash that was noted under earlier rules still names its pack.
  const std::vector<const Rules*> versions = versions_of(game);
  for (auto older = versions.rbegin() + 1; older != versions.rend(); ++older) {
    Result<PackRef> earlier = pack_under(**older, hash);
    REPRISE_TRY(unless_rules_failed(earlier));
    if (earlier) return earlier;
  }
  return pack;
}

Result<PackRef> Library::pack_under(const Rules& rules, std::string_view hash) const {
  REPRISE_LET(PackRef newest, builtin_pack(rules));
  if (newest->hash == hash) return newest;
  for (const PackRef& pack : added_packs()) {
    if (&pack->rules != &rules) continue;
    if (pack->hash == hash) return pack;
    newest = pack;
  }
  if (hash.empty()) return newest;
  if (Result<PackRef> further = finder_ ? finder_(rules, hash) : nullptr; !further || *further)
    return further;
  return fail_with(ErrorCode::kNotFound, "this needs the ", rules.info().name,
                   " content with hash ", quote(hash),
                   ", which is not loaded; give its folder with --content");
}

Result<PackRef> Library::pack_of(const Save& save, std::span<const ContentFile> embedded) const {
  if (save.game.empty() || save.rules_version == 0 || save.content_hash.empty()) {
    return fail("the save does not name its game, its rules version and its content hash");
  }
  Result<PackRef> known = pack(save.game, save.rules_version, save.content_hash);
  REPRISE_TRY(unless_rules_failed(known));
  if (known || embedded.empty()) return known;
  REPRISE_LET(const Rules* found, rules(save.game, save.rules_version));
  REPRISE_LET(PackRef loaded,
              at(load_pack(*found, {embedded.begin(), embedded.end()}, ContentSource::kReplay),
                 "in the replay"));
  if (loaded->hash != save.content_hash) {
    return fail("the content in the replay has hash ", loaded->hash, ", not the ",
                quote(save.content_hash), " that it needs");
  }
  return loaded;
}

Result<const Rules*> Library::guess_game(std::span<const ContentFile> files) const {
  const Rules* best = nullptr;
  // Shared names, and then the fewest missing. A later game wins a tie, as a plug-in should.
  std::pair<ptrdiff_t, ptrdiff_t> most;
  for (const Rules* game : games()) {
    const std::span builtin = game->description().builtin_files;
    const ptrdiff_t shared = std::ranges::count_if(builtin, [&](const FileSlice& file) {
      return std::ranges::find(files, file.name.view(), &ContentFile::name) != files.end();
    });
    const std::pair likeness(shared, shared - std::ssize(builtin));
    if (shared == 0 || likeness < most) continue;
    most = likeness;
    best = game;
  }
  if (best == nullptr)
    return fail(
        "it holds no file of any game's content; `reprise content export` writes a pack to start "
        "from");
  return rules(best->info().name);
}

}  // namespace reprise
