/* The graph as text, such as `%7 = mul vec4 %5 2 [mediump per-thread] @12`. Constants are written where they are used.
 */
#include "shadercost/graph.h"

static void write_type(GString *out, const ScType *type)
{
    static const char *const scalars[] = {"?", "bool", "int", "uint", "float"};
    static const char *const prefixes[] = {"?", "b", "i", "u", ""};
    static const char *const others[] = {
        [SC_TYPE_VOID] = "void", [SC_TYPE_STRUCT] = "struct", [SC_TYPE_OPAQUE] = "opaque"};
    if (type->kind == SC_TYPE_ARRAY) {
        write_type(out, type->element);
        g_string_append_printf(out, "[%d]", type->length);
        return;
    }
    if (type->kind == SC_TYPE_SCALAR)
        g_string_append(out, scalars[type->base]);
    else if (type->kind == SC_TYPE_VECTOR)
        g_string_append_printf(out, "%svec%d", prefixes[type->base], type->length);
    else if (type->kind == SC_TYPE_MATRIX)
        g_string_append_printf(out, "mat%dx%d", type->length, type->element->length);
    else
        g_string_append(out, others[type->kind]);
    if (type->base != SC_BASE_NONE && type->bits != 32)
        g_string_append_printf(out, ".%d", type->bits);
}

static void write_argument(GString *out, const ScValue *value)
{
    if (value->block) {
        g_string_append_printf(out, " %%%d", value->id);
        return;
    }
    if (value->op == SC_OP_UNDEFINED || value->type->kind > SC_TYPE_VECTOR) {
        g_string_append_printf(out, " %s", sc_op_name(value->op));
        return;
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (int i = 0; i < value->type->length; i++)
        g_string_append_printf(out, "%c%s", i ? ',' : ' ',
                               g_ascii_formatd(digits, sizeof digits, "%g", value->constant[i]));
}

static void write_details(GString *out, const ScValue *value)
{
    if (value->op == SC_OP_SWIZZLE) {
        g_string_append(out, " .");
        for (int i = 0; i < MIN(value->type->length, 4); i++)
            g_string_append_printf(out, "%d", value->swizzle[i]);
    }
    if (value->target)
        g_string_append_printf(out, " of %%%d", value->target->id);
    if (value->offset != SC_UNKNOWN)
        g_string_append_printf(out, " +%d", value->offset);
    if (value->loop && value->loop->trip_count != SC_UNKNOWN)
        g_string_append_printf(out, " trips%s%d", value->loop->has_other_exits ? "<=" : "=", value->loop->trip_count);
    if (value->type->kind != SC_TYPE_VOID) {
        static const char *const uniformities[] = {"constant", "uniform", "per-thread"};
        g_string_append_printf(out, " [%s%s%s]", value->precision == SC_PRECISION_MEDIUM ? "mediump " : "",
                               uniformities[value->uniformity], value->is_live ? "" : " dead");
    }
    if (value->line != SC_UNKNOWN && sc_op_class(value->op) != SC_CLASS_CONTROL)
        g_string_append_printf(out, " @%d", value->line);
}

static void write_block(GString *out, const ScBlock *block, int indent)
{
    for (int i = 0; i < block->count; i++) {
        const ScValue *value = block->values[i];
        g_string_append_printf(out, "%*s", indent, "");
        if (value->type->kind != SC_TYPE_VOID || value->body)
            g_string_append_printf(out, "%%%d = ", value->id);
        g_string_append(out, sc_op_name(value->op));
        if (value->type->kind != SC_TYPE_VOID)
            write_type(g_string_append_c(out, ' '), value->type);
        if (value->variable)
            g_string_append_printf(out, " `%s`", value->variable->name);
        for (int arg = 0; arg < value->arg_count; arg++)
            write_argument(out, value->args[arg]);
        write_details(out, value);
        g_string_append_c(out, '\n');
        if (value->body)
            write_block(out, value->body, indent + 2);
        if (value->otherwise) {
            g_string_append_printf(out, "%*selse\n", indent, "");
            write_block(out, value->otherwise, indent + 2);
        }
    }
}

char *sc_graph_dump(const ScGraph *graph)
{
    GString *out = g_string_new("");
    write_block(out, graph->body, 0);
    return g_string_free(out, false);
}
