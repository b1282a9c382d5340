#include <endian.h>

#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>

#include "service/store/postgres_link.h"

namespace reprise {
namespace {

constexpr Oid kByteaType = 17;
constexpr Oid kInt8Type = 20;
constexpr Oid kInt4Type = 23;
constexpr Oid kTextType = 25;

// Values travel in binary, both ways.
struct Parameters {
  explicit Parameters(Row cells) : numbers(cells.size()), formats(cells.size(), 1) {
    for (size_t i = 0; i < cells.size(); ++i) {
      const Datum& cell = cells[i];
      const bool is_number = cell.is == Datum::Is::kNumber;
      numbers[i] = htobe64(static_cast<uint64_t>(cell.number));
      const std::string_view bytes =
          is_number
              ? std::string_view(reinterpret_cast<const char*>(&numbers[i]), sizeof numbers[i])
              : cell.bytes;
      constexpr std::array<Oid, 4> kTypes = {0, kInt8Type, kTextType, kByteaType};
      types.push_back(kTypes[static_cast<size_t>(cell.is)]);
      values.push_back(bytes.empty() && cell.is != Datum::Is::kNull ? "" : bytes.data());
      lengths.push_back(static_cast<int>(bytes.size()));
    }
  }

  std::vector<uint64_t> numbers;
  std::vector<int> formats;
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
};

Datum read_cell(const PGresult* result, int column) {
  if (PQgetisnull(result, 0, column) != 0) return {};
  const std::string_view bytes(PQgetvalue(result, 0, column),
                               static_cast<size_t>(PQgetlength(result, 0, column)));
  const Oid type = PQftype(result, column);
  if (type != kInt8Type && type != kInt4Type)
    return type == kByteaType ? Datum(Blob{bytes}) : Datum(bytes);
  uint64_t number = !bytes.empty() && static_cast<uint8_t>(bytes[0]) >= 0x80 ? ~uint64_t{0} : 0;
  for (const char byte : bytes) number = (number << 8U) | static_cast<uint8_t>(byte);
  return number;
}

// The server's process behind a connection. Its number may be given to a later one.
struct ServerProcess {
  int64_t pid = 0;
  int64_t seen_micros = 0;
};

// Processes that were still at work when their connections were given up. One that waits for a
// standby never notices, and keeps its locks and its slot, so the next connection ends it. libpq's
// own way to cancel could itself wait for ever.
class AbandonedProcesses {
 public:
  void add(ServerProcess process) {
    constexpr size_t kMostKept = 4096;
    const std::scoped_lock lock(mutex_);
    if (processes_.size() < kMostKept) processes_.push_back(process);
  }

  Status end_all(Sql& sql) {
    while (const std::optional<ServerProcess> process = take()) {
      const Result<int64_t> ended = sql.run(
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = $1 AND usename = "
          "session_user AND extract(epoch FROM backend_start) * 1000000 <= $2",
          {process->pid, process->seen_micros});
      // A login that may not end them can still do all the rest.
      if (ended || ended.error().code != ErrorCode::kUnavailable) continue;
      add(*process);
      return Failure(ended.error());
    }
    return {};
  }

 private:
  std::optional<ServerProcess> take() {
    const std::scoped_lock lock(mutex_);
    if (processes_.empty()) return std::nullopt;
    const ServerProcess last = processes_.back();
    processes_.pop_back();
    return last;
  }

  std::mutex mutex_;
  std::vector<ServerProcess> processes_;
};

class Postgres final : public Sql {
 public:
  Postgres(std::chrono::milliseconds timeout, std::shared_ptr<AbandonedProcesses> abandoned)
      : usual_timeout_(timeout), timeout_(timeout), abandoned_(std::move(abandoned)) {}
  Postgres(const Postgres&) = delete;
  Postgres& operator=(const Postgres&) = delete;
  ~Postgres() override {
    if (link_.is_abandoned() && process_.pid != 0) abandoned_->add(process_);
  }

  Status open(const PostgresSettings& host) {
    REPRISE_TRY(link_.open(host));
    // A reply promises that its commit is durable. A setting of the session's own outlasts a reload
    // of the server's. A lock is given up on first, so that its error can say what it was.
    REPRISE_TRY(
        run("SELECT pg_backend_pid(), CAST(extract(epoch FROM now()) * 1000000 AS BIGINT), "
            "set_config('synchronous_commit', CASE current_setting('synchronous_commit') "
            "WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false), "
            "set_config('lock_timeout', $1, false), "
            "set_config('idle_in_transaction_session_timeout', '10min', false)",
            {cat(usual_timeout_.count() * 3 / 4)},
            [&](Row row) { process_ = {row[0].number, row[1].number}; }));
    return abandoned_->end_all(*this);
  }

  [[nodiscard]] Dialect dialect() const override { return Dialect::kPostgres; }
  [[nodiscard]] int64_t rows_changed() const override { return rows_changed_; }
  void allow(std::chrono::milliseconds time) override { timeout_ = std::max(usual_timeout_, time); }

  Result<int64_t> execute(std::string_view statement, Row values, const OnRow& on_row) override {
    if (link_.is_abandoned())
      return fail_with(ErrorCode::kUnavailable, "the store failed: its connection was lost");
    if (statement == "COMMIT" || statement == "ROLLBACK") timeout_ = usual_timeout_;
    REPRISE_TRY(send(statement, values));
    PQsetSingleRowMode(link_.get());
    return receive_all(statement, on_row);
  }

 private:
  Status send(std::string_view statement, Row values) {
    // Several statements cannot be prepared, but take one round trip.
    if (statement.find(';') != std::string_view::npos)
      return sent(PQsendQuery(link_.get(), std::string(statement).c_str()));
    const Parameters parameters(values);
    REPRISE_LET(const std::string* name, prepare(statement, parameters));
    return sent(PQsendQueryPrepared(link_.get(), name->c_str(), static_cast<int>(values.size()),
                                    parameters.values.data(), parameters.lengths.data(),
                                    parameters.formats.data(), 1));
  }

  Result<const std::string*> prepare(std::string_view statement, const Parameters& parameters) {
    if (const auto known = names_.find(statement); known != names_.end()) return &known->second;
    const std::string name = cat('s', names_.size());
    REPRISE_TRY(
        sent(PQsendPrepare(link_.get(), name.c_str(), std::string(statement).c_str(),
                           static_cast<int>(parameters.types.size()), parameters.types.data())));
    REPRISE_TRY(receive_all({}, {}));
    return &names_.emplace(statement, name).first->second;
  }

  [[nodiscard]] Status sent(int result) const { return result == 0 ? link_.failure() : Status(); }

  Result<int64_t> receive_all(std::string_view statement, const OnRow& on_row) {
    Result<int64_t> rows = 0;
    for (;;) {
      const Result<PgResult> result = link_.receive(timeout_);
      // A server that closes the connection has often said why.
      if (!result && rows) return Failure(result.error());
      if (!result || !*result) return rows;
      if (PQresultStatus(result->get()) == PGRES_SINGLE_TUPLE) {
        row_.clear();
        for (int i = 0; i < PQnfields(result->get()); ++i)
          row_.push_back(read_cell(result->get(), i));
        if (on_row) on_row(row_);
      } else if (rows) {
        rows = count_rows(statement, result->get());
      }
    }
  }

  Result<int64_t> count_rows(std::string_view statement, PGresult* result) {
    const ExecStatusType status = PQresultStatus(result);
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) return link_.failure(result);
    const std::string_view done = PQcmdStatus(result);
    // After a failed statement, that is PostgreSQL's answer, and it is no error.
    if (statement == "COMMIT" && done == "ROLLBACK")
      return fail_with(ErrorCode::kUnavailable, "the store failed: it rolled the commit back");
    const int64_t rows = std::strtoll(PQcmdTuples(result), nullptr, 10);
    if (!done.starts_with("SELECT")) rows_changed_ += rows;
    return rows;
  }

  PostgresLink link_;
  std::chrono::milliseconds usual_timeout_;
  std::chrono::milliseconds timeout_;
  std::shared_ptr<AbandonedProcesses> abandoned_;
  ServerProcess process_;
  int64_t rows_changed_ = 0;
  std::map<std::string, std::string, std::less<>> names_;
  std::vector<Datum> row_;
};

class Hosts {
 public:
  Hosts(std::vector<PostgresSettings> hosts, std::chrono::milliseconds timeout)
      : hosts_(std::move(hosts)), timeout_(timeout) {}

  // The one that last answered comes first, so that a dead one is waited for only once.
  Result<std::unique_ptr<Sql>> connect() {
    Error errors;
    for (size_t tried = 0, first = last_good_; tried < hosts_.size(); ++tried) {
      const size_t host = (first + tried) % hosts_.size();
      auto connection = std::make_unique<Postgres>(timeout_, abandoned_);
      const Status opened = connection->open(hosts_[host]);
      if (opened) {
        last_good_ = host;
        return connection;
      }
      errors = {opened.error().code,
                cat(errors.message, tried == 0 ? "" : "; ", opened.error().message)};
    }
    return Failure(errors);
  }

 private:
  std::vector<PostgresSettings> hosts_;
  std::chrono::milliseconds timeout_;
  std::shared_ptr<AbandonedProcesses> abandoned_ = std::make_shared<AbandonedProcesses>();
  std::atomic<size_t> last_good_ = 0;
};

}  // namespace

Result<Connector> postgres_connector(const std::string& url, StoreOptions options) {
  REPRISE_LET(std::vector<PostgresSettings> listed, postgres_hosts(url, options));
  const auto hosts = std::make_shared<Hosts>(std::move(listed), options.timeout);
  return Connector{options, [hosts] { return hosts->connect(); }};
}

}  // namespace reprise
