/* Applies the rules to a sweep. What is seen in one unit never depends on which other units are there. */
#include "pipeline/findings/sighter.h"

#include "shadercost/cores.h"

enum { MAX_SNIPPET_BYTES = 240 };

static guint hash_result(const void *record)
{
    const ScResult *result = record;
    return g_str_hash(result->shader) * 31 + g_str_hash(result->permutation ? result->permutation : "");
}

static gboolean is_same_result(const void *a, const void *b)
{
    return sc_result_compare(a, b) == 0;
}

static void proposal_free(void *proposal)
{
    g_clear_pointer(&((ScProposal *)proposal)->edits, g_ptr_array_unref);
    g_free(proposal);
}

ScSighter *sc_sighter_new(const ScSweep *sweep, bool keeps_proposals, GError **error)
{
    ScRuleSet *rules = sc_ruleset_load(sweep->config, sweep->tree, error);
    if (!rules)
        return NULL;
    ScSighter *sighter = g_new(ScSighter, 1);
    *sighter = (ScSighter){
        .sweep = sweep,
        .rules = rules,
        .ledger = sc_ledger_new(),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)sc_view_free),
        .changes = g_hash_table_new(hash_result, is_same_result),
        .proposals = keeps_proposals ? g_ptr_array_new_with_free_func(proposal_free) : NULL,
    };
    SC_EACH (ScChange, change, sweep->results->changes) {
        if (change->after)
            g_hash_table_insert(sighter->changes, change->after, change);
    }
    return sighter;
}

void sc_sighter_free(ScSighter *sighter)
{
    g_clear_pointer(&sighter->proposals, g_ptr_array_unref);
    g_hash_table_unref(sighter->changes);
    g_hash_table_unref(sighter->files);
    sc_ledger_free(sighter->ledger);
    sc_ruleset_free(sighter->rules);
    g_free(sighter);
}

bool sc_any_compiled(const GPtrArray *results)
{
    SC_EACH (const ScResult, result, results) {
        if (result->status == SC_STATUS_OK)
            return true;
    }
    return false;
}

static void turn_to(const ScSighter *sighter, const ScResult *result, ScFacts *facts)
{
    facts->result = result;
    facts->change = g_hash_table_size(sighter->changes) ? g_hash_table_lookup(sighter->changes, result) : NULL;
    facts->capture = NULL;
    SC_EACH (const ScCapture, capture, sighter->sweep->results->captures) {
        if (!facts->capture && capture->core && result->core && sc_core_names_equal(capture->core, result->core))
            facts->capture = capture;
    }
}

/* The worst case so far in which a rule holds. */
typedef struct {
    bool holds;
    ScFacts facts;
    ScSeverity severity;
    double cycles;
    GPtrArray *cores;
} Worst;

static void try_facts(const ScLoadedRule *rule, const ScFacts *facts, Worst *worst)
{
    if (!sc_rule_holds(rule, facts))
        return;
    const ScSeverity severity = sc_rule_severity(rule, facts);
    const double cycles = facts->variant ? fmax(sc_variant_load(facts->variant).cycles, 0) : 0;
    if (!worst->holds || severity > worst->severity || (severity == worst->severity && cycles > worst->cycles))
        *worst = (Worst){true, *facts, severity, cycles, worst->cores ? worst->cores : sc_texts_new()};
    if (facts->variant && facts->result->core)
        sc_texts_add(worst->cores, facts->result->core);
}

ScSighting *sc_judge(const ScSighter *sighter, const ScLoadedRule *rule, const GPtrArray *results, ScFacts facts)
{
    facts.gate = sighter->sweep->config->gate;
    facts.is_estimate = sc_results_are_estimates(sighter->sweep->results);
    Worst worst = {0};
    SC_EACH (const ScResult, result, results) {
        turn_to(sighter, result, &facts);
        for (guint i = 0; result->status == SC_STATUS_OK && i < result->variants->len; i++) {
            facts.variant = result->variants->pdata[i];
            try_facts(rule, &facts, &worst);
        }
    }
    /* A rule about the text holds whether or not there are figures. */
    if (!facts.variant && rule->kind != SC_RULE_WHEN)
        try_facts(rule, &facts, &worst);
    if (!worst.holds)
        return NULL;
    ScSighting *sighting = sc_sighting_new(SC_SIGHTING_PROBLEM, rule->rule->id, NULL, SC_UNKNOWN, NULL);
    ScFinding *finding = sighting->finding = sc_rule_finding(rule, &worst.facts);
    g_ptr_array_extend_and_steal(finding->cores, worst.cores);
    sighting->weight = worst.cycles;
    SC_EACH (const ScResult, result, results)
        sighting->is_on_bound |= finding->unit && sc_is_bound_by(result, finding->unit);
    return sighting;
}

static char *snippet_at(ScSighter *sighter, ScLocation place)
{
    size_t length = 0;
    const char *text = place.line == SC_UNKNOWN ? "" : sc_view_line(sc_view(sighter, place.path), place.line, &length);
    return length > 0 ? g_strchomp(g_utf8_make_valid(text, (gssize)MIN(length, MAX_SNIPPET_BYTES))) : NULL;
}

static void point_at(ScSighter *sighter, ScFinding *finding, const char *shader, ScLocation place)
{
    sc_texts_add(finding->shaders, shader);
    finding->path = g_strdup(place.path);
    finding->line = place.line;
    finding->snippet = snippet_at(sighter, place);
}

/* A new comment, indentation or precision qualifier does not make a problem new. */
static void identify(ScSighting *sighting, ScLocation place, const char *subject, const char *snippet)
{
    sc_set_text(&sighting->path, place.path);
    sighting->line = place.line;
    sc_set_text(&sighting->subject, subject);
    g_autofree char *code = sc_source_blank_comments(snippet ? snippet : "");
    GString *essence = g_string_new(subject);
    g_string_append_c(essence, ' ');
    for (const char *at = code; *at; at++) {
        if (!g_ascii_isspace(*at))
            g_string_append_c(essence, *at);
    }
    static const char *const qualifiers[] = {"lowp", "mediump", "highp"};
    for (size_t i = 0; i < G_N_ELEMENTS(qualifiers); i++)
        g_string_replace(essence, qualifiers[i], "", 0);
    g_free(sighting->finding->fingerprint);
    sighting->finding->fingerprint = g_string_free(essence, FALSE);
}

void sc_place_sighting(ScSighter *sighter, ScSighting *sighting, const char *shader, ScLocation place,
                       const char *subject)
{
    point_at(sighter, sighting->finding, shader, place);
    identify(sighting, place, subject, sighting->finding->snippet);
}

void sc_blame_sighting(ScSighter *sighter, ScSighting *sighting, ScLocation cause)
{
    sighting->cause = snippet_at(sighter, cause);
    identify(sighting, cause, NULL, sighting->cause);
}

/* The problem belongs to the shader as a whole, even where it points at a line of an include. */
static void sight_figures(ScSighter *sighter, const ScLoadedRule *rule, const char *shader, const GPtrArray *results,
                          const ScCompiled *compiled)
{
    if (!sc_rule_covers(sighter, rule, shader, shader))
        return;
    const ScFacts facts = {.inspection = compiled ? compiled->inspection : NULL};
    g_autoptr(ScSighting) sighting = sc_judge(sighter, rule, results, facts);
    if (!sighting)
        return;
    ScLocation place = {shader, SC_UNKNOWN};
    if (rule->rule->at == SC_AT_PEAK && compiled && compiled->inspection)
        place = sc_unit_locate(compiled->unit, compiled->inspection->peak_line);
    const bool at_line = place.line != SC_UNKNOWN && sc_is_silenced(sighter, rule, place.path, place.line);
    if (compiled && (sc_is_silenced(sighter, rule, shader, SC_UNKNOWN) || at_line))
        return;
    sighting->path = g_strdup(shader);
    point_at(sighter, sighting->finding, shader, place);
    sc_ledger_add(sighter->ledger, g_steal_pointer(&sighting));
}

static bool sight_pattern(ScSighter *sighter, const ScLoadedRule *rule, const ScCompiled *compiled, GError **error)
{
    const char *shader = compiled->unit->shader;
    SC_EACH (const char, path, compiled->unit->files) {
        if (!sc_rule_covers(sighter, rule, shader, path))
            continue;
        const GPtrArray *matches = sc_view_matches(sc_view(sighter, path), rule, error);
        if (!matches)
            return false;
        SC_EACH (const ScMatch, match, matches) {
            g_autoptr(ScSighting) sighting =
                sc_judge(sighter, rule, compiled->results, (ScFacts){.match = match->text});
            if (!sighting || sc_is_silenced(sighter, rule, path, match->line))
                continue;
            sighting->weight = 0;
            sc_place_sighting(sighter, sighting, shader, (ScLocation){path, match->line}, NULL);
            sc_ledger_add(sighter->ledger, g_steal_pointer(&sighting));
        }
    }
    return true;
}

static bool sight_unit(ScSighter *sighter, const ScCompiled *compiled, GError **error)
{
    sc_count_unit(sighter, compiled->unit, compiled->inspection);
    sc_sight_suppressions(sighter, compiled);
    SC_EACH (const ScLoadedRule, rule, sighter->rules->rules) {
        if (rule->is_on && rule->kind == SC_RULE_WHEN)
            sight_figures(sighter, rule, compiled->unit->shader, compiled->results, compiled);
        if (rule->is_on && rule->kind == SC_RULE_PATTERN && !sight_pattern(sighter, rule, compiled, error))
            return false;
    }
    return true;
}

/* Imported reports have no unit. */
static void sight_loose_results(ScSighter *sighter)
{
    const GPtrArray *all = sighter->sweep->results->results;
    size_t count = 0;
    SC_EACH (const ScCompiled, compiled, sighter->sweep->compiled)
        count += compiled->results->len;
    if (count >= all->len)
        return;
    g_autoptr(GHashTable) shaders = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScCompiled, compiled, sighter->sweep->compiled)
        g_hash_table_add(shaders, compiled->unit->shader);
    SC_EACH (ScResult, result, all) {
        const GPtrArray alone = {(void **)&result, 1};
        SC_EACH (const ScLoadedRule, rule, sighter->rules->rules) {
            if (rule->is_on && rule->kind == SC_RULE_WHEN && !g_hash_table_contains(shaders, result->shader))
                sight_figures(sighter, rule, result->shader, &alone, NULL);
        }
    }
}

static void sight_capture(ScSighter *sighter, const ScCapture *capture)
{
    g_autoptr(GPtrArray) findings = sc_ruleset_diagnose(sighter->rules, capture);
    SC_EACH (ScFinding, finding, findings) {
        ScSighting *sighting =
            sc_sighting_new(SC_SIGHTING_PROBLEM, finding->rule, capture->path, SC_UNKNOWN, capture->core);
        sighting->finding = sc_ref(finding);
        sighting->is_on_bound = true;
        sighting->weight = 0;
        finding->fingerprint = g_strdup(capture->core);
        sc_ledger_add(sighter->ledger, sighting);
    }
}

bool sc_sighter_run(ScSighter *sighter, GError **error)
{
    SC_EACH (const ScCompiled, compiled, sighter->sweep->compiled) {
        if (!sight_unit(sighter, compiled, error))
            return false;
    }
    sight_loose_results(sighter);
    SC_EACH (const ScCapture, capture, sighter->sweep->results->captures)
        sight_capture(sighter, capture);
    return sc_sight_observations(sighter, error);
}

bool sc_findings_sight(ScSweep *sweep, GError **error)
{
    g_autoptr(ScSighter) sighter = sc_sighter_new(sweep, false, error);
    if (!sighter || !sc_sighter_run(sighter, error))
        return false;
    g_ptr_array_set_size(sweep->sightings, 0);
    g_ptr_array_extend_and_steal(sweep->sightings, sc_ledger_close(sighter->ledger));
    return true;
}
