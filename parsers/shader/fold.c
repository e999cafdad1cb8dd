/* Arithmetic on constants. A double holds every 32-bit integer exactly; 64-bit ones are folded while they fit. */
#include "parsers/shader/builder.h"

enum { MAX_EVALUATION_STEPS = 256 };

#define MAX_EXACT 0x1p53

static bool fold_bits(ScOp op, const ScType *type, const double *args, double *result)
{
    const bool is_unary = op == SC_OP_NOT;
    if (!(fabs(args[0]) < MAX_EXACT) || (!is_unary && !(fabs(args[1]) < MAX_EXACT)))
        return false;
    const int64_t x = (int64_t)args[0], y = is_unary ? 0 : (int64_t)args[1];
    if ((op == SC_OP_SHIFT_LEFT || op == SC_OP_SHIFT_RIGHT) && (y < 0 || y >= type->bits))
        return false;
    const uint64_t mask = type->bits < 64 ? UINT32_MAX : UINT64_MAX;
    switch (op) {
    case SC_OP_NOT:
        *result = type->base == SC_BASE_BOOL ? !x : (double)~x;
        return true;
    case SC_OP_AND:
        *result = (double)(x & y);
        return true;
    case SC_OP_OR:
        *result = (double)(x | y);
        return true;
    case SC_OP_XOR:
        *result = (double)(x ^ y);
        return true;
    case SC_OP_SHIFT_LEFT:
        *result = (double)((uint64_t)x << y & mask);
        return true;
    case SC_OP_SHIFT_RIGHT:
        *result = (double)(x >> y);
        return true;
    default:
        *result = type->bits < 64 ? (double)((uint64_t)x * (uint64_t)y & mask) : args[0] * args[1];
        return true;
    }
}

static double (*const functions[SC_OP_COUNT])(double) = {
    [SC_OP_ABS] = fabs,    [SC_OP_FLOOR] = floor, [SC_OP_CEIL] = ceil, [SC_OP_ROUND] = nearbyint, [SC_OP_TRUNC] = trunc,
    [SC_OP_SIN] = sin,     [SC_OP_COS] = cos,     [SC_OP_TAN] = tan,   [SC_OP_ASIN] = asin,       [SC_OP_ACOS] = acos,
    [SC_OP_ATAN] = atan,   [SC_OP_SINH] = sinh,   [SC_OP_COSH] = cosh, [SC_OP_TANH] = tanh,       [SC_OP_ASINH] = asinh,
    [SC_OP_ACOSH] = acosh, [SC_OP_ATANH] = atanh, [SC_OP_EXP] = exp,   [SC_OP_LOG] = log,         [SC_OP_EXP2] = exp2,
    [SC_OP_LOG2] = log2,   [SC_OP_SQRT] = sqrt,
};

static double smoothstep(const double *x)
{
    const double t = fmin(fmax((x[2] - x[0]) / (x[1] - x[0]), 0), 1);
    return t * t * (3 - 2 * t);
}

/* NAN for an operation that is not folded. */
static double fold_real(ScOp op, const double *x)
{
    switch (op) {
    case SC_OP_CONVERT:
        return x[0];
    case SC_OP_NEGATE:
        return -x[0];
    case SC_OP_ADD:
        return x[0] + x[1];
    case SC_OP_SUB:
        return x[0] - x[1];
    case SC_OP_MUL:
        return x[0] * x[1];
    case SC_OP_DIV:
        return x[0] / x[1];
    case SC_OP_MOD:
        return x[0] - x[1] * floor(x[0] / x[1]);
    case SC_OP_FMA:
        return x[0] * x[1] + x[2];
    case SC_OP_SIGN:
        return (x[0] > 0) - (x[0] < 0);
    case SC_OP_FRACT:
        return x[0] - floor(x[0]);
    case SC_OP_MIN:
        return fmin(x[0], x[1]);
    case SC_OP_MAX:
        return fmax(x[0], x[1]);
    case SC_OP_CLAMP:
        return fmin(fmax(x[0], x[1]), x[2]);
    case SC_OP_MIX:
        return x[0] + (x[1] - x[0]) * x[2];
    case SC_OP_STEP:
        return x[1] >= x[0];
    case SC_OP_SMOOTHSTEP:
        return smoothstep(x);
    case SC_OP_RADIANS:
        return x[0] * G_PI / 180;
    case SC_OP_DEGREES:
        return x[0] * 180 / G_PI;
    case SC_OP_ATAN2:
        return atan2(x[0], x[1]);
    case SC_OP_POW:
        return pow(x[0], x[1]);
    case SC_OP_INVERSE_SQRT:
        return 1 / sqrt(x[0]);
    case SC_OP_LDEXP:
        return x[0] * exp2(x[1]);
    case SC_OP_SELECT:
        return x[0] != 0 ? x[1] : x[2];
    case SC_OP_EQUAL:
        return x[0] == x[1];
    case SC_OP_NOT_EQUAL:
        return x[0] != x[1];
    case SC_OP_LESS:
        return x[0] < x[1];
    case SC_OP_LESS_EQUAL:
        return x[0] <= x[1];
    case SC_OP_GREATER:
        return x[0] > x[1];
    case SC_OP_GREATER_EQUAL:
        return x[0] >= x[1];
    default:
        return functions[op] ? functions[op](x[0]) : NAN;
    }
}

static bool fit(const ScType *type, double number, double *result)
{
    if (type->base == SC_BASE_FLOAT) {
        *result = type->bits == 64 ? number : fabs(number) <= FLT_MAX ? (float)number : NAN;
        return isfinite(*result);
    }
    if (!(fabs(number) < MAX_EXACT))
        return false;
    if (type->base == SC_BASE_BOOL) {
        *result = number != 0;
        return true;
    }
    int64_t whole = (int64_t)number;
    if (type->bits < 64) {
        const int64_t range = (int64_t)1 << type->bits, least = type->base == SC_BASE_INT ? -range / 2 : 0;
        whole = ((whole - least) & (range - 1)) + least;
    }
    *result = (double)whole;
    return whole >= 0 || type->base == SC_BASE_INT;
}

bool sc_op_fold(ScOp op, const ScType *type, const double *args, double *result)
{
    const bool is_bitwise =
        (op >= SC_OP_NOT && op <= SC_OP_SHIFT_RIGHT) || (op == SC_OP_MUL && type->base != SC_BASE_FLOAT);
    double number = is_bitwise ? NAN : fold_real(op, args);
    return (!is_bitwise || fold_bits(op, type, args, &number)) && fit(type, number, result);
}

typedef struct {
    const ScValue *counter;
    double count;
    int steps;
} Evaluation;

static double evaluate(Evaluation *e, const ScValue *value, int component);

/* A component of the vectors and scalars that a value's arguments make, laid end to end. */
static double evaluate_among(Evaluation *e, const ScValue *value, int component)
{
    for (int i = 0; i < value->arg_count; component -= value->args[i++]->type->length)
        if (component < value->args[i]->type->length)
            return evaluate(e, value->args[i], component);
    return NAN;
}

static double evaluate_extract(Evaluation *e, const ScValue *value, int component)
{
    const ScValue *whole = sc_value_origin(value->args[0]);
    const double index = evaluate(e, value->args[1], 0);
    if (!(index >= 0 && index < whole->type->length))
        return NAN;
    if (whole->type->kind == SC_TYPE_VECTOR)
        return evaluate(e, whole, (int)index);
    const bool has_parts = whole->op == SC_OP_CONSTANT || whole->op == SC_OP_CONSTRUCT;
    return has_parts && index < whole->arg_count ? evaluate(e, whole->args[(int)index], component) : NAN;
}

/* The phi of `&&`, `||` or `?:`, whose arms both simply end. */
static double evaluate_choice(Evaluation *e, const ScValue *phi, int component)
{
    const ScValue *branch = phi->target;
    if (branch->op != SC_OP_IF || phi->arg_count != 2 || branch->exits[0]->block != branch->body ||
        branch->exits[1]->block != branch->otherwise)
        return NAN;
    const double condition = evaluate(e, branch->args[0], 0);
    return isnan(condition) ? NAN : evaluate(e, phi->args[condition != 0 ? 0 : 1], component);
}

static double evaluate_math(Evaluation *e, const ScValue *value, int component)
{
    const bool is_int_cast = value->op == SC_OP_BITCAST && value->arg_count == 1 &&
                             value->type->base != SC_BASE_FLOAT && value->args[0]->type->base != SC_BASE_FLOAT &&
                             value->args[0]->type->bits == value->type->bits;
    if ((sc_op_class(value->op) != SC_CLASS_MATH && !is_int_cast) || value->arg_count > 3)
        return NAN;
    const bool is_logic = value->type->base == SC_BASE_BOOL && (value->op == SC_OP_AND || value->op == SC_OP_OR);
    double args[3] = {0}, result = NAN;
    bool is_known = true;
    for (int i = 0; i < value->arg_count; i++) {
        args[i] = evaluate(e, value->args[i], component);
        if (is_logic && args[i] == (value->op == SC_OP_OR))
            return args[i];
        is_known &= !isnan(args[i]);
    }
    return is_known && sc_op_fold(is_int_cast ? SC_OP_CONVERT : value->op, value->type, args, &result) ? result : NAN;
}

/* NAN if unknown. A scalar stands for every component. */
static double evaluate(Evaluation *e, const ScValue *value, int component)
{
    if (value == e->counter)
        return e->count;
    if (++e->steps > MAX_EVALUATION_STEPS ||
        (value->type->kind != SC_TYPE_SCALAR && value->type->kind != SC_TYPE_VECTOR))
        return NAN;
    component = MIN(component, value->type->length - 1);
    switch (value->op) {
    case SC_OP_CONSTANT:
        return value->constant[component];
    case SC_OP_ASSIGN:
        return evaluate(e, value->args[0], component);
    case SC_OP_CONSTRUCT:
        return evaluate_among(e, value, component);
    case SC_OP_SWIZZLE:
        return evaluate_among(e, value, value->swizzle[component]);
    case SC_OP_EXTRACT:
        return evaluate_extract(e, value, component);
    case SC_OP_INSERT: {
        const double index = evaluate(e, value->args[1], 0);
        return isnan(index) ? NAN : evaluate(e, value->args[index == component ? 2 : 0], component);
    }
    case SC_OP_PHI:
        return evaluate_choice(e, value, component);
    default:
        return evaluate_math(e, value, component);
    }
}

bool sc_evaluate(const ScValue *value, int component, const ScValue *counter, double count, double *number)
{
    const double result = evaluate(&(Evaluation){.counter = counter, .count = count}, value, component);
    if (!isnan(result))
        *number = result;
    return !isnan(result);
}

bool sc_value_number(const ScValue *value, double *number)
{
    return value->type->kind == SC_TYPE_SCALAR && value->uniformity == SC_CONSTANT &&
           sc_evaluate(value, 0, NULL, 0, number);
}
