/* What the history says about a run. */
#pragma once

#include "shadercost/record.h"

typedef struct {
    GPtrArray *moved; /* a sentence for each thing that moved since the night before */
} ScHistory;
SC_DECLARE_RECORD(ScHistory)
