/* Constants, with each specialization constant given its configured or default value. */
#include "parsers/shader/builder.h"

#include <stdlib.h>

static double half_to_double(uint32_t bits)
{
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = bits & 1023;
    const double size = exponent == 31 ? INFINITY
                        : exponent     ? ldexp(fraction + 1024, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits & 0x8000 ? -size : size;
}

static double read_literal(const ScInstruction *instruction, const ScType *type)
{
    const union {
        uint32_t bits;
        int32_t integer;
        float real;
    } narrow = {sc_word(instruction, 3)};
    const union {
        uint64_t bits;
        int64_t integer;
        double real;
    } wide = {(uint64_t)sc_word(instruction, 4) << 32 | narrow.bits};
    const bool is_wide = type->bits == 64;
    if (type->base == SC_BASE_FLOAT)
        return is_wide ? wide.real : type->bits == 16 ? half_to_double(narrow.bits) : narrow.real;
    if (type->base == SC_BASE_INT)
        return is_wide ? (double)wide.integer : narrow.integer;
    return (double)wide.bits;
}

static double parse_setting(ScBuilder *b, const char *setting, const char *text, const ScType *type)
{
    if (g_ascii_strcasecmp(text, "true") == 0 || g_ascii_strcasecmp(text, "false") == 0)
        return g_ascii_tolower(text[0]) == 't';
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    const bool is_whole = number == floor(number) && (number >= 0 || type->base != SC_BASE_UINT);
    if (end == text || end[strspn(end, "uUfF")] || (type->base != SC_BASE_FLOAT && !is_whole) ||
        !sc_op_fold(SC_OP_CONVERT, type, &number, &number)) {
        b->is_users_fault = true;
        sc_builder_fail(b, "the specialization constant %s does not suit its type in the shader", setting);
    }
    return number;
}

static const ScValue *read_scalar(ScBuilder *b, const ScType *type, double number)
{
    const int id = sc_module_decor(b->module, b->instruction->result)->spec_id;
    SC_EACH (const char, setting, b->source->spec_constants) {
        char *end = NULL;
        if (id != SC_UNKNOWN && strtol(setting, &end, 10) == id && end != setting && *end == '=')
            number = parse_setting(b, setting, end + 1, type);
    }
    return sc_number(b, type, number);
}

static const ScValue *read_composite(ScBuilder *b, const ScType *type)
{
    const int count = MAX(b->instruction->count - 3, 0);
    const bool is_vector = type->kind == SC_TYPE_VECTOR;
    ScValue *value = sc_make(b, SC_OP_CONSTANT, type, is_vector ? 0 : count);
    for (int i = 0; i < count; i++) {
        if (!is_vector)
            value->args[i] = sc_operand(b, 3 + i);
        else if (i < type->length)
            value->constant[i] = sc_operand(b, 3 + i)->constant[0];
    }
    return value;
}

static const ScValue *zero(ScBuilder *b, const ScType *type)
{
    if (type->kind < SC_TYPE_MATRIX || type->kind == SC_TYPE_OPAQUE || type->scalars > SC_MAX_SCALARS || b->failure)
        return sc_number(b, type, 0);
    ScValue *value = sc_make(b, SC_OP_CONSTANT, type, MIN(type->length, SC_MAX_SCALARS));
    for (int i = 0; i < value->arg_count; i++)
        value->args[i] = i && type->element ? value->args[0] : zero(b, sc_type_part(type, i));
    return value;
}

/* Translates the operation that OpSpecConstantOp wraps, and keeps only its result. */
static const ScValue *read_operation(ScBuilder *b, const ScType *type)
{
    const ScInstruction *outer = b->instruction;
    ScInstruction inner = *outer;
    inner.opcode = sc_word(outer, 3);
    inner.words++;
    inner.count--;
    b->instruction = &inner;
    sc_translate(b);
    b->instruction = outer;
    g_ptr_array_set_size(b->pending, 0);

    const ScValue *result = sc_value_of(b, outer->result);
    if (result->op == SC_OP_CONSTANT)
        return result;
    if (type->kind != SC_TYPE_SCALAR && type->kind != SC_TYPE_VECTOR)
        return sc_undefined(b, type);
    ScValue *value = sc_make(b, SC_OP_CONSTANT, type, 0);
    for (int i = 0; i < type->length; i++)
        if (b->failure || !sc_evaluate(result, i, NULL, 0, &value->constant[i]))
            return sc_undefined(b, type);
    return value;
}

static const ScValue *read_constant(ScBuilder *b)
{
    const ScType *type = sc_type_of(b, b->instruction->type);
    switch (b->instruction->opcode) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue:
        return read_scalar(b, type, 1);
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse:
        return read_scalar(b, type, 0);
    case SpvOpConstant:
    case SpvOpSpecConstant:
        return read_scalar(b, type, read_literal(b->instruction, type));
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        return read_composite(b, type);
    case SpvOpConstantNull:
        return zero(b, type);
    case SpvOpSpecConstantOp:
        return read_operation(b, type);
    case SpvOpUndef:
        return sc_undefined(b, type);
    default:
        return NULL;
    }
}

bool sc_declare_constant(ScBuilder *b)
{
    const ScValue *value = read_constant(b);
    if (value)
        sc_binding(b, b->instruction->result)->value = value;
    return value != NULL;
}
