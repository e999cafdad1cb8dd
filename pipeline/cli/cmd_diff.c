#include "pipeline/cli/cli.h"

#include "shadercost/check.h"

static ScExit run(const char *const *operands, GError **error)
{
    if (!operands[0] || !operands[1] || operands[2]) {
        sc_fail(error, "`diff` takes two results files, the old one first");
        return SC_EXIT_TOOL_FAILED;
    }
    g_autoptr(ScTree) tree = sc_tree_new();
    g_autoptr(ScConfig) config = sc_cli_config(tree, error);
    g_autoptr(ScResults) results = config ? sc_check_files(operands[0], operands[1], config->gate, error) : NULL;
    return results ? sc_cli_report(results, error) : SC_EXIT_TOOL_FAILED;
}

const ScCommand sc_command_diff = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "Compare two results files",
    .examples = "  shadercost diff monday.json tuesday.json\n",
    .flag_sets = SC_FLAGS_CONFIG | SC_FLAGS_OUTPUT,
    .run = run,
};
