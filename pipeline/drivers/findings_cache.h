/* Keeps what the rules, patch and rank stages made of a whole project, for as long as all that they read is the same.
 */
#pragma once

#include "shadercost/stages.h"

typedef struct ScFindingsCache ScFindingsCache;

/* Before the compile stage, alongside which the findings are read. NULL if this sweep's cannot be cached. It borrows
 * the sweep, whose plan and rules must stay as they are. */
ScFindingsCache *sc_findings_cache_open(const ScSweep *sweep);
void sc_findings_cache_close(ScFindingsCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScFindingsCache, sc_findings_cache_close)

/* After the join stage. Gives the results their findings, which are frozen, and their links and notes, if the cache has
 * them. If not, it starts to record what the stages read, and sc_findings_cache_store() is to follow them. Both take
 * NULL. */
bool sc_findings_cache_restore(ScFindingsCache *cache);
void sc_findings_cache_store(const ScFindingsCache *cache);
