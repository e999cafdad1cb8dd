/* A rewrite is costed from a brief graph, and compared with a full one. So the two must agree on any one text. */
#include "tests/unit/pipeline/estimator/estimating.h"

#define ES3 "#version 310 es\nprecision highp float;\n"
#define BODY "in vec4 v; out vec4 o; void main() { o = v * v; }\n"

/* The status, and each variant's registers and total cycles. */
static char *cost_of(const ScSource *source, ScGraph *(*build)(const ScSource *, ScResult *))
{
    g_autoptr(ScResult) result = SC_NEW(ScResult);
    g_autoptr(ScGraph) graph = build(source, result);
    g_autoptr(ScEstimator) estimator = graph ? sc_estimator_new(graph) : NULL;
    if (estimator)
        sc_estimator_cost_briefly(estimator, sc_core_find("Mali-G78"), result);
    GString *text = g_string_new(sc_status_words[result->status]);
    SC_EACH (const ScVariant, variant, result->variants) {
        g_string_append_printf(text, " %d %d", variant->work_registers, variant->uniform_registers);
        for (guint i = 0; i < variant->total->cycles->len; i++)
            g_string_append_printf(text, " %g", sc_figure_at(variant->total->cycles, i)->value);
    }
    return g_string_free(text, false);
}

TEST(both_graphs_cost_the_same)
{
    static const struct {
        const char *name;
        ScStage stage;
        ScApi api;
        const char *status;
        const char *text;
    } cases[] = {
        {"a define from outside", SC_STAGE_FRAGMENT, SC_API_OPENGLES, "ok",
         ES3 "in vec4 v; out vec4 o; void main() { o = v; for (int i = 0; i < TAPS; i++) o = sin(o); }"},
        {"blocks of the default layout, one behind a macro", SC_STAGE_COMPUTE, SC_API_OPENGLES, "ok",
         "#version 430\n#define JOIN(a, b) a##b\nlayout(local_size_x = 8) in; uniform U { float k; vec3 far; };\n"
         "JOIN(buf, fer) B { float a, b, c, d; vec4 e[]; };\n"
         "void main() { e[gl_LocalInvocationIndex] = vec4(a, b, c, d) * k + far.xyzz; }"},
        {"a test of an extension that glslang lacks", SC_STAGE_FRAGMENT, SC_API_OPENGLES, "ok",
         ES3 "in vec4 v; out vec4 o; void main() { o = v;\n#ifdef GL_EXT_draw_buffers\no = sin(o);\n#endif\n}"},
        {"framebuffer fetch", SC_STAGE_FRAGMENT, SC_API_OPENGLES, "ok",
         "#version 300 es\n#extension GL_EXT_shader_framebuffer_fetch : require\nprecision mediump float;\n"
         "in vec4 v; inout vec4 o; void main() { o *= v; }"},
        {"a name that glslang keeps for an extension", SC_STAGE_FRAGMENT, SC_API_OPENGLES, "ok",
         ES3 "in vec4 v; out vec4 o; float average(vec4 c) { return dot(c, vec4(0.25)); }\n"
             "void main() { o = vec4(average(v)); }"},
        {"desktop GLSL with no version", SC_STAGE_VERTEX, SC_API_OPENGLES, "ok",
         "void main() { gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; }"},
        {"ftransform()", SC_STAGE_VERTEX, SC_API_OPENGLES, "ok",
         "#version 120\nvoid main() { gl_Position = ftransform ( ); }"},
        {"ftransform() in a define", SC_STAGE_VERTEX, SC_API_OPENGLES, "ok",
         "#version 120\nvoid main() { gl_Position = POSITION; }"},
        {"Vulkan with no locations", SC_STAGE_FRAGMENT, SC_API_VULKAN, "ok", "#version 450\n" BODY},
        {"a test of the version", SC_STAGE_FRAGMENT, SC_API_OPENGLES, "ok",
         ES3 "#if defined(__VERSION__) && __VERSION__ > 300\n" BODY "#endif\n"},
        {"a type error", SC_STAGE_FRAGMENT, SC_API_OPENGLES, "error", ES3 "out vec4 o; void main() { o = 1; }"},
        {"an include that is left", SC_STAGE_FRAGMENT, SC_API_OPENGLES, "error",
         ES3 "#extension GL_GOOGLE_include_directive : require\n# /* */ inc\\\nlude \"absent.glsl\"\n" BODY},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_row(cases[i].name);
        g_autoptr(ScSource) source = sc_source_from_text(cases[i].text, cases[i].stage, cases[i].api);
        sc_texts_add(source->defines, "TAPS=3");
        if (strstr(cases[i].text, "POSITION"))
            sc_texts_add(source->defines, "POSITION=ftransform()");
        g_autofree char *full = cost_of(source, sc_graph_build);
        g_autofree char *brief = cost_of(source, sc_graph_build_briefly);
        CHECK(g_str_has_prefix(full, cases[i].status));
        CHECK_TEXT(brief, full);
    }
}
