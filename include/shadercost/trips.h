/* Evaluates the formulas of loops.h: how often loops run at given values, and what a shader then costs. */
#pragma once

#include "base/expression/expression.h"
#include "shadercost/result.h"

typedef struct {
    double trips;      /* each time that it is reached, on average; INFINITY if nothing bounds it */
    double iterations; /* in all, with the loops around it; a loop that nothing bounds counts as one trip */
    bool is_exact;
} ScTrips;

/* A shader's loops, with values for their inputs. It starts with what the loops assume. */
typedef struct ScTripModel ScTripModel;

/* Borrows `loops`, a list of ScLoopCount. A formula that cannot be read bounds nothing. */
ScTripModel *sc_trip_model_new(const GPtrArray *loops);
void sc_trip_model_free(ScTripModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScTripModel, sc_trip_model_free)

const GPtrArray *sc_trip_model_loops(const ScTripModel *model);

/* How many of its loops' tests it has worked out so far. */
double sc_trip_model_work(const ScTripModel *model);

/* An input that is SC_ANY_NUMBER is unset. A name that no loop has is passed over. */
void sc_trip_model_set(ScTripModel *model, const char *input, ScInterval value);
ScInterval sc_trip_model_get(const ScTripModel *model, const char *input);
bool sc_trip_model_is_set(const ScTripModel *model, const char *input);

/* The loop then runs no more than `trips` times. INFINITY leaves it to its formulas. */
void sc_trip_model_limit(ScTripModel *model, guint loop, double trips);
double sc_trip_model_limit_of(const ScTripModel *model, guint loop);

/* The loop then runs exactly `trips` times, whatever its inputs become, until it is given another limit. */
void sc_trip_model_fix(ScTripModel *model, guint loop, double trips);

/* Forgets every assumption. */
void sc_trip_model_clear(ScTripModel *model);

/* One ScTrips for each loop, which the caller frees. */
ScTrips *sc_trip_model_count(ScTripModel *model);
double sc_trip_model_trips(ScTripModel *model, guint loop);

/* Sets the loop's unset inputs to round values that bring it as near to `trips` as it can come, and returns how near
 * that is. Where no values bound it, they stay unset and the result is INFINITY. Where none that it tries make the
 * loop long enough, some may stay unset, and the count is then the most that those allow. */
double sc_trip_model_aim(ScTripModel *model, guint loop, double trips);

/* Appends, as doubles, the constants that the loop's formulas compare the input with, as in `floor(mode) == 3`. */
void sc_trip_model_find_thresholds(const ScTripModel *model, guint loop, const char *input, GArray *thresholds);

/* Adds those, and their neighbours, to the doubles in `values` that lack them. */
void sc_trip_model_add_switch_values(const ScTripModel *model, guint loop, const char *input, GArray *values);

ScLoopInput *sc_loop_input_new(const char *name, ScInterval value);

/* Sets each loop's `kind` and `trips`. `default_trips`, which may be NAN, is assumed where a count is unknown. */
void sc_loops_settle(GPtrArray *loops, double default_trips);

/* The `assume` lines that make each loop run `trips[i]` times, worded to follow "add". NAN asks for a plausible count,
 * and a negative number leaves the loop out. With NULL, it is each open loop. The caller frees it. */
char *sc_loops_assume_text(const GPtrArray *loops, const double *trips);

/* "the loop at blur.frag:12", or "loop 2" where there are no lines. The caller frees it. */
char *sc_loop_place(const GPtrArray *loops, guint loop);

/* How often each part of a shader runs. */
typedef struct {
    const ScTrips *loops;
    guint count;
    double outside; /* 1, or 0 to leave out the work outside the loops */
} ScRuns;

double sc_cost_term_cycles(const ScCostTerm *term, const char *unit, ScRuns runs);

/* The same for each unit that the term's `cycles` names, which at the root are all. */
ScPath *sc_cost_term_path(const ScCostTerm *term, ScRuns runs);

/* A copy of the term whose `unit` is `factor` times its `from`, for each of `count` of them. */
typedef struct {
    const char *unit;
    const char *from;
    double factor;
} ScUnitScale;
ScCostTerm *sc_cost_term_scaled(const ScCostTerm *term, const ScUnitScale *scales, guint count);

/* Whether `loop` is `outer` or inside it. */
bool sc_loop_is_within(const GPtrArray *loops, guint loop, guint outer);

/* Gives each variant its counted cost, or its cost for a trip, from `by_trips`. It changes the variants in place. */
void sc_result_count_loops(ScResult *result);

/* Where every count is a constant, nothing will ask for the cost at others, and `by_trips` is dropped. */
void sc_result_drop_constant_costs(ScResult *result);
