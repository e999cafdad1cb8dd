/* Graphs for tests to look at. */
#pragma once

#include "shadercost/graph.h"

/* Fails the test, showing why, unless the source gives a graph that keeps graph.h's promises. */
ScGraph *graph_of_source(const ScSource *source);
ScGraph *graph_of(const char *text, ScStage stage, ScApi api);

/* The last value with this operation and, unless `name` is NULL, a variable of this name. NULL if there is none. */
const ScValue *graph_value(const ScGraph *graph, ScOp op, const char *name);
const ScVariable *graph_variable(const ScGraph *graph, const char *name);

/* The status, reason, messages (each as `line: text`) and adjustments, on one line. */
char *outcome_of(const ScSource *source);
