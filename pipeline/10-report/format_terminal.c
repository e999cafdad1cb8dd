/* The report for a person at a terminal. */
#include "pipeline/10-report/terminal/screen.h"

#include "pipeline/10-report/finding_counts.h"
#include "pipeline/10-report/terminal/terminal.h"
#include "shadercost/gate.h"

/* A sweep's report, unless it is --verbose. With what goes to stderr, it makes sixty. */
enum { SCREEN_LINES = 58 };

static void write_count(GString *out, size_t count, const char *what, const char *ending)
{
    if (count > 0)
        g_string_append_printf(out, "%s%zu %s%s", out->len ? ", " : "", count, what, ending);
}

static void write_summary(const ScResults *results, const ScStyle *style, GString *out)
{
    static const char *const verdicts[] = {"Passed", "Failed", "Incomplete"};
    g_autoptr(GString) counts = g_string_new(NULL);
    const size_t costed = sc_results_count(results, SC_STATUS_OK);
    g_autofree char *headline = results->check ? sc_check_headline(results) : sc_history_headline(results->history);
    if (headline)
        g_string_append(counts, headline);
    if (!results->check)
        write_count(counts, costed, costed == 1 ? "result costed" : "results costed", "");
    write_count(counts, sc_results_count(results, SC_STATUS_ERROR), "did not compile", "");
    write_count(counts, sc_results_count(results, SC_STATUS_UNSUPPORTED), "unsupported", "");
    write_count(counts, sc_results_count(results, SC_STATUS_FAILED), "failed in the compiler", "");
    write_count(counts, results->skipped->len, results->skipped->len == 1 ? "file skipped" : "files skipped", "");
    g_autofree char *findings = sc_finding_counts_text(results);
    /* A check's headline has counted them already. */
    if (*findings && results->check)
        g_string_append_printf(counts, " (findings: %s)", findings);
    else if (*findings)
        g_string_append_printf(counts, "%s%s", counts->len ? ", " : "", findings);

    const ScExit status = sc_results_exit(results);
    sc_paint(out, style, status == SC_EXIT_PASSED ? SC_COLOUR_GREEN : SC_COLOUR_RED, "%s", verdicts[status]);
    g_string_append_printf(out, "%s%s.\n", counts->len ? ": " : "", counts->str);
}

static void write_notes(const ScResults *results, const ScStyle *style, GString *out)
{
    SC_EACH (const char, note, results->notes)
        sc_paint(out, style, SC_COLOUR_PLAIN, "%s\n", note);
}

static void write_ending(const ScResults *results, const ScStyle *style, GString *out)
{
    if (sc_results_are_estimates(results))
        sc_paint(out, style, SC_COLOUR_DIM,
                 "These figures are estimates. For malioc's own, install Arm Performance Studio and use --compiler "
                 "malioc.\n");
    if (results->incomplete)
        sc_paint(out, style, SC_COLOUR_RED, "The run did not finish: %s\n", results->incomplete);
    write_summary(results, style, out);
}

static bool write_terminal(const ScResults *results, const ScStyle *style, GString *out, G_GNUC_UNUSED GError **error)
{
    /* Where a frame is ranked by its passes, that ranking is what was asked for. */
    guint frame_weight = 6;
    SC_EACH (const ScWorkload, workload, results->workloads)
        frame_weight = workload->passes->len > 0 ? 24 : frame_weight;
    const ScSection sections[] = {{sc_terminal_costs, 5},
                                  {sc_terminal_keywords, 4},
                                  {sc_terminal_changes, 1},
                                  {sc_terminal_history, 6},
                                  {sc_terminal_captures, frame_weight},
                                  {sc_terminal_hotspots, 5},
                                  {sc_terminal_findings, 7},
                                  {sc_terminal_problems, 5},
                                  {write_notes, 2}};
    g_autoptr(GString) ending = g_string_new(NULL);
    write_ending(results, style, ending);
    /* A check or a night shows all that fails it, and a capture by itself is shown whole. */
    if (style->verbose || results->check || results->history || results->results->len == 0) {
        for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
            sections[i].write(results, style, out);
    } else {
        const guint lines = SCREEN_LINES - MIN(sc_count_lines(ending->str), SCREEN_LINES / 3);
        sc_terminal_fit(results, style, sections, G_N_ELEMENTS(sections), lines, out);
    }
    g_string_append(out, ending->str);
    return true;
}

const ScFormat sc_format_terminal = {.name = "terminal", .write = write_terminal};
