#include "base/records/pool.h"

#include "base/platform/threads.h"
#include "base/records/share.h"

/* Records that recur are soon met again, so a pool that is full of those that do not can start afresh. */
enum { MOST_RECORDS = 4096 };

struct ScRecordPool {
    ScMutex lock;
    GHashTable *records; /* the packed form -> its record */
};

static guint hash_packed(const void *packed)
{
    return (guint)sc_packed_hash((GBytes *)packed);
}

ScRecordPool *sc_record_pool_new(void)
{
    ScRecordPool *pool = g_new(ScRecordPool, 1);
    sc_mutex_init(&pool->lock);
    pool->records = g_hash_table_new_full(hash_packed, g_bytes_equal, (GDestroyNotify)g_bytes_unref, sc_unref);
    return pool;
}

void sc_record_pool_free(ScRecordPool *pool)
{
    g_hash_table_unref(pool->records);
    sc_mutex_clear(&pool->lock);
    g_free(pool);
}

static void *find(ScRecordPool *pool, const ScRecordType *type, GBytes *packed)
{
    SC_HOLD(&pool->lock);
    const void *record = g_hash_table_lookup(pool->records, packed);
    return record && sc_record_type(record) == type ? sc_ref(record) : NULL;
}

static void *keep(ScRecordPool *pool, void *record, GBytes *packed)
{
    SC_HOLD(&pool->lock);
    if (g_hash_table_size(pool->records) >= MOST_RECORDS)
        g_hash_table_remove_all(pool->records);
    if (record)
        g_hash_table_insert(pool->records, g_bytes_ref(packed), sc_ref(record));
    return record;
}

void *sc_record_pool_unpack(ScRecordPool *pool, const ScRecordType *type, GBytes *packed)
{
    void *met = find(pool, type, packed);
    return met ? met : keep(pool, sc_unpack_frozen(type, packed), packed);
}
