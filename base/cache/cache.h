/* Records by key, in an SQLite file that runs share. It is disposable: no fault in it is an error.
 * Every function takes a NULL cache, and is safe from several threads. */
#pragma once

#include "base/records/record.h"

typedef struct ScCache ScCache;

typedef struct {
    uint8_t bytes[32];
} ScCacheKey;

/* A digest of the NULL-terminated parts, each delimited from the next. */
ScCacheKey sc_cache_key(const char *first, ...) G_GNUC_NULL_TERMINATED;
ScCacheKey sc_cache_key_of(const void *data, size_t length);
ScCacheKey sc_cache_key_from_hex(const char *sha256);

/* The key of one of several entries about `owner`. They begin as the owner's does, so they share pages of the file. */
ScCacheKey sc_cache_key_within(ScCacheKey owner, const ScCacheKey *subject);

/* Bits that differ even between the keys within one owner's. */
uint64_t sc_cache_key_hash(const ScCacheKey *key);

/* NULL, with a note that says why, if the folder cannot hold a cache. */
ScCache *sc_cache_open(const char *folder, size_t limit_bytes);

/* Flushes, and drops the entries unused for longest if the file is over its limit. */
void sc_cache_close(ScCache *cache);

/* NULL if there is no such entry. Only the build that stored a record can read it, so its key must name the build. */
void *sc_cache_get(ScCache *cache, const ScCacheKey *key, const ScRecordType *type);
GBytes *sc_cache_get_bytes(ScCache *cache, const ScCacheKey *key);

/* Entries reach the file in batches, a moment later, or on sc_cache_flush(). */
void sc_cache_put(ScCache *cache, const ScCacheKey *key, const void *record);
void sc_cache_flush(ScCache *cache);

/* `origin`, unless NULL, is the entry that this one was made from. Using this one then counts as using both. */
void sc_cache_put_bytes(ScCache *cache, const ScCacheKey *key, GBytes *value, const ScCacheKey *origin);

/* The file in `folder`. */
char *sc_cache_path(const char *folder);
