/* What is accepted, what is adjusted and what is refused. */
#include "tests/unit/check.h"
#include "tests/unit/parsers/shader/build.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define MEDIUMP "precision mediump float;\n"
#define ES3 "#version 300 es\n"
#define REQUIRES(name) "#extension GL_" name " : require\n"
#define WHITE "void main() { gl_FragColor = vec4(1.0); }\n"

typedef struct {
    const char *name;
    const char *text;
    const char *outcome; /* all of it if it is "ok", else a part */
} Case;

static void check_cases(const Case *cases, size_t count, ScStage stage, ScApi api)
{
    for (size_t i = 0; i < count; i++) {
        test_row(cases[i].name);
        g_autoptr(ScSource) source = sc_source_from_text(cases[i].text, stage, api);
        g_autofree char *outcome = outcome_of(source);
        if (g_str_equal(cases[i].outcome, "ok"))
            CHECK_TEXT(outcome, "ok");
        else
            CHECK_HAS(outcome, cases[i].outcome);
    }
}

TEST(opengl_fragment_shaders)
{
    static const Case cases[] = {
        {"no version", WHITE, "ok"},
        {"words that later versions reserve",
         MEDIUMP "void main() { float texture = 1.0, sample = 2.0, buffer = 3.0, layout = 4.0;\n"
                 "gl_FragColor = vec4(texture, sample, buffer, layout); }",
         "ok"},
        {"macros keep their meaning",
         "#if !defined(__VERSION__) || __VERSION__ != 100 || !GL_ES || defined VULKAN\n#error wrong\n#endif\n" WHITE,
         "ok"},
        {"1.00 extensions",
         REQUIRES("OES_standard_derivatives") REQUIRES("EXT_shader_texture_lod") REQUIRES("EXT_frag_depth")
             REQUIRES("EXT_draw_buffers") REQUIRES("EXT_shadow_samplers") REQUIRES("OES_EGL_image_external") MEDIUMP
         "uniform lowp sampler2DShadow s; uniform samplerExternalOES e; uniform sampler2D t; varying vec3 v;\n"
         "void main() { gl_FragData[1] = shadow2DEXT(s, v) * texture2D(e, v.xy) + texture2DLodEXT(t, v.xy, 1.0);\n"
         "gl_FragDepthEXT = fwidth(v.x); }",
         "ok"},
        {"YUV",
         ES3 REQUIRES("EXT_YUV_target") MEDIUMP
         "uniform __samplerExternal2DY2YEXT t; layout(yuv) out vec4 o;\n"
         "void main() { vec3 yuv = texture(t, vec2(0)).xyz; o.xyz = rgb_2_yuv(yuv_2_rgb(yuv, itu_601), itu_709); }",
         "ok"},
        {"desktop",
         "#version 120\nuniform sampler2D t; void main() { gl_FragColor = texture2D(t, gl_TexCoord[0].xy) * 2; }",
         "ok"},
        {"desktop with no version", "varying vec4 v; void main() { gl_FragColor = v * 2; }",
         "ok; with no #version it is not valid ESSL 1.00, so it was read as desktop GLSL 120"},
        {"ESSL with no version gets no second try", MEDIUMP "void main() { float f = 1; }",
         "error; the shader did not compile; 2: '='"},
        {"nor does a stated version", "#version 100\nvoid main() { float f; }",
         "error; the shader did not compile; 2: 'float' : type requires"},
        {"3.00 has no 1.00 names", ES3 WHITE, "error; the shader did not compile; 2: 'gl_FragColor' : undeclared"},
        {"1.00 has no 3.00 features", "#version 100\nvoid main() { int i = 3 % 2; }",
         "error; the shader did not compile; 2: '%'"},
        {"continued lines", "#define A \\\n 1.0\n" MEDIUMP "void main() { gl_FragColor = vec4(A); }",
         "ok; lines that end in a backslash were joined"},
        {"keep later numbers", "#version 100\n#define A \\\n 1.0\nvoid main() { nothing; }",
         "; 4: 'nothing' : undeclared"},
        {"#error", ES3 "\n#error no lights\n", "error; the shader did not compile; 3: '#error' : no lights"},
        {"no main", ES3 "void f() {}",
         "error; the shader did not compile; -1: Linking fragment stage: Missing entry point"},
        {"empty", "", "error"},
        {"recursion", ES3 "void f() { f(); } void main() { f(); }", "error"},
        {"fetch without its extension", ES3 MEDIUMP "inout vec4 c; void main() {}",
         "error; the shader did not compile; 3: "},
        {"fetch enabled in an inactive branch",
         "#version 100\n#if 0\n" REQUIRES(
             "ARM_shader_framebuffer_fetch") "#endif\n"
                                             "void main() { gl_FragColor = gl_LastFragColorARM; }",
         "; 5: 'gl_LastFragColorARM' : undeclared"},
        {"an extension that glslang lacks", ES3 REQUIRES("XYZ_new_thing") "void main() {}",
         "unsupported; the shader uses GL_XYZ_new_thing"},
        {"which is only enabled", ES3 "#extension GL_XYZ_new_thing : enable\nvoid main() {}",
         "ok; 2: '#extension' : extension not supported"},
        {"bindless", "#version 450\n" REQUIRES("ARB_bindless_texture") "void main() {}",
         "unsupported; glslang cannot translate"},
    };
    check_cases(cases, G_N_ELEMENTS(cases), SC_STAGE_FRAGMENT, SC_API_OPENGLES);
}

TEST(other_stages_and_vulkan)
{
    static const Case vertex[] = {
        {"multiview",
         ES3 REQUIRES("OVR_multiview2") "layout(num_views = 2) in; uniform mat4 m[2]; in vec4 p;\n"
                                        "void main() { gl_Position = m[gl_ViewID_OVR] * p; }",
         "ok"},
        {"ftransform", "#version 110\nvoid main() { gl_Position = ftransform(); }", "ok"},
    };
    static const Case vulkan[] = {
        {"VULKAN is defined",
         "#version 310 es\n#ifndef VULKAN\n#error wrong\n#endif\nvoid main() { gl_Position = vec4(gl_VertexIndex); }",
         "ok"},
        {"no locations", "#version 450\nin vec4 p; void main() { gl_Position = p; }", "ok; the locations and bindings"},
        {"escapes in a string",
         "#version 450\n" REQUIRES(
             "EXT_debug_printf") "void main() { debugPrintfEXT(\"a\\t\\\"%d\\\" \\\\\", 1); /* \"\\*/\n"
                                 "debugPrintfEXT(\"\\n\"); gl_Position = vec4(0); }",
         "ok"},
        {"loose uniform", "#version 450\nuniform vec4 p; void main() { gl_Position = p; }",
         "error; the shader did not compile; 2: "},
        {"buffer reference",
         "#version 450\n" REQUIRES("EXT_buffer_reference") "layout(buffer_reference) buffer R { vec4 p[]; };\n"
                                                           "layout(push_constant) uniform P { R r; }; void main() { R "
                                                           "q = r; gl_Position = q.p[gl_VertexIndex]; }",
         "ok"},
    };
    static const Case compute[] = {
        {"no version", "void main() {}", "error; the shader did not compile; 1: a compute shader needs"}};
    static const Case geometry[] = {
        {"geometry", "#version 320 es\nvoid main() {}", "unsupported; the built-in front end reads"}};
    check_cases(vertex, G_N_ELEMENTS(vertex), SC_STAGE_VERTEX, SC_API_OPENGLES);
    check_cases(vulkan, G_N_ELEMENTS(vulkan), SC_STAGE_VERTEX, SC_API_VULKAN);
    check_cases(compute, G_N_ELEMENTS(compute), SC_STAGE_COMPUTE, SC_API_OPENGLES);
    check_cases(geometry, G_N_ELEMENTS(geometry), SC_STAGE_GEOMETRY, SC_API_OPENGLES);
}

TEST(tile_memory_is_read_through_every_extension)
{
    static const struct {
        const char *text, *variable;
        ScPrecision precision;
    } cases[] = {
        {ES3 REQUIRES("EXT_shader_framebuffer_fetch") MEDIUMP
         "layout(location = 0) inout vec4 c;\n"
         "void dim(inout vec4 x) { x *= 0.5; } void main() { dim(c); }",
         "c", SC_PRECISION_MEDIUM},
        {ES3 REQUIRES(
             "EXT_shader_framebuffer_fetch_non_coherent") "layout(noncoherent, location = 0) inout highp vec4 c;\n"
                                                          "void main() { c *= 0.5; }",
         "c", SC_PRECISION_HIGH},
        {"#ifdef GL_EXT_shader_framebuffer_fetch\n" REQUIRES(
             "EXT_shader_framebuffer_fetch") "#endif\n"
                                             "void main() { gl_FragColor = gl_LastFragData[0] * 0.5; }",
         "gl_LastFragData", SC_PRECISION_MEDIUM},
        {REQUIRES("ARM_shader_framebuffer_fetch") "highp vec4 gl_LastFragColorARM;\n"
                                                  "void main() { gl_FragColor = gl_LastFragColorARM * 0.5; }",
         "gl_LastFragColorARM", SC_PRECISION_HIGH},
        {REQUIRES(
             "ARM_shader_framebuffer_fetch_depth_stencil") "void main() { gl_FragColor = vec4(gl_LastFragDepthARM); }",
         "gl_LastFragDepthARM", SC_PRECISION_HIGH},
        {ES3 REQUIRES("EXT_shader_pixel_local_storage") MEDIUMP "__pixel_localEXT G { layout(rgba8) vec4 albedo; } g;\n"
                                                                "void main() { g.albedo *= 0.5; }",
         "albedo", SC_PRECISION_MEDIUM},
        {ES3 REQUIRES("EXT_shader_pixel_local_storage") "layout(r32f) __pixel_local_inEXT G { highp float depth; };\n"
                                                        "out lowp float o; void main() { o = depth; }",
         "depth", SC_PRECISION_HIGH},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_row(cases[i].text);
        g_autoptr(ScGraph) graph = graph_of(cases[i].text, SC_STAGE_FRAGMENT, SC_API_OPENGLES);
        const ScValue *load = graph ? graph_value(graph, SC_OP_LOAD, cases[i].variable) : NULL;
        CHECK(load && load->is_live && load->variable->kind == SC_VARIABLE_TILE &&
              load->precision == cases[i].precision);
    }
}

TEST(defines_reach_the_shader_and_move_no_line)
{
    g_autoptr(ScSource) source =
        sc_source_from_text(ES3 "#if TAPS == 3 && FAST\nTAPS;\n#endif\n", SC_STAGE_VERTEX, SC_API_OPENGLES);
    sc_texts_add(source->defines, "FAST=1");
    sc_texts_add(source->defines, "TAPS=3");
    g_autofree char *outcome = outcome_of(source);
    CHECK_HAS(outcome, "; 3: syntax error, unexpected INTCONSTANT");
}

TEST(the_front_end_reads_no_file)
{
    g_autofree char *path = NULL;
    const int file = g_file_open_tmp(NULL, &path, NULL);
    REQUIRE(file >= 0 && close(file) == 0 && g_file_set_contents(path, "void main() {}\n", -1, NULL));
    static const char *const directives[] = {"#include", "# /**/ include", "#inc\\\nlude"};
    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
        test_row(directives[i]);
        g_autofree char *text = g_strdup_printf(
            ES3 REQUIRES("GOOGLE_include_directive") "%s \"../../../../../../../../../..%s\"\n", directives[i], path);
        g_autoptr(ScSource) source = sc_source_from_text(text, SC_STAGE_VERTEX, SC_API_OPENGLES);
        g_autofree char *outcome = outcome_of(source);
        CHECK_HAS(outcome, "error; the shader did not compile; 3: '#error'");
    }
    g_unlink(path);
}
