/* The graph's operations in the language of expressions. One that it lacks gives its range, or is unknown. */
#include "parsers/shader/formulas.h"

#include "parsers/shader/fingerprint.h"

typedef struct {
    ScFormulas *formulas;
    ScPart part;
    ScSum args[3];
} Operation;

/* The argument's component that goes into the part. A scalar goes into all. */
static ScPart operand(ScPart part, int index)
{
    const ScValue *value = part.value->args[index];
    return (ScPart){value, value->type->kind == SC_TYPE_VECTOR, {part.depth > 0 ? part.indices[0] : 0}};
}

static const char *text_of(const Operation *operation, const ScSum *sum, bool as_operand)
{
    return sc_sum_text(sum, as_operand, operation->formulas->strings);
}

/* A step on the way to the operation's value. It is told from the others by its text. */
static ScSum term(const Operation *operation, bool is_known, const char *text)
{
    ScSum sum = sc_formula_term(operation->formulas, operation->part, is_known ? "%s" : NULL, text);
    sum.terms[0].key = sc_hash_mix(sum.terms[0].key, g_str_hash(text));
    if (g_str_equal(text, SC_FORMULA_MAYBE))
        sum.terms[0].text = NULL;
    return sum;
}

static ScSum call(const Operation *operation, const char *function, ScSum a)
{
    return term(operation, sc_sum_is_known(&a),
                sc_formula_text(operation->formulas, "%s(%s)", function, text_of(operation, &a, false)));
}

/* `min` and `max` bound what is otherwise unknown. */
static ScSum call_two(const Operation *operation, const char *function, ScSum a, ScSum b)
{
    const int known = sc_sum_is_known(&a) + sc_sum_is_known(&b);
    return term(operation, known >= (g_str_equal(function, "pow") ? 2 : 1),
                sc_formula_text(operation->formulas, "%s(%s, %s)", function, text_of(operation, &a, false),
                                text_of(operation, &b, false)));
}

static ScSum clamped(const Operation *operation, ScSum x, double low, double high)
{
    return call_two(operation, "max", sc_sum_constant(low), call_two(operation, "min", sc_sum_constant(high), x));
}

static ScSum within(const Operation *operation, double low, double high)
{
    return clamped(operation, sc_formula_term(operation->formulas, operation->part, NULL), low, high);
}

static ScSum scaled(const ScSum *sum, double factor)
{
    return sc_sum_add(sc_sum_constant(0), factor, sum);
}

static ScSum infix(const Operation *operation, ScSum a, char sign, ScSum b)
{
    if (b.count == 0 && (sign == '*' || b.constant != 0))
        return scaled(&a, sign == '*' ? b.constant : 1 / b.constant);
    if (a.count == 0 && sign == '*')
        return scaled(&b, a.constant);
    return term(operation, sc_sum_is_known(&a) && sc_sum_is_known(&b),
                sc_formula_text(operation->formulas, "(%s %c %s)", text_of(operation, &a, true), sign,
                                text_of(operation, &b, true)));
}

/* The quotient stays one operation, since 3 * (1 / 3) falls short of 1. */
static ScSum whole_quotient(const Operation *operation, const char *rounding, ScSum a, ScSum b)
{
    if (a.count + b.count == 0 && b.constant != 0)
        return sc_sum_constant(*rounding == 'f' ? floor(a.constant / b.constant) : trunc(a.constant / b.constant));
    return term(operation, sc_sum_is_known(&a) && sc_sum_is_known(&b),
                sc_formula_text(operation->formulas, "%s(%s / %s)", rounding, text_of(operation, &a, true),
                                text_of(operation, &b, true)));
}

static ScSum power_of_two(const Operation *operation, ScSum exponent)
{
    if (exponent.count == 0 && exponent.constant < DBL_MAX_EXP)
        return sc_sum_constant(exp2(exponent.constant));
    return call_two(operation, "pow", sc_sum_constant(2), exponent);
}

static ScSum remainder_of(const Operation *operation, ScSum a, ScSum b, bool is_integer)
{
    const ScSum multiple = infix(operation, b, '*', whole_quotient(operation, "floor", a, b));
    const ScSum rest = sc_sum_add(a, -1, &multiple);
    return b.count == 0 && b.constant > 0 ? clamped(operation, rest, 0, b.constant - is_integer) : rest;
}

static ScSum masked(const Operation *operation, ScSum a, ScSum mask)
{
    if (mask.count > 0 || mask.constant < 0)
        return sc_formula_term(operation->formulas, operation->part, NULL);
    /* A run of bits is a remainder, shifted. */
    const uint64_t bits = (uint64_t)fmin(mask.constant, G_MAXUINT32), lowest = bits & (~bits + 1);
    if (bits == 0 || mask.constant > G_MAXUINT32 || (bits & (bits + lowest)) != 0)
        return within(operation, 0, mask.constant);
    const ScSum shifted = lowest > 1 ? whole_quotient(operation, "floor", a, sc_sum_constant((double)lowest)) : a;
    const ScSum field = remainder_of(operation, shifted, sc_sum_constant(mask.constant / (double)lowest + 1), true);
    return scaled(&field, (double)lowest);
}

static ScSum dot_product(const Operation *operation)
{
    const ScValue *value = operation->part.value;
    ScSum sum = sc_sum_constant(0);
    for (int i = 0; i < value->args[0]->type->length; i++) {
        const ScPart lane = {value, 1, {i}};
        const ScSum a = sc_formula_of_number(operation->formulas, operand(lane, 0));
        const ScSum b =
            value->arg_count > 1 ? sc_formula_of_number(operation->formulas, operand(lane, 1)) : sc_sum_constant(0);
        const ScSum side = sc_sum_add(a, -1, &b);
        const ScSum product = value->op == SC_OP_DOT ? infix(operation, a, '*', b) : infix(operation, side, '*', side);
        sum = sc_sum_add(sum, 1, &product);
    }
    return value->op == SC_OP_DOT ? sum : call(operation, "sqrt", sum);
}

static ScSum converted(const Operation *operation, ScSum a)
{
    const ScValue *value = operation->part.value;
    const bool from_float = value->args[0]->type->base == SC_BASE_FLOAT, to_float = value->type->base == SC_BASE_FLOAT;
    if (value->op == SC_OP_BITCAST && (from_float || to_float || value->type->bits != value->args[0]->type->bits))
        return sc_formula_term(operation->formulas, operation->part, NULL);
    return from_float && !to_float ? call(operation, "trunc", a) : a;
}

static ScSum of_arithmetic(const Operation *operation)
{
    const ScSum a = operation->args[0], b = operation->args[1], c = operation->args[2];
    const bool is_integer = operation->part.value->type->base != SC_BASE_FLOAT;
    switch (operation->part.value->op) {
    case SC_OP_NEGATE:
        return scaled(&a, -1);
    case SC_OP_ADD:
        return sc_sum_add(a, 1, &b);
    case SC_OP_SUB:
        return sc_sum_add(a, -1, &b);
    case SC_OP_MUL:
        return infix(operation, a, '*', b);
    case SC_OP_FMA:
        return sc_sum_add(infix(operation, a, '*', b), 1, &c);
    case SC_OP_DIV:
        return is_integer ? whole_quotient(operation, "trunc", a, b) : infix(operation, a, '/', b);
    case SC_OP_MOD:
        return remainder_of(operation, a, b, is_integer);
    case SC_OP_MIX:
        return sc_sum_add(infix(operation, sc_sum_add(b, -1, &a), '*', c), 1, &a);
    case SC_OP_RADIANS:
        return scaled(&a, G_PI / 180);
    case SC_OP_SHIFT_LEFT:
        return infix(operation, a, '*', power_of_two(operation, b));
    case SC_OP_SHIFT_RIGHT:
        return whole_quotient(operation, "floor", a, power_of_two(operation, b));
    case SC_OP_AND:
        return a.count == 0 ? masked(operation, b, a) : masked(operation, a, b);
    case SC_OP_CONVERT:
    case SC_OP_BITCAST:
        return converted(operation, a);
    default:
        return sc_formula_term(operation->formulas, operation->part, NULL);
    }
}

static ScSum of_function(const Operation *operation)
{
    const ScSum a = operation->args[0], b = operation->args[1];
    const ScOp op = operation->part.value->op;
    switch (op) {
    case SC_OP_ABS:
    case SC_OP_FLOOR:
    case SC_OP_CEIL:
    case SC_OP_TRUNC:
    case SC_OP_SQRT:
    case SC_OP_LOG2:
        return call(operation, sc_op_name(op), a);
    case SC_OP_MIN:
    case SC_OP_MAX:
    case SC_OP_POW:
        return call_two(operation, sc_op_name(op), a, b);
    case SC_OP_CLAMP:
        return call_two(operation, "min", call_two(operation, "max", a, b), operation->args[2]);
    case SC_OP_ROUND:
        return call(operation, "floor", sc_sum_add(sc_sum_constant(0.5), 1, &a));
    case SC_OP_FRACT:
        return remainder_of(operation, a, sc_sum_constant(1), false);
    case SC_OP_EXP2:
        return power_of_two(operation, a);
    case SC_OP_EXP:
        return call_two(operation, "pow", sc_sum_constant(G_E), a);
    case SC_OP_LOG:
        return infix(operation, call(operation, "log2", a), '*', sc_sum_constant(G_LN2));
    case SC_OP_FIND_MSB:
        return call(operation, "floor", call(operation, "log2", a));
    case SC_OP_INVERSE_SQRT:
        return infix(operation, sc_sum_constant(1), '/', call(operation, "sqrt", a));
    default:
        return of_arithmetic(operation);
    }
}

ScSum sc_formula_of_math(ScFormulas *formulas, ScPart part)
{
    const ScValue *value = part.value;
    Operation operation = {.formulas = formulas, .part = part};
    double constant = 0;
    if (sc_value_number(value, &constant) && isfinite(constant) && constant == floor(constant))
        return sc_sum_constant(constant);
    switch (value->op) {
    case SC_OP_SIGN:
    case SC_OP_SIN:
    case SC_OP_COS:
    case SC_OP_NORMALIZE:
        return within(&operation, -1, 1);
    case SC_OP_STEP:
    case SC_OP_SMOOTHSTEP:
        return within(&operation, 0, 1);
    case SC_OP_DOT:
    case SC_OP_LENGTH:
    case SC_OP_DISTANCE:
        return dot_product(&operation);
    case SC_OP_SELECT:
        return sc_formula_choice(formulas, part, sc_formula_of_truth(formulas, operand(part, 0), true),
                                 sc_formula_of_number(formulas, operand(part, 1)),
                                 sc_formula_of_number(formulas, operand(part, 2)));
    default:
        break;
    }
    if ((sc_op_class(value->op) != SC_CLASS_MATH && value->op != SC_OP_BITCAST) || value->arg_count > 3)
        return sc_formula_term(formulas, part, NULL);
    for (int i = 0; i < value->arg_count; i++)
        operation.args[i] = sc_formula_of_number(formulas, operand(part, i));
    return of_function(&operation);
}

static const char *compared(ScFormulas *formulas, ScPart part, bool wanted)
{
    /* From SC_OP_EQUAL on: the sign and its opposite, and whether it holds below, at and above zero. */
    static const struct {
        const char *signs[2];
        bool holds[3];
    } comparisons[] = {{{"!=", "=="}, {0, 1, 0}}, {{"==", "!="}, {1, 0, 1}}, {{">=", "<"}, {1, 0, 0}},
                       {{">", "<="}, {1, 1, 0}},  {{"<=", ">"}, {0, 0, 1}},  {{"<", ">="}, {0, 1, 1}}};
    const int row = (int)part.value->op - SC_OP_EQUAL;
    const ScSum a = sc_formula_of_number(formulas, operand(part, 0));
    const ScSum b = sc_formula_of_number(formulas, operand(part, 1));
    const ScSum difference = sc_sum_add(a, -1, &b);
    /* An unsigned counter wraps around instead of falling below zero. */
    const ScOp op = part.value->op;
    const ScSum *least = op == SC_OP_LESS || op == SC_OP_GREATER_EQUAL ? &b : op >= SC_OP_LESS ? &a : NULL;
    if (part.value->args[0]->type->base == SC_BASE_UINT && least && least->count == 0 && least->constant == 0)
        return comparisons[row].holds[1] == wanted ? "true" : "false";
    if (difference.count == 0)
        return comparisons[row].holds[SC_ORDER(difference.constant, 0) + 1] == wanted ? "true" : "false";
    return sc_sum_is_known(&difference)
               ? sc_sum_comparison(&difference, comparisons[row].signs[wanted], formulas->strings)
               : SC_FORMULA_MAYBE;
}

static const char *of_lanes(ScFormulas *formulas, const ScValue *value, bool wanted)
{
    const bool needs_all = (value->op == SC_OP_ALL) == wanted;
    const char *truth = needs_all ? "true" : "false";
    for (int i = 0; i < value->args[0]->type->length; i++) {
        const char *lane = sc_formula_of_truth(formulas, operand((ScPart){value, 1, {i}}, 0), wanted);
        truth = (needs_all ? sc_formula_both : sc_formula_either)(formulas, truth, lane);
    }
    return truth;
}

const char *sc_formula_of_logic(ScFormulas *formulas, ScPart part, bool wanted)
{
    const ScOp op = part.value->op;
    if (part.depth > 0 && part.indices[0] == SC_UNKNOWN)
        return SC_FORMULA_MAYBE;
    if (op >= SC_OP_EQUAL && op <= SC_OP_GREATER_EQUAL)
        return compared(formulas, part, wanted);
    if (op == SC_OP_NOT)
        return sc_formula_of_truth(formulas, operand(part, 0), !wanted);
    if (op == SC_OP_ANY || op == SC_OP_ALL)
        return of_lanes(formulas, part.value, wanted);
    if (op != SC_OP_AND && op != SC_OP_OR)
        return SC_FORMULA_MAYBE;
    const char *a = sc_formula_of_truth(formulas, operand(part, 0), wanted);
    const char *b = sc_formula_of_truth(formulas, operand(part, 1), wanted);
    return ((op == SC_OP_AND) == wanted ? sc_formula_both : sc_formula_either)(formulas, a, b);
}
