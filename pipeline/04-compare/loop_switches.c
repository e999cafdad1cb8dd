#include "pipeline/04-compare/loop_switches.h"

enum { MAX_SWITCHINGS = 256 };

#define FLOAT_STEP 0.001

static void add_value(GArray *values, double value)
{
    for (guint i = 0; i < values->len; i++) {
        if (g_array_index(values, double, i) == value)
            return;
    }
    g_array_append_val(values, value);
}

/* Each threshold and its neighbours. Nothing says that an input can be negative but a threshold that is. */
static void add_values_from(GArray *values, const ScSide *side, int loop, const ScLoopInput *input)
{
    g_autoptr(GArray) thresholds = g_array_new(FALSE, FALSE, sizeof(double));
    if (loop != SC_UNKNOWN)
        sc_trip_model_find_thresholds(side->model, (guint)loop, input->name, thresholds);
    for (guint i = 0; i < thresholds->len; i++) {
        const double threshold = g_array_index(thresholds, double, i);
        const double step = input->is_integer || threshold == trunc(threshold) ? 1 : FLOAT_STEP;
        add_value(values, threshold);
        add_value(values, threshold + step);
        if (threshold != 0)
            add_value(values, threshold - step);
    }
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

/* The inputs of the new side's loop and of its partner, by the new side's names. */
static GPtrArray *shared_inputs(const ScSides *sides, guint loop)
{
    GPtrArray *shared = g_ptr_array_new();
    const int partner = sides->after.partners[loop];
    const ScLoopCount *const both[] = {sc_side_loop(&sides->after, loop),
                                       partner == SC_UNKNOWN ? NULL : sc_side_loop(&sides->before, (guint)partner)};
    for (size_t i = 0; i < G_N_ELEMENTS(both) && both[i]; i++) {
        SC_EACH (const ScLoopInput, input, both[i]->inputs) {
            const ScLoopInput *now = sc_side_input(&sides->after, input->name);
            if (now && sc_side_input(&sides->before, input->name) && !g_ptr_array_find(shared, now, NULL))
                g_ptr_array_add(shared, (void *)now);
        }
    }
    return shared;
}

static GPtrArray *switchings_of(const ScSides *sides, guint loop)
{
    GPtrArray *switchings = lists_new();
    g_ptr_array_add(switchings, sc_records_new());
    g_autoptr(GPtrArray) inputs = shared_inputs(sides, loop);
    SC_EACH (const ScLoopInput, input, inputs) {
        g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
        add_values_from(values, &sides->after, (int)loop, input);
        add_values_from(values, &sides->before, sides->after.partners[loop],
                        sc_side_input(&sides->before, input->name));
        if (values->len == 0 || sc_trip_model_is_set(sides->after.model, input->name))
            continue;
        g_autoptr(GPtrArray) shorter = switchings;
        switchings = multiplied(shorter, input->name, values);
    }
    return switchings;
}

GPtrArray *sc_sides_list_switchings(const ScSides *sides, const bool *wanted)
{
    GPtrArray *all = lists_new();
    g_autoptr(GHashTable) seen = sc_name_set_new();
    for (guint loop = 0; loop < sides->after.result->loops->len && all->len < MAX_SWITCHINGS; loop++) {
        g_autoptr(GPtrArray) own = wanted[loop] ? switchings_of(sides, loop) : lists_new();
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
        sc_trip_model_set(sides->after.model, input->name, value);
        sc_trip_model_set(sides->before.model, sc_side_input(&sides->before, input->name)->name, value);
    }
}
