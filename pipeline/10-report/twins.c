#include "pipeline/10-report/permutations.h"
#include <math.h>

/* Equal for permutations that are one shader with the same figures. */
static GBytes *key_of(const ScResult *const *results, guint count)
{
    const ScResult *first = results[0];
    const char *code = first->code ? first->code : first->input;
    if (!code || !first->permutation || !*first->permutation)
        return NULL;
    GString *key = g_string_new(NULL);
    g_string_append_printf(key, "%s\n%u %s", first->shader, first->stage, code);
    g_autoptr(GByteArray) figures = g_byte_array_new();
    /* malioc has a preprocessor of its own, and a frame may run one permutation more than another. */
    for (guint i = 0; i < count; i++) {
        g_string_append_printf(key, "\n%s %u %g %g %u", results[i]->core ? results[i]->core : "", results[i]->status,
                               results[i]->frame_share, results[i]->budget_cycles, results[i]->variants->len);
        SC_EACH (const ScVariant, variant, results[i]->variants)
            sc_pack(variant, figures);
    }
    return g_string_free_to_bytes(g_string_append_len(key, (const char *)figures->data, figures->len));
}

static void keep_shared(char **shared, const char *other)
{
    g_auto(GStrv) words = g_strsplit(*shared, " ", -1);
    g_auto(GStrv) others = g_strsplit(other, " ", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (char **word = words; *word; word++) {
        if (g_strv_contains((const char *const *)others, *word))
            g_ptr_array_add(kept, *word);
    }
    g_free(*shared);
    *shared = sc_texts_join(kept, " ");
}

static void twins_clear(void *data)
{
    ScTwins *twins = data;
    g_ptr_array_unref(twins->alike);
    g_free(twins->shared);
}

static bool is_same_permutation(const ScResult *a, const ScResult *b)
{
    return g_strcmp0(a->shader, b->shader) == 0 && g_strcmp0(a->permutation, b->permutation) == 0 &&
           a->stage == b->stage;
}

/* `numbers` maps each key to its index in `all`, plus 1. */
static void add_permutation(GArray *all, GHashTable *numbers, const ScResult *const *results, guint count)
{
    g_autoptr(GBytes) key = key_of(results, count);
    guint number = key ? GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key)) : 0;
    if (number > 0) {
        keep_shared(&g_array_index(all, ScTwins, number - 1).shared, results[0]->permutation);
    } else {
        const ScTwins first = {results, count, g_ptr_array_new(), g_strdup(results[0]->permutation)};
        number = g_array_append_val(all, first)->len;
        if (key)
            g_hash_table_insert(numbers, g_steal_pointer(&key), GUINT_TO_POINTER(number));
    }
    g_ptr_array_add(g_array_index(all, ScTwins, number - 1).alike, (void *)results[0]);
}

static char *name_of(const ScTwins *twins)
{
    return g_strdup_printf("%s\n%u %s", twins->results[0]->shader, twins->results[0]->stage,
                           twins->shared ? twins->shared : "");
}

/* Where what their permutations share does not tell rows apart, each takes the name of its first. */
static void tell_apart(GArray *all)
{
    g_autoptr(GHashTable) seen = sc_name_set_new();
    g_autoptr(GHashTable) repeated = sc_name_set_new();
    for (guint i = 0; i < all->len; i++) {
        char *name = name_of(&g_array_index(all, ScTwins, i));
        g_hash_table_add(g_hash_table_contains(seen, name) ? repeated : seen, name);
    }
    for (guint i = 0; i < all->len; i++) {
        ScTwins *twins = &g_array_index(all, ScTwins, i);
        g_autofree char *name = name_of(twins);
        if (g_hash_table_contains(repeated, name))
            sc_set_text(&twins->shared, twins->results[0]->permutation);
    }
}

GArray *sc_twins_of(const ScResults *results)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(ScTwins));
    g_array_set_clear_func(all, twins_clear);
    g_autoptr(GHashTable) numbers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    const ScResult *const *list = (const ScResult *const *)results->results->pdata;
    for (guint first = 0, end = 0; first < results->results->len; first = end) {
        bool has_cost = false;
        for (; end < results->results->len && is_same_permutation(list[first], list[end]); end++)
            has_cost = has_cost || !isnan(sc_result_load(list[end]).cycles);
        if (has_cost)
            add_permutation(all, numbers, list + first, end - first);
    }
    if (g_hash_table_size(numbers) > 0)
        tell_apart(all);
    return all;
}
