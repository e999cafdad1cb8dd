/* The estimator's entry points. A program is made once for each way of unrolling the shader's loops, which for most
 * shaders is once, and its variants serve every core. */
#include "pipeline/02-compile/estimator/estimator.h"

typedef struct {
    bool *unrolled;
    Program *program; /* NULL if over the limits */
    Code *codes[VARIANT_COUNT];
} Build;

struct ScEstimator {
    const ScGraph *graph;
    GPtrArray *builds;
    GHashTable *costs;    /* ScCore -> the ScResult that sc_estimator_cost() gave */
    GHashTable *listings; /* ScCore -> ScListing */
};

const char *const sc_figure_names[FIGURE_COUNT] = {"A", "LS", "V", "T", "FMA", "CVT", "SFU"};

static void free_build(void *data)
{
    Build *build = data;
    for (int i = 0; i < VARIANT_COUNT; i++)
        sc_code_free(build->codes[i]);
    sc_program_free(build->program);
    g_free(build->unrolled);
    g_free(build);
}

ScEstimator *sc_estimator_new(const ScGraph *graph)
{
    ScEstimator *estimator = g_new(ScEstimator, 1);
    *estimator = (ScEstimator){graph, g_ptr_array_new_with_free_func(free_build),
                               g_hash_table_new_full(NULL, NULL, NULL, sc_unref),
                               g_hash_table_new_full(NULL, NULL, NULL, sc_unref)};
    return estimator;
}

void sc_estimator_free(ScEstimator *estimator)
{
    if (!estimator)
        return;
    g_hash_table_unref(estimator->listings);
    g_hash_table_unref(estimator->costs);
    g_ptr_array_unref(estimator->builds);
    g_free(estimator);
}

const ScGraph *sc_estimator_graph(const ScEstimator *estimator)
{
    return estimator->graph;
}

static Build *build_for(ScEstimator *estimator, const bool *unrolled)
{
    SC_EACH (Build, build, estimator->builds) {
        if (memcmp(build->unrolled, unrolled, estimator->graph->loops->len * sizeof(bool)) == 0)
            return build;
    }
    Build *build = g_new0(Build, 1);
    build->program = sc_program_lower(estimator->graph, unrolled);
    build->unrolled = g_memdup2(unrolled, (estimator->graph->loops->len + 1) * sizeof(bool));
    g_ptr_array_add(estimator->builds, build);
    return build;
}

/* Positions are shaded first, and varyings only for visible vertices, unless that would repeat a write to memory. */
static bool is_split(const Program *program, const ScCore *core)
{
    bool has_position = false, has_varyings = false;
    for (Ref ref = 0; ref < program->count && program->stage == SC_STAGE_VERTEX; ref++) {
        if (program->nodes[ref].op == OP_STORE)
            return false;
        has_position |= program->nodes[ref].op == OP_POSITION_OUTPUT;
        has_varyings |= program->nodes[ref].op == OP_VARYING_OUTPUT;
    }
    return has_position && has_varyings && core->architecture != SC_MIDGARD;
}

static const Code *code_of(Build *build, VariantKind kind)
{
    if (!build->codes[kind])
        build->codes[kind] = sc_code_new(build->program, kind);
    return build->codes[kind];
}

static bool is_costed(ScStage stage)
{
    return stage == SC_STAGE_VERTEX || stage == SC_STAGE_FRAGMENT || stage == SC_STAGE_COMPUTE;
}

Variants sc_estimator_variants_with(ScEstimator *estimator, const ScCore *core, const bool *unrolled)
{
    Build *build = is_costed(estimator->graph->stage) ? build_for(estimator, unrolled) : NULL;
    if (!build || !build->program)
        return (Variants){0};
    if (is_split(build->program, core))
        return (Variants){{code_of(build, VARIANT_POSITION), code_of(build, VARIANT_VARYING)}, 2};
    return (Variants){{code_of(build, VARIANT_MAIN)}, 1};
}

Variants sc_estimator_variants(ScEstimator *estimator, const ScCore *core)
{
    g_autofree bool *unrolled = sc_loops_choose_unrolled(estimator->graph, sc_traits(core)->unroll_limit);
    return sc_estimator_variants_with(estimator, core, unrolled);
}

void sc_cycles_to_figures(const Cycles *cycles, const ScCore *core, double figures[FIGURE_COUNT])
{
    const double parts = core->architecture >= SC_VALHALL;
    const double all[FIGURE_COUNT] = {
        sc_cycles_arithmetic(cycles, core), cycles->of[UNIT_LS],  cycles->of[UNIT_V],  cycles->of[UNIT_T],
        parts * cycles->of[UNIT_FMA],       cycles->of[UNIT_CVT], cycles->of[UNIT_SFU]};
    memcpy(figures, all, sizeof all);
}

void sc_cycles_to_ticks(const Cycles *cycles, const ScCore *core, double ticks[FIGURE_COUNT])
{
    double figures[FIGURE_COUNT];
    sc_cycles_to_figures(cycles, core, figures);
    /* The nudge keeps sums that differ only in the order of their terms on one side of a tie. */
    for (int i = 0; i < FIGURE_COUNT; i++)
        ticks[i] = round(figures[i] * TICKS_PER_CYCLE + 1e-4);
}

static ScPath *path_of(const Cycles *cycles, const ScCore *core, ScStage stage)
{
    ScPath *path = SC_NEW(ScPath);
    double ticks[FIGURE_COUNT];
    sc_cycles_to_ticks(cycles, core, ticks);
    for (int i = FIGURE_A; i <= FIGURE_T; i++) {
        if (i != FIGURE_V || (stage == SC_STAGE_FRAGMENT && core->varying_rate > 0))
            sc_figure_set(path->cycles, sc_figure_names[i], ticks[i] / TICKS_PER_CYCLE);
    }
    sc_path_find_bound(path);
    for (int i = FIGURE_FMA; i < FIGURE_COUNT && core->architecture >= SC_VALHALL; i++)
        sc_figure_set(path->cycles, sc_figure_names[i], ticks[i] / TICKS_PER_CYCLE);
    return path;
}

static int half_percent(const Code *code)
{
    int all = 0, halves = 0;
    for (guint i = 0; i < code->instructions->len; i++) {
        const Instruction *instruction = &g_array_index(code->instructions, Instruction, i);
        all += is_float_arithmetic(instruction);
        halves += is_float_arithmetic(instruction) && instruction->is_half;
    }
    return all ? halves * 100 / all : SC_UNKNOWN;
}

static ScVariant *cost_variant(const Code *code, const ScCore *core)
{
    static const char *const names[VARIANT_COUNT] = {"main", "position", "varying"};
    const Registers registers = sc_registers_allocate(code, core);
    g_autofree Cycles *cycles = sc_cycles_by_instruction(code, core, &registers);
    const Paths paths = sc_paths_find(code, core, cycles);
    const ScStage stage = code->program->stage;

    ScVariant *variant = SC_NEW(ScVariant);
    variant->name = g_strdup(names[code->kind]);
    variant->work_registers = registers.work;
    variant->uniform_registers = registers.uniform;
    variant->uniform_percent = registers.uniform * 100 / registers.uniform_limit;
    variant->occupancy = registers.occupancy;
    variant->spills = registers.spill_bytes > 0 ? SC_FLAG_YES : SC_FLAG_NO;
    variant->spill_bytes = registers.spill_bytes;
    variant->near_register_limit = registers.is_near_limit;
    variant->alloca_bytes = code->stack_bytes;
    variant->stack_bytes = registers.spill_bytes + code->stack_bytes;
    variant->fp16_percent = core->architecture == SC_MIDGARD ? SC_UNKNOWN : half_percent(code);
    variant->total = path_of(&paths.total, core, stage);
    variant->shortest =
        isfinite(sc_cycles_arithmetic(&paths.shortest, core)) ? path_of(&paths.shortest, core, stage) : NULL;
    if (paths.has_longest)
        *(paths.is_reported ? &variant->longest : &variant->counted) = path_of(&paths.longest, core, stage);
    return variant;
}

/* Whether the longest paths are complete before any count is applied. */
static bool needs_no_counts(const ScGraph *graph, const ScResult *result)
{
    SC_EACH (const ScLoopCount, count, graph->loop_counts) {
        if (count->fingerprint)
            return false;
    }
    return !sc_result_has_only_total(result);
}

static void cost_with(ScEstimator *estimator, const ScCore *core, const bool *unrolled, bool is_brief, ScResult *result)
{
    const ScGraph *graph = estimator->graph;
    if (!is_costed(graph->stage)) {
        sc_result_decline(result, "the estimator costs vertex, fragment and compute shaders; a %s shader needs malioc",
                          sc_stage_words[graph->stage]);
        return;
    }
    if (graph->api == SC_API_VULKAN && !core->has_vulkan) {
        sc_result_decline(result, "%s does not support Vulkan", core->name);
        return;
    }
    const Variants variants = sc_estimator_variants_with(estimator, core, unrolled);
    if (variants.count == 0) {
        sc_result_refuse(result, SC_STATUS_UNSUPPORTED,
                         "too large for the estimator, which takes %d operations and %d scalars; use malioc",
                         MAX_PROGRAM_NODES, MAX_GRAPH_SCALARS);
        return;
    }
    for (int i = 0; i < variants.count; i++)
        g_ptr_array_add(result->variants, cost_variant(variants.codes[i], core));
    sc_properties_set(graph, &variants, result->properties);
    if (graph->loops->len > 0 && !(is_brief && needs_no_counts(graph, result)))
        sc_loops_add_costs(estimator, core, unrolled, result);
}

static void cost(ScEstimator *estimator, const ScCore *core, bool is_brief, ScResult *result)
{
    g_autofree bool *unrolled = sc_loops_choose_unrolled(estimator->graph, sc_traits(core)->unroll_limit);
    cost_with(estimator, core, unrolled, is_brief, result);
    if (result->loops->len > 0)
        sc_result_count_loops(result);
    sc_result_drop_constant_costs(result);
}

void sc_estimator_cost(ScEstimator *estimator, const ScCore *core, ScResult *result)
{
    cost(estimator, core, false, result);
    g_hash_table_replace(estimator->costs, (void *)core, sc_ref(result));
}

const ScResult *sc_estimator_result(ScEstimator *estimator, const ScCore *core)
{
    if (!g_hash_table_contains(estimator->costs, core)) {
        g_autoptr(ScResult) result = SC_NEW(ScResult);
        sc_estimator_cost(estimator, core, result);
    }
    return g_hash_table_lookup(estimator->costs, core);
}

const ScListing *sc_estimator_line_cycles(ScEstimator *estimator, const ScCore *core)
{
    if (!g_hash_table_contains(estimator->listings, core))
        g_hash_table_insert(estimator->listings, (void *)core, sc_lines_share_cycles(estimator, core));
    return g_hash_table_lookup(estimator->listings, core);
}

void sc_estimator_cost_briefly(ScEstimator *estimator, const ScCore *core, ScResult *result)
{
    cost(estimator, core, true, result);
}

void sc_estimator_cost_unrollings(ScEstimator *estimator, const ScCore *core, GPtrArray *results)
{
    static const double eagerness[] = {1, 0, 0.125, 0.375, 3, 16};
    const ScGraph *graph = estimator->graph;
    g_autoptr(GHashTable) tried =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(eagerness) && graph->loops->len > 0; i++) {
        bool *unrolled = sc_loops_choose_unrolled(graph, (int)(eagerness[i] * sc_traits(core)->unroll_limit));
        if (!g_hash_table_add(tried, g_bytes_new_take(unrolled, graph->loops->len * sizeof(bool))))
            continue;
        ScResult *result = SC_NEW(ScResult);
        cost_with(estimator, core, unrolled, false, result);
        g_ptr_array_add(results, result);
    }
}

static int peak_line(ScEstimator *estimator, const ScCore *core)
{
    const Variants variants = sc_estimator_variants(estimator, core);
    const Code *fullest = NULL;
    for (int i = 0; i < variants.count; i++) {
        if (!fullest || variants.codes[i]->peak_registers > fullest->peak_registers)
            fullest = variants.codes[i];
    }
    return fullest ? fullest->peak_line : SC_UNKNOWN;
}

void sc_estimator_find_peaks(ScEstimator *estimator, ScFigures *lines)
{
    size_t count = 0;
    const ScCore *cores = sc_cores(&count);
    /* The cores of an architecture unroll and split a shader alike. */
    for (size_t i = 0; i < count; i++) {
        const char *architecture = sc_architecture_words[cores[i].architecture];
        if (!sc_figure_find(lines, architecture))
            sc_figure_set(lines, architecture, peak_line(estimator, &cores[i]));
    }
}
