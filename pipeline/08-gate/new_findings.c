/* Which findings a change brings in: those that the base does not have too. */
#include "pipeline/08-gate/gate.h"

/* An old finding counts again if it now fails a run, or if a shader's figures now break the rule on another core. */
static bool has_worsened(const ScFinding *old, const ScFinding *finding, ScFailOn fail_on)
{
    if (sc_finding_fails(finding, fail_on) && !sc_finding_fails(old, fail_on))
        return true;
    SC_EACH (const char, core, finding->cores) {
        if (finding->line == SC_UNKNOWN && old->cores->len > 0 && !sc_texts_has(old->cores, core))
            return true;
    }
    return false;
}

/* The shaders that are not as the base has them. */
static GHashTable *edited_shaders(const ScResults *results)
{
    GHashTable *shaders = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScChange, change, results->changes) {
        if (!change->before || !change->after || g_strcmp0(change->before->input, change->after->input) != 0)
            g_hash_table_add(shaders, change->shader);
    }
    return shaders;
}

/* A baseline from `run` may have a finding only as the estimator judged it. In shaders that are as they were, what
 * malioc says of it now held then too. */
static bool was_only_underestimated(const ScFinding *old, const ScFinding *finding, GHashTable *edited)
{
    for (guint i = 0; old->is_estimate && i < finding->shaders->len; i++) {
        if (g_hash_table_contains(edited, finding->shaders->pdata[i]))
            return false;
    }
    return old->is_estimate && finding->severity <= SC_SEVERITY_WARNING;
}

static char *old_fingerprint(const ScComparison *comparison, const ScFinding *finding)
{
    const char *home = sc_finding_home(finding);
    const char *old_path = home && finding->fingerprint ? g_hash_table_lookup(comparison->renames, home) : NULL;
    return old_path ? sc_finding_fingerprint_at(finding, old_path) : g_strdup(finding->fingerprint);
}

/* Cycles that are saved by drawing the wrong picture are no gain. `old` is the base's record of the finding, if any. */
static void deny_improvement(const ScResults *results, const ScFinding *finding, const ScFinding *old)
{
    SC_EACH (ScChange, change, results->changes) {
        if (change->verdict != SC_VERDICT_IMPROVED || !sc_texts_set_has(finding->shaders, change->shader))
            continue;
        const char *name = change->renamed_from ? change->renamed_from : change->shader;
        if (old && (old->shaders->len == 0 || sc_texts_set_has(old->shaders, name)))
            continue;
        change->verdict = SC_VERDICT_UNCHANGED;
        g_ptr_array_insert(change->reasons, 0,
                           g_strdup_printf("its saving does not count, as it brings in %s", finding->rule));
    }
}

/* What a finding must share with an old one to be the same problem, or NULL if it cannot be in this way. `renames` is
 * NULL for the old one. */
typedef char *(*Likeness)(const ScFinding *finding, GHashTable *renames);

/* Code that moved into an include takes its problems with it. */
static char *by_code(const ScFinding *finding, GHashTable *renames)
{
    const bool is_in_include = finding->snippet && !sc_texts_has(finding->shaders, sc_finding_home(finding));
    return !renames || is_in_include ? sc_finding_fingerprint_at(finding, "") : NULL;
}

/* A line that was edited, as by renaming a variable, may still have the problem that it had. */
static char *by_message(const ScFinding *finding, GHashTable *renames)
{
    const char *home = sc_finding_home(finding);
    if (!home || !finding->message || finding->line == SC_UNKNOWN)
        return NULL;
    const char *old_home = renames ? g_hash_table_lookup(renames, home) : NULL;
    return g_strjoin("\n", finding->rule, old_home ? old_home : home, finding->message, NULL);
}

/* Takes for old each new finding that is like one of `unmatched`, which loses that one. */
static void keep_alike_findings(const ScComparison *comparison, GPtrArray *unmatched, Likeness likeness)
{
    ScResults *results = comparison->results;
    g_autoptr(GHashTable) by_likeness = sc_lists_new();
    SC_EACH (ScFinding, old, unmatched) {
        char *key = likeness(old, NULL);
        if (key)
            sc_list_under(by_likeness, key, old);
    }
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) all = g_steal_pointer(&results->findings);
    results->findings = sc_records_new();
    SC_EACH (const ScFinding, finding, all) {
        g_autofree char *key = likeness(finding, comparison->renames);
        GPtrArray *alike = key ? g_hash_table_lookup(by_likeness, key) : NULL;
        ScFinding *old = alike && alike->len > 0 ? g_ptr_array_steal_index(alike, alike->len - 1) : NULL;
        const bool is_old = old && !has_worsened(old, finding, results->fail_on);
        g_ptr_array_add(is_old ? results->check->findings : results->findings, sc_ref(finding));
        if (is_old)
            g_hash_table_add(matched, old);
    }
    for (guint i = unmatched->len; i-- > 0;) {
        if (g_hash_table_contains(matched, unmatched->pdata[i]))
            g_ptr_array_remove_index_fast(unmatched, i);
    }
}

static void add_to_list(void *item, void *list)
{
    g_ptr_array_add(list, item);
}

static void add_queue_to_list(G_GNUC_UNUSED void *key, void *queue, void *list)
{
    g_queue_foreach(queue, add_to_list, list);
}

int sc_gate_keep_new_findings(const ScComparison *comparison, const GPtrArray *old)
{
    ScResults *results = comparison->results;
    /* Each old finding matches at most one new one, so a second copy of a known problem counts. */
    g_autoptr(GHashTable) by_fingerprint =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
    SC_EACH (ScFinding, finding, old) {
        if (!finding->fingerprint || finding->about_change || sc_finding_is_hotspot(finding))
            continue;
        if (!g_hash_table_contains(by_fingerprint, finding->fingerprint))
            g_hash_table_insert(by_fingerprint, finding->fingerprint, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(by_fingerprint, finding->fingerprint), finding);
    }
    g_autoptr(GHashTable) edited = edited_shaders(results);
    g_autoptr(GPtrArray) all = results->findings;
    results->findings = sc_records_new();
    SC_EACH (const ScFinding, finding, all) {
        if (sc_finding_is_hotspot(finding))
            continue;
        g_autofree char *fingerprint = old_fingerprint(comparison, finding);
        GQueue *queue = fingerprint ? g_hash_table_lookup(by_fingerprint, fingerprint) : NULL;
        const ScFinding *match = queue ? g_queue_pop_head(queue) : NULL;
        const bool is_new = !match || (has_worsened(match, finding, results->fail_on) &&
                                       !was_only_underestimated(match, finding, edited));
        g_ptr_array_add(is_new ? results->findings : results->check->findings, sc_ref(finding));
        if (finding->correctness)
            deny_improvement(results, finding, match);
    }
    g_autoptr(GPtrArray) unmatched = g_ptr_array_new();
    g_hash_table_foreach(by_fingerprint, add_queue_to_list, unmatched);
    keep_alike_findings(comparison, unmatched, by_code);
    keep_alike_findings(comparison, unmatched, by_message);
    /* The author of a change can still choose another way, so each new finding is shown, and stands for itself. */
    SC_EACH (ScFinding, finding, results->findings) {
        finding->is_quiet = false;
        g_ptr_array_set_size(finding->also_in, 0);
    }
    return (int)unmatched->len;
}
