/* Translates texture and image instructions, naming each operand's role. */
#include "parsers/shader/builder.h"

typedef struct {
    SpvOp opcode;
    ScOp op;
    /* A letter for each operand after the image: coordinate, reference, lod, texel, or x for one with no role. A `p`
     * takes no operand, and marks the coordinate as projective. */
    const char *operands;
} Form;

static const Form forms[] = {
    {SpvOpImageSampleImplicitLod, SC_OP_SAMPLE, "c"},
    {SpvOpImageSampleExplicitLod, SC_OP_SAMPLE, "c"},
    {SpvOpImageSampleDrefImplicitLod, SC_OP_SAMPLE, "cr"},
    {SpvOpImageSampleDrefExplicitLod, SC_OP_SAMPLE, "cr"},
    {SpvOpImageSampleProjImplicitLod, SC_OP_SAMPLE, "pc"},
    {SpvOpImageSampleProjExplicitLod, SC_OP_SAMPLE, "pc"},
    {SpvOpImageSampleProjDrefImplicitLod, SC_OP_SAMPLE, "pcr"},
    {SpvOpImageSampleProjDrefExplicitLod, SC_OP_SAMPLE, "pcr"},
    {SpvOpImageFetch, SC_OP_FETCH, "c"},
    {SpvOpImageGather, SC_OP_GATHER, "cx"},
    {SpvOpImageDrefGather, SC_OP_GATHER, "cr"},
    {SpvOpImageRead, SC_OP_IMAGE_LOAD, "c"},
    {SpvOpImageWrite, SC_OP_IMAGE_STORE, "ct"},
    {SpvOpImageQuerySizeLod, SC_OP_QUERY_SIZE, "l"},
    {SpvOpImageQuerySize, SC_OP_QUERY_SIZE, ""},
    {SpvOpImageQueryLevels, SC_OP_QUERY_SIZE, ""},
    {SpvOpImageQuerySamples, SC_OP_QUERY_SIZE, ""},
    {SpvOpImageQueryLod, SC_OP_QUERY_LOD, "c"},
    {SpvOpImageSparseSampleImplicitLod, SC_OP_SAMPLE, "c"},
    {SpvOpImageSparseSampleExplicitLod, SC_OP_SAMPLE, "c"},
    {SpvOpImageSparseSampleDrefImplicitLod, SC_OP_SAMPLE, "cr"},
    {SpvOpImageSparseSampleDrefExplicitLod, SC_OP_SAMPLE, "cr"},
    {SpvOpImageSparseFetch, SC_OP_FETCH, "c"},
    {SpvOpImageSparseGather, SC_OP_GATHER, "cx"},
    {SpvOpImageSparseDrefGather, SC_OP_GATHER, "cr"},
    {SpvOpImageSparseRead, SC_OP_IMAGE_LOAD, "c"},
};

/* The operands that each bit of the image operands mask adds, from bit 0. `h` and `v` are the gradients. */
static const char *const optional_operands[] = {"b", "l", "hv", "o", "o", "o", "s", "x"};

enum { MAX_ARGS = 16 };

typedef struct {
    ScTexture *texture;
    const ScValue *args[MAX_ARGS];
    int count;
} Call;

static void add(ScBuilder *b, Call *call, char role, const ScValue *operand)
{
    ScTexture *texture = call->texture;
    static const char letters[] = "crblhvost";
    const ScValue **roles[] = {&texture->coordinate, &texture->reference, &texture->bias,
                               &texture->lod,        &texture->dx,        &texture->dy,
                               &texture->offset,     &texture->sample,    &texture->texel};
    operand = call->args[call->count++] = sc_visible(b, operand);
    const char *letter = strchr(letters, role);
    if (letter)
        *roles[letter - letters] = operand;
}

static int add_operands(ScBuilder *b, Call *call, const char *roles, int word)
{
    for (; *roles; roles++) {
        if (*roles == 'p')
            call->texture->is_projective = true;
        else
            add(b, call, *roles, sc_operand(b, word++));
    }
    return word;
}

static Call begin(ScBuilder *b, const ScValue *image)
{
    Call call = {.texture = SC_ALLOC(b, ScTexture, 1)};
    call.texture->type = image->type;
    add(b, &call, 'x', image);
    return call;
}

static const ScVariable *variable_behind(ScBuilder *b, const ScValue *image)
{
    const ScValue *at = image;
    while (at->op != SC_OP_LOAD && at->arg_count > 0)
        at = sc_resolve(at->args[0]);
    return at->variable ? at->variable : sc_variable_new(b, "", SC_VARIABLE_OPAQUE, image->type);
}

static ScValue *finish(ScBuilder *b, const Call *call, ScOp op, const ScType *type)
{
    ScValue *value = sc_emit(b, op, type, call->count, call->args);
    value->texture = call->texture;
    value->variable = variable_behind(b, call->args[0]);
    return value;
}

static const ScValue *translate_form(ScBuilder *b, const Form *form)
{
    int word = b->instruction->result ? 3 : 1;
    Call call = begin(b, sc_operand(b, word));
    word = add_operands(b, &call, form->operands, word + 1);
    const uint32_t mask = sc_word(b->instruction, word++);
    for (size_t bit = 0; bit < G_N_ELEMENTS(optional_operands); bit++)
        if (mask >> bit & 1)
            word = add_operands(b, &call, optional_operands[bit], word);

    const ScType *type = sc_type_of(b, b->instruction->type);
    if (type->kind != SC_TYPE_STRUCT)
        return finish(b, &call, form->op, type);
    /* A sparse lookup also gives a residency code, for which a component of the texel stands in. */
    const ScValue *texel = finish(b, &call, form->op, sc_type_part(type, 1));
    const ScValue *component = texel->type->element ? sc_extract(b, texel, sc_index(b, 0)) : texel;
    const ScValue *code = SC_EMIT(b, SC_OP_BITCAST, sc_type_part(type, 0), component);
    return SC_EMIT(b, SC_OP_CONSTRUCT, type, code, texel);
}

const ScValue *sc_translate_texture(ScBuilder *b)
{
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (forms[i].opcode == b->instruction->opcode)
            return translate_form(b, &forms[i]);
    return NULL;
}

const ScValue *sc_translate_image_atomic(ScBuilder *b, const ScInstruction *texel, const ScValue *const operands[2])
{
    Call call = begin(b, sc_load(b, sc_pointer_of(b, sc_word(texel, 3))));
    add(b, &call, 'c', sc_value_of(b, sc_word(texel, 4)));
    for (int i = 0; i < 2 && operands[i]; i++)
        add(b, &call, i ? 'x' : 't', operands[i]);
    return finish(b, &call, SC_OP_IMAGE_ATOMIC, sc_type_of(b, b->instruction->type));
}
