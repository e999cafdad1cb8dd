/* What costing and listing share. */
#pragma once

#include "pipeline/02-compile/estimator/machine.h"
#include "shadercost/estimate.h"
#include "shadercost/trips.h"

/* Figures are given to four decimals. */
#define TICKS_PER_CYCLE 10000.0

typedef struct {
    const Code *codes[2];
    int count; /* 0 if the shader cannot be estimated */
} Variants;

/* The shader's variants on the core. The estimator owns them. */
Variants sc_estimator_variants(ScEstimator *estimator, const ScCore *core);

/* What sc_estimator_cost() gives, worked out only if it has not been yet. The estimator owns it. */
const ScResult *sc_estimator_result(ScEstimator *estimator, const ScCore *core);

/* The same if exactly these of the graph's loops were unrolled. */
Variants sc_estimator_variants_with(ScEstimator *estimator, const ScCore *core, const bool *unrolled);

const ScGraph *sc_estimator_graph(const ScEstimator *estimator);

/* Of the loops that are `unrolled`, those whose count no assumption can change. The others are costed as loops. */
bool *sc_loops_choose_fixed(const ScGraph *graph, const bool *unrolled);

/* How many copies of the graph's loop a program has, since the loops around it were unrolled. */
double sc_loop_copies(const ScLoop *loop, const bool *unrolled);

/* Past the last instruction come those of EXTRA_CYCLES, which are outside all branches and loops. */
static inline Instruction code_instruction(const Code *code, guint index)
{
    return index < code->instructions->len ? g_array_index(code->instructions, Instruction, index) : (Instruction){0};
}

/* Whether a thread runs just one arm of the branch whose first region is `first`. */
static inline bool code_runs_one_arm(const Code *code, int first)
{
    return code->is_branch[first] && program_region(code->program, first)->kind != BRANCH_COUNTED;
}

/* The same for the longest path, which takes one arm in all the trips of a rolled loop, and then the arm that leaves.
 */
static inline bool code_longest_takes_one_arm(const Code *code, int first)
{
    const WayOut *a = &program_region(code->program, first)->way_out;
    const WayOut *b = &program_region(code->program, first + 1)->way_out;
    return code_runs_one_arm(code, first) && (a->from_loop != a->to_loop) == (b->from_loop != b->to_loop);
}

/* A variant's longest path at any loop counts. `loop_numbers` gives each of the graph's loops its number in the term.
 */
ScCostTerm *sc_cost_term_of(const Code *code, const ScCore *core, const ScGraph *graph, const bool *unrolled,
                            const int *loop_numbers);

/* Gives a result that has its variants its `loops`, and each variant its `by_trips` and `rolled`. */
void sc_loops_add_costs(ScEstimator *estimator, const ScCore *core, const bool *unrolled, ScResult *result);

/* Works out what sc_estimator_line_cycles() gives. The caller owns it. */
ScListing *sc_lines_share_cycles(ScEstimator *estimator, const ScCore *core);

/* `counts` are those of the graph's loops. */
void sc_listing_add_causes(ScListing *listing, const ScGraph *graph, const ScTrips *counts);

/* malioc's figures, in its order. The parts of A come last. */
typedef enum { FIGURE_A, FIGURE_LS, FIGURE_V, FIGURE_T, FIGURE_FMA, FIGURE_CVT, FIGURE_SFU, FIGURE_COUNT } Figure;
extern const char *const sc_figure_names[FIGURE_COUNT];

void sc_cycles_to_figures(const Cycles *cycles, const ScCore *core, double figures[FIGURE_COUNT]);

/* Sets each figure, rounded, in ticks. */
void sc_cycles_to_ticks(const Cycles *cycles, const ScCore *core, double ticks[FIGURE_COUNT]);

/* Whether the instruction counts towards the share of 16-bit arithmetic. */
static inline bool is_float_arithmetic(const Instruction *instruction)
{
    return op_within(instruction->op, OP_ADD, OP_ATAN);
}

/* Adds malioc's shader properties. */
void sc_properties_set(const ScGraph *graph, const Variants *variants, ScFigures *properties);
