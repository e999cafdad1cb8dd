/* Follows one scalar through the values that only name, move or regroup it. */
#include "parsers/shader/formulas.h"

static int constant_index(const ScValue *index)
{
    double number = 0;
    return sc_value_number(index, &number) && number >= 0 && number <= G_MAXINT ? (int)number : SC_UNKNOWN;
}

/* Goes to a component of the vectors and scalars that the value's arguments make, laid end to end. */
static bool enter_component(ScPart *part, int component)
{
    const ScValue *value = part->value;
    for (int i = 0; i < value->arg_count; component -= value->args[i++]->type->length) {
        if (component < value->args[i]->type->length) {
            *part = (ScPart){value->args[i], value->args[i]->type->kind == SC_TYPE_VECTOR, {component}};
            return true;
        }
    }
    return false;
}

static bool has_one_argument(const ScValue *phi)
{
    for (int i = 1; i < phi->arg_count; i++) {
        if (sc_value_origin(phi->args[i]) != sc_value_origin(phi->args[0]))
            return false;
    }
    return phi->arg_count > 0 && phi->target->op != SC_OP_LOOP;
}

bool sc_value_reads_table(const ScValue *value)
{
    const ScValue *table = value->op == SC_OP_EXTRACT ? sc_value_origin(value->args[0]) : NULL;
    return table && (table->op == SC_OP_CONSTANT || table->op == SC_OP_CONSTRUCT) &&
           constant_index(value->args[1]) == SC_UNKNOWN;
}

static bool step_back(ScPart *part)
{
    const ScValue *value = part->value;
    const int index = part->depth > 0 ? part->indices[part->depth - 1] : SC_UNKNOWN;
    const bool has_index = index >= 0 && index < value->type->length;
    if (value->op == SC_OP_ASSIGN || (value->op == SC_OP_PHI && has_one_argument(value))) {
        part->value = value->args[0];
    } else if (value->op == SC_OP_EXTRACT && part->depth < SC_MAX_ACCESS_DEPTH && !sc_value_reads_table(value)) {
        part->indices[part->depth++] = constant_index(value->args[1]);
        part->value = value->args[0];
    } else if (value->op == SC_OP_INSERT && has_index && constant_index(value->args[1]) != SC_UNKNOWN) {
        const bool is_replaced = constant_index(value->args[1]) == index;
        part->depth -= is_replaced;
        part->value = value->args[is_replaced ? 2 : 0];
    } else if (value->op == SC_OP_SWIZZLE && has_index) {
        return enter_component(part, value->swizzle[index]);
    } else if (value->op == SC_OP_CONSTRUCT && value->type->kind == SC_TYPE_VECTOR && has_index) {
        return enter_component(part, index);
    } else if ((value->op == SC_OP_CONSTRUCT || value->op == SC_OP_CONSTANT) && has_index && index < value->arg_count) {
        part->depth--;
        part->value = value->args[index];
    } else {
        return false;
    }
    return true;
}

ScPart sc_part_origin(ScPart part)
{
    while (step_back(&part))
        continue;
    return part;
}
