/* The engine's insides, for the compile stage's own files and for `doctor`. */
#pragma once

#include "base/cache/cache.h"
#include "pipeline/02-compile/malioc/malioc.h"
#include "shadercost/engine.h"

struct ScEngine {
    ScMalioc *malioc; /* NULL with the estimator */
    ScCache *cache;
    GPtrArray *idle_workers;
    guint jobs;
    guint threads; /* see sc_config_threads() */
    double timeout_s;
    size_t compiled; /* counts of one source on one core */
    size_t reused;
    size_t failures;
    size_t setup_calls;
    char *front_end; /* see sc_front_end_version() */
    char *identity;
    double probed_factor; /* see sc_scale_mark() */
};

/* Sets `probed_factor`, by compiling a probe if malioc's version does not give it and a target needs it. */
bool sc_engine_probe_scale(ScEngine *engine, const ScConfig *config, GError **error);

/* How many threads are worth starting for items that each take about as long as a look-up in the cache. */
guint sc_engine_threads_for(const ScEngine *engine, const GPtrArray *items);
