/* Whether samples are known to read neighbouring texels. */
#pragma once

#include "shadercost/graph.h"

/* `samples` are ScValue, of one 2D texture. True if each lies exactly a texel from another, or from itself in another
 * trip of a loop. */
bool sc_samples_are_neighbours(const GPtrArray *samples);
