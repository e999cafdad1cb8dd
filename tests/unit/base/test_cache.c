#include "tests/unit/check.h"

#include "base/cache/cache.h"
#include "base/files/files.h"
#include "base/platform/process.h"
#include "base/platform/threads.h"
#include "shadercost/result.h"

static ScCacheKey key_of(int number)
{
    g_autofree char *name = g_strdup_printf("%d", number);
    return sc_cache_key(name, NULL);
}

static void fill(const char *folder, size_t limit, int count)
{
    ScCache *cache = sc_cache_open(folder, limit);
    for (int i = 0; i < count; i++) {
        g_autoptr(ScMessage) message = SC_NEW(ScMessage);
        message->line = i;
        message->text = g_strnfill(1000, 'x');
        const ScCacheKey key = key_of(i);
        sc_cache_put(cache, &key, message);
    }
    sc_cache_close(cache);
}

/* Fails on any entry that is not what was stored. */
static int count_hits(const char *folder, int count)
{
    ScCache *cache = sc_cache_open(folder, 100 * SC_MIB);
    int hits = 0;
    for (int i = 0; i < count; i++) {
        const ScCacheKey key = key_of(i);
        g_autoptr(ScMessage) message = sc_cache_get(cache, &key, &ScMessage_type);
        CHECK(!message || (message->line == i && strspn(message->text, "x") == 1000));
        hits += message != NULL;
    }
    sc_cache_close(cache);
    return hits;
}

TEST(key_parts_are_delimited)
{
    const ScCacheKey a = sc_cache_key("ab", "c", NULL);
    const ScCacheKey b = sc_cache_key("a", "bc", NULL);
    CHECK(memcmp(&a, &b, sizeof a) != 0);
}

TEST(it_stays_under_its_limit)
{
    g_autoptr(ScScratch) folder = sc_scratch_new(NULL);
    fill(folder, SC_MIB, 3000);
    g_autofree char *path = sc_cache_path(folder);
    g_autoptr(GBytes) within_limit = sc_file_read(path, SC_MIB, NULL);
    CHECK(within_limit != NULL);
    CHECK(count_hits(folder, 3000) > 200);
}

static void put_flush_and_get(void *item, void *cache)
{
    ScMessage *message = item;
    const ScCacheKey key = key_of(message->line);
    sc_cache_put(cache, &key, message);
    sc_cache_flush(cache);
    g_autoptr(ScMessage) read = sc_cache_get(cache, &key, &ScMessage_type);
    sc_set_text(&message->path, read && read->line != message->line ? "wrong" : NULL);
}

TEST(threads_share_it_and_see_all_that_was_flushed)
{
    g_autoptr(ScScratch) folder = sc_scratch_new(NULL);
    ScCache *cache = sc_cache_open(folder, SC_MIB);
    g_autoptr(GPtrArray) messages = sc_records_new();
    for (int i = 0; i < 100; i++) {
        ScMessage *message = SC_NEW(ScMessage);
        message->line = i;
        g_ptr_array_add(messages, message);
    }
    sc_parallel_each(messages, 4, put_flush_and_get, cache);
    sc_cache_flush(cache);
    SC_EACH (const ScMessage, message, messages) {
        const ScCacheKey key = key_of(message->line);
        g_autoptr(ScMessage) read = sc_cache_get(cache, &key, &ScMessage_type);
        CHECK(!message->path && read && read->line == message->line);
    }
    sc_cache_close(cache);
}

TEST(damage_never_gives_a_wrong_answer_and_heals)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    for (int round = 0; round < 12; round++) {
        g_autoptr(ScScratch) folder = sc_scratch_new(NULL);
        fill(folder, SC_MIB, 40);
        g_autofree char *path = sc_cache_path(folder);
        g_autofree char *data = NULL;
        gsize size = 0;
        REQUIRE(g_file_get_contents(path, &data, &size, NULL));
        for (int flips = 0; flips < 1 << round; flips++)
            data[g_rand_int_range(random, 0, (gint32)size)] ^= 0x10;
        REQUIRE(sc_file_write(path, data, round % 4 == 3 ? size / 2 : size, NULL));
        count_hits(folder, 40);
        fill(folder, SC_MIB, 40);
        fill(folder, SC_MIB, 40);
        CHECK_INT(count_hits(folder, 40), 40);
    }
}
