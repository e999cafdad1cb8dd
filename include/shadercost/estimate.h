/* The built-in estimator, for machines without malioc. */
#pragma once

#include "shadercost/cores.h"
#include "shadercost/graph.h"
#include "shadercost/listing.h"
#include "shadercost/observation.h"

/* Raised whenever a released estimator's figures change, so that old and new are never compared. */
#define SC_ESTIMATOR_VERSION "2"

/* Keeps the work that cores have in common. The graph must outlive it. */
typedef struct ScEstimator ScEstimator;

ScEstimator *sc_estimator_new(const ScGraph *graph);
void sc_estimator_free(ScEstimator *estimator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScEstimator, sc_estimator_free)

/* Adds the variants and properties to `result`, or refuses it as unsupported. */
void sc_estimator_cost(ScEstimator *estimator, const ScCore *core, ScResult *result);

/* The same cycles and registers, sooner: where every count is a constant, it leaves out the loops and their costs. */
void sc_estimator_cost_briefly(ScEstimator *estimator, const ScCore *core, ScResult *result);

/* Adds to `results` one for each way in which a compiler might unroll the loops, the likeliest first, and none where
 * there are no loops. They have `by_trips`, and have not been counted. */
void sc_estimator_cost_unrollings(ScEstimator *estimator, const ScCore *core, GPtrArray *results);

/* Gives each observation that has no rewrite its `share`, and drops those that the estimate does not bear out. */
void sc_estimator_weigh(ScEstimator *estimator, ScInspection *inspection);

/* Adds the lines to `listing`. */
void sc_estimator_list(ScEstimator *estimator, const ScCore *core, ScListing *listing);

/* Those lines with their figures alone. The estimator owns the listing. */
const ScListing *sc_estimator_line_cycles(ScEstimator *estimator, const ScCore *core);

/* The instructions and their cycles as text, or NULL if the shader cannot be estimated. The caller frees it. */
char *sc_estimator_dump(ScEstimator *estimator, const ScCore *core);

/* Sets, under each architecture's name, the expanded line where the most values are live, or SC_UNKNOWN. */
void sc_estimator_find_peaks(ScEstimator *estimator, ScFigures *lines);
