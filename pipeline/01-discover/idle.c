/* Settings that no shader uses. Sweeping one gives rows that all agree, which reads as "this costs nothing". */
#include "parsers/source/sniff.h"
#include "pipeline/01-discover/scripts.h"

void sc_finder_record_use(ScFinder *finder, const char *note, bool is_used)
{
    SC_HOLD(&finder->lock);
    if (is_used || !g_hash_table_contains(finder->assumption_uses, note))
        g_hash_table_insert(finder->assumption_uses, g_strdup(note), GINT_TO_POINTER(is_used));
}

static bool may_have_constant(const ScSource *source, uint32_t id)
{
    if (source->api != SC_API_VULKAN)
        return false;
    if (source->language == SC_LANGUAGE_SPIRV)
        return sc_spirv_has_constant(source->code, id);
    g_autofree char *words = sc_source_blank_comments(sc_source_text(source));
    return sc_text_may_have_constant(words, id);
}

static bool is_constant_used(const ScPlan *plan, guint first, uint32_t id)
{
    const GBytes *read = NULL;
    for (guint i = first; i < plan->inputs->len; i++) {
        const ScCompileInput *input = plan->inputs->pdata[i];
        if (input->refusal || (input->source->code != read && may_have_constant(input->source, id)))
            return true;
        read = input->source->code;
    }
    return false;
}

/* An input has only the defines that its code can see, which may be through another's value. */
static bool is_macro_used(const ScPlan *plan, guint first, const char *name)
{
    g_autofree char *start = g_strconcat(name, "=", NULL);
    const GBytes *read = NULL;
    for (guint i = first; i < plan->inputs->len; i++) {
        const ScCompileInput *input = plan->inputs->pdata[i];
        const ScSource *source = input->source;
        if (input->refusal || (source->code != read && source->language != SC_LANGUAGE_SPIRV &&
                               sc_find_word(sc_source_text(source), name)))
            return true;
        read = source->code;
        SC_EACH (const char, define, source->defines) {
            if (g_str_has_prefix(define, start))
                return true;
        }
    }
    return false;
}

static char *note_on_macro(const char *key, const char *name)
{
    return g_strdup_printf("`%s` names %s, which no shader reads, so it has no effect.", key, name);
}

void sc_finder_record_macro(ScFinder *finder, const char *name)
{
    g_autofree char *note =
        note_on_macro(sc_entry_find(finder->set->permutations, name) ? "permutations" : "variants", name);
    sc_finder_record_use(finder, note, true);
}

static void record_macros(ScFinder *finder, const ScPlan *plan, guint first, const GPtrArray *entries, const char *key,
                          GHashTable *asked)
{
    SC_EACH (const ScEntry, entry, entries) {
        g_autofree char *note = note_on_macro(key, entry->name);
        if (g_hash_table_add(asked, entry->name))
            sc_finder_record_use(finder, note, !finder->set->prepare && is_macro_used(plan, first, entry->name));
    }
}

void sc_finder_record_sweeps(ScFinder *finder, const ScPlan *plan, guint first, bool has_whole_root)
{
    const ScShaderSet *set = finder->set;
    if (first == plan->inputs->len)
        return;
    SC_EACH (const ScEntry, entry, set->spec_constants) {
        /* What the config sets may be for the shaders that were not asked for. */
        const bool is_from_flag = strcmp(sc_place(entry, NULL), "-S") == 0;
        if (!has_whole_root && !is_from_flag)
            continue;
        g_autofree char *note =
            g_strdup_printf("%s names constant %s, which no Vulkan shader has, so it has no effect.",
                            is_from_flag ? "-S" : "`spec_constants`", entry->name);
        sc_finder_record_use(finder, note,
                             is_constant_used(plan, first, (uint32_t)g_ascii_strtoull(entry->name, NULL, 10)));
    }
    /* What a command does with a macro cannot be seen, but a preset's script tells. */
    if (!has_whole_root || (set->prepare && !sc_finder_runs_scripts(finder)))
        return;
    g_autoptr(GHashTable) asked = g_hash_table_new(g_str_hash, g_str_equal);
    record_macros(finder, plan, first, set->permutations, "permutations", asked);
    SC_EACH (const ScDefineSet, variant, set->variants)
        record_macros(finder, plan, first, variant->values, "variants", asked);
}

void sc_plan_note_idle_settings(ScPlan *plan, GHashTable *uses)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, uses);
    for (void *note, *is_used; g_hash_table_iter_next(&each, &note, &is_used);) {
        if (!is_used)
            g_ptr_array_add(plan->notes, g_strdup(note));
    }
    sc_texts_sort(plan->notes);
}
