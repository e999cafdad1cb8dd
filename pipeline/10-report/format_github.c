/* For GitHub Actions: workflow commands that annotate the source, and the step's summary. Every line is one command of
 * ours, so no name or message can start another. */
#include "base/files/files.h"
#include "pipeline/10-report/review/remarks.h"
#include "pipeline/10-report/review/summary.h"
#include "shadercost/report.h"

#include <errno.h>

/* GitHub shows ten of each level on the change, and the rest only in the log. */
enum { MAX_ANNOTATIONS = 500, MAX_NOTE = 1000 };

static void put_escaped(GString *out, const char *text, const char *special)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        if (strchr(special, *at))
            g_string_append_printf(out, "%%%02X", (unsigned)*at);
        else
            g_string_append_unichar(out, sc_is_control(c) ? '?' : c);
    }
}

static void put_command(GString *out, ScSeverity severity, const char *path, int line, const char *title,
                        const char *message)
{
    static const char *const levels[] = {"notice", "warning", "error"};
    g_string_append_printf(out, "::%s ", levels[severity]);
    if (path) {
        g_string_append(out, "file=");
        put_escaped(out, path, "%\r\n:,");
        g_string_append_printf(out, ",line=%d,", MAX(line, 1));
    }
    g_string_append(out, "title=");
    put_escaped(out, title, "%\r\n:,");
    g_string_append(out, "::");
    put_escaped(out, message, "%\r\n");
    g_string_append_c(out, '\n');
}

static void put_note(GString *out, ScSeverity severity, const char *path, const char *text)
{
    g_autofree char *line = sc_one_line(text, MAX_NOTE);
    put_command(out, severity, path, SC_UNKNOWN, "shadercost", line);
}

/* The verdict is an error only where no annotation says why the run failed. */
static void put_verdict(GString *out, const ScResults *results, const GPtrArray *remarks, guint left_out)
{
    const bool is_explained = remarks->len > 0 && ((const ScRemark *)remarks->pdata[0])->fails;
    const bool is_error = sc_results_exit(results) != SC_EXIT_PASSED && !is_explained;
    g_autofree char *headline = sc_summary_headline(results);
    g_autofree char *text =
        left_out ? g_strdup_printf("%s; %u annotations are left out", headline, left_out) : g_strdup(headline);
    put_note(out, is_error ? SC_SEVERITY_ERROR : SC_SEVERITY_NOTE, NULL, text);

    g_autoptr(GPtrArray) notes = sc_summary_notes(results);
    SC_EACH (const char, note, notes)
        put_note(out, SC_SEVERITY_NOTE, NULL, note);
    for (guint i = 0; i < results->captures->len && results->results->len == 0; i++) {
        g_autofree char *line = sc_capture_line(results->captures->pdata[i]);
        put_note(out, SC_SEVERITY_NOTE, NULL, line);
    }
}

/* A step's summary is thrown away whole if it passes 1 MiB, and earlier commands of the step may have used some. */
static bool append_step_summary(const ScResults *results, const ScStyle *style, const char *path, GError **error)
{
    FILE *file = sc_stream_open(path, "a");
    if (!file)
        return sc_fail(error, "%s: cannot write the step summary: %s", path, g_strerror(errno));
    const size_t used = fseek(file, 0, SEEK_END) == 0 ? (size_t)ftell(file) : 0;
    g_autoptr(GString) text = g_string_new(used ? "\n\n" : "");
    if (used + text->len + SC_DOCUMENT_LEAST > SC_MIB) {
        sc_note("the step summary is already near GitHub's limit of 1 MiB, so nothing is added to it");
        g_string_truncate(text, 0);
    } else {
        const ScSummaryStyle summary = {
            .markup = SC_MARKUP_MARKDOWN, .limit = SC_MIB - used - text->len, .shows_all = style->verbose};
        sc_summary_write(results, &summary, text);
    }
    const bool written = fwrite(text->str, 1, text->len, file) == text->len;
    return (fclose(file) == 0 && written) ||
           sc_fail(error, "%s: cannot write the step summary: %s", path, g_strerror(errno));
}

static bool write_github(const ScResults *results, const ScStyle *style, GString *out, GError **error)
{
    g_autoptr(GPtrArray) remarks = sc_remarks(results);
    if (!style->verbose)
        sc_remarks_fold_errors(remarks);
    const guint shown = style->verbose ? remarks->len : MIN(remarks->len, MAX_ANNOTATIONS);
    bool has_verdict = false;
    for (guint i = 0; i < shown; i++) {
        const ScRemark *remark = remarks->pdata[i];
        if (remark->severity == SC_SEVERITY_NOTE && !remark->fails && !has_verdict) {
            put_verdict(out, results, remarks, remarks->len - shown);
            has_verdict = true;
        }
        put_command(out, remark->fails ? SC_SEVERITY_ERROR : remark->severity, remark->path, remark->line, remark->rule,
                    remark->message);
    }
    if (!has_verdict)
        put_verdict(out, results, remarks, remarks->len - shown);
    const char *summary = g_getenv("GITHUB_STEP_SUMMARY");
    return !summary || !*summary || append_step_summary(results, style, summary, error);
}

const ScFormat sc_format_github = {.name = "github", .write = write_github};
