// Sensible choices, which the bot, the keyboard and the questions share.
#pragma once

#include "sim/games/idle/hero.h"

namespace reprise::idle {

// Whether it is no fight, or one in which the hero eats in time or can take eight blows.
bool is_safe(const Hero& hero, const Activity& activity);

// What can start now and trains a skill fastest, sparing the hero monsters that would kill.
ActivityId best_training(const Hero& hero, SkillId skill);

// The same for whichever style the weapon sets, among monsters alone.
ActivityId best_fight(const Hero& hero);

// Something in the bank that beats what is worn in its slot, and keeps the hero's style.
ItemId better_gear(const Hero& hero);

}  // namespace reprise::idle
