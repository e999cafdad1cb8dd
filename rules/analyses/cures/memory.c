/* Cures for loads and stores: data that another unit or the registers could hold. */
#include "rules/analyses/cures/cures.h"

static bool is_stack_access(const ScValue *value)
{
    return (value->op == SC_OP_EXTRACT || value->op == SC_OP_INSERT) && value->args[0]->type->kind == SC_TYPE_ARRAY &&
           value->args[1]->uniformity != SC_CONSTANT && sc_value_origin(value->args[0])->op != SC_OP_LOAD;
}

static const ScValue *run_time_index(const ScValue *load)
{
    for (int i = 0; i < load->path_length; i++) {
        if (load->args[i]->uniformity != SC_CONSTANT)
            return load->args[i];
    }
    return NULL;
}

double sc_memory_weight(const ScGraph *graph, const ScValue *value)
{
    const double vectors = ceil(MAX(value->type->scalars, 1) / 4.0);
    if (is_stack_access(value) || value->op == SC_OP_STORE || value->op == SC_OP_ATOMIC ||
        value->op == SC_OP_IMAGE_LOAD || value->op == SC_OP_IMAGE_STORE || value->op == SC_OP_IMAGE_ATOMIC)
        return 1;
    if (sc_value_is_uniform_load(value))
        return run_time_index(value) ? vectors : 0;
    if (value->op != SC_OP_LOAD && value->op != SC_OP_ASSIGN)
        return 0;
    const ScVariableKind kind = value->variable ? value->variable->kind : SC_VARIABLE_LOCAL;
    const bool is_interface = kind == (value->op == SC_OP_LOAD ? SC_VARIABLE_INPUT : SC_VARIABLE_OUTPUT);
    return kind == SC_VARIABLE_BUFFER || kind == SC_VARIABLE_SHARED || (is_interface && graph->stage == SC_STAGE_VERTEX)
               ? vectors
               : 0;
}

static void cure_array(ScCureSearch *search, const ScValue *load, const char *name)
{
    const ScValue *index = run_time_index(load);
    if (!index)
        return;
    /* A view's matrices include its projection, which is not affine. */
    const ScValue *source = sc_value_whole(index->op == SC_OP_BITCAST ? index->args[0] : index);
    if (source->op == SC_OP_LOAD && source->variable->builtin == SC_BUILTIN_VIEW_INDEX)
        return;
    if (index->uniformity == SC_PER_THREAD && load->type->kind == SC_TYPE_MATRIX && load->type->scalars == 16 &&
        search->graph->stage == SC_STAGE_VERTEX)
        sc_cure_add(search, load, "each matrix of %s takes four loads; if they are affine, store three rows of each",
                    name);
    else if (sc_value_is_uniform_load(load) && index->uniformity == SC_UNIFORM && !index->varies_with)
        sc_cure_add(search, load,
                    "a uniform chooses the element of %s; bind that element alone, and it stays in registers", name);
}

void sc_find_memory_cures(ScCureSearch *search)
{
    g_autoptr(GHashTable) written = sc_list_writes(search->graph);
    SC_EACH (const ScValue, value, search->graph->values) {
        if (search->shares[value->id] == 0 || !value->variable)
            continue;
        g_autofree char *name = sc_quote_variable(value->variable, "an array");
        if (value->op == SC_OP_IMAGE_LOAD && value->texture->type->dimension != SC_DIM_SUBPASS &&
            !g_hash_table_contains(written, value->variable))
            sc_cure_add(search, value,
                        "images that are only read can be samplers; `texelFetch` takes the texture unit");
        else if (is_stack_access(value) && sc_value_origin(value->args[0])->uniformity != SC_CONSTANT)
            sc_cure_add(search, value, "%s is on the stack; make it shorter, or its indices constant", name);
        else if (value->op == SC_OP_LOAD && value->variable->kind != SC_VARIABLE_INPUT)
            cure_array(search, value, name);
    }
    if (search->graph->stage == SC_STAGE_VERTEX)
        sc_find_output_cures(search);
}
