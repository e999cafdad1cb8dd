/* A change can loosen the gate, so it is checked once more as the base would have checked it: with the base's
 * tolerances, budgets, rules and cores, with what it excludes, and without its new ignore comments. */
#include "base/files/files.h"
#include "parsers/source/sniff.h"
#include "pipeline/01-discover/finder.h"
#include "pipeline/01-discover/revision/dropped.h"
#include "pipeline/drivers/check/check.h"

/* New files that today's config does not take: those that the base's would have, and, if a name is gone, the `strays`
 * that it may have become. */
static GPtrArray *find_untaken_files(const ScChecking *check, bool has_lost_name, GHashTable *strays)
{
    const ScCheckRequest *request = check->request;
    GPtrArray *names = sc_texts_new();
    g_autoptr(GList) edited = check->revision ? g_hash_table_get_keys(check->revision->edited) : NULL;
    for (const GList *path = edited; path; path = path->next) {
        g_autofree char *name = sc_path_relative(path->data, request->config->folder);
        if (sc_tree_has_file(check->revision->tree, path->data) || !sc_tree_has_file(request->tree, path->data))
            continue;
        const bool is_hidden = g_regex_match_simple("(^|/)\\.[^./]", name, G_REGEX_RAW, 0);
        if (!is_hidden && sc_config_selects(request->config, name))
            continue;
        const bool is_stray = is_hidden || !sc_config_selects(check->settings.config, name);
        if (is_stray && (!has_lost_name || !sc_stage_of_name(name)))
            continue;
        if (is_stray)
            g_hash_table_add(strays, g_strdup(name));
        g_ptr_array_add(names, g_steal_pointer(&name));
    }
    sc_texts_sort(names);
    return names;
}

/* Where git does not say which files are new, a baseline still says which globs are. */
static bool add_newly_excluded(const ScChecking *check, GPtrArray *names, GHashTable *strays, GError **error)
{
    const ScCheckRequest *request = check->request;
    const ScStoredSettings *stored = request->base ? NULL : check->baseline->settings;
    SC_EACH (const ScShaderSet, set, request->config->shaders) {
        g_autoptr(ScShaderSet) old = sc_clone(set);
        for (guint i = old->exclude->len; stored && i-- > 0;) {
            if (!sc_texts_has(stored->exclude, old->exclude->pdata[i]))
                g_ptr_array_remove_index(old->exclude, i);
        }
        if (old->exclude->len == set->exclude->len)
            continue;
        g_autofree char *root = sc_config_resolve(request->config, set->root ? set->root : ".");
        g_autoptr(GPtrArray) paths =
            sc_tree_has_file(request->tree, root) ? sc_texts_new() : sc_tree_list(request->tree, root, error);
        if (!paths)
            return false;
        SC_EACH (const char, path, paths) {
            g_autofree char *name = sc_path_relative(path, request->config->folder);
            if (!sc_set_selects(request->config, old, path) || sc_config_selects(request->config, name))
                continue;
            g_hash_table_remove(strays, name);
            g_ptr_array_add(names, g_steal_pointer(&name));
        }
    }
    return true;
}

static ScComparison *comparison_new(const ScChecking *check)
{
    ScComparison *comparison = sc_comparison_new(check->settings.config->gate, check->comparison->check->base);
    comparison->base = check->base;
    g_hash_table_unref(comparison->renames);
    comparison->renames = g_hash_table_ref(check->comparison->renames);
    return comparison;
}

/* The base's results that the change leaves no successor to. */
static GPtrArray *find_removed(const ScChecking *check, GError **error)
{
    const ScCheckRequest *request = check->request;
    g_autoptr(ScResults) results = sc_ref(check->comparison->results);
    /* A baseline may have no core in common with today's targets. */
    if (check->baseline && check->settings.config->targets->len > request->config->targets->len) {
        const ScSweepRequest costs = {check->settings.config, request->tree, NULL, request->engine,
                                      .plan = request->plan};
        g_autoptr(ScSweep) sweep = sc_sweep_run(&costs, error);
        if (!sweep)
            return NULL;
        g_autoptr(ScComparison) comparison = comparison_new(check);
        g_autoptr(GPtrArray) cores = sc_results_cores(sweep->results);
        sc_compare(comparison, sweep->results, cores);
        sc_unref(results);
        results = sc_ref(sweep->results);
    }
    GPtrArray *removed = sc_records_new();
    SC_EACH (const ScChange, change, results->changes) {
        if (change->verdict == SC_VERDICT_REMOVED)
            g_ptr_array_add(removed, sc_ref(change->before));
    }
    return removed;
}

static ScPlan *find_dropped(const ScChecking *check, GHashTable *strays, GError **error)
{
    const ScCheckRequest *request = check->request;
    g_autoptr(GPtrArray) removed = find_removed(check, error);
    const bool has_lost_name = removed && (removed->len > 0 || g_hash_table_size(check->comparison->renames) > 0);
    g_autoptr(GPtrArray) others = removed ? find_untaken_files(check, has_lost_name, strays) : NULL;
    if (!others || !add_newly_excluded(check, others, strays, error))
        return NULL;
    const ScDroppedSearch search = {request->config, check->settings.config,
                                    request->tree,   sc_engine_cache(request->engine),
                                    request->plan,   removed,
                                    others};
    return sc_discover_dropped(&search, error);
}

static GPtrArray *find_new_suppressions(const ScChecking *check, const ScPlan *plan)
{
    const ScCheckRequest *request = check->request;
    const ScStoredSettings *stored = request->base ? NULL : check->baseline->settings;
    if (!request->base && !stored)
        return sc_records_new();
    g_autoptr(GPtrArray) after = sc_check_suppressions(check, plan, !stored);
    if (stored)
        return sc_suppressions_added(stored->suppressions, after, check->comparison->renames);
    g_autoptr(GPtrArray) edited = sc_texts_new();
    g_autoptr(GList) paths = after->len > 0 ? g_hash_table_get_keys(check->revision->edited) : NULL;
    for (const GList *path = paths; path; path = path->next)
        g_ptr_array_add(edited, sc_path_relative(path->data, request->config->folder));
    sc_texts_sort(edited);
    g_autoptr(GPtrArray) before = sc_suppressions_in(check->revision->tree, request->config, edited);
    return sc_suppressions_added(before, after, check->comparison->renames);
}

static bool are_same_limits(ScGateLimits a, ScGateLimits b)
{
    return a.tolerance_percent == b.tolerance_percent && a.tolerance_cycles == b.tolerance_cycles &&
           (a.budget_cycles == b.budget_cycles || (isnan(a.budget_cycles) && isnan(b.budget_cycles)));
}

static ScGateOverride *override_for(const ScResult *result, ScGateLimits limits)
{
    ScGateOverride *override = SC_NEW(ScGateOverride);
    g_ptr_array_add(override->paths, g_strdelimit(g_strconcat("./", result->shader, NULL), "*[]{}\\", '?'));
    sc_texts_add(override->cores, result->core);
    override->tolerance_percent = limits.tolerance_percent;
    override->tolerance_cycles = limits.tolerance_cycles;
    override->budget_cycles = limits.budget_cycles;
    return override;
}

/* Under the base's `config`, a shader that has moved keeps the tolerances and the budget of its old name. */
static void follow_moves(ScConfig *config, const GPtrArray *changes)
{
    g_autoptr(ScGateSettings) gate = config->gate;
    config->gate = sc_clone(gate);
    g_autoptr(GHashTable) seen = sc_name_set_new();
    SC_EACH (const ScChange, change, changes) {
        if (!change->renamed_from || !g_hash_table_add(seen, g_strdup(change->shader)))
            continue;
        SC_EACH (const ScTarget, target, config->targets) {
            const ScResult after = {.shader = change->shader, .core = target->core};
            const ScGateLimits limits =
                sc_gate_limits(gate, &(ScResult){.shader = change->renamed_from, .core = target->core});
            if (!are_same_limits(limits, sc_gate_limits(gate, &after)))
                g_ptr_array_add(config->gate->overrides, override_for(&after, limits));
        }
    }
}

static bool has_same_settings(const ScChecking *check)
{
    const ScConfig *then = check->settings.config;
    const ScConfig *now = check->request->config;
    g_autofree char *old_gate = sc_digest(then->gate);
    g_autofree char *new_gate = sc_digest(now->gate);
    return !check->settings.rules && strcmp(old_gate, new_gate) == 0 && sc_same_records(then->targets, now->targets);
}

bool sc_check_under_old_settings(const ScChecking *check, GError **error)
{
    const ScCheckRequest *request = check->request;
    g_autoptr(GHashTable) strays = sc_name_set_new();
    g_autoptr(ScPlan) plan = find_dropped(check, strays, error);
    if (!plan)
        return false;
    const bool drops_nothing = plan->inputs->len == 0;
    SC_EACH (const ScCompileInput, input, sc_check_plan(check)->inputs)
        g_ptr_array_add(plan->inputs, sc_ref(input));
    g_autoptr(GPtrArray) suppressions = find_new_suppressions(check, plan);
    sc_notice_suppressions(suppressions, check->comparison->check->notices);
    follow_moves(check->settings.config, check->comparison->results->changes);
    if (drops_nothing && suppressions->len == 0 && has_same_settings(check))
        return true;

    g_autoptr(ScTree) tree = sc_tree_without_suppressions(request, suppressions);
    g_autoptr(ScComparison) comparison = comparison_new(check);
    const ScSweepRequest sweep = {.config = check->settings.config,
                                  .tree = tree,
                                  .rules = check->settings.rules ? check->settings.rules : request->rules,
                                  .engine = request->engine,
                                  .plan = plan,
                                  .is_partial = true,
                                  .comparison = comparison};
    g_autoptr(ScResults) strict = sc_check_sweep(check, &sweep, error);
    if (!strict)
        return false;
    SC_EACH (const ScResult, result, strict->results)
        g_ptr_array_add(check->under_old_settings, sc_ref(result));
    sc_gate_take_switched_off(check->comparison->results, strict, strays, check->switched_off);
    return true;
}
