#include "tests/unit/parsers/shader/verify.h"

static bool is_ending(ScOp op)
{
    return op == SC_OP_EXIT || op == SC_OP_REPEAT || op == SC_OP_DISCARD || op == SC_OP_UNREACHABLE;
}

static bool encloses(const ScValue *construct, const ScValue *value)
{
    while (value && value != construct)
        value = value->block->owner;
    return value != NULL;
}

static const char *argument_fault(const ScValue *value, int index)
{
    const ScValue *arg = value->args[index];
    if (arg->id >= value->id && !(value->op == SC_OP_LOOP_PHI && index == 1))
        return "an argument comes after its user";
    if (arg->uniformity > value->uniformity)
        return "a value is more uniform than its argument";
    if (value->is_live && !arg->is_live)
        return "a live value has a dead argument";
    const ScValue *place = value->op == SC_OP_PHI ? value->target->exits[index] : value;
    if (arg->block && arg->block->loop && !sc_loop_contains(arg->block->loop, place->block->loop))
        return "a value is used after its loop without a phi";
    return NULL;
}

static const char *value_fault(const ScValue *value, const ScValue *before)
{
    const ScValue *target = value->target;
    if (value->op == SC_OP_PHI &&
        (value->arg_count != target->exit_count || (before != target && (!before || before->op != SC_OP_PHI))))
        return "a phi does not match its construct";
    if (value->op == SC_OP_LOOP_PHI && (target->body != value->block || (before && before->op != SC_OP_LOOP_PHI)))
        return "a loop's phi is not at its top";
    if (value->op == SC_OP_EXIT && target && (!encloses(target, value) || target->exits[value->exit_index] != value))
        return "an exit does not match its construct";
    if (value->op == SC_OP_REPEAT && target->body != value->block)
        return "a repeat is not at the end of its loop";
    if (value->op == SC_OP_LOOP && value->body->values[value->body->count - 1]->op != SC_OP_REPEAT)
        return "a loop does not repeat";
    if ((sc_op_class(value->op) == SC_CLASS_READ || value->texture || value->op == SC_OP_ASSIGN) && !value->variable)
        return "an access has no variable";
    if (value->varies_with && !sc_loop_contains(value->varies_with, value->block->loop))
        return "a value varies with a loop that it is not in";
    const char *fault = NULL;
    for (int i = 0; i < value->exit_count && !fault; i++)
        fault = value->exits[i]->block ? NULL : "an exit is in no block";
    for (int i = 0; i < value->arg_count && !fault; i++)
        fault = argument_fault(value, i);
    return fault;
}

static const char *block_fault(const ScBlock *block)
{
    const char *fault = block->count ? NULL : "a block is empty";
    for (int i = 0; i < block->count && !fault; i++) {
        const ScValue *value = block->values[i];
        if (value->block != block || is_ending(value->op) != (i == block->count - 1))
            return "a block is malformed";
        fault = value_fault(value, i ? block->values[i - 1] : NULL);
        if (!fault && value->body)
            fault = block_fault(value->body);
        if (!fault && value->otherwise)
            fault = block_fault(value->otherwise);
    }
    return fault;
}

const char *graph_fault(const ScGraph *graph)
{
    return block_fault(graph->body);
}

enum { MAX_SCALARS = 32 };

typedef struct {
    double at[MAX_SCALARS];
} Scalars;

typedef struct {
    Scalars *values;
    double input;
    double output;
} Machine;

static int part_offset(const ScType *type, int index)
{
    int offset = 0;
    for (int i = 0; i < index; i++)
        offset += sc_type_part(type, i)->scalars;
    return offset;
}

static Scalars concatenate(const Machine *m, const ScValue *value)
{
    Scalars all = {{0}};
    for (int i = 0, count = 0; i < value->arg_count; i++)
        for (int j = 0; j < value->args[i]->type->scalars && count < MAX_SCALARS; j++)
            all.at[count++] = m->values[value->args[i]->id].at[j];
    return all;
}

static double compute_scalar(const Machine *m, const ScValue *value, int component)
{
    const Scalars *args[3] = {m->values, m->values, m->values};
    double scalars[3] = {0}, result = NAN;
    for (int i = 0; i < MIN(value->arg_count, 3); i++) {
        args[i] = &m->values[value->args[i]->id];
        scalars[i] = args[i]->at[value->args[i]->type->scalars > 1 ? component : 0];
    }
    switch (value->op) {
    case SC_OP_UNDEFINED:
        return NAN;
    case SC_OP_LOAD:
        return m->input;
    case SC_OP_ASSIGN:
        return scalars[0];
    case SC_OP_CONSTANT:
    case SC_OP_CONSTRUCT:
        return value->arg_count ? concatenate(m, value).at[component] : value->constant[component];
    case SC_OP_SWIZZLE:
        return concatenate(m, value).at[value->swizzle[component]];
    case SC_OP_EXTRACT:
        return args[0]->at[(part_offset(value->args[0]->type, (int)scalars[1]) + component) % MAX_SCALARS];
    case SC_OP_INSERT: {
        const int inside = component - part_offset(value->type, (int)scalars[1]);
        return inside >= 0 && inside < value->args[2]->type->scalars ? args[2]->at[inside] : scalars[0];
    }
    default:
        return sc_op_fold(value->op, value->type, scalars, &result) ? result : NAN;
    }
}

static void compute(Machine *m, const ScValue *value)
{
    for (int i = 0; i < MIN(value->type->scalars, MAX_SCALARS); i++)
        m->values[value->id].at[i] = compute_scalar(m, value, i);
}

static const ScValue *run_block(Machine *m, const ScBlock *block);

static const ScValue *run_loop(Machine *m, const ScValue *loop)
{
    const ScValue *const *phis = loop->body->values;
    g_autofree Scalars *next = g_new(Scalars, (size_t)loop->body->count);
    for (int arg = 0;; arg = 1) {
        for (int i = 0; phis[i]->op == SC_OP_LOOP_PHI; i++)
            next[i] = m->values[phis[i]->args[arg]->id];
        for (int i = 0; phis[i]->op == SC_OP_LOOP_PHI; i++)
            m->values[phis[i]->id] = next[i];
        const ScValue *ending = run_block(m, loop->body);
        if (ending->op != SC_OP_REPEAT)
            return ending;
    }
}

/* Returns the value that ended the block, or a block inside it. */
static const ScValue *run_block(Machine *m, const ScBlock *block)
{
    int way_out = 0;
    for (int i = 0; i < block->count - 1; i++) {
        const ScValue *value = block->values[i];
        if (value->body) {
            const bool is_else = value->op == SC_OP_IF && m->values[value->args[0]->id].at[0] == 0;
            const ScValue *ending =
                value->loop ? run_loop(m, value) : run_block(m, is_else ? value->otherwise : value->body);
            if (ending->target != value)
                return ending;
            way_out = ending->exit_index;
        } else if (value->op == SC_OP_PHI) {
            m->values[value->id] = m->values[value->args[way_out]->id];
        } else if (value->op == SC_OP_OUTPUT) {
            m->output = m->values[value->args[0]->id].at[0];
        } else if (value->op != SC_OP_LOOP_PHI) {
            compute(m, value);
        }
    }
    return block->values[block->count - 1];
}

double graph_run(const ScGraph *graph, double input)
{
    g_autofree Scalars *values = g_new0(Scalars, graph->values->len);
    Machine machine = {.values = values, .input = input, .output = NAN};
    SC_EACH (const ScValue, value, graph->values) {
        if (!value->block)
            compute(&machine, value);
    }
    run_block(&machine, graph->body);
    return machine.output;
}
