/* Shares a shader's cost among its lines, by how often each runs on the longest path. */
#include "pipeline/02-compile/estimator/estimator.h"
#include "shadercost/analysis.h"

typedef struct {
    Cycles cycles; /* of the variant in hand */
    Cycles off_path;
    double ticks[FIGURE_COUNT];
    double off_path_ticks[FIGURE_COUNT];
    int registers;
    bool has_half;
    bool has_full;
} Line;

/* Index 0 is for work that belongs to no line. */
static Line *line_at(GArray *lines, int line)
{
    const guint index = (guint)MAX(line, 0);
    if (index >= lines->len)
        g_array_set_size(lines, index + 1);
    return &g_array_index(lines, Line, index);
}

/* A is not the sum of its parts, so a line's share of it is its share of all three. */
static double weight_of(const Cycles *cycles, Figure figure)
{
    static const Unit units[FIGURE_COUNT] = {UNIT_FMA, UNIT_LS, UNIT_V, UNIT_T, UNIT_FMA, UNIT_CVT, UNIT_SFU};
    return cycles->of[units[figure]] + (figure == FIGURE_A ? cycles->of[UNIT_CVT] + cycles->of[UNIT_SFU] : 0);
}

/* Rounding the running sum, not each share, makes the shares add up exactly. */
static void share_out(GArray *lines, Figure figure, double total_ticks)
{
    double whole = 0, running = 0, given = 0;
    for (guint i = 0; i < lines->len; i++)
        whole += weight_of(&g_array_index(lines, Line, i).cycles, figure);
    for (guint i = 0; i < lines->len && whole > 0; i++) {
        Line *line = &g_array_index(lines, Line, i);
        line->off_path_ticks[figure] += round(total_ticks * weight_of(&line->off_path, figure) / whole);
        running += weight_of(&line->cycles, figure);
        const double due = round(total_ticks * running / whole);
        line->ticks[figure] += due - given;
        given = due;
    }
}

/* What is listed, and how often each of the graph's loops runs. */
typedef struct {
    const ScGraph *graph;
    const ScCore *core;
    const bool *unrolled;
    const ScTrips *counts;
} Weights;

static void weigh_by_trips(const Weights *weights, const Code *code, Cycles *cycles)
{
    for (guint i = 0; i < code->instructions->len; i++) {
        const int loop = g_array_index(code->program->loops, Repeats, code_instruction(code, i).loop).source;
        for (int unit = 0; unit < UNIT_COUNT && loop != SC_UNKNOWN; unit++)
            cycles[i].of[unit] *= weights->counts[loop].iterations /
                                  sc_loop_copies(weights->graph->loops->pdata[loop], weights->unrolled);
    }
}

/* For each region, a bit for each unit whose longest path does not go through it. The caller frees them. */
static unsigned *find_cheaper_arms(const Code *code, const Cycles *cycles)
{
    const int count = (int)code->program->regions->len;
    g_autofree Cycles *sums = g_new0(Cycles, (gsize)count);
    unsigned *is_off_path = g_new0(unsigned, (gsize)count);
    for (guint i = 0; i < code->instructions->len; i++) {
        const int region = code_instruction(code, i).region;
        for (int unit = 0; unit < UNIT_COUNT && !code->is_spare[region]; unit++)
            sums[region].of[unit] += cycles[i].of[unit];
    }
    for (int first = count - 2; first > 0; first -= 2) {
        const bool runs_one = code_longest_takes_one_arm(code, first);
        for (int unit = 0; unit < UNIT_COUNT; unit++) {
            const double a = sums[first].of[unit], b = sums[first + 1].of[unit];
            sums[program_region(code->program, first)->parent].of[unit] += runs_one ? fmax(a, b) : a + b;
            is_off_path[first + (a >= b)] |= (unsigned)runs_one << (unsigned)unit;
        }
    }
    for (int region = 1; region < count; region++)
        is_off_path[region] |=
            code->is_spare[region] ? ~0U : is_off_path[program_region(code->program, region)->parent];
    return is_off_path;
}

static void add_variant(GArray *lines, const Weights *weights, const Code *code, const ScPath *cost)
{
    const ScCore *core = weights->core;
    const Registers registers = sc_registers_allocate(code, core);
    g_autofree Cycles *cycles = sc_cycles_by_instruction(code, core, &registers);
    weigh_by_trips(weights, code, cycles);
    g_autofree unsigned *is_off_path = find_cheaper_arms(code, cycles);
    const guint count = code->instructions->len;
    const int extra_lines[EXTRA_CYCLES] = {code->peak_line, code->last_uniform_line};
    for (guint i = 0; i < lines->len; i++)
        g_array_index(lines, Line, i).cycles = g_array_index(lines, Line, i).off_path = (Cycles){0};
    for (guint i = 0; i < count + EXTRA_CYCLES; i++) {
        const Instruction instruction = code_instruction(code, i);
        Line *line = line_at(lines, i < count ? instruction.line : extra_lines[i - count]);
        for (unsigned unit = 0; unit < UNIT_COUNT; unit++)
            (is_off_path[instruction.region] & (1U << unit) ? &line->off_path : &line->cycles)->of[unit] +=
                cycles[i].of[unit];
        if (is_float_arithmetic(&instruction))
            *(instruction.is_half ? &line->has_half : &line->has_full) = true;
    }
    for (guint i = 0; i < code->live->len; i++) {
        const LiveLine live = g_array_index(code->live, LiveLine, i);
        Line *line = line_at(lines, live.line);
        line->registers =
            MAX(line->registers, core->architecture == SC_MIDGARD ? (live.registers + 3) / 4 : live.registers);
    }
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        share_out(lines, figure, round(fmax(sc_figure(cost->cycles, sc_figure_names[figure]), 0) * TICKS_PER_CYCLE));
}

static void add_variants(GArray *lines, ScEstimator *estimator, const ScCore *core, const ScTrips *counts)
{
    const ScGraph *graph = sc_estimator_graph(estimator);
    const ScResult *result = sc_estimator_result(estimator, core);
    g_autofree bool *unrolled = sc_loops_choose_unrolled(graph, sc_traits(core)->unroll_limit);
    g_autofree bool *fixed = sc_loops_choose_fixed(graph, unrolled);
    const Weights weights = {graph, core, result->loops_skipped ? unrolled : fixed, counts};
    const Variants variants = sc_estimator_variants_with(estimator, core, weights.unrolled);
    for (guint i = 0; i < result->variants->len; i++)
        add_variant(lines, &weights, variants.codes[i], sc_variant_path(result->variants->pdata[i]));
}

ScListing *sc_lines_share_cycles(ScEstimator *estimator, const ScCore *core)
{
    ScListing *listing = SC_NEW(ScListing);
    g_autoptr(GArray) lines = g_array_new(false, true, sizeof(Line));
    g_autoptr(ScTripModel) model = sc_trip_model_new(sc_estimator_graph(estimator)->loop_counts);
    g_autofree ScTrips *counts = sc_trip_model_count(model);
    add_variants(lines, estimator, core, counts);
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        g_autoptr(ScLineCost) cost = SC_NEW(ScLineCost);
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
            if (line->ticks[figure] > 0)
                sc_figure_set(cost->cycles, sc_figure_names[figure], line->ticks[figure] / TICKS_PER_CYCLE);
            if (line->off_path_ticks[figure] > 0)
                sc_figure_set(cost->off_path, sc_figure_names[figure], line->off_path_ticks[figure] / TICKS_PER_CYCLE);
        }
        if (cost->cycles->len + cost->off_path->len == 0)
            continue;
        cost->line = i > 0 ? (int)i : SC_UNKNOWN;
        cost->live_registers = line->registers;
        if (line->has_half || line->has_full)
            cost->precision = g_strdup(!line->has_half ? "highp" : line->has_full ? "mixed" : "mediump");
        g_ptr_array_add(listing->lines, g_steal_pointer(&cost));
    }
    return listing;
}

void sc_estimator_list(ScEstimator *estimator, const ScCore *core, ScListing *listing)
{
    const ScGraph *graph = sc_estimator_graph(estimator);
    g_autoptr(ScTripModel) model = sc_trip_model_new(graph->loop_counts);
    g_autofree ScTrips *counts = sc_trip_model_count(model);
    const ScListing *cycles = sc_estimator_line_cycles(estimator, core);
    SC_EACH (const ScLineCost, line, cycles->lines)
        g_ptr_array_add(listing->lines, sc_clone(line));
    sc_listing_add_causes(listing, graph, counts);
    sc_find_cures(graph, counts, listing);
}
