/* Ways of using memory that suit a desktop GPU and not a Mali. */
#include "rules/analyses/pass.h"

enum { MAX_COMPARED_STORES = 64 };

static bool has_one_address(const ScValue *atomic)
{
    if (atomic->op == SC_OP_IMAGE_ATOMIC)
        return atomic->texture->coordinate && atomic->texture->coordinate->uniformity != SC_PER_THREAD;
    for (int i = 0; i < atomic->path_length; i++) {
        if (atomic->args[i]->uniformity == SC_PER_THREAD)
            return false;
    }
    return atomic->variable->kind == SC_VARIABLE_BUFFER;
}

/* One whose result is used hands out places, and those must stay unique. */
static const char *advice_for_atomic(const ScGraph *graph, const ScValue *atomic)
{
    if (graph->stage == SC_STAGE_COMPUTE)
        return atomic->user_count > 0
                   ? "number the threads with a shared counter, and let one thread of each workgroup reserve their "
                     "places"
                   : "do it on a shared variable first, and let one thread of each workgroup pass the result on";
    return atomic->user_count > 0
               ? "let one thread of each subgroup reserve the places of all, and number them with a ballot"
               : "spread it over several addresses, at least 64 bytes apart, and combine them afterwards";
}

/* Under a branch that threads take differently, it may already be one thread for each group. */
void sc_find_one_address_atomic(ScPass *pass)
{
    if (sc_graph_runs_once(pass->graph))
        return;
    SC_EACH (const ScValue, value, pass->graph->values) {
        if ((value->op != SC_OP_ATOMIC && value->op != SC_OP_IMAGE_ATOMIC) || !value->variable ||
            !has_one_address(value) || value->block->is_divergent || !sc_value_matters(value))
            continue;
        ScObservation *observation = sc_pass_observe_once(pass, value, value->variable->name, "LS");
        if (!observation)
            continue;
        g_autofree char *name = sc_quote_variable(value->variable, "one address");
        observation->stalls = true;
        observation->message =
            g_strdup_printf("every thread does an atomic on %s, so all the cores wait for each other", name);
        observation->advice = g_strdup(advice_for_atomic(pass->graph, value));
    }
}

static bool is_read_from_memory(const ScValue *stored)
{
    const ScValue *value = sc_value_whole(stored);
    return value->op == SC_OP_IMAGE_LOAD || value->op == SC_OP_FETCH ||
           (value->op == SC_OP_LOAD && value->variable->kind == SC_VARIABLE_BUFFER);
}

/* Two members of an array's elements lie apart, whichever elements they are of. */
static bool are_other_members(const ScValue *load, const ScValue *store)
{
    const ScType *loaded = load->type, *stored = store->args[store->arg_count - 1]->type;
    const int stride = load->variable->type->stride;
    if (store->op != SC_OP_STORE || stride <= 0 || load->offset == SC_UNKNOWN || store->offset == SC_UNKNOWN ||
        loaded->kind > SC_TYPE_VECTOR || stored->kind > SC_TYPE_VECTOR)
        return false;
    const int ahead = ((store->offset - load->offset) % stride + stride) % stride;
    return ahead >= loaded->scalars * loaded->bits / 8 && stride - ahead >= stored->scalars * stored->bits / 8;
}

/* A copy of what the shader overwrites keeps the old values, as in a shuffle in place. `writes` lists the stores and
 * atomics of each variable. */
static bool is_overwritten(const ScValue *copy, GHashTable *writes)
{
    const ScValue *read = sc_value_whole(copy->args[copy->arg_count - 1]);
    const GPtrArray *stores = g_hash_table_lookup(writes, read->variable);
    for (guint i = 0; stores && i < stores->len; i++) {
        if (read->op != SC_OP_LOAD || i == MAX_COMPARED_STORES || !are_other_members(read, stores->pdata[i]))
            return true;
    }
    return false;
}

void sc_find_shared_as_cache(ScPass *pass)
{
    if (pass->graph->stage != SC_STAGE_COMPUTE)
        return;
    g_autoptr(GHashTable) writes = sc_list_writes(pass->graph);
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    SC_EACH (ScValue, value, pass->graph->values) {
        if ((value->op != SC_OP_STORE && value->op != SC_OP_ATOMIC) || value->variable->kind != SC_VARIABLE_SHARED)
            continue;
        const ScValue *stored = value->args[value->arg_count - 1];
        if (value->op == SC_OP_STORE && is_read_from_memory(stored) && !is_overwritten(value, writes))
            g_ptr_array_add(copies, value);
        else if (value->op == SC_OP_ATOMIC || stored->uniformity != SC_CONSTANT)
            g_hash_table_add(passed, (void *)value->variable);
    }
    SC_EACH (const ScValue, copy, copies) {
        if (!sc_value_matters(copy) || !g_hash_table_add(passed, (void *)copy->variable))
            continue;
        g_autofree char *name = sc_quote_variable(copy->variable, "a shared array");
        ScObservation *observation = sc_pass_observe(pass, copy->line, copy->variable->name, "LS", 1);
        observation->stalls = true;
        observation->message =
            g_strdup_printf("%s only holds a copy, and on Mali shared memory is no faster than the original", name);
        observation->advice = g_strdup("read the original, and drop the copy and its barriers");
    }
}
