/* What the graph says of values and variables. */
#include "tests/unit/check.h"
#include "tests/unit/parsers/shader/build.h"

TEST(a_small_shader_in_full)
{
    g_autoptr(ScGraph) graph = graph_of("precision mediump float;\n"
                                        "uniform sampler2D image; uniform highp float step;\n"
                                        "varying highp vec2 uv;\n"
                                        "void main() {\n"
                                        "    vec4 sum = vec4(0.0);\n"
                                        "    for (int i = 0; i < 3; i++)\n"
                                        "        sum += texture2D(image, uv * step);\n"
                                        "    gl_FragColor = sum;\n"
                                        "}\n",
                                        SC_STAGE_FRAGMENT, SC_API_OPENGLES);
    REQUIRE(graph);
    g_autofree char *dump = sc_graph_dump(graph);
    CHECK_TEXT(dump, "%4 = assign vec4 `sum` 0,0,0,0 [mediump constant] @5\n"
                     "%5 = assign int `i` 0 [mediump constant] @6\n"
                     "%6 = loop trips=3\n"
                     "  %7 = loop_phi vec4 `sum` %4 %19 of %6 [mediump per-thread] @6\n"
                     "  %8 = loop_phi int `i` %5 %21 of %6 [mediump uniform] @6\n"
                     "  %9 = lt bool %8 3 [mediump uniform] @6\n"
                     "  %10 = if %9\n"
                     "    exit of %10\n"
                     "  else\n"
                     "    exit of %6\n"
                     "  %13 = load opaque `image` [mediump uniform] @7\n"
                     "  %14 = load vec2 `uv` [per-thread] @7\n"
                     "  %15 = load float `step` [uniform] @7\n"
                     "  %16 = mul vec2 %14 %15 [per-thread] @7\n"
                     "  %17 = sample vec4 `image` %13 %16 [mediump per-thread] @7\n"
                     "  %18 = add vec4 %7 %17 [mediump per-thread] @7\n"
                     "  %19 = assign vec4 `sum` %18 [mediump per-thread] @7\n"
                     "  %20 = add int %8 1 [mediump uniform] @6\n"
                     "  %21 = assign int `i` %20 [mediump uniform] @6\n"
                     "  repeat of %6\n"
                     "%23 = phi vec4 `sum` %7 of %6 [mediump per-thread] @6\n"
                     "%24 = assign vec4 `gl_FragColor` %23 [mediump per-thread] @8\n"
                     "output `gl_FragColor` %24 @8\n"
                     "exit\n");
}

static const char declarations[] = "#version 310 es\n"
                                   "precision highp float; layout(early_fragment_tests) in;\n"
                                   "uniform Scene { vec3 sun;\n"
                                   "    mediump vec4 tints[4]; };\n"
                                   "layout(location = 3) flat in int which; in mediump vec2 uv,\n"
                                   "    other;\n"
                                   "out vec4 colour;\n"
                                   "mediump float shade(\n"
                                   "    lowp float level) {\n"
                                   "    float t;\n"
                                   "    t = sqrt(level);\n"
                                   "    return t; }\n"
                                   "void main() {\n"
                                   "    float t = shade(uv.x);\n"
                                   "    colour = tints[2] * shade(t) + tints[which].y;\n"
                                   "    colour.a = gl_FragCoord.z; }\n";

TEST(variables_have_kinds_lines_and_precision)
{
    static const struct {
        const char *name;
        ScVariableKind kind;
        int line;
        ScPrecision precision;
    } cases[] = {
        {"sun", SC_VARIABLE_UNIFORM, 3, SC_PRECISION_HIGH},
        {"tints", SC_VARIABLE_UNIFORM, 4, SC_PRECISION_MEDIUM},
        {"other", SC_VARIABLE_INPUT, 6, SC_PRECISION_MEDIUM},
        {"colour", SC_VARIABLE_OUTPUT, 7, SC_PRECISION_HIGH},
        {"shade", SC_VARIABLE_RESULT, 8, SC_PRECISION_MEDIUM},
        {"level", SC_VARIABLE_PARAMETER, 9, SC_PRECISION_MEDIUM},
        {"gl_FragCoord", SC_VARIABLE_INPUT, SC_UNKNOWN, SC_PRECISION_HIGH},
    };
    g_autoptr(ScGraph) graph = graph_of(declarations, SC_STAGE_FRAGMENT, SC_API_OPENGLES);
    REQUIRE(graph);
    CHECK(graph->has_early_fragment_tests && graph->has_precision);
    CHECK_INT(graph_value(graph, SC_OP_ASSIGN, "t")->variable->line, 10);
    CHECK_INT(graph_variable(graph, "t")->line, 14);
    CHECK_INT(graph_variable(graph, "gl_FragCoord")->builtin, SC_BUILTIN_FRAG_COORD);
    CHECK(graph_variable(graph, "which")->is_flat && graph_variable(graph, "which")->location == 3);
    CHECK(graph_variable(graph, "uv")->location > 3 && graph_variable(graph, "other")->location > 3);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_row(cases[i].name);
        const ScVariable *variable = graph_variable(graph, cases[i].name);
        REQUIRE(variable);
        CHECK_INT(variable->kind, cases[i].kind);
        CHECK_INT(variable->line, cases[i].line);
        CHECK_INT(variable->precision, cases[i].precision);
    }
}

TEST(values_know_their_call_and_their_place_in_a_block)
{
    g_autoptr(ScGraph) graph = graph_of(declarations, SC_STAGE_FRAGMENT, SC_API_OPENGLES);
    REQUIRE(graph);
    const ScValue *root = graph_value(graph, SC_OP_SQRT, NULL);
    CHECK_INT(root->line, 11);
    CHECK_TEXT(root->call->function, "shade");
    CHECK_INT(root->call->line, 15);
    CHECK_TEXT(root->call->caller->function, "main");
    CHECK_INT(graph_value(graph, SC_OP_MUL, NULL)->args[0]->offset, 16 + 2 * 16);
    const ScValue *indexed = graph_value(graph, SC_OP_LOAD, "tints");
    CHECK(indexed->path_length == 3 && indexed->uniformity == SC_PER_THREAD);
    CHECK_INT(indexed->offset, 16 + 4);
    CHECK_TEXT(sc_variable_root(indexed->variable)->name, "Scene");
}

TEST(an_operation_has_the_highest_precision_of_its_operands)
{
    static const struct {
        const char *product;
        ScPrecision precision;
    } cases[] = {
        {"m * m", SC_PRECISION_MEDIUM},
        {"m * h", SC_PRECISION_HIGH},
        {"vec3(h.x) * m", SC_PRECISION_HIGH},
        {"vec3(m.x) * vec3(m.y)", SC_PRECISION_MEDIUM},
        {"max(vec3(h.x), m) * m", SC_PRECISION_HIGH},
        {"vec3(h.x > 0.0) * m", SC_PRECISION_MEDIUM},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_row(cases[i].product);
        g_autofree char *text = g_strdup_printf("attribute vec3 h; attribute mediump vec3 m;\n"
                                                "void main() { gl_Position.xyz = %s; }",
                                                cases[i].product);
        g_autoptr(ScGraph) graph = graph_of(text, SC_STAGE_VERTEX, SC_API_OPENGLES);
        REQUIRE(graph);
        CHECK_INT(graph_value(graph, SC_OP_MUL, NULL)->precision, cases[i].precision);
    }
}

TEST(a_branch_on_a_flag_has_its_own_line)
{
    g_autoptr(ScGraph) graph = graph_of("uniform bool flip; attribute vec4 p; void main() {\n"
                                        "    gl_Position = p;\n"
                                        "\n"
                                        "    if (flip)\n"
                                        "        gl_Position = -p;\n"
                                        "}\n",
                                        SC_STAGE_VERTEX, SC_API_OPENGLES);
    REQUIRE(graph);
    CHECK_INT(graph_value(graph, SC_OP_IF, NULL)->line, 4);
    CHECK_INT(graph_value(graph, SC_OP_LOAD, "flip")->line, 4);
}

TEST(texture_operands_have_roles)
{
    g_autoptr(ScGraph) graph = graph_of(
        "#version 450\n"
        "layout(binding = 0) uniform texture2DArray depths; layout(binding = 1) uniform samplerShadow compare;\n"
        "layout(binding = 2) uniform mediump sampler3D volume;\n"
        "layout(location = 0) in vec4 p; layout(location = 0) out vec4 o;\n"
        "void main() { o = texelFetch(volume, ivec3(p), 2) *\n"
        "    textureGradOffset(sampler2DArrayShadow(depths, compare), p, p.xy, p.zw, ivec2(1, 2)); }\n",
        SC_STAGE_FRAGMENT, SC_API_VULKAN);
    REQUIRE(graph);
    const ScValue *sample = graph_value(graph, SC_OP_SAMPLE, "depths"),
                  *fetch = graph_value(graph, SC_OP_FETCH, "volume");
    REQUIRE(sample && fetch);
    const ScTexture *shadow = sample->texture;
    CHECK(shadow->type->is_shadow && shadow->type->is_arrayed && shadow->type->dimension == SC_DIM_2D);
    CHECK(shadow->reference && !shadow->lod && !shadow->bias);
    CHECK(shadow->dx->swizzle[0] == 0 && shadow->dy->swizzle[0] == 2 && shadow->offset->constant[1] == 2);
    CHECK(fetch->texture->type->dimension == SC_DIM_3D && fetch->texture->lod->constant[0] == 2);
    CHECK(sc_value_is_16_bit(fetch) && !sc_value_is_16_bit(shadow->coordinate));
}

TEST(compute_memory)
{
    g_autoptr(ScGraph) graph = graph_of(
        "#version 310 es\n"
        "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
        "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require\n"
        "layout(local_size_x = 8, local_size_y = 4) in; layout(binding = 2) uniform atomic_uint count;\n"
        "readonly buffer In { float scale; }; buffer Out { uint hits; float sums[]; }; shared float tile[8];\n"
        "layout(r32ui) uniform highp uimage2D bins;\n"
        "void main() { float16_t h = float16_t(scale); tile[gl_LocalInvocationID.x] = subgroupAdd(float(h * h));\n"
        "    barrier(); sums[atomicCounterIncrement(count)] = tile[0]; atomicAdd(hits, 1u);\n"
        "    imageStore(bins, ivec2(0), uvec4(hits)); }\n",
        SC_STAGE_COMPUTE, SC_API_OPENGLES);
    REQUIRE(graph);
    CHECK(graph->workgroup_size[0] == 8 && graph->workgroup_size[1] == 4 && graph->workgroup_size[2] == 1);
    CHECK(sc_value_is_16_bit(graph_value(graph, SC_OP_MUL, NULL)));
    CHECK_INT(graph_value(graph, SC_OP_LOAD, "scale")->uniformity, SC_UNIFORM);
    CHECK_INT(graph_value(graph, SC_OP_LOAD, "hits")->uniformity, SC_PER_THREAD);
    CHECK_INT(graph_value(graph, SC_OP_STORE, "tile")->variable->kind, SC_VARIABLE_SHARED);
    CHECK_INT(graph_value(graph, SC_OP_STORE, "sums")->offset, 4);
    CHECK(graph_value(graph, SC_OP_ATOMIC, "count") && graph_value(graph, SC_OP_ATOMIC, "hits"));
    CHECK(graph_value(graph, SC_OP_SUBGROUP_REDUCE, NULL) && graph_value(graph, SC_OP_BARRIER, NULL));
    CHECK(graph_value(graph, SC_OP_IMAGE_STORE, "bins")->texture->texel);
}

TEST(folding_wraps_and_refuses_what_is_undefined)
{
    static const struct {
        ScOp op;
        ScBase base;
        double args[3], result;
    } cases[] = {
        {SC_OP_ADD, SC_BASE_INT, {2147483647, 1}, -2147483648.0},
        {SC_OP_SUB, SC_BASE_UINT, {0, 1}, 4294967295.0},
        {SC_OP_MUL, SC_BASE_UINT, {4294967295.0, 4294967295.0}, 1},
        {SC_OP_DIV, SC_BASE_INT, {-7, 2}, -3},
        {SC_OP_SHIFT_RIGHT, SC_BASE_INT, {-8, 1}, -4},
        {SC_OP_NOT, SC_BASE_BOOL, {1}, 0},
        {SC_OP_ADD, SC_BASE_FLOAT, {16777216, 1}, 16777216},
        {SC_OP_DIV, SC_BASE_INT, {1, 0}, NAN},
        {SC_OP_SHIFT_LEFT, SC_BASE_INT, {1, 32}, NAN},
        {SC_OP_SQRT, SC_BASE_FLOAT, {-1}, NAN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_row(sc_op_name(cases[i].op));
        double result = 0;
        const bool is_folded =
            sc_op_fold(cases[i].op, &(ScType){.base = cases[i].base, .bits = 32}, cases[i].args, &result);
        CHECK(isnan(cases[i].result) ? !is_folded : is_folded && result == cases[i].result);
    }
}
