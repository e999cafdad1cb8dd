/* From sightings to findings. It reads no file and compiles nothing, so merged shards conclude as one sweep does. */
#include "pipeline/findings/ledger.h"

#include "shadercost/sweep.h"

/* The ledger changes the sightings that have a finding. */
static ScSighting *copy_of(const ScSighting *sighting)
{
    if (!sighting->finding)
        return sc_ref(sighting);
    ScSighting *copy = sc_clone(sighting);
    sc_unref(copy->finding);
    copy->finding = sc_clone(sighting->finding);
    return copy;
}

/* The line that the finding points at may be the very one that another shader needs. */
static void settle_place(ScLedger *ledger, const ScSighting *problem)
{
    ScFinding *finding = problem->finding;
    bool moves = problem->is_scattered;
    SC_EACH (const ScFileEdit, edit, problem->edits) {
        moves |= edit->edit->line == finding->line && g_strcmp0(edit->path, finding->path) == 0 &&
                 sc_ledger_objection(ledger, problem, edit) != SC_OBSTACLE_NONE;
    }
    if (problem->cause && moves) {
        sc_set_text(&finding->path, problem->path);
        finding->line = problem->line;
        sc_set_text(&finding->snippet, problem->cause);
    }
}

static void settle_patch(ScLedger *ledger, const ScSighting *problem)
{
    ScObstacle obstacle = SC_OBSTACLE_NONE;
    SC_EACH (const ScFileEdit, edit, problem->edits) {
        const ScObstacle objection = sc_ledger_objection(ledger, problem, edit);
        obstacle = MAX(obstacle, objection);
    }
    /* The savings were measured with an edit that cannot be made. */
    if (obstacle != SC_OBSTACLE_NONE)
        g_ptr_array_set_size(problem->finding->savings, 0);
    obstacle = MAX(obstacle, problem->obstacle);
    if (obstacle == SC_OBSTACLE_NONE && !sc_ledger_vouches_for(ledger, problem))
        obstacle = SC_OBSTACLE_INCLUDER;
    if (obstacle != SC_OBSTACLE_NONE) {
        sc_set_text(&problem->finding->patch, NULL);
        sc_set_text(&problem->finding->no_patch, sc_obstacle_text(obstacle));
    }
}

/* Equal lines in one file are told apart by their order. `repeats` counts them, for one file at a time. */
static void settle_fingerprint(const ScSighting *sighting, GHashTable *repeats)
{
    ScFinding *finding = sighting->finding;
    char *essence = g_strjoin("\n", finding->rule, finding->fingerprint, NULL);
    const guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(repeats, essence));
    g_autofree char *numbered = g_strdup_printf("%s\n%u", essence, earlier);
    g_hash_table_insert(repeats, essence, GUINT_TO_POINTER(earlier + 1));
    g_free(finding->fingerprint);
    finding->fingerprint = sc_fingerprint_new(numbered, sighting->path);
}

/* The sort is stable, so equals stay in the order of their files and lines. */
static int compare_urgency(const void *left, const void *right)
{
    const ScSighting *a = *(const ScSighting *const *)left;
    const ScSighting *b = *(const ScSighting *const *)right;
    if (a->finding->severity != b->finding->severity)
        return (int)b->finding->severity - (int)a->finding->severity;
    if (a->is_on_bound != b->is_on_bound)
        return b->is_on_bound - a->is_on_bound;
    return (b->weight > a->weight) - (b->weight < a->weight);
}

void sc_findings_fold(ScResults *results, const GPtrArray *sightings)
{
    g_autoptr(ScLedger) ledger = sc_ledger_new();
    SC_EACH (const ScSighting, sighting, sightings)
        sc_ledger_add(ledger, copy_of(sighting));

    g_autoptr(GPtrArray) merged = sc_ledger_close(ledger);
    g_autoptr(GPtrArray) upheld = g_ptr_array_new();
    g_autoptr(GHashTable) repeats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *path = NULL;
    SC_EACH (ScSighting, sighting, merged) {
        if (!sc_ledger_upholds(ledger, sighting))
            continue;
        if (g_strcmp0(path, sighting->path) != 0)
            g_hash_table_remove_all(repeats);
        path = sighting->path;
        settle_place(ledger, sighting);
        settle_patch(ledger, sighting);
        settle_fingerprint(sighting, repeats);
        g_ptr_array_add(upheld, sighting);
    }
    g_ptr_array_sort(upheld, compare_urgency);
    g_ptr_array_set_size(results->findings, 0);
    SC_EACH (const ScSighting, sighting, upheld)
        g_ptr_array_add(results->findings, sc_ref(sighting->finding));
}
