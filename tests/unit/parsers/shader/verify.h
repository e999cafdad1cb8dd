/* Checks of a graph that do not depend on how it was built. */
#pragma once

#include "shadercost/graph.h"

/* The first promise of graph.h that the graph breaks, or NULL. */
const char *graph_fault(const ScGraph *graph);

/* Runs a graph whose inputs and uniforms are all `input`, and gives the first component of its last output. NAN if it
 * discards, or uses an operation that sc_op_fold() does not know. */
double graph_run(const ScGraph *graph, double input);
