#include "pipeline/01-discover/finder.h"

#include "base/model/permutation.h"

SC_DEFINE_RECORD(ScChoice, SC_TEXT(ScChoice, label, SC_PLAIN), SC_TEXTS(ScChoice, defines, SC_PLAIN),
                 SC_TEXTS(ScChoice, flags, SC_PLAIN), SC_BOOL(ScChoice, is_tentative, SC_PLAIN),
                 SC_BOOL(ScChoice, may_need_switch, SC_PLAIN));

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const ScEntry *const *)a)->name, (*(const ScEntry *const *)b)->name);
}

static GPtrArray *sorted_axes(const GPtrArray *entries, const GPtrArray *more)
{
    GPtrArray *axes = g_ptr_array_new();
    g_ptr_array_extend(axes, (GPtrArray *)entries, NULL, NULL);
    if (more)
        g_ptr_array_extend(axes, (GPtrArray *)more, NULL, NULL);
    g_ptr_array_sort(axes, compare_names);
    return axes;
}

/* Maps each axis to its value in the combination of this number, which is NULL where a macro is left undefined.
 * False once the number is past the last. */
static bool choose(const GPtrArray *axes, size_t number, GHashTable *chosen)
{
    g_hash_table_remove_all(chosen);
    SC_EACH (const ScEntry, axis, axes) {
        g_hash_table_insert(chosen, axis->name, axis->values->pdata[number % axis->values->len]);
        number /= axis->values->len;
    }
    return number == 0;
}

/* The exclusions that name the same axes. */
typedef struct {
    GPtrArray *axes;          /* ScEntry, of one of them */
    GHashTable *combinations; /* the key of each that they leave out */
} Excluded;

static void excluded_free(void *data)
{
    Excluded *excluded = data;
    g_ptr_array_unref(excluded->axes);
    g_hash_table_unref(excluded->combinations);
    g_free(excluded);
}

/* With `chosen` NULL, of the axes' names. No value holds a line break. */
static char *key_of(const GPtrArray *axes, GHashTable *chosen)
{
    GString *key = g_string_new("");
    SC_EACH (const ScEntry, axis, axes) {
        const char *value = chosen ? sc_plain_value(g_hash_table_lookup(chosen, axis->name)) : axis->name;
        g_string_append_c(g_string_append(key, value ? value : "\r"), '\n');
    }
    return g_string_free(key, FALSE);
}

static GPtrArray *group_exclusions(const ScShaderSet *set)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(excluded_free);
    g_autoptr(GHashTable) by_axes = sc_name_set_new();
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScExclusion, exclusion, set->exclude_permutations) {
        g_autoptr(GPtrArray) axes = sorted_axes(exclusion->values, NULL);
        g_autofree char *names = key_of(axes, NULL);
        bool is_empty = false;
        SC_EACH (const ScEntry, axis, axes)
            is_empty |= axis->values->len == 0;
        Excluded *group = g_hash_table_lookup(by_axes, names);
        if (!group) {
            group = g_new(Excluded, 1);
            *group = (Excluded){g_ptr_array_ref(axes), sc_name_set_new()};
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_axes, g_steal_pointer(&names), group);
        }
        for (size_t number = 0; !is_empty && choose(axes, number, chosen); number++)
            g_hash_table_add(group->combinations, key_of(axes, chosen));
    }
    return groups;
}

static bool is_excluded(const GPtrArray *groups, GHashTable *chosen)
{
    SC_EACH (const Excluded, group, groups) {
        g_autofree char *key = key_of(group->axes, chosen);
        if (g_hash_table_contains(group->combinations, key))
            return true;
    }
    return false;
}

static ScChoice *choice_of(const ScShaderSet *set, const GPtrArray *axes, GHashTable *chosen)
{
    ScChoice *choice = SC_NEW(ScChoice);
    SC_EACH (const ScEntry, axis, axes) {
        const char *value = g_hash_table_lookup(chosen, axis->name);
        if (value)
            g_ptr_array_add(choice->defines, g_strjoin("=", axis->name, value, NULL));
    }
    choice->label = sc_texts_join(choice->defines, " ");
    SC_EACH (const ScEntry, define, set->defines) {
        const char *value = define->values->pdata[0];
        if (!g_hash_table_contains(chosen, define->name))
            g_ptr_array_add(choice->defines, g_strjoin("=", define->name, value ? value : "1", NULL));
    }
    const ScPreset *preset = sc_preset_find(set->preset);
    for (guint i = 0; preset && i < preset->settings->defines->len; i++) {
        const ScEntry *define = preset->settings->defines->pdata[i];
        if (!g_hash_table_contains(chosen, define->name) && !sc_entry_find(set->defines, define->name))
            g_ptr_array_add(choice->defines, g_strjoin("=", define->name, define->values->pdata[0], NULL));
    }
    return choice;
}

/* A variant's macros are axes with one value each. */
GPtrArray *sc_set_choices(const ScShaderSet *set)
{
    GPtrArray *choices = sc_records_new();
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) excluded = group_exclusions(set);
    for (guint i = 0; i < MAX(set->variants->len, 1); i++) {
        const ScDefineSet *variant = set->variants->len ? set->variants->pdata[i] : NULL;
        g_autoptr(GPtrArray) axes = sorted_axes(set->permutations, variant ? variant->values : NULL);
        for (size_t number = 0; choose(axes, number, chosen); number++) {
            if (!is_excluded(excluded, chosen))
                g_ptr_array_add(choices, choice_of(set, axes, chosen));
        }
    }
    return choices;
}

/* Of YAML's words, malioc takes only these two. */
static const char *constant_spelling(const char *value)
{
    static const char *const words[] = {"false", "true"};
    const int truth = sc_truth_of_word(value);
    return truth < 0 ? value : words[truth];
}

GPtrArray *sc_set_constant_choices(const ScShaderSet *set)
{
    GPtrArray *choices = sc_records_new();
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) axes = sorted_axes(set->spec_constants, NULL);
    for (size_t number = 0; choose(axes, number, chosen); number++) {
        ScChoice *choice = SC_NEW(ScChoice);
        g_autoptr(GPtrArray) swept = sc_texts_new();
        SC_EACH (const ScEntry, axis, axes) {
            const char *value = g_hash_table_lookup(chosen, axis->name);
            g_ptr_array_add(choice->defines, g_strjoin("=", axis->name, constant_spelling(value), NULL));
            if (axis->values->len > 1 || sc_entry_find(set->pinned_constants, axis->name) ||
                sc_texts_has(set->named_constants, axis->name))
                g_ptr_array_add(swept, g_strconcat(SC_CONSTANT_LABEL, axis->name, "=", value, NULL));
        }
        sc_texts_sort(choice->defines);
        choice->label = sc_texts_join(swept, " ");
        g_ptr_array_add(choices, choice);
    }
    return choices;
}
