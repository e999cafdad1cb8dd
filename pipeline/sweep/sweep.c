/* Runs the stages in order, and maps what compilers say back to the authors' files. */
#include "shadercost/sweep.h"

enum { INPUT_DIGITS = 16 };

// clang-format off
SC_DEFINE_RECORD(ScCompiled,
    SC_RECORD(ScCompiled, unit, ScUnit, SC_PLAIN),
    SC_RECORDS(ScCompiled, results, ScResult, SC_PLAIN),
    SC_RECORD(ScCompiled, inspection, ScInspection, SC_PLAIN));
// clang-format on

/* The config's folder as the repository names it. */
static char *root_in_repository(const char *folder)
{
    for (g_autofree char *top = g_strdup(folder);;) {
        g_autofree char *git = g_build_filename(top, ".git", NULL);
        if (g_file_test(git, G_FILE_TEST_EXISTS))
            return strcmp(top, folder) == 0 ? NULL : sc_path_relative(folder, top);
        g_autofree char *parent = g_path_get_dirname(top);
        if (strcmp(parent, top) == 0)
            return NULL;
        sc_set_text(&top, parent);
    }
}

ScSweep *sc_sweep_new(const ScConfig *config, ScTree *tree, ScEngine *engine)
{
    ScSweep *sweep = g_new(ScSweep, 1);
    *sweep = (ScSweep){config, tree, engine, sc_results_new(), sc_records_new(), sc_records_new()};
    sweep->results->compiler = engine ? sc_engine_compiler(engine) : NULL;
    sweep->results->fail_on = config->gate->fail_on;
    sweep->results->root = root_in_repository(config->folder);
    return sweep;
}

void sc_sweep_free(ScSweep *sweep)
{
    sc_unref(sweep->results);
    g_ptr_array_unref(sweep->compiled);
    g_ptr_array_unref(sweep->sightings);
    g_free(sweep);
}

static void map_messages(ScResult *result, const ScUnit *unit)
{
    for (guint i = 0; i < result->messages->len; i++) {
        g_autoptr(ScMessage) shared = result->messages->pdata[i];
        ScMessage *message = sc_clone(shared);
        result->messages->pdata[i] = message;
        if (message->path)
            continue;
        const ScSpan *span = sc_unit_span(unit, message->line);
        const ScLocation location = sc_unit_locate(unit, message->line);
        message->path = g_strdup(location.path);
        message->line = location.line;
        /* What a compiler says after a missing include only follows from it. */
        if (span && span->problem && result->status == SC_STATUS_ERROR) {
            sc_set_text(&message->text, span->problem);
            sc_set_text(&result->reason, span->problem);
            g_ptr_array_set_size(result->messages, (gint)i + 1);
        }
    }
}

static double budget_of(const ScConfig *config, const ScResult *result)
{
    const double budget = sc_gate_budget(config->gate, result);
    const ScTarget *target =
        isnan(budget) && result->stage == SC_STAGE_FRAGMENT ? sc_config_target(config, result->core) : NULL;
    return target ? round(sc_target_fragment_budget(target) * 100) / 100 : budget;
}

static ScResult *complete(const ScSweep *sweep, const ScCompiled *compiled, const ScTarget *target,
                          const ScResult *answer)
{
    const ScUnit *unit = compiled->unit;
    ScResult *result = sc_clone(answer);
    sc_set_text(&result->shader, unit->shader);
    sc_set_text(&result->permutation, unit->permutation);
    sc_set_text(&result->core, target->core);
    result->stage = unit->source->stage;
    result->api = unit->source->api;
    result->input = g_strndup(unit->key, INPUT_DIGITS);
    result->command = sc_engine_command(sweep->engine, sweep->config, unit, target->core);
    result->budget_cycles = budget_of(sweep->config, result);
    SC_EACH (const char, adjustment, unit->adjustments)
        sc_texts_add(result->adjustments, adjustment);
    if (result->status == SC_STATUS_OK && compiled->inspection)
        sc_set_text(&result->rules_skipped, compiled->inspection->skipped);
    map_messages(result, unit);
    return result;
}

static ScListing *map_listing(const ScListing *answer, const ScUnit *unit)
{
    ScListing *listing = SC_NEW(ScListing);
    listing->shader = g_strdup(unit->shader);
    listing->permutation = g_strdup(unit->permutation);
    listing->core = g_strdup(answer->core);
    SC_EACH (const ScLineCost, expanded, answer->lines) {
        const ScLocation location = sc_unit_locate(unit, expanded->line);
        const bool is_own = strcmp(location.path, unit->shader) == 0;
        ScLineCost *line = is_own && location.line == expanded->line ? sc_ref(expanded) : sc_clone(expanded);
        if (line != expanded) {
            sc_set_text(&line->path, is_own ? NULL : location.path);
            line->line = location.line;
        }
        g_ptr_array_add(listing->lines, line);
    }
    return listing;
}

static ScJob *job_for(const ScUnit *unit)
{
    ScJob *job = SC_NEW(ScJob);
    job->source = sc_ref(unit->source);
    job->key = g_strdup(unit->key);
    return job;
}

ScListing *sc_sweep_list(ScEngine *engine, const ScUnit *unit, const char *core, GError **error)
{
    if (unit->refusal)
        return NULL;
    g_autoptr(GPtrArray) jobs = sc_records_new();
    ScJob *job = job_for(unit);
    job->listing_core = g_strdup(core);
    g_ptr_array_add(jobs, job);
    return sc_engine_run(engine, jobs, error) && job->listing ? map_listing(job->listing, unit) : NULL;
}

static void add_sources(const ScSweep *sweep, const ScUnit *unit, GHashTable *added)
{
    SC_EACH (char, name, unit->files) {
        if (unit->spans->len == 0 || !g_hash_table_add(added, name))
            continue;
        g_autofree char *path = sc_config_resolve(sweep->config, name);
        g_autoptr(GBytes) bytes = sc_tree_read(sweep->tree, path, NULL);
        g_autoptr(ScSourceFile) file = SC_NEW(ScSourceFile);
        file->path = g_strdup(name);
        file->text = bytes ? sc_text_decode(bytes, name, NULL) : NULL;
        if (file->text)
            g_ptr_array_add(sweep->results->sources, g_steal_pointer(&file));
    }
}

static void add_unit(const ScSweep *sweep, const ScUnit *unit, const ScJob *job)
{
    ScCompiled *compiled = SC_NEW(ScCompiled);
    compiled->unit = sc_ref(unit);
    compiled->inspection = job ? sc_ref(job->inspection) : NULL;
    g_ptr_array_add(sweep->compiled, compiled);
    for (guint i = 0; i < sweep->config->targets->len; i++) {
        ScResult *result =
            complete(sweep, compiled, sweep->config->targets->pdata[i], job ? job->results->pdata[i] : unit->refusal);
        g_ptr_array_add(compiled->results, result);
        g_ptr_array_add(sweep->results->results, sc_ref(result));
    }
}

bool sc_sweep_compile(ScSweep *sweep, const ScPlan *plan, bool listings, GError **error)
{
    g_autoptr(GPtrArray) jobs = sc_records_new();
    SC_EACH (const ScUnit, unit, plan->units) {
        if (unit->refusal)
            continue;
        ScJob *job = job_for(unit);
        job->inspect = true;
        SC_EACH (const ScTarget, target, sweep->config->targets)
            g_ptr_array_add(job->cores, g_strdup(target->core));
        if (listings && unit->is_listed && job->cores->len > 0)
            job->listing_core = g_strdup(job->cores->pdata[0]);
        g_ptr_array_add(jobs, job);
    }
    if (!sc_engine_run(sweep->engine, jobs, error))
        return false;

    g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
    guint next = 0;
    SC_EACH (const ScUnit, unit, plan->units) {
        g_autoptr(ScJob) job = unit->refusal ? NULL : g_steal_pointer(&jobs->pdata[next]);
        next += job != NULL;
        add_unit(sweep, unit, job);
        if (job && job->listing) {
            g_ptr_array_add(sweep->results->listings, map_listing(job->listing, unit));
            add_sources(sweep, unit, added);
        }
    }
    SC_EACH (const ScSkipped, skipped, plan->skipped)
        g_ptr_array_add(sweep->results->skipped, sc_ref(skipped));
    sc_results_sort(sweep->results);
    return true;
}

void sc_sweep_adopt(ScSweep *sweep, ScResults *imported)
{
    g_autofree char *here = g_canonicalize_filename(".", NULL);
    imported->fail_on = sweep->results->fail_on;
    imported->root = root_in_repository(here);
    SC_EACH (ScResult, result, imported->results)
        result->budget_cycles = budget_of(sweep->config, result);
    sc_unref(sweep->results);
    sweep->results = sc_ref(imported);
}

void sc_sweep_conclude(ScResults *results, const GPtrArray *sightings)
{
    sc_results_sort(results);
    sc_findings_fold(results, sightings);
    sc_join_apply(results);
}

bool sc_sweep_finish(ScSweep *sweep, GError **error)
{
    if (!sc_join_load(sweep->config, sweep->results, error) || !sc_findings_sight(sweep, error))
        return false;
    sc_sweep_conclude(sweep->results, sweep->sightings);
    return true;
}
