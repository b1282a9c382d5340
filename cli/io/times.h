// Times and lengths of time, as people type them in flags. docs/cli.md lists the forms.
#pragma once

#include <cstdint>
#include <string_view>

#include "sim/kernel/base/result.h"
#include "sim/kernel/schema/timestamp.h"

namespace reprise::cli {

// RFC 3339, perhaps with spaces or without seconds. A time with no zone is an error, since it would
// mean different things on two machines.
Result<Timestamp> parse_timestamp(std::string_view text);

// "8h", "1d12h", "250ms", "1.5 hours" or "PT1H30M", in milliseconds.
Result<int64_t> parse_duration(std::string_view text);

}  // namespace reprise::cli
