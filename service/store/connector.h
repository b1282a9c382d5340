// How to reach a store, from its URL.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "service/store/bell_line.h"
#include "service/store/sql.h"

namespace reprise {

enum class StoreAccess : uint8_t {
  kRead,  // Nothing is changed, so it needs no right to write.
  kWrite,
  kCreate,  // Likewise, and a file that is missing is made.
};

struct StoreOptions {
  StoreAccess access = StoreAccess::kWrite;
  // The longest wait for a lock or for an answer.
  std::chrono::milliseconds timeout = std::chrono::seconds(30);
  // For reading another program's SQLite file. No lock is taken and no file beside it is made or
  // changed, so a read fails if it is written meanwhile.
  bool frozen = false;
};

struct Connector {
  StoreOptions options;
  // Several threads may call at once.
  std::function<Result<std::unique_ptr<Sql>>()> connect;
  // Without one, a Bell reaches only its own process.
  std::function<Result<std::unique_ptr<BellLine>>()> open_line = {};
  // Told that older tables have been migrated. Without one, `open_store` refuses to migrate them.
  std::function<void()> on_migrated = {};
};

Result<Connector> sqlite_connector(const std::string& path, StoreOptions options);
Result<Connector> postgres_connector(const std::string& url, StoreOptions options);

// For `sqlite:FILE` or `postgresql://...`.
Result<Connector> connector_for(const std::string& url, StoreOptions options = {});

}  // namespace reprise
