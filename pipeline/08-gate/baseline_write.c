/* Writes baselines, and says how to. */
#include "pipeline/08-gate/gate.h"

#include "base/files/files.h"
#include "base/platform/shell.h"
#include "base/records/json.h"

static int compare_findings(const void *left, const void *right)
{
    const ScFinding *a = *(const ScFinding *const *)left;
    const ScFinding *b = *(const ScFinding *const *)right;
    const int order = g_strcmp0(a->path, b->path);
    return order ? order : g_strcmp0(a->fingerprint, b->fingerprint);
}

static void keep_findings(ScResults *baseline, const GPtrArray *findings)
{
    SC_EACH (const ScFinding, finding, findings) {
        if (finding->about_change)
            continue;
        ScFinding *kept = SC_NEW(ScFinding);
        kept->rule = g_strdup(finding->rule);
        kept->severity = finding->severity;
        kept->path = g_strdup(finding->path);
        kept->message = g_strdup(finding->message);
        kept->fingerprint = g_strdup(finding->fingerprint);
        SC_EACH (const char, core, finding->cores)
            sc_texts_add(kept->cores, core);
        g_ptr_array_add(baseline->findings, kept);
    }
}

/* The rows of the old baseline that this run did not look at. They keep the version of the compiler that made them. */
static bool keep_unseen_rows(ScResults *baseline, const ScBaselineUpdate *update, GError **error)
{
    g_autoptr(GHashTable) today = sc_name_set_new();
    SC_EACH (const ScResult, result, baseline->results)
        g_hash_table_add(today, g_strjoin("\n", result->shader, result->permutation, result->core, NULL));
    const ScCompiler *old = update->old->compiler;
    SC_EACH (const ScResult, row, update->old->results) {
        g_autofree char *identity = g_strjoin("\n", row->shader, row->permutation, row->core, NULL);
        const bool was_seen =
            sc_selection_covers(update->request->selection, row->shader, row->permutation, row->core) &&
            !(update->revision && sc_revision_hides(update->revision, row->shader));
        if (was_seen || g_hash_table_contains(today, identity))
            continue;
        if (old && old->kind != baseline->compiler->kind)
            return sc_fail(error,
                           "%s holds the figures of another compiler (%s), and this run has only a part of its rows; "
                           "update it from a whole checkout, with no paths, --core or --define",
                           update->request->baseline, sc_compiler_words[old->kind]);
        ScResult *kept = sc_clone(row);
        const char *version = row->compiler_version ? row->compiler_version : old ? old->version : NULL;
        sc_set_text(&kept->compiler_version, g_strcmp0(version, baseline->compiler->version) == 0 ? NULL : version);
        g_ptr_array_add(baseline->results, kept);
    }
    return true;
}

static bool saw_file(const ScBaselineUpdate *update, const char *path)
{
    const ScSelection *selection = update->request->selection;
    GPtrArray none = {0};
    const ScSelection by_path = {selection ? selection->paths : &none, &none, &none, NULL};
    return !path || (sc_selection_covers(&by_path, path, "", NULL) &&
                     !(update->revision && sc_revision_hides(update->revision, path)));
}

static void keep_unseen_findings(ScResults *baseline, const ScBaselineUpdate *update)
{
    const ScSelection *selection = update->request->selection;
    g_autoptr(GHashTable) today = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (ScFinding, finding, baseline->findings) {
        if (finding->fingerprint)
            g_hash_table_insert(today, finding->fingerprint, finding);
    }
    g_autoptr(GPtrArray) unseen = g_ptr_array_new();
    SC_EACH (ScFinding, old, update->old->findings) {
        ScFinding *again = old->fingerprint ? g_hash_table_lookup(today, old->fingerprint) : NULL;
        const bool was_seen = saw_file(update, old->path) && (!selection || selection->defines->len == 0);
        bool is_kept = !was_seen;
        SC_EACH (const char, core, old->cores) {
            if (was_seen && (!selection || selection->cores->len == 0 || sc_texts_has(selection->cores, core)))
                continue;
            is_kept = true;
            if (again)
                sc_texts_add(again->cores, core);
        }
        if (is_kept && again)
            again->severity = MAX(again->severity, old->severity);
        else if (is_kept)
            g_ptr_array_add(unseen, old);
    }
    keep_findings(baseline, unseen);
}

static void keep_files(ScResults *baseline, const ScResults *results, const ScBaselineUpdate *update)
{
    SC_EACH (const ScSkipped, skipped, results->skipped) {
        if (skipped->input)
            g_ptr_array_add(baseline->skipped, sc_ref(skipped));
    }
    SC_EACH (const ScSkipped, skipped, update->old->skipped) {
        if (skipped->input && !saw_file(update, skipped->path))
            g_ptr_array_add(baseline->skipped, sc_ref(skipped));
    }
    g_autoptr(GHashTable) read = sc_plan_files(update->request->plan);
    for (guint i = 0; update->old->settings && i < update->old->settings->suppressions->len; i++) {
        const ScSourceFile *suppression = update->old->settings->suppressions->pdata[i];
        if (!saw_file(update, suppression->path) && !g_hash_table_contains(read, suppression->path))
            g_ptr_array_add(baseline->settings->suppressions, sc_ref(suppression));
    }
}

/* A baseline leaves out whatever would make its diff noisy: line numbers, paths of this machine, and the figures that
 * one shader's change moves in all the others. */
static GString *baseline_text(const ScResults *results, const ScBaselineUpdate *update, GError **error)
{
    g_autoptr(ScResults) baseline = sc_results_new();
    baseline->compiler = sc_ref(results->compiler);
    baseline->root = g_strdup(results->root);
    baseline->settings = sc_clone(results->settings);
    SC_EACH (const ScResult, result, results->results) {
        ScResult *kept = sc_clone(result);
        sc_set_text(&kept->command, NULL);
        kept->budget_cycles = kept->invocations = kept->frame_share = kept->frame_ms = NAN;
        g_ptr_array_set_size(kept->messages, 0);
        g_ptr_array_add(baseline->results, kept);
    }
    if (!keep_unseen_rows(baseline, update, error))
        return NULL;
    keep_findings(baseline, update->findings);
    keep_unseen_findings(baseline, update);
    keep_files(baseline, results, update);
    sc_results_sort(baseline);
    g_ptr_array_sort(baseline->findings, compare_findings);
    GString *text = g_string_new(NULL);
    sc_json_write(baseline, text);
    return text;
}

static void approve(ScResults *results)
{
    SC_EACH (ScChange, change, results->changes) {
        if (sc_change_fails(change))
            sc_set_text(&change->accepted, "the baseline was updated");
    }
    g_ptr_array_extend_and_steal(results->check->findings, results->findings);
    results->findings = sc_records_new();
    g_ptr_array_set_size(results->check->advice, 0);
}

/* A shader that is broken in the baseline would pass from then on, and one that was not read would lose its rows,
 * or keep them though they are stale. */
static const char *find_obstacle(const ScResults *results, const ScBaselineUpdate *update)
{
    SC_EACH (const ScUnseen, file, update->unseen) {
        if (sc_unseen_blocks(file, results))
            return "git hides a shader that may have changed since the last one";
    }
    if (sc_results_count(results, SC_STATUS_ERROR) + sc_results_count(results, SC_STATUS_FAILED) > 0)
        return "not every shader compiles";
    g_autoptr(GHashTable) unread = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScSkipped, skipped, results->skipped) {
        if (skipped->kind == SC_SKIPPED_UNREAD)
            g_hash_table_add(unread, skipped->path);
    }
    SC_EACH (const ScResult, row, update->old->results) {
        if (g_hash_table_contains(unread, row->shader))
            return "a shader that it has could not be read";
    }
    return NULL;
}

static void advise(const ScCheckRequest *request, const ScResults *results)
{
    bool is_only_stale = true;
    SC_EACH (const ScChange, change, results->changes)
        is_only_stale &= change->stale || !sc_change_fails(change);
    SC_EACH (const ScFinding, finding, results->findings)
        is_only_stale &= !sc_finding_fails(finding, results->fail_on);
    const char *report = request->selection ? "what --save-baseline FILE writes"
                                            : "this run's JSON report (or what --save-baseline FILE writes)";
    g_autofree char *word = sc_user_shell_word(request->baseline);
    sc_notice(results->check->advice,
              "%s, run `shadercost check --baseline %s --update` with this run's compiler, or commit %s as %s.",
              is_only_stale ? "The baseline is out of date. To refresh it" : "To take the new figures as the baseline",
              word, request->save_baseline ? request->save_baseline : report, request->baseline);
}

bool sc_baseline_store(const ScBaselineUpdate *update, ScResults *results, GError **error)
{
    const ScCheckRequest *request = update->request;
    const char *obstacle = find_obstacle(results, update);
    const bool is_asked = request->update || request->save_baseline;
    if (obstacle && is_asked)
        sc_notice(results->check->notices, "No baseline was written, because %s.", obstacle);
    if (obstacle)
        return true;
    g_autoptr(GString) text = is_asked ? baseline_text(results, update, error) : NULL;
    if (is_asked && !text)
        return false;
    if ((request->save_baseline && !sc_file_write(request->save_baseline, text->str, text->len, error)) ||
        (request->update && !sc_file_write(request->baseline, text->str, text->len, error)))
        return false;
    if (request->update) {
        approve(results);
        sc_notice(results->check->notices, "Updated %s; commit it.", request->baseline);
    } else if (sc_results_exit(results) != SC_EXIT_PASSED) {
        advise(request, results);
    }
    return true;
}
