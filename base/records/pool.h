/* One record for each distinct packed form. Permutations, related cores and rewrites often cost exactly the same, and
 * sharing one record saves both building it and its memory. It is safe from several threads. */
#pragma once

#include "base/records/record.h"

typedef struct ScRecordPool ScRecordPool;

ScRecordPool *sc_record_pool_new(void);
void sc_record_pool_free(ScRecordPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRecordPool, sc_record_pool_free)

/* The caller owns the references that these return, and must not change the records. */

/* As sc_unpack_frozen(). */
void *sc_record_pool_unpack(ScRecordPool *pool, const ScRecordType *type, GBytes *packed);

/* `record`, which packs to `packed`, or an equal one that the pool has met. */
void *sc_record_pool_share(ScRecordPool *pool, const void *record, GBytes *packed);
