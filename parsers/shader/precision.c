/* In ESSL an operation has the highest precision among its operands. glslang gives a constructor with one argument the
 * precision of its surroundings instead, so `vec3(high) * medium` comes out as mediump. That is put right here, for
 * OpenGL ES alone: for Vulkan, glslang's choice is what the driver gets. */
#include "parsers/shader/builder.h"

typedef struct {
    bool is_qualified; /* it comes from something with a precision, which literals and bools lack */
    bool was_lowered;
} Mark;

static bool follows_operands(const ScValue *value)
{
    const ScOp op = value->op;
    if (op == SC_OP_PHI || op == SC_OP_CONSTRUCT)
        return !value->variable && value->type->kind <= SC_TYPE_MATRIX;
    if (op == SC_OP_EXTRACT)
        return value->args[0]->type->kind <= SC_TYPE_MATRIX && value->args[1]->op == SC_OP_CONSTANT;
    /* The built-ins left out of these ranges have a precision of their own, or their first operand's. */
    return op == SC_OP_SWIZZLE || op == SC_OP_TRANSPOSE || (op >= SC_OP_NEGATE && op <= SC_OP_INVERSE_SQRT) ||
           (op >= SC_OP_CONVERT && op <= SC_OP_XOR) || (op >= SC_OP_DOT && op <= SC_OP_FWIDTH);
}

static Mark repair(ScValue *value, const Mark *marks)
{
    bool has_high = false, has_medium = false, may_lower = value->op == SC_OP_CONSTRUCT;
    for (int i = 0; i < value->arg_count; i++) {
        const ScValue *arg = value->args[i];
        if (!marks[arg->id].is_qualified)
            continue;
        has_high |= arg->precision == SC_PRECISION_HIGH;
        has_medium |= arg->precision == SC_PRECISION_MEDIUM;
        may_lower |= marks[arg->id].was_lowered;
    }
    const bool lowers = may_lower && has_medium && !has_high && value->precision == SC_PRECISION_HIGH;
    if (has_high || lowers)
        value->precision = has_high ? SC_PRECISION_HIGH : SC_PRECISION_MEDIUM;
    return (Mark){.is_qualified = has_high || has_medium, .was_lowered = lowers};
}

void sc_repair_precision(ScGraph *graph)
{
    if (graph->api != SC_API_OPENGLES || !graph->has_precision)
        return;
    g_autofree Mark *marks = g_new0(Mark, graph->values->len);
    SC_EACH (ScValue, value, graph->values) {
        marks[value->id] =
            follows_operands(value) ? repair(value, marks) : (Mark){.is_qualified = value->block != NULL};
        marks[value->id].is_qualified &= value->type->base != SC_BASE_BOOL;
    }
}
