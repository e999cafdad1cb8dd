/* A switch is an input that a loop compares with a constant, as in `mode == 3 ? taps : 4`. No search for a count is
 * likely to come upon its values, so they are taken from the formulas. */
#pragma once

#include "pipeline/04-compare/loop_sides.h"

/* The ways to set the base's unset switches, for the loops that end differently now, or that hardly run in `compared`,
 * which are counts of the new side's. Each is a list of ScLoopInput, by the base's names. */
GPtrArray *sc_sides_list_switchings(const ScSides *sides, const ScTrips *compared);

/* Sets those inputs on both sides. */
void sc_sides_switch(const ScSides *sides, const GPtrArray *switching);

/* Whether some loop runs more often than its partner, or far more often than in the `compared` counts. */
bool sc_sides_show_more(const ScSides *sides, const ScTrips *compared);
