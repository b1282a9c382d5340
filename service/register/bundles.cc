#include "service/register/bundles.h"

#include <optional>

namespace reprise {
namespace {

std::string bundle_text(std::string_view hash) {
  return hash.empty() ? "a native plug-in" : cat("the bundle ", printable(hash));
}

}  // namespace

Status Bundles::compare(const Rules& rules, bool remembers) {
  if (library_.is_built_in(rules)) return {};
  const std::string_view game = rules.info().name;
  const uint32_t version = rules.info().rules_version;
  const std::string& hash = rules.description().bundle_hash;
  std::string key = cat(game, ' ', version, ' ', hash);
  if (const std::scoped_lock lock(mutex_); agreed_.contains(key)) return {};

  std::optional<std::string> stored;
  const Store::Work look = [&](Sql& sql) -> Status {
    if (remembers) {
      REPRISE_TRY(sql.run("INSERT INTO bundles VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                          {game, version, hash}));
    }
    REPRISE_TRY(sql.run("SELECT hash FROM bundles WHERE game = $1 AND rules_version = $2",
                        {game, version}, [&](Row row) { stored = row[0].text(); }));
    return {};
  };
  REPRISE_TRY(remembers ? store_.write(look) : store_.read(look));
  if (!stored) return {};
  if (*stored != hash) {
    return fail_with(ErrorCode::kExists, "version ", version, " of the rules of ", game, " is ",
                     bundle_text(*stored), " in this register, not ", bundle_text(hash),
                     "; raise rulesVersion, or to change only content, use `register put-content`");
  }
  const std::scoped_lock lock(mutex_);
  agreed_.insert(std::move(key));
  return {};
}

}  // namespace reprise
