// Teams in the forms that Pokemon Showdown reads and writes.
#pragma once

#include "sim/games/gen1/teams.h"

namespace reprise::gen1 {

// Takes the text form, the packed form or JSON. Rules 1 take only text, and less of that.
Result<std::vector<Build>> parse_paste(const Dex& dex, std::string_view text);

}  // namespace reprise::gen1
