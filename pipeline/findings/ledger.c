/* Every merge here is a sum, a union or the greatest under a total order, so the order of arrival cannot show. */
#include "pipeline/findings/ledger.h"

#include "shadercost/rule.h"

#include <stdlib.h>

enum { STAGE_COUNT = SC_STAGE_TASK + 1 };

struct ScLedger {
    GHashTable *sightings;
    GHashTable *declarations; /* a uniform's name -> for each stage, how many files declare it; built when asked */
};

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_identities(const ScSighting *a, const ScSighting *b)
{
    int order = ORDER(a->kind, b->kind);
    order = order ? order : g_strcmp0(a->path, b->path);
    order = order ? order : ORDER(a->line, b->line);
    order = order ? order : g_strcmp0(a->rule, b->rule);
    return order ? order : g_strcmp0(a->subject, b->subject);
}

static gboolean is_same_thing(const void *a, const void *b)
{
    return compare_identities(a, b) == 0;
}

static guint hash_identity(const void *record)
{
    const ScSighting *sighting = record;
    const char *const texts[] = {sighting->path, sighting->rule, sighting->subject};
    guint hash = (guint)sighting->line * 8 + sighting->kind;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        hash = hash * 1000003 + (texts[i] ? g_str_hash(texts[i]) : 0);
    return hash;
}

ScLedger *sc_ledger_new(void)
{
    ScLedger *ledger = g_new0(ScLedger, 1);
    ledger->sightings = g_hash_table_new_full(hash_identity, is_same_thing, sc_unref, NULL);
    return ledger;
}

void sc_ledger_free(ScLedger *ledger)
{
    g_clear_pointer(&ledger->declarations, g_hash_table_unref);
    g_hash_table_unref(ledger->sightings);
    g_free(ledger);
}

ScSighting *sc_sighting_new(ScSightingKind kind, const char *rule, const char *path, int line, const char *subject)
{
    ScSighting *sighting = SC_NEW(ScSighting);
    sighting->kind = kind;
    sighting->rule = g_strdup(rule);
    sighting->path = g_strdup(path);
    sighting->line = line;
    sighting->subject = g_strdup(subject);
    return sighting;
}

static const ScSighting *find(const ScLedger *ledger, ScSightingKind kind, const char *rule, const char *path, int line,
                              const char *subject)
{
    const ScSighting key = {kind, (char *)rule, (char *)path, line, (char *)subject, .finding = NULL};
    return g_hash_table_lookup(ledger->sightings, &key);
}

static void add_all(GPtrArray *texts, const GPtrArray *more)
{
    SC_EACH (const char, text, more)
        sc_texts_add(texts, text);
}

static bool is_greater_saving(const ScSaving *a, const ScSaving *b)
{
    int order = ORDER(a->was_bound, b->was_bound);
    order = order ? order : ORDER(a->before - a->after, b->before - b->after);
    order = order ? order : g_strcmp0(b->shader, a->shader);
    order = order ? order : g_strcmp0(b->permutation, a->permutation);
    order = order ? order : g_strcmp0(b->unit, a->unit);
    return (order ? order : ORDER(a->before, b->before)) > 0;
}

static void add_saving(GPtrArray *savings, ScSaving *saving)
{
    for (guint i = 0; i < savings->len; i++) {
        const ScSaving *kept = savings->pdata[i];
        if (g_strcmp0(kept->core, saving->core) != 0)
            continue;
        if (!is_greater_saving(saving, kept))
            return;
        g_ptr_array_remove_index_fast(savings, i);
        break;
    }
    g_ptr_array_add(savings, sc_ref(saving));
}

/* Positive if `a` is the better one to tell of the problem. */
static int compare_tellings(const ScSighting *a, const ScSighting *b)
{
    int order = ORDER(b->gains_nothing, a->gains_nothing);
    order = order ? order : ORDER(a->finding->severity, b->finding->severity);
    order = order ? order : ORDER(a->is_on_bound, b->is_on_bound);
    order = order ? order : ORDER(a->weight, b->weight);
    order = order ? order : g_strcmp0(b->finding->message, a->finding->message);
    order = order ? order : g_strcmp0(b->finding->path, a->finding->path);
    order = order ? order : ORDER(b->finding->line, a->finding->line);
    order = order ? order : g_strcmp0(b->finding->unit, a->finding->unit);
    return order ? order : g_strcmp0(b->finding->advice, a->finding->advice);
}

#define SWAP(T, a, b)                                                                                                  \
    do {                                                                                                               \
        T held = (a);                                                                                                  \
        (a) = (b);                                                                                                     \
        (b) = held;                                                                                                    \
    } while (false)

static void merge_findings(ScSighting *kept, ScSighting *other)
{
    kept->is_scattered |=
        other->is_scattered || (kept->cause && (kept->finding->line != other->finding->line ||
                                                g_strcmp0(kept->finding->path, other->finding->path) != 0));
    if (compare_tellings(other, kept) > 0) {
        SWAP(ScFinding *, kept->finding, other->finding);
        SWAP(GPtrArray *, kept->finding->shaders, other->finding->shaders); /* the long list stays */
        kept->weight = other->weight;
        kept->is_on_bound = other->is_on_bound;
        kept->gains_nothing = other->gains_nothing;
    }
    ScFinding *finding = kept->finding;
    SC_EACH (const char, shader, other->finding->shaders)
        g_ptr_array_add(finding->shaders, g_strdup(shader));
    add_all(finding->cores, other->finding->cores);
    SC_EACH (ScSaving, saving, other->finding->savings)
        add_saving(finding->savings, saving);
    if (!finding->patch)
        finding->patch = g_steal_pointer(&other->finding->patch);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool is_among(const char *name, void *const *sorted, guint count)
{
    return count > 0 && bsearch(&name, sorted, count, sizeof name, compare_names);
}

static void add_names(GPtrArray *names, const GPtrArray *more)
{
    const guint had = names->len;
    SC_EACH (const char, name, more) {
        if (!is_among(name, names->pdata, had))
            g_ptr_array_add(names, g_strdup(name));
    }
    if (names->len > had)
        sc_texts_sort(names);
}

static int compare_edits(const void *a, const void *b)
{
    return sc_file_edit_compare(*(const ScFileEdit *const *)a, *(const ScFileEdit *const *)b);
}

static void sort_edits(GPtrArray *edits)
{
    g_ptr_array_sort(edits, compare_edits);
    size_t count = 0;
    g_autofree ScFileEdit **all = (ScFileEdit **)g_ptr_array_steal(edits, &count);
    for (size_t i = 0; i < count; i++) {
        if (edits->len == 0 || sc_file_edit_compare(edits->pdata[edits->len - 1], all[i]) != 0)
            g_ptr_array_add(edits, all[i]);
        else
            sc_unref(all[i]);
    }
}

static void merge(ScSighting *kept, ScSighting *other)
{
    if (kept->finding && other->finding)
        merge_findings(kept, other);
    if (kept->units != SC_UNKNOWN && other->units != SC_UNKNOWN)
        kept->units = (int)MIN((gint64)kept->units + other->units, G_MAXINT);
    kept->stages |= other->stages;
    kept->is_opaque |= other->is_opaque;
    kept->obstacle = MAX(kept->obstacle, other->obstacle);
    if (g_strcmp0(kept->rewrite, other->rewrite) != 0 || other->obstacle != SC_OBSTACLE_NONE) {
        SC_EACH (const ScFileEdit, edit, other->edits)
            g_ptr_array_add(kept->edits, sc_ref(edit));
    }
    if (g_strcmp0(kept->rewrite, other->rewrite) != 0) {
        kept->obstacle = MAX(kept->obstacle, SC_OBSTACLE_DIFFERS);
        if (g_strcmp0(other->rewrite, kept->rewrite) > 0)
            SWAP(char *, kept->rewrite, other->rewrite);
    }
    add_names(kept->names, other->names);
}

ScSighting *sc_ledger_add(ScLedger *ledger, ScSighting *sighting)
{
    ScSighting *kept = g_hash_table_lookup(ledger->sightings, sighting);
    if (!kept) {
        g_hash_table_add(ledger->sightings, sighting);
        return sighting;
    }
    if (!kept->finding)
        g_hash_table_add(ledger->sightings, kept = sc_clone(kept));
    merge(kept, sighting);
    sc_unref(sighting);
    return kept;
}

static int compare_listed(const void *a, const void *b)
{
    return compare_identities(*(const ScSighting *const *)a, *(const ScSighting *const *)b);
}

static int compare_cores(const void *a, const void *b)
{
    return g_strcmp0((*(const ScSaving *const *)a)->core, (*(const ScSaving *const *)b)->core);
}

GPtrArray *sc_ledger_close(ScLedger *ledger)
{
    GPtrArray *all = sc_records_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, ledger->sightings);
    for (ScSighting *sighting; g_hash_table_iter_next(&each, (void **)&sighting, NULL);) {
        g_ptr_array_add(all, sc_ref(sighting));
        if (!sighting->finding)
            continue;
        sc_texts_make_set(sighting->finding->shaders);
        sc_texts_make_set(sighting->finding->cores);
        sort_edits(sighting->edits);
        g_ptr_array_sort(sighting->finding->savings, compare_cores);
        if (sighting->obstacle != SC_OBSTACLE_NONE)
            sc_set_text(&sighting->finding->patch, NULL);
    }
    g_ptr_array_sort(all, compare_listed);
    return all;
}

/* Whether some shader needs one of the variables that `subject` names as this line declares it. */
static bool is_kept(const ScLedger *ledger, const char *rule, const char *path, int line, const char *subject)
{
    const ScSighting *veto = find(ledger, SC_SIGHTING_VETO, rule, path, SC_UNKNOWN, NULL);
    g_auto(GStrv) names = veto && subject ? g_strsplit(subject, " ", -1) : NULL;
    for (char **name = names; name && *name; name++) {
        g_autofree char *declaration = g_strdup_printf("%d %s", line, *name);
        if (is_among(declaration, veto->names->pdata, veto->names->len))
            return true;
    }
    return false;
}

bool sc_ledger_upholds(ScLedger *ledger, const ScSighting *sighting)
{
    const char *rule = sighting->rule;
    if (!sighting->finding || sighting->gains_nothing)
        return false;
    if (sighting->kind == SC_SIGHTING_SUPPRESSION)
        return !find(ledger, SC_SIGHTING_NEEDED, rule, sighting->path, sighting->line, NULL);
    if (is_kept(ledger, rule, sighting->path, sighting->line, sighting->subject))
        return false;
    SC_EACH (const ScFileEdit, edit, sighting->edits) {
        if (sc_ledger_objection(ledger, sighting, edit) == SC_OBSTACLE_NONE)
            return true;
    }
    return sighting->edits->len == 0;
}

static const ScSighting *find_file(const ScLedger *ledger, const char *path)
{
    return find(ledger, SC_SIGHTING_FILE, NULL, path, SC_UNKNOWN, NULL);
}

bool sc_ledger_vouches_for(const ScLedger *ledger, const ScSighting *problem)
{
    SC_EACH (const ScFileEdit, edit, problem->edits) {
        const ScSighting *file = find_file(ledger, edit->path);
        if (!file || (edit->edit->subject ? file->is_opaque : file->units != problem->units))
            return false;
    }
    return true;
}

/* Whether shaders of these two sets of stages can be linked into one program as different stages. */
static bool can_link(int some, int others)
{
    const int linked = ~(1 << SC_STAGE_COMPUTE | 1 << SC_STAGE_KERNEL);
    const int both = (some | others) & linked;
    return (some & linked) && (others & linked) && (both & (both - 1));
}

static void count_declarations(ScLedger *ledger)
{
    ledger->declarations = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    GHashTableIter each;
    g_hash_table_iter_init(&each, ledger->sightings);
    for (const ScSighting *file; g_hash_table_iter_next(&each, (void **)&file, NULL);) {
        if (file->kind != SC_SIGHTING_FILE)
            continue;
        SC_EACH (char, name, file->names) {
            int *counts = g_hash_table_lookup(ledger->declarations, name);
            if (!counts)
                g_hash_table_insert(ledger->declarations, name, counts = g_new0(int, STAGE_COUNT));
            for (int stage = 0; stage < STAGE_COUNT; stage++)
                counts[stage] += file->stages >> stage & 1;
        }
    }
}

/* The stages for which the uniform has a declaration other than the one in `path`. */
static int stages_elsewhere(const ScLedger *ledger, const char *name, const char *path)
{
    const int *counts = g_hash_table_lookup(ledger->declarations, name);
    const ScSighting *file = find_file(ledger, path);
    const int here = file && is_among(name, file->names->pdata, file->names->len) ? file->stages : 0;
    /* A file that serves several stages may declare the uniform once for each. */
    g_autofree char *repeated = g_strconcat(name, SC_DECLARED_AGAIN, NULL);
    int stages = here && is_among(repeated, file->names->pdata, file->names->len) ? here : 0;
    for (int stage = 0; counts && stage < STAGE_COUNT; stage++)
        stages |= (counts[stage] > (here >> stage & 1)) << stage;
    return stages;
}

ScObstacle sc_ledger_objection(ScLedger *ledger, const ScSighting *problem, const ScFileEdit *edit)
{
    if (is_kept(ledger, problem->rule, edit->path, edit->edit->line, edit->edit->subject))
        return SC_OBSTACLE_INCLUDER;
    if (!edit->edit->is_uniform || !edit->edit->subject)
        return SC_OBSTACLE_NONE;
    if (!ledger->declarations)
        count_declarations(ledger);
    const ScSighting *file = find_file(ledger, edit->path);
    g_auto(GStrv) names = g_strsplit(edit->edit->subject, " ", -1);
    for (char **name = names; *name; name++) {
        if (can_link(file ? file->stages : problem->stages, stages_elsewhere(ledger, *name, edit->path)))
            return SC_OBSTACLE_UNIFORM;
    }
    return SC_OBSTACLE_NONE;
}
