// The Ring, Halls, Wheel and Books services.
#pragma once

#include "service/register/register.h"

namespace reprise::dealings {

void add_ring_methods(Register& reg, Methods& methods);
void add_hall_methods(Register& reg, Methods& methods);
void add_wheel_methods(Register& reg, Methods& methods);
void add_book_methods(Register& reg, Methods& methods);

}  // namespace reprise::dealings
