/* Comparisons with saved results: `check --baseline` and `diff`. */
#include "pipeline/gate/scope.h"
#include "pipeline/gate/settings.h"

#include "shadercost/json.h"

/* The results of a comparison keep the findings that were not new apart. Read as a sweep, they have them all. */
static ScResults *read_sweep(const char *path, GError **error)
{
    g_autoptr(ScResults) results = sc_results_read(path, error);
    if (!results)
        return NULL;
    if (results->check && results->check->unaffected > 0) {
        sc_fail(error, "%s: this holds only the shaders that one change affected; use the results of `shadercost run`",
                path);
        return NULL;
    }
    for (guint i = 0; results->check && i < results->check->findings->len; i++)
        g_ptr_array_add(results->findings, sc_ref(results->check->findings->pdata[i]));
    return g_steal_pointer(&results);
}

static bool is_part(const ScResults *results)
{
    return results->shard && results->shard->count > 1;
}

static void notice_uncompared(const ScComparison *comparison)
{
    const ScChangeCounts counts = sc_changes_count(comparison->results->changes);
    if (counts.verdicts[SC_VERDICT_ADDED] + counts.verdicts[SC_VERDICT_REMOVED] == comparison->results->changes->len)
        sc_notice(comparison->results->check->notices,
                  "No result is in %s too, so no cost was compared; is it the right file?",
                  comparison->results->check->base);
    g_autoptr(GPtrArray) before = sc_results_cores(comparison->base);
    g_autoptr(GPtrArray) after = sc_results_cores(comparison->results);
    SC_EACH (const char, core, after) {
        if (!sc_texts_has(before, core))
            sc_notice(comparison->results->check->notices,
                      "%s is not in %s, so its results had nothing to be compared with.", core,
                      comparison->results->check->base);
    }
}

ScResults *sc_check_files(const char *old_path, const char *new_path, const ScGateSettings *gate, GError **error)
{
    g_autoptr(ScResults) base = read_sweep(old_path, error);
    g_autoptr(ScResults) results = base ? read_sweep(new_path, error) : NULL;
    if (!results)
        return NULL;
    if (is_part(base) != is_part(results) || (is_part(base) && (base->shard->index != results->shard->index ||
                                                                base->shard->count != results->shard->count))) {
        sc_fail(error, "%s: this is one shard of a sweep; join the shards with `shadercost merge`",
                is_part(base) ? old_path : new_path);
        return NULL;
    }
    g_autoptr(ScComparison) comparison = sc_comparison_new(results, base, gate, old_path);
    g_autoptr(GPtrArray) cores = sc_results_cores(results);
    sc_comparison_judge(comparison, cores);
    results->check->fixed_findings = sc_comparison_sift_findings(comparison, base->findings);
    notice_uncompared(comparison);
    g_clear_pointer(&results->history, sc_unref);
    return g_steal_pointer(&results);
}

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

/* A baseline leaves out whatever would make its diff noisy: line numbers, paths of this machine, and the figures that
 * one shader's change moves in all the others. */
static bool write_baseline(const ScResults *results, const char *path, GError **error)
{
    g_autoptr(ScResults) baseline = sc_results_new();
    baseline->compiler = sc_ref(results->compiler);
    baseline->root = g_strdup(results->root);
    SC_EACH (const ScResult, result, results->results) {
        ScResult *kept = sc_clone(result);
        sc_set_text(&kept->command, NULL);
        kept->budget_cycles = kept->invocations = kept->frame_share = kept->frame_ms = NAN;
        g_ptr_array_set_size(kept->messages, 0);
        g_ptr_array_add(baseline->results, kept);
    }
    keep_findings(baseline, results->findings);
    keep_findings(baseline, results->check->findings);
    g_ptr_array_sort(baseline->findings, compare_findings);
    g_autoptr(GString) text = g_string_new(NULL);
    sc_json_write(baseline, text);
    return sc_file_write(path, text->str, text->len, error);
}

static ScResults *read_baseline(const ScCheckRequest *request, GError **error)
{
    const char *path = request->baseline;
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        if (request->update)
            return sc_results_new();
        sc_fail(error, "%s: there is no such baseline; create it with `shadercost check --baseline %s --update`", path,
                path);
        return NULL;
    }
    g_autoptr(ScResults) baseline = read_sweep(path, error);
    if (!baseline && request->update) {
        /* It may be a merge conflict, but it may be another file altogether. */
        g_prefix_error(error, "delete the old baseline to have it written afresh: ");
    } else if (baseline && !request->update && (is_part(baseline) || baseline->results->len == 0)) {
        sc_fail(error, "%s: this holds %s, so it cannot be a baseline; write one with --update", path,
                is_part(baseline) ? "one shard of a sweep" : "no results");
        return NULL;
    }
    return g_steal_pointer(&baseline);
}

/* An author who lacks malioc must not replace its figures by accident. */
static bool check_update(const ScCheckRequest *request, const ScResults *baseline, const ScResults *results,
                         GError **error)
{
    const bool falls_back = request->config->compiler == SC_USE_AUTO && sc_results_are_estimates(results);
    if (!request->update || !falls_back || !baseline->compiler || sc_results_are_estimates(baseline))
        return true;
    return sc_fail(error,
                   "%s holds malioc's figures, and malioc is not installed here; take the file that CI writes with "
                   "--save-baseline, or pass --compiler estimate to replace them with estimates",
                   request->baseline);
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

/* A shader that is broken in the baseline would pass from then on. */
static bool store(const ScCheckRequest *request, ScResults *results, GError **error)
{
    const bool is_whole = sc_results_count(results, SC_STATUS_ERROR) + sc_results_count(results, SC_STATUS_FAILED) == 0;
    if (!is_whole) {
        if (request->update || request->save_baseline)
            sc_notice(results->check->notices, "No baseline was written, because not every shader compiles.");
        return true;
    }
    if ((request->save_baseline && !write_baseline(results, request->save_baseline, error)) ||
        (request->update && !write_baseline(results, request->baseline, error)))
        return false;
    if (request->update) {
        approve(results);
        sc_notice(results->check->notices, "Updated %s; commit it.", request->baseline);
    } else if (sc_results_exit(results) != SC_EXIT_PASSED) {
        sc_notice(results->check->advice,
                  "To take the new figures as the baseline, run `shadercost check --baseline %s --update` with this "
                  "run's compiler, or commit %s as %s.",
                  request->baseline,
                  request->save_baseline ? request->save_baseline
                                         : "this run's JSON report (or what --save-baseline FILE writes)",
                  request->baseline);
    }
    return true;
}

/* Git can tell a shader that was both moved and edited, and which lines changed. */
static bool follow_renames(ScComparison *comparison, const ScCheckRequest *request, ScRevision *revision,
                           GError **error)
{
    g_autoptr(GHashTable) gone = sc_shaders_missing_from(comparison->base, comparison->results);
    SC_EACH (const ScFinding, finding, comparison->base->findings) {
        g_autofree char *path = finding->path ? sc_config_resolve(request->config, finding->path) : NULL;
        if (path && !sc_tree_has_file(request->tree, path))
            g_hash_table_add(gone, g_strdup(finding->path));
    }
    if (g_hash_table_size(gone) == 0)
        return true;
    if (!sc_revision_load(revision, request->tree, error))
        return false;
    g_autoptr(GHashTable) fresh = sc_plan_files_missing_from(request->plan, request->config, revision->tree);
    return sc_revision_find_renames(revision, request->tree, gone, fresh, comparison->renames, error);
}

static bool review_commits(ScComparison *comparison, const ScCheckRequest *request, ScRevision *revision,
                           GError **error)
{
    ScResults *results = comparison->results;
    g_autofree char *messages = sc_revision_messages(revision, error);
    const bool needs_edits = request->base || sc_changes_count(results->changes).failing > 0;
    if (!messages || (needs_edits && !sc_revision_load(revision, request->tree, error)))
        return false;
    sc_accept_trailers(results, messages);
    if (request->base) {
        bool rules_differ = false;
        sc_unref(sc_base_config(request, revision, results->check->notices, &rules_differ));
        sc_notice_suppressions(comparison, request, revision, request->plan);
        g_autofree char *path = g_canonicalize_filename(request->baseline, NULL);
        if (sc_revision_has_edit(revision, path))
            sc_notice(results->check->notices, "This change edits the baseline %s, and is compared with the new one.",
                      request->baseline);
    }
    return !needs_edits || sc_comparison_blame_lines(comparison, request, revision, error);
}

ScResults *sc_check_baseline(const ScCheckRequest *request, GError **error)
{
    const char *folder = request->config->folder;
    g_autoptr(ScResults) baseline = read_baseline(request, error);
    g_autoptr(ScSweep) sweep = sc_sweep_new(request->config, request->tree, request->engine);
    ScResults *results = sweep->results;
    if (!baseline || !check_update(request, baseline, results, error))
        return NULL;
    g_autoptr(ScRevision) revision = request->base ? sc_revision_merge_base(folder, request->base, error)
                                                   : sc_revision_last_change(folder, request->baseline);
    if ((request->base && !revision) || !sc_sweep_compile(sweep, request->plan, request->listings, error))
        return NULL;
    if (sc_results_count(results, SC_STATUS_UNSUPPORTED) == results->results->len) {
        sc_fail(error,
                "no shader is supported on these cores, so there is nothing to compare; `shadercost run` says why");
        return NULL;
    }
    g_autoptr(ScComparison) comparison = sc_comparison_new(results, baseline, request->config->gate, request->baseline);
    if ((revision && !follow_renames(comparison, request, revision, error)) ||
        !sc_comparison_finish(comparison, sweep, error) ||
        (revision && !review_commits(comparison, request, revision, error)))
        return NULL;
    sc_notice_dropped(comparison, request);
    if (!request->update)
        notice_uncompared(comparison);
    return store(request, results, error) ? sc_ref(results) : NULL;
}
