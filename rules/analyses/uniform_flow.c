/* Branches, loop bounds and indices that uniforms decide, where a constant would let the compiler do better. */
#include "rules/analyses/pass.h"

/* With more switches than this, a permutation for each combination is no cure. */
enum { MAX_SWITCHES = 3, MAX_DEPTH = 4 };

static const ScValue *tested_uniform(const ScValue *condition, int depth)
{
    const ScValue *value = sc_value_whole(condition);
    if (value->op == SC_OP_LOAD)
        return !value->varies_with && value->uniformity == SC_UNIFORM && sc_value_is_uniform_load(value) ? value : NULL;
    if (depth == MAX_DEPTH || sc_op_class(value->op) != SC_CLASS_MATH || value->arg_count > 2)
        return NULL;
    if (value->arg_count == 2 && value->args[0]->uniformity != SC_CONSTANT && value->args[1]->uniformity != SC_CONSTANT)
        return NULL;
    return tested_uniform(value->args[value->arg_count == 2 && value->args[0]->uniformity == SC_CONSTANT], depth + 1);
}

const ScVariable *sc_tested_uniform(const ScValue *condition)
{
    const ScValue *load = tested_uniform(condition, 0);
    return load ? load->variable : NULL;
}

static void find_uniform_bounds(ScPass *pass)
{
    SC_EACH (const ScLoop, loop, pass->graph->loops) {
        const ScLoopCount *count = pass->graph->loop_counts->pdata[loop->id];
        const ScLoopInput *input = count->inputs->len == 1 ? count->inputs->pdata[0] : NULL;
        if (!input || !input->is_integer || loop->trip_count != SC_UNKNOWN || loop->is_divergent ||
            g_str_has_prefix(input->name, SC_FORMULA_UNNAMED) || !sc_value_matters(loop->value))
            continue;
        ScObservation *observation = sc_pass_observe_once(pass, loop->value, input->name, "A");
        if (!observation)
            continue;
        observation->message = g_strdup_printf(
            "the uniform `%s` bounds this loop, so it is not unrolled, and each trip counts and tests", input->name);
        observation->advice = g_strdup("if it takes only a few values, make it a macro or a specialization constant");
    }
}

static const ScVariable *switch_of(const ScValue *value)
{
    return value->op == SC_OP_IF && sc_value_matters(value) ? sc_tested_uniform(value->args[0]) : NULL;
}

static ScObservation *observe_switch(ScPass *pass, const ScValue *branch, const ScVariable *uniform)
{
    g_autofree char *name = sc_quote_variable(uniform, "a uniform");
    ScObservation *observation = sc_pass_observe(pass, branch->line, uniform->name, "A", 1);
    observation->message = g_strdup_printf("every thread tests %s, which is the same for the whole draw", name);
    observation->advice =
        g_strdup("make it a macro or a specialization constant, so that the unused side is compiled out");
    return observation;
}

void sc_find_uniform_branch(ScPass *pass)
{
    /* Each uniform that is tested, and its observation. */
    g_autoptr(GHashTable) switches = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) branches = g_ptr_array_new();
    SC_EACH (ScValue, value, pass->graph->values) {
        const ScVariable *uniform = switch_of(value);
        if (!uniform)
            continue;
        g_hash_table_insert(switches, (void *)uniform, NULL);
        g_ptr_array_add(branches, value);
    }
    for (guint i = 0; i < branches->len && g_hash_table_size(switches) <= MAX_SWITCHES; i++) {
        const ScValue *branch = branches->pdata[i];
        const ScVariable *uniform = switch_of(branch);
        ScObservation *observation = g_hash_table_lookup(switches, uniform);
        if (!observation)
            g_hash_table_insert(switches, (void *)uniform, observation = observe_switch(pass, branch, uniform));
        sc_pass_stake(pass, observation, branch);
    }
    find_uniform_bounds(pass);
}

/* Bones, instances and a list of lights have to be indexed at run time. A kernel of a fixed size does not, unless the
 * index also reads a uniform, which no unrolling makes constant. */
static bool could_be_constant(const ScValue *index, const bool *reads_uniform)
{
    const ScLoop *loop = index->varies_with;
    return index->uniformity == SC_UNIFORM &&
           (!loop || (loop->trip_count != SC_UNKNOWN && !loop->has_other_exits && !reads_uniform[index->id]));
}

static ScObservation *observe_index(ScPass *pass, const ScValue *load)
{
    g_autofree char *name = sc_quote_variable(load->variable, "a uniform array");
    ScObservation *observation = sc_pass_observe(pass, load->line, load->variable->name, "LS", load->type->scalars);
    observation->needs_cycles = true;
    observation->message =
        g_strdup_printf("%s is indexed %s, so it is loaded from memory and not kept in uniform registers", name,
                        load->varies_with ? "in a loop too long to unroll" : "by another uniform");
    observation->advice =
        g_strdup(load->varies_with
                     ? "take fewer trips, so that the loop unrolls, or pack the elements so that each load brings more"
                     : "pass the one element as a uniform of its own");
    return observation;
}

void sc_find_uniform_index(ScPass *pass)
{
    g_autofree bool *reads_uniform = sc_find_dependents(pass->graph, sc_value_is_uniform_load);
    g_autoptr(GHashTable) by_array = g_hash_table_new(NULL, NULL);
    SC_EACH (const ScValue, value, pass->graph->values) {
        if (!sc_value_is_uniform_load(value) || !sc_value_matters(value))
            continue;
        bool is_dynamic = false, is_needed = false;
        for (int i = 0; i < value->path_length; i++) {
            is_dynamic |= value->args[i]->uniformity != SC_CONSTANT;
            is_needed |= value->args[i]->uniformity != SC_CONSTANT && !could_be_constant(value->args[i], reads_uniform);
        }
        if (!is_dynamic || is_needed)
            continue;
        ScObservation *observation = g_hash_table_lookup(by_array, value->variable);
        if (!observation)
            g_hash_table_insert(by_array, (void *)value->variable, observation = observe_index(pass, value));
        sc_pass_stake(pass, observation, value);
    }
}
