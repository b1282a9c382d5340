#include "service/register/packs.h"

#include <algorithm>

#include "sim/kernel/codec.h"

namespace reprise {
namespace {

constexpr size_t kMostCachedPacks = 64;

struct StoredPack {
  std::vector<ContentFile> files;
};
REPRISE_FIELDS(StoredPack, "A pack's files.", (1, files));

}  // namespace

Result<std::vector<Activation>> read_activations(Sql& sql, std::string_view game) {
  std::vector<Activation> activations;
  REPRISE_TRY(sql.run(
      "SELECT rules_version, hash, time FROM activations WHERE game = $1 ORDER BY number", {game},
      [&](Row row) {
        activations.push_back({static_cast<uint32_t>(row[0].number), row[1].text(), row[2].number});
      }));
  return activations;
}

Status store_pack(Sql& sql, const Pack& pack) {
  // The hash leaves out names and descriptions, so the same pack may come again with those mended.
  REPRISE_TRY(sql.run(
      "INSERT INTO packs VALUES ($1, $2, $3) ON CONFLICT (game, hash) DO UPDATE SET files = "
      "excluded.files",
      {std::string_view(pack.rules.info().name), pack.hash, Blob{encode(StoredPack{pack.files})}}));
  return {};
}

Result<std::vector<ContentFile>> read_pack_files(Sql& sql, std::string_view game,
                                                 std::string_view hash) {
  Result<StoredPack> stored = StoredPack{};
  if (printable(hash) != hash) return stored->files;
  REPRISE_TRY(sql.run("SELECT files FROM packs WHERE game = $1 AND hash = $2", {game, hash},
                      [&](Row row) { stored = decode<StoredPack>(row[0].bytes); }));
  if (!stored)
    return fail_with(ErrorCode::kDamaged, "the stored pack ", hash,
                     " is damaged: ", stored.error().message);
  return std::move(stored->files);
}

Result<PackRef> PackCache::find(const Rules& rules, std::string_view hash) {
  const std::pair key(&rules, std::string(hash));
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = cached_.find(key); known != cached_.end()) {
      known->second.last_use = ++uses_;
      return known->second.pack;
    }
  }
  REPRISE_LET(auto files, store_.get<std::vector<ContentFile>>([&](Sql& sql) {
    return read_pack_files(sql, rules.info().name, hash);
  }));
  if (files.empty()) return nullptr;
  const PackRef pack = load_pack(rules, std::move(files), ContentSource::kStore).value_or(nullptr);
  if (!pack || pack->hash != hash)
    return fail_with(ErrorCode::kDamaged, "the stored pack ", hash,
                     " is not what its hash says, under version ", rules.info().rules_version,
                     " of the rules; put it again");
  const std::scoped_lock lock(mutex_);
  if (cached_.size() == kMostCachedPacks)
    cached_.erase(std::ranges::min_element(
        cached_, {}, [](const auto& entry) { return entry.second.last_use; }));
  return cached_.emplace(key, Cached{pack, ++uses_}).first->second.pack;
}

Result<PackRef> active_pack(const Library& library, std::string_view game,
                            std::span<const Activation> activations, int64_t now) {
  const auto future = std::ranges::upper_bound(activations, now, {}, &Activation::time);
  if (future == activations.begin()) return library.pack(game);
  return library.pack(game, std::prev(future)->rules_version, std::prev(future)->hash);
}

Result<std::vector<Patch>> patches_due(const Library& library, const Pack& from,
                                       std::span<const Activation> activations, int64_t now) {
  const std::string_view game = from.rules.info().name;
  std::vector<Patch> patches;
  if (activations.empty()) {
    // The server's own default has no time of activation, and so no grace to run out.
    REPRISE_LET(PackRef standing, library.pack(game));
    if ((standing->hash != from.hash || &standing->rules != &from.rules) &&
        standing->source != ContentSource::kBuiltIn)
      patches.push_back({std::move(standing), now});
    return patches;
  }
  // The save's pack may be active again later, or have been reached by a caller whose clock was
  // ahead.
  auto due = static_cast<size_t>(std::ranges::upper_bound(activations, now, {}, &Activation::time) -
                                 activations.begin());
  size_t next = due;
  while (next > 0 && !activations[next - 1].is_of(from)) --next;
  if (next == 0 &&
      std::ranges::any_of(activations, [&](const Activation& one) { return one.is_of(from); }))
    return patches;
  for (; next < due; ++next) {
    const auto& [rules_version, hash, time] = activations[next];
    if (rules_version < from.rules.info().rules_version) continue;
    REPRISE_LET(PackRef pack, library.pack(game, rules_version, hash));
    patches.push_back({std::move(pack), time});
  }
  return patches;
}

}  // namespace reprise
