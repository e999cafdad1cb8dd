/* SPIR-V's types as the graph's. One that is not modelled reads as void, and fails only where it is used. */
#include "parsers/shader/builder.h"

static int saturate(int64_t count)
{
    return (int)MIN(count, G_MAXINT);
}

static ScTypeInfo *type_new(ScBuilder *b, ScTypeKind kind)
{
    ScTypeInfo *info = SC_ALLOC(b, ScTypeInfo, 1);
    info->type = (ScType){.kind = kind, .length = 1, .scalars = 1, .bits = 32, .stride = SC_UNKNOWN};
    return info;
}

static void nest(ScBuilder *b, ScTypeInfo *outer, const ScType *inner)
{
    outer->depth = MAX(outer->depth, sc_type_info(inner)->depth + 1);
    if (outer->depth > SC_MAX_TYPE_DEPTH)
        sc_builder_fail(b, "a type is over the limit of %d levels of nesting", SC_MAX_TYPE_DEPTH);
}

const ScType *sc_scalar_type(ScBuilder *b, ScBase base, int bits)
{
    ScType *type = &type_new(b, SC_TYPE_SCALAR)->type;
    type->base = base;
    type->bits = CLAMP(bits, 8, 64);
    return type;
}

const ScType *sc_sequence_type(ScBuilder *b, ScTypeKind kind, const ScType *element, int length)
{
    ScTypeInfo *info = type_new(b, kind);
    info->type.element = element;
    info->type.base = element->base;
    info->type.bits = element->bits;
    info->type.length = length;
    info->type.scalars = saturate((int64_t)element->scalars * length);
    nest(b, info, element);
    return &info->type;
}

static const ScType *read_sequence(ScBuilder *b, ScTypeKind kind, int length)
{
    if (length < 0 || (kind != SC_TYPE_ARRAY && (length < 1 || length > 4))) {
        sc_builder_fail(b, "the shader has a vector, matrix or array of a size that the estimator does not model");
        return b->void_type;
    }
    const ScType *type = sc_sequence_type(b, kind, sc_type_of(b, sc_word(b->instruction, 2)), length);
    sc_type_info(type)->type.stride = sc_module_decor(b->module, b->instruction->result)->stride;
    return type;
}

static const ScType *read_struct(ScBuilder *b)
{
    const ScInstruction *instruction = b->instruction;
    ScTypeInfo *info = type_new(b, SC_TYPE_STRUCT);
    const int count = MAX(instruction->count - 2, 0);
    ScMember *members = SC_ALLOC(b, ScMember, count);
    int64_t scalars = 0;
    for (int i = 0; i < count; i++) {
        const ScDecor *decor = sc_module_member_decor(b->module, instruction->result, i);
        members[i] = (ScMember){.name = sc_builder_text(b, decor->name, strlen(decor->name)),
                                .type = sc_type_of(b, sc_word(instruction, 2 + i)),
                                .precision = sc_decor_precision(decor),
                                .offset = decor->offset};
        scalars += MAX(members[i].type->scalars, 1);
        nest(b, info, members[i].type);
    }
    info->type.members = members;
    info->type.length = count;
    info->type.scalars = saturate(scalars);
    return &info->type;
}

static const ScType *read_image(ScBuilder *b)
{
    static const ScDimension dimensions[] = {
        [SpvDim1D] = SC_DIM_1D,
        [SpvDim2D] = SC_DIM_2D,
        [SpvDim3D] = SC_DIM_3D,
        [SpvDimCube] = SC_DIM_CUBE,
        [SpvDimRect] = SC_DIM_2D,
        [SpvDimBuffer] = SC_DIM_BUFFER,
        [SpvDimSubpassData] = SC_DIM_SUBPASS,
    };
    const ScInstruction *instruction = b->instruction;
    const ScType *texel = sc_type_of(b, sc_word(instruction, 2));
    const uint32_t dimension = sc_word(instruction, 3);
    ScType *type = &type_new(b, SC_TYPE_OPAQUE)->type;
    type->base = texel->base;
    type->bits = texel->bits;
    type->dimension = dimension < G_N_ELEMENTS(dimensions) ? dimensions[dimension] : SC_DIM_2D;
    type->is_shadow = sc_word(instruction, 4) == 1;
    type->is_arrayed = sc_word(instruction, 5);
    type->is_multisampled = sc_word(instruction, 6);
    type->is_storage = sc_word(instruction, 7) == 2 && type->dimension != SC_DIM_SUBPASS;
    return type;
}

static const ScType *read_type(ScBuilder *b)
{
    const ScInstruction *instruction = b->instruction;
    const int bits = (int)(sc_word(instruction, 2) & 0xff);
    switch (instruction->opcode) {
    case SpvOpTypeBool:
        return b->bool_type;
    case SpvOpTypeInt:
        return sc_scalar_type(b, sc_word(instruction, 3) ? SC_BASE_INT : SC_BASE_UINT, bits);
    case SpvOpTypeFloat:
        return sc_scalar_type(b, SC_BASE_FLOAT, bits);
    case SpvOpTypeVector:
        return read_sequence(b, SC_TYPE_VECTOR, (int)sc_word(instruction, 3));
    case SpvOpTypeMatrix:
        return read_sequence(b, SC_TYPE_MATRIX, (int)sc_word(instruction, 3));
    case SpvOpTypeArray:
        return read_sequence(b, SC_TYPE_ARRAY, sc_constant_index(sc_operand(b, 3)));
    case SpvOpTypeRuntimeArray:
        return read_sequence(b, SC_TYPE_ARRAY, 0);
    case SpvOpTypeStruct:
        return read_struct(b);
    case SpvOpTypeImage:
        return read_image(b);
    case SpvOpTypeSampledImage:
        return sc_type_of(b, sc_word(instruction, 2));
    case SpvOpTypeSampler:
        return &type_new(b, SC_TYPE_OPAQUE)->type;
    case SpvOpTypePointer:
    case SpvOpTypeForwardPointer:
        /* The only pointers that are values are buffer references. */
        return sc_scalar_type(b, SC_BASE_UINT, 64);
    default:
        return NULL;
    }
}

bool sc_declare_type(ScBuilder *b)
{
    const ScType *type = read_type(b);
    if (type)
        sc_binding(b, sc_word(b->instruction, 1))->type = sc_type_info(type);
    return type != NULL;
}

const ScType *sc_pointee(ScBuilder *b, uint32_t pointer_type)
{
    const ScInstruction *pointer = sc_module_definition(b->module, pointer_type);
    return sc_type_of(b, pointer->opcode == SpvOpTypePointer ? sc_word(pointer, 3) : pointer_type);
}
