#include <endian.h>
#include <libpq-fe.h>

#include <array>
#include <cstring>
#include <map>

#include "service/register/sql.h"

namespace reprise {
namespace {

constexpr Oid kByteaType = 17;
constexpr Oid kInt8Type = 20;
constexpr Oid kInt4Type = 23;
constexpr Oid kTextType = 25;

using PgResult = std::unique_ptr<PGresult, void (*)(PGresult*)>;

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

class Postgres final : public Sql {
 public:
  Status open(const std::string& url) {
    // What the URL sets wins, since it comes last.
    const std::array<const char*, 7> keys = {"connect_timeout",
                                             "tcp_user_timeout",
                                             "keepalives_idle",
                                             "client_encoding",
                                             "application_name",
                                             "dbname",
                                             nullptr};
    const std::array<const char*, 7> values = {"5",       "15000",     "15",   "UTF8",
                                               "reprise", url.c_str(), nullptr};
    // libpq's complaint about a malformed URL would repeat it, password and all.
    PQconninfoOption* parsed = PQconninfoParse(url.c_str(), nullptr);
    if (parsed == nullptr) return fail("the store's URL is malformed");
    PQconninfoFree(parsed);
    connection_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
    if (PQstatus(connection_.get()) != CONNECTION_OK) return failure(nullptr);
    PQsetNoticeProcessor(connection_.get(), [](void* /*user*/, const char* /*notice*/) {}, nullptr);
    // A reply promises that its commit is durable. And a replica that stalls must not hold a player
    // for ever.
    REPRISE_TRY(
        run("SELECT set_config('synchronous_commit', 'on', false) WHERE "
            "current_setting('synchronous_commit') = 'off'"));
    REPRISE_TRY(run("SET lock_timeout = '10s'"));
    REPRISE_TRY(run("SET idle_in_transaction_session_timeout = '60s'"));
    return {};
  }

  [[nodiscard]] Dialect dialect() const override { return Dialect::kPostgres; }

  Result<int64_t> execute(std::string_view statement, Row values, const OnRow& on_row) override {
    const Parameters parameters(values);
    REPRISE_LET(const std::string* name, prepare(statement, parameters));
    PGconn* connection = connection_.get();
    if (PQsendQueryPrepared(connection, name->c_str(), static_cast<int>(values.size()),
                            parameters.values.data(), parameters.lengths.data(),
                            parameters.formats.data(), 1) == 0) {
      return failure(nullptr);
    }
    PQsetSingleRowMode(connection);
    Result<int64_t> rows = 0;
    while (const PgResult result{PQgetResult(connection), PQclear}) {
      const ExecStatusType status = PQresultStatus(result.get());
      if (status == PGRES_SINGLE_TUPLE) {
        row_.clear();
        for (int i = 0; i < PQnfields(result.get()); ++i)
          row_.push_back(read_cell(result.get(), i));
        if (on_row) on_row(row_);
      } else if (statement == "COMMIT" &&
                 std::string_view(PQcmdStatus(result.get())) == "ROLLBACK") {
        // After a failed statement, that is PostgreSQL's answer, and it is no error.
        rows = fail_with(ErrorCode::kUnavailable, "the store failed: it rolled the commit back");
      } else if (rows && (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK)) {
        rows = std::strtoll(PQcmdTuples(result.get()), nullptr, 10);
      } else if (rows) {
        rows = failure(result.get());
      }
    }
    return rows;
  }

 private:
  // Only the first line: the rest may quote a row.
  Failure failure(const PGresult* result) const {
    const std::string_view message =
        result != nullptr ? PQresultErrorMessage(result) : PQerrorMessage(connection_.get());
    return fail_with(ErrorCode::kUnavailable,
                     "the store failed: ", printable(message.substr(0, message.find('\n'))));
  }

  Result<const std::string*> prepare(std::string_view statement, const Parameters& parameters) {
    if (const auto known = names_.find(statement); known != names_.end()) return &known->second;
    const std::string name = cat('s', names_.size());
    const PgResult result(
        PQprepare(connection_.get(), name.c_str(), std::string(statement).c_str(),
                  static_cast<int>(parameters.types.size()), parameters.types.data()),
        PQclear);
    if (PQresultStatus(result.get()) != PGRES_COMMAND_OK) return failure(result.get());
    return &names_.emplace(statement, name).first->second;
  }

  std::unique_ptr<PGconn, void (*)(PGconn*)> connection_{nullptr, PQfinish};
  std::map<std::string, std::string, std::less<>> names_;
  std::vector<Datum> row_;
};

}  // namespace

Result<std::unique_ptr<Sql>> connect_postgres(const std::string& url) {
  auto connection = std::make_unique<Postgres>();
  REPRISE_TRY(connection->open(url));
  return connection;
}

}  // namespace reprise
