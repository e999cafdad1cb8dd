/* A finding can depend on any file of the project: one that shares its code, links with it, or merely declares the same
 * uniform. So no list of dependencies is kept by hand. The stages have two sources, and both are compared whole: the
 * sweep as they get it, and the answers of the tree. */
#include "pipeline/drivers/findings_cache.h"

#include "base/files/journal.h"
#include "base/platform/threads.h"
#include "base/records/share.h"

/* The `links_with` of one input's results. */
typedef struct {
    int input; /* its place in the sweep */
    GPtrArray *partners;
} ScKeptLinks;
SC_DECLARE_RECORD(ScKeptLinks)

typedef struct {
    GBytes *journal;
    GPtrArray *findings; /* ScFinding, ranked */
    GPtrArray *links;    /* ScKeptLinks */
    GPtrArray *notes;    /* all that the results have */
    int compiles;        /* that the stages asked for */
} ScKeptFindings;
SC_DECLARE_RECORD(ScKeptFindings)

// clang-format off
SC_DEFINE_RECORD(ScKeptLinks,
    SC_INT(ScKeptLinks, input, SC_PLAIN),
    SC_TEXTS(ScKeptLinks, partners, SC_PLAIN));

SC_DEFINE_RECORD(ScKeptFindings,
    SC_BYTES(ScKeptFindings, journal),
    SC_RECORDS(ScKeptFindings, findings, ScFinding, SC_PLAIN),
    SC_RECORDS(ScKeptFindings, links, ScKeptLinks, SC_PLAIN),
    SC_TEXTS(ScKeptFindings, notes, SC_PLAIN),
    SC_INT(ScKeptFindings, compiles, SC_PLAIN));
// clang-format on

struct ScFindingsCache {
    const ScSweep *sweep;
    ScCacheKey place;       /* in the cache */
    ScCacheKey plan_digest; /* of what the sweep has before it compiles */
    ScCacheKey join_digest; /* of what it has gained by the end of the join stage */
    ScThread *reader;       /* which sets `plan_digest`, and the next two if the entry is of this plan and tree */
    ScCacheKey kept_join_digest;
    ScKeptFindings *kept;
    size_t compiles_before;
    ScJournal *journal;
};

/* A `prepare` command can read anything. What it wrote for the plan is in the key, but the patch stage runs it again
 * where the plan is less than the whole project. */
static bool may_prepare_more(const ScConfig *config)
{
    g_autoptr(ScConfig) unpinned = sc_config_with_all_permutations(config);
    SC_EACH (const ScShaderSet, set, config->shaders) {
        if (set->prepare && (!config->path || unpinned != config))
            return true;
    }
    return false;
}

static void add_texts(GByteArray *facts, const char *first, const char *second)
{
    g_byte_array_append(facts, (const guint8 *)first, (guint)strlen(first) + 1);
    g_byte_array_append(facts, (const guint8 *)second, (guint)strlen(second) + 1);
}

static void add_records(GByteArray *facts, const GPtrArray *records)
{
    g_byte_array_append(facts, (const guint8 *)&records->len, sizeof records->len);
    SC_EACH (const void, record, records)
        sc_pack(record, facts);
}

/* A project has one entry, which each change replaces, so that nights of them do not crowd out malioc's reports. */
static ScCacheKey place_of(const ScSweep *sweep)
{
    g_autoptr(GByteArray) facts = g_byte_array_new();
    add_texts(facts, "findings", sc_engine_identity(sweep->engine));
    sc_pack(sweep->config, facts);
    return sc_cache_key_of(facts->data, facts->len);
}

/* The results of the inputs follow from their keys, the config and the engine, unless a compile failed. */
static ScCacheKey digest_of_plan(const ScSweep *sweep)
{
    g_autoptr(GByteArray) facts = g_byte_array_new();
    SC_EACH (const ScLoadedRule, rule, sweep->rules->rules) {
        add_texts(facts, rule->is_on ? "on" : "off", rule->has_own_severity ? "own severity" : "");
        sc_pack(rule->rule, facts);
    }
    add_records(facts, sweep->plan->skipped);
    SC_EACH (const ScCompileInput, input, sweep->plan->inputs) {
        ScCompileInput outline = *input;
        outline.source = input->refusal ? input->source : NULL;
        sc_pack_as(&ScCompileInput_type, &outline, facts);
    }
    return sc_cache_key_of(facts->data, facts->len);
}

static ScCacheKey digest_of_join(const ScSweep *sweep)
{
    const ScResults *results = sweep->results;
    g_autoptr(GByteArray) facts = g_byte_array_new();
    add_texts(facts, results->root ? results->root : "", "");
    SC_EACH (const char, note, results->notes)
        add_texts(facts, "note", note);
    add_records(facts, results->captures);
    add_records(facts, results->workloads);
    add_records(facts, sweep->diagnoses);
    return sc_cache_key_of(facts->data, facts->len);
}

static size_t count_compiles(const ScEngine *engine)
{
    size_t compiled = 0, reused = 0;
    sc_engine_count(engine, &compiled, &reused);
    return compiled + reused;
}

/* An entry is the two digests, and then a packed ScKeptFindings. */
static void *read_entry(void *context)
{
    ScFindingsCache *cache = context;
    cache->plan_digest = digest_of_plan(cache->sweep);
    g_autoptr(GBytes) entry = sc_cache_get_bytes(sc_engine_cache(cache->sweep->engine), &cache->place);
    size_t size = 0;
    const ScCacheKey *digests = entry ? g_bytes_get_data(entry, &size) : NULL;
    if (size < 2 * sizeof *digests || memcmp(digests, &cache->plan_digest, sizeof *digests) != 0)
        return NULL;
    cache->kept_join_digest = digests[1];
    g_autoptr(GBytes) packed = g_bytes_new_from_bytes(entry, 2 * sizeof *digests, size - 2 * sizeof *digests);
    g_autoptr(ScKeptFindings) kept = sc_unpack_frozen(&ScKeptFindings_type, packed);
    if (kept && sc_journal_holds(kept->journal, cache->sweep->tree, sc_config_threads(cache->sweep->config)))
        cache->kept = g_steal_pointer(&kept);
    return NULL;
}

ScFindingsCache *sc_findings_cache_open(const ScSweep *sweep)
{
    if (!sc_engine_cache(sweep->engine) || !sweep->plan->is_whole || may_prepare_more(sweep->config))
        return NULL;
    ScFindingsCache *cache = g_new(ScFindingsCache, 1);
    *cache = (ScFindingsCache){.sweep = sweep, .place = place_of(sweep)};
    cache->reader = sc_thread_start(read_entry, cache);
    if (!cache->reader)
        read_entry(cache);
    return cache;
}

void sc_findings_cache_close(ScFindingsCache *cache)
{
    g_clear_pointer(&cache->reader, sc_thread_join);
    g_clear_pointer(&cache->journal, sc_journal_close);
    sc_unref(cache->kept);
    g_free(cache);
}

static void restore_links(const ScSweep *sweep, const ScKeptLinks *links)
{
    const ScCompiled *compiled = sweep->compiled->pdata[links->input];
    SC_EACH (const ScResult, result, compiled->results) {
        SC_EACH (const char, partner, links->partners)
            sc_texts_add(result->links_with, partner);
    }
}

bool sc_findings_cache_restore(ScFindingsCache *cache)
{
    if (!cache)
        return false;
    const ScSweep *sweep = cache->sweep;
    cache->join_digest = digest_of_join(sweep);
    cache->compiles_before = count_compiles(sweep->engine);
    g_clear_pointer(&cache->reader, sc_thread_join);
    g_autoptr(ScKeptFindings) kept = g_steal_pointer(&cache->kept);
    if (!kept || sc_engine_failures(sweep->engine) > 0 ||
        memcmp(&cache->kept_join_digest, &cache->join_digest, sizeof(ScCacheKey)) != 0) {
        cache->journal = sc_journal_open(sweep->tree);
        return false;
    }
    SC_EACH (const ScFinding, finding, kept->findings)
        g_ptr_array_add(sweep->results->findings, sc_ref(finding));
    g_ptr_array_set_size(sweep->results->notes, 0);
    sc_texts_add_all(sweep->results->notes, kept->notes);
    SC_EACH (const ScKeptLinks, links, kept->links)
        restore_links(sweep, links);
    sc_engine_count_reused(sweep->engine, (size_t)kept->compiles);
    return true;
}

static void keep_links(const ScSweep *sweep, GPtrArray *all)
{
    for (guint i = 0; i < sweep->compiled->len; i++) {
        const GPtrArray *results = ((const ScCompiled *)sweep->compiled->pdata[i])->results;
        const GPtrArray *partners = results->len > 0 ? ((const ScResult *)results->pdata[0])->links_with : NULL;
        if (!partners || partners->len == 0)
            continue;
        ScKeptLinks *links = SC_NEW(ScKeptLinks);
        links->input = (int)i;
        SC_EACH (const char, partner, partners)
            sc_texts_add(links->partners, partner);
        g_ptr_array_add(all, links);
    }
}

/* Where an input is its file, byte for byte, its key stands for the content. */
static void omit_verbatim_files(const ScFindingsCache *cache)
{
    SC_EACH (const ScCompileInput, input, cache->sweep->plan->inputs) {
        if (!input->is_verbatim || input->refusal)
            continue;
        g_autofree char *path = sc_config_resolve(cache->sweep->config, input->shader);
        sc_journal_omit_content(cache->journal, path);
    }
}

void sc_findings_cache_store(const ScFindingsCache *cache)
{
    if (!cache || sc_engine_failures(cache->sweep->engine) > 0)
        return;
    const ScSweep *sweep = cache->sweep;
    omit_verbatim_files(cache);
    g_autoptr(GBytes) journal = sc_journal_bytes(cache->journal);
    if (!journal)
        return;
    g_autoptr(GPtrArray) links = sc_records_new();
    keep_links(sweep, links);
    const ScKeptFindings kept = {journal, sweep->results->findings, links, sweep->results->notes,
                                 (int)(count_compiles(sweep->engine) - cache->compiles_before)};
    GByteArray *packed = g_byte_array_append(g_byte_array_new(), cache->plan_digest.bytes, sizeof(ScCacheKey));
    g_byte_array_append(packed, cache->join_digest.bytes, sizeof(ScCacheKey));
    sc_pack_as(&ScKeptFindings_type, &kept, packed);
    g_autoptr(GBytes) entry = g_byte_array_free_to_bytes(packed);
    sc_cache_put_bytes(sc_engine_cache(sweep->engine), &cache->place, entry, NULL);
    sc_cache_flush(sc_engine_cache(sweep->engine));
}
