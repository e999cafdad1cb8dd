/* The pre-merge gate. */
#pragma once

#include "shadercost/results.h"

/* The config's `gate`. */
typedef struct {
    double tolerance_percent;
    double tolerance_cycles;
    ScFailOn fail_on;
} ScGateSettings;
SC_DECLARE_RECORD(ScGateSettings)

/* The budget that `gate` sets for this result, or NAN. */
double sc_gate_budget(const ScGateSettings *gate, const ScResult *result);

/* The verdict of results that have a `check`, apart from findings and compiler failures. */
ScExit sc_check_exit(const ScResults *results);
