/* One record for each distinct packed form. Permutations, related cores and rewrites often cost exactly the same, and
 * sharing one record saves both building it and its memory. It is safe from several threads. */
#pragma once

#include "base/records/record.h"

typedef struct ScRecordPool ScRecordPool;

ScRecordPool *sc_record_pool_new(void);
void sc_record_pool_free(ScRecordPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRecordPool, sc_record_pool_free)

/* As sc_unpack_frozen(). The caller owns the reference, and must not change the record. */
void *sc_record_pool_unpack(ScRecordPool *pool, const ScRecordType *type, GBytes *packed);
