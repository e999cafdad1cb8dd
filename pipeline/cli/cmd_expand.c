#include "pipeline/cli/cli.h"

#include "base/platform/system.h"
#include "parsers/shader/debug_lines.h"
#include "shadercost/graph.h"

static char *permutation;

// clang-format off
static const GOptionEntry flags[] = {
    {"permutation", 0, 0, G_OPTION_ARG_STRING, &permutation, "As results name it (default: the first)", "TEXT"},
    {0}};
// clang-format on

static ScExit run(const char *const *operands, GError **error)
{
    if (!operands[0] || operands[1] || g_file_test(operands[0], G_FILE_TEST_IS_DIR)) {
        sc_fail(error, "`expand` takes one shader file");
        return SC_EXIT_TOOL_FAILED;
    }
    g_autoptr(ScProject) project = sc_cli_open_sources(operands, error);
    if (!project || (permutation && !sc_cli_keep_permutation(project->plan, permutation, error)))
        return SC_EXIT_TOOL_FAILED;
    const ScCompileInput *input = project->plan->inputs->pdata[0];
    if (input->refusal) {
        const ScMessage *message = input->refusal->messages->len ? input->refusal->messages->pdata[0] : NULL;
        if (message && message->line > 0)
            sc_note("%s:%d: %s", message->path, message->line, message->text);
        else
            sc_note("%s: %s", input->shader, input->refusal->reason);
        return input->refusal->status == SC_STATUS_ERROR ? SC_EXIT_SHADERS_FAILED : SC_EXIT_TOOL_FAILED;
    }
    g_autoptr(ScResult) outcome = SC_NEW(ScResult);
    g_autoptr(ScSource) source = sc_language_is_translated(input->source->language)
                                     ? sc_source_translate(input->source, outcome)
                                     : sc_ref(input->source);
    if (!source) {
        sc_note("%s: %s; `run` gives the messages", input->shader, outcome->reason);
        return outcome->status == SC_STATUS_ERROR ? SC_EXIT_SHADERS_FAILED : SC_EXIT_TOOL_FAILED;
    }
    g_autofree char *defines = sc_texts_join(source->defines, " -D");
    if (*defines)
        sc_note("the compiler also gets -D%s", defines);
    /* A pipe or a file gets the module itself. */
    const bool is_for_reading = source->language == SC_LANGUAGE_SPIRV && sc_stream_is_terminal(stdout);
    g_autofree char *assembly = is_for_reading ? sc_spirv_disassemble(source->code) : NULL;
    g_autoptr(GString) code =
        assembly ? g_string_new(assembly)
                 : g_string_new_len(g_bytes_get_data(source->code, NULL), (gssize)g_bytes_get_size(source->code));
    return sc_cli_print_source(code, error) ? SC_EXIT_PASSED : SC_EXIT_TOOL_FAILED;
}

const ScCommand sc_command_expand = {
    .name = "expand",
    .operands = "SHADER",
    .summary = "Print a shader as the compiler gets it, with its includes in place",
    .examples = "  shadercost expand shaders/water.frag | malioc --core Mali-G76 --fragment -\n",
    .flag_sets = SC_FLAGS_CONFIG | SC_FLAGS_COMPILE,
    .flags = flags,
    .run = run,
};
