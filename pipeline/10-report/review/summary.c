/* The order of the summary is that of its reader's questions: did it pass, why not, what do I do, what else is there.
 */
#include "pipeline/10-report/review/sections.h"

#include "pipeline/01-discover/revision/uncommitted.h"
#include "pipeline/08-gate/trailer.h"
#include "pipeline/10-report/finding_counts.h"
#include "pipeline/10-report/review/remarks.h"
#include "shadercost/gate.h"

enum { MOST_IN_CHAT = 10, USUAL_ROWS = 25, USUAL_MINOR_ROWS = 10, UNFOLDED_LINES = 25, COMMIT_DIGITS = 10 };

const char *const sc_exit_words[] = {"passed", "failed", "incomplete", NULL};

static void add_count(GPtrArray *parts, size_t count, const char *one, const char *many)
{
    if (count > 0)
        g_ptr_array_add(parts, g_strdup_printf("%zu %s", count, count == 1 ? one : many));
}

static char *counts_of(const ScResults *results)
{
    g_autoptr(GPtrArray) parts = sc_texts_new();
    g_autofree char *headline = results->check ? sc_check_headline(results) : sc_history_headline(results->history);
    if (headline && *headline)
        sc_texts_add(parts, headline);
    if (!results->check)
        add_count(parts, sc_results_count(results, SC_STATUS_OK), "result costed", "results costed");
    add_count(parts, sc_results_count(results, SC_STATUS_ERROR), "did not compile", "did not compile");
    add_count(parts, sc_results_count(results, SC_STATUS_FAILED), "compiler failure", "compiler failures");
    add_count(parts, sc_results_count(results, SC_STATUS_UNSUPPORTED), "unsupported", "unsupported");
    add_count(parts, results->skipped->len, "file skipped", "files skipped");
    if (results->results->len == 0 && !results->check)
        add_count(parts, results->captures->len, "capture read", "captures read");
    size_t failing = 0;
    SC_EACH (const ScFinding, finding, results->findings)
        failing += sc_finding_fails(finding, results->fail_on);
    g_autofree char *findings = sc_finding_counts_text(results);
    if (!results->check && *findings)
        sc_texts_add(parts, findings);
    add_count(parts, failing, "finding fails", "findings fail");
    return parts->len ? sc_texts_join(parts, ", ") : g_strdup("no results");
}

char *sc_summary_headline(const ScResults *results)
{
    g_autofree char *counts = counts_of(results);
    char *headline =
        g_strdup_printf("%s%s: %s", sc_exit_words[sc_results_exit(results)], sc_results_estimate_tag(results), counts);
    *headline = g_ascii_toupper(*headline);
    return headline;
}

GPtrArray *sc_summary_notes(const ScResults *results)
{
    GPtrArray *notes = g_ptr_array_new();
    if (results->incomplete)
        g_ptr_array_add(notes, results->incomplete);
    if (results->check)
        g_ptr_array_extend(notes, results->check->notices, NULL, NULL);
    g_ptr_array_extend(notes, results->notes, NULL, NULL);
    return notes;
}

void sc_summary_section(const ScSummary *summary, const char *title, const ScColumn *columns, size_t usual)
{
    const size_t most = summary->style->markup == SC_MARKUP_SLACK ? MIN(usual, MOST_IN_CHAT) : usual;
    sc_document_section(summary->document, title, columns, summary->style->shows_all ? SIZE_MAX : most);
}

void sc_summary_cost_section(const ScSummary *summary, const char *title, const ScColumn *columns, size_t usual)
{
    g_autofree char *whole = g_strconcat(title, sc_results_estimate_tag(summary->results), NULL);
    sc_summary_section(summary, whole, columns, usual);
}

void sc_summary_shader(const ScSummary *summary, const char *shader, const char *permutation)
{
    g_autofree char *path = sc_results_repository_path(summary->results, shader);
    sc_document_name(summary->document, path);
    if (permutation && *permutation) {
        sc_document_put(summary->document, " ");
        sc_document_name(summary->document, permutation);
    }
}

void sc_summary_label(const ScSummary *summary, const char *label)
{
    sc_document_put(summary->document, summary->style->markup == SC_MARKUP_MARKDOWN ? "**%s:** " : "%s: ", label);
}

void sc_summary_place(const ScSummary *summary, const char *path, int line)
{
    g_autofree char *place = line > 0 ? g_strdup_printf("%s:%d", path, line) : g_strdup(path);
    sc_document_name(summary->document, place);
}

static void open_summary(const ScSummary *summary)
{
    enum { MAX_QUOTED = 60 };
    const ScResults *results = summary->results;
    g_autofree char *label = sc_results_compiler_label(results);
    g_autofree char *compiler = sc_one_line(label, MAX_QUOTED);
    g_autofree char *base =
        results->check && results->check->base ? sc_one_line(results->check->base, MAX_QUOTED) : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    if (results->shard)
        g_string_append_printf(text, "This is only shard %d of %d. ", results->shard->index, results->shard->count);
    if (base && results->check->commit)
        g_string_append_printf(text, "Commit `%.*s`%s, compared with `%s`. ", COMMIT_DIGITS, results->check->commit,
                               g_str_has_suffix(results->check->commit, SC_DIRTY) ? " with uncommitted edits" : "",
                               base);
    else if (base)
        g_string_append_printf(text, "Compared with `%s`. ", base);
    if (sc_results_are_estimates(results))
        g_string_append(text, "Cycle counts are estimates, not malioc's.");
    else if (results->compiler)
        g_string_append_printf(text, "Cycle counts are from %s.", compiler);
    else
        g_string_append(text, "No shader was compiled.");
    sc_document_open_with(summary->document, text->str);
    if (summary->style->report_url)
        sc_document_link(summary->document, "Full report", summary->style->report_url);
}

static void add_sentences(const ScSummary *summary, const GPtrArray *sentences)
{
    SC_EACH (const char, sentence, sentences) {
        if (sc_document_row(summary->document))
            sc_document_prose(summary->document, sentence);
    }
}

static void put_finding(const ScSummary *summary, const ScRemark *remark)
{
    ScDocument *document = summary->document;
    sc_document_put(document, " %s ", sc_severity_words[remark->severity]);
    sc_document_name(document, remark->rule);
    sc_document_put(document, ": ");
    sc_document_prose(document, remark->message);
    if (remark->finding->shaders->len > 1)
        sc_document_put(document, " (in %u shaders)", remark->finding->shaders->len);
}

/* Maps the compiler's words to the remarks that have them, among those that fail or among the others. */
static GHashTable *remarks_by_words(const GPtrArray *remarks, bool failing)
{
    GHashTable *groups = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    SC_EACH (ScRemark, remark, remarks) {
        if (remark->kind != SC_REMARK_COMPILER || remark->fails != failing)
            continue;
        if (!g_hash_table_contains(groups, remark->words))
            g_hash_table_insert(groups, remark->words, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, remark->words), remark);
    }
    return groups;
}

static void put_alike(const ScSummary *summary, const GPtrArray *alike)
{
    enum { PLACES_NAMED = 2 };
    for (guint i = 0; i < MIN(alike->len, PLACES_NAMED); i++) {
        const ScRemark *remark = alike->pdata[i];
        sc_document_put(summary->document, i > 0 ? ", " : "");
        sc_summary_place(summary, remark->path, remark->line);
    }
    if (alike->len > PLACES_NAMED)
        sc_document_put(summary->document, " and %u more place%s", alike->len - PLACES_NAMED,
                        sc_plural(alike->len - PLACES_NAMED));
    sc_document_put(summary->document, ": ");
    sc_document_prose(summary->document, ((const ScRemark *)alike->pdata[0])->words);
}

/* `failing` chooses among the remarks of that kind. What a compiler says in several places has one row. */
static void add_remarks(const ScSummary *summary, const GPtrArray *remarks, ScRemarkKind kind, bool failing)
{
    g_autoptr(GHashTable) groups =
        kind == SC_REMARK_COMPILER && !summary->style->shows_all ? remarks_by_words(remarks, failing) : NULL;
    SC_EACH (const ScRemark, remark, remarks) {
        if (remark->kind != kind || remark->fails != failing ||
            (remark->finding && sc_finding_is_hotspot(remark->finding)))
            continue;
        const GPtrArray *alike = groups ? g_hash_table_lookup(groups, remark->words) : NULL;
        if ((alike && alike->pdata[0] != remark) || !sc_document_row(summary->document))
            continue;
        if (alike && alike->len > 1) {
            put_alike(summary, alike);
            continue;
        }
        if (remark->path)
            sc_summary_place(summary, remark->path, remark->line);
        if (remark->finding) {
            put_finding(summary, remark);
        } else {
            sc_document_put(summary->document, ": ");
            sc_document_prose(summary->document, remark->message);
        }
    }
}

static void add_hotspots(const ScSummary *summary, const GPtrArray *remarks)
{
    sc_summary_section(summary, "Where the cycles are", NULL, summary->style->markup == SC_MARKUP_SLACK ? 1 : 5);
    SC_EACH (const ScRemark, remark, remarks) {
        if (remark->finding && sc_finding_is_hotspot(remark->finding) && sc_document_row(summary->document))
            sc_document_prose(summary->document, remark->message);
    }
}

static void add_steps(const ScSummary *summary, const GPtrArray *sentences)
{
    SC_EACH (const char, sentence, sentences) {
        if (!sc_document_row(summary->document))
            continue;
        sc_summary_label(summary, "To do");
        /* A trailer ends its sentence. As code, it can be copied. */
        const char *trailer = strchr(sentence, '`') ? NULL : strstr(sentence, SC_TRAILER ": ");
        g_autofree char *marked =
            trailer ? g_strdup_printf("%.*s`%s`", (int)(trailer - sentence), sentence, trailer) : g_strdup(sentence);
        sc_document_prose(summary->document, marked);
    }
}

/* What became of the findings that are not listed, and of those with patches. */
static void add_finding_counts(const ScSummary *summary)
{
    const ScResults *results = summary->results;
    size_t patches = 0, idle = 0, quiet = 0;
    SC_EACH (const ScFinding, finding, results->findings) {
        patches += sc_finding_has_patch(finding);
        if (!sc_finding_is_listed(finding, results->fail_on) && !sc_finding_is_hotspot(finding))
            ++*(finding->saves_nothing ? &idle : &quiet);
    }
    sc_summary_section(summary, NULL, NULL, SIZE_MAX);
    sc_document_unfold(summary->document, 0);
    if (patches > 0 && sc_document_row(summary->document))
        sc_document_put(summary->document, "`shadercost fix` prints a patch for %zu of the findings.", patches);
    if (quiet > 0 && sc_document_row(summary->document))
        sc_document_put(summary->document, "%zu minor or repeated finding%s only in the JSON.", quiet,
                        quiet == 1 ? " is" : "s are");
    if (idle > 0 && sc_document_row(summary->document))
        sc_document_put(summary->document, "%zu finding%s would save nothing on these cores.", idle, sc_plural(idle));
}

/* The cause, what it costs and what to do; then what else the reader must know. */
static void add_lead(const ScSummary *summary)
{
    const ScResults *results = summary->results;
    g_autoptr(GPtrArray) notes = sc_summary_notes(results);
    sc_summary_section(summary, NULL, NULL, SIZE_MAX);
    if (results->check)
        sc_summary_cause(summary);
    sc_summary_frame_time(summary);
    if (results->check)
        add_steps(summary, results->check->advice);
    if (results->history)
        add_steps(summary, results->history->advice);
    add_sentences(summary, notes);
}

static void add_history(const ScSummary *summary)
{
    const ScHistory *history = summary->results->history;
    if (!history)
        return;
    sc_summary_cost_section(summary, "What moved", NULL, SIZE_MAX);
    if ((history->summary || history->moved->len == 0) && sc_document_row(summary->document))
        sc_document_prose(summary->document, history->summary ? history->summary : "Nothing moved.");
    add_sentences(summary, history->moved);
}

/* Each is said once, however many shaders needed it. */
static void add_adjustments(const ScSummary *summary)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScResult, result, summary->results->results) {
        SC_EACH (char, adjustment, result->adjustments) {
            if (!g_hash_table_add(seen, adjustment) || !sc_document_row(summary->document))
                continue;
            sc_document_put(summary->document, "Adjusted to compile, first in ");
            sc_summary_shader(summary, result->shader, NULL);
            sc_document_put(summary->document, ": ");
            sc_document_prose(summary->document, adjustment);
        }
    }
}

static char *title_of(const ScResults *results, const ScSummaryStyle *style)
{
    static const char *const signs[] = {"✅", "❌", "⚠️"};
    const ScExit status = sc_results_exit(results);
    g_autofree char *counts = counts_of(results);
    return g_strdup_printf("%s %s %s: %s", signs[status], style->name ? style->name : "shadercost",
                           sc_exit_words[status], counts);
}

void sc_summary_write(const ScResults *results, const ScSummaryStyle *style, GString *out)
{
    g_autofree char *title = title_of(results, style);
    g_autoptr(ScDocument) document = sc_document_new(style->markup, style->limit, title);
    g_autoptr(GPtrArray) remarks = sc_remarks(results);
    const ScSummary summary = {results, style, document};
    open_summary(&summary);
    const bool has_cycles =
        results->check ? results->changes->len > sc_changes_count(results->changes).verdicts[SC_VERDICT_UNCHANGED]
                       : sc_results_count(results, SC_STATUS_OK) > 0;
    sc_document_fold_after(document, results->check ? UNFOLDED_LINES : 0,
                           has_cycles ? "Busiest units: A arithmetic, LS load/store, V varying, T texture." : NULL);
    add_lead(&summary);

    sc_summary_section(&summary, "Compile errors and failures", NULL, SIZE_MAX);
    add_remarks(&summary, remarks, SC_REMARK_COMPILER, true);
    sc_summary_changes(&summary, true);
    add_history(&summary);
    sc_summary_section(&summary, results->check ? "New findings that fail" : "Findings that fail", NULL, SIZE_MAX);
    add_remarks(&summary, remarks, SC_REMARK_FINDING, true);
    if (sc_changes_count(results->changes).failing == 0)
        sc_summary_changes(&summary, false);
    sc_summary_section(&summary, results->check ? "New findings" : "Findings", NULL,
                       style->markup == SC_MARKUP_SLACK ? 3 : USUAL_ROWS);
    add_remarks(&summary, remarks, SC_REMARK_FINDING, false);
    add_finding_counts(&summary);
    add_hotspots(&summary, remarks);

    if (sc_changes_count(results->changes).failing > 0)
        sc_summary_changes(&summary, false);
    if (!results->check)
        sc_summary_costliest(&summary);
    sc_summary_frames(&summary);
    sc_summary_captures(&summary);
    sc_summary_section(&summary, "Warnings, and what was left out", NULL, USUAL_MINOR_ROWS);
    add_remarks(&summary, remarks, SC_REMARK_GAP, false);
    add_remarks(&summary, remarks, SC_REMARK_COMPILER, false);
    add_adjustments(&summary);
    sc_summary_keywords(&summary);
    sc_document_write(document, out);
}
