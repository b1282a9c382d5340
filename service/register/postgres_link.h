// One connection to PostgreSQL, on which every wait has a deadline.
#pragma once

#include <libpq-fe.h>

#include <chrono>
#include <memory>
#include <string>

#include "service/register/connector.h"

namespace reprise {

using PgResult = std::unique_ptr<PGresult, void (*)(PGresult*)>;

// Where to connect, and how.
class PostgresAddress {
 public:
  static Result<PostgresAddress> parse(const std::string& url, StoreOptions options);

 private:
  friend class PostgresLink;

  std::string url_;
  std::string connect_seconds_;
  const char* wanted_server_ = "";
};

class PostgresLink {
 public:
  // It waits a few seconds for each host that the address lists.
  Status open(const PostgresAddress& address);

  // For libpq's PQsend functions.
  [[nodiscard]] PGconn* get() const { return connection_.get(); }

  // The next result of what was sent, or null after the last.
  Result<PgResult> receive(std::chrono::milliseconds timeout);

  // Whether a wait has failed. The server may still be at work, and nothing more can be sent.
  [[nodiscard]] bool is_abandoned() const { return abandoned_; }

  // What went wrong with a result, or with the connection if there is none.
  [[nodiscard]] Failure failure(const PGresult* result = nullptr) const;

 private:
  Status await(std::chrono::milliseconds timeout);

  std::unique_ptr<PGconn, void (*)(PGconn*)> connection_{nullptr, PQfinish};
  bool abandoned_ = false;
};

}  // namespace reprise
