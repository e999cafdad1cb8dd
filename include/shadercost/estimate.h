/* The built-in estimator, for machines without malioc. */
#pragma once

#include "shadercost/cores.h"
#include "shadercost/graph.h"
#include "shadercost/listing.h"

/* Raised whenever a released estimator's figures change, so that old and new are never compared. */
#define SC_ESTIMATOR_VERSION "1"

/* Keeps the work that cores have in common. The graph must outlive it. */
typedef struct ScEstimator ScEstimator;

ScEstimator *sc_estimator_new(const ScGraph *graph);
void sc_estimator_free(ScEstimator *estimator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScEstimator, sc_estimator_free)

/* Adds the variants and properties to `result`, or refuses it as unsupported. */
void sc_estimator_cost(ScEstimator *estimator, const ScCore *core, ScResult *result);

/* Adds the lines to `listing`. */
void sc_estimator_list(ScEstimator *estimator, const ScCore *core, ScListing *listing);

/* The expanded line where the most values are live, or SC_UNKNOWN. */
int sc_estimator_peak_line(ScEstimator *estimator);

/* Valhall's arithmetic is estimated as malioc 7 counts it, and malioc 8.8 and later count twice that. This is what to
 * multiply an estimate of A, FMA, CVT or SFU by, to set it beside that release's figure. Either argument may be NULL.
 */
double sc_estimate_arithmetic_factor(const ScCore *core, const char *malioc_version);

/* Applies that factor to an estimate that has its `core`. It replaces the variants, which may be shared. */
void sc_estimate_restate(ScResult *result, const char *malioc_version);
