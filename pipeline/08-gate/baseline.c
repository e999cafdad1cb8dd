/* Reads the saved results that `check --baseline` and `diff` compare with, and says when a baseline is out of date. */
#include "pipeline/08-gate/gate.h"

#include "base/platform/shell.h"
#include "base/platform/system.h"
#include "shadercost/scale.h"

/* The results of a comparison keep the findings that were not new apart. Read as a sweep, they have them all. */
ScResults *sc_saved_sweep_read(const char *path, GError **error)
{
    g_autoptr(ScResults) results = sc_results_read(path, error);
    if (!results)
        return NULL;
    if (results->incomplete) {
        sc_fail(error, "%s: these results are incomplete, so they cannot be compared; run that sweep again (%s)", path,
                results->incomplete);
        return NULL;
    }
    if (results->check && results->check->unaffected > 0) {
        sc_fail(error, "%s: this holds only the shaders that one change affected; use the results of `shadercost run`",
                path);
        return NULL;
    }
    sc_scale_mark(results, NAN);
    for (guint i = 0; results->check && i < results->check->findings->len; i++)
        g_ptr_array_add(results->findings, sc_ref(results->check->findings->pdata[i]));
    return g_steal_pointer(&results);
}

bool sc_results_are_one_shard(const ScResults *results)
{
    return results->shard && results->shard->count > 1;
}

/* An author who lacks malioc must not replace its figures by accident. */
static bool check_update(const ScCheckRequest *request, const ScResults *baseline, GError **error)
{
    g_autoptr(ScCompiler) compiler = sc_engine_compiler(request->engine);
    const bool falls_back = request->config->compiler == SC_USE_AUTO && compiler->kind == SC_COMPILER_ESTIMATE;
    if (!request->update || !falls_back || !baseline->compiler || sc_results_are_estimates(baseline))
        return true;
    return sc_fail(error,
                   "%s holds malioc's figures, and malioc is not installed here; take the file that CI writes with "
                   "--save-baseline, or pass --compiler estimate to replace them with estimates",
                   request->baseline);
}

ScResults *sc_baseline_read(const ScCheckRequest *request, GError **error)
{
    const char *path = request->baseline;
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        if (request->update)
            return sc_results_new();
        g_autofree char *word = sc_user_shell_word(path);
        sc_fail(error, "%s: there is no such baseline; create it with `shadercost check --baseline %s --update`", path,
                word);
        return NULL;
    }
    /* Perforce would not know of a change to a file that is not open for edit. */
    if (request->update && !sc_file_is_writable(path)) {
        sc_fail(error, "%s: is read-only, so it is not updated; make it writable or check it out, as with `p4 edit`",
                path);
        return NULL;
    }
    g_autoptr(ScResults) baseline = sc_saved_sweep_read(path, error);
    if (!baseline && request->update) {
        /* It may have a merge conflict, but it may be another file altogether. */
        g_autofree char *text = sc_file_read_text(path, G_MAXINT, NULL);
        g_prefix_error(error, "%s: ",
                       text && strstr(text, "\"format\"")
                           ? "delete the old baseline to have it written afresh"
                           : "this is no baseline, so it is left alone; name another file");
    } else if (baseline && !request->update && (sc_results_are_one_shard(baseline) || baseline->results->len == 0)) {
        sc_fail(error, "%s: this holds %s, so it cannot be a baseline; write one with --update", path,
                sc_results_are_one_shard(baseline) ? "one shard of a sweep" : "no results");
        return NULL;
    }
    return baseline && check_update(request, baseline, error) ? g_steal_pointer(&baseline) : NULL;
}

/* Rows that this run cannot have say nothing about the change. */
ScResults *sc_baseline_in_sight(const ScCheckRequest *request, const ScResults *baseline, const ScRevision *revision)
{
    ScResults *seen = sc_clone(baseline);
    g_ptr_array_set_size(seen->results, 0);
    SC_EACH (const ScResult, row, baseline->results) {
        const bool is_hidden =
            revision && g_hash_table_size(revision->absent) && sc_revision_hides(revision, row->shader);
        if (!is_hidden &&
            (!request->update || sc_selection_covers(request->selection, row->shader, row->permutation, row->core)))
            g_ptr_array_add(seen->results, sc_ref(row));
    }
    return seen;
}

static void mark_stale(ScChange *change, const char *reason)
{
    change->stale = true;
    sc_texts_add(change->reasons, reason);
}

void sc_baseline_mark_stale(const ScCheckRequest *request, const ScResults *results)
{
    SC_EACH (ScChange, change, results->changes) {
        const bool is_costed = change->after && change->after->status == SC_STATUS_OK;
        if (change->verdict == SC_VERDICT_ADDED && is_costed) {
            mark_stale(change, "the baseline lacks it, so nothing would hold it to this cost");
        } else if (change->verdict == SC_VERDICT_IMPROVED) {
            mark_stale(change, "the baseline is dearer, so this gain could be lost unnoticed");
        } else if (change->verdict == SC_VERDICT_REMOVED &&
                   !sc_selection_covers(request->selection, change->shader, change->permutation, change->core)) {
            change->verdict = SC_VERDICT_INCOMPARABLE;
            change->blocks = true;
            mark_stale(change, "--define leaves this permutation out of the run");
        }
    }
}
