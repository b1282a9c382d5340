// Mended content or rules, and which of the packs that were played they stand in for.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "replay/rules/library.h"
#include "sim/kernel/schema/diff.h"

namespace reprise::cli {

struct MendTerms {
  std::string game;
  std::optional<std::vector<ContentFile>> files = {};  // Without them, content stays as it was.
  uint32_t rules_version = 0;                          // Play under later rules keeps its own.
  // Content hashes or versions of the rules. With none, it stands in for every pack.
  std::vector<std::string> instead_of = {};
};

// What a faulty pack is replaced by.
struct StandIn {
  std::string faulty_hash;
  uint32_t faulty_rules_version = 0;
  PackRef pack;
  std::vector<Difference> differences;  // Left is the faulty pack.
};

class Mend {
 public:
  Mend(const Library& library, MendTerms terms) : library_(library), terms_(std::move(terms)) {}

  [[nodiscard]] const MendTerms& terms() const { return terms_; }

  // Null for a pack that stays. It lasts as long as this does. Several threads may call at once.
  Result<const StandIn*> stand_in_for(const Pack& played);

  // Whether it has been asked about a pack that has this hash, or this version of the rules.
  [[nodiscard]] bool has_met(const std::string& name);

 private:
  [[nodiscard]] Result<std::optional<StandIn>> make_stand_in(const Pack& played) const;

  const Library& library_;
  MendTerms terms_;
  std::mutex mutex_;
  std::map<std::pair<uint32_t, std::string>, std::optional<StandIn>> made_;
};

// `name` is a content hash or a version of the rules.
bool names_pack(std::string_view name, uint32_t rules_version, std::string_view hash);
bool is_same_pack(const Pack& a, const Pack& b);

}  // namespace reprise::cli
