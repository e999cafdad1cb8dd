/* How large a value really gets somewhere on the screen, where the shader shows it. This is no upper bound. */
#pragma once

#include "rules/analyses/study.h"

/* By component; NAN where it is not known. */
typedef struct {
    float lanes[4];
} ScReach;

extern const ScReach sc_reach_unknown;

/* `known` is by value id, and holds all the values before this one. */
ScReach sc_reach_of(const ScReach *known, const ScValue *value);

double sc_reach_largest(const ScReach *reach);

/* The largest that the operation meets on the way, which for a length is its square. */
double sc_reach_peak(const ScReach *known, const ScValue *value);
