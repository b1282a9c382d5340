#include "cli/audit/remedy/mend.h"

#include <algorithm>

#include "cli/audit/remedy/pack_differences.h"

namespace reprise::cli {

bool names_pack(std::string_view name, uint32_t rules_version, std::string_view hash) {
  return name == hash || name == cat(rules_version);
}

bool is_same_pack(const Pack& a, const Pack& b) { return &a.rules == &b.rules && a.hash == b.hash; }

Result<const StandIn*> Mend::stand_in_for(const Pack& played) {
  const std::pair key(played.rules.info().rules_version, played.hash);
  const std::scoped_lock lock(mutex_);
  if (!made_.contains(key)) {
    REPRISE_LET(std::optional<StandIn> made, make_stand_in(played));
    made_[key] = std::move(made);
  }
  const std::optional<StandIn>& found = made_[key];
  return found ? &*found : nullptr;
}

bool Mend::has_met(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(made_, [&](const auto& made) {
    return names_pack(name, made.first.first, made.first.second);
  });
}

Result<std::optional<StandIn>> Mend::make_stand_in(const Pack& played) const {
  const uint32_t own = played.rules.info().rules_version;
  const auto is_named = [&](const std::string& name) { return names_pack(name, own, played.hash); };
  if (!terms_.instead_of.empty() && std::ranges::none_of(terms_.instead_of, is_named))
    return std::nullopt;
  const uint32_t version = std::max(own, terms_.rules_version);
  REPRISE_LET(const Rules* rules, library_.rules(terms_.game, version));
  // A plug-in's own content may be where it was mended.
  std::vector<ContentFile> files = terms_.files.value_or(
      played.source == ContentSource::kBuiltIn ? rules->builtin_files() : played.files);
  REPRISE_LET(PackRef pack, at(load_pack(*rules, std::move(files), ContentSource::kFolder),
                               "the mended content under rules ", version));
  if (is_same_pack(*pack, played)) return std::nullopt;
  StandIn made{played.hash, own, pack, pack_differences(played, *pack)};
  if (version != own)
    made.differences.insert(made.differences.begin(), {"the rules", cat(own), cat(version)});
  return made;
}

}  // namespace reprise::cli
