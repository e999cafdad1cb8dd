/* The stages of a sweep, in order. */
#include "shadercost/sweep.h"

#include "base/files/files.h"
#include "base/platform/threads.h"
#include "parsers/source/sketch.h"
#include "pipeline/05-rules/programs.h"
#include "pipeline/07-rank/rank.h"
#include "pipeline/drivers/findings_cache.h"
#include "pipeline/drivers/ration.h"

/* The config's folder as the repository names it. */
static char *root_in_repository(const char *folder)
{
    for (g_autofree char *top = g_strdup(folder);;) {
        g_autofree char *git = sc_path_join(top, ".git");
        if (g_file_test(git, G_FILE_TEST_EXISTS))
            return strcmp(top, folder) == 0 ? NULL : sc_path_relative(folder, top);
        g_autofree char *parent = g_path_get_dirname(top);
        if (strcmp(parent, top) == 0)
            return NULL;
        sc_set_text(&top, parent);
    }
}

static ScSweep *sweep_new(const ScSweepRequest *request)
{
    ScSweep *sweep = g_new(ScSweep, 1);
    *sweep = (ScSweep){.config = request->config,
                       .tree = request->tree,
                       .rules = request->rules,
                       .engine = request->engine,
                       .plan = request->plan,
                       .project = request->project,
                       .patch_checks = request->patch_checks,
                       .unpatched = request->unpatched,
                       .results = sc_results_new(),
                       .compiled = sc_records_new(),
                       .diagnoses = sc_records_new(),
                       .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)sc_view_free),
                       .proposals = sc_proposals_new(),
                       .drafts = sc_draft_set_new()};
    sweep->results->compiler = request->engine ? sc_engine_compiler(request->engine) : NULL;
    return sweep;
}

void sc_sweep_free(ScSweep *sweep)
{
    sc_draft_set_free(sweep->drafts);
    g_ptr_array_unref(sweep->proposals);
    g_clear_pointer(&sweep->programs, sc_programs_free);
    g_clear_pointer(&sweep->changes, g_hash_table_unref);
    g_hash_table_unref(sweep->files);
    g_ptr_array_unref(sweep->diagnoses);
    g_ptr_array_unref(sweep->compiled);
    sc_unref(sweep->results);
    g_free(sweep);
}

static void add_sketch(void *item, G_GNUC_UNUSED void *context)
{
    const ScCompiled *compiled = item;
    g_autofree char *sketch = compiled->input->is_listed ? sc_sketch_text(compiled->input->source) : NULL;
    SC_EACH (ScResult, result, compiled->results)
        sc_set_text(&result->sketch, sketch);
}

static void describe_run(const ScSweepRequest *request, ScResults *results)
{
    g_autofree char *folder = sc_path_absolute(request->imported ? "." : request->config->folder, NULL);
    results->root = root_in_repository(folder);
    results->fail_on = request->config->gate->fail_on;
    results->shard = sc_ref(request->shard);
}

static void compare(const ScSweep *sweep, ScComparison *comparison)
{
    g_autoptr(GPtrArray) cores = sc_texts_new();
    SC_EACH (const ScTarget, target, sweep->config->targets)
        sc_texts_add(cores, target->core);
    sc_compare(comparison, sweep->results, cores);
}

static bool make_findings(const ScSweepRequest *request, ScSweep *sweep, GError **error)
{
    if (!sc_rules_apply(sweep, error) ||
        (request->rations_malioc && !sc_ration_malioc(sweep, request->is_partial, error)) ||
        !sc_patch_propose(sweep, error))
        return false;
    g_autoptr(GPtrArray) hotspots = request->finds_hotspots ? sc_rules_find_hotspots(sweep, error) : sc_records_new();
    if (!hotspots)
        return false;
    sc_rank(sweep->results, sweep->drafts, request->is_partial);
    sc_rank_add_hotspots(sweep->results, hotspots);
    if (request->shard) {
        g_ptr_array_extend_and_steal(request->shard->hotspots, g_steal_pointer(&hotspots));
        request->shard->program = sc_shard_program();
        request->shard->drafts = sc_draft_set_list(sweep->drafts);
    }
    return true;
}

ScSweep *sc_sweep_run(const ScSweepRequest *request, GError **error)
{
    g_autoptr(ScSweep) sweep = sweep_new(request);
    /* A plan that was narrowed has more room for line costs. A shard keeps its part of the whole sweep's. */
    if (request->plan && request->listings && !request->shard)
        sc_inputs_mark_tabled(request->plan->inputs, request->config->targets->len);
    g_autoptr(ScFindingsCache) cache =
        request->caches_findings && !request->shard ? sc_findings_cache_open(sweep) : NULL;
    if (request->imported)
        sc_compile_adopt(sweep, request->imported);
    else if (request->plan && !sc_compile_plan(sweep, request->plan, request->listings, error))
        return NULL;
    if (!request->omits_sketches)
        sc_parallel_each(sweep->compiled, sc_config_threads(sweep->config), add_sketch, NULL);
    describe_run(request, sweep->results);
    if (request->costed) {
        sc_unref(*request->costed);
        *request->costed = sc_ref(sweep->results);
    }
    if (!request->rules)
        return g_steal_pointer(&sweep);

    if (!sc_join_load(sweep, error))
        return NULL;
    if (request->comparison)
        compare(sweep, request->comparison);
    if (sc_findings_cache_restore(cache))
        sc_rank_frame_shares(sweep->results, request->is_partial);
    else if (make_findings(request, sweep, error))
        sc_findings_cache_store(cache);
    else
        return NULL;
    return g_steal_pointer(&sweep);
}
