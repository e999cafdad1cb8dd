/* What the analyses share: one pass over a shader, and questions about its graph. */
#pragma once

#include "rules/rewrite/syntax.h"
#include "shadercost/analysis.h"

typedef struct ScProver ScProver;

typedef struct {
    const ScGraph *graph;
    const ScSource *source;
    ScInspection *inspection;
    const char *analysis; /* the one that is running */
    guint first;          /* the index of its first observation */
    int rewrites;         /* that it has tried */
    ScSyntax *syntax;
    bool is_parsed;
    GHashTable *globals; /* for sc_pass_global() */
    ScProver *prover;
    GHashTable *observed;     /* for sc_pass_observe_once() */
    GHashTable *line_weights; /* for sc_pass_stake() */
} ScPass;

#define SC_ANALYSIS(name, function, traits) void function(ScPass *pass);
#include "rules/analyses/table.h"
#undef SC_ANALYSIS

/* Parsed on first use, as most shaders have nothing to rewrite. NULL if there is no text, or it cannot be parsed. */
const ScSyntax *sc_pass_syntax(ScPass *pass);

/* The same, but NULL once the analysis has had its share of rewrites, each of which costs a compile. */
const ScSyntax *sc_pass_syntax_for_rewrite(ScPass *pass);

/* For when that has given NULL: the same, for many more rewrites, which go in an observation's `unmeasured`. */
const ScSyntax *sc_pass_syntax_for_unmeasured(ScPass *pass);

/* The declaration of a variable at file scope, or of a block's member; NULL if the text does not show it. */
const ScName *sc_pass_global(ScPass *pass, const ScVariable *variable);

/* Lists what a vertex or fragment shader shares with the other stage in the inspection. */
void sc_list_interface(ScPass *pass);

/* Says in the inspection what delays a fragment shader's depth test or update. */
void sc_find_late_zs_cause(ScPass *pass);

/* The same as sc_pass_observe() on the value's line, or NULL if the running analysis has that subject there already, as
 * from another inlined copy. */
ScObservation *sc_pass_observe_once(ScPass *pass, const ScValue *value, const char *subject, const char *unit);

/* An operation that takes many instructions, and what to do about it. `what` is NULL for any other. */
typedef struct {
    const char *what;
    const char *advice;
    bool is_particular; /* the advice follows from how the operation is used here */
} ScMathCure;

ScMathCure sc_math_cure(const ScValue *value);

/* The uniform that a condition tests, alone or against constants. NULL if it reads anything else. */
const ScVariable *sc_tested_uniform(const ScValue *condition);

/* Whether it is a compute shader of one thread that never asks which it is, and so is dispatched once. */
bool sc_graph_runs_once(const ScGraph *graph);

/* Counts the value's part of its line towards what is at stake in the observation. */
void sc_pass_stake(ScPass *pass, ScObservation *observation, const ScValue *value);

/* Whether a thread can come to the value, and something depends on it. */
bool sc_value_matters(const ScValue *value);

/* Adds an observation, which the list owns. */
ScObservation *sc_pass_observe(ScPass *pass, int line, const char *subject, const char *unit, double operations);

/* Many observations of one kind in a shader are reported as one. If the running analysis has made more than a few, only
 * the largest stays, and its message counts the others. */
void sc_pass_keep_largest(ScPass *pass, const char *others);

/* Source text as a message shows it: in backticks, on one line, and cut short if it is long. The caller frees it. */
char *sc_quote_code(const char *code);

/* The variable's name in backticks or, where SPIR-V has lost it, `fallback`. The caller frees it. */
char *sc_quote_variable(const ScVariable *variable, const char *fallback);

const char *sc_value_function(const ScValue *value);
bool sc_value_is_float(const ScValue *value);
bool sc_value_is_arithmetic(const ScValue *value);
const ScLoop *sc_value_loop(const ScValue *value);

/* Of a uniform or a push constant. */
bool sc_value_is_uniform_load(const ScValue *value);

/* Each variable or image that is written -> a GPtrArray of its stores and atomics. The caller frees it. */
GHashTable *sc_list_writes(const ScGraph *graph);

/* False in the arm of an `if` that a constant rules out. */
bool sc_value_can_run(const ScValue *value);

/* What a value is a part or a copy of: the walk goes through assignments, swizzles, elements and negation. */
const ScValue *sc_value_whole(const ScValue *value);

/* The largest magnitude in a constant, and NAN for anything else. */
double sc_value_magnitude(const ScValue *value);

/* How often something in `inner` runs each time that `outer` does as a whole, or SC_UNKNOWN. */
int sc_loop_trips(const ScLoop *outer, const ScLoop *inner);

/* The terms that the loop adds to `phi`, if it does nothing else with it; otherwise NULL. The caller frees it. */
GPtrArray *sc_sum_terms(const ScValue *phi);

/* For each value, whether it is a source or is computed from one, in this trip of a loop or an earlier one. The caller
 * frees it. */
bool *sc_find_dependents(const ScGraph *graph, bool (*is_source)(const ScValue *value));
