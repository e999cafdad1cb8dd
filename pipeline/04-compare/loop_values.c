/* Finds values for the inputs that nobody assumed, at which the two sides can be compared. */
#include "pipeline/04-compare/loop_sides.h"

/* A loop that is gone, and whose count was unknown, is tried at the same counts. */
static bool takes_values(const ScSide *side, guint index)
{
    if (isfinite(sc_trip_model_limit_of(side->model, index)))
        return false;
    return sc_side_loop(side, index)->kind == SC_TRIPS_UNKNOWN ? side->partners[index] == SC_UNKNOWN
                                                               : sc_side_has_unset_input(side, index);
}

bool sc_sides_need_values(const ScSides *sides)
{
    for (guint i = 0; i < sides->before.result->loops->len; i++) {
        if (takes_values(&sides->before, i))
            return true;
    }
    for (guint i = 0; i < sides->after.result->loops->len; i++) {
        if (sc_side_loop(&sides->after, i)->kind == SC_TRIPS_RUN_TIME && sc_side_has_unset_input(&sides->after, i))
            return true;
    }
    return false;
}

/* Gives the other side the values that a loop has been given, and adds them to `values` as text. */
static void share_values(const ScSide *side, guint index, const ScSide *other, GPtrArray *values)
{
    SC_EACH (const ScLoopInput, input, sc_side_loop(side, index)->inputs) {
        const ScLoopInput *same = sc_side_input(other, input->name);
        const ScInterval value = sc_trip_model_get(side->model, input->name);
        if (!sc_trip_model_is_set(side->model, input->name))
            continue;
        if (same)
            sc_trip_model_set(other->model, same->name, value);
        if (isnan(input->high))
            sc_notice(values, "%s = %g", same && strlen(same->name) < strlen(input->name) ? same->name : input->name,
                      value.high);
    }
}

/* Gives all but one of the loop's unset inputs a large value, if that one can then bring it to `trips`. */
static void hold_other_inputs(const ScSide *side, guint index, double trips, int free_input)
{
    g_autoptr(GPtrArray) unset = g_ptr_array_new();
    SC_EACH (const ScLoopInput, input, sc_side_loop(side, index)->inputs) {
        if (!sc_trip_model_is_set(side->model, input->name))
            g_ptr_array_add(unset, input->name);
    }
    if (unset->len < 2)
        return;
    for (guint i = 0; i < unset->len; i++) {
        if (i != (guint)free_input % unset->len)
            sc_trip_model_set(side->model, unset->pdata[i], (ScInterval){2 * trips, 2 * trips});
    }
    if (fabs(sc_trip_model_aim(side->model, index, trips) - trips) <= trips / 4)
        return;
    SC_EACH (const char, name, unset)
        sc_trip_model_set(side->model, name, SC_ANY_NUMBER);
}

/* A uniform may have been renamed. The new one gets no value, so nor does the old, and both count for the worst. */
static void unset_lost_inputs(const ScSides *sides, guint index)
{
    ScTripModel *model = sides->before.model;
    SC_EACH (const ScLoopInput, input, sc_side_loop(&sides->before, index)->inputs) {
        if (!isnan(input->high) || sc_side_input(&sides->after, input->name))
            continue;
        const ScInterval value = sc_trip_model_get(model, input->name);
        sc_trip_model_set(model, input->name, SC_ANY_NUMBER);
        if (isinf(sc_trip_model_trips(model, index)))
            sc_trip_model_set(model, input->name, value);
    }
}

static void aim_loop(const ScSides *sides, guint index, double trips, int free_input, GPtrArray *values)
{
    const ScSide *before = &sides->before;
    const int partner = before->partners[index];
    if (sc_side_loop(before, index)->kind == SC_TRIPS_UNKNOWN) {
        g_autofree char *place = sc_loop_place(before->result->loops, index);
        sc_trip_model_limit(before->model, index, trips);
        sc_notice(values, "%g trips of %s in the base", trips, place);
        return;
    }
    const double limit = sc_trip_model_trips(before->model, index);
    const bool has_new_input = partner != SC_UNKNOWN && sc_side_has_own_input(&sides->after, (guint)partner, before);
    /* Of the values that bring the base to its limit, these show whether the new side has that limit too. */
    if (limit < trips && partner != SC_UNKNOWN && sc_trip_model_trips(sides->after.model, (guint)partner) > limit &&
        !has_new_input) {
        sc_trip_model_aim(sides->after.model, (guint)partner, trips);
        share_values(&sides->after, (guint)partner, before, values);
    }
    /* A loop that is switched off leaves its inputs to the others. */
    if (limit == 0)
        return;
    if (free_input != SC_UNKNOWN)
        hold_other_inputs(before, index, fmin(trips, limit), free_input);
    sc_trip_model_aim(before->model, index, fmin(trips, limit));
    if (has_new_input)
        unset_lost_inputs(sides, index);
    share_values(before, index, &sides->after, values);
}

typedef struct {
    guint loop;
    bool is_open;
    double limit; /* the higher of its own and its partner's */
} Reach;

static int compare_reaches(const void *left, const void *right)
{
    const Reach *a = left, *b = right;
    return a->is_open || b->is_open ? SC_ORDER(b->is_open, a->is_open) : SC_ORDER(b->limit, a->limit);
}

/* The base's loops, the furthest-reaching first: one with a low limit would leave too small a value for the others. */
static GArray *order_by_reach(const ScSides *sides)
{
    g_autofree ScTrips *then = sc_trip_model_count(sides->before.model);
    g_autofree ScTrips *now = sc_trip_model_count(sides->after.model);
    GArray *reaches = g_array_new(FALSE, FALSE, sizeof(Reach));
    for (guint i = 0; i < sides->before.result->loops->len; i++) {
        const int partner = sides->before.partners[i];
        const Reach reach = {i, isinf(then[i].trips),
                             fmax(then[i].trips, partner == SC_UNKNOWN ? 0 : now[partner].trips)};
        g_array_append_val(reaches, reach);
    }
    g_array_sort(reaches, compare_reaches);
    return reaches;
}

char *sc_sides_aim(const ScSides *sides, double trips, int free_input)
{
    g_autoptr(GPtrArray) values = sc_texts_new();
    g_autoptr(GArray) reaches = order_by_reach(sides);
    for (guint i = 0; i < reaches->len; i++) {
        const guint loop = g_array_index(reaches, Reach, i).loop;
        if (takes_values(&sides->before, loop))
            aim_loop(sides, loop, trips, free_input, values);
    }
    for (guint i = 0; i < sides->after.result->loops->len; i++) {
        if (sc_side_has_unset_input(&sides->after, i) && isinf(sc_trip_model_trips(sides->after.model, i))) {
            sc_trip_model_aim(sides->after.model, i, trips);
            share_values(&sides->after, i, &sides->before, values);
        }
    }
    /* Switches have their values already. */
    for (guint i = 0; i < sides->before.result->loops->len; i++)
        share_values(&sides->before, i, &sides->after, values);
    for (guint i = 0; i < sides->after.result->loops->len; i++)
        share_values(&sides->after, i, &sides->before, values);
    return sc_name_some(values);
}
