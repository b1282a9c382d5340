// Making sure that a mend stands in for the faulty pack, and for no honest one.
#pragma once

#include "cli/audit/remedy/mend.h"
#include "cli/audit/remedy/receipt.h"

namespace reprise::cli {

class FaultyPacks {
 public:
  // It fails if the packs that were in force in the period leave the faulty one in doubt.
  static Result<FaultyPacks> of(App& app, Mend& mend, PricedPeriod period);

  // Likewise. A player may have been on a pack that was no longer in force, or never activated.
  Status add_played(const StandIn* stand_in);
  [[nodiscard]] const std::vector<const StandIn*>& played() const { return played_; }

  // Once everyone is priced: that each pack that the mend's terms name was activated or played.
  [[nodiscard]] Status check_names() const;

 private:
  explicit FaultyPacks(Mend& mend) : mend_(&mend), unactivated_(mend.terms().instead_of) {}
  [[nodiscard]] Status check_alike() const;

  Mend* mend_;
  std::vector<std::string> unactivated_;  // Of those names.
  std::vector<const StandIn*> suspects_;  // In force, or played.
  std::vector<const StandIn*> played_;
};

std::string differences_text(const std::vector<Difference>& differences, size_t most,
                             const char* separator = "; ");
std::string faulty_pack_text(const StandIn& stand_in);

}  // namespace reprise::cli
