/* The steps of a check, in order: get the base's results, sweep the working tree against them, and apply the gate. */
#include "pipeline/drivers/check/check.h"

#include "base/files/files.h"
#include "pipeline/01-discover/revision/uncommitted.h"

static void checking_clear(ScChecking *check)
{
    g_ptr_array_unref(check->under_old_settings);
    g_hash_table_unref(check->switched_off);
    g_clear_pointer(&check->comparison, sc_comparison_free);
    g_clear_pointer(&check->unseen, g_ptr_array_unref);
    g_clear_pointer(&check->base, sc_unref);
    g_clear_pointer(&check->baseline, sc_unref);
    g_clear_pointer(&check->scope, sc_scope_free);
    g_clear_pointer(&check->with_malioc.engine, sc_engine_free);
    sc_base_settings_clear(&check->settings);
    g_clear_pointer(&check->revision, sc_revision_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScChecking, checking_clear)

const ScPlan *sc_check_plan(const ScChecking *check)
{
    return check->scope ? check->scope->head : check->request->plan;
}

/* With no targets, only the source rules run on the includers, and nothing more is compiled. */
static bool check_includers(const ScScope *scope, const ScComparison *comparison, const ScSweep *head, GError **error)
{
    if (!scope || scope->unaffected->len == 0)
        return true;
    g_autoptr(ScPlan) plan = sc_gate_find_includers(head->results, scope);
    g_autoptr(ScConfig) config = sc_clone(head->config);
    g_ptr_array_set_size(config->targets, 0);
    const ScSweepRequest request = {
        config, head->tree, head->rules, head->engine, plan, .is_partial = true, .patch_checks = SC_CHECK_NONE};
    g_autoptr(ScSweep) includers = sc_sweep_run(&request, error);
    if (includers)
        sc_gate_check_includers(comparison, head, includers);
    return includers != NULL;
}

ScResults *sc_check_sweep(const ScChecking *check, const ScSweepRequest *request, GError **error)
{
    g_autoptr(ScSweep) sweep = sc_sweep_run(request, error);
    if (!sweep)
        return NULL;
    g_autoptr(GPtrArray) old = sc_check_old_findings(check, sweep->results);
    sweep->results->check->fixed_findings = sc_gate_keep_new_findings(request->comparison, old);
    return check_includers(check->scope, request->comparison, sweep, error) ? sc_ref(sweep->results) : NULL;
}

/* A core that the change drops is a matter for the base's settings, but one that a baseline has must be missed. */
static ScResults *base_on_todays_cores(const ScChecking *check)
{
    ScResults *base = sc_clone(check->base);
    g_ptr_array_set_size(base->results, 0);
    SC_EACH (const ScResult, result, check->base->results) {
        if (check->baseline || sc_config_target(check->request->config, result->core))
            g_ptr_array_add(base->results, sc_ref(result));
    }
    return base;
}

static ScResults *sweep_head(const ScChecking *check, GError **error)
{
    const ScCheckRequest *request = check->request;
    const ScSweepRequest head = {.config = request->config,
                                 .tree = request->tree,
                                 .rules = request->rules,
                                 .engine = request->engine,
                                 .plan = sc_check_plan(check),
                                 .listings = request->listings,
                                 .is_partial = true,
                                 .comparison = check->comparison,
                                 .costed = request->costed};
    g_autoptr(ScResults) results = sc_check_sweep(check, &head, error);
    if (results && request->baseline && sc_results_count(results, SC_STATUS_UNSUPPORTED) == results->results->len) {
        sc_fail(error,
                "no shader is supported on these cores, so there is nothing to compare; `shadercost run` says why");
        return NULL;
    }
    return g_steal_pointer(&results);
}

static int longest_first(const void *left, const void *right)
{
    return SC_ORDER(g_bytes_get_size((*(const ScCompileInput *const *)right)->source->code),
                    g_bytes_get_size((*(const ScCompileInput *const *)left)->source->code));
}

/* The unaffected shaders are costed in ever larger batches, and only until each new one has met its match. */
static bool warn_of_costliest(const ScChecking *check, ScResults *results, GError **error)
{
    const ScCheckRequest *request = check->request;
    g_autoptr(GPtrArray) others = sc_records_new();
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    unsigned stages = 0;
    g_autoptr(GPtrArray) warnings = sc_gate_warn_of_costliest(results, others, &stages);
    if (check->scope && stages)
        g_ptr_array_extend(waiting, check->scope->unaffected, NULL, NULL);
    g_ptr_array_sort(waiting, longest_first);
    for (guint next = 0, size = 1; stages && next < waiting->len; size *= 4) {
        g_autoptr(ScPlan) plan = SC_NEW(ScPlan);
        for (; next < waiting->len && plan->inputs->len < size; next++) {
            const ScCompileInput *input = waiting->pdata[next];
            if (stages & 1U << input->source->stage)
                g_ptr_array_add(plan->inputs, sc_ref(input));
        }
        const ScSweepRequest batch = {request->config, request->tree, NULL, request->engine, plan, .is_partial = true};
        g_autoptr(ScSweep) sweep = sc_sweep_run(&batch, error);
        if (!sweep)
            return false;
        SC_EACH (const ScResult, result, sweep->results->results)
            g_ptr_array_add(others, sc_ref(result));
        g_ptr_array_unref(warnings);
        warnings = sc_gate_warn_of_costliest(results, others, &stages);
    }
    g_ptr_array_extend_and_steal(results->findings, g_steal_pointer(&warnings));
    return true;
}

GPtrArray *sc_check_suppressions(const ScChecking *check, const ScPlan *plan, bool in_edited_files)
{
    g_autoptr(GHashTable) files = sc_plan_files(plan);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        if (!in_edited_files || sc_revision_has_edit(check->revision, name))
            g_ptr_array_add(names, name);
    }
    sc_texts_sort(names);
    return sc_suppressions_in(check->request->tree, check->request->config, names);
}

/* The settings hold for every row, so a run that leaves some rows as they are cannot replace them. */
static bool keeps_stored_settings(const ScChecking *check)
{
    if (!check->baseline->settings)
        return false;
    SC_EACH (const ScResult, row, check->baseline->results) {
        if (!sc_selection_covers(check->request->selection, row->shader, row->permutation, row->core))
            return true;
    }
    return false;
}

static ScStoredSettings *settings_to_store(const ScChecking *check)
{
    const ScCheckRequest *request = check->request;
    const bool is_kept = keeps_stored_settings(check);
    ScStoredSettings *settings = is_kept ? sc_clone(check->baseline->settings) : SC_NEW(ScStoredSettings);
    g_ptr_array_unref(settings->suppressions);
    settings->suppressions = sc_check_suppressions(check, request->plan, false);
    if (is_kept)
        return settings;
    settings->gate = sc_clone(request->config->gate);
    /* A flag is for one run. */
    if (request->has_fail_on_flag)
        settings->gate->fail_on =
            check->baseline->settings ? check->baseline->settings->gate->fail_on : SC_FAIL_ON_ERROR;
    g_ptr_array_extend_and_steal(settings->rules, sc_rule_files_to_store(request));
    SC_EACH (const ScShaderSet, set, request->config->shaders) {
        SC_EACH (const char, glob, set->exclude)
            sc_texts_add(settings->exclude, glob);
    }
    return settings;
}

static void add_notices(const ScChecking *check)
{
    const ScCheckRequest *request = check->request;
    GPtrArray *notices = check->comparison->check->notices;
    sc_notice_dropped(check->comparison, request);
    g_autofree char *baseline = request->baseline ? sc_path_absolute(request->baseline, NULL) : NULL;
    if (baseline && request->base && sc_revision_has_edit(check->revision, baseline))
        sc_notice(notices, "This change edits the baseline %s, and is compared with the new one.", request->baseline);
    if (baseline && !request->update)
        sc_notice_uncompared(check->comparison);
}

/* What an earlier change had accepted is still not in the baseline, and must not fail this one. */
static GPtrArray *find_commits(const ScChecking *check, GError **error)
{
    const ScCheckRequest *request = check->request;
    g_autoptr(ScRevision) written =
        request->base && request->baseline
            ? sc_revision_last_change(request->config->folder, request->baseline, request->head)
            : NULL;
    return sc_revision_commits(written && sc_revision_follows(check->revision, written) ? written : check->revision,
                               error);
}

static bool read_commits(const ScChecking *check, ScResults *results, GError **error)
{
    const bool blames = check->request->base || sc_changes_count(results->changes).failing > 0;
    g_autoptr(GPtrArray) commits = find_commits(check, error);
    if (commits && check->request->message) {
        ScCommit *pending = SC_NEW(ScCommit);
        pending->message = g_strdup(check->request->message);
        g_ptr_array_insert(commits, 0, pending);
    }
    return commits &&
           sc_gate_accept(&(ScAcceptRequest){results, commits, check->switched_off, sc_check_find_grown, check},
                          error) &&
           (!blames || sc_gate_blame_lines(check->comparison, check->request, check->revision, error));
}

static bool apply_gate(const ScChecking *check, ScResults *results, GError **error)
{
    const ScCheckRequest *request = check->request;
    results->settings = check->baseline ? settings_to_store(check) : NULL;
    add_notices(check);
    if (!warn_of_costliest(check, results, error))
        return false;
    if (check->baseline && !request->update)
        sc_baseline_mark_stale(request, results);
    if (!request->update && !sc_check_under_old_settings(check, error))
        return false;
    sc_gate_add_uncompared(check->comparison, check->unseen);
    return !check->revision || check->revision->is_fallback || request->update || read_commits(check, results, error);
}

/* Results that exit 2 pass no commit, and must reach the review to say why. */
static bool mark_uncommitted(const ScChecking *check, ScResults *results, GError **error)
{
    return !check->revision || !results->check->commit || sc_results_exit(results) == SC_EXIT_TOOL_FAILED ||
           sc_mark_uncommitted(check->request, check->revision, sc_engine_cache(check->request->engine),
                               &results->check->commit, error);
}

/* A trial merge may exist only on this machine, so the verdict is that of the commit that went into it. */
static void name_own_commit(const ScCheckRequest *request, ScCheck *check)
{
    if (!request->commit)
        return;
    g_autofree char *checked = check->commit;
    check->commit = g_strconcat(request->commit, checked && g_str_has_suffix(checked, SC_DIRTY) ? SC_DIRTY : "", NULL);
}

ScResults *sc_check_run(const ScCheckRequest *request, GError **error)
{
    g_auto(ScChecking) check = {
        .request = request, .switched_off = g_hash_table_new(NULL, NULL), .under_old_settings = sc_records_new()};
    if (!sc_check_find_base(&check, error))
        return NULL;
    g_autoptr(ScResults) base = base_on_todays_cores(&check);
    check.comparison->base = base;
    g_autoptr(ScResults) results = sweep_head(&check, error);
    if (!results)
        return NULL;
    g_autoptr(GPtrArray) findings = sc_records_new();
    SC_EACH (const ScFinding, finding, results->findings)
        g_ptr_array_add(findings, sc_ref(finding));
    SC_EACH (const ScFinding, finding, results->check->findings)
        g_ptr_array_add(findings, sc_ref(finding));
    if (!apply_gate(&check, results, error))
        return NULL;
    const ScBaselineUpdate update = {request, check.baseline, check.revision, findings, check.unseen};
    if (check.baseline && !sc_baseline_store(&update, results, error))
        return NULL;
    if (!mark_uncommitted(&check, results, error))
        return NULL;
    name_own_commit(request, results->check);
    return g_steal_pointer(&results);
}
