/* What a rewrite saves, by the compiler's figures for the shader before and after it. */
#include "pipeline/06-patch/patch.h"

#include "pipeline/06-patch/edit_buffer.h"
#include "shadercost/analysis.h"

/* Less than this is lost in the two decimals of malioc's text report. */
#define LEAST_GAIN_CYCLES 0.005

// clang-format off
SC_DEFINE_RECORD(ScOutcome,
    SC_RECORDS(ScOutcome, savings, ScSaving, SC_PLAIN),
    SC_BOOL(ScOutcome, is_measured, SC_PLAIN),
    SC_BOOL(ScOutcome, is_hidden, SC_PLAIN),
    SC_BOOL(ScOutcome, is_assumed, SC_PLAIN),
    SC_BOOL(ScOutcome, gains, SC_PLAIN),
    SC_BOOL(ScOutcome, pays, SC_PLAIN),
    SC_ENUM(ScOutcome, obstacle, sc_obstacle_words, SC_PLAIN),
    SC_BOOL(ScOutcome, relieves_registers, SC_PLAIN));
// clang-format on

ScJob *sc_trial_new(const ScCompiled *compiled, const GPtrArray *edits)
{
    ScSource *source = sc_source_edited(compiled->input->source, edits);
    if (!source)
        return NULL;
    ScJob *trial = SC_NEW(ScJob);
    trial->source = source;
    SC_EACH (const ScResult, result, compiled->results) {
        if (result->status == SC_STATUS_OK)
            g_ptr_array_add(trial->cores, g_strdup(result->core));
    }
    return trial;
}

static const ScFigures *units_of(const ScResult *result)
{
    const ScPath *path = result->variants->len ? sc_variant_path(result->variants->pdata[0]) : NULL;
    return path ? path->cycles : NULL;
}

/* A total and a longest path are different things. */
static bool are_comparable(const ScResult *before, const ScResult *after)
{
    return units_of(before) && units_of(after) && sc_result_load(before).from_total == sc_result_load(after).from_total;
}

ScSaving *sc_saving_between(const ScResult *before, const ScResult *after, const char *expected_unit)
{
    if (!are_comparable(before, after))
        return NULL;
    const ScFigures *units = units_of(before);
    const char *best = NULL;
    double best_gain = 0;
    int best_rank = 0;
    for (guint i = 0; i < units->len; i++) {
        const char *unit = sc_figure_at(units, i)->name;
        const double gain = sc_result_unit_cycles(before, unit) - sc_result_unit_cycles(after, unit);
        if (!(gain >= LEAST_GAIN_CYCLES) || sc_unit_is_part(unit))
            continue;
        const int rank = sc_result_is_bound_by(before, unit) ? 3 : 1 + (g_strcmp0(unit, expected_unit) == 0);
        if (rank > best_rank || (rank == best_rank && gain > best_gain)) {
            best = unit;
            best_gain = gain;
            best_rank = rank;
        }
    }
    /* To relieve an idle unit at the cost of the bound one is no gain. */
    if (!best || sc_result_load(after).cycles >= sc_result_load(before).cycles + LEAST_GAIN_CYCLES)
        return NULL;
    ScSaving *saving = SC_NEW(ScSaving);
    saving->shader = g_strdup(before->shader);
    saving->permutation = g_strdup(before->permutation);
    saving->core = g_strdup(before->core);
    saving->unit = g_strdup(best);
    saving->before = sc_result_unit_cycles(before, best);
    saving->after = sc_result_unit_cycles(after, best);
    saving->cost_before = sc_result_load(before).cycles;
    saving->cost_after = sc_result_load(after).cycles;
    saving->from_total = sc_result_load(before).from_total;
    saving->was_bound = best_rank == 3 ? SC_FLAG_YES : SC_FLAG_NO;
    for (guint i = 0; i < units->len; i++) {
        const char *unit = sc_figure_at(units, i)->name;
        if (!sc_unit_is_part(unit) && sc_result_is_bound_by(after, unit))
            sc_texts_add(saving->bound_after, unit);
    }
    return saving;
}

/* Positive if the rewrite spills less or runs more threads, negative if it does the opposite. */
static int register_relief(const ScResult *before, const ScResult *after)
{
    int relief = 0;
    SC_EACH (const ScVariant, old, before->variants) {
        const ScVariant *now = sc_result_variant(after, old->name);
        if (!now)
            continue;
        const int spill =
            MAX(old->spill_bytes, old->spills == SC_FLAG_YES) - MAX(now->spill_bytes, now->spills == SC_FLAG_YES);
        const int threads = old->occupancy > 0 && now->occupancy > 0 ? now->occupancy - old->occupancy : 0;
        if (spill < 0 || threads < 0)
            return -1;
        relief |= spill > 0 || threads > 0;
    }
    return relief;
}

/* Where a loop's count is unknown there is only the total, which counts the loop's body once. Work that moves out of
 * the loop then costs the same there, however much it saves. */
static bool can_show_gain(const ScResult *before, const ScResult *after, const ScObservation *observation)
{
    return are_comparable(before, after) &&
           !(sc_result_load(before).from_total && sc_analysis_has(observation->analysis, SC_MOVES_WORK_FROM_LOOP));
}

static bool fails_gate(const ScResult *before, const ScResult *after, const ScGateSettings *gate)
{
    const ScGateLimits limits = sc_gate_limits(gate, before);
    const double cycles = sc_result_load(before).cycles;
    const double rise = sc_result_load(after).cycles - cycles;
    return rise > limits.tolerance_cycles && rise > cycles * limits.tolerance_percent / 100;
}

static int compare_results(const void *a, const void *b)
{
    return sc_result_compare(*(const ScResult *const *)a, *(const ScResult *const *)b);
}

static const ScResult *unpatched_result(const ScResults *unpatched, const ScResult *result)
{
    const ScResult *const *found = unpatched ? bsearch(&result, unpatched->results->pdata, unpatched->results->len,
                                                       sizeof(void *), compare_results)
                                             : NULL;
    return found ? *found : result;
}

static bool lowers_bound_unit(const ScResult *unpatched, const ScResult *before, const ScResult *after)
{
    const ScFigures *units = units_of(before);
    for (guint i = 0; i < units->len; i++) {
        const char *unit = sc_figure_at(units, i)->name;
        if (!sc_unit_is_part(unit) && sc_result_is_bound_by(unpatched, unit) &&
            sc_result_unit_cycles(before, unit) - sc_result_unit_cycles(after, unit) >= LEAST_GAIN_CYCLES)
            return true;
    }
    return false;
}

void sc_trial_assess(const ScJob *trial, const ScCompiled *compiled, const ScObservation *observation,
                     const ScSweep *sweep, ScOutcome *outcome)
{
    outcome->is_assumed = (trial->is_estimated || sc_results_are_estimates(sweep->results)) &&
                          sc_analysis_has(observation->analysis, SC_ESTIMATOR_DOES_IT);
    SC_EACH (const ScResult, before, compiled->results) {
        guint index = 0;
        if (before->status != SC_STATUS_OK ||
            !g_ptr_array_find_with_equal_func(trial->cores, before->core, g_str_equal, &index))
            continue;
        const ScResult *after = trial->results->pdata[index];
        if (!after || after->status == SC_STATUS_FAILED) {
            outcome->is_hidden = outcome->pays = true;
            outcome->obstacle = after ? SC_OBSTACLE_COMPILER_FAILED : outcome->obstacle;
            continue;
        }
        if (after->status != SC_STATUS_OK) {
            outcome->obstacle = MAX(outcome->obstacle, SC_OBSTACLE_BREAKS);
            continue;
        }
        const bool shows = can_show_gain(before, after, observation);
        const int relief = register_relief(before, after);
        g_autoptr(ScSaving) saving = sc_saving_between(before, after, observation->unit);
        outcome->is_measured |= shows;
        outcome->is_hidden |= !shows;
        outcome->gains |= saving || relief > 0;
        outcome->relieves_registers |= relief > 0;
        const ScResult *unpatched = unpatched_result(sweep->unpatched, before);
        outcome->pays |= relief > 0 || (saving && lowers_bound_unit(unpatched, before, after)) || !shows;
        if (relief < 0 || (shows && fails_gate(before, after, sweep->config->gate)))
            outcome->obstacle = MAX(outcome->obstacle, SC_OBSTACLE_COSTS_MORE);
        if (saving)
            saving->is_estimate = trial->is_estimated;
        if (saving && outcome->savings)
            g_ptr_array_add(outcome->savings, g_steal_pointer(&saving));
    }
}
