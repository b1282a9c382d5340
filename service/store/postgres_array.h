// Many values as one, so that a PostgreSQL statement can `unnest` any number of rows.
#pragma once

#include <string>

#include "service/store/sql.h"

namespace reprise {

// It is passed as text, and cast: `$1::bigint[]`.
class PostgresArray {
 public:
  void add(const Datum& value);
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_ = "{}";
};

}  // namespace reprise
