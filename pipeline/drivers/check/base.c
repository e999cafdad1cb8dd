/* The side that a check compares with: a revision, which it sweeps, or a baseline. */
#include "pipeline/drivers/check/check.h"

#include "pipeline/01-discover/finder.h"
#include "pipeline/01-discover/revision/old_config.h"
#include "pipeline/01-discover/revision/text_links.h"
#include "pipeline/02-compile/malioc/malioc.h"

static bool find_revision(ScChecking *check, GError **error)
{
    const ScCheckRequest *request = check->request;
    check->revision = request->base
                          ? sc_revision_merge_base(request->config->folder, request->base, request->head, error)
                          : sc_revision_last_change(request->config->folder, request->baseline, request->head);
    if (check->revision)
        check->revision->is_in_ci = request->commit != NULL;
    return check->revision ? sc_revision_load(check->revision, request->tree, request->plan, error) : !request->base;
}

static char *outcome_of(const ScResult *result)
{
    return g_strdup_printf("%u %u %s\n%s", result->status, result->stage, result->permutation, result->shader);
}

/* What cannot be costed on a new core is new there, unless it fares no better on one of the base's own. */
static ScResults *without_gaps_on(const GPtrArray *new_cores, const ScResults *results)
{
    g_autoptr(GHashTable) old_gaps = sc_name_set_new();
    SC_EACH (const ScResult, result, results->results) {
        if (result->status != SC_STATUS_OK && !sc_texts_has(new_cores, result->core))
            g_hash_table_add(old_gaps, outcome_of(result));
    }
    ScResults *kept = sc_clone(results);
    g_ptr_array_set_size(kept->results, 0);
    SC_EACH (const ScResult, result, results->results) {
        g_autofree char *gap = result->status == SC_STATUS_OK ? NULL : outcome_of(result);
        if (!gap || g_hash_table_contains(old_gaps, gap))
            g_ptr_array_add(kept->results, sc_ref(result));
    }
    return kept;
}

/* A moved config's `prepare` command runs in today's folder, where it may miss its files. That must not pass for a
 * broken shader that the change has mended. */
static void doubt_prepared_errors(const ScConfig *config, const ScResults *results)
{
    SC_EACH (ScResult, result, results->results) {
        if (result->status != SC_STATUS_ERROR)
            continue;
        g_autofree char *path = sc_config_resolve(config, result->shader);
        SC_EACH (const ScShaderSet, set, config->shaders) {
            if (set->prepare && sc_set_selects(config, set, path))
                result->status = SC_STATUS_FAILED;
        }
    }
}

/* The estimator misses harm that malioc sees, so a change that gives malioc up is costed with it one last time. */
static bool choose_engine(ScChecking *check, GError **error)
{
    const ScCheckRequest *request = check->request;
    const ScConfig *base = check->settings.config;
    if (base->compiler == request->config->compiler && g_strcmp0(base->malioc, request->config->malioc) == 0)
        return true;
    g_autoptr(ScCompiler) own = sc_engine_compiler(request->engine);
    const bool gives_up = own->kind == SC_COMPILER_ESTIMATE && base->compiler != SC_USE_ESTIMATE;
    g_autofree char *program = gives_up ? sc_malioc_locate(base, NULL) : NULL;
    sc_notice(check->comparison->check->notices, "This change edits the choice of compiler; %s was used on both sides.",
              program ? "the base's malioc" : "the new one");
    if (!program)
        return true;
    g_autoptr(ScConfig) config = sc_clone(request->config);
    config->compiler = SC_USE_MALIOC;
    sc_set_text(&config->malioc, base->malioc);
    g_ptr_array_unref(config->targets);
    config->targets = g_ptr_array_ref(base->targets);
    check->with_malioc = *request;
    check->with_malioc.engine = sc_engine_new(config, error);
    if (!check->with_malioc.engine) {
        g_prefix_error(error, "the base's malioc must cost this change, unless --compiler estimate is given: ");
        return false;
    }
    check->request = &check->with_malioc;
    return true;
}

/* Sweeps the base's side of the shaders that the change can reach. */
static bool sweep_base(ScChecking *check, GError **error)
{
    const ScCheckRequest *request = check->request;
    const ScBaseSettings *settings = &check->settings;
    check->scope = sc_scope_find(request, check->revision, settings, sc_engine_cache(request->engine), error);
    if (!check->scope)
        return false;
    check->comparison->check->unaffected = check->scope->unaffected_shaders;
    const ScSweepRequest base = {.config = settings->config,
                                 .tree = check->revision->tree,
                                 .rules = settings->rules ? settings->rules : request->rules,
                                 .engine = request->engine,
                                 .plan = check->scope->base,
                                 .is_partial = true,
                                 .patch_checks = SC_CHECK_NONE};
    g_autoptr(ScSweep) sweep = sc_sweep_run(&base, error);
    if (sweep && sc_old_config_has_moved(settings->config))
        doubt_prepared_errors(settings->config, sweep->results);
    check->base = sweep ? without_gaps_on(settings->new_cores, sweep->results) : NULL;
    return sweep != NULL;
}

/* A core that the config no longer has is costed once more. */
static void take_baseline(ScChecking *check)
{
    const ScCheckRequest *request = check->request;
    check->base = sc_baseline_in_sight(request, check->baseline, check->revision);
    g_autoptr(GPtrArray) cores = sc_results_cores(check->base);
    if (request->selection && request->selection->cores->len > 0)
        return;
    SC_EACH (const char, core, cores)
        sc_config_add_target(check->settings.config, core);
}

/* The shaders of a baseline that the working tree lacks, and likewise the files that its findings name. */
static GHashTable *gone_from_baseline(const ScResults *baseline, const ScCheckRequest *request)
{
    GHashTable *gone = sc_name_set_new();
    SC_EACH (const ScResult, result, baseline->results)
        g_hash_table_add(gone, g_strdup(result->shader));
    SC_EACH (const ScCompileInput, input, request->plan->inputs)
        g_hash_table_remove(gone, input->shader);
    SC_EACH (const ScFinding, finding, baseline->findings) {
        g_autofree char *path = finding->path ? sc_config_resolve(request->config, finding->path) : NULL;
        if (path && !sc_tree_has_file(request->tree, path))
            g_hash_table_add(gone, g_strdup(finding->path));
    }
    return gone;
}

/* Git can tell a file that was both moved and edited, be it a shader or an include. */
static bool find_renames(const ScChecking *check, GError **error)
{
    const ScCheckRequest *request = check->request;
    g_autoptr(GHashTable) gone = check->scope
                                     ? sc_plan_files_missing_from(check->scope->base, request->config, request->tree)
                                     : gone_from_baseline(check->base, request);
    if (g_hash_table_size(gone) == 0)
        return true;
    g_autoptr(GHashTable) fresh =
        sc_plan_files_missing_from(sc_check_plan(check), request->config, check->revision->tree);
    return sc_revision_find_renames(check->revision, request->tree, gone, fresh, check->comparison->renames, error);
}

/* An update looks too: edits count from the baseline's last commit, so it would put those to a hidden row out of sight.
 */
static GPtrArray *find_unseen(const ScChecking *check, GError **error)
{
    const ScCheckRequest *request = check->request;
    if (!check->revision || (request->update && check->baseline->results->len == 0))
        return sc_records_new();
    g_autoptr(ScConfig) old_config = request->base ? NULL : sc_old_config_read(request, check->revision, NULL);
    const ScUnseenSearch search = {.request = request,
                                   .revision = check->revision,
                                   .settings = &check->settings,
                                   .old_config = old_config ? old_config : check->settings.config,
                                   .old_plan = check->scope ? check->scope->base : NULL,
                                   .cache = sc_engine_cache(request->engine)};
    return sc_find_unseen(&search, check->comparison->check->notices, error);
}

/* The base's config counts too, as a change may stop looking where a link is. */
static bool check_text_links(const ScChecking *check, GError **error)
{
    const ScCheckRequest *request = check->request;
    const ScTextLinkSearch today = {check->revision, request->tree, request->config, request->plan, check->baseline};
    const ScTextLinkSearch before = {check->revision, request->tree, .config = check->settings.config};
    return !check->revision || (sc_check_text_links(&today, error) && sc_check_text_links(&before, error));
}

bool sc_check_find_base(ScChecking *check, GError **error)
{
    const ScCheckRequest *request = check->request;
    check->baseline = request->baseline ? sc_baseline_read(request, error) : NULL;
    if ((request->baseline && !check->baseline) || !find_revision(check, error))
        return false;
    check->comparison =
        sc_comparison_new(request->config->gate, request->baseline ? request->baseline : check->revision->label);
    check->comparison->check->commit = sc_revision_head(request->config->folder, request->head);
    GPtrArray *notices = check->comparison->check->notices;
    check->settings = request->base
                          ? sc_base_settings(request, check->revision, notices)
                          : sc_stored_settings(request, check->baseline ? check->baseline->settings : NULL, notices);
    if (!check_text_links(check, error))
        return false;
    if (check->baseline)
        take_baseline(check);
    else if (!choose_engine(check, error) || !sweep_base(check, error))
        return false;
    check->unseen = find_unseen(check, error);
    return check->unseen && (!check->revision || find_renames(check, error));
}
