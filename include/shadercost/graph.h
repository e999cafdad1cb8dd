/* A shader's data-flow graph, which the estimator and the source rules share. */
#pragma once

#include "shadercost/source.h"

typedef struct ScGraph ScGraph;

/* Compiles the source in this process and builds its graph. Warnings and adjustments are added to `outcome`.
 * On NULL, `outcome` has the status (error or unsupported), the reason and the compiler's messages. */
ScGraph *sc_graph_build(const ScSource *source, ScResult *outcome);
void sc_graph_free(ScGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScGraph, sc_graph_free)
