#include "pipeline/cli/describe.h"

static ScExit run(const char *const *operands, GError **error)
{
    static const char *const kinds[] = {"bash", "zsh", "fish", "man", NULL};
    static void (*const writers[])(GString *) = {sc_describe_for_bash, sc_describe_for_zsh, sc_describe_for_fish,
                                                 sc_describe_for_man};
    const int kind = operands[0] && !operands[1] ? sc_word_index(operands[0], kinds) : -1;
    if (kind < 0) {
        sc_fail(error, "`completion` takes one of bash, zsh, fish and man");
        return SC_EXIT_TOOL_FAILED;
    }
    g_autoptr(GString) out = g_string_new(NULL);
    writers[kind](out);
    return sc_cli_print(out, error) ? SC_EXIT_PASSED : SC_EXIT_TOOL_FAILED;
}

const ScCommand sc_command_completion = {
    .name = "completion",
    .operands = "bash|zsh|fish|man",
    .summary = "Print shell completion, or the man page",
    .examples = "  source <(shadercost completion bash)\n",
    .run = run,
};
