// One connection to PostgreSQL, on which every wait has a deadline.
#pragma once

#include <libpq-fe.h>

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "service/store/connector.h"

namespace reprise {

using PgResult = std::unique_ptr<PGresult, void (*)(PGresult*)>;

// libpq's keywords and their values, for one host.
using PostgresSettings = std::map<std::string, std::string>;

// One for each host that a URL lists. libpq would stop at a host that takes a connection and then
// closes it, as a proxy in front of a dead server does.
Result<std::vector<PostgresSettings>> postgres_hosts(const std::string& url, StoreOptions options);

class PostgresLink {
 public:
  Status open(const PostgresSettings& settings);

  // For libpq's PQsend functions.
  [[nodiscard]] PGconn* get() const { return connection_.get(); }

  // Takes what a PQsend function has returned. One that fails leaves the pipeline in doubt.
  Status check_sent(int result);

  // The next result of what was sent, or null after a statement's last. It reads while it writes,
  // so neither side can be left waiting for the other to empty a buffer.
  Result<PgResult> receive(std::chrono::milliseconds timeout);

  // Whether a wait or a send has failed. The server may still be at work, and nothing more can be
  // sent.
  [[nodiscard]] bool is_abandoned() const { return abandoned_; }

  // What went wrong with a result, or with the connection if there is none.
  [[nodiscard]] Failure failure(const PGresult* result = nullptr) const;

 private:
  Status await(std::chrono::milliseconds timeout);

  std::unique_ptr<PGconn, void (*)(PGconn*)> connection_{nullptr, PQfinish};
  bool abandoned_ = false;
};

}  // namespace reprise
