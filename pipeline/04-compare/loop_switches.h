/* A switch is an input that a loop compares with a constant, as in `mode == 3 ? taps : 4`. No search for a count is
 * likely to come upon its values, so they are taken from the formulas. */
#pragma once

#include "pipeline/04-compare/loop_sides.h"

/* The ways to set the unset switches that the base has, for those of the new side's loops that are `wanted`, and for
 * their partners. Each is a list of ScLoopInput, by the base's names. */
GPtrArray *sc_sides_list_switchings(const ScSides *sides, const bool *wanted);

/* Sets those inputs on both sides. */
void sc_sides_switch(const ScSides *sides, const GPtrArray *switching);
