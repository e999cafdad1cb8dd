/* A shard holds its own results and its drafts of findings, and repeats whatever belongs to the whole sweep.
 * Merging gathers the first, keeps one copy of the second, and ranks as a single run does. */
#include "shadercost/merge.h"

#include "pipeline/05-rules/drafts.h"
#include "shadercost/sweep.h"

#define MAX_MISSING_NAMED 10

typedef struct {
    ScResults *merged;
    const char *first_path;
    ScDraftSet *drafts;
    GPtrArray *hotspots;
    GHashTable *paths;  /* shard index -> its file */
    GHashTable *copies; /* digests of the records that shards may repeat */
} Merger;

static void merger_clear(Merger *merger)
{
    sc_unref(merger->merged);
    sc_draft_set_free(merger->drafts);
    g_ptr_array_unref(merger->hotspots);
    g_hash_table_unref(merger->paths);
    g_hash_table_unref(merger->copies);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Merger, merger_clear)

static bool same_captures(const ScResults *a, const ScResults *b)
{
    bool same = a->captures->len == b->captures->len;
    for (guint i = 0; same && i < a->captures->len; i++) {
        g_autofree char *left = sc_digest(a->captures->pdata[i]);
        g_autofree char *right = sc_digest(b->captures->pdata[i]);
        same = strcmp(left, right) == 0;
    }
    return same;
}

static bool check_fit(const Merger *merger, const ScResults *part, const char *path, GError **error)
{
    const ScShard *shard = part->shard;
    if (part->incomplete)
        return sc_fail(error, "%s: this shard did not finish; run it again (%s)", path, part->incomplete);
    if (!shard)
        return sc_fail(error, "%s: these results are not a shard; `merge` takes what `run --shard K/N` writes", path);
    if (shard->index < 1 || shard->index > shard->count)
        return sc_fail(error, "%s: there is no shard %d/%d; run that shard again", path, shard->index, shard->count);
    g_autofree char *program = sc_shard_program();
    if (g_strcmp0(shard->program, program) != 0 || !shard->drafts)
        return sc_fail(error,
                       "%s: another version of shadercost wrote this shard, and only that version can merge it; run "
                       "the shards and `merge` with the same one",
                       path);
    const ScResults *first = merger->merged;
    if (!first)
        return true;
    g_autofree char *compiler = sc_compiler_name(part->compiler, NULL);
    g_autofree char *first_compiler = sc_compiler_name(first->compiler, NULL);
    if (strcmp(compiler, first_compiler) != 0)
        return sc_fail(error, "%s: its compiler is %s, but that of %s is %s; run every shard with the same compiler",
                       path, compiler, merger->first_path, first_compiler);
    if (shard->count != first->shard->count)
        return sc_fail(error, "%s: it is one of %d shards, but %s is one of %d; merge the shards of one sweep", path,
                       shard->count, merger->first_path, first->shard->count);
    if (strcmp(shard->sweep, first->shard->sweep) != 0 || part->fail_on != first->fail_on)
        return sc_fail(error,
                       "%s: it is from another sweep than %s: the config, flags, rules or shaders differ; run "
                       "every shard on one commit with the same flags",
                       path, merger->first_path);
    if (!same_captures(part, first))
        return sc_fail(error,
                       "%s: its captures differ from those of %s; give every shard the same files at the same paths",
                       path, merger->first_path);
    const char *twin = g_hash_table_lookup(merger->paths, GINT_TO_POINTER(shard->index));
    return !twin || sc_fail(error, "%s: shard %d/%d is repeated, as %s is that shard too; give each once", path,
                            shard->index, shard->count, twin);
}

static void take_all(GPtrArray *into, const GPtrArray *from)
{
    SC_EACH (const void, record, from)
        g_ptr_array_add(into, sc_ref(record));
}

/* A record is a copy if an earlier shard had it. Equal records within one shard all stay. */
static void take_new(const Merger *merger, GPtrArray *into, const GPtrArray *from, const void *shard)
{
    SC_EACH (const void, record, from) {
        char *digest = sc_digest(record);
        const void *owner = g_hash_table_lookup(merger->copies, digest);
        g_hash_table_insert(merger->copies, digest, (void *)(owner ? owner : shard));
        if (!owner || owner == shard)
            g_ptr_array_add(into, sc_ref(record));
    }
}

static void take_shard(Merger *merger, const ScResults *part, const char *path)
{
    if (!merger->merged) {
        merger->merged = sc_clone(part);
        merger->first_path = path;
        const ScResults *own = merger->merged;
        GPtrArray *const gathered[] = {own->results,     own->skipped, own->findings, own->listings,
                                       own->line_tables, own->sources, own->notes};
        for (size_t i = 0; i < G_N_ELEMENTS(gathered); i++)
            g_ptr_array_set_size(gathered[i], 0);
    }
    const void *shard = GINT_TO_POINTER(part->shard->index);
    g_hash_table_insert(merger->paths, (void *)shard, (void *)path);
    take_all(merger->merged->results, part->results);
    take_all(merger->merged->listings, part->listings);
    take_all(merger->merged->line_tables, part->line_tables);
    take_all(merger->hotspots, part->shard->hotspots);
    sc_draft_set_merge(merger->drafts, part->shard->drafts);
    take_new(merger, merger->merged->skipped, part->skipped, shard);
    take_new(merger, merger->merged->sources, part->sources, shard);
    sc_texts_add_all(merger->merged->notes, part->notes);
}

static bool check_complete(const Merger *merger, GError **error)
{
    const int count = merger->merged->shard->count;
    const guint missing = (guint)count - g_hash_table_size(merger->paths);
    if (missing == 0)
        return true;
    g_autoptr(GPtrArray) names = sc_texts_new();
    for (int index = 1; names->len < MIN(missing, MAX_MISSING_NAMED); index++) {
        if (!g_hash_table_contains(merger->paths, GINT_TO_POINTER(index)))
            g_ptr_array_add(names, g_strdup_printf("%d/%d", index, count));
    }
    g_autofree char *list = sc_texts_join(names, ", ");
    return sc_fail(error, "%u of %d shards %s missing: %s%s; run each with `run --shard` and merge again", missing,
                   count, missing == 1 ? "is" : "are", list, missing > names->len ? ", ..." : "");
}

static bool check_disjoint(const ScResults *merged, GError **error)
{
    for (guint i = 1; i < merged->results->len; i++) {
        const ScResult *result = merged->results->pdata[i];
        if (sc_result_compare(merged->results->pdata[i - 1], result) == 0)
            return sc_fail(error, "a result of %s is repeated in the shards; run them again", result->shader);
    }
    return true;
}

ScResults *sc_merge_files(const char *const *paths, GError **error)
{
    g_auto(Merger) merger = {.drafts = sc_draft_set_new(),
                             .hotspots = sc_records_new(),
                             .paths = g_hash_table_new(NULL, NULL),
                             .copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (const char *const *path = paths; *path; path++) {
        g_autoptr(ScResults) part = sc_results_read(*path, error);
        if (!part || !check_fit(&merger, part, *path, error))
            return NULL;
        take_shard(&merger, part, *path);
    }
    g_assert(merger.merged);
    sc_results_sort(merger.merged);
    if (!check_complete(&merger, error) || !check_disjoint(merger.merged, error))
        return NULL;
    g_clear_pointer(&merger.merged->shard, sc_unref);
    g_clear_pointer(&merger.merged->history, sc_unref);
    sc_rank(merger.merged, merger.drafts, false);
    sc_rank_add_hotspots(merger.merged, merger.hotspots);
    return g_steal_pointer(&merger.merged);
}
