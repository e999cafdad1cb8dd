/* A sweep: the stages from a plan to its results, in order. */
#pragma once

#include "shadercost/discover.h"
#include "shadercost/engine.h"

/* A unit and what the compile stage said about it. */
typedef struct {
    ScUnit *unit;
    GPtrArray *results;       /* ScResult, one a target, complete and with lines mapped */
    ScInspection *inspection; /* NULL for a refused unit */
} ScCompiled;
SC_DECLARE_RECORD(ScCompiled)

/* A sweep in progress. It borrows the first three. */
typedef struct {
    const ScConfig *config;
    ScTree *tree;
    ScEngine *engine; /* NULL where nothing is compiled: for imported reports, or a capture by itself */
    ScResults *results;
    GPtrArray *compiled;  /* ScCompiled */
    GPtrArray *sightings; /* ScSighting */
} ScSweep;

ScSweep *sc_sweep_new(const ScConfig *config, ScTree *tree, ScEngine *engine);
void sc_sweep_free(ScSweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSweep, sc_sweep_free)

/* Step 1: compiles the plan for every target. With `listings`, the first permutation of each shader gets a listing
 * for the first target. */
bool sc_sweep_compile(ScSweep *sweep, const ScPlan *plan, bool listings, GError **error);

/* Step 1 for imported reports, whose paths are relative to the working folder. */
void sc_sweep_adopt(ScSweep *sweep, ScResults *imported);

/* The listing of one unit on one core, with lines mapped. NULL, with no error set, if the estimator cannot give one. */
ScListing *sc_sweep_list(ScEngine *engine, const ScUnit *unit, const char *core, GError **error);

/* Step 2 (pipeline/join): reads the targets' captures and workloads into the results. */
bool sc_join_load(const ScConfig *config, ScResults *results, GError **error);

/* Step 3 (pipeline/findings): applies the rules to each compiled unit, to results that have no unit, and to the
 * captures, and measures savings. Rules read the change from the base in results->changes. Fills sweep->sightings. */
bool sc_findings_sight(ScSweep *sweep, GError **error);

/* Step 4: folds the sightings into findings, works out frame shares and lets pressure steer the findings.
 * It needs nothing but its arguments, so merged shards conclude exactly as one sweep does. */
void sc_sweep_conclude(ScResults *results, const GPtrArray *sightings);

/* The parts of step 4. The order of the sightings does not matter. */
void sc_findings_fold(ScResults *results, const GPtrArray *sightings);
void sc_join_apply(ScResults *results);

/* Steps 2 to 4. */
bool sc_sweep_finish(ScSweep *sweep, GError **error);

/* A digest of the settings and of every unit in the whole plan, for ScShard. */
char *sc_sweep_digest(const ScConfig *config, ScTree *tree, const ScPlan *plan);
