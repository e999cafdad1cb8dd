#include "parsers/shader/front_end.h"
#include "parsers/source/sniff.h"

#define NAME(name, text, class) text,
#define CLASS(name, text, class) SC_CLASS_##class,

const char *sc_op_name(ScOp op)
{
    static const char *const names[] = {SC_OPS(NAME)};
    return names[op];
}

ScOpClass sc_op_class(ScOp op)
{
    static const ScOpClass classes[] = {SC_OPS(CLASS)};
    return classes[op];
}

static bool is_readable(const ScSource *source, ScResult *outcome)
{
    if (source->language == SC_LANGUAGE_OPENCL_C || source->api == SC_API_OPENCL)
        sc_result_decline(outcome, "the built-in front end does not read OpenCL; malioc does");
    else if (source->stage > SC_STAGE_COMPUTE)
        sc_result_decline(outcome, "the built-in front end reads vertex, fragment and compute shaders, not %s shaders",
                          sc_stage_words[source->stage]);
    else if (source->stage == SC_STAGE_UNKNOWN && source->language != SC_LANGUAGE_SPIRV)
        sc_result_refuse(outcome, SC_STATUS_UNSUPPORTED, "the shader's stage is unknown");
    else
        return true;
    return false;
}

static void output_clear(ScFrontEndOutput *compiled)
{
    g_bytes_unref(compiled->spirv);
    g_free(compiled->preprocessed);
    g_clear_pointer(&compiled->lines, g_array_unref);
    g_ptr_array_unref(compiled->tile_names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScFrontEndOutput, output_clear)

static bool compile(const ScSource *source, ScFrontEndOutput *compiled, ScResult *outcome)
{
    switch (source->language) {
    case SC_LANGUAGE_SPIRV:
        return sc_accept_spirv(source, compiled, outcome);
    case SC_LANGUAGE_HLSL:
        return sc_compile_hlsl(source, compiled, outcome);
    default:
        return sc_compile_glsl(source, compiled, outcome);
    }
}

static char *digest_of(const ScSource *source, GBytes *spirv)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, g_bytes_get_data(spirv, NULL), (gssize)g_bytes_get_size(spirv));
    SC_EACH (const char, constant, source->spec_constants) {
        if (sc_spirv_has_constant(spirv, (uint32_t)g_ascii_strtoull(constant, NULL, 10)))
            g_checksum_update(sum, (const guchar *)constant, (gssize)strlen(constant) + 1);
    }
    return g_strdup(g_checksum_get_string(sum));
}

static ScGraph *build(const ScSource *source, bool is_brief, ScResult *outcome)
{
    g_auto(ScFrontEndOutput) compiled = {is_brief, .tile_names = sc_texts_new()};
    if (!is_readable(source, outcome) || !compile(source, &compiled, outcome))
        return NULL;
    ScGraph *graph = sc_graph_from_spirv(source, &compiled, outcome);
    if (graph && !is_brief) {
        graph->digest = digest_of(source, compiled.spirv);
        g_ptr_array_add(graph->memory, (char *)graph->digest);
    }
    return graph;
}

ScGraph *sc_graph_build(const ScSource *source, ScResult *outcome)
{
    return build(source, false, outcome);
}

ScGraph *sc_graph_build_briefly(const ScSource *source, ScResult *outcome)
{
    return build(source, true, outcome);
}

ScGraph *sc_graph_build_by_instruction(const ScSource *source)
{
    g_auto(ScFrontEndOutput) compiled = {.tile_names = sc_texts_new()};
    g_autoptr(ScResult) outcome = SC_NEW(ScResult);
    if (source->language != SC_LANGUAGE_SPIRV || !compile(source, &compiled, outcome))
        return NULL;
    for (guint i = 0; i < compiled.lines->len; i++) {
        if (g_array_index(compiled.lines, int, i) != SC_UNKNOWN)
            return NULL;
        g_array_index(compiled.lines, int, i) = (int)i + 1;
    }
    return sc_graph_from_spirv(source, &compiled, outcome);
}

ScSource *sc_source_translate(const ScSource *source, ScResult *outcome)
{
    g_auto(ScFrontEndOutput) compiled = {.tile_names = sc_texts_new()};
    if (!compile(source, &compiled, outcome))
        return NULL;
    ScSource *translated = sc_clone(source);
    g_bytes_unref(translated->code);
    translated->code = g_bytes_ref(compiled.spirv);
    translated->language = SC_LANGUAGE_SPIRV;
    g_ptr_array_set_size(translated->defines, 0);
    return translated;
}

void sc_graph_free(ScGraph *graph)
{
    if (!graph)
        return;
    g_ptr_array_unref(graph->values);
    g_ptr_array_unref(graph->variables);
    g_ptr_array_unref(graph->loops);
    g_ptr_array_unref(graph->loop_counts);
    g_ptr_array_unref(graph->memory);
    g_free(graph);
}

const ScType *sc_type_part(const ScType *type, int index)
{
    if (type->kind == SC_TYPE_STRUCT && type->length > 0)
        return type->members[CLAMP(index, 0, type->length - 1)].type;
    return type->element ? type->element : type;
}

const ScVariable *sc_variable_root(const ScVariable *variable)
{
    return variable->block ? variable->block : variable;
}

const ScValue *sc_value_origin(const ScValue *value)
{
    while (value->op == SC_OP_ASSIGN)
        value = value->args[0];
    return value;
}

bool sc_value_is_16_bit(const ScValue *value)
{
    return value->precision == SC_PRECISION_MEDIUM || (value->type->base != SC_BASE_NONE && value->type->bits <= 16);
}

bool sc_loop_contains(const ScLoop *loop, const ScLoop *inner)
{
    while (inner && inner->depth > loop->depth)
        inner = inner->parent;
    return inner == loop;
}

/* Constructs come in program order, so those around a loop come before it. */
bool sc_block_leaves_loop(const ScBlock *block)
{
    const ScValue *last = block->count > 0 ? block->values[block->count - 1] : NULL;
    return block->loop && last && last->op == SC_OP_EXIT &&
           (!last->target || last->target->id <= block->loop->value->id);
}

const ScLoop *sc_value_repeats_with(const ScValue *value)
{
    const ScLoop *loop = value->varies_with;
    for (const ScBlock *block = value->block; loop && block && block->loop == loop && block->owner != loop->value;
         block = block->owner->block) {
        if (block->owner->op == SC_OP_IF && sc_block_leaves_loop(block))
            return loop->parent;
    }
    return loop;
}

bool sc_loop_is_invariant(const ScLoop *loop, const ScValue *value)
{
    return !sc_loop_contains(loop, value->varies_with);
}
