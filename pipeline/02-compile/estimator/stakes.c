/* Weighs what the analyses observed where there is no rewrite to measure: the share of its unit that its lines hold. */
#include "pipeline/02-compile/estimator/estimator.h"

#define LARGE_SHARE 0.1

/* One from Valhall on, and one before. They unroll differently, and differ in what sines and roots cost. */
static const char *const cores[] = {"Mali-G78", "Mali-G52"};

static bool is_on_stack(ScEstimator *estimator, int variable)
{
    for (size_t core = 0; core < G_N_ELEMENTS(cores); core++) {
        const Variants variants = sc_estimator_variants(estimator, sc_core_find(cores[core]));
        for (int i = 0; i < variants.count; i++) {
            const Code *code = variants.codes[i];
            for (guint at = 0; at < code->program->arrays->len; at++) {
                const StackArray *array = &g_array_index(code->program->arrays, StackArray, at);
                if (array->variable == variable && code->states[array->write].is_live)
                    return true;
            }
        }
    }
    return false;
}

/* One core's listing, indexed. */
typedef struct {
    const ScListing *listing;
    GHashTable *by_line; /* to its ScLineCost list */
    ScFigures *wholes;   /* of the units that have been asked for */
} Shares;

static void shares_clear(void *data)
{
    Shares *shares = data;
    g_hash_table_unref(shares->by_line);
    g_array_unref(shares->wholes);
}

static Shares list_shares(ScEstimator *estimator, const char *core)
{
    const Shares shares = {sc_estimator_line_cycles(estimator, sc_core_find(core)),
                           g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                           sc_figures_new()};
    SC_EACH (ScLineCost, line, shares.listing->lines) {
        if (!g_hash_table_contains(shares.by_line, GINT_TO_POINTER(line->line)))
            g_hash_table_insert(shares.by_line, GINT_TO_POINTER(line->line), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(shares.by_line, GINT_TO_POINTER(line->line)), line);
    }
    return shares;
}

static double sum_cycles(const GPtrArray *lines, const char *unit)
{
    double sum = 0;
    SC_EACH (const ScLineCost, line, lines)
        sum += fmax(sc_figure(line->cycles, unit), 0);
    return sum;
}

static double line_cycles(const Shares *shares, int line, const char *unit)
{
    const GPtrArray *costs = g_hash_table_lookup(shares->by_line, GINT_TO_POINTER(line));
    return costs ? sum_cycles(costs, unit) : 0;
}

static int by_line(const void *left, const void *right)
{
    return SC_ORDER((*(const ScLinePart *const *)left)->line, (*(const ScLinePart *const *)right)->line);
}

/* The parts of one line add up to no more than the line. */
static double cycles_of(const Shares *shares, const ScObservation *observation)
{
    if (observation->parts->len == 0)
        return line_cycles(shares, observation->line, observation->unit);
    g_ptr_array_sort(observation->parts, by_line);
    double cycles = 0, left = 1;
    int line = SC_UNKNOWN;
    SC_EACH (const ScLinePart, part, observation->parts) {
        left = part->line == line ? left : 1;
        line = part->line;
        cycles += fmin(part->part, left) * line_cycles(shares, line, observation->unit);
        left = fmax(left - part->part, 0);
    }
    return cycles;
}

/* NAN if the shader cannot be estimated. */
static double share_of(const Shares *shares, const ScObservation *observation)
{
    const char *unit = observation->unit;
    if (shares->listing->lines->len == 0)
        return NAN;
    if (!sc_figure_find(shares->wholes, unit))
        sc_figure_set(shares->wholes, unit, sum_cycles(shares->listing->lines, unit));
    const double whole = sc_figure(shares->wholes, unit);
    return whole > 0 ? cycles_of(shares, observation) / whole : 0;
}

/* `listings` has the Shares of the `cores` that have been asked for, which they are in order. */
static double share_on(ScEstimator *estimator, GArray *listings, guint core, const ScObservation *observation)
{
    if (listings->len == core) {
        const Shares shares = list_shares(estimator, cores[core]);
        g_array_append_val(listings, shares);
    }
    return share_of(&g_array_index(listings, Shares, core), observation);
}

void sc_estimator_weigh(ScEstimator *estimator, ScInspection *inspection)
{
    g_autoptr(GArray) listings = g_array_new(FALSE, FALSE, sizeof(Shares));
    g_array_set_clear_func(listings, shares_clear);
    for (guint i = inspection->observations->len; i-- > 0;) {
        ScObservation *observation = inspection->observations->pdata[i];
        const bool is_weighed = isnan(observation->share) && observation->unit && observation->edits->len == 0 &&
                                observation->line != SC_UNKNOWN && !observation->lowers_precision;
        if (is_weighed)
            observation->share = share_on(estimator, listings, 0, observation);
        /* A second listing takes time, so it is for what only the older core has, or what is large enough to be listed.
         */
        if (is_weighed && (!(observation->share > 0) || observation->share >= LARGE_SHARE))
            observation->older_share = share_on(estimator, listings, 1, observation);
        if (is_weighed && !(observation->share > 0))
            observation->share = observation->older_share;
        if (!isnan(observation->share))
            sc_figure_set(observation->figures, "share", observation->share);
        if ((observation->needs_cycles && !(observation->share > 0)) ||
            (observation->only_if_stacked != SC_UNKNOWN && !is_on_stack(estimator, observation->only_if_stacked)))
            g_ptr_array_remove_index(inspection->observations, i);
    }
}
