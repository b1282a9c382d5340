#include "service/register/packs.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "service/rpc/crypto.h"
#include "sim/kernel/schema/codec.h"

namespace reprise {
namespace {

struct StoredPack {
  std::vector<ContentFile> files;
};
REPRISE_FIELDS(StoredPack, "A pack's files.", (1, files));

// The server's own pack, under the pinned rules.
Result<PackRef> standing_pack(const Library& library, std::string_view game,
                              std::span<const Activation> pin) {
  return library.pack(game, rules_in_force(library, game, pin, 0));
}

const Activation& in_force(std::span<const Activation> activations, int64_t now) {
  const std::span started = started_by(activations, now);
  return started.empty() ? activations.front() : started.back();
}

// The index of the first activation that a save has yet to take.
size_t first_untaken(std::span<const Activation> activations, const Pack& from, Position position,
                     int64_t now) {
  std::optional<size_t> own;
  for (size_t i = 0; i < activations.size(); ++i) {
    if (!activations[i].is_of(from)) continue;
    if (activations[i].number == position.activation) return i + 1;
    if (!own || activations[i].time <= std::min(position.time, now)) own = i;
  }
  return own ? *own + 1 : 0;
}

}  // namespace

Result<std::vector<Activation>> read_activations(Sql& sql, std::string_view game) {
  std::vector<Activation> activations;
  std::vector<Activation> pin;
  REPRISE_TRY(
      sql.run("SELECT rules_version, hash, time, number, fix FROM activations "
              "WHERE game IN ($1, $2) AND cancelled = 0 ORDER BY time, number, game",
              {game, kEveryOtherGame}, [&](Row row) {
                const Activation one{static_cast<uint32_t>(row[0].number), row[1].text(),
                                     row[2].number, row[3].count(), row[4].number != 0};
                if (one.number == 0) pin = {one};
                if (one.number != 0) activations.push_back(one);
              }));
  return activations.empty() ? pin : activations;
}

Result<int64_t> activations_stamp(Sql& sql) { return sql.number(kSelectStamp); }

// Small enough for millions to be added up.
int64_t fresh_stamp() { return static_cast<int64_t>(random_seed() >> 24U); }

Status pin_rules(Sql& sql, std::string_view game, uint32_t rules_version) {
  REPRISE_TRY(
      sql.run("INSERT INTO activations VALUES ($1, 0, $2, '', 0, 0, 0, $3) ON CONFLICT DO NOTHING",
              {game, rules_version, fresh_stamp()}));
  return {};
}

std::span<const Activation> started_by(std::span<const Activation> activations, int64_t now) {
  return {activations.begin(), std::ranges::upper_bound(activations, now, {}, &Activation::time)};
}

bool is_unactivated(std::span<const Activation> activations) {
  return activations.empty() || activations.front().number == 0;
}

uint32_t rules_in_force(const Library& library, std::string_view game,
                        std::span<const Activation> activations, int64_t now) {
  if (!is_unactivated(activations)) return in_force(activations, now).rules_version;
  const uint32_t pinned = activations.empty() ? std::numeric_limits<uint32_t>::max()
                                              : activations.front().rules_version;
  if (library.rules(game, pinned)) return pinned;
  // The nearest stand in for rules that are gone, so that loading yet newer ones changes nothing.
  uint32_t nearest = activations.empty() ? 0 : pinned;
  for (const Rules* rules : library.versions_of(game)) {
    nearest = rules->info().rules_version;
    if (nearest >= pinned) break;
  }
  return nearest;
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
  if (PackRef known = cached_.find(key)) return known;
  REPRISE_LET(auto files, store_.get<std::vector<ContentFile>>([&](Sql& sql) {
    return read_pack_files(sql, rules.info().name, hash);
  }));
  if (files.empty()) return nullptr;
  const Result<PackRef> pack = load_pack(rules, std::move(files), ContentSource::kStore);
  REPRISE_TRY(unless_rules_failed(pack));
  if (!pack || (*pack)->hash != hash)
    return fail_with(ErrorCode::kDamaged, "the stored pack ", hash,
                     " is not what its hash says, under version ", rules.info().rules_version,
                     " of the rules; put it again");
  return cached_.add(key, *pack);
}

Result<PackRef> active_pack(const Library& library, std::string_view game,
                            std::span<const Activation> activations, int64_t now) {
  if (is_unactivated(activations)) return standing_pack(library, game, activations);
  const Activation& last = in_force(activations, now);
  return library.pack(game, last.rules_version, last.hash);
}

Result<std::vector<Patch>> patches_due(const Library& library, const Pack& from,
                                       std::span<const Activation> activations, int64_t now,
                                       Position position) {
  const GameInfo& own = from.rules.info();
  std::vector<Patch> patches;
  if (is_unactivated(activations)) {
    // The server's own pack has no time of activation, and so no grace to run out.
    REPRISE_LET(PackRef standing, standing_pack(library, own.name, activations));
    if ((standing->hash != from.hash || &standing->rules != &from.rules) &&
        standing->source != ContentSource::kBuiltIn &&
        standing->rules.info().rules_version >= own.rules_version)
      patches.push_back({std::move(standing), now});
    return patches;
  }
  const size_t due = started_by(activations, now).size();
  // That which follows rules that are gone takes their place, and their time.
  int64_t skipped_from = kMaxInt64;
  bool skipped_fix = false;
  for (size_t next = first_untaken(activations, from, position, now); next < due; ++next) {
    const Activation& one = activations[next];
    if (one.rules_version < own.rules_version) continue;
    if (one.rules_version < activations[due - 1].rules_version &&
        !library.rules(own.name, one.rules_version)) {
      skipped_from = std::min(skipped_from, one.time);
      skipped_fix = skipped_fix || one.is_fix;
      continue;
    }
    REPRISE_LET(PackRef pack,
                one.on_trial ? one.on_trial : library.pack(own.name, one.rules_version, one.hash));
    patches.push_back({std::move(pack), std::min(one.time, std::exchange(skipped_from, kMaxInt64)),
                       one.number, std::exchange(skipped_fix, false) || one.is_fix});
  }
  return patches;
}

Result<Status> try_patch(Runner& runner, std::span<const Patch> due) {
  const auto version = [](const Patch& patch) { return patch.pack->rules.info().rules_version; };
  Status moved = runner.upgrade(due.front().pack);
  if (version(due.back()) <= version(due.front())) REPRISE_TRY(unless_rules_failed(moved));
  return Result<Status>(tl::in_place, std::move(moved));
}

}  // namespace reprise
