/* Questions about values and loops that several analyses ask. */

#include "rules/analyses/pass.h"

enum { MAX_STEPS = 64, MAX_SUM_VALUES = 4096 };

const char *sc_value_function(const ScValue *value)
{
    return value->call ? value->call->function : NULL;
}

bool sc_value_is_float(const ScValue *value)
{
    return value->type->base == SC_BASE_FLOAT;
}

bool sc_value_is_arithmetic(const ScValue *value)
{
    return sc_op_class(value->op) == SC_CLASS_MATH || sc_op_class(value->op) == SC_CLASS_VECTOR;
}

const ScLoop *sc_value_loop(const ScValue *value)
{
    return value->block ? value->block->loop : NULL;
}

bool sc_value_can_run(const ScValue *value)
{
    for (const ScBlock *block = value->block; block && block->owner; block = block->owner->block) {
        double holds = 0;
        if (block->owner->op == SC_OP_IF && sc_value_number(block->owner->args[0], &holds) &&
            (holds != 0) != (block == block->owner->body))
            return false;
    }
    return true;
}

const ScValue *sc_value_whole(const ScValue *value)
{
    for (int step = 0; step < MAX_STEPS; step++) {
        if (value->op != SC_OP_ASSIGN && value->op != SC_OP_EXTRACT && value->op != SC_OP_NEGATE &&
            value->op != SC_OP_SWIZZLE && (value->op != SC_OP_CONSTRUCT || !value->arg_count))
            break;
        /* `vec3(v)` and `vec4(v, 1.0)` are still v. */
        const ScValue *first = value->args[0];
        for (int i = 1; value->op != SC_OP_EXTRACT && i < value->arg_count; i++) {
            const ScValue *other = value->args[i];
            const bool is_sibling =
                other->op == SC_OP_EXTRACT && first->op == SC_OP_EXTRACT && other->args[0] == first->args[0];
            if (other != first && !is_sibling && other->uniformity != SC_CONSTANT)
                return value;
        }
        value = first;
    }
    return value;
}

static double magnitude_within(const ScValue *value, int *steps)
{
    double largest = 0;
    value = sc_value_origin(value);
    if (value->uniformity != SC_CONSTANT || ++*steps > MAX_STEPS)
        return NAN;
    if (sc_value_number(value, &largest))
        return fabs(largest);
    if (sc_op_class(value->op) != SC_CLASS_DATA && value->op != SC_OP_NEGATE)
        return value->op == SC_OP_NORMALIZE ? 1 : NAN;
    for (int i = 0; value->op == SC_OP_CONSTANT && !value->arg_count && i < MIN(value->type->scalars, 4); i++)
        largest = MAX(largest, fabs(value->constant[i]));
    for (int i = 0; i < value->arg_count && !isnan(largest); i++) {
        if (value->args[i]->type->base != value->type->base)
            continue; /* an index */
        const double part = magnitude_within(value->args[i], steps);
        largest = part <= largest ? largest : part;
    }
    return largest;
}

double sc_value_magnitude(const ScValue *value)
{
    int steps = 0;
    return magnitude_within(value, &steps);
}

int sc_loop_trips(const ScLoop *outer, const ScLoop *inner)
{
    int64_t trips = 1;
    for (; inner && inner != outer->parent; inner = inner->parent) {
        trips *= inner->trip_count;
        if (inner->trip_count == SC_UNKNOWN || trips > G_MAXINT)
            return SC_UNKNOWN;
    }
    return (int)trips;
}

/* Gathers the values in the loop that carry the running sum. False if anything else reads one. */
static bool follow_sum(const ScValue *phi, GPtrArray *carriers, GHashTable *is_carrier)
{
    g_ptr_array_add(carriers, (void *)phi);
    g_hash_table_add(is_carrier, (void *)phi);
    for (guint next = 0; next < carriers->len; next++) {
        const ScValue *carrier = carriers->pdata[next];
        for (int i = 0; i < carrier->user_count; i++) {
            const ScValue *user = carrier->users[i];
            if (!user->is_live || !sc_loop_contains(phi->target->loop, sc_value_loop(user)))
                continue;
            const bool adds = user->op == SC_OP_ADD || (user->op == SC_OP_SUB && user->args[0] == carrier);
            if ((!adds && sc_op_class(user->op) != SC_CLASS_DATA) || carriers->len > MAX_SUM_VALUES)
                return false;
            if (g_hash_table_add(is_carrier, (void *)user))
                g_ptr_array_add(carriers, (void *)user);
        }
    }
    return g_hash_table_contains(is_carrier, phi->args[1]);
}

GPtrArray *sc_sum_terms(const ScValue *phi)
{
    g_autoptr(GPtrArray) carriers = g_ptr_array_new();
    g_autoptr(GHashTable) is_carrier = g_hash_table_new(NULL, NULL);
    if (!follow_sum(phi, carriers, is_carrier))
        return NULL;
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    SC_EACH (const ScValue, carrier, carriers) {
        int others = 0;
        const ScValue *other = NULL;
        for (int i = 0; carrier != phi && i < carrier->arg_count; i++) {
            const ScValue *argument = carrier->args[i];
            if (sc_value_is_float(argument) && !g_hash_table_contains(is_carrier, argument)) {
                other = argument;
                others++;
            }
        }
        /* Neither `sum + sum` nor a branch that starts the sum again is a term. */
        const bool adds = sc_value_is_arithmetic(carrier);
        if (others != (adds ? 1 : 0))
            return NULL;
        if (adds)
            g_ptr_array_add(terms, (void *)other);
    }
    return terms->len ? g_steal_pointer(&terms) : NULL;
}

bool *sc_find_dependents(const ScGraph *graph, bool (*is_source)(const ScValue *value))
{
    bool *depends = g_new0(bool, graph->values->len + 1);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    SC_EACH (ScValue, value, graph->values) {
        depends[value->id] = is_source(value);
        if (depends[value->id])
            g_ptr_array_add(waiting, value);
    }
    while (waiting->len > 0) {
        const ScValue *value = g_ptr_array_steal_index_fast(waiting, waiting->len - 1);
        for (int i = 0; i < value->user_count; i++) {
            if (!depends[value->users[i]->id])
                g_ptr_array_add(waiting, (void *)value->users[i]);
            depends[value->users[i]->id] = true;
        }
    }
    return depends;
}

bool sc_value_is_uniform_load(const ScValue *value)
{
    return value->op == SC_OP_LOAD &&
           (value->variable->kind == SC_VARIABLE_UNIFORM || value->variable->kind == SC_VARIABLE_PUSH_CONSTANT);
}

GHashTable *sc_list_writes(const ScGraph *graph)
{
    GHashTable *writes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    SC_EACH (ScValue, value, graph->values) {
        if (value->op != SC_OP_STORE && value->op != SC_OP_ATOMIC && value->op != SC_OP_IMAGE_STORE &&
            value->op != SC_OP_IMAGE_ATOMIC)
            continue;
        if (!g_hash_table_contains(writes, value->variable))
            g_hash_table_insert(writes, (void *)value->variable, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(writes, value->variable), value);
    }
    return writes;
}
