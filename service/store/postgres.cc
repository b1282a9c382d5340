#include <endian.h>

#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "service/store/postgres_line.h"
#include "service/store/postgres_link.h"

namespace reprise {
namespace {

constexpr Oid kByteaType = 17;
constexpr Oid kInt8Type = 20;
constexpr Oid kInt4Type = 23;
constexpr Oid kTextType = 25;

// Values travel in binary, both ways.
struct Parameters {
  void assign(Row cells) {
    constexpr std::array<Oid, 4> kTypes = {0, kInt8Type, kTextType, kByteaType};
    numbers.resize(cells.size());
    formats.resize(cells.size(), 1);
    types.resize(cells.size());
    values.resize(cells.size());
    lengths.resize(cells.size());
    for (size_t i = 0; i < cells.size(); ++i) {
      const Datum& cell = cells[i];
      const bool is_number = cell.is == Datum::Is::kNumber;
      numbers[i] = htobe64(static_cast<uint64_t>(cell.number));
      const std::string_view bytes =
          is_number
              ? std::string_view(reinterpret_cast<const char*>(&numbers[i]), sizeof numbers[i])
              : cell.bytes;
      types[i] = kTypes[static_cast<size_t>(cell.is)];
      values[i] = bytes.empty() && cell.is != Datum::Is::kNull ? "" : bytes.data();
      lengths[i] = static_cast<int>(bytes.size());
    }
  }

  std::vector<uint64_t> numbers;
  std::vector<int> formats;
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
};

Datum read_cell(const PGresult* result, int row, int column) {
  if (PQgetisnull(result, row, column) != 0) return {};
  const std::string_view bytes(PQgetvalue(result, row, column),
                               static_cast<size_t>(PQgetlength(result, row, column)));
  const Oid type = PQftype(result, column);
  if (type != kInt8Type && type != kInt4Type)
    return type == kByteaType ? Datum(Blob{bytes}) : Datum(bytes);
  uint64_t number = !bytes.empty() && static_cast<uint8_t>(bytes[0]) >= 0x80 ? ~uint64_t{0} : 0;
  for (const char byte : bytes) number = (number << 8U) | static_cast<uint8_t>(byte);
  return number;
}

// A wait for a standby that is cancelled ends in a plain warning, and its commit succeeds. The text
// may be in any language.
void note_warning(void* was_warned, const PGresult* notice) {
  const char* state = PQresultErrorField(notice, PG_DIAG_SQLSTATE);
  if (state != nullptr && std::string_view(state) == "01000")
    *static_cast<bool*>(was_warned) = true;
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

// Statements are queued in libpq's pipeline, and go to the server together with a sync. After one
// that fails, the server skips the rest up to that sync, a COMMIT among them too.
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
    PQsetNoticeReceiver(link_.get(), note_warning, &was_warned_);
    REPRISE_TRY(link_.check_sent(PQenterPipelineMode(link_.get())));
    // A reply promises that its commit is durable. A setting of the session's own outlasts a reload
    // of the server's. A lock is given up on first, so that its error can say what it was. Plans
    // are kept, and one made while a table was empty, as the log often is, would scan it when full.
    REPRISE_TRY(
        run("SELECT pg_backend_pid(), CAST(extract(epoch FROM now()) * 1000000 AS BIGINT), "
            "set_config('synchronous_commit', CASE current_setting('synchronous_commit') "
            "WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false), "
            "set_config('client_min_messages', 'warning', false), "
            "set_config('lock_timeout', $1, false), "
            "set_config('default_transaction_isolation', 'read committed', false), "
            "set_config('enable_seqscan', 'off', false), set_config('jit', 'off', false), "
            "set_config('idle_in_transaction_session_timeout', '10min', false)",
            {cat(usual_timeout_.count() * 3 / 4)},
            [&](Row row) { process_ = {row[0].number, row[1].number}; }));
    return abandoned_->end_all(*this);
  }

  [[nodiscard]] Dialect dialect() const override { return Dialect::kPostgres; }
  [[nodiscard]] int64_t rows_changed() const override { return rows_changed_; }
  [[nodiscard]] bool has_begun() const override {
    const PGTransactionStatusType status = PQtransactionStatus(link_.get());
    return status == PQTRANS_INTRANS || status == PQTRANS_INERROR;
  }

  void allow(std::chrono::milliseconds time) override {
    timeout_ = std::max(usual_timeout_, time);
    is_long_ = true;
  }

  Status send(std::string_view statement, Row values) override {
    // libpq starts to write at 64 KiB. A server that has had statements but no sync holds their
    // locks with no timeout running, so it is never left that way between calls.
    constexpr size_t kMostQueuedBytes = size_t{48} * 1024;
    if (is_script(statement) || is_end(statement)) return Sql::send(statement, values);
    REPRISE_TRY(enqueue(statement, values));
    return queued_bytes_ < kMostQueuedBytes ? Status() : flush();
  }

  Result<int64_t> execute(std::string_view statement, Row values, const OnRow& on_row) override {
    if (is_script(statement)) return run_script(statement, on_row);
    if (is_end(statement)) return end_transaction(statement);
    REPRISE_TRY(enqueue(statement, values));
    return exchange(on_row);
  }

 private:
  using Names = std::map<std::string, std::string, std::less<>>;

  // One thing that the server will answer.
  struct Step {
    Names::iterator statement;
    bool is_prepare = false;
  };

  static bool is_script(std::string_view text) { return text.find(';') != std::string_view::npos; }
  static bool is_end(std::string_view text) { return text == "COMMIT" || text == "ROLLBACK"; }

  [[nodiscard]] Status check_link() const {
    if (!link_.is_abandoned()) return {};
    return fail_with(ErrorCode::kUnavailable, "the store failed: its connection was lost");
  }

  // After each round trip. One that leaves no transaction open may have committed.
  Status check_replicated() {
    if (!std::exchange(was_warned_, false) || has_begun()) return {};
    return fail_with(
        ErrorCode::kUnavailable,
        "the store failed: PostgreSQL gave a warning as it committed, so a standby may "
        "lack the write; its log has the warning");
  }

  Status enqueue(std::string_view statement, Row values) {
    constexpr size_t kFramingBytes = 64;
    constexpr size_t kFramingBytesPerValue = 10;
    REPRISE_TRY(check_link());
    if (statement.starts_with("BEGIN")) is_read_only_ = statement.ends_with("READ ONLY");
    parameters_.assign(values);
    const int count = static_cast<int>(values.size());
    auto named = names_.find(statement);
    if (named == names_.end()) {
      named = names_.emplace(statement, cat('s', names_given_++)).first;
      REPRISE_TRY(
          link_.check_sent(PQsendPrepare(link_.get(), named->second.c_str(), named->first.c_str(),
                                         count, parameters_.types.data())));
      queued_.push_back({named, true});
      queued_bytes_ += statement.size();
    }
    REPRISE_TRY(link_.check_sent(
        PQsendQueryPrepared(link_.get(), named->second.c_str(), count, parameters_.values.data(),
                            parameters_.lengths.data(), parameters_.formats.data(), 1)));
    queued_.push_back({named, false});
    queued_bytes_ += kFramingBytes;
    for (const int length : parameters_.lengths)
      queued_bytes_ += kFramingBytesPerValue + static_cast<size_t>(length);
    return {};
  }

  Result<int64_t> end_transaction(std::string_view statement) {
    const bool is_commit = statement == "COMMIT";
    // A ROLLBACK must not be skipped, and a COMMIT is not allowed the time that the work is.
    const Status flushed = !is_commit || is_long_ ? flush() : Status();
    timeout_ = usual_timeout_;
    is_long_ = false;
    if (!flushed && (is_commit || link_.is_abandoned())) return Failure(flushed.error());
    // A read that has had all its answers has nothing to learn from this one, once it is prepared.
    const bool can_leave = std::exchange(is_read_only_, false) && names_.contains(statement) &&
                           PQtransactionStatus(link_.get()) == PQTRANS_INTRANS;
    REPRISE_TRY(enqueue(statement, {}));
    if (!can_leave) return exchange({});
    queued_.clear();
    queued_bytes_ = 0;
    is_answer_unread_ = true;
    return link_.check_sent(PQpipelineSync(link_.get())).map([] { return int64_t{0}; });
  }

  // Several statements in one text can be neither prepared nor pipelined.
  Result<int64_t> run_script(std::string_view script, const OnRow& on_row) {
    REPRISE_TRY(check_link());
    REPRISE_TRY(flush());
    REPRISE_TRY(skip_unread_answer());
    REPRISE_TRY(link_.check_sent(PQexitPipelineMode(link_.get())));
    REPRISE_TRY(link_.check_sent(PQsendQuery(link_.get(), std::string(script).c_str())));
    Result<int64_t> rows = receive(script, on_row);
    if (!link_.is_abandoned()) REPRISE_TRY(link_.check_sent(PQenterPipelineMode(link_.get())));
    REPRISE_TRY(check_replicated());
    return rows;
  }

  Status flush() {
    if (queued_.empty() || link_.is_abandoned()) return {};
    return exchange({}).map([](int64_t /*rows*/) {});
  }

  // One round trip for all that is queued. Returns the first failure, or the last statement's
  // count.
  Result<int64_t> exchange(const OnRow& on_last_row) {
    REPRISE_TRY(link_.check_sent(PQpipelineSync(link_.get())));
    REPRISE_TRY(skip_unread_answer());
    const OnRow ignore;
    Result<int64_t> rows = 0;
    std::vector<Names::iterator> unprepared;
    for (const Step& step : queued_) {
      Result<int64_t> answer = receive(step.is_prepare ? std::string_view() : step.statement->first,
                                       &step == &queued_.back() ? on_last_row : ignore);
      if (rows) rows = std::move(answer);
      if (link_.is_abandoned()) return rows;
      if (!rows && step.is_prepare) unprepared.push_back(step.statement);
    }
    for (const Names::iterator statement : unprepared) names_.erase(statement);
    queued_.clear();
    queued_bytes_ = 0;
    // Outside a transaction, it is the sync that commits.
    const Status synced = receive_sync();
    REPRISE_TRY(check_replicated());
    if (rows) REPRISE_TRY(synced);
    return rows;
  }

  Status skip_unread_answer() {
    if (!std::exchange(is_answer_unread_, false)) return {};
    const Status read = receive_sync();
    return link_.is_abandoned() ? read : Status();
  }

  Status receive_sync() {
    Status status;
    for (;;) {
      const Result<PgResult> result = link_.receive(timeout_);
      if (!result) return status ? Failure(result.error()) : status;
      if (!*result) continue;
      const ExecStatusType is = PQresultStatus(result->get());
      if (is == PGRES_PIPELINE_SYNC) return status;
      if (is == PGRES_FATAL_ERROR && status) status = link_.failure(result->get());
    }
  }

  Result<int64_t> receive(std::string_view statement, const OnRow& on_row) {
    if (is_long_ && on_row) PQsetSingleRowMode(link_.get());
    Result<int64_t> rows = 0;
    for (;;) {
      const Result<PgResult> result = link_.receive(timeout_);
      // A server that closes the connection has often said why.
      if (!result && rows) return Failure(result.error());
      if (!result || !*result) return rows;
      if (on_row) give_rows(result->get(), on_row);
      if (rows && PQresultStatus(result->get()) != PGRES_SINGLE_TUPLE)
        rows = count_rows(statement, result->get());
    }
  }

  void give_rows(const PGresult* result, const OnRow& on_row) {
    row_.resize(static_cast<size_t>(PQnfields(result)));
    for (int row = 0; row < PQntuples(result); ++row) {
      for (size_t i = 0; i < row_.size(); ++i)
        row_[i] = read_cell(result, row, static_cast<int>(i));
      on_row(row_);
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

  bool was_warned_ = false;  // The link points to it.
  PostgresLink link_;
  std::chrono::milliseconds usual_timeout_;
  std::chrono::milliseconds timeout_;
  std::shared_ptr<AbandonedProcesses> abandoned_;
  ServerProcess process_;
  int64_t rows_changed_ = 0;
  Names names_;
  int64_t names_given_ = 0;
  std::vector<Step> queued_;
  size_t queued_bytes_ = 0;
  bool is_long_ = false;           // This transaction has called `allow`.
  bool is_read_only_ = false;      // This transaction is.
  bool is_answer_unread_ = false;  // To the end of the last transaction, which only read.
  Parameters parameters_;
  std::vector<Datum> row_;
};

class Hosts {
 public:
  Hosts(std::vector<PostgresSettings> hosts, StoreOptions options)
      : hosts_(std::move(hosts)), options_(options) {}

  Result<std::unique_ptr<Sql>> connect() {
    return open_any<Sql>([&](const PostgresSettings& host) -> Result<std::unique_ptr<Sql>> {
      auto connection = std::make_unique<Postgres>(options_.timeout, abandoned_);
      REPRISE_TRY(connection->open(host));
      return connection;
    });
  }

  Result<std::unique_ptr<BellLine>> open_line() {
    return open_any<BellLine>(
        [&](const PostgresSettings& host) { return open_postgres_line(host, options_); });
  }

 private:
  // The one that last answered comes first, so that a dead one is waited for only once.
  template <class T, class Open>
  Result<std::unique_ptr<T>> open_any(const Open& open) {
    Error errors;
    for (size_t tried = 0, first = last_good_; tried < hosts_.size(); ++tried) {
      const size_t host = (first + tried) % hosts_.size();
      Result<std::unique_ptr<T>> opened = open(hosts_[host]);
      if (opened) {
        last_good_ = host;
        return opened;
      }
      errors = {opened.error().code,
                cat(errors.message, tried == 0 ? "" : "; ", opened.error().message)};
    }
    return Failure(errors);
  }

  std::vector<PostgresSettings> hosts_;
  StoreOptions options_;
  std::shared_ptr<AbandonedProcesses> abandoned_ = std::make_shared<AbandonedProcesses>();
  std::atomic<size_t> last_good_ = 0;
};

}  // namespace

Result<Connector> postgres_connector(const std::string& url, StoreOptions options) {
  REPRISE_LET(std::vector<PostgresSettings> listed, postgres_hosts(url, options));
  const auto hosts = std::make_shared<Hosts>(std::move(listed), options);
  return Connector{options, [hosts] { return hosts->connect(); },
                   [hosts] { return hosts->open_line(); }};
}

}  // namespace reprise
