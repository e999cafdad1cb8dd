/* `check --base`: two small sweeps with one compiler, of the base and of the working tree. */
#include "pipeline/gate/scope.h"
#include "pipeline/gate/settings.h"

static ScResults *sweep_base(const ScConfig *config, ScTree *tree, ScEngine *engine, const ScPlan *plan, GError **error)
{
    g_autoptr(ScSweep) sweep = sc_sweep_new(config, tree, engine);
    /* It is only a part of the tree, so like the other side it must get no shares of a frame. */
    sweep->results->check = SC_NEW(ScCheck);
    return sc_sweep_compile(sweep, plan, false, error) && sc_sweep_finish(sweep, error) ? sc_ref(sweep->results) : NULL;
}

static bool follow_renames(ScComparison *comparison, const ScCheckRequest *request, const ScRevision *revision,
                           const ScScope *scope, GError **error)
{
    g_autoptr(GHashTable) gone = sc_plan_files_missing_from(scope->base, request->config, request->tree);
    g_autoptr(GHashTable) fresh = sc_plan_files_missing_from(scope->head, request->config, revision->tree);
    return sc_revision_find_renames(revision, request->tree, gone, fresh, comparison->renames, error);
}

ScResults *sc_check_revision(const ScCheckRequest *request, GError **error)
{
    g_autoptr(ScRevision) revision = sc_revision_merge_base(request->config->folder, request->base, error);
    g_autofree char *messages = revision ? sc_revision_messages(revision, error) : NULL;
    if (!messages || !sc_revision_load(revision, request->tree, error))
        return NULL;
    g_autoptr(ScSweep) sweep = sc_sweep_new(request->config, request->tree, request->engine);
    g_autoptr(ScComparison) comparison =
        sc_comparison_new(sweep->results, NULL, request->config->gate, revision->label);
    ScCheck *check = sweep->results->check;

    bool rules_differ = false;
    g_autoptr(ScConfig) base_config = sc_base_config(request, revision, check->notices, &rules_differ);
    g_autoptr(ScScope) scope = sc_scope_find(request, revision, base_config, rules_differ, check->notices, error);
    g_autoptr(ScResults) base =
        scope ? sweep_base(base_config, revision->tree, request->engine, scope->base, error) : NULL;
    if (!base)
        return NULL;
    comparison->base = base;
    check->unaffected = scope->unaffected_shaders;
    if (!follow_renames(comparison, request, revision, scope, error) ||
        !sc_sweep_compile(sweep, scope->head, request->listings, error) ||
        !sc_comparison_finish(comparison, sweep, error) || !sc_hear_bystanders(comparison, sweep, scope, error))
        return NULL;

    sc_notice_dropped(comparison, request);
    sc_notice_suppressions(comparison, request, revision, scope->head);
    sc_accept_trailers(sweep->results, messages);
    return sc_comparison_blame_lines(comparison, request, revision, error) ? sc_ref(sweep->results) : NULL;
}
