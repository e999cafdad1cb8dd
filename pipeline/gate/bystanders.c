/* A sweep of the affected shaders alone would misjudge what they share with the others: a header's old problem would
 * look new in a shader that starts to include it, and a rewrite that another shader rules out would be offered. So the
 * others get a say. With no targets only the source rules run on them, and nothing more is compiled. */
#include "pipeline/gate/scope.h"

#include "parsers/source/scan.h"

/* How many of a header's other includers are asked. */
enum { MAX_WITNESSES = 32 };

/* Unaffected shaders that include a file with a new finding. */
static ScPlan *find_witnesses(const ScResults *results, const ScScope *scope, GHashTable *shared_files)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScFinding, finding, results->findings) {
        if (finding->path)
            g_hash_table_insert(wanted, finding->path, GINT_TO_POINTER(MAX_WITNESSES));
    }
    ScPlan *plan = SC_NEW(ScPlan);
    SC_EACH (const ScUnit, unit, scope->unaffected) {
        bool is_witness = false;
        SC_EACH (char, file, unit->files) {
            const int left = GPOINTER_TO_INT(g_hash_table_lookup(wanted, file));
            if (left == 0)
                continue;
            g_hash_table_insert(wanted, file, GINT_TO_POINTER(left - 1));
            g_hash_table_add(shared_files, file);
            is_witness = true;
        }
        if (is_witness)
            g_ptr_array_add(plan->units, sc_ref(unit));
    }
    return plan;
}

static bool is_at(const ScFinding *finding, const char *rule, const char *path, int line)
{
    return finding->line == line && g_strcmp0(finding->path, path) == 0 && g_strcmp0(finding->rule, rule) == 0;
}

static bool has_like(const GPtrArray *findings, const ScFinding *wanted)
{
    SC_EACH (const ScFinding, finding, findings) {
        if (is_at(finding, wanted->rule, wanted->path, wanted->line))
            return true;
    }
    return false;
}

static void withhold_patch(ScFinding *finding)
{
    if (finding->patch)
        sc_set_text(&finding->no_patch,
                    "it touches what other shaders use; `shadercost fix` checks it against them all");
    sc_set_text(&finding->patch, NULL);
}

static bool hear_witnesses(ScComparison *comparison, const ScSweep *head, const ScScope *scope, GError **error)
{
    g_autoptr(GHashTable) shared_files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(ScPlan) witnesses = find_witnesses(head->results, scope, shared_files);
    if (witnesses->units->len == 0)
        return true;
    g_autoptr(ScConfig) config = sc_clone(head->config);
    g_ptr_array_set_size(config->targets, 0);
    g_autoptr(ScSweep) sweep = sc_sweep_new(config, head->tree, head->engine);
    if (!sc_sweep_compile(sweep, witnesses, false, error) || !sc_sweep_finish(sweep, error))
        return false;
    /* Without figures their severities say nothing. */
    SC_EACH (ScFinding, finding, sweep->results->findings)
        finding->severity = SC_SEVERITY_ERROR;
    sc_comparison_sift_findings(comparison, sweep->results->findings);

    SC_EACH (const ScSighting, sighting, head->sightings)
        g_ptr_array_add(sweep->sightings, sc_ref(sighting));
    g_autoptr(ScResults) together = sc_results_new();
    sc_findings_fold(together, sweep->sightings);
    for (guint i = head->results->findings->len; i-- > 0;) {
        ScFinding *finding = head->results->findings->pdata[i];
        if (!finding->path || !g_hash_table_contains(shared_files, finding->path))
            continue;
        withhold_patch(finding);
        if (!has_like(together->findings, finding))
            g_ptr_array_remove_index(head->results->findings, i);
    }
    return true;
}

static bool other_stage_names(const char *uniform, int stages, const ScScope *scope)
{
    SC_EACH (const ScUnit, unit, scope->unaffected) {
        if (unit->source->language == SC_LANGUAGE_GLSL && !unit->refusal && stages != 1 << unit->source->stage &&
            sc_find_word(sc_source_text(unit->source), uniform))
            return true;
    }
    return false;
}

/* A uniform's precision must be the same in the stages that are linked together. */
static bool splits_uniform(const ScSighting *sighting, const ScScope *scope)
{
    SC_EACH (const ScFileEdit, placed, sighting->edits) {
        if (placed->edit->is_uniform && placed->edit->subject &&
            other_stage_names(placed->edit->subject, sighting->stages, scope))
            return true;
    }
    return false;
}

static void guard_uniforms(const ScSweep *head, const ScScope *scope)
{
    SC_EACH (ScFinding, finding, head->results->findings) {
        for (guint i = 0; finding->patch && i < head->sightings->len; i++) {
            const ScSighting *sighting = head->sightings->pdata[i];
            if (sighting->finding && is_at(finding, sighting->rule, sighting->finding->path, sighting->finding->line) &&
                splits_uniform(sighting, scope))
                withhold_patch(finding);
        }
    }
}

bool sc_hear_bystanders(ScComparison *comparison, const ScSweep *head, const ScScope *scope, GError **error)
{
    if (scope->unaffected->len == 0)
        return true;
    guard_uniforms(head, scope);
    return hear_witnesses(comparison, head, scope, error);
}
