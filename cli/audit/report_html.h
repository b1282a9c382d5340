// An audit as one page.
#pragma once

#include <string>

#include "cli/audit/report.h"

namespace reprise::cli {

// `made` is from how_made.
std::string report_html(const AuditTotals& totals, Json made);

}  // namespace reprise::cli
