#include "service/store/postgres_link.h"

#include <poll.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "sim/kernel/schema/timestamp.h"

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

std::vector<std::string> split_list(std::string_view list) {
  std::vector<std::string> items(1);
  for (const char c : list) c == ',' ? void(items.emplace_back()) : items.back().push_back(c);
  return items;
}

}  // namespace

Result<std::vector<PostgresSettings>> postgres_hosts(const std::string& url, StoreOptions options) {
  // libpq's complaint about a malformed URL would repeat it, password and all.
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> parsed(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (!parsed) return fail("the store's URL is malformed");
  PostgresSettings all;
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) all[option->keyword] = option->val;
  }
  const size_t count = std::max(split_list(all["host"]).size(), split_list(all["hostaddr"]).size());
  // A standby is behind, so only one who names it alone, to read it, is taken there.
  const char* readable = count > 1 ? "primary" : "any";
  // What the URL has set stays.
  all.insert(
      {{"target_session_attrs", options.access == StoreAccess::kRead ? readable : "read-write"},
       {"connect_timeout", cat(std::clamp<int64_t>(options.timeout.count() * 3 / 4000, 2, 10))},
       {"keepalives_idle", "15"},
       {"client_encoding", "UTF8"},
       {"application_name", "reprise"}});
  std::vector<PostgresSettings> hosts(count, all);
  for (const char* keyword : {"host", "hostaddr", "port"}) {
    // Any other length is one value for all, or a mistake for libpq to name.
    const std::vector<std::string> values = split_list(all[keyword]);
    for (size_t i = 0; i < count && values.size() == count; ++i) hosts[i][keyword] = values[i];
  }
  return hosts;
}

Status PostgresLink::open(const PostgresSettings& settings) {
  std::vector<const char*> keywords;
  std::vector<const char*> values;
  for (const auto& [keyword, value] : settings) {
    keywords.push_back(keyword.c_str());
    values.push_back(value.c_str());
  }
  keywords.push_back(nullptr);
  values.push_back(nullptr);
  connection_.reset(PQconnectdbParams(keywords.data(), values.data(), 0));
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
    if (unsent < 0 || PQstatus(get()) != CONNECTION_OK) return failure();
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

Status PostgresLink::check_sent(int result) {
  if (result != 0) return {};
  abandoned_ = true;
  return failure();
}

Result<PgResult> PostgresLink::receive(std::chrono::milliseconds timeout) {
  const Status ready = await(timeout);
  if (!ready) abandoned_ = true;
  return ready.map([&] { return PgResult(PQgetResult(get()), PQclear); });
}

Failure PostgresLink::failure(const PGresult* result) const {
  const char* field = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  const std::string_view state = field == nullptr ? "" : field;
  // Only the first line: the rest may quote a row.
  const std::string_view message =
      result == nullptr ? PQerrorMessage(get()) : PQresultErrorMessage(result);
  return fail_with(kind_of(state),
                   "the store failed: ", printable(message.substr(0, message.find('\n'))),
                   state.empty() ? "" : cat(" (SQLSTATE ", state, ')'));
}

}  // namespace reprise
