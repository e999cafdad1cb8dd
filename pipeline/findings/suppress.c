/* Ignore comments. Whether one is unused is settled in the fold, as another shader or shard may need it. */
#include "pipeline/findings/sighter.h"

static void note_needed(ScSighter *sighter, const ScFileView *view, const ScMark *mark)
{
    sc_ledger_add(sighter->ledger, sc_sighting_new(SC_SIGHTING_NEEDED, mark->rule, view->path, mark->line, NULL));
}

bool sc_is_silenced(ScSighter *sighter, const ScLoadedRule *rule, const char *path, int line)
{
    const ScFileView *view = sc_view(sighter, path);
    bool silenced = false;
    SC_EACH (const ScMark, mark, view->ignores) {
        if ((line == SC_UNKNOWN || line == mark->code_line) && strcmp(mark->rule, rule->rule->id) == 0) {
            note_needed(sighter, view, mark);
            silenced = true;
        }
    }
    return silenced;
}

/* Whether the rule could have fired here, had more been known. */
static bool is_undecided(const ScLoadedRule *rule, const ScCompiled *compiled)
{
    if (rule->reads_change)
        return true;
    if (rule->kind == SC_RULE_ANALYSIS && (!compiled->inspection || compiled->inspection->skipped))
        return true;
    SC_EACH (const ScResult, result, compiled->results) {
        if (result->status == SC_STATUS_ERROR || result->status == SC_STATUS_FAILED)
            return true;
    }
    return !sc_any_compiled(compiled->results);
}

static ScObservation *describe(const ScRuleSet *rules, const ScLoadedRule *named, const ScMark *mark)
{
    ScObservation *observation = SC_NEW(ScObservation);
    observation->subject = g_strdup(mark->rule);
    if (named) {
        observation->message = g_strdup_printf("this comment silences nothing: %s %s", mark->rule,
                                               named->is_on ? "does not fire here" : "is turned off");
        observation->advice = g_strdup("Remove it, or move it to the line that it is meant for.");
    } else if (*mark->rule) {
        g_autofree char *suggestion = sc_ruleset_suggest(rules, mark->rule);
        observation->message =
            g_strdup_printf("this comment silences nothing: there is no rule %s%s", mark->rule, suggestion);
    } else {
        observation->message = g_strdup("this comment silences nothing: it names no rule");
        observation->advice = g_strdup("Write `// shadercost: ignore ID reason`.");
    }
    return observation;
}

static void sight_mark(ScSighter *sighter, const ScCompiled *compiled, const ScFileView *view, const ScMark *mark)
{
    const ScLoadedRule *named = sc_ruleset_find(sighter->rules, mark->rule);
    if (named && named->is_on && is_undecided(named, compiled))
        note_needed(sighter, view, mark);
    g_autoptr(ScObservation) observation = describe(sighter->rules, named, mark);
    SC_EACH (const ScLoadedRule, rule, sighter->rules->rules) {
        if (!rule->is_on || g_strcmp0(rule->rule->analysis, SC_UNUSED_SUPPRESSION) != 0 || rule == named ||
            !sc_rule_covers(sighter, rule, compiled->unit->shader, view->path) ||
            sc_is_silenced(sighter, rule, view->path, mark->code_line))
            continue;
        ScSighting *sighting = sc_judge(sighter, rule, compiled->results, (ScFacts){.observation = observation});
        if (!sighting)
            continue;
        sc_place_sighting(sighter, sighting, compiled->unit->shader, (ScLocation){view->path, mark->line}, mark->rule);
        sighting->kind = SC_SIGHTING_SUPPRESSION;
        sc_set_text(&sighting->rule, mark->rule);
        sc_set_text(&sighting->subject, rule->rule->id);
        sighting->weight = 0;
        sc_ledger_add(sighter->ledger, sighting);
    }
}

void sc_sight_suppressions(ScSighter *sighter, const ScCompiled *compiled)
{
    SC_EACH (const char, path, compiled->unit->files) {
        const ScFileView *view = sc_view(sighter, path);
        SC_EACH (const ScMark, mark, view->ignores)
            sight_mark(sighter, compiled, view, mark);
    }
}
