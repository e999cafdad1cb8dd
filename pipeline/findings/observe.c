/* Turns what the analyses observed into sightings, after compiling each rewrite to see what it saves. */
#include "pipeline/findings/sighter.h"

/* Each trial holds a copy of its source, so a large tree goes through the engine in batches of about this many. */
enum { BATCH_TRIALS = 1024 };

/* A sighting that waits for its trial. */
typedef struct {
    const ScCompiled *compiled;
    const ScLoadedRule *rule;
    const ScObservation *observation;
    ScSighting *sighting;
    const ScJob *trial; /* NULL if there is nothing to compile */
} Case;

typedef struct {
    ScSighter *sighter;
    GArray *cases;
    GPtrArray *trials;
    GHashTable *trial_of; /* by observation, which equal sources share */
} Batch;

static void case_clear(void *pending)
{
    sc_unref(((Case *)pending)->sighting);
}

static const ScJob *trial_for(Batch *batch, const ScCompiled *compiled, const ScObservation *observation)
{
    if (observation->edits->len == 0 || compiled->results->len == 0 || !batch->sighter->sweep->engine)
        return NULL;
    ScJob *trial = g_hash_table_lookup(batch->trial_of, observation);
    if (!trial && (trial = sc_trial_new(compiled, observation->edits))) {
        g_ptr_array_add(batch->trials, trial);
        g_hash_table_insert(batch->trial_of, (void *)observation, trial);
    }
    return trial;
}

static void add_veto(ScLedger *ledger, ScSighting *veto)
{
    if (veto) {
        sc_texts_make_set(veto->names);
        sc_ledger_add(ledger, veto);
    }
}

static void sight_veto(ScLedger *ledger, const ScUnit *unit, const ScLoadedRule *rule, const ScObservation *observation)
{
    ScSighting *veto = NULL;
    for (guint i = 0; i < MIN(observation->kept_lines->len, observation->kept_names->len); i++) {
        const ScLocation place = sc_unit_locate(unit, (int)g_array_index(observation->kept_lines, double, i));
        if (!veto || strcmp(veto->path, place.path) != 0) {
            add_veto(ledger, veto);
            veto = sc_sighting_new(SC_SIGHTING_VETO, rule->rule->id, place.path, SC_UNKNOWN, NULL);
        }
        g_ptr_array_add(veto->names,
                        g_strdup_printf("%d %s", place.line, (const char *)observation->kept_names->pdata[i]));
    }
    add_veto(ledger, veto);
}

static void open_case(Batch *batch, const ScCompiled *compiled, const ScLoadedRule *rule,
                      const ScObservation *observation)
{
    ScSighter *sighter = batch->sighter;
    const char *shader = compiled->unit->shader;
    const ScLocation place = sc_unit_locate(compiled->unit, observation->line);
    const ScLocation cause = sc_unit_locate(compiled->unit, observation->cause_line);
    if ((compiled->results->len > 0 && !sc_any_compiled(compiled->results)) ||
        !sc_rule_covers(sighter, rule, shader, place.path))
        return;
    g_autoptr(ScSighting) sighting = sc_judge(sighter, rule, compiled->results, (ScFacts){.observation = observation});
    if (!sighting || sc_is_silenced(sighter, rule, place.path, place.line))
        return;
    if (cause.line != SC_UNKNOWN && sc_is_silenced(sighter, rule, cause.path, cause.line))
        return;
    sc_place_sighting(sighter, sighting, shader, place, observation->subject);
    if (cause.line != SC_UNKNOWN)
        sc_blame_sighting(sighter, sighting, cause);
    const Case pending = {compiled, rule, observation, g_steal_pointer(&sighting),
                          trial_for(batch, compiled, observation)};
    g_array_append_val(batch->cases, pending);
}

static void weigh(const ScSighter *sighter, const Case *pending)
{
    ScSighting *sighting = pending->sighting;
    ScFinding *finding = sighting->finding;
    const bool is_correctness = pending->rule->rule->correctness == SC_FLAG_YES;
    ScOutcome outcome = {.savings = finding->savings};
    if (pending->trial)
        sc_trial_assess(pending->trial, pending->compiled, pending->observation, sighter->sweep, &outcome);
    sighting->obstacle =
        is_correctness && outcome.obstacle == SC_OBSTACLE_COSTS_MORE ? SC_OBSTACLE_NONE : outcome.obstacle;
    sighting->gains_nothing = !is_correctness && outcome.is_measured && !outcome.is_hidden && !outcome.gains;
    sighting->is_on_bound = is_correctness || (sighting->is_on_bound && finding->savings->len == 0);
    if (sighting->gains_nothing && outcome.is_assumed) {
        sighting->gains_nothing = sighting->is_on_bound = false;
        sighting->obstacle = MAX(sighting->obstacle, SC_OBSTACLE_ASSUMED);
    }
    sighting->weight = 0;
    SC_EACH (const ScSaving, saving, finding->savings) {
        sighting->is_on_bound |= saving->was_bound == SC_FLAG_YES;
        sighting->weight = fmax(sighting->weight, saving->before - saving->after);
    }
    const bool is_off_bound = !sighting->is_on_bound && finding->unit && pending->compiled->results->len > 0;
    if (is_off_bound && finding->severity == SC_SEVERITY_WARNING && !pending->rule->has_own_severity)
        finding->severity = SC_SEVERITY_NOTE;
}

static GPtrArray *describe_rewrite(ScSighter *sighter, const Case *pending)
{
    ScSighting *sighting = pending->sighting;
    const ScUnit *unit = pending->compiled->unit;
    sighting->units = 1;
    sighting->stages = 1 << unit->source->stage;
    if (pending->observation->edits->len == 0)
        return NULL;
    GPtrArray *edits = sc_edits_locate(sighter, pending->rule, unit, pending->observation->edits);
    if (!edits) {
        sighting->obstacle = MAX(sighting->obstacle, SC_OBSTACLE_UNWRITABLE);
        return NULL;
    }
    sighting->rewrite = sc_edits_digest(edits);
    SC_EACH (const ScFileEdit, edit, edits)
        g_ptr_array_add(sighting->edits, sc_ref(edit));
    return edits;
}

static void close_case(ScSighter *sighter, Case *pending)
{
    weigh(sighter, pending);
    g_autoptr(GPtrArray) edits = describe_rewrite(sighter, pending);
    ScSighting *problem = sc_ledger_add(sighter->ledger, g_steal_pointer(&pending->sighting));
    if (edits && pending->trial && !problem->finding->patch && !problem->gains_nothing && !problem->obstacle)
        problem->finding->patch = sc_edits_patch(sighter, edits);
    if (sighter->proposals) {
        const ScProposal proposal = {pending->compiled, pending->rule, pending->observation, problem,
                                     g_steal_pointer(&edits)};
        g_ptr_array_add(sighter->proposals, g_memdup2(&proposal, sizeof proposal));
    }
}

static bool finish_batch(Batch *batch, GError **error)
{
    if (batch->trials->len > 0 && !sc_engine_run(batch->sighter->sweep->engine, batch->trials, error))
        return false;
    for (guint i = 0; i < batch->cases->len; i++)
        close_case(batch->sighter, &g_array_index(batch->cases, Case, i));
    g_array_set_size(batch->cases, 0);
    g_ptr_array_set_size(batch->trials, 0);
    g_hash_table_remove_all(batch->trial_of);
    return true;
}

static void open_cases(Batch *batch, const ScCompiled *compiled)
{
    SC_EACH (const ScLoadedRule, rule, batch->sighter->rules->rules) {
        if (!rule->is_on || rule->kind != SC_RULE_ANALYSIS)
            continue;
        SC_EACH (const ScObservation, observation, compiled->inspection->observations) {
            if (strcmp(observation->analysis, rule->rule->analysis) != 0)
                continue;
            if (observation->is_veto)
                sight_veto(batch->sighter->ledger, compiled->unit, rule, observation);
            else
                open_case(batch, compiled, rule, observation);
        }
    }
}

static int compare_keys(const void *a, const void *b)
{
    return g_strcmp0((*(const ScCompiled *const *)a)->unit->key, (*(const ScCompiled *const *)b)->unit->key);
}

bool sc_sight_observations(ScSighter *sighter, GError **error)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    SC_EACH (ScCompiled, compiled, sighter->sweep->compiled) {
        if (compiled->inspection && compiled->inspection->observations->len > 0)
            g_ptr_array_add(units, compiled);
    }
    /* Equal sources go in one batch, so that their rewrites compile once even without a cache. */
    g_ptr_array_sort(units, compare_keys);

    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
    g_array_set_clear_func(cases, case_clear);
    g_autoptr(GPtrArray) trials = sc_records_new();
    g_autoptr(GHashTable) trial_of = g_hash_table_new(NULL, NULL);
    Batch batch = {sighter, cases, trials, trial_of};
    for (guint i = 0; i < units->len; i++) {
        const bool is_full = MAX(trials->len, cases->len / 8) >= BATCH_TRIALS;
        if (is_full && compare_keys(&units->pdata[i - 1], &units->pdata[i]) != 0 && !finish_batch(&batch, error))
            return false;
        open_cases(&batch, units->pdata[i]);
    }
    return finish_batch(&batch, error);
}
