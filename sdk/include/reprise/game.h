// All that a game's rules are written with. docs/sdk.md is the tutorial and the contract.
#pragma once

#include "sim/kernel/codec.h"       // Objects to bytes and back.
#include "sim/kernel/content.h"     // Reading a content pack.
#include "sim/kernel/decimal.h"     // Exact decimals, for text.
#include "sim/kernel/dice.h"        // Counter-based dice.
#include "sim/kernel/fields.h"      // Field lists, and the types that a member may have.
#include "sim/kernel/fixed_math.h"  // Fixed point: roots and angles.
#include "sim/kernel/game.h"        // The functions that a game has.
#include "sim/kernel/integer.h"     // Saturating and wide arithmetic.
#include "sim/kernel/result.h"      // Errors as values.
#include "sim/kernel/text.h"        // cat() and its kin.
#include "sim/kernel/tiles.h"       // Swept collision with a grid.
#include "sim/kernel/vec2.h"        // Fixed-point vectors.
