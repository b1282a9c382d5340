#pragma once

#include <memory>

#include "service/store/sql.h"

namespace reprise::cli {

// A database with these tables, for what is too large for memory. It is in a temporary file that
// has no name, so nothing is left however the program ends. It is for one thread at a time.
Result<std::unique_ptr<Sql>> open_scratch(std::initializer_list<std::string_view> tables);

// Once `visit` has failed it is not called again, and that is the result.
Status each_row(Sql& sql, std::string_view select, const std::function<Status(Row)>& visit);

// Says where the failure was, since SQLite's own words would point to the register.
template <class T>
Result<T> in_scratch(Result<T> result) {
  return at(std::move(result), "the temporary index, in $TMPDIR or else /var/tmp");
}

}  // namespace reprise::cli
