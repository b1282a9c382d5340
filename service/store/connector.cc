#include "service/store/connector.h"

namespace reprise {

Result<Connector> connector_for(const std::string& url, StoreOptions options) {
  constexpr std::string_view kSqlite = "sqlite:";
  if (url.starts_with("postgresql://") || url.starts_with("postgres://"))
    return postgres_connector(url, options);
  const std::string path = url.starts_with(kSqlite) ? url.substr(kSqlite.size()) : "";
  if (path.empty() || path == ":memory:") return fail("a store is sqlite:FILE or postgresql://...");
  return sqlite_connector(path, options);
}

}  // namespace reprise
