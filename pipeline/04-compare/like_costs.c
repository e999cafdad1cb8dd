#include "pipeline/04-compare/like_costs.h"

#include "pipeline/04-compare/loop_switches.h"

enum { MAX_BLAMED_LOOPS = 3, MAX_FREE_INPUTS = 3, MAX_SWITCHING_WORK = 10000000 };

typedef struct {
    const ScSides *sides;
    ScTolerance tolerance;
    GPtrArray *costs;
    bool is_rolled;    /* both are costed with no loop unrolled */
    const char *whose; /* assumptions; NULL for the new side's */
    bool counts_gains;
} Costing;

static const ScCostTerm *term_of(const ScVariant *variant, bool is_rolled)
{
    return is_rolled ? variant->rolled : variant->by_trips;
}

/* The result with just the cost that it has at these counts. */
static ScResult *cost_at(const ScResult *result, const ScTrips *counts, double outside, bool is_rolled)
{
    ScResult *costed = SC_NEW(ScResult);
    costed->shader = g_strdup(result->shader);
    costed->permutation = g_strdup(result->permutation);
    costed->core = g_strdup(result->core);
    costed->stage = result->stage;
    costed->arithmetic_factor = is_rolled ? NAN : result->arithmetic_factor;
    SC_EACH (const ScVariant, variant, result->variants) {
        ScVariant *copy = SC_NEW(ScVariant);
        const ScCostTerm *term = term_of(variant, is_rolled);
        copy->name = g_strdup(variant->name);
        copy->counted = term ? sc_cost_term_path(term, (ScRuns){counts, result->loops->len, outside})
                             : sc_ref(sc_variant_path(variant));
        g_ptr_array_add(costed->variants, copy);
    }
    return costed;
}

/* The estimator's share of a unit that would be left if the loop ran only `trips` times. */
static double share_left(const ScResult *result, const ScTrips *counts, guint loop, double trips, const char *unit)
{
    const guint count = result->loops->len;
    g_autofree ScTrips *fewer = g_memdup2(counts, count * sizeof *counts);
    for (guint i = loop; i < count; i++)
        fewer[i].iterations *= sc_loop_is_within(result->loops, i, loop) ? trips / counts[loop].trips : 1;
    double whole = 0, left = 0;
    SC_EACH (const ScVariant, variant, result->variants) {
        const ScCostTerm *term = variant->by_trips ? variant->by_trips : variant->rolled;
        whole += term ? sc_cost_term_cycles(term, unit, (ScRuns){counts, count, 1}) : 0;
        left += term ? sc_cost_term_cycles(term, unit, (ScRuns){fewer, count, 1}) : 0;
    }
    return whole > 0 ? left / whole : 1;
}

/* A function's loop is there once for each call, and is blamed once for all. */
static void add_blamed(GPtrArray *lines, const ScLineCost *line)
{
    SC_EACH (ScLineCost, other, lines) {
        if (other->line != line->line || g_strcmp0(other->path, line->path) != 0)
            continue;
        for (guint i = 0; i < line->cycles->len; i++) {
            const ScFigure *added = sc_figure_at(line->cycles, i);
            sc_figure_set(other->cycles, added->name, fmax(sc_figure(other->cycles, added->name), 0) + added->value);
        }
        return;
    }
    g_ptr_array_add(lines, sc_ref(line));
}

static void add_values(GPtrArray *values, const ScSide *side, double unknown_trips)
{
    SC_EACH (const ScLoopCount, loop, side->result->loops) {
        SC_EACH (const ScLoopInput, input, loop->inputs) {
            if (sc_trip_model_is_set(side->model, input->name))
                g_ptr_array_add(values, sc_loop_input_new(input->name, sc_trip_model_get(side->model, input->name)));
        }
    }
    g_ptr_array_add(values, sc_loop_input_new("trips", (ScInterval){unknown_trips, unknown_trips}));
}

static void blame_loops(ScLikeCosts *costs, const ScSide *after, const ScTrips *then, const ScTrips *now)
{
    g_autoptr(GPtrArray) units = sc_change_units(&(ScChange){.after = costs->after});
    for (guint i = 0; i < after->result->loops->len && costs->loops->len < MAX_BLAMED_LOOPS; i++) {
        const int partner = after->partners[i];
        if (partner == SC_UNKNOWN || isinf(now[i].trips) || now[i].trips <= then[partner].trips)
            continue;
        g_autoptr(ScLineCost) line = SC_NEW(ScLineCost);
        SC_EACH (const char, unit, units) {
            const double cycles = sc_result_unit_cycles(costs->after, unit);
            const double added = fmin(cycles * (1 - share_left(after->result, now, i, then[partner].trips, unit)),
                                      cycles - sc_result_unit_cycles(costs->before, unit));
            if (added > 1e-4)
                sc_figure_set(line->cycles, unit, round(added * 1e4) / 1e4);
        }
        const ScLoopCount *loop = sc_side_loop(after, i);
        line->path = g_strcmp0(loop->path, after->result->shader) == 0 ? NULL : g_strdup(loop->path);
        line->line = loop->line;
        line->trips_before = then[partner].trips;
        line->trips_after = now[i].trips;
        if (line->cycles->len > 0 && line->line != SC_UNKNOWN)
            add_blamed(costs->loops, line);
    }
}

static ScLikeCosts *costs_new(const Costing *costing, const char *part, const char *values, const ScTrips *then,
                              const ScTrips *now, double outside)
{
    g_autoptr(GPtrArray) words = sc_texts_new();
    if (part)
        sc_texts_add(words, part);
    if (values && *values)
        sc_notice(words, "at %s", values);
    if (costing->whose)
        sc_texts_add(words, costing->whose);
    if (costing->is_rolled)
        sc_texts_add(words, "with no loop unrolled" SC_ESTIMATE_TAG);
    ScLikeCosts *costs = SC_NEW(ScLikeCosts);
    costs->basis = words->len > 0 ? sc_texts_join(words, ", ") : NULL;
    costs->is_partial = part || (values && *values);
    costs->counts_gains = costing->counts_gains;
    if (costs->is_partial || costing->whose)
        add_values(costs->values, &costing->sides->after, outside > 0 ? 1 : SC_MANY_TRIPS);
    costs->before = cost_at(costing->sides->before.result, then, outside, costing->is_rolled);
    costs->after = cost_at(costing->sides->after.result, now, outside, costing->is_rolled);
    return costs;
}

/* The counts with each loop that nothing bounds, and those inside it, left out. */
static ScTrips *without_open_loops(const ScSide *side, const ScTrips *counts)
{
    const GPtrArray *loops = side->result->loops;
    ScTrips *rest = g_memdup2(counts, (loops->len + 1) * sizeof *counts);
    for (guint i = 0; i < loops->len; i++) {
        const int parent = sc_side_loop(side, i)->parent;
        if (isinf(counts[i].trips) || (parent >= 0 && (guint)parent < i && rest[parent].iterations == 0))
            rest[i].iterations = 0;
    }
    return rest;
}

/* The counts of one such loop's body alone, less the open loops inside it. */
static ScTrips *body_of(const ScSide *side, const ScTrips *counts, guint loop)
{
    const GPtrArray *loops = side->result->loops;
    ScTrips *body = g_new0(ScTrips, loops->len + 1);
    body[loop].iterations = counts[loop].iterations * SC_MANY_TRIPS;
    for (guint i = loop + 1; i < loops->len; i++) {
        const int parent = sc_side_loop(side, i)->parent;
        if (parent >= 0 && (guint)parent < i && body[parent].iterations > 0 && isfinite(counts[i].trips))
            body[i].iterations = counts[i].iterations * SC_MANY_TRIPS;
    }
    return body;
}

static bool rises(const Costing *costing, const ScLikeCosts *costs)
{
    return costing->tolerance.is_rise(costing->tolerance.context, sc_result_load(costs->before).cycles,
                                      sc_result_load(costs->after).cycles);
}

/* Whether the rest of the shader grew only by taking work from the loops, so that even one trip is no dearer. */
static bool is_hoisted(const Costing *costing, const ScTrips *then, const ScTrips *now, bool body_fell)
{
    g_autoptr(ScLikeCosts) once = costs_new(costing, NULL, NULL, then, now, 1);
    return body_fell && !rises(costing, once);
}

/* Adds the whole cost or, where some counts are unknown, the body of each such loop and then the rest. */
static void add_costs(const Costing *costing, const char *values)
{
    const ScSide *before = &costing->sides->before, *after = &costing->sides->after;
    g_autofree ScTrips *then = sc_trip_model_count(before->model);
    g_autofree ScTrips *now = sc_trip_model_count(after->model);
    bool has_open = false, body_fell = false;
    for (guint i = 0; i < after->result->loops->len; i++) {
        if (isfinite(now[i].trips) || after->partners[i] == SC_UNKNOWN)
            continue;
        g_autofree char *place = sc_loop_place(after->result->loops, i);
        g_autofree char *part = g_strdup_printf("for %d trips of %s", SC_MANY_TRIPS, place);
        g_autofree ScTrips *old_body = body_of(before, then, (guint)after->partners[i]);
        g_autofree ScTrips *new_body = body_of(after, now, i);
        ScLikeCosts *body = costs_new(costing, part, values, old_body, new_body, 0);
        g_ptr_array_add(costing->costs, body);
        has_open = true;
        body_fell |= sc_result_load(body->after).cycles < sc_result_load(body->before).cycles;
    }
    g_autofree ScTrips *old_rest = has_open ? without_open_loops(before, then) : NULL;
    g_autofree ScTrips *new_rest = has_open ? without_open_loops(after, now) : NULL;
    g_autoptr(ScLikeCosts) costs =
        has_open ? costs_new(costing, "without the loops that have no count", values, old_rest, new_rest, 1)
                 : costs_new(costing, NULL, values, then, now, 1);
    blame_loops(costs, after, then, has_open ? new_rest : now);
    if (!has_open || !is_hoisted(costing, then, now, body_fell))
        g_ptr_array_add(costing->costs, g_steal_pointer(&costs));
}

/* The counts, as sc_sides_assume() leaves them, without the loops that unset inputs decide. */
static ScTrips *without_run_time_loops(const ScSide *side)
{
    g_autofree ScTrips *counts = sc_trip_model_count(side->model);
    for (guint i = 0; i < side->result->loops->len; i++) {
        SC_EACH (const ScLoopInput, input, sc_side_loop(side, i)->inputs) {
            if (!sc_trip_model_is_set(side->model, input->name) && isinf(sc_trip_model_limit_of(side->model, i)))
                counts[i].trips = INFINITY;
        }
    }
    return without_open_loops(side, counts);
}

static bool grew_outside(const Costing *costing)
{
    g_autofree ScTrips *then = without_run_time_loops(&costing->sides->before);
    g_autofree ScTrips *now = without_run_time_loops(&costing->sides->after);
    g_autoptr(ScLikeCosts) outside = costs_new(costing, NULL, NULL, then, now, 1);
    g_autoptr(GPtrArray) units = sc_change_units(&(ScChange){.after = outside->after});
    SC_EACH (const char, unit, units) {
        if (costing->tolerance.is_rise(costing->tolerance.context, sc_result_unit_cycles(outside->before, unit),
                                       sc_result_unit_cycles(outside->after, unit)))
            return true;
    }
    return false;
}

/* Whether a loop that both sides bound may now run more often, and at least `factor` times as often. */
static bool has_longer_loop(const ScSides *sides, double factor)
{
    g_autofree ScTrips *then = sc_trip_model_count(sides->before.model);
    g_autofree ScTrips *now = sc_trip_model_count(sides->after.model);
    for (guint i = 0; i < sides->after.result->loops->len; i++) {
        const int partner = sides->after.partners[i];
        if (partner != SC_UNKNOWN && isfinite(now[i].trips) && now[i].trips > then[partner].trips &&
            now[i].trips >= factor * then[partner].trips)
            return true;
    }
    return false;
}

/* The highest limit of the base's that the new side raises or removes; 0 if there is none. */
static double raised_limit(const ScSides *sides)
{
    g_autofree ScTrips *then = sc_trip_model_count(sides->before.model);
    g_autofree ScTrips *now = sc_trip_model_count(sides->after.model);
    double limit = 0;
    for (guint i = 0; i < sides->after.result->loops->len; i++) {
        const int partner = sides->after.partners[i];
        if (partner != SC_UNKNOWN && now[i].trips > then[partner].trips)
            limit = fmax(limit, then[partner].trips);
    }
    return limit;
}

static guint most_inputs(const ScSide *side)
{
    guint most = 0;
    SC_EACH (const ScLoopCount, loop, side->result->loops)
        most = MAX(most, loop->inputs->len);
    return most;
}

static void add_costs_at(const Costing *costing, bool as_base, double trips, int free_input)
{
    sc_sides_assume(costing->sides, as_base);
    g_autofree char *values = sc_sides_aim(costing->sides, trips, free_input);
    add_costs(costing, values);
}

static double work_of(const ScSides *sides)
{
    return sc_trip_model_work(sides->before.model) + sc_trip_model_work(sides->after.model);
}

/* `compared` are the new side's counts in the first comparison. */
static void add_switched_costs(const Costing *costing, bool as_base, const ScTrips *compared)
{
    const ScSides *sides = costing->sides;
    sc_sides_assume(sides, as_base);
    g_autoptr(GPtrArray) switchings = sc_sides_list_switchings(sides, compared);
    const double work_limit = work_of(sides) + MAX_SWITCHING_WORK;
    for (guint i = 0; i < switchings->len && work_of(sides) < work_limit; i++) {
        sc_sides_assume(sides, as_base);
        sc_sides_switch(sides, switchings->pdata[i]);
        g_autofree char *values = sc_sides_aim(sides, SC_MANY_TRIPS, SC_UNKNOWN);
        if (sc_sides_show_more(sides, compared))
            add_costs(costing, values);
    }
}

static void add_costs_under(Costing costing, bool as_base)
{
    const ScSides *sides = costing.sides;
    sc_sides_assume(sides, as_base);
    if (!sc_sides_need_values(sides)) {
        add_costs(&costing, NULL);
        g_autofree ScTrips *counts = sc_trip_model_count(sides->after.model);
        costing.counts_gains = false;
        add_switched_costs(&costing, as_base, counts);
        return;
    }
    const bool tries_few = grew_outside(&costing);
    const double limit = raised_limit(sides);
    add_costs_at(&costing, as_base, SC_MANY_TRIPS, SC_UNKNOWN);
    g_autofree ScTrips *compared = sc_trip_model_count(sides->after.model);
    costing.counts_gains = false;
    if (2 * limit > SC_MANY_TRIPS)
        add_costs_at(&costing, as_base, 2 * limit, SC_UNKNOWN);
    const guint inputs = most_inputs(&sides->before);
    for (int i = 0; inputs > 1 && i < (int)MIN(inputs, MAX_FREE_INPUTS); i++)
        add_costs_at(&costing, as_base, SC_MANY_TRIPS, i);
    sc_sides_assume(sides, as_base);
    g_autofree char *few = sc_sides_aim(sides, SC_FEW_TRIPS, SC_UNKNOWN);
    if (tries_few || has_longer_loop(sides, 2))
        add_costs(&costing, few);
    add_switched_costs(&costing, as_base, compared);
}

static bool unrolling_differs(const ScSides *sides)
{
    for (guint i = 0; i < sides->after.result->loops->len; i++) {
        const int partner = sides->after.partners[i];
        if (partner != SC_UNKNOWN &&
            sc_side_loop(&sides->after, i)->is_unrolled != sc_side_loop(&sides->before, (guint)partner)->is_unrolled)
            return true;
    }
    return false;
}

static bool assume_alike(const ScLoopCount *a, const ScLoopCount *b)
{
    bool are_alike =
        a->kind == b->kind && a->inputs->len == b->inputs->len && !(a->trips < b->trips || a->trips > b->trips);
    for (guint i = 0; are_alike && i < a->inputs->len; i++) {
        const ScLoopInput *then = a->inputs->pdata[i], *now = b->inputs->pdata[i];
        are_alike = isnan(then->high) ? isnan(now->high) : then->low == now->low && then->high == now->high;
    }
    return are_alike;
}

/* Most results in a baseline or a night have the source and the assumptions that they had. */
static bool is_untouched(const ScResult *before, const ScResult *after)
{
    bool is_same =
        before->input && g_strcmp0(before->input, after->input) == 0 && before->loops->len == after->loops->len;
    for (guint i = 0; is_same && i < before->loops->len; i++)
        is_same = assume_alike(before->loops->pdata[i], after->loops->pdata[i]);
    return is_same;
}

/* Why an edit may have changed a count that nothing shows, or NULL. */
static char *find_uncounted(const ScResult *before, const ScResult *after)
{
    const char *skipped = after->loops_skipped ? after->loops_skipped : before->loops_skipped;
    if (g_strcmp0(before->input, after->input) == 0)
        return NULL;
    if (skipped)
        return g_strdup_printf("the compiler gives no longest path, and the loops cannot be counted: %s", skipped);
    if (sc_result_has_only_total(before) && after->loops->len > 0)
        return g_strdup("the old figures have no longest path and no loop counts; make them again with this version");
    return NULL;
}

/* Says at which count the two are compared, where the base's own is another, or where an assumed one may be stale. */
static char *describe_counts(const ScSides *sides)
{
    g_autofree ScTrips *then = sc_trip_model_count(sides->before.model);
    for (guint i = 0; i < sides->after.result->loops->len; i++) {
        const int partner = sides->after.partners[i];
        const ScLoopCount *loop = sc_side_loop(&sides->after, i);
        const ScLoopCount *old = partner == SC_UNKNOWN ? NULL : sc_side_loop(&sides->before, (guint)partner);
        g_autofree char *place = sc_loop_place(sides->after.result->loops, i);
        if (old && isfinite(then[partner].trips) && !(fabs(then[partner].trips - old->trips) < 1e-3))
            return g_strdup_printf("the base is costed at %g trips of %s", then[partner].trips, place);
        if (old && old->assumed_trips == loop->assumed_trips && g_strcmp0(old->fingerprint, loop->fingerprint) != 0)
            return g_strdup_printf("%s ends differently now, and is still assumed to take %g trips", place,
                                   loop->assumed_trips);
    }
    return NULL;
}

ScLikeComparison sc_cost_alike(const ScResult *before, const ScResult *after, ScTolerance tolerance)
{
    ScLikeComparison comparison = {sc_records_new(), find_uncounted(before, after), NULL, false};
    if (comparison.unsettled || before->loops->len + after->loops->len == 0 || is_untouched(before, after) ||
        sc_result_has_only_total(before) || sc_result_has_only_total(after))
        return comparison;
    g_auto(ScSides) sides = sc_sides_new(before, after);
    sc_sides_assume(&sides, false);
    comparison.unsettled = sc_sides_find_unsettled(&sides);
    if (comparison.unsettled)
        return comparison;

    comparison.remark = describe_counts(&sides);
    comparison.unrolling_differs = unrolling_differs(&sides);
    /* Scaling takes it that malioc's total shows an unrolled loop's count. If the loop was not unrolled, it does not.
     */
    const bool doubts_scale = (sc_result_is_scaled(before) || sc_result_is_scaled(after)) && has_longer_loop(&sides, 1);
    Costing costing = {&sides, tolerance, comparison.costs, comparison.unrolling_differs, NULL, true};
    add_costs_under(costing, false);
    costing.counts_gains = false;
    if (doubts_scale && !costing.is_rolled)
        add_costs_under((Costing){&sides, tolerance, comparison.costs, true, NULL, false}, false);
    costing.whose = "under the base's assumptions";
    if (sc_sides_lower_an_assumption(&sides))
        add_costs_under(costing, true);
    return comparison;
}

void sc_like_comparison_clear(ScLikeComparison *comparison)
{
    g_clear_pointer(&comparison->costs, g_ptr_array_unref);
    g_clear_pointer(&comparison->unsettled, g_free);
    g_clear_pointer(&comparison->remark, g_free);
}
