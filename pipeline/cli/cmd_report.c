#include "pipeline/cli/cli.h"

static ScExit run(const char *const *operands, GError **error)
{
    if (!operands[0] || operands[1]) {
        sc_fail(error, "`report` takes one results file; `merge` joins shards");
        return SC_EXIT_TOOL_FAILED;
    }
    g_autoptr(ScResults) results = sc_results_read(operands[0], error);
    return results ? sc_cli_report(results, error) : SC_EXIT_TOOL_FAILED;
}

const ScCommand sc_command_report = {
    .name = "report",
    .operands = "RESULTS",
    .summary = "Show a results file in any format",
    .examples = "  shadercost report results.json --format html --output report.html\n",
    .flag_sets = SC_FLAGS_OUTPUT,
    .run = run,
};
