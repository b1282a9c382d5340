// The old server's tables were the truth, and a save heard of them only when it was next written.
#pragma once

#include "service/games/idle/moving/old_register.h"

namespace reprise::dealings {

// The user's save, as that server would have had it after its next answer, and with empty carts. It
// adds to their notes, and leaves only the payouts and settlements that the save has yet to take.
// What is malformed is left for the importer to refuse.
Result<std::string> reconciled_save(const OldRegister& old, OldUser& user, std::string_view record);

// A save for a user who has none: a new hero with their name and their dealings.
std::string blank_save(const OldUser& user);

// "40 coins" if there is no item.
std::string old_goods(int64_t qty, const std::string& item);

}  // namespace reprise::dealings
