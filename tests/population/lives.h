// Each of these plays one player's whole history into the register.
#pragma once

#include "tests/population/device.h"

namespace reprise::population {

void live_platformer(Server& server, const Role& role);
void live_idle(Server& server, const Role& role);
void live_gen1(Server& server, const Role& role);

}  // namespace reprise::population
