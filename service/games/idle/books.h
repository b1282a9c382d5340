// Checking the ledger. Each of its lines balances by its form, so the check is of the ledger
// against everything that is kept apart from it.
#pragma once

#include "reprise/v1/dealings.pb.h"
#include "service/register/register.h"

namespace reprise::dealings {

Status check_books(Register& reg, Sql& sql, v1::CheckBooksResponse& found);

}  // namespace reprise::dealings
