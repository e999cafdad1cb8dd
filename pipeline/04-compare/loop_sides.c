#include "pipeline/04-compare/loop_sides.h"

#include "pipeline/04-compare/loop_pairs.h"

static GHashTable *index_inputs(const ScResult *result)
{
    GHashTable *inputs = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScLoopCount, loop, result->loops) {
        SC_EACH (ScLoopInput, input, loop->inputs) {
            if (!g_hash_table_contains(inputs, input->name))
                g_hash_table_insert(inputs, input->name, input);
        }
    }
    return inputs;
}

ScSides sc_sides_new(const ScResult *before, const ScResult *after)
{
    const ScSides sides = {
        {before, sc_trip_model_new(before->loops), index_inputs(before), g_new(int, before->loops->len + 1)},
        {after, sc_trip_model_new(after->loops), index_inputs(after), sc_pair_loops(before->loops, after->loops)}};
    for (guint i = 0; i < before->loops->len; i++)
        sides.before.partners[i] = SC_UNKNOWN;
    for (guint i = 0; i < after->loops->len; i++) {
        if (sides.after.partners[i] != SC_UNKNOWN)
            sides.before.partners[sides.after.partners[i]] = (int)i;
    }
    return sides;
}

void sc_sides_clear(ScSides *sides)
{
    sc_trip_model_free(sides->before.model);
    sc_trip_model_free(sides->after.model);
    g_hash_table_unref(sides->before.inputs);
    g_hash_table_unref(sides->after.inputs);
    g_free(sides->before.partners);
    g_free(sides->after.partners);
}

static bool ends_with_member(const char *name, const char *member)
{
    return strlen(name) > strlen(member) && g_str_has_suffix(name, member) &&
           name[strlen(name) - strlen(member) - 1] == '.';
}

const ScLoopInput *sc_side_input(const ScSide *side, const char *name)
{
    const ScLoopInput *same = g_hash_table_lookup(side->inputs, name), *moved = NULL;
    if (same)
        return same;
    SC_EACH (const ScLoopCount, loop, side->result->loops) {
        SC_EACH (const ScLoopInput, input, loop->inputs) {
            if (ends_with_member(input->name, name) || ends_with_member(name, input->name))
                moved = input;
        }
    }
    return moved;
}

static const ScLoopInput *find_assumed(const ScResult *result, const char *name)
{
    const ScLoopInput *found = NULL;
    for (guint i = 0; result->assumed && i < result->assumed->inputs->len; i++) {
        const ScLoopInput *input = result->assumed->inputs->pdata[i];
        if (g_str_equal(input->name, name))
            return input;
        if (g_pattern_match_simple(input->name, name) || ends_with_member(name, input->name))
            found = input;
    }
    return found;
}

static ScInterval value_of(const ScLoopInput *input)
{
    return input && input->low <= input->high ? (ScInterval){input->low, input->high} : SC_ANY_NUMBER;
}

static void assume_inputs(const ScSides *sides, const ScSide *side, bool as_base)
{
    SC_EACH (const ScLoopCount, loop, side->result->loops) {
        SC_EACH (const ScLoopInput, input, loop->inputs) {
            const ScLoopInput *then = sc_side_input(&sides->before, input->name);
            const ScLoopInput *now = sc_side_input(&sides->after, input->name);
            const bool keeps_then = as_base && then && (now || !isnan(then->high));
            now = now ? now : find_assumed(sides->after.result, input->name);
            sc_trip_model_set(side->model, input->name, value_of(keeps_then || !now || isnan(now->high) ? then : now));
        }
    }
}

static double limit_for(double trips)
{
    return isnan(trips) ? INFINITY : trips;
}

/* The loops around one, the outermost first, and then that loop: all that its own count rests on. */
static GPtrArray *nest_of(const ScSide *side, guint index)
{
    GPtrArray *nest = sc_records_new();
    for (int at = (int)index, inner = at + 1; at >= 0 && at < inner;
         inner = at, at = sc_side_loop(side, (guint)at)->parent)
        g_ptr_array_insert(nest, 0, sc_clone(sc_side_loop(side, (guint)at)));
    for (guint i = 0; i < nest->len; i++)
        ((ScLoopCount *)nest->pdata[i])->parent = (int)i - 1;
    return nest;
}

/* Whether its count follows from constants and inputs, so that it needs no `assume trips`. */
static bool can_be_worked_out(const ScSide *side, guint index)
{
    g_autoptr(GPtrArray) nest = nest_of(side, index);
    g_autoptr(ScTripModel) model = sc_trip_model_new(nest);
    sc_trip_model_limit(model, nest->len - 1, INFINITY);
    return isfinite(sc_trip_model_aim(model, nest->len - 1, 1));
}

static bool reads_only_old_inputs(const ScSides *sides, const ScLoopCount *loop)
{
    SC_EACH (const ScLoopInput, input, loop->inputs) {
        if (isnan(input->high) && !sc_side_input(&sides->before, input->name))
            return false;
    }
    return true;
}

/* Whether the new side's `assume trips` could hide a rise that the two loops' formulas show: it is new, or it stays
 * although the inputs now give another count. */
static bool may_hide_formula(const ScSides *sides, guint then_index, guint now_index)
{
    const ScLoopCount *then = sc_side_loop(&sides->before, then_index), *now = sc_side_loop(&sides->after, now_index);
    if (isnan(now->assumed_trips) || sc_loops_end_alike(then, now) || !reads_only_old_inputs(sides, now) ||
        (!isnan(then->assumed_trips) && (then->inputs->len == 0 || now->inputs->len == 0)))
        return false;
    return can_be_worked_out(&sides->before, then_index) && can_be_worked_out(&sides->after, now_index);
}

/* One count is assumed of both loops, unless the loop ends differently and the author has raised it to match. */
static void assume_trips(const ScSides *sides, guint then_index, guint now_index, bool as_base)
{
    const ScLoopCount *then = sc_side_loop(&sides->before, then_index), *now = sc_side_loop(&sides->after, now_index);
    double shared = now->assumed_trips;
    if (as_base && may_hide_formula(sides, then_index, now_index))
        shared = NAN;
    else if (sc_loops_end_alike(then, now) ? as_base || isnan(shared) : as_base && shared < then->assumed_trips)
        shared = then->assumed_trips;
    else if (!sc_loops_end_alike(then, now) && (isnan(shared) || shared > then->assumed_trips))
        return;
    sc_trip_model_limit(sides->before.model, then_index, limit_for(shared));
    sc_trip_model_limit(sides->after.model, now_index, limit_for(shared));
}

bool sc_side_has_unset_input(const ScSide *side, guint index)
{
    SC_EACH (const ScLoopInput, input, sc_side_loop(side, index)->inputs) {
        if (!sc_trip_model_is_set(side->model, input->name))
            return true;
    }
    return false;
}

static bool is_counted(const ScSide *side, guint index, const ScTrips *counts)
{
    return isfinite(counts[index].trips) && !sc_side_has_unset_input(side, index);
}

void sc_sides_assume(const ScSides *sides, bool as_base)
{
    const ScSide *const both[] = {&sides->before, &sides->after};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        assume_inputs(sides, both[i], as_base);
        for (guint loop = 0; loop < both[i]->result->loops->len; loop++)
            sc_trip_model_limit(both[i]->model, loop, limit_for(sc_side_loop(both[i], loop)->assumed_trips));
    }
    for (guint i = 0; i < sides->after.result->loops->len; i++) {
        if (sides->after.partners[i] != SC_UNKNOWN)
            assume_trips(sides, (guint)sides->after.partners[i], i, as_base);
    }
    g_autofree ScTrips *then = sc_trip_model_count(sides->before.model);
    g_autofree ScTrips *now = sc_trip_model_count(sides->after.model);
    for (guint i = 0; i < sides->after.result->loops->len; i++) {
        const int partner = sides->after.partners[i];
        if (partner == SC_UNKNOWN || !is_counted(&sides->after, i, now) ||
            is_counted(&sides->before, (guint)partner, then))
            continue;
        /* A loop that its data ended is not taken to have run as long as any constant that replaces it. */
        const bool is_guess = sc_side_loop(&sides->before, (guint)partner)->kind == SC_TRIPS_UNKNOWN &&
                              sc_side_loop(&sides->after, i)->kind == SC_TRIPS_EXACT;
        sc_trip_model_fix(sides->before.model, (guint)partner,
                          fmin(now[i].trips, is_guess ? SC_MANY_TRIPS : then[partner].trips));
    }
}

bool sc_sides_lower_an_assumption(const ScSides *sides)
{
    for (guint i = 0; i < sides->after.result->loops->len; i++) {
        const ScLoopCount *loop = sc_side_loop(&sides->after, i);
        SC_EACH (const ScLoopInput, now, loop->inputs) {
            const ScLoopInput *then = sc_side_input(&sides->before, now->name);
            /* A smaller step makes a longer loop, so any difference may be a lowering. */
            if (then && !isnan(now->high) && (then->low != now->low || then->high != now->high))
                return true;
        }
        const int partner = sides->after.partners[i];
        const ScLoopCount *then = partner == SC_UNKNOWN ? NULL : sc_side_loop(&sides->before, (guint)partner);
        if (then && (loop->assumed_trips <
                         (sc_loops_end_alike(then, loop) ? limit_for(then->assumed_trips) : then->assumed_trips) ||
                     may_hide_formula(sides, (guint)partner, i)))
            return true;
    }
    return false;
}

/* Whether it has no bound even once the base's inputs have values, as `min(old, new)` has. */
static bool needs_new_input(const ScSides *sides, guint index)
{
    g_autoptr(GPtrArray) nest = nest_of(&sides->after, index);
    g_autoptr(ScTripModel) model = sc_trip_model_new(nest);
    bool has_new = false;
    SC_EACH (const ScLoopInput, input, sc_side_loop(&sides->after, index)->inputs) {
        const ScInterval value = sc_trip_model_get(sides->after.model, input->name);
        const bool is_new = !isfinite(value.high) && !sc_side_input(&sides->before, input->name);
        sc_trip_model_set(model, input->name, isfinite(value.high) || is_new ? value : (ScInterval){1, 1});
        has_new |= is_new;
    }
    return has_new && isinf(sc_trip_model_trips(model, nest->len - 1));
}

bool sc_side_has_own_input(const ScSide *side, guint index, const ScSide *other)
{
    SC_EACH (const ScLoopInput, input, sc_side_loop(side, index)->inputs) {
        if (!sc_trip_model_is_set(side->model, input->name) && !sc_side_input(other, input->name))
            return true;
    }
    return false;
}

/* What became of the new side's loop, if that keeps it from being compared. */
static const char *obstacle_of(const ScSides *sides, guint index, const ScTrips *then, const ScTrips *now)
{
    const ScLoopCount *loop = sc_side_loop(&sides->after, index);
    const int partner = sides->after.partners[index];
    const ScLoopCount *old = partner == SC_UNKNOWN ? NULL : sc_side_loop(&sides->before, (guint)partner);
    if (is_counted(&sides->after, index, now) || (old && sc_loops_end_alike(old, loop)))
        return NULL;
    if (old && is_counted(&sides->before, (guint)partner, then))
        return now[index].trips > then[partner].trips ? "had a known count, and now has none" : NULL;
    if (isfinite(now[index].trips))
        return NULL;
    if (loop->kind != SC_TRIPS_RUN_TIME || (old && old->kind == SC_TRIPS_UNKNOWN))
        return old ? "ends differently now, and its count cannot be worked out"
                   : "is new, and its count cannot be worked out";
    if (!needs_new_input(sides, index))
        return NULL;
    return old ? "now takes its count from another input" : "is new, and its count is set at run time";
}

static bool has_switch(const ScSide *side, guint index)
{
    g_autoptr(GArray) thresholds = g_array_new(FALSE, FALSE, sizeof(double));
    SC_EACH (const ScLoopInput, input, sc_side_loop(side, index)->inputs)
        sc_trip_model_find_thresholds(side->model, index, input->name, thresholds);
    return thresholds->len > 0;
}

char *sc_sides_find_unsettled(const ScSides *sides)
{
    const GPtrArray *loops = sides->after.result->loops;
    g_autofree ScTrips *then = sc_trip_model_count(sides->before.model);
    g_autofree ScTrips *now = sc_trip_model_count(sides->after.model);
    g_autofree double *wanted = g_new(double, loops->len + 1);
    g_autofree char *cause = NULL;
    for (guint i = 0; i < loops->len; i++) {
        const char *obstacle = obstacle_of(sides, i, then, now);
        const int partner = sides->after.partners[i];
        /* The old count would pick the cheap side of a new switch, and so hide the other. */
        const bool keeps_count = obstacle && partner != SC_UNKNOWN && !has_switch(&sides->after, i);
        wanted[i] = !obstacle ? -1 : keeps_count ? then[partner].trips : now[i].trips;
        g_autofree char *place = obstacle && !cause ? sc_loop_place(loops, i) : NULL;
        if (place)
            cause = g_strdup_printf("%s %s", place, obstacle);
    }
    g_autofree char *assume = cause ? sc_loops_assume_text(loops, wanted) : NULL;
    return cause ? g_strdup_printf("%s; with a typical value, add %s", cause, assume) : NULL;
}
