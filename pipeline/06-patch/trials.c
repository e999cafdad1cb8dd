#include "pipeline/06-patch/trials.h"

#include "base/records/pool.h"

struct ScTrial {
    ScCacheKey key;
    const ScProposal *proposal; /* the first that asked for it */
    ScJob *edited;              /* NULL if the cache had the outcome */
    ScJob *unedited;            /* for the estimator, where the input's own results are malioc's */
    ScOutcome *outcome;
};

struct ScTrials {
    const ScSweep *sweep;
    ScCache *cache;
    GHashTable *all;    /* a set of ScTrial, by key */
    GPtrArray *waiting; /* those that have jobs */
    ScRecordPool *outcomes;
};

uint64_t sc_trial_id(const ScTrial *trial)
{
    return trial ? sc_cache_key_hash(&trial->key) : 0;
}

static guint trial_hash(const void *trial)
{
    return (guint)sc_trial_id(trial);
}

static gboolean trial_equal(const void *a, const void *b)
{
    return memcmp(&((const ScTrial *)a)->key, &((const ScTrial *)b)->key, sizeof(ScCacheKey)) == 0;
}

static void trial_free(void *data)
{
    ScTrial *trial = data;
    sc_unref(trial->edited);
    sc_unref(trial->unedited);
    sc_unref(trial->outcome);
    g_free(trial);
}

/* In `fix` an outcome depends on the shader's first state too, and a comparison may recount a shader's loops. */
static bool depends_on_source_alone(const ScSweep *sweep)
{
    return !sweep->unpatched && !sweep->changes;
}

ScTrials *sc_trials_new(const ScSweep *sweep)
{
    ScTrials *trials = g_new(ScTrials, 1);
    *trials = (ScTrials){sweep, sweep->engine && depends_on_source_alone(sweep) ? sc_engine_cache(sweep->engine) : NULL,
                         g_hash_table_new_full(trial_hash, trial_equal, trial_free, NULL), g_ptr_array_new(),
                         sc_record_pool_new()};
    return trials;
}

void sc_trials_free(ScTrials *trials)
{
    sc_record_pool_free(trials->outcomes);
    g_ptr_array_unref(trials->waiting);
    g_hash_table_unref(trials->all);
    g_free(trials);
}

static void add_text(GByteArray *facts, const char *text)
{
    g_byte_array_append(facts, (const guint8 *)(text ? text : ""), text ? (guint)strlen(text) + 1 : 1);
}

/* All that sc_trial_assess() reads. The input's own results follow from the engine, the source and the core. */
static ScCacheKey key_of(const ScSweep *sweep, const ScProposal *proposal, const GPtrArray *edits)
{
    const ScCompileInput *input = proposal->compiled->input;
    g_autoptr(GByteArray) facts = g_byte_array_sized_new(512);
    add_text(facts, proposal->is_estimated ? "estimated trial" : "trial");
    add_text(facts, sc_engine_identity(sweep->engine));
    add_text(facts, depends_on_source_alone(sweep) ? NULL : input->shader);
    add_text(facts, depends_on_source_alone(sweep) ? NULL : input->permutation);
    add_text(facts, proposal->observation->analysis);
    add_text(facts, proposal->observation->unit);
    SC_EACH (const ScResult, result, proposal->compiled->results) {
        if (result->status != SC_STATUS_OK)
            continue;
        const ScGateLimits limits = sc_gate_limits(sweep->config->gate, result);
        const double tolerances[] = {limits.tolerance_percent, limits.tolerance_cycles};
        add_text(facts, result->core);
        g_byte_array_append(facts, (const guint8 *)tolerances, sizeof tolerances);
    }
    add_text(facts, NULL);
    SC_EACH (const ScEdit, edit, edits)
        sc_pack(edit, facts);
    const ScCacheKey subject = sc_cache_key_of(facts->data, facts->len);
    return sc_cache_key_within(sc_cache_key_from_hex(input->key), &subject);
}

static size_t count_compiles(const ScProposal *proposal)
{
    size_t count = 0;
    SC_EACH (const ScResult, result, proposal->compiled->results)
        count += result->status == SC_STATUS_OK && !proposal->is_estimated;
    return count;
}

static void make_jobs(ScTrials *trials, ScTrial *trial, const GPtrArray *edits)
{
    const ScCompiled *compiled = trial->proposal->compiled;
    trial->edited = sc_trial_new(compiled, edits);
    if (!trial->edited)
        return;
    trial->edited->is_brief = true;
    trial->edited->is_transient = trials->cache != NULL;
    g_ptr_array_add(trials->waiting, trial);
    if (!trial->proposal->is_estimated)
        return;
    trial->edited->is_estimated = true;
    trial->unedited = sc_clone(trial->edited);
    sc_unref(trial->unedited->source);
    trial->unedited->source = sc_ref(compiled->input->source);
    trial->unedited->key = g_strdup(compiled->input->key);
}

const ScTrial *sc_trials_add(ScTrials *trials, const ScProposal *proposal, const GPtrArray *edits)
{
    if (edits->len == 0 || proposal->compiled->results->len == 0)
        return NULL;
    const ScTrial wanted = {key_of(trials->sweep, proposal, edits), .proposal = proposal};
    ScTrial *trial = g_hash_table_lookup(trials->all, &wanted);
    if (trial)
        return trial;
    trial = g_memdup2(&wanted, sizeof wanted);
    g_hash_table_add(trials->all, trial);
    g_autoptr(GBytes) packed = sc_cache_get_bytes(trials->cache, &trial->key);
    trial->outcome = packed ? sc_record_pool_unpack(trials->outcomes, &ScOutcome_type, packed) : NULL;
    if (trial->outcome)
        sc_engine_count_reused(trials->sweep->engine, count_compiles(proposal));
    else
        make_jobs(trials, trial, edits);
    return trial;
}

guint sc_trials_count(const ScTrials *trials)
{
    return g_hash_table_size(trials->all);
}

static bool has_failure(const ScJob *job)
{
    for (guint i = 0; job && i < job->results->len; i++) {
        if (((const ScResult *)job->results->pdata[i])->status == SC_STATUS_FAILED)
            return true;
    }
    return false;
}

/* Puts the estimates in malioc's terms. A rewrite that does not compile, or fails, stays as it is. */
static void scale_estimates(const ScTrial *trial)
{
    guint index = 0;
    SC_EACH (const ScResult, reported, trial->proposal->compiled->results) {
        if (reported->status != SC_STATUS_OK)
            continue;
        const ScResult *before = trial->unedited->results->pdata[index];
        g_autoptr(ScResult) after = trial->edited->results->pdata[index];
        const bool breaks =
            after->status == SC_STATUS_FAILED || (before->status == SC_STATUS_OK && after->status == SC_STATUS_ERROR);
        trial->edited->results->pdata[index++] =
            breaks ? sc_ref(after) : sc_result_changed_like(reported, before, after);
    }
}

static void assess(const ScTrials *trials, ScTrial *trial)
{
    const bool is_repeatable = !has_failure(trial->edited) && !has_failure(trial->unedited);
    if (trial->unedited)
        scale_estimates(trial);
    trial->outcome = SC_NEW(ScOutcome);
    sc_trial_assess(trial->edited, trial->proposal->compiled, trial->proposal->observation, trials->sweep,
                    trial->outcome);
    SC_EACH (ScSaving, saving, trial->outcome->savings) {
        sc_set_text(&saving->shader, NULL);
        sc_set_text(&saving->permutation, NULL);
    }
    if (is_repeatable)
        sc_cache_put(trials->cache, &trial->key, trial->outcome);
}

bool sc_trials_run(ScTrials *trials, GError **error)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    SC_EACH (const ScTrial, trial, trials->waiting) {
        g_ptr_array_add(jobs, trial->edited);
        if (trial->unedited)
            g_ptr_array_add(jobs, trial->unedited);
    }
    if (jobs->len > 0 && !sc_engine_run(trials->sweep->engine, jobs, error))
        return false;
    SC_EACH (ScTrial, trial, trials->waiting)
        assess(trials, trial);
    return true;
}

const ScOutcome *sc_trial_outcome(const ScTrial *trial)
{
    return trial ? trial->outcome : NULL;
}
