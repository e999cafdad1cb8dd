#include "base/cache/cache.h"

#include "base/platform/path.h"
#include "base/platform/threads.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sqlite3.h>

enum { BUSY_MS = 20000, FLUSH_US = 250000, REFRESH_S = 3600, OPEN_TRIES = 50, OWNERS_BYTES = 4 };

/* SQLite refuses a value of twice this. */
#define MAX_ENTRY_BYTES (470 * SC_MIB)

static const char select_entry[] = "SELECT used, key, sum, value FROM entries WHERE id = ?";

/* The row id is the start of the key, which makes a look-up one walk down one tree. In `key`, that of the entry's
 * origin may follow its own. */
static const char schema[] =
    "PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;"
    "CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, used INTEGER, key BLOB, sum INTEGER, value BLOB)";

typedef struct {
    ScCacheKey keys[2]; /* its own, and its origin's */
    bool has_origin;
    GBytes *value; /* NULL if the entry was only used */
} Pending;

/* A connection for look-ups. Each thread has one to itself while it looks. */
typedef struct {
    sqlite3 *database;
    sqlite3_stmt *select;
    bool is_of_rebuilt; /* it was opened after a damaged file was replaced */
} Reader;

struct ScCache {
    ScMutex lock;
    char *path;
    size_t limit;
    sqlite3 *database; /* for writing; NULL once the cache has been given up */
    GPtrArray *idle_readers;
    GArray *pending;
    gint64 flushed_at;
    bool has_grown;
    bool was_rebuilt;
};

static ScCacheKey key_from(GChecksum *checksum)
{
    ScCacheKey key;
    gsize length = sizeof key.bytes;
    g_checksum_get_digest(checksum, key.bytes, &length);
    return key;
}

ScCacheKey sc_cache_key_of(const void *data, size_t length)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, data, (gssize)length);
    return key_from(checksum);
}

ScCacheKey sc_cache_key(const char *first, ...)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    va_list parts;
    va_start(parts, first);
    for (const char *part = first; part; part = va_arg(parts, const char *))
        g_checksum_update(checksum, (const guchar *)part, (gssize)strlen(part) + 1);
    va_end(parts);
    return key_from(checksum);
}

ScCacheKey sc_cache_key_from_hex(const char *sha256)
{
    ScCacheKey key = {0};
    for (size_t i = 0; i < 2 * sizeof key.bytes && sha256[i]; i++) {
        const int digit = sha256[i] <= '9' ? sha256[i] - '0' : sha256[i] - 'a' + 10;
        key.bytes[i / 2] |= (uint8_t)(i % 2 ? digit : digit * 16);
    }
    return key;
}

/* Both are SHA-256 digests already, so their exclusive or is as good as hashing them again. */
ScCacheKey sc_cache_key_within(ScCacheKey owner, const ScCacheKey *subject)
{
    for (size_t i = OWNERS_BYTES; i < sizeof owner.bytes; i++)
        owner.bytes[i] ^= subject->bytes[i];
    return owner;
}

uint64_t sc_cache_key_hash(const ScCacheKey *key)
{
    uint64_t hash = 0;
    memcpy(&hash, key->bytes + OWNERS_BYTES, sizeof hash);
    return hash;
}

char *sc_cache_path(const char *folder)
{
    return sc_path_join(folder, "cache.sqlite");
}

static sqlite3_int64 row_of(const ScCacheKey *key)
{
    gint64 row = 0;
    memcpy(&row, key->bytes, sizeof row);
    return GINT64_FROM_BE(row);
}

/* SQLite does not notice a flipped byte inside a value. */
static sqlite3_int64 sum_of(GBytes *value)
{
    return (sqlite3_int64)(sc_packed_hash(value) & INT64_MAX);
}

static sqlite3_int64 now_s(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

static int execute(const ScCache *cache, const char *sql)
{
    return sqlite3_exec(cache->database, sql, NULL, NULL, NULL);
}

static void reader_close(void *data)
{
    Reader *reader = data;
    sqlite3_finalize(reader->select);
    sqlite3_close_v2(reader->database);
    g_free(reader);
}

/* Sets `*opened` whatever the status. */
static int reader_open(const char *path, Reader **opened)
{
    Reader *reader = *opened = g_new0(Reader, 1);
    const int status = sqlite3_open_v2(path, &reader->database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    if (status != SQLITE_OK)
        return status;
    sqlite3_busy_timeout(reader->database, BUSY_MS);
    sqlite3_exec(reader->database, "PRAGMA cache_size = -500", NULL, NULL, NULL);
    return sqlite3_prepare_v2(reader->database, select_entry, -1, &reader->select, NULL);
}

static void disconnect(ScCache *cache)
{
    g_ptr_array_set_size(cache->idle_readers, 0);
    g_clear_pointer(&cache->database, sqlite3_close_v2);
}

static int connect_once(ScCache *cache)
{
    disconnect(cache);
    int status = sqlite3_open_v2(cache->path, &cache->database,
                                 SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL);
    if (status == SQLITE_OK) {
        sqlite3_busy_timeout(cache->database, BUSY_MS);
        status = execute(cache, select_entry); /* which fails if there is no such table */
    }
    if (status == SQLITE_OK)
        return execute(cache, "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000");
    status = cache->database && status == SQLITE_ERROR ? execute(cache, schema) : status;
    return status == SQLITE_OK ? SQLITE_SCHEMA : status;
}

/* Creating the file can be refused at once, with no waiting, while another run creates it too. */
static int connect_to(ScCache *cache)
{
    int status = connect_once(cache);
    for (int tries = 0; (status == SQLITE_BUSY || status == SQLITE_SCHEMA) && tries < OPEN_TRIES; tries++) {
        if (status == SQLITE_BUSY)
            g_usleep((gulong)g_random_int_range(1000, 50000));
        status = connect_once(cache);
    }
    return status;
}

/* A damaged file is replaced, once. After any other fault the run goes on without a cache. */
static void recover(ScCache *cache, int status)
{
    const bool is_damaged =
        status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_SCHEMA || status == SQLITE_ERROR;
    disconnect(cache);
    if (is_damaged && !cache->was_rebuilt) {
        static const char *const endings[] = {"-wal", "-shm", ""};
        sc_note("%s: the cache is damaged; starting it afresh", cache->path);
        for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
            g_autofree char *path = g_strconcat(cache->path, endings[i], NULL);
            g_unlink(path);
        }
        cache->was_rebuilt = true;
        status = connect_to(cache);
    }
    if (status != SQLITE_OK) {
        sc_note("%s: %s; going on without the cache", cache->path, sqlite3_errstr(status));
        disconnect(cache);
    }
}

static void pending_clear(void *data)
{
    g_clear_pointer(&((Pending *)data)->value, g_bytes_unref);
}

ScCache *sc_cache_open(const char *folder, size_t limit_bytes)
{
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        sc_note("%s: %s; going on without the cache", folder, g_strerror(errno));
        return NULL;
    }
    /* SQLite's count of its memory puts every thread's allocations behind one lock. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    ScCache *cache = g_new0(ScCache, 1);
    sc_mutex_init(&cache->lock);
    cache->path = sc_cache_path(folder);
    cache->limit = limit_bytes;
    cache->idle_readers = g_ptr_array_new_with_free_func(reader_close);
    cache->pending = g_array_new(FALSE, FALSE, sizeof(Pending));
    g_array_set_clear_func(cache->pending, pending_clear);
    const int status = connect_to(cache);
    if (status != SQLITE_OK)
        recover(cache, status);
    return cache;
}

static void note_use(ScCache *cache, const ScCacheKey *key)
{
    const Pending use = {.keys = {*key}};
    SC_HOLD(&cache->lock);
    g_array_append_val(cache->pending, use);
}

static GBytes *read_row(ScCache *cache, sqlite3_stmt *row, const ScCacheKey *key)
{
    const ScCacheKey *keys = sqlite3_column_blob(row, 1);
    const size_t key_count = (size_t)sqlite3_column_bytes(row, 1) / sizeof *key;
    if (key_count == 0 || memcmp(keys, key, sizeof *key) != 0)
        return NULL;
    const void *data = sqlite3_column_blob(row, 3);
    g_autoptr(GBytes) value = g_bytes_new(data, (size_t)sqlite3_column_bytes(row, 3));
    if (sqlite3_column_int64(row, 2) != sum_of(value))
        return NULL;
    const bool is_due = sqlite3_column_int64(row, 0) < now_s() - REFRESH_S;
    for (size_t i = 0; is_due && i < key_count; i++)
        note_use(cache, &keys[i]);
    return g_steal_pointer(&value);
}

/* NULL if the cache has been given up. */
static Reader *take_reader(ScCache *cache)
{
    SC_HOLD(&cache->lock);
    if (cache->idle_readers->len > 0)
        return g_ptr_array_steal_index(cache->idle_readers, cache->idle_readers->len - 1);
    if (!cache->database)
        return NULL;
    Reader *reader = NULL;
    const int status = reader_open(cache->path, &reader);
    reader->is_of_rebuilt = cache->was_rebuilt;
    if (status != SQLITE_OK) {
        g_clear_pointer(&reader, reader_close);
        recover(cache, status);
    }
    return reader;
}

/* Meanwhile another thread may have met the same fault, and replaced the file or given it up. */
static void return_reader(ScCache *cache, Reader *reader, int status)
{
    SC_HOLD(&cache->lock);
    const bool is_current = cache->database && reader->is_of_rebuilt == cache->was_rebuilt;
    if (is_current && (status == SQLITE_ROW || status == SQLITE_DONE)) {
        g_ptr_array_add(cache->idle_readers, reader);
        return;
    }
    reader_close(reader);
    if (is_current)
        recover(cache, status);
}

GBytes *sc_cache_get_bytes(ScCache *cache, const ScCacheKey *key)
{
    Reader *reader = cache ? take_reader(cache) : NULL;
    if (!reader)
        return NULL;
    /* Look-ups share one read transaction, which the next flush ends: taking the file lock costs more than a look-up.
     */
    if (sqlite3_get_autocommit(reader->database))
        sqlite3_exec(reader->database, "BEGIN", NULL, NULL, NULL);
    sqlite3_bind_int64(reader->select, 1, row_of(key));
    const int status = sqlite3_step(reader->select);
    GBytes *value = status == SQLITE_ROW ? read_row(cache, reader->select, key) : NULL;
    sqlite3_reset(reader->select);
    return_reader(cache, reader, status);
    return value;
}

void *sc_cache_get(ScCache *cache, const ScCacheKey *key, const ScRecordType *type)
{
    g_autoptr(GBytes) value = sc_cache_get_bytes(cache, key);
    return value ? sc_unpack(type, g_bytes_get_data(value, NULL), g_bytes_get_size(value)) : NULL;
}

static int write_pending(const ScCache *cache)
{
    sqlite3_stmt *insert = NULL;
    sqlite3_stmt *touch = NULL;
    int status = execute(cache, "BEGIN IMMEDIATE");
    if (status == SQLITE_OK)
        status = sqlite3_prepare_v2(cache->database, "INSERT OR REPLACE INTO entries VALUES (?1, ?2, ?3, ?4, ?5)", -1,
                                    &insert, NULL);
    if (status == SQLITE_OK)
        status = sqlite3_prepare_v2(cache->database, "UPDATE entries SET used = ?2 WHERE id = ?1", -1, &touch, NULL);
    for (guint i = 0; status == SQLITE_OK && i < cache->pending->len; i++) {
        const Pending *entry = &g_array_index(cache->pending, Pending, i);
        sqlite3_stmt *statement = entry->value ? insert : touch;
        sqlite3_bind_int64(statement, 1, row_of(&entry->keys[0]));
        sqlite3_bind_int64(statement, 2, now_s());
        if (entry->value) {
            size_t length = 0;
            const uint8_t *data = g_bytes_get_data(entry->value, &length);
            sqlite3_bind_blob64(statement, 3, entry->keys, (1U + entry->has_origin) * sizeof(ScCacheKey),
                                SQLITE_STATIC);
            sqlite3_bind_int64(statement, 4, sum_of(entry->value));
            sqlite3_bind_blob64(statement, 5, data, length, SQLITE_STATIC);
        }
        sqlite3_step(statement);
        status = sqlite3_reset(statement);
    }
    sqlite3_finalize(insert);
    sqlite3_finalize(touch);
    return status == SQLITE_OK ? execute(cache, "COMMIT") : status;
}

static void flush_locked(ScCache *cache)
{
    SC_EACH (const Reader, reader, cache->idle_readers) {
        if (!sqlite3_get_autocommit(reader->database))
            sqlite3_exec(reader->database, "ROLLBACK", NULL, NULL, NULL);
    }
    const int status = cache->database && cache->pending->len > 0 ? write_pending(cache) : SQLITE_OK;
    if (status != SQLITE_OK)
        recover(cache, status);
    g_array_set_size(cache->pending, 0);
    cache->flushed_at = g_get_monotonic_time();
}

void sc_cache_flush(ScCache *cache)
{
    if (!cache)
        return;
    SC_HOLD(&cache->lock);
    flush_locked(cache);
}

void sc_cache_put_bytes(ScCache *cache, const ScCacheKey *key, GBytes *value, const ScCacheKey *origin)
{
    if (!cache || g_bytes_get_size(value) > MIN(cache->limit, MAX_ENTRY_BYTES))
        return;
    const Pending entry = {{*key, origin ? *origin : *key}, origin != NULL, g_bytes_ref(value)};
    SC_HOLD(&cache->lock);
    g_array_append_val(cache->pending, entry);
    cache->has_grown = true;
    if (g_get_monotonic_time() - cache->flushed_at > FLUSH_US)
        flush_locked(cache);
}

void sc_cache_put(ScCache *cache, const ScCacheKey *key, const void *record)
{
    g_autoptr(GBytes) packed = cache ? sc_pack_bytes(record) : NULL;
    sc_cache_put_bytes(cache, key, packed, NULL);
}

static double bytes_in_file(const ScCache *cache)
{
    sqlite3_stmt *query = NULL;
    sqlite3_prepare_v2(cache->database, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", -1,
                       &query, NULL);
    const double bytes = sqlite3_step(query) == SQLITE_ROW ? sqlite3_column_double(query, 0) : 0;
    sqlite3_finalize(query);
    return bytes;
}

/* Goes well under the limit, so that the next runs need not do it again. */
static void trim(const ScCache *cache)
{
    for (int round = 0; round < 8 && bytes_in_file(cache) > (double)cache->limit; round++) {
        const int percent = (int)(100 - 70 * (double)cache->limit / bytes_in_file(cache));
        g_autofree char *sql =
            g_strdup_printf("DELETE FROM entries WHERE id IN (SELECT id FROM entries ORDER BY used"
                            " LIMIT (SELECT count(*) * %d / 100 + 1 FROM entries)); PRAGMA incremental_vacuum",
                            percent);
        if (execute(cache, sql) != SQLITE_OK)
            return;
    }
}

void sc_cache_close(ScCache *cache)
{
    if (!cache)
        return;
    flush_locked(cache);
    if (cache->database && cache->has_grown)
        trim(cache);
    disconnect(cache);
    sc_mutex_clear(&cache->lock);
    g_ptr_array_unref(cache->idle_readers);
    g_array_unref(cache->pending);
    g_free(cache->path);
    g_free(cache);
}
