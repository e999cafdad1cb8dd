#include "pipeline/04-compare/loop_switches.h"

enum { MAX_SWITCHINGS = 256 };

static void add_values_from(GArray *values, const ScSide *side, int loop, const char *name)
{
    const ScLoopInput *input = sc_side_input(side, name);
    if (loop != SC_UNKNOWN && input)
        sc_trip_model_add_switch_values(side->model, (guint)loop, input->name, values);
}

static GPtrArray *lists_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

/* Each of the switchings, with each of the values for one more input. */
static GPtrArray *multiplied(const GPtrArray *switchings, const char *name, const GArray *values)
{
    GPtrArray *product = lists_new();
    SC_EACH (const GPtrArray, switching, switchings) {
        for (guint i = 0; i < values->len && product->len < MAX_SWITCHINGS; i++) {
            GPtrArray *longer = sc_records_new();
            SC_EACH (const ScLoopInput, input, switching)
                g_ptr_array_add(longer, sc_ref(input));
            const double value = g_array_index(values, double, i);
            g_ptr_array_add(longer, sc_loop_input_new(name, (ScInterval){value, value}));
            g_ptr_array_add(product, longer);
        }
    }
    return product;
}

/* The names that the base has for the unset inputs of the new side's loop and of its partner. An input that is gone is
 * left out if another has come, which may be the same one renamed. */
static GPtrArray *names_of_inputs(const ScSides *sides, guint loop)
{
    GPtrArray *names = sc_texts_new();
    const int partner = sides->after.partners[loop];
    const bool has_new = sc_side_has_own_input(&sides->after, loop, &sides->before);
    const ScLoopCount *const both[] = {sc_side_loop(&sides->after, loop),
                                       partner == SC_UNKNOWN ? NULL : sc_side_loop(&sides->before, (guint)partner)};
    for (size_t i = 0; i < G_N_ELEMENTS(both) && both[i]; i++) {
        SC_EACH (const ScLoopInput, input, both[i]->inputs) {
            const ScLoopInput *then = sc_side_input(&sides->before, input->name);
            if (then && !sc_trip_model_is_set(sides->before.model, then->name) &&
                (!has_new || sc_side_input(&sides->after, input->name)))
                sc_texts_add(names, then->name);
        }
    }
    return names;
}

static bool reads(const ScLoopCount *loop, const char *name)
{
    SC_EACH (const ScLoopInput, input, loop->inputs) {
        if (g_str_equal(input->name, name))
            return true;
    }
    return false;
}

/* Whether the new side's loop reads an input that the base has only in other loops. */
static bool borrows_input(const ScSides *sides, guint loop)
{
    const int partner = sides->after.partners[loop];
    if (partner == SC_UNKNOWN)
        return false;
    SC_EACH (const ScLoopInput, input, sc_side_loop(&sides->after, loop)->inputs) {
        const ScLoopInput *then = sc_side_input(&sides->before, input->name);
        if (then && !reads(sc_side_loop(&sides->before, (guint)partner), then->name))
            return true;
    }
    return false;
}

static GPtrArray *switchings_of(const ScSides *sides, guint loop)
{
    GPtrArray *switchings = lists_new();
    g_ptr_array_add(switchings, sc_records_new());
    g_autoptr(GPtrArray) names = names_of_inputs(sides, loop);
    const bool borrows = borrows_input(sides, loop);
    SC_EACH (const char, name, names) {
        g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
        add_values_from(values, &sides->after, (int)loop, name);
        add_values_from(values, &sides->before, sides->after.partners[loop], name);
        /* Each count would otherwise be brought to the same number. */
        if (values->len == 0 && borrows)
            g_array_append_vals(values, (const double[]){SC_FEW_TRIPS, SC_MANY_TRIPS}, 2);
        if (values->len == 0)
            continue;
        g_autoptr(GPtrArray) shorter = switchings;
        switchings = multiplied(shorter, name, values);
    }
    return switchings;
}

static bool may_depend_on_switches(const ScSides *sides, guint loop, double compared, double most)
{
    const int partner = sides->after.partners[loop];
    return partner == SC_UNKNOWN || 2 * compared < fmin(most, SC_MANY_TRIPS) ||
           !sc_loops_end_alike(sc_side_loop(&sides->before, (guint)partner), sc_side_loop(&sides->after, loop));
}

GPtrArray *sc_sides_list_switchings(const ScSides *sides, const ScTrips *compared)
{
    g_autofree ScTrips *most = sc_trip_model_count(sides->after.model);
    GPtrArray *all = lists_new();
    g_autoptr(GHashTable) seen = sc_name_set_new();
    for (guint loop = 0; loop < sides->after.result->loops->len && all->len < MAX_SWITCHINGS; loop++) {
        if (!may_depend_on_switches(sides, loop, compared[loop].trips, most[loop].trips))
            continue;
        g_autoptr(GPtrArray) own = switchings_of(sides, loop);
        SC_EACH (GPtrArray, switching, own) {
            GString *key = g_string_new("");
            SC_EACH (const ScLoopInput, input, switching)
                g_string_append_printf(key, "%s %a ", input->name, input->low);
            if (g_hash_table_add(seen, g_string_free(key, false)) && switching->len > 0)
                g_ptr_array_add(all, g_ptr_array_ref(switching));
        }
    }
    return all;
}

void sc_sides_switch(const ScSides *sides, const GPtrArray *switching)
{
    SC_EACH (const ScLoopInput, input, switching) {
        const ScInterval value = {input->low, input->high};
        const ScLoopInput *now = sc_side_input(&sides->after, input->name);
        sc_trip_model_set(sides->before.model, input->name, value);
        if (now)
            sc_trip_model_set(sides->after.model, now->name, value);
    }
    /* A loop that has become a constant stood in at that constant, but now it may have a count of its own. */
    for (guint i = 0; i < sides->before.result->loops->len; i++) {
        const ScLoopCount *loop = sc_side_loop(&sides->before, i);
        const int partner = sides->before.partners[i];
        const bool is_constant_now =
            partner != SC_UNKNOWN && sc_side_loop(&sides->after, (guint)partner)->inputs->len == 0;
        if (is_constant_now && loop->kind == SC_TRIPS_AT_MOST && isnan(loop->assumed_trips) && loop->inputs->len > 0 &&
            !sc_side_has_unset_input(&sides->before, i))
            sc_trip_model_limit(sides->before.model, i, INFINITY);
    }
}

/* A test that kept the base's loop from running may now be an `if` around it, and only the longest path counts there.
 */
static bool may_have_moved_out(const ScSides *sides, guint loop, const ScTrips *then)
{
    SC_EACH (const ScLoopInput, input, sc_side_loop(&sides->before, loop)->inputs) {
        if (then[loop].trips <= 1 && !sc_side_input(&sides->after, input->name))
            return true;
    }
    return false;
}

bool sc_sides_show_more(const ScSides *sides, const ScTrips *compared)
{
    g_autofree ScTrips *then = sc_trip_model_count(sides->before.model);
    g_autofree ScTrips *now = sc_trip_model_count(sides->after.model);
    for (guint i = 0; i < sides->after.result->loops->len; i++) {
        const int partner = sides->after.partners[i];
        if (now[i].trips > 2 * compared[i].trips ||
            (partner != SC_UNKNOWN && now[i].trips >= SC_FEW_TRIPS && now[i].trips > then[partner].trips &&
             !may_have_moved_out(sides, (guint)partner, then)))
            return true;
    }
    return false;
}
