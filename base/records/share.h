/* Most of a record's memory is in its lists, and most of those are empty or the same as in many other records. */
#pragma once

#include "base/records/record.h"

typedef struct ScListPool ScListPool;

ScListPool *sc_list_pool_new(void);
void sc_list_pool_free(ScListPool *pool); /* the records may outlive it */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScListPool, sc_list_pool_free)

/* Replaces the lists in `record`, and in the records within it, by equal ones that the pool has met, and shares their
 * texts. After that no list or text of theirs may be changed; sc_clone() gives a record whose own may be. */
void sc_freeze(ScListPool *pool, void *record);

/* As sc_clone(), but the lists are the original's own: put a copy in its place before changing one. */
void *sc_clone_sharing_lists(const void *record);

/* As sc_unpack(), but frozen: its texts lie in `packed`, which it keeps, and its empty lists are shared. */
void *sc_unpack_frozen(const ScRecordType *type, GBytes *packed);
