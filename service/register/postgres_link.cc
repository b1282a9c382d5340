#include "service/register/postgres_link.h"

#include <poll.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "sim/kernel/timestamp.h"

namespace reprise {
namespace {

// By SQLSTATE, whose first two characters are its class.
ErrorCode kind_of(std::string_view state) {
  constexpr std::array<std::string_view, 11> kPassing = {
      "08",     // The connection.
      "25",     // The session is read-only, as after a switchover, or was ended for idling.
      "26",     // A pooler has lost a prepared statement.
      "0A000",  // A table has changed under one.
      "40",     // A deadlock, or a conflict with a standby's recovery.
      "53",     // The disk, the memory or the connections have run out.
      "55P03",  // A lock was not had in time.
      "57",     // It was cancelled, or the server is starting or stopping.
      "58",     // The server's own system.
      "72",     // The snapshot is too old.
      "F0",     // The server's settings are being changed.
  };
  const auto is_in = [&](std::string_view prefix) { return state.starts_with(prefix); };
  // libpq's own errors have no state, and are all of the connection.
  if (state.empty() || std::ranges::any_of(kPassing, is_in)) return ErrorCode::kUnavailable;
  // A value that this database cannot hold, such as a name outside its encoding.
  return is_in("22") ? ErrorCode::kInvalid : ErrorCode::kBroken;
}

}  // namespace

Result<PostgresAddress> PostgresAddress::parse(const std::string& url, StoreOptions options) {
  // libpq's complaint about a malformed URL would repeat it, password and all.
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> parsed(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (!parsed) return fail("the store's URL is malformed");
  bool lists_hosts = false;
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (std::string_view(option->keyword).starts_with("host") && option->val != nullptr)
      lists_hosts = lists_hosts || std::string_view(option->val).find(',') != std::string::npos;
  }
  PostgresAddress address;
  address.url_ = url;
  address.connect_seconds_ = cat(std::clamp<int64_t>(options.timeout.count() * 3 / 4000, 2, 10));
  // A standby is behind, so only one who names it alone, to read it, is taken there.
  address.wanted_server_ = lists_hosts ? "primary" : "any";
  if (options.access != StoreAccess::kRead) address.wanted_server_ = "read-write";
  return address;
}

Status PostgresLink::open(const PostgresAddress& address) {
  // What the URL sets wins, since it comes last.
  const std::array<const char*, 7> keys = {"connect_timeout",
                                           "target_session_attrs",
                                           "keepalives_idle",
                                           "client_encoding",
                                           "application_name",
                                           "dbname",
                                           nullptr};
  const std::array<const char*, 7> values = {address.connect_seconds_.c_str(),
                                             address.wanted_server_,
                                             "15",
                                             "UTF8",
                                             "reprise",
                                             address.url_.c_str(),
                                             nullptr};
  // Only this blocking form goes on to the next host when one is silent.
  connection_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
  if (PQstatus(get()) != CONNECTION_OK || PQsetnonblocking(get(), 1) != 0) return failure();
  PQsetNoticeProcessor(get(), [](void* /*user*/, const char* /*notice*/) {}, nullptr);
  return {};
}

Status PostgresLink::await(std::chrono::milliseconds timeout) {
  // TLS may hold bytes that have left the socket, which no poll would tell of.
  constexpr int kLongestPollMs = 100;
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  for (;;) {
    const int unsent = PQflush(get());
    if (unsent < 0) return failure();
    if (PQisBusy(get()) == 0) return {};
    if (std::chrono::steady_clock::now() >= deadline) {
      return fail_with(ErrorCode::kUnavailable, "the store failed: PostgreSQL gave no answer in ",
                       format_duration(timeout.count()));
    }
    pollfd socket{PQsocket(get()), static_cast<int16_t>(unsent > 0 ? POLLIN | POLLOUT : POLLIN), 0};
    poll(&socket, 1, kLongestPollMs);
    if (PQconsumeInput(get()) == 0) return failure();
  }
}

Result<PgResult> PostgresLink::receive(std::chrono::milliseconds timeout) {
  const Status ready = await(timeout);
  abandoned_ = !ready;
  return ready.map([&] { return PgResult(PQgetResult(get()), PQclear); });
}

Failure PostgresLink::failure(const PGresult* result) const {
  const char* field = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  const std::string_view state = field == nullptr ? "" : field;
  // Only a result's first line, as the rest may quote a row. A connection's has one for each host.
  const std::string_view message =
      result == nullptr ? PQerrorMessage(get()) : PQresultErrorMessage(result);
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(message)) {
    if (lines.empty() || (result == nullptr && line.starts_with("connection to")))
      lines.push_back(printable(line));
  }
  return fail_with(kind_of(state), "the store failed: ", join(lines, "; "),
                   state.empty() ? "" : cat(" (SQLSTATE ", state, ')'));
}

}  // namespace reprise
