/* Discovery: from a config to the list of things to compile. */
#pragma once

#include "shadercost/config.h"
#include "shadercost/source.h"
#include "shadercost/tree.h"

typedef struct ScEngine ScEngine;

typedef struct {
    GPtrArray *units;   /* ScUnit, by shader, permutation and stage */
    GPtrArray *skipped; /* ScSkipped */
} ScPlan;
SC_DECLARE_RECORD(ScPlan)

/* Finds and expands the configured shaders; `paths` (absolute files and folders, or NULL) narrows them down.
 * The engine runs `prepare` commands. A plan with no units is no error here. */
ScPlan *sc_discover(const ScConfig *config, ScTree *tree, const GPtrArray *paths, ScEngine *engine, GError **error);

/* Keeps the units of shard `index` of `count`. Shards differ in size by at most one unit, and a new shader moves at
 * most one unit across each boundary, so each machine's cache stays useful. */
void sc_plan_keep_shard(ScPlan *plan, int index, int count);
