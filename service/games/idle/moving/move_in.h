// Moving a whole database of Anamnesia Idle into a register that has no players.
#pragma once

#include "service/games/idle/moving/old_register.h"
#include "service/register/register.h"

namespace reprise::dealings {

struct MoveReport {
  OldRegister moved;        // With a note of all that was dropped or changed.
  Notes unreadable;         // Who starts again as a new hero, and why.
  int64_t not_in_pack = 0;  // How many of the notes are of an id that the pack lacks.
  PackRef pack;
  bool is_pack_chosen = false;  // It was activated, and is not only the program's default.
};

// Whether these very rows have been moved in. It refuses a store that has any other players.
Result<bool> was_moved_in(Sql& sql, const OldRegister& old);

// Under the active pack, in one write: all of it or none. `database` is what `old` was read from,
// and is read again for the saves.
Result<MoveReport> move_in(Register& reg, Store& database, const OldRegister& old,
                           const Call& call);

}  // namespace reprise::dealings
