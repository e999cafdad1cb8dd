/* The last night in sentences. An edit to one shader moves all of its permutations on every core, so each shader gets
 * one sentence, about its worst result. */
#include "pipeline/history/logbook.h"

#define MAX_SENTENCES 50

static const char *const headings[] = {
    [SC_VERDICT_REGRESSED] = "Worse", [SC_VERDICT_IMPROVED] = "Better",           [SC_VERDICT_ADDED] = "New",
    [SC_VERDICT_REMOVED] = "Gone",    [SC_VERDICT_INCOMPARABLE] = "Not compared",
};

/* Steps or creep, by shader. */
typedef struct {
    GPtrArray *worst;   /* the first of each shader */
    GHashTable *counts; /* shader -> how many it has */
} Groups;

static Groups groups_new(void)
{
    return (Groups){g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal)};
}

static void groups_clear(Groups *groups)
{
    g_ptr_array_unref(groups->worst);
    g_hash_table_unref(groups->counts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)

static void groups_add(Groups *groups, char *shader, void *record)
{
    const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(groups->counts, shader));
    if (count == 0)
        g_ptr_array_add(groups->worst, record);
    g_hash_table_insert(groups->counts, shader, GUINT_TO_POINTER(count + 1));
}

static void say(ScHistory *view, const Groups *groups, const char *heading, const char *shader, const char *permutation,
                const char *core, const char *what)
{
    const guint others = GPOINTER_TO_UINT(g_hash_table_lookup(groups->counts, shader)) - 1;
    g_autofree char *label = sc_shader_label(shader, permutation);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %s%s%s%s%s", heading, label, *core ? " on " : "", core, *what ? ": " : "", what);
    if (others > 0)
        g_string_append_printf(text, "; also %u more of its results", others);
    g_ptr_array_add(view->moved, g_string_free(text, FALSE));
}

static void count_shaders(GPtrArray *counts, const Groups *groups, const char *what)
{
    const guint count = groups->worst->len;
    if (count > 0)
        g_ptr_array_add(counts, g_strdup_printf("%u shader%s %s", count, sc_plural(count), what));
}

static void say_steps(ScHistory *view, ScVerdict verdict, const char *counted_as, GPtrArray *counts)
{
    g_auto(Groups) groups = groups_new();
    SC_EACH (ScStep, step, view->steps) {
        if (step->night == (int)view->nights->len - 1 && step->verdict == verdict && step->cause == SC_CAUSE_SHADER)
            groups_add(&groups, step->shader, step);
    }
    SC_EACH (const ScStep, step, groups.worst) {
        g_autofree char *what = sc_step_describe(step);
        say(view, &groups, headings[verdict], step->shader, step->permutation, step->core, what);
    }
    count_shaders(counts, &groups, counted_as);
}

/* Creep that did not grow tonight is old news. */
static void say_creep(ScHistory *view, GPtrArray *counts)
{
    g_auto(Groups) groups = groups_new();
    SC_EACH (ScCreep, creep, view->creep) {
        if (creep->night == (int)view->nights->len - 1)
            groups_add(&groups, creep->shader, creep);
    }
    SC_EACH (const ScCreep, creep, groups.worst) {
        g_autofree char *what = sc_creep_describe(creep, view);
        say(view, &groups, "Creeping", creep->shader, creep->permutation, creep->core, what);
    }
    count_shaders(counts, &groups, "crept up");
}

void sc_history_summarise(ScHistory *view)
{
    const ScNight *tonight = sc_history_night(view, (int)view->nights->len - 1);
    const ScNight *before = sc_history_night(view, (int)view->nights->len - 2);
    if (!before) {
        view->summary = g_strdup("There is no earlier night to compare with.");
        return;
    }
    g_autoptr(GPtrArray) counts = sc_texts_new();
    if (tonight->compiler_changed) {
        sc_texts_add(counts, "the compiler changed");
        GString *text = g_string_new(NULL);
        g_string_printf(text, "The compiler changed from %s to %s", before->compiler, tonight->compiler);
        if (tonight->shifted > 0)
            g_string_append_printf(text, " and %d result%s moved with it; no shader is blamed for that",
                                   tonight->shifted, sc_plural((size_t)tonight->shifted));
        g_ptr_array_add(view->moved, g_string_free(text, FALSE));
    }
    say_steps(view, SC_VERDICT_REGRESSED, "got worse", counts);
    say_creep(view, counts);
    say_steps(view, SC_VERDICT_INCOMPARABLE, "could not be compared", counts);
    say_steps(view, SC_VERDICT_IMPROVED, "got better", counts);
    say_steps(view, SC_VERDICT_ADDED, "added", counts);
    say_steps(view, SC_VERDICT_REMOVED, "removed", counts);
    if (view->moved->len > MAX_SENTENCES) {
        const guint cut = view->moved->len - MAX_SENTENCES + 1;
        g_ptr_array_set_size(view->moved, MAX_SENTENCES - 1);
        g_ptr_array_add(view->moved, g_strdup_printf("And %u more; `shadercost history show -v` lists them", cut));
    }
    g_autofree char *since = sc_night_label(before);
    g_autofree char *joined = sc_texts_join(counts, ", ");
    view->summary = g_strdup_printf("Since %s: %s.", since, counts->len ? joined : "nothing moved");
}
