/* The engine's insides, for the compile stage's own files and for `prepare` commands, which share its cache. */
#pragma once

#include "pipeline/compile/cache.h"
#include "pipeline/compile/malioc.h"
#include "shadercost/engine.h"

struct ScEngine {
    ScMalioc *malioc; /* NULL with the estimator */
    ScCache *cache;
    GPtrArray *idle_workers;
    guint jobs;
    double timeout_s;
    size_t compiled; /* counts of one source on one core */
    size_t reused;
};

double sc_config_timeout(const ScConfig *config);
char *sc_config_cache_folder(const ScConfig *config);
