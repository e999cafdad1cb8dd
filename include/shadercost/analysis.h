/* The data-flow analyses that rules bind with `analysis: NAME`. */
#pragma once

#include "shadercost/graph.h"
#include "shadercost/observation.h"

/* NULL-terminated. */
const char *const *sc_analysis_names(void);

/* Runs every analysis, adding ScObservation records. */
void sc_analyse(const ScGraph *graph, const ScSource *source, GPtrArray *observations);
