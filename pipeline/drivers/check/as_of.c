/* A trailer accepts the cost as of its own commit. So the shaders that it names are costed as that commit had them, and
 * today's are judged against those. */
#include "base/files/files.h"
#include "pipeline/01-discover/revision/dropped.h"
#include "pipeline/01-discover/revision/old_config.h"
#include "pipeline/drivers/check/check.h"

typedef struct {
    const ScChecking *check;
    ScRevision *revision;
    GHashTable *shaders; /* the names of those in question */
    GHashTable *grown;   /* the set of today's results that are worse, or that the commit lacks */
} Review;

static GHashTable *shaders_of(const ScFailures *failures)
{
    GHashTable *shaders = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScChange, change, failures->changes)
        g_hash_table_add(shaders, change->shader);
    SC_EACH (const ScFinding, finding, failures->findings) {
        SC_EACH (char, shader, finding->shaders)
            g_hash_table_add(shaders, shader);
    }
    return shaders;
}

/* The commit's files that those shaders may have been: the same ones, and any that are gone since. */
static GPtrArray *paths_to_cost(const Review *review)
{
    const ScCheckRequest *request = review->check->request;
    GPtrArray *paths = sc_texts_new();
    bool has_new_name = false;
    g_autoptr(GList) names = g_hash_table_get_keys(review->shaders);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *path = sc_config_resolve(request->config, name->data);
        if (sc_tree_has_file(review->revision->tree, path))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else
            has_new_name = true;
    }
    g_autoptr(GList) edited = has_new_name ? g_hash_table_get_keys(review->revision->edited) : NULL;
    for (const GList *path = edited; path; path = path->next) {
        if (!sc_tree_has_file(request->tree, path->data) && sc_tree_has_file(review->revision->tree, path->data))
            g_ptr_array_add(paths, g_strdup(path->data));
    }
    sc_texts_sort(paths);
    return paths;
}

/* NULL if the commit cannot be swept; it then accepts nothing. */
static ScResults *cost_commit(const Review *review, const GPtrArray *switched_off)
{
    const ScChecking *check = review->check;
    const ScCheckRequest *request = check->request;
    ScTree *tree = review->revision->tree;
    ScCache *cache = sc_engine_cache(request->engine);
    g_autoptr(ScConfig) own = sc_old_config_read(request, review->revision, NULL);
    g_autoptr(ScConfig) config = sc_clone(own ? own : request->config);
    g_ptr_array_unref(config->targets);
    config->targets = g_ptr_array_ref(check->settings.config->targets);
    g_autoptr(GPtrArray) paths = paths_to_cost(review);
    g_autoptr(ScPlan) plan = sc_discover(config, tree, paths, cache, NULL);
    const ScDroppedSearch search = {config, check->settings.config, tree, cache, plan, switched_off, NULL};
    g_autoptr(ScPlan) dropped = plan ? sc_discover_dropped(&search, NULL) : NULL;
    if (!dropped)
        return NULL;
    SC_EACH (const ScCompileInput, input, dropped->inputs)
        g_ptr_array_add(plan->inputs, sc_ref(input));
    g_autoptr(ScSweep) sweep =
        sc_sweep_run(&(ScSweepRequest){config, tree, NULL, request->engine, plan, .is_partial = true}, NULL);
    return sweep ? sc_ref(sweep->results) : NULL;
}

static void compare_with_commit(const Review *review, const ScResults *then, ScResults *now, const ScGateSettings *gate)
{
    g_autoptr(ScComparison) comparison = sc_comparison_new(gate, review->revision->label);
    g_autoptr(GPtrArray) cores = sc_results_cores(now);
    comparison->base = then;
    sc_compare(comparison, now, cores);
    SC_EACH (const ScChange, change, now->changes) {
        const ScResult *before = change->before;
        const bool had_cost = before && (before->status == SC_STATUS_OK ||
                                         (change->after && g_strcmp0(before->input, change->after->input) == 0));
        if (change->after && (!had_cost || sc_change_fails(change)))
            g_hash_table_add(review->grown, change->after);
    }
}

static char *identity_of(const ScResult *result)
{
    return g_strjoin("\n", result->core, sc_stage_words[result->stage], result->permutation, result->shader, NULL);
}

/* Today's results of the shaders in question. A shader, permutation or core that the change drops has a row in the
 * comparison only if it regressed, though it can break a budget without that. Such results also go in `switched_off`.
 */
static void add_todays_results(const Review *review, GPtrArray *results, GPtrArray *switched_off)
{
    const ScChecking *check = review->check;
    g_autoptr(GHashTable) added = sc_name_set_new();
    SC_EACH (const ScChange, change, check->comparison->results->changes) {
        if (!change->after || !change->core || !g_hash_table_contains(review->shaders, change->shader))
            continue;
        g_hash_table_add(added, identity_of(change->after));
        g_ptr_array_add(results, sc_ref(change->after));
        if (g_hash_table_contains(check->switched_off, change))
            g_ptr_array_add(switched_off, change->after);
    }
    SC_EACH (ScResult, result, check->under_old_settings) {
        if (!g_hash_table_contains(review->shaders, result->shader) || !g_hash_table_add(added, identity_of(result)))
            continue;
        g_ptr_array_add(results, sc_ref(result));
        g_ptr_array_add(switched_off, result);
    }
}

static void find_grown_results(const Review *review)
{
    const ScChecking *check = review->check;
    const ScResults *results = check->comparison->results;
    g_autoptr(ScResults) now = sc_results_new();
    now->compiler = sc_ref(results->compiler);
    SC_EACH (const ScCapture, capture, results->captures)
        g_ptr_array_add(now->captures, sc_ref(capture));
    g_autoptr(GPtrArray) switched_off = g_ptr_array_new();
    add_todays_results(review, now->results, switched_off);
    g_autoptr(ScResults) then = cost_commit(review, switched_off);
    then = then ? then : sc_results_new();
    compare_with_commit(review, then, now, check->request->config->gate);
    compare_with_commit(review, then, now, check->settings.config->gate);
}

/* The shaders that read a file which git does not track, and so cannot give as it was. */
static void add_untracked(const Review *review, GHashTable *shaders)
{
    SC_EACH (const ScCompileInput, input, sc_check_plan(review->check)->inputs) {
        for (guint i = 0; g_hash_table_contains(review->shaders, input->shader) && i < input->files->len; i++) {
            g_autofree char *path = sc_path_absolute(input->files->pdata[i], review->revision->real_folder);
            if (sc_path_is_within(path, review->revision->top) &&
                !sc_revision_tracks(review->revision, input->files->pdata[i]))
                g_hash_table_add(shaders, input->shader);
        }
    }
}

static bool has_edit_within(const ScRevision *revision, const char *name)
{
    g_autofree char *folder = sc_path_absolute(name, revision->folder);
    g_autoptr(GList) edited = g_hash_table_get_keys(revision->edited);
    for (const GList *path = edited; path; path = path->next) {
        if (sc_path_is_within(path->data, folder))
            return true;
    }
    return false;
}

static guint count_lines_like(ScTree *tree, const char *path, const char *snippet)
{
    g_autoptr(GBytes) bytes = sc_tree_read(tree, path, NULL);
    g_autofree char *text = bytes ? sc_text_decode(bytes, path, NULL) : NULL;
    guint count = 0;
    for (const char *at = text ? strstr(text, snippet) : NULL; at; at = strstr(at + 1, snippet))
        count++;
    return count;
}

/* Whether the line that it points at was written, or written again, after the commit. */
static bool is_on_later_line(const Review *review, const ScFinding *finding)
{
    const ScCheckRequest *request = review->check->request;
    if (!finding->path || !finding->snippet || !sc_revision_has_edit(review->revision, finding->path))
        return false;
    g_autofree char *path = sc_config_resolve(request->config, finding->path);
    const char *comment = strstr(finding->snippet, "//");
    g_autofree char *code = g_strstrip(
        g_strndup(finding->snippet, comment ? (size_t)(comment - finding->snippet) : strlen(finding->snippet)));
    return *code && count_lines_like(review->revision->tree, path, code) < count_lines_like(request->tree, path, code);
}

static void mark_failures(const Review *review, const ScFailures *failures, bool is_head, GHashTable *grown)
{
    g_autoptr(GHashTable) unknown = g_hash_table_new(g_str_hash, g_str_equal);
    if (!is_head)
        add_untracked(review, unknown);
    g_autoptr(GHashTable) worse = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GList) results = g_hash_table_get_keys(review->grown);
    for (const GList *result = results; result; result = result->next)
        g_hash_table_add(worse, ((const ScResult *)result->data)->shader);
    SC_EACH (ScChange, change, failures->changes) {
        if (g_hash_table_contains(review->grown, change->after) || g_hash_table_contains(unknown, change->shader) ||
            (!change->core && has_edit_within(review->revision, change->shader)))
            g_hash_table_add(grown, change);
    }
    SC_EACH (ScFinding, finding, failures->findings) {
        bool has_grown = is_on_later_line(review, finding);
        SC_EACH (const char, shader, finding->shaders)
            has_grown |= g_hash_table_contains(worse, shader) || g_hash_table_contains(unknown, shader);
        if (has_grown)
            g_hash_table_add(grown, finding);
    }
}

static void find_grown_since(const ScChecking *check, ScRevision *revision, const ScFailures *failures,
                             GHashTable *grown)
{
    g_autoptr(GHashTable) shaders = shaders_of(failures);
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    const Review review = {check, revision, shaders, results};
    if (g_hash_table_size(revision->edited) > 0)
        find_grown_results(&review);
    const char *head = check->request->commit ? check->request->commit : check->comparison->check->commit;
    mark_failures(&review, failures, g_strcmp0(revision->commit, head) == 0, grown);
}

bool sc_check_find_grown(const void *context, const char *commit, const ScFailures *failures, GHashTable *grown,
                         GError **error)
{
    const ScChecking *check = context;
    g_autoptr(ScRevision) revision = sc_revision_at(check->revision, commit);
    if (!sc_revision_load(revision, check->request->tree, check->request->plan, error))
        return false;
    find_grown_since(check, revision, failures, grown);
    /* A trailer that is already merged excuses what the base still has of that cost, and nothing that this change adds.
     */
    if (check->request->base && check->baseline && sc_revision_follows(check->revision, revision))
        find_grown_since(check, check->revision, failures, grown);
    return true;
}
