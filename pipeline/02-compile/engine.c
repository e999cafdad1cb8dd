/* Sets up the compile stage. */
#include "pipeline/02-compile/engine.h"

#include "base/files/files.h"
#include "base/platform/threads.h"
#include "pipeline/02-compile/worker.h"
#include "shadercost/estimate.h"
#include "shadercost/graph.h"

enum { DEFAULT_CACHE_MB = 1024, ITEMS_PER_THREAD = 100 };

static bool choose_compiler(ScEngine *engine, const ScConfig *config, GError **error)
{
    if (config->compiler == SC_USE_ESTIMATE)
        return true;
    g_autoptr(GError) cause = NULL;
    g_autofree char *program = sc_malioc_locate(config, &cause);
    if (cause)
        return sc_fail(error, "%s", cause->message);
    if (program)
        return (engine->malioc = sc_malioc_open(program, engine->timeout_s, error)) != NULL;
    return config->compiler == SC_USE_AUTO ||
           sc_fail(error,
                   "malioc was not found in $MALIOC, PATH or Arm's install folders. It comes with Arm Performance "
                   "Studio; name it with --malioc PATH, or use --compiler estimate");
}

static bool refuse_core(const ScEngine *engine, const ScTarget *target, GError **error)
{
    g_autoptr(GPtrArray) names = sc_texts_new();
    size_t count = 0;
    const ScCore *table = sc_cores(&count);
    for (size_t i = 0; i < (engine->malioc ? engine->malioc->cores->len : count); i++)
        sc_texts_add(names,
                     engine->malioc ? ((const ScMaliocCore *)engine->malioc->cores->pdata[i])->name : table[i].name);
    g_autofree char *all = sc_texts_join(names, ", ");
    g_ptr_array_add(names, NULL);
    g_autofree char *suggestion = sc_suggest(target->core, (const char *const *)names->pdata);
    const bool is_slip = !sc_core_find(target->core) && g_str_has_suffix(suggestion, "?");
    g_autoptr(ScCompiler) compiler = sc_engine_compiler(engine);
    g_autofree char *name = sc_compiler_name(compiler, NULL);
    return sc_fail(error, "%s: the compiler (%s) has no core \"%s\"%s It has %s", sc_place(target, "core"), name,
                   target->core, is_slip ? suggestion : ".", all);
}

static void describe(void *core, void *malioc)
{
    sc_malioc_describe(malioc, core);
}

static bool check_targets(ScEngine *engine, const ScConfig *config, GError **error)
{
    g_autoptr(GPtrArray) cores = g_ptr_array_new();
    SC_EACH (const ScTarget, target, config->targets) {
        void *core =
            engine->malioc ? (void *)sc_malioc_core(engine->malioc, target->core) : (void *)sc_core_find(target->core);
        if (!core)
            return refuse_core(engine, target, error);
        g_ptr_array_add(cores, core);
    }
    if (engine->malioc) {
        sc_parallel_each(cores, engine->jobs, describe, engine->malioc);
        engine->setup_calls = SC_MALIOC_OPENING_CALLS + cores->len;
    }
    return true;
}

static char *identity_of(const ScEngine *engine, const ScConfig *config)
{
    g_autoptr(GString) all = g_string_new(NULL);
    g_string_append_printf(all, "%s\n%s\n%s", sc_build_id, engine->front_end,
                           engine->malioc ? engine->malioc->identity : "estimator");
    for (guint i = 0; engine->malioc && i < config->targets->len; i++) {
        g_autofree char *core =
            sc_digest(sc_malioc_core(engine->malioc, ((const ScTarget *)config->targets->pdata[i])->core));
        g_string_append(all, core);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, -1);
}

ScEngine *sc_engine_new(const ScConfig *config, GError **error)
{
    g_autoptr(ScEngine) engine = g_new0(ScEngine, 1);
    engine->idle_workers = g_ptr_array_new_with_free_func((GDestroyNotify)sc_worker_free);
    engine->jobs = sc_config_jobs(config);
    engine->threads = sc_config_threads(config);
    engine->timeout_s = sc_config_timeout(config);
    if (!choose_compiler(engine, config, error) || !check_targets(engine, config, error))
        return NULL;
    engine->front_end = sc_front_end_version();
    engine->identity = identity_of(engine, config);
    g_autofree char *folder = sc_config_cache_folder(config);
    if (config->cache_mb != 0)
        engine->cache =
            sc_cache_open(folder, (size_t)(config->cache_mb > 0 ? config->cache_mb : DEFAULT_CACHE_MB) * SC_MIB);
    return sc_engine_probe_scale(engine, config, error) ? g_steal_pointer(&engine) : NULL;
}

void sc_engine_free(ScEngine *engine)
{
    g_ptr_array_unref(engine->idle_workers);
    sc_cache_close(engine->cache);
    sc_unref(engine->malioc);
    g_free(engine->front_end);
    g_free(engine->identity);
    g_free(engine);
}

ScCompiler *sc_engine_compiler(const ScEngine *engine)
{
    ScCompiler *compiler = SC_NEW(ScCompiler);
    compiler->kind = engine->malioc ? SC_COMPILER_MALIOC : SC_COMPILER_ESTIMATE;
    compiler->version = g_strdup(engine->malioc ? engine->malioc->version : SC_ESTIMATOR_VERSION);
    return compiler;
}

guint sc_engine_threads_for(const ScEngine *engine, const GPtrArray *items)
{
    return MIN(items->len / ITEMS_PER_THREAD + 1, engine->threads);
}

ScCache *sc_engine_cache(const ScEngine *engine)
{
    return engine->cache;
}

void sc_engine_count(const ScEngine *engine, size_t *compiled, size_t *reused)
{
    *compiled = engine->compiled;
    *reused = engine->reused;
}

void sc_engine_count_reused(ScEngine *engine, size_t count)
{
    engine->reused += count;
}

size_t sc_engine_failures(const ScEngine *engine)
{
    return engine->failures;
}

size_t sc_engine_setup_calls(const ScEngine *engine)
{
    return engine->setup_calls;
}

const char *sc_engine_identity(const ScEngine *engine)
{
    return engine->identity;
}
