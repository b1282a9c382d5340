#include "cli/audit/remedy/faulty_packs.h"

#include <algorithm>

namespace reprise::cli {
namespace {

void add_once(std::vector<const StandIn*>& list, const StandIn* stand_in) {
  if (stand_in != nullptr && std::ranges::count(list, stand_in) == 0) list.push_back(stand_in);
}

std::vector<v1::Activation> in_force_during(PricedPeriod period,
                                            const Repeated<v1::Activation>& started) {
  std::vector<v1::Activation> found;
  int64_t end = period.to;
  for (int i = started.size() - 1; i >= 0; --i) {
    const v1::Activation& one = started[i];
    const int64_t start = millis_from(one.start_time()).value_or(0);
    // Number 0 says only what is loaded now.
    if (one.number() != 0 && std::max(start, period.from) < end) found.insert(found.begin(), one);
    end = std::min(end, start);
  }
  return found;
}

}  // namespace

Result<FaultyPacks> FaultyPacks::of(App& app, Mend& mend, PricedPeriod period) {
  FaultyPacks packs(mend);
  v1::ListActivationsRequest request;
  request.set_game(mend.terms().game);
  REPRISE_LET(const auto listed, app.call<v1::ListActivationsResponse>(request));
  for (const v1::Activation& one : listed.started()) {
    std::erase_if(packs.unactivated_, [&](const std::string& name) {
      return names_pack(name, one.rules_version(), one.content_hash());
    });
  }
  if (!mend.terms().instead_of.empty()) return packs;
  for (const v1::Activation& one : in_force_during(period, listed.started())) {
    REPRISE_LET(const StandIn* stand_in,
                at(app.library()
                       .pack(request.game(), one.rules_version(), one.content_hash())
                       .and_then([&](const PackRef& pack) { return mend.stand_in_for(*pack); }),
                   "without --instead-of, the mend is compared with content ", one.content_hash(),
                   ", which was in force in the period"));
    add_once(packs.suspects_, stand_in);
  }
  REPRISE_TRY(packs.check_alike());
  return packs;
}

Status FaultyPacks::add_played(const StandIn* stand_in) {
  if (std::ranges::count(played_, stand_in) > 0) return {};
  played_.push_back(stand_in);
  add_once(suspects_, stand_in);
  return mend_->terms().instead_of.empty() ? check_alike() : Status();
}

// If the mend stood in for two different packs, an ordinary patch would be priced as an exploit.
Status FaultyPacks::check_alike() const {
  const auto is_like_first = [&](const StandIn* other) {
    return differences_text(other->differences, SIZE_MAX) ==
           differences_text(suspects_[0]->differences, SIZE_MAX);
  };
  if (std::ranges::all_of(suspects_, is_like_first)) return {};
  std::vector<std::string> packs;
  packs.reserve(suspects_.size());
  for (const StandIn* stand_in : suspects_)
    packs.push_back(
        cat(faulty_pack_text(*stand_in), " (", differences_text(stand_in->differences, 3), ')'));
  return fail("the period has more than one pack that differs from the mend, so honest play would ",
              "be priced too. Narrow the dates, or name the faulty one with --instead-of: ",
              join(packs, ", or "));
}

Status FaultyPacks::check_names() const {
  for (const std::string& name : unactivated_) {
    if (mend_->has_met(name)) continue;
    return fail("--instead-of: ", quote(name), " is not the whole hash of a pack, or a version of ",
                "the rules, that was ever activated or that they played under in the period");
  }
  return {};
}

std::string differences_text(const std::vector<Difference>& differences, size_t most,
                             const char* separator) {
  std::vector<std::string> parts;
  for (const Difference& d : std::span(differences).first(std::min(differences.size(), most)))
    parts.push_back(cat(d.path, ": ", d.left, ", mended ", d.right));
  if (differences.size() > most) parts.push_back(cat("and ", differences.size() - most, " more"));
  return join(parts, separator);
}

std::string faulty_pack_text(const StandIn& stand_in) {
  return cat("content ", stand_in.faulty_hash, " under rules ", stand_in.faulty_rules_version);
}

}  // namespace reprise::cli
