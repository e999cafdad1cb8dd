/* Writes a loop's tests as formulas of its trips and of the shader's inputs; see loops.h. */
#pragma once

#include "parsers/shader/sums.h"
#include "shadercost/assume.h"

/* A test that could go either way. */
#define SC_FORMULA_MAYBE SC_FORMULA_DATA " > 0"

/* A part of a value: a stack of indices, the outermost on top. */
typedef struct {
    const ScValue *value;
    int depth;
    int indices[SC_MAX_ACCESS_DEPTH]; /* SC_UNKNOWN where one is no constant */
} ScPart;

/* The same part of one of its value's arguments. */
static inline ScPart sc_part_argument(ScPart part, int index)
{
    part.value = part.value->args[index];
    return part;
}

/* Follows assignments, swizzles and the like to the value that computes the part. */
ScPart sc_part_origin(ScPart part);

/* Whether it picks one of some values that are written out, by an index that is no constant. */
bool sc_value_reads_table(const ScValue *value);

typedef struct {
    const ScSource *source;
    const uint64_t *fingerprints;
    GStringChunk *strings;
    GHashTable *inputs;   /* name -> ScLoopInput, for every name in a formula so far */
    GHashTable *counters; /* name -> ScLoopCounter, likewise */
    ScAssumptionIndex *assumptions;

    /* These are for the loop in hand. */
    const ScGraph *graph;
    const ScLoop *loop;
    GHashTable *sums;  /* of the loop variables that were met, by their keys */
    GHashTable *reads; /* the key of the read that each name stands for */
    int steps_left;
} ScFormulas;

ScFormulas *sc_formulas_new(const ScGraph *graph, const ScSource *source, const uint64_t *fingerprints);
void sc_formulas_free(ScFormulas *formulas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScFormulas, sc_formulas_free)

void sc_formulas_start_loop(ScFormulas *formulas, const ScLoop *loop);

/* That the bool has the `wanted` value. `formulas` owns the text. */
const char *sc_formula_of_test(ScFormulas *formulas, const ScValue *condition, bool wanted);

/* formulas.c calls formula_math.c for operations and formula_choices.c for choices, which call back for their operands.
 */
ScSum sc_formula_of_number(ScFormulas *formulas, ScPart part);
const char *sc_formula_of_truth(ScFormulas *formulas, ScPart part, bool wanted);
ScSum sc_formula_of_math(ScFormulas *formulas, ScPart part);
const char *sc_formula_of_logic(ScFormulas *formulas, ScPart part, bool wanted);
ScSum sc_formula_of_phi(ScFormulas *formulas, ScPart part);
ScSum sc_formula_of_table(ScFormulas *formulas, ScPart part);

/* Whether the phi takes its first argument if a branch's condition holds, and otherwise its second. */
bool sc_phi_is_choice(const ScValue *phi);
const char *sc_formula_truth_of_choice(ScFormulas *formulas, ScPart part, bool wanted);

/* The part as one term. With a NULL `format`, nothing is known of it. */
ScSum sc_formula_term(ScFormulas *formulas, ScPart part, const char *format, ...) G_GNUC_PRINTF(3, 4);
const char *sc_formula_text(ScFormulas *formulas, const char *format, ...) G_GNUC_PRINTF(2, 3);
ScSum sc_formula_choice(ScFormulas *formulas, ScPart part, const char *condition, ScSum if_true, ScSum if_false);
const char *sc_formula_both(ScFormulas *formulas, const char *a, const char *b);
const char *sc_formula_either(ScFormulas *formulas, const char *a, const char *b);
