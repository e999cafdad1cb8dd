/* The compile stage: malioc or the estimator, in parallel, behind the cache. */
#pragma once

#include "base/cache/cache.h"
#include "shadercost/config.h"
#include "shadercost/line_table.h"
#include "shadercost/observation.h"
#include "shadercost/source.h"

typedef struct ScEngine ScEngine;

/* What to find out about one source. The answers are shared between jobs: clone one before changing it.
 * Their lines count in the expanded source. */
typedef struct {
    ScSource *source;
    char *key;              /* sc_source_key(source); the engine fills it in if NULL */
    GPtrArray *cores;       /* names to cost it on */
    bool is_estimated;      /* by the estimator, even where there is malioc */
    bool is_brief;          /* only the cycles and registers matter, so an estimate may lack its constant loops */
    bool is_transient;      /* the caller caches what it concludes, so estimates need not be cached */
    bool inspect;           /* run the data-flow analyses */
    char *listing_core;     /* a core to estimate line costs for, or NULL */
    GPtrArray *table_cores; /* those to estimate a line table for */

    GPtrArray *results;       /* ScResult, one for each of `cores` */
    ScInspection *inspection; /* if `inspect` */
    ScListing *listing;       /* NULL if the estimator cannot give one */
    GPtrArray *tables;        /* ScLineTable, one for each of `table_cores`; it has no rows if there is none to give */
} ScJob;
SC_DECLARE_RECORD(ScJob)

/* Chooses the compiler, and checks that it has each of the config's targets. `config->cache_mb` of 0 turns the cache
 * off. */
ScEngine *sc_engine_new(const ScConfig *config, GError **error);
void sc_engine_free(ScEngine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScEngine, sc_engine_free)

ScCompiler *sc_engine_compiler(const ScEngine *engine);

/* NULL if it is turned off. The engine owns it. */
ScCache *sc_engine_cache(const ScEngine *engine);

/* Answers every ScJob. Equal sources compile once. A compile that fails is an answer, not an error. */
bool sc_engine_run(ScEngine *engine, GPtrArray *jobs, GError **error);

/* How many compiles of one source on one core it has run so far, and how many the cache saved. */
void sc_engine_count(const ScEngine *engine, size_t *compiled, size_t *reused);

/* Counts compiles that were not asked for, as the cache had what was made of them. */
void sc_engine_count_reused(ScEngine *engine, size_t count);

/* How many of its answers so far came of a crash, a time-out or the like. What rests on one must not be cached. */
size_t sc_engine_failures(const ScEngine *engine);

/* How often it has run malioc for something other than the user's shaders, or would have but for the cache. */
size_t sc_engine_setup_calls(const ScEngine *engine);

/* A digest of all that its answers on the config's targets depend on, apart from the source. The engine owns it. */
const char *sc_engine_identity(const ScEngine *engine);

/* A shell command that repeats one result by hand, from the config's folder. */
char *sc_engine_command(const ScEngine *engine, const ScConfig *config, const ScCompileInput *input, const char *core);
