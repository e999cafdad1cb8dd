/* Compares two sets of results: what can be compared at all, what it means for a frame, and which findings are new. */
#include "pipeline/gate/compare.h"

#include "shadercost/join.h"

enum { NAMES_SHOWN = 5 };

ScComparison *sc_comparison_new(ScResults *results, const ScResults *base, const ScGateSettings *gate,
                                const char *label)
{
    sc_unref(results->check);
    results->check = SC_NEW(ScCheck);
    results->check->base = g_strdup(label);
    g_ptr_array_set_size(results->changes, 0);
    ScComparison *comparison = g_new(ScComparison, 1);
    *comparison = (ScComparison){results, base, gate, sc_name_map_new()};
    return comparison;
}

void sc_comparison_free(ScComparison *comparison)
{
    g_hash_table_unref(comparison->renames);
    g_free(comparison);
}

void sc_notice(GPtrArray *notices, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sc_texts_add(notices, text);
}

char *sc_name_some(const GPtrArray *names)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, NAMES_SHOWN); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > NAMES_SHOWN)
        g_string_append_printf(text, " and %u more", names->len - NAMES_SHOWN);
    return g_string_free(text, FALSE);
}

static char *compiler_of(const ScResults *results, const ScResult *result)
{
    if (!results->compiler)
        return g_strdup("an unknown compiler");
    const char *version = result->compiler_version ? result->compiler_version : results->compiler->version;
    return g_strjoin(" ", sc_results_are_estimates(results) ? "the estimator" : "malioc", version, NULL);
}

static void refuse(ScChange *change, char *reason)
{
    change->verdict = SC_VERDICT_INCOMPARABLE;
    change->blocks = true;
    g_ptr_array_add(change->reasons, reason);
}

static bool refuse_other_compiler(const ScComparison *comparison, ScChange *change)
{
    if (!change->before || !change->after)
        return false;
    g_autofree char *then = compiler_of(comparison->base, change->before);
    g_autofree char *now = compiler_of(comparison->results, change->after);
    if (strcmp(then, now) == 0)
        return false;
    refuse(change, g_strdup_printf("the figures are from %s and %s", then, now));
    sc_notice(
        comparison->results->check->notices,
        "The old figures are from %s and the new ones from %s. Figures from different compilers are not compared.",
        then, now);
    return true;
}

static bool refuse_missing_core(const ScComparison *comparison, ScChange *change, const GPtrArray *cores)
{
    if (!change->core || sc_texts_has(cores, change->core))
        return false;
    refuse(change, g_strdup("this core is missing from the run"));
    sc_notice(comparison->results->check->notices, "%s is in %s but missing from this run, so it was not checked.",
              change->core, comparison->results->check->base);
    return true;
}

/* What `result` would take if it ran as often as `model` does. */
static double ms_in_place_of(const ScFrame *frame, const ScResult *result, const ScResult *model)
{
    g_autoptr(ScResult) copy = sc_clone(result);
    sc_set_text(&copy->shader, model->shader);
    sc_set_text(&copy->permutation, model->permutation);
    return sc_frame_ms(frame, copy);
}

static double frame_change(const ScFrame *then, const ScFrame *now, const ScChange *change)
{
    const ScResult *before = change->before;
    const ScResult *after = change->after;
    if (change->verdict == SC_VERDICT_INCOMPARABLE)
        return NAN;
    if (!before || !after)
        return after ? sc_frame_ms(now, after) : -sc_frame_ms(then, before);
    /* A total less a longest path is no change in time. */
    if (sc_result_load(before).from_total != sc_result_load(after).from_total)
        return NAN;
    if (sc_result_compare(before, after) == 0)
        return sc_frame_ms(now, after) - sc_frame_ms(then, before);
    /* The workload may know it by either name. */
    const double by_new_name = sc_frame_ms(now, after) - ms_in_place_of(now, before, after);
    return isnan(by_new_name) ? ms_in_place_of(then, after, before) - sc_frame_ms(then, before) : by_new_name;
}

/* Today's workloads are matched with each side, as a row is shared among the permutations that the side has. */
static void time_changes(const ScComparison *comparison)
{
    const ScResults *results = comparison->results;
    g_autoptr(ScResults) base = sc_clone(comparison->base);
    g_ptr_array_unref(base->workloads);
    base->workloads = g_ptr_array_ref(results->workloads);
    g_autoptr(ScFrame) then = sc_frame_new(base);
    g_autoptr(ScFrame) now = sc_frame_new(results);
    SC_EACH (ScChange, change, results->changes)
        change->frame_ms = frame_change(then, now, change);
}

void sc_comparison_judge(ScComparison *comparison, const GPtrArray *cores)
{
    ScResults *results = comparison->results;
    sc_comparison_pair(comparison);
    SC_EACH (ScChange, change, results->changes) {
        if (!refuse_missing_core(comparison, change, cores) && !refuse_other_compiler(comparison, change))
            sc_gate_judge(change, comparison->gate, results);
    }
    if (results->workloads->len > 0)
        time_changes(comparison);
}

bool sc_comparison_finish(ScComparison *comparison, ScSweep *sweep, GError **error)
{
    if (!sc_join_load(sweep->config, sweep->results, error))
        return false;
    g_autoptr(GPtrArray) cores = sc_texts_new();
    SC_EACH (const ScTarget, target, sweep->config->targets)
        sc_texts_add(cores, target->core);
    sc_comparison_judge(comparison, cores);
    if (!sc_sweep_finish(sweep, error))
        return false;
    sweep->results->check->fixed_findings = sc_comparison_sift_findings(comparison, comparison->base->findings);
    return true;
}

/* An old finding counts again if it now fails a run, or if a shader's figures now break the rule on another core. */
static bool has_worsened(const ScFinding *old, const ScFinding *finding, ScFailOn fail_on)
{
    if (sc_severity_fails(finding->severity, fail_on) && !sc_severity_fails(old->severity, fail_on))
        return true;
    SC_EACH (const char, core, finding->cores) {
        if (finding->line == SC_UNKNOWN && old->cores->len > 0 && !sc_texts_has(old->cores, core))
            return true;
    }
    return false;
}

static char *old_fingerprint(const ScComparison *comparison, const ScFinding *finding)
{
    const char *home = sc_finding_home(finding);
    const char *old_path = home && finding->fingerprint ? g_hash_table_lookup(comparison->renames, home) : NULL;
    return old_path ? sc_finding_fingerprint_at(finding, old_path) : g_strdup(finding->fingerprint);
}

int sc_comparison_sift_findings(ScComparison *comparison, const GPtrArray *old)
{
    ScResults *results = comparison->results;
    /* Each old finding excuses one new one, so a second copy of a known problem counts. */
    g_autoptr(GHashTable) excuses = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
    int unmatched = 0;
    SC_EACH (ScFinding, finding, old) {
        if (!finding->fingerprint || finding->about_change)
            continue;
        if (!g_hash_table_contains(excuses, finding->fingerprint))
            g_hash_table_insert(excuses, finding->fingerprint, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(excuses, finding->fingerprint), finding);
        unmatched++;
    }
    g_autoptr(GPtrArray) all = results->findings;
    results->findings = sc_records_new();
    SC_EACH (const ScFinding, finding, all) {
        g_autofree char *fingerprint = old_fingerprint(comparison, finding);
        GQueue *queue = fingerprint ? g_hash_table_lookup(excuses, fingerprint) : NULL;
        const ScFinding *excuse = queue ? g_queue_pop_head(queue) : NULL;
        const bool is_new = !excuse || has_worsened(excuse, finding, results->fail_on);
        g_ptr_array_add(is_new ? results->findings : results->check->findings, sc_ref(finding));
        unmatched -= excuse != NULL;
    }
    return unmatched;
}
