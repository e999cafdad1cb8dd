/* SPIR-V as other compilers and optimisers write it. */
#include "tests/unit/check.h"
#include "tests/unit/parsers/shader/build.h"
#include "tests/unit/parsers/shader/verify.h"

/* libspirv.h defines this constant, and the library under test has it already. */
#define kDefaultMaxIdBound test_max_id_bound
#include <spirv-tools/libspirv.h>

/* `main` switches on x, with its cases out of order, and `sum` adds x a specialized number of times. Both use values
 * after the construct that made them. */
static const char module[] =
    "OpCapability Shader OpMemoryModel Logical GLSL450\n"
    "OpEntryPoint Fragment %sum \"sum\" %x %o OpEntryPoint Fragment %main \"main\" %x %o\n"
    "OpExecutionMode %sum OriginUpperLeft OpExecutionMode %main OriginUpperLeft OpSource GLSL 450\n"
    "OpDecorate %x Flat OpDecorate %x Location 0 OpDecorate %o Location 0 OpDecorate %half SpecId 7\n"
    "%void = OpTypeVoid %fn = OpTypeFunction %void %int = OpTypeInt 32 1 %bool = OpTypeBool\n"
    "%in = OpTypePointer Input %int %out = OpTypePointer Output %int\n"
    "%x = OpVariable %in Input %o = OpVariable %out Output\n"
    "%zero = OpConstant %int 0 %one = OpConstant %int 1 %ten = OpConstant %int 10\n"
    "%half = OpSpecConstant %int 2 %count = OpSpecConstantOp %int IAdd %half %half\n"
    "%main = OpFunction %void None %fn %top = OpLabel %v = OpLoad %int %x\n"
    "OpSelectionMerge %end None OpSwitch %v %default 2 %first 0 %last\n"
    "%default = OpLabel %a = OpPhi %int %one %top %ten %first OpBranch %last\n"
    "%last = OpLabel %b = OpPhi %int %zero %top %a %default %c = OpIAdd %int %b %v OpBranch %end\n"
    "%first = OpLabel OpBranch %default\n"
    "%end = OpLabel OpStore %o %c OpReturn OpFunctionEnd\n"
    "%sum = OpFunction %void None %fn %start = OpLabel %w = OpLoad %int %x OpBranch %loop\n"
    "%loop = OpLabel %i = OpPhi %int %zero %start %j %loop %s = OpPhi %int %zero %start %t %loop\n"
    "%t = OpIAdd %int %s %w %j = OpIAdd %int %i %one %more = OpSLessThan %bool %j %count\n"
    "OpLoopMerge %done %loop None OpBranchConditional %more %loop %done\n"
    "%done = OpLabel OpStore %o %t OpReturn OpFunctionEnd\n";

static ScSource *assemble(void)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_0);
    spv_binary binary = NULL;
    spvTextToBinary(context, module, strlen(module), &binary, NULL);
    ScSource *source = SC_NEW(ScSource);
    source->language = SC_LANGUAGE_SPIRV;
    source->code = binary ? g_bytes_new(binary->code, binary->wordCount * sizeof(uint32_t)) : g_bytes_new(NULL, 0);
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    return source;
}

/* The source's words, to be changed in place. */
static uint32_t *words_of(const ScSource *source, size_t *count)
{
    uint32_t *words = (uint32_t *)g_bytes_get_data(source->code, count);
    *count /= sizeof *words;
    return words;
}

TEST(main_is_the_default_entry_point)
{
    g_autoptr(ScSource) source = assemble();
    g_autoptr(ScGraph) graph = graph_of_source(source);
    REQUIRE(graph);
    CHECK(graph->stage == SC_STAGE_FRAGMENT && !graph->preprocessed);
    static const double outputs[] = {0, 2, 12, 4};
    for (int x = 0; x < 4; x++)
        CHECK_NEAR(graph_run(graph, x), outputs[x], 0);
}

TEST(specialization_constants_set_trip_counts)
{
    for (int half = 2; half <= 3; half++) {
        g_autoptr(ScSource) source = assemble();
        source->entry_point = g_strdup("sum");
        sc_texts_add(source->spec_constants, half == 2 ? "70=9" : "7=3");
        g_autoptr(ScGraph) graph = graph_of_source(source);
        REQUIRE(graph && graph->loops->len == 1);
        CHECK_INT(((const ScLoop *)graph->loops->pdata[0])->trip_count, 2 * half);
        CHECK_NEAR(graph_run(graph, 5), 10 * half, 0);
    }
}

TEST(wrong_settings_are_errors)
{
    g_autoptr(ScSource) source = assemble();
    sc_texts_add(source->spec_constants, "7=1.5");
    g_autofree char *wrong_type = outcome_of(source);
    CHECK_TEXT(wrong_type, "error; the specialization constant 7=1.5 does not suit its type in the shader");
    source->entry_point = g_strdup("blur");
    g_autofree char *wrong_name = outcome_of(source);
    CHECK_TEXT(wrong_name, "error; the module has no entry point \"blur\"; it has sum, main");
    source->stage = SC_STAGE_VERTEX;
    g_autofree char *wrong_stage = outcome_of(source);
    CHECK_TEXT(wrong_stage, "error; the module has no vertex entry point");
}

TEST(byte_order_and_source_language_do_not_matter)
{
    enum { OP_SOURCE = 3 << 16 | 3, SLANG = 11 };
    g_autoptr(ScSource) source = assemble();
    size_t count = 0;
    uint32_t *words = words_of(source, &count);
    for (size_t i = 0; i < count; i++) {
        if (words[i] == OP_SOURCE)
            words[i + 1] = SLANG;
        words[i] = GUINT32_SWAP_LE_BE(words[i]);
    }
    g_autofree char *outcome = outcome_of(source);
    CHECK_TEXT(outcome, "ok");
}

/* outcome_of() checks every graph that comes out. */
TEST(damaged_modules_give_a_sound_graph_or_a_refusal)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(ScSource) source = assemble();
    size_t count = 0;
    uint32_t *words = words_of(source, &count);
    int accepted = 0, refused = 0;
    for (int round = 0; round < 2000; round++) {
        const int at = g_rand_int_range(random, 0, (int)count);
        const uint32_t original = words[at];
        words[at] = round % 4 ? (uint32_t)g_rand_int_range(random, 0, 40) : original ^ 1U << round / 4 % 32;
        sc_set_text(&source->entry_point, round % 2 ? "sum" : NULL);
        g_autofree char *outcome = outcome_of(source);
        ++*(g_str_equal(outcome, "ok") ? &accepted : &refused);
        words[at] = original;
    }
    CHECK(accepted > 50 && refused > 1000);
}
